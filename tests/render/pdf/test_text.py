import shutil
import subprocess
from pathlib import Path

import pytest
import reportlab
from hypothesis import given, settings
from hypothesis import strategies as st

from ll144 import resources
from ll144.render.blocks import Heading, Paragraph, Span
from ll144.render.drawing.typeset import Typesetter
from ll144.render.pdf import render
from ll144.render.theme import load_theme
from tests.render.pdf.reading import THEME, drawn, operations, texts
from tests.render.pdf.samples import SENTENCE, impact_table, summary

VERA = Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"
ROBOTO = resources.bundled("report_templates") / "fonts" / "Roboto-Regular.ttf"
SETTER = Typesetter(THEME)
ROW = "Black or African American 1,091 304 27.9% 0.74 0.66–0.83 Below 0.80, significant"


def by_font(reader):
    found = {}

    def visit(text, _cm, _tm, font, _size):
        if text.strip():
            name = font["/BaseFont"].partition("+")[2]
            found[name] = found.get(name, "") + text.strip()

    reader.pages[0].extract_text(visitor_text=visit)
    return found


@pytest.mark.parametrize(
    "text",
    [
        '<img src="x.png"/> <b>&amp;</b> {page} %s',
        r") Tj ET \( endstream",
        "Łukasz Ярослав Nguyễn Ελένη ≥ ≤ − § ×",
        "raised \U0001f16a",
    ],
)
def test_text_comes_out_as_it_went_in(text):
    reader = drawn(Heading(text), Paragraph(text), title=text, author=text, footer=text)
    assert texts(reader) == [f"{text} {text} {text}"]
    assert reader.outline[0].title == reader.metadata.title == reader.metadata.author == text
    assert reader.xmp_metadata.dc_title == {"x-default": text}


def test_more_characters_than_one_font_subset_holds():
    words = [chr(code) for code in (*range(0x100, 0x180), *range(0x400, 0x480), *range(33, 127))]
    assert texts(drawn(Paragraph(" ".join(words)))) == [" ".join(words)]


def test_accents_are_composed_and_control_characters_are_harmless():
    text = "Jose\u0301\x00a\tb\x1b\u202ec\u200b\u00add\r\ne"
    reader = drawn(Paragraph(text), title=text)
    assert reader.pages[0].extract_text().splitlines() == ["José a b cd", "e"]
    assert reader.xmp_metadata.dc_title == {"x-default": "José a b cd e"}


def test_the_users_font_comes_first_and_roboto_fills_its_gaps():
    reader = drawn(Paragraph("AbЯ"), theme=load_theme(font=VERA))
    assert by_font(reader) == {"BitstreamVeraSans-Roman": "Ab", "Roboto-Regular": "Я"}


def test_strong_text_uses_the_bold_font_or_else_is_thickened():
    strong = Paragraph((Span("Ab", strong=True),))
    paired = drawn(strong, theme=load_theme(font=VERA, bold_font=VERA.with_name("VeraBd.ttf")))
    alone = drawn(strong, theme=load_theme(font=VERA))
    assert by_font(paired) == {"BitstreamVeraSans-Bold": "Ab"}
    assert ([2], b"Tr") in operations(alone.pages[0])
    assert ([2], b"Tr") not in operations(paired.pages[0])


def test_a_users_font_may_have_the_name_of_a_bundled_one(tmp_path):
    (tmp_path / "other.ttf").write_bytes(ROBOTO.read_bytes() + bytes(4))
    theme = load_theme(bold_font=tmp_path / "other.ttf")
    assert texts(drawn(Heading("Ünder"), Paragraph("Över"), theme=theme)) == ["Ünder Över"]


def test_a_long_footer_is_cut_and_the_page_number_is_not():
    (page,) = texts(drawn(footer=SENTENCE * 5, page_label="Page {page} of {pages}"))
    assert page.startswith(SENTENCE)
    assert page.endswith("… Page 1 of 1")


def test_pypdf_reads_a_row_in_order():
    assert ROW in drawn(impact_table()).pages[0].extract_text().splitlines()


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext (poppler) is not on PATH")
def test_pdftotext_reads_a_row_in_order(tmp_path):
    (tmp_path / "summary.pdf").write_bytes(render(summary(), THEME))
    command = ["pdftotext", "-layout", "-enc", "UTF-8", tmp_path / "summary.pdf", "-"]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    lines = [" ".join(line.split()) for line in run.stdout.splitlines()]
    assert ROW in lines
    assert lines[0] == "NEW YORK CITY LOCAL LAW 144 · SUMMARY OF RESULTS"
    assert run.stderr == ""


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text("iW0 /_\né", max_size=200), st.floats(12, 300))
def test_wrapping_loses_no_letter_and_fits_the_width(text, width):
    lines = SETTER.lines(text, SETTER.body, width)
    shown = "".join(run.text for line in lines for run in line.runs)
    assert "".join(shown.split()) == "".join(text.split())
    assert all(line.width <= width + 0.001 for line in lines)


def test_wrapped_lines_keep_the_space_between_their_words():
    lines = SETTER.lines(SENTENCE, SETTER.body, 90)
    assert len(lines) > 3
    assert "".join(run.text for line in lines for run in line.runs) == SENTENCE.strip()
