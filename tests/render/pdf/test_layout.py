from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ll144.render.blocks import (
    Bullets,
    Callout,
    Card,
    Cards,
    Column,
    Facts,
    Heading,
    Line,
    LineChart,
    Note,
    Paragraph,
    Signature,
    Table,
    Title,
)
from ll144.render.pdf import render
from ll144.render.theme import load_theme
from tests.render.pdf.reading import THEME, drawn, line_boxes, opened, texts
from tests.render.pdf.samples import (
    DIGEST,
    RACES,
    RATIO,
    SENTENCE,
    SHARE,
    awkward,
    chart,
    impact_table,
    summary,
)

HOLDERS = {
    "title": lambda text: Title(text, text, text),
    "heading": Heading,
    "paragraph": Paragraph,
    "note": Note,
    "bullets": lambda text: Bullets((text, text)),
    "callout": lambda text: Callout(text, (text,)),
    "fact grid": lambda text: Facts(((text, "a"), ("b", text))),
    "fact list": lambda text: Facts(((text, text),), columns=1),
    "cards": lambda text: Cards((Card(text, text, "a", "b"), Card("a", "b", text, text)) * 2),
    "cell": lambda text: Table((Column("a"), Column("b", 1, "right")), ((text, text),)),
    "header": lambda text: Table((Column(text), Column("b", 4)), (("a", "b"),)),
    "legend": lambda text: LineChart(SHARE, RATIO, (Line(text, ((0, 1), (1, 1))),), "a"),
    "signature": lambda text: Signature(text, text),
}


def filler(lines):
    return Paragraph("\n".join(["filler"] * lines))


def rows(count):
    columns = (Column("Name"), Column("Count", 1, "right"))
    return Table(columns, tuple((f"row{n}.", "1") for n in range(count)))


def page_of(word, pages):
    return next(number for number, page in enumerate(pages) if word in page)


def assert_nothing_overflows_or_collides(reader):
    for page in reader.pages:
        boxes = list(line_boxes(page))
        assert all(left > 43.9 and right < 568.1 and 20 < y < 775 for left, right, y in boxes)
        for (left, right, y), (other_left, other_right, other_y) in combinations(boxes, 2):
            assert abs(y - other_y) > 6 or right <= other_left or other_right <= left


@pytest.mark.parametrize("sample", [summary, awkward])
def test_the_samples_stay_inside_the_margins(sample):
    reader = opened(render(sample(), THEME))
    assert {tuple(page.mediabox) for page in reader.pages} == {(0, 0, 612, 792)}
    assert_nothing_overflows_or_collides(reader)


@pytest.mark.parametrize("holder", HOLDERS)
def test_long_text_is_shown_whole_wherever_it_stands(holder):
    text = f"{'Q' * 200} {DIGEST} {'Quorum of the meeting. ' * 210}"
    block = HOLDERS[holder](text)
    reader = drawn(filler(40), block, footer="footer")
    assert "".join(texts(reader)).count("Q") == repr(block).count("Q")
    assert_nothing_overflows_or_collides(reader)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    st.lists(
        st.tuples(st.sampled_from(list(HOLDERS)), st.text("Qi \n\t", max_size=60)), max_size=12
    )
)
def test_any_sequence_of_blocks_is_drawn_whole(choices):
    blocks = [HOLDERS[name](text) for name, text in choices]
    reader = drawn(*blocks)
    assert "".join(texts(reader)).count("Q") == repr(blocks).count("Q")
    assert_nothing_overflows_or_collides(reader)


@pytest.mark.parametrize("lines", range(38, 49, 2))
@pytest.mark.parametrize(
    ("following", "word"),
    [(rows(60), "row1."), (Callout("Box", (SENTENCE * 90,)), "synthetic"), (chart(2), "Group")],
    ids=["table", "callout", "chart"],
)
def test_headings_and_their_introduction_stay_with_what_follows(lines, following, word):
    pages = texts(
        drawn(filler(lines), Heading("Outer"), Heading("Inner", 2), Paragraph("Intro"), following)
    )
    assert {page_of(text, pages) for text in ("Outer", "Inner", "Intro")} == {page_of(word, pages)}


def test_a_table_moves_whole_if_little_of_the_page_is_lost():
    pages = texts(drawn(filler(35), Heading("Head"), rows(20), Note("Remark")))
    assert [page_of(word, pages) for word in ("Head", "row0.", "row19.", "Remark")] == [1] * 4


