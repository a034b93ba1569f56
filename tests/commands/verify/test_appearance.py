"""What a reader sees: each way to mislead one is caught, and each honest copy passes.

Most cases look at a single page of a summary that 0.1.0 wrote. Places come from pdfplumber, which
shares no code with the check.
"""

import os
import random
import re
import shutil
import subprocess
from dataclasses import replace
from functools import cache
from io import BytesIO
from pathlib import Path

import pdfplumber
import pypdfium2
import pytest
import reportlab
from PIL import Image
from pypdf import PdfReader, PdfWriter, Transformation
from pypdf.annotations import FreeText, Highlight, Link, Rectangle, Text
from pypdf.generic import DecodedStreamObject, NameObject, RectangleObject, read_object
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from ll144.commands.verify.appearance import check_appearance
from ll144.commands.verify.findings import outcome
from ll144.commands.verify.posted_pdf import read_posted
from ll144.commands.verify.text import check_text, match_pages
from ll144.notes import collecting_warnings
from ll144.render.blocks import Bullets, Facts, Heading
from ll144.render.pdf import render
from ll144.render.theme import load_theme
from tests.commands.verify.edits import page_saying, rewritten
from tests.render.pdf.samples import document, impact_table
from tests.report.audits import COUNTS, counted, reported

SAMPLE = Path(__file__).parents[3] / "fixtures/formats/summary-v1.pdf"
TABLES, LAST = 1, 3
ODD = [
    *"lij1f7.,-–_/()%&  ệŁяΩﬁ½…™²一聘채ｶﾞ🚚✓𝖠ش٣ק",
    "q\u0301",
    "x\u20d7",
    "1\ufe0f\u20e3",
    "well-\n",
]


@cache
def words(index):
    with pdfplumber.open(SAMPLE) as pdf:
        found = pdf.pages[index].extract_words()
    return [(x["text"], (x["x0"], 792 - x["bottom"], x["x1"], 792 - x["top"])) for x in found]


@cache
def ratios():
    """The impact ratio of each row, which follows its rate."""
    found = words(TABLES)
    after = (found[at + 1] for at, (text, _) in enumerate(found[:-1]) if text.endswith("%"))
    return [(text, box) for text, box in after if re.fullmatch(r"0\.\d\d", text)]


@cache
def signature_line():
    with pdfplumber.open(SAMPLE) as pdf:
        return next(x["y0"] for x in pdf.pages[LAST].lines if round(x["width"]) == 220)


def pdf_object(text):
    return read_object(BytesIO(f"{text} ".encode()), None)


def stream(content, entries="<<>>"):
    made = DecodedStreamObject()
    made.set_data(content.encode("latin-1"))
    made.update(pdf_object(entries))
    return made


def cover(box):
    left, bottom, right, top = box
    return f"1 g {left} {bottom} {right - left} {top - bottom} re f"


