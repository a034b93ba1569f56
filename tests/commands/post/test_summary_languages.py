"""Which summary each language's page links to, and what the link says."""

from dataclasses import replace

import pytest

import ll144
from ll144.commands.post.files import posting_files
from ll144.commands.post.live_page import page_version
from ll144.results.summary import SummaryRevision
from tests.commands.post.registers import dates, page_of, reviewed, tool
from tests.making import complete, frame

ROWS = "Sex,Race,Selected\n" + "Male,White,Yes\nFemale,Asian,No\nFemale,White,Yes\n" * 40
ENGLISH = "Results of the bias audit of Example Tool (PDF)"
SPANISH = "Resultados de la auditoría de sesgo de Example Tool (PDF)"


@pytest.fixture(scope="module")
def issued(tmp_path_factory):
    folder = tmp_path_factory.mktemp("issued")
    for language, why in (("en", "Too few."), ("es", "Muy pocas.")):
        report = {"final": True, "language": language}
        config = complete(report=report, method={"exclude_small": why})
        ll144.audit(frame(ROWS), config).write(folder / language)
    return folder


def review_of(folder, *languages, pages=("es",)):
    audits = [{"summary": f"{one}/public/summary.pdf"} for one in languages]
    audits[0]["posted_on"] = "2026-03-03"
    entry, page = tool(first_use="2024-06-03", audits=audits), {"languages": list(pages)}
    return reviewed("2026-03-09", entry, folder=folder, page=page)


@pytest.mark.parametrize(
    ("listed", "pages", "expected"),
    [
        (("en", "es"), ["es"], {"": [(ENGLISH, "en")], "-es": [(SPANISH, "es")]}),
        (("es", "en"), ["es"], {"": [(ENGLISH, "en")], "-es": [(SPANISH, "es")]}),
        (("en",), ["es"], {"": [(ENGLISH, "en")], "-es": [(f"{SPANISH}, en inglés", "en")]}),
        (("es",), [], {"": [(f"{ENGLISH}, in Spanish", "es")]}),
        (("en", "es"), [], {"": [(ENGLISH, "en"), (f"{ENGLISH}, in Spanish", "es")]}),
    ],
)
def test_a_page_links_to_its_own_language_or_names_the_other(issued, listed, pages, expected):
    review = review_of(issued, *listed, pages=pages)
    files = posting_files(review)
    language_of = {(issued / x / "public/summary.pdf").read_bytes(): x for x in listed}
    for ending, wanted in expected.items():
        links = page_of(files[f"public/index{ending}.html"]).xpath("//a[contains(@href, '.pdf')]")
        found = [(x.text_content(), language_of[files[f"public/{x.get('href')}"]]) for x in links]
        assert found == wanted
    assert "post.lacking" not in dates(review, "overdue")


@pytest.mark.parametrize(
    "change",
    [{"people": 121}, {"revision": SummaryRevision(number=1, reason="A fix.", supersedes="0")}],
)
def test_a_superseded_summary_is_not_posted_as_a_translation(issued, change):
    (both,) = review_of(issued, "es", "en").tools
    spanish, english = both.audits
    revised = replace(english, figures=english.figures.model_copy(update=change))
    assert replace(both, audits=(spanish, revised)).summaries == [revised]


def test_adding_a_language_changes_the_page(issued):
    reviews = review_of(issued, "en"), review_of(issued, "en", "es")
    before, after = (page_version(x.register, x.tools, x.today).digests for x in reviews)
    assert before != after
