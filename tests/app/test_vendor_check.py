"""A buyer holds a vendor to its warranty, with nothing but the pages."""

from io import BytesIO

import pytest
from docx import Document

from tests.app.driving import Audit
from tests.test_app_forms import JARGON

SAVE = "Save and continue"
TERMS = {
    "What is tested?": "Each quarter on its own",
    "The groups that it covers": ["Sex"],
    "The vendor": "Example Vendor LLC",
    "Days to give notice": "10",
    "The days for notice are business days": True,
    "Does the contract have an indemnity?": "Yes",
}


def quarter(number, women=50):
    lines = [
        f"2025-{3 * number - 2 + n % 3:02}-{1 + n % 28:02},{sex},{race},"
        + ("Yes" if n // 2 < selected // 2 else "No")
        for sex, selected in (("Female", women), ("Male", 50))
        for n, race in enumerate(("White", "Asian") * 50)
    ]
    return {f"Q{number}.csv": "\n".join(["Applied Date,Gender,Race,Selected", *lines])}


@pytest.fixture
def check(app):
    page = app.get("/vendor").follow("Hold a vendor to its warranty")
    page.submit("Start", {"Name of this check": "Screener"})
    return Audit(app, "Screener")


@pytest.mark.heavy
def test_from_the_terms_to_a_notice_with_one_drop_for_each_quarter(app, check):
    assert check.page("verdict").title == "The warranty's terms"
    files = check.page("terms").submit(SAVE, TERMS)
    files.submit("Add", {"Drop the files here": quarter(1) | quarter(2)})
    page = check.page()
    assert "There was no breach in Q1 2025 and Q2 2025" in page.text
    assert "Notice of breach" not in page.text
    for file in (quarter(3, women=30), quarter(4)):
        page = page.submit("Add", {"Drop the next quarter's file here": file})
    assert "breached in Q3 2025" in page.text
    assert page.tree.xpath("//main//svg")
    word = Document(BytesIO(page.follow("Notice of breach (Word)").content))
    notice = " ".join(paragraph.text for paragraph in word.paragraphs)
    assert "Women (Selection, Q3 2025): a ratio of 0.600" in notice
    assert "indemnity" in notice
    assert not any(other in notice for other in ("Q1", "Q2", "Q4", "Men (", "Asian"))
    for copy in ("The vendor's copy", "The buyer's copy"):
        assert page.follow(copy).content.startswith(b"%PDF")
    page = check.page("terms").submit(SAVE, {"The breach was found on": "2026-01-09"})
    assert "by January 26, 2026" in page.text
    assert "Vendor check Breached" in app.get("/").text
    for path in ("terms", "files", "columns", "questions", "tool", "counted", "verdict"):
        text = check.page(path).text
        assert not JARGON.search(text)
        assert not any(word in text for word in ("auditor", "appendix", "summary", "client")), path
    for path in ("statements", "sign", "sign/check", "results", "renew"):
        assert check.page(path).title == "Verdict"


def test_nothing_goes_to_the_vendor_while_a_file_is_left_out(check):
    check.page("terms").submit(SAVE, TERMS).submit("Add", {"Drop the files here": quarter(1, 30)})
    stray = {"notes.csv": "Topic,Remark\nLunch,Good\n"}
    page = check.page("verdict").submit("Add", {"Drop the next quarter's file here": stray})
    assert "leaves out notes.csv" in page.text
    assert check.page("verdict/warranty-notice.pdf").is_html


@pytest.mark.parametrize(
    ("answers", "said"),
    [
        ({"The floor": "80"}, "For 80%, enter 0.8"),
        ({"The floor": ""}, "above 0"),
        ({"Days to give notice": "1.5"}, "whole number"),
        ({"Periods in a row that make a breach": "2"}, "needs a month"),
        ({"The groups that it covers": []}, "at least one"),
        ({"Other groups that it names": "age, women"}, "Tick it there"),
        ({"First day": "2025-02-01", "Last day": "2025-01-01"}, "before “First day”"),
        ({"Female": "20", "Male": "70"}, "add up to 90"),
        ({"People in the pool": "900"}, "shares too"),
    ],
)
def test_a_wrong_term_is_explained_and_nothing_is_saved(check, answers, said):
    before = check.config.read_text()
    page = check.page("terms").submit(SAVE, answers)
    assert (page.status, said in page.alerts) == (422, True), page.alerts
    assert not JARGON.search(page.alerts)
    assert check.config.read_text() == before


def test_a_pool_is_entered_in_percent_and_can_be_cleared(check):
    check.page("terms").submit(
        SAVE, {"Female": "20.1", "Male": "79.9", "People in the pool": "900"}
    )
    pool = {"size": 900, "shares": {"sex": {"female": 0.201, "male": 0.799}}}
    assert check.settings()["warranty"]["pool"] == pool
    assert check.page("terms").form(SAVE).value("Female") == "20.1"
    check.page("terms").submit(SAVE, {"Female": "", "Male": "", "People in the pool": ""})
    assert "pool" not in check.settings()["warranty"]


def test_an_auditor_reaches_the_same_pages(audit_of):
    audit = audit_of(warranty={"floor": 0.9, "minimum_size": 1})
    verdict = audit.page("results").follow("The vendor's warranty")
    assert "floor of 0.90" in verdict.text
    assert (
        "floor of 0.10"
        in verdict.follow("Change the terms").submit(SAVE, {"The floor": "0.1"}).text
    )