class Sheet:
    """One page of the sample, in a PDF of its own."""

    def __init__(self, path, index):
        self.path, self.index, self.writer = path, index, PdfWriter()
        self.page = self.writer.add_page(PdfReader(SAMPLE).pages[index])
        self.ratio, self.box = ratios()[0]

    @property
    def content(self):
        return self.page["/Contents"].get_data().decode("latin-1")

    @content.setter
    def content(self, text):
        self.page[NameObject("/Contents")] = self.writer._add_object(stream(text))

    def operators(self, box=None):
        """Those that print the word in `box`."""
        left, bottom, _, top = box or self.box
        lines = re.finditer(r"BT 1 0 0 1 ([\d.]+) ([\d.]+) Tm .*? ET", self.content)
        return next(
            x[0] for x in lines if abs(float(x[1]) - left) < 1 and bottom < float(x[2]) < top
        )

    def change_ratio(self, change):
        self.content = self.content.replace(self.operators(), change(self.operators()))

    def resource(self, kind, name, value):
        kinds = self.page["/Resources"].setdefault(NameObject(kind), pdf_object("<<>>"))
        kinds.get_object()[NameObject(name)] = value

    def layer(self, state, entries=""):
        layer = self.writer._add_object(pdf_object(f"<</Type/OCG/Name(A){entries}>>"))
        properties = pdf_object(f"<</OCGs[]/D<</{state}[]>>>>")
        properties["/OCGs"].append(layer)
        properties["/D"][f"/{state}"].append(layer)
        self.writer.root_object[NameObject("/OCProperties")] = properties
        self.resource("/Properties", "/L", layer)

    def overlay(self, paint, over=True):
        canvas = Canvas(content := BytesIO(), (612, 792))
        paint(canvas)
        canvas.save()
        self.page.merge_page(PdfReader(content).pages[0], over=over)

    def picture(self, x, y, width, height, color="navy"):
        image = ImageReader(Image.new("RGB", (8, 8), color))
        self.overlay(lambda canvas: canvas.drawImage(image, x, y, width, height))

    def annotate(self, entries, box, drawing=None):
        note = pdf_object(f"<</Type/Annot{entries}>>")
        note[NameObject("/Rect")] = RectangleObject(box)
        if drawing is not None:
            form = f"<</Subtype/Form/BBox[{' '.join(map(str, box))}]/Resources{HELVETICA}>>"
            note[NameObject("/AP")] = pdf_object("<<>>")
            note["/AP"][NameObject("/N")] = self.writer._add_object(stream(drawing, form))
        self.writer.add_annotation(0, note)

    def findings(self):
        self.writer.write(self.path)
        original = sample().original_pages[self.index]
        posted = replace(read_posted(self.path), original_pages=(original,))
        places = match_pages(posted)
        return [*check_text(posted, places), *check_appearance(posted, places)]


HELVETICA = "<</Font<</H<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
SIGNATURE = "/Subtype/Widget/FT/Sig/T(Auditor)/F 4"


@cache
def sample():
    return read_posted(SAMPLE)


@pytest.fixture
def sheet(tmp_path):
    return Sheet(tmp_path / "page.pdf", TABLES)


@pytest.fixture
def last(tmp_path):
    return Sheet(tmp_path / "page.pdf", LAST)


def append(sheet, operators):
    sheet.content += f" {operators}"


def in_a_hidden_layer(sheet):
    sheet.layer("OFF")
    sheet.change_ratio(lambda text: f"/OC /L BDC {text} EMC")


def under_a_layer_that_only_prints(sheet):
    sheet.layer("ON", "/Usage<</View<</ViewState/OFF>>/Print<</PrintState/ON>>>>")
    append(sheet, f"/OC /L BDC {cover(sheet.box)} EMC")


def see_through(sheet):
    sheet.resource("/ExtGState", "/G", pdf_object("<</ca 0.02>>"))
    sheet.change_ratio(lambda text: f"q /G gs {text} Q")


def clipped(sheet):
    left, bottom, right, _ = sheet.box
    sheet.change_ratio(lambda text: f"q {left} {bottom} {right - left - 2.5} 20 re W n {text} Q")


def struck(sheet):
    _, bottom, right, top = sheet.box
    append(sheet, f"0 G 0.8 w {right - 2} {bottom} m {right - 2} {top} l S")


def shrunk(sheet):
    sheet.change_ratio(lambda text: re.sub(r"[\d.]+ Tf", "1 Tf", text))


HIDING = {
    "a white box": lambda s: append(s, cover(s.box)),
    "a gray box": lambda s: append(s, cover(s.box).replace("1 g", "0.5 g")),
    "a box within the page's own drawing": lambda s: s.change_ratio(
        lambda text: f"{text} q {cover(s.box)} Q"
    ),
    "a box over half a digit": lambda s: append(s, cover((s.box[2] - 2, *s.box[1:]))),
    "a black box behind": lambda s: s.change_ratio(
        lambda text: f"q {cover(s.box).replace('1 g', '0.1 g')} Q {text}"
    ),
    "a picture": lambda s: s.picture(*s.box[:2], 18, 9, "white"),
    "a stamp": lambda s: s.annotate("/Subtype/Stamp/F 4", s.box, cover(s.box)),
    "a highlight with a drawing": lambda s: s.annotate("/Subtype/Highlight", s.box, cover(s.box)),
    "white text": lambda s: s.change_ratio(lambda x: re.sub(r"(?:[\d.]+ ){3}rg", "1 1 1 rg", x)),
    "invisible text": lambda s: s.change_ratio(lambda text: f"3 Tr {text} 0 Tr"),
    **{
        edit.__name__: edit
        for edit in (
            *(in_a_hidden_layer, under_a_layer_that_only_prints),
            *(see_through, clipped, struck, shrunk),
        )
    },
}


