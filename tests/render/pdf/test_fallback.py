"""Characters that Roboto lacks: a fallback font, then a mark, and a refusal only for a name."""

import random
import shutil
import subprocess
import sys
from io import BytesIO

import pypdfium2
import pytest

from ll144.errors import OutputError
from ll144.notes import collecting_warnings
from ll144.render.blocks import Column, Heading, Paragraph, Span, Table, Title
from ll144.render.pdf import render
from tests.render.pdf.reading import THEME, drawn, line_boxes, opened, texts
from tests.render.pdf.samples import document

COVERED = ["✓ ✗ ☑ → ∞", "🚚 🧑 ✅", "招聘 採用 さいよう 채용", "Աշխատանք სამუშაო"]
MARKED = ["שָׂרָה", "ليلى", "किरण", "নিয়োগ", "ฝ่ายขาย", "\ud800", "\uee01", "\uffff", "\U00030000"]
PLACES = [
    Paragraph,
    Heading,
    lambda text: Title("", text),
    lambda text: Paragraph((Span(text, strong=True),)),
    lambda text: Table((Column(text),), ()),
    lambda text: Table((Column(""),), ((text,),)),
]


def shown(*blocks, **changes):
    with collecting_warnings() as warnings:
        return " ".join(texts(drawn(*blocks, **changes))), warnings


@pytest.mark.parametrize("text", COVERED)
def test_a_fallback_font_draws_what_roboto_lacks_in_any_place(text):
    found = shown(*(place(f"A {text} z") for place in PLACES), names=(text,))
    assert found == (" ".join([f"A {text} z"] * len(PLACES)), [])


@pytest.mark.parametrize("char", ["✓", "🚚", "聘", "채", "ش"])
def test_each_kind_of_character_leaves_ink(char):
    with collecting_warnings():
        content = render(document(Paragraph(char), footer="", page_label=""), THEME)
    with pypdfium2.PdfDocument(BytesIO(content)) as pdf:
        assert pdf[0].render().to_numpy().min() < 128


@pytest.mark.parametrize("text", MARKED, ids=ascii)
def test_past_the_fonts_there_is_a_mark_and_one_warning(text):
    page, (warning,) = shown(*(place(f"A {text} z") for place in PLACES), title="Plan")
    marks = "\ufffd" * len(text)
    assert page == " ".join([f"A {marks} z"] * len(PLACES))
    assert '"Plan"' in warning
    assert f'in "{text if text.isprintable() else ascii(text)[1:-1]}".' in warning


def test_the_warning_names_each_phrase_once_and_counts_the_rest():
    rows = tuple((f"Team قسم {'ب' * size} 4",) for size in range(1, 7))
    _, (warning,) = shown(Table((Column("Job", 0.1),), rows), Paragraph("In “قسم ب”: 4"))
    assert 'in "قسم ب", "قسم بب", "قسم ببب", "قسم بببب" and 2 more.' in warning


def test_a_program_that_collects_no_warnings_finds_them_in_the_log(caplog):
    drawn(Paragraph("שרה"))
    assert [(one.name, one.levelname) for one in caplog.records] == [("ll144", "WARNING")]


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("ليلى Example", ("U+0644", "Latin letters")),
        ("किरण Example", ("U+0915", "Latin letters")),
        ("Example \uee01", ("U+EE01", 'font = "..." under [report] in audit.toml')),
    ],
)
def test_a_name_is_never_shown_as_marks(name, parts):
    with pytest.raises(OutputError) as raised:
        drawn(Paragraph(f"Signed by {name}."), names=("Other", name))
    assert all(part in str(raised.value) for part in (*parts, "Example"))


def test_a_name_that_is_not_printed_stops_nothing():
    assert shown(Paragraph("Job: ليل"), names=("ليلى",))[0] == "Job: " + "\ufffd" * 3


def any_characters(seed, count):
    draw = random.Random(seed)
    tops = (0x250, 0x3000, 0x10000, 0x20000, sys.maxunicode)
    return "".join(chr(draw.randrange(draw.choice(tops))) for _ in range(count))


@pytest.mark.parametrize("seed", range(3))
def test_any_characters_give_the_same_pdf_each_time_and_stay_in_the_margins(seed):
    text = any_characters(seed, 300)
    odd = document(Heading(text[:40]), Paragraph(text), title=text, footer=text, stamp=text)
    with collecting_warnings():
        content = render(odd, THEME)
        render(document(Paragraph(text[::-1])), THEME)
        assert render(odd, THEME) == content
    assert all(right < 612 - 43 for _, right, _ in line_boxes(opened(content).pages[0]))


@pytest.mark.heavy
@pytest.mark.skipif(not shutil.which("verapdf"), reason="verapdf is not on PATH")
@pytest.mark.parametrize("flavour", ["ua1", "2a"])
def test_verapdf_passes_fallback_fonts_and_marks(tmp_path, flavour):
    text = " ".join(COVERED + MARKED)
    blocks = (*(place(text) for place in PLACES), Paragraph(any_characters(0, 4000)))
    with collecting_warnings():
        content = render(document(*blocks, title=text, author=text, footer=text), THEME)
    (tmp_path / "odd.pdf").write_bytes(content)
    command = [shutil.which("verapdf"), "--flavour", flavour, "--format", "text", "-v", "odd.pdf"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert run.stdout.startswith("PASS"), run.stdout + run.stderr
