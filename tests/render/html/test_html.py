import re
from pathlib import Path

import pytest
import reportlab
from hypothesis import given
from hypothesis import strategies as st

from ll144.render.blocks import Bullets, Callout, Facts, Heading, Paragraph, Signature, Title
from ll144.render.html import fragment, render
from ll144.render.theme import load_theme
from tests.render.html.parsing import Parsed
from tests.render.pdf.reading import THEME
from tests.render.pdf.samples import awkward, document, impact_table, picture, summary


def headings(source):
    return [tag for tag, _ in Parsed(source).tags if re.fullmatch(r"h\d", tag)]


@pytest.mark.parametrize("draw", [render, fragment])
def test_nothing_runs_and_nothing_is_fetched(draw):
    source = draw(awkward(), THEME)
    assert not re.search(r"<script|url\(|@import|https?:", source)
    for _, attributes in Parsed(source).tags:
        assert not any(name.startswith("on") for name in attributes)
        for name in {"src", "href"} & attributes.keys():
            assert attributes[name].startswith(("data:", "#"))


def test_headings_skip_no_level_and_the_fragment_starts_one_lower():
    content = document(Title("", "Audit"), Heading("A", 3), Heading("B"), Heading("C", 3))
    assert headings(render(content, THEME)) == ["h1", "h2", "h2", "h3"]
    assert headings(fragment(content, THEME)) == ["h2", "h3", "h3", "h4"]


def test_a_table_has_headers_and_each_drawing_its_words():
    parsed = Parsed(render(document(Title("", "T"), Heading("Race"), impact_table()), THEME))
    assert [th["scope"] for th in parsed.named("th")] == ["col"] * 8 + ["row"] * 7
    assert parsed.named("table")[0]["aria-label"] == "Race"
    described = [svg["aria-label"] for svg in parsed.named("svg") if "aria-hidden" not in svg]
    assert len(described) == 7
    assert described[2] == "Black or African American: ratio 0.74"


def test_the_contents_lead_to_their_headings():
    parsed = Parsed(render(awkward(), THEME))
    assert [a["href"] for a in parsed.named("a")] == [f"#{h['id']}" for h in parsed.named("h2")[1:]]


def test_the_fragment_is_one_element_in_ascii_whose_rules_stay_inside_it():
    source = fragment(awkward(), THEME)
    assert source.isascii()
    assert "\n\n" not in source
    assert "Łukasz & Søn <b>Ярослав</b>" in Parsed(source).text
    assert not {"html", "body", "main", "h1"} & {tag for tag, _ in Parsed(source).tags}
    rules = re.search("<style>(.*)</style>", source, re.S)[1]
    for selectors in re.findall(r"^([^@\n{]+)\{", rules, re.M):
        assert all(one.strip().startswith(".ll144") for one in selectors.split(","))
    assert not re.search(r"[^;{}\s]\s*\}", rules), "a declaration lacks its semicolon"


def test_the_theme_reaches_the_page(tmp_path):
    (tmp_path / "logo.jpg").write_bytes(picture("JPEG"))
    vera = Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"
    parsed = Parsed(
        render(summary(), load_theme(accent="#005544", font=vera, logo=tmp_path / "logo.jpg"))
    )
    assert "--ll144-accent:#005544" in parsed.named("main")[0]["style"]
    assert "--ll144-font:'Bitstream Vera Sans'" in parsed.named("main")[0]["style"]
    assert parsed.named("img")[0]["src"].startswith("data:image/png;base64,")


def test_a_draft_says_so_first():
    assert (
        Parsed(fragment(document(Paragraph("A"), stamp="DRAFT"), THEME)).text.split()[0] == "DRAFT"
    )


@given(st.text("<>&\"'/={}[]$;#-!abł", min_size=1))
def test_any_text_stays_text(text):
    def drawn(word):
        blocks = (
            Title(word, word, word),
            Facts(((word, word),)),
            Callout(word, (word,)),
            Bullets((word,)),
            impact_table([(word, 9, 3, 0.7, 0.2, 1.5, "muted")]),
            Signature(word, word),
        )
        return Parsed(render(document(*blocks, title=word, footer=word, stamp=word), THEME))

    found, harmless = drawn(text), drawn("QQQ")
    assert [(tag, list(names)) for tag, names in found.tags] == [
        (tag, list(names)) for tag, names in harmless.tags
    ]
    assert found.text == harmless.text.replace("QQQ", text)