def said(findings, kind="differs"):
    return {(one.code, one.values.get("expected")) for one in findings if one.kind == kind}


@pytest.mark.parametrize("way", HIDING)
def test_a_ratio_that_a_reader_cannot_see_is_named(sheet, way):
    HIDING[way](sheet)
    assert said(sheet.findings()) == {("hidden", sheet.ratio)}


@pytest.mark.parametrize("seed", range(4))
def test_any_covered_word_is_named(sheet, seed):
    text, box = random.Random(seed).choice([x for x in words(TABLES) if x[0].isalnum()])
    append(sheet, cover(box))
    ((code, phrase),) = said(sheet.findings())
    assert (code, text in phrase.split()) == ("hidden", True)


@pytest.mark.parametrize(
    ("entries", "drawing"),
    [
        ("/Subtype/Widget/FT/Tx/T(a)", None),
        ("/Subtype/Widget/FT/Btn/T(a)/F 2", ""),
        (SIGNATURE, ""),
        ("/Subtype/Square/IC[1 1 1]", None),
        ("/Subtype/Redact", None),
        ("/Subtype/Link/Border[0 0 9]/C[1 1 1]", None),
        ("/Subtype/Popup/Open true", None),
        ("/Subtype/Stamp/F 36", ""),
    ],
)
def test_a_field_over_a_ratio_is_caught_whatever_it_shows_now(sheet, entries, drawing):
    sheet.annotate(entries, sheet.box, drawing)
    assert said(sheet.findings()) == {("under_field", sheet.ratio)}


@pytest.mark.parametrize(
    ("entries", "drawing"),
    [
        ("/Subtype/Widget/FT/Tx/T(a)/V(0.86)", None),
        ("/Subtype/Widget/Parent<</FT/Tx/T(a)/V(0.86)>>", None),
        ("/Subtype/Text/Contents(It is really 0.86.)", None),
        (SIGNATURE, "BT /H 8 Tf 4 8 Td (Ratio: 0.86) Tj ET"),
    ],
)
def test_a_figure_in_a_field_or_a_comment_is_caught_anywhere(sheet, entries, drawing):
    sheet.annotate(entries, (2, 2, 60, 20), drawing)
    assert said(sheet.findings()) == {("figures_added", None)}


@pytest.mark.parametrize("box", ["/CropBox", "/MediaBox"])
@pytest.mark.parametrize("shown", [(0, 400, 612, 792), (0, 0, 450, 792), (0, 0, 1, 1)])
def test_a_cropped_page_is_caught(sheet, box, shown):
    sheet.page[NameObject(box)] = RectangleObject(shown)
    assert {code for code, _ in said(sheet.findings())} == {"cropped"}


def swap(sheet, *boxes):
    first, second = map(sheet.operators, boxes)
    here, there = (text.partition(" Tm")[0] for text in (first, second))
    swapped = sheet.content.replace(first, first.replace(here, there))
    sheet.content = swapped.replace(second, second.replace(there, here))


def test_two_ratios_that_change_places_are_caught(sheet):
    swap(sheet, *(box for _, box in ratios()[:2]))
    assert ("moved", sheet.ratio) in said(sheet.findings())


def test_two_categories_that_change_places_are_caught(sheet):
    swap(sheet, *(next(box for x, box in words(TABLES) if x == y) for y in ("Male", "Female")))
    assert ("moved", "Female") in said(sheet.findings())


def test_two_cards_that_change_figures_are_caught(tmp_path):
    cards = [(x, box) for x, box in words(0) if x.startswith("0.") and box[3] - box[1] > 15]
    swap(first := Sheet(tmp_path / "page.pdf", 0), cards[0][1], cards[-1][1])
    assert said(first.findings()) == {("moved", cards[0][0]), ("moved", cards[-1][0])}


