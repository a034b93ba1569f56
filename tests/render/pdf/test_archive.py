import os
import shutil
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path

import pytest
import reportlab
from PIL import Image

from ll144.errors import OutputError
from ll144.render.blocks import Contents, Heading, Paragraph, Signature, Title
from ll144.render.pdf import render
from ll144.render.theme import load_theme
from tests.render.pdf.reading import THEME, drawn, elements, opened, operations, texts
from tests.render.pdf.samples import (
    RACES,
    SENTENCE,
    awkward,
    chart,
    document,
    impact_table,
    picture,
    summary,
)


def test_the_bytes_are_the_same_in_another_process_at_another_time():
    script = (
        "import sys; from tests.render.pdf.reading import THEME, render; "
        "from tests.render.pdf.samples import awkward; "
        "sys.stdout.buffer.write(render(awkward(), THEME))"
    )
    elsewhere = {"PYTHONHASHSEED": "7", "SOURCE_DATE_EPOCH": "1234567890", "TZ": "Asia/Tokyo"}
    run = subprocess.run(
        [sys.executable, "-c", script],
        cwd=Path(__file__).parents[3],
        env=os.environ | elsewhere,
        capture_output=True,
        check=True,
    )
    render(summary(), THEME)  # An earlier document must leave no trace.
    assert run.stdout == render(awkward(), THEME)


def test_the_dates_are_the_documents_or_absent():
    dated, undated = drawn().metadata, drawn(date=None).metadata
    assert dated.creation_date == dated.modification_date == datetime(2026, 3, 2, 12, tzinfo=UTC)
    assert undated.creation_date is undated.modification_date is None


def test_different_reports_have_different_identifiers():
    assert drawn(Paragraph("0.79")).trailer["/ID"] != drawn(Paragraph("0.80")).trailer["/ID"]


def test_every_font_is_embedded():
    fonts = opened(render(summary(), THEME)).pages[0]["/Resources"]["/Font"]
    assert ["/FontFile2" in fonts[name]["/FontDescriptor"] for name in fonts] == [True] * 3


def test_the_contents_number_and_link_the_headings_that_follow():
    reader = drawn(
        Heading("Before"),
        Contents(),
        Heading("One", new_page=True),
        Heading("Lesser", 2),
        Paragraph("line\n" * 60),
        Heading("Two"),
    )
    assert texts(reader)[0] == "Before One 2 Two 3"
    targets = [link.get_object()["/Dest"][0] for link in reader.pages[0]["/Annots"]]
    assert targets == [page.indirect_reference for page in reader.pages[1:]]


def test_bookmarks_and_heading_tags_nest_without_skipping_a_level():
    reader = drawn(
        Title("", "Report"), Heading("Deep", 3), Heading("Top", new_page=True), Heading("Sub", 3)
    )
    report, (deep, top, (sub,)) = reader.outline
    assert [
        (entry.title, reader.get_destination_page_number(entry))
        for entry in (report, deep, top, sub)
    ] == [("Report", 0), ("Deep", 0), ("Top", 1), ("Sub", 1)]
    assert [len(elements(reader, f"H{level}")) for level in (1, 2, 3, 4)] == [1, 2, 1, 0]


def test_a_table_over_several_pages_is_one_table_with_one_header_row():
    reader = drawn(impact_table(RACES * 8))
    assert len(reader.pages) > 1
    assert len(elements(reader, "Table")) == 1
    assert [cell["/A"]["/Scope"] for cell in elements(reader, "TH")] == ["/Column"] * 8 + [
        "/Row"
    ] * 56


def test_every_drawing_has_its_description():
    signature = Signature("Alex", "", picture(), "Signature of Alex")
    figures = elements(drawn(impact_table(RACES[1:2]), chart(2), signature), "Figure")
    assert [figure["/Alt"] for figure in figures] == [
        "White: ratio 0.98",
        "Ratios of 2 groups by depth",
        "Signature of Alex",
    ]


def test_each_marked_piece_and_its_element_point_at_each_other():
    reader = drawn(Paragraph(SENTENCE * 100), impact_table(), language="es_US")
    assert reader.root_object["/Lang"] == "es-US"
    numbers = reader.root_object["/StructTreeRoot"]["/ParentTree"]["/Nums"]
    for page in reader.pages:
        owners = numbers[2 * page["/StructParents"] + 1]
        marked = [step for step, name in operations(page) if name == b"BDC" and "/MCID" in step[1]]
        assert len(marked) == len(owners) > 0
        for role, properties in marked:
            number = properties["/MCID"]
            owner = owners[number].get_object()
            elsewhere = {"/Type": "/MCR", "/Pg": page.indirect_reference, "/MCID": number}
            assert owner["/S"] == role
            at_home = owner.raw_get("/Pg") == page.indirect_reference
            assert (number if at_home else elsewhere) in owner["/K"]


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_the_logo_stands_by_the_first_title_only(tmp_path, kind):
    (tmp_path / "logo").write_bytes(picture(kind))
    reader = drawn(Title("", "One"), Title("", "Two"), theme=load_theme(logo=tmp_path / "logo"))
    assert [len(page.images) for page in reader.pages] == [1, 0]


@pytest.mark.parametrize(
    ("mode", "color", "printed"),
    [("RGBA", (0, 0, 0, 0), 255), ("LA", (0, 255), 0), ("1", 0, 0), ("I;16", 0x4000, 64)],
)
def test_an_image_prints_as_it_looks_on_white(mode, color, printed):
    content = BytesIO()
    Image.new(mode, (8, 8), color).save(content, "PNG")
    (image,) = drawn(Signature("Alex", "", content.getvalue())).pages[0].images
    assert image.image.getpixel((4, 4)) == (printed,) * 3


def test_a_damaged_signature_image_is_an_error_to_fix():
    with pytest.raises(OutputError, match="signature image is damaged"):
        drawn(Signature("Alex", "", picture()[:200]))


@pytest.mark.heavy
@pytest.mark.skipif(not shutil.which("verapdf"), reason="verapdf is not on PATH")
@pytest.mark.parametrize("flavour", ["ua1", "2a"])
def test_verapdf_passes_the_samples_and_fails_a_spoilt_one(tmp_path, flavour):
    (tmp_path / "logo.png").write_bytes(picture())
    vera = Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"
    branded = load_theme(accent="#005544", font=vera, logo=tmp_path / "logo.png")
    bound = replace(summary(), blocks=summary().blocks + awkward().blocks, language="es")
    bare = document(Heading("\U0001f16a", 3), Paragraph("a\u00a0b"), author="", date=None)
    files = {
        "summary.pdf": render(summary(), THEME),
        "awkward.pdf": render(awkward(), THEME),
        "branded.pdf": render(bound, branded),
        "bare.pdf": render(bare, THEME),
    }
    expected = dict.fromkeys(files, "PASS") | {"spoilt.pdf": "FAIL"}
    files["spoilt.pdf"] = files["summary.pdf"].replace(b"/Marked true", b"/Market true")
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    command = [shutil.which("verapdf"), "--flavour", flavour, "--format", "text", "-v", *files]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    verdicts = {
        Path(line[5:].removesuffix(f" {flavour}")).name: line[:4]
        for line in run.stdout.splitlines()
        if line.startswith(("PASS", "FAIL"))
    }
    assert verdicts == expected, run.stdout + run.stderr