def test_a_table_is_split_rather_than_leave_half_a_page_empty():
    pages = texts(drawn(filler(24), Heading("Head"), rows(25)))
    assert [page_of(word, pages) for word in ("Head", "row0.", "row24.")] == [0, 0, 1]


def test_a_table_too_long_for_any_page_starts_where_it_is_and_repeats_its_header():
    pages = texts(drawn(filler(38), rows(100)))
    assert len(pages) > 2
    assert all("Name Count row" in page for page in pages)
    assert [word for word in " ".join(pages).split() if word.startswith("row")] == [
        f"row{n}." for n in range(100)
    ]


@pytest.mark.parametrize("count", range(33, 41))
def test_a_note_stays_with_the_end_of_its_table(count):
    pages = texts(drawn(rows(count), Note("First\nb\nc\nLast")))
    assert page_of("First", pages) == page_of("Last", pages) == page_of(f"row{count - 2}.", pages)


@pytest.mark.parametrize("lines", [46, 47, 48])
def test_a_signature_is_never_alone_on_a_page(lines):
    pages = texts(drawn(filler(lines), Signature("Alex", "Partner")))
    assert pages[-1].endswith("filler filler Alex Partner")


@pytest.mark.parametrize("count", [2, 9, 30])
@pytest.mark.parametrize("figure", ["12,345,678", "0.123–12.345", "0.12 to 12.34"])
def test_a_figure_never_wraps_however_narrow_its_hint(count, figure):
    columns = (Column("Name", 100), *(Column("n", 0.01, "right"),) * count)
    reader = drawn(Table(columns, ((SENTENCE, *(figure,) * count),)))
    assert reader.pages[0].extract_text().count(figure) == count
    assert_nothing_overflows_or_collides(reader)


def test_figures_end_at_the_right_margin():
    table = Table((Column(""), Column("n", 1, "right")), (("", "7"), ("", "1,234,567")))
    rights = [right for _, right, _ in line_boxes(drawn(table).pages[0])]
    assert rights == pytest.approx([568] * 3, abs=0.02)


def test_a_later_title_and_a_marked_heading_start_pages_and_leave_none_blank():
    blocks = (Heading("a", new_page=True), Title("", "b"), Heading("c", new_page=True), Note("d"))
    assert texts(drawn(*blocks)) == ["a", "b", "c d"]


def test_every_page_has_the_stamp_and_its_number():
    pages = texts(drawn(filler(120), stamp="DRAFT", page_label="{page} de {pages}"))
    assert [page.rpartition("filler ")[2] for page in pages] == [
        f"{number} de 3 DRAFT" for number in (1, 2, 3)
    ]


def test_a_row_of_the_wrong_length_is_not_drawn():
    with pytest.raises(ValueError, match="one cell for each column"):
        drawn(Table((Column("a"),), (("b", "c"),)))


@pytest.mark.parametrize("end", [0.1, 0.8, 1.2])
def test_the_names_of_lines_that_end_together_do_not_collide(end):
    lines = tuple(Line(f"Name {n}", ((0, 1), (1, end))) for n in range(8))
    reader = drawn(LineChart(SHARE, RATIO, lines, "Eight lines"))
    assert texts(reader)[0].count("Name") == 8
    assert_nothing_overflows_or_collides(reader)


def test_the_largest_type_that_a_theme_allows_still_fits(tmp_path):
    sizes = "title = 32\nheading = 18\nbody = 13\ntable = 11\nnote = 11"
    (tmp_path / "theme.toml").write_text(f"[sizes]\n{sizes}")
    assert_nothing_overflows_or_collides(opened(render(awkward(), load_theme(tmp_path))))


@pytest.mark.parametrize("lines_above", range(14, 40, 3))
def test_a_short_table_stays_with_its_heading_and_its_note(lines_above):
    rows = [(f"Row {number}.", *RACES[0][1:]) for number in range(16)]
    section = (Heading("Together"), impact_table(rows), Note(SENTENCE * 9 + "The end."))
    pages = texts(drawn(*[Paragraph("Above")] * lines_above, *section))
    (page,) = [page for page in pages if "Together" in page]
    assert "Row 15." in page
    assert "The end." in page