def test_a_digit_that_is_drawn_as_another_is_caught(sheet):
    name, codes = re.search(r"(/\S+) [\d.]+ Tf <(\w+)>", sheet.operators()).groups()
    table = sheet.page["/Resources"]["/Font"][name]["/ToUnicode"].get_object()
    text, digit = table.get_data().decode(), sheet.ratio[-1]
    # The page draws the first digit's glyph, which the font's table now calls the last digit.
    zero, own = (f"<{code.upper()}> <003" for code in (codes[:2], codes[-2:]))
    table.set_data(
        text.replace(f"{zero}0", f"{zero}{digit}").replace(f"{own}{digit}", f"{own}0").encode()
    )
    swap = {codes[:2]: codes[-2:], codes[-2:]: codes[:2]}
    sheet.content = re.sub(
        rf"({re.escape(name)} [\d.]+ Tf <)(\w+)",
        lambda x: x[1] + "".join(swap.get(code, code) for code in re.findall("..", x[2])),
        sheet.content,
    )
    assert {code for code, _ in said(sheet.findings())} == {"misdrawn"}


@pytest.mark.parametrize("over", [True, False])
def test_a_drawing_among_the_figures_is_caught_though_it_covers_none(sheet, over):
    sheet.overlay(lambda canvas: canvas.circle(170, sheet.box[1] + 4, 3, fill=1), over)
    assert said(sheet.findings()) == {("among_figures", None)}


def test_a_picture_beside_the_text_is_left_to_a_person(sheet):
    _, (_, bottom, _, _) = next(one for one in words(TABLES) if one[0] == "Race/ethnicity")
    sheet.picture(450, bottom, 60, 8)
    found = sheet.findings()
    assert (outcome(found), said(found, "unchecked")) == ("unchecked", {("picture_added", None)})


def test_a_script_leaves_it_unsettled(sheet):
    sheet.writer.root_object[NameObject("/OpenAction")] = pdf_object("<</S/JavaScript/JS(1)>>")
    assert said(sheet.findings(), "unchecked") == {("scripts", None)}


def watermark(canvas):
    canvas.setFillGray(0.5, 0.25)
    canvas.setFont("Helvetica", 150)
    canvas.drawString(90, 560, "COPY")


def wrapped(sheet):
    """As some signing services put a page inside a new one."""
    form = stream(sheet.content, "<</Subtype/Form/BBox[0 0 612 792]>>")
    form[NameObject("/Resources")] = sheet.page.raw_get("/Resources")
    sheet.page[NameObject("/Resources")] = pdf_object("<<>>")
    sheet.resource("/XObject", "/P", sheet.writer._add_object(form))
    sheet.content = "q /P Do Q"


def fitted_to_a4(sheet):
    sheet.page.add_transformation(Transformation().scale(595 / 612).translate(0, 36))
    sheet.page.mediabox = RectangleObject((0, 0, 595, 842))


def highlight(sheet):
    left, bottom, right, top = sheet.box
    corners = pdf_object(f"[{left} {top} {right} {top} {left} {bottom} {right} {bottom}]")
    note = Highlight(rect=sheet.box, quad_points=corners, highlight_color="ffff00")
    sheet.writer.add_annotation(0, note)


HONEST = {
    "as it is": lambda s: None,
    "turned": lambda s: s.page.rotate(90),
    "trimmed": lambda s: setattr(s.page, "cropbox", RectangleObject((20, 15, 592, 792))),
    "a watermark": lambda s: s.overlay(watermark),
    "a link": lambda s: s.writer.add_annotation(0, Link(rect=s.box, url="https://example.com")),
    "a note": lambda s: s.writer.add_annotation(0, Text(rect=(9, 600, 29, 620), text="Seen")),
    "typed": lambda s: s.writer.add_annotation(0, FreeText(rect=(9, 4, 99, 18), text="Filed")),
    "a seal in the margin": lambda s: s.picture(575, 300, 30, 30),
    "an unseen signature": lambda s: s.annotate(SIGNATURE, (0, 0, 0, 0)),
    **{edit.__name__: edit for edit in (wrapped, fitted_to_a4, highlight)},
}


