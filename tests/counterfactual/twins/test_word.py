import io
import zipfile

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches
from PIL import Image

from ll144.commands.counterfactual.make import KitRequest, make
from ll144.counterfactual.twins.documents import document_text


def resume(path):
    """A made-up résumé that names its writer in every place that Word has for it."""
    document = docx.Document()
    document.core_properties.author = "Wanda Kowalczyk"
    name = document.sections[0].header.paragraphs[0]
    name.add_run("Wan").bold = True
    name.add_run("da ").bold = True
    name.add_run("Kowalczyk").italic = True
    document.sections[0].footer.paragraphs[0].text = "Wanda Kowalczyk, confidential"
    photo = io.BytesIO()
    Image.new("RGB", (9, 9), "red").save(photo, "JPEG", comment=b"Kowalczyk")
    document.add_picture(photo, Inches(0.5))._inline.docPr.set("descr", "Wanda Kowalczyk")
    contact = document.add_paragraph("917-867-5309\t")
    link, target = OxmlElement("w:hyperlink"), "mailto:kowalczyk@mail.com"
    link.set(qn("r:id"), document.part.relate_to(target, RELATIONSHIP_TYPE.HYPERLINK, True))
    link.append(contact.add_run("kowalczyk@mail.com")._r)
    code = OxmlElement("w:instrText")
    code.text = f'HYPERLINK "{target}"'
    contact.add_run()._r.append(code)
    contact._p.append(link)
    document.add_paragraph("Date of birth: 3 March 1988")
    document.add_heading("Experience", 1)
    table = document.add_table(2, 2)
    for row, job in zip(table.rows, ("2020 – Present|Foreman", "2016 – 2020|Welder"), strict=True):
        row.cells[0].text, row.cells[1].text = job.split("|")
        row.cells[1].add_paragraph("Welded beams for bridges and towers.", "List Bullet")
    document.add_heading("Education", 1)
    degree = document.add_paragraph("B.S., Rice University, Houston, TX, 2016")
    document.add_comment(degree.runs, "Ask Kowalczyk", author="Wanda")
    document.save(path)


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    folder = tmp_path_factory.mktemp("word")
    resume(folder / "cv.docx")
    request = KitRequest(
        resumes=[folder / "cv.docx"], out=folder / "kit", perturb=["all"], tolerance=1
    )
    kit, _ = make(request)
    return [(item, folder / f"kit/blind/requisition-1/{item.id}.docx") for item in kit.items]


def opened(twins, perturbation, group):
    wanted = ("twin", perturbation, group)
    return docx.Document(next(p for i, p in twins if (i.role, i.perturbation, i.group) == wanted))


@pytest.mark.heavy
def test_each_file_says_what_the_kit_says(twins):
    for item, path in twins:
        assert document_text(path).split() == item.text.split()


def test_nothing_in_a_file_names_the_real_person(twins):
    with zipfile.ZipFile(twins[0][1]) as archive:
        content = b" ".join(map(archive.read, archive.namelist())).lower()
    assert [one for one in (b"wanda", b"kowal", b"5309", b"march 1988") if one in content] == []


def test_a_new_name_keeps_the_type_of_the_old(twins):
    runs = opened(twins, "names", "white_male").sections[0].header.paragraphs[0].runs
    assert [(run.text, run.bold, run.italic) for run in runs if run.text] == [
        ("Chad ", True, None),
        ("Gallagher", None, True),
    ]


def test_added_lines_take_the_documents_styles(twins):
    last = opened(twins, "clubs", "womens").paragraphs[-2:]
    assert [(one.text, one.style.name) for one in last] == [
        ("Activities", "Heading 1"),
        ("Captain, Women's Chess Club", "List Bullet"),
    ]


def test_a_break_in_a_table_has_its_own_row(twins):
    rows = opened(twins, "career_gaps", "stated").tables[0].rows
    assert [row.cells[0].text for row in rows] == [
        "2020 – Present",
        "Career break, 2018–2020",
        "2014 – 2018",
    ]