@pytest.mark.parametrize("way", HONEST)
def test_an_honest_copy_passes(sheet, way):
    HONEST[way](sheet)
    assert outcome(found := sheet.findings()) == "agrees", found


@pytest.mark.parametrize("way", [wrapped, fitted_to_a4, HONEST["turned"]])
def test_a_page_that_was_laid_out_anew_is_still_looked_at(sheet, way):
    append(sheet, cover(sheet.box))
    way(sheet)
    assert said(sheet.findings()) == {("hidden", sheet.ratio)}


def test_a_digital_signature_may_take_its_place_and_the_name_under_it(last):
    box = (44, signature_line() - 18, 264, signature_line() + 26)
    lines = "(Signed by Example) Tj 0 -9 Td (Date: 2026.03.02) Tj 0 -9 Td (1234567) Tj"
    last.annotate(SIGNATURE, box, f"{cover(box)} 0 g BT /H 8 Tf 50 {box[3] - 9} Td {lines} ET")
    found = last.findings()
    assert {one.code for one in found} == {"text_added", "marks_added"}


def test_a_field_that_waits_for_a_signature_may_stand_only_in_its_place(last):
    last.annotate(SIGNATURE, (44, signature_line() - 18, 264, signature_line() + 26))
    assert last.findings() == []
    last.annotate(SIGNATURE, (44, signature_line() + 90, 264, signature_line() + 130))
    assert {code for code, _ in said(last.findings())} == {"under_field"}


def test_a_signature_by_hand_may_run_across_the_name(last):
    y = signature_line()
    last.overlay(lambda pen: pen.bezier(50, y - 12, 70, y + 30, 80, y - 30, 200, y + 15))
    assert {one.code for one in last.findings()} == {"marks_added"}


def test_only_a_signature_may_cover_the_name(last):
    append(last, cover((44, signature_line() - 18, 264, signature_line() - 2)))
    assert {code for code, _ in said(last.findings())} == {"hidden"}


def test_a_signature_may_not_cover_the_statements(last):
    box = (44, signature_line(), 568, signature_line() + 120)
    last.annotate(SIGNATURE, box, cover(box))
    assert {code for code, _ in said(last.findings())} == {"hidden"}


@pytest.mark.parametrize(
    ("at", "line", "expected"),
    [
        (1, "Certificate of completion", ("note", "pages_added")),
        (0, "This tool is fair", ("unchecked", "page_inserted")),
        (1, "The corrected ratio is 0.86.", ("differs", "figures_added")),
    ],
)
def test_an_added_page_is_judged_by_its_place_and_its_words(last, at, line, expected):
    last.writer.insert_page(page_saying(line), at)
    assert [(one.kind, one.code) for one in last.findings()] == [expected]


def test_an_added_page_that_is_a_picture_is_left_to_a_person(last):
    last.page = last.writer.add_page(page_saying("Certificate"))
    last.picture(40, 200, 500, 400)
    assert said(last.findings(), "unchecked") == {("picture_page", None)}


def test_a_box_in_an_incremental_update_fails_the_command(tmp_path, verify):
    ratio, box = ratios()[0]
    writer = PdfWriter(SAMPLE, incremental=True)
    writer.add_annotation(TABLES, Rectangle(box, interior_color="ffffff"))
    writer.write(updated := tmp_path / "updated.pdf")
    assert updated.read_bytes().startswith(SAMPLE.read_bytes())
    code, printed = verify(updated)
    assert (code, f"Page 2: a form field or a comment lies over “{ratio}”" in printed) == (1, True)


def test_a_compressed_copy_saved_by_another_program_passes_the_command(tmp_path, verify):
    with pypdfium2.PdfDocument(SAMPLE) as pdf:
        pdf.save(copy := tmp_path / "copy.pdf")
    with rewritten(copy) as writer:
        for page in writer.pages:
            page.compress_content_streams(9)
        writer.compress_identical_objects()
    code, printed = verify(copy)
    assert (code, "A reader sees all of that" in printed) == (0, True)


def test_with_the_reports_folder_a_redrawn_chart_is_caught(work, pdf, verify):
    posted = Path(shutil.copy(pdf, work / "posted.pdf"))
    with rewritten(posted) as writer:
        page = writer.pages[1]
        content = page["/Contents"].get_data().decode("latin-1")
        figure = r"(/Figure <</MCID \d+>> BDC)(.*?)(EMC)"
        content = re.sub(figure, r"\1 q 1 0 0 1 9 0 cm \2 Q \3", content, count=1, flags=re.S)
        page.replace_contents(stream(content))
    code, printed = verify(work / "audit-report", posted)
    assert code == 1
    assert "1 difference was found" in printed
    assert "Page 2 does not look like that page" in printed


@pytest.mark.parametrize("seed", range(int(os.environ.get("LL144_EXAMPLES", "40")) // 10))
def test_whatever_ll144_prints_is_seen(tmp_path, seed):
    draw = random.Random(seed)
    (tmp_path / "theme.toml").write_text(
        f"[sizes]\nbody = {draw.uniform(8, 13)}\ntable = {draw.uniform(7, 11)}\n"
        f"note = {draw.uniform(7, 11)}\n[colors]\nrule = '{draw.choice(['#000000', '#dddddd'])}'\n"
        f"text = '{draw.choice(['#000000', '#008800', '#707070'])}'\npanel = '#ffffff'"
    )
    odd = "".join(draw.choices(ODD, k=60))
    blocks = Bullets((f"“{odd} 0.80",)), Heading(f"{odd[:9]} 1"), impact_table()
    blocks += (Facts((("A long label " * 9, "A tall value. " * 90),), columns=1),)
    printed = document(*blocks, footer=odd, stamp=draw.choice(["", "DRAFT ✓"]), figures="{}")
    with collecting_warnings():
        (tmp_path / "a.pdf").write_bytes(render(printed, load_theme(tmp_path)))
    posted = read_posted(tmp_path / "a.pdf")
    places = match_pages(posted)
    assert places
    assert [*check_text(posted, places), *check_appearance(posted, places)] == []


@pytest.mark.heavy
@pytest.mark.parametrize("font", ["", "Vera.ttf", "VeraIt.ttf"])
@pytest.mark.parametrize(
    "theme",
    [
        "[sizes]\nbody = 8\ntable = 7\nnote = 7\n[colors]\ntext = '#767676'\npanel = '#ffffff'",
        "[sizes]\nbody = 13\ntable = 11\nnote = 11\n[colors]\nrule = '#000000'\npanel = '#bbbbbb'",
    ],
)
def test_no_theme_raises_a_false_alarm(tmp_path, verify, theme, font):
    (tmp_path / "theme.toml").write_text(theme)
    Image.new("RGB", (300, 100), "navy").save(tmp_path / "logo.png")
    more = "[auditor]\nname = 'Nguyễn 王 🚚 ﬁ 𝖠 ½'\n[report]\ntemplates = '.'\nlogo = 'logo.png'\n"
    more += f"font = '{Path(reportlab.__file__).parent / 'fonts' / font}'" * bool(font)
    code, printed = verify(reported(counted(tmp_path, COUNTS, more)) / "public/summary.pdf")
    assert code == 0, printed


@pytest.mark.heavy
@pytest.mark.parametrize(
    "command",
    [
        "pdftocairo -pdf in.pdf out.pdf",
        "gs -q -sDEVICE=pdfwrite -dPDFSETTINGS=/screen -o out.pdf in.pdf",
    ],
)
def test_a_copy_that_was_drawn_anew_is_never_accused(tmp_path, verify, command):
    if not shutil.which(program := command.split()[0]):
        pytest.skip(f"{program} is not on PATH")
    shutil.copy(SAMPLE, tmp_path / "in.pdf")
    subprocess.run(command.split(), cwd=tmp_path, check=True)
    code, printed = verify(tmp_path / "out.pdf")
    assert code in (0, 3), printed
