"""A buyer reviews a contract, with no applicant data."""

from datetime import date
from io import BytesIO

import pytest
from click.testing import CliRunner
from docx import Document
from pypdf import PdfReader

from ll144.cli import main
from tests.app.driving import Audit
from tests.app.test_vendor_check import quarter
from tests.test_app_forms import JARGON
from tests.warranty.contract.making import as_pdf, as_word, contracts

TEXT = contracts("contracts")["negotiated"]["text"]
SAVE, STAY = "Save and continue", "Save and see the review"
USE = "I have checked these terms against the contract. Use them."
FLOOR, INDEMNITY = "Lowest impact ratio allowed", "Does the contract have this: indemnity?"


@pytest.fixture
def check(app):
    page = app.get("/vendor").follow("Review a contract")
    page.submit("Start", {"Name of this check": "Screener"})
    return Audit(app, "Screener")


def drop(check, files):
    return check.page("contract").submit("Add", {"Drop the contract here": files})


def test_nothing_is_adopted_until_it_is_confirmed(check):
    before = check.settings()
    page = drop(check, {"msa.docx": as_word(TEXT)})
    assert "Section 4.1" in page.text
    assert "the vendor promises to try" in page.text
    assert not JARGON.search(page.text)
    assert page.form(SAVE).value(FLOOR) == "0.85"
    assert page.form(SAVE).value(INDEMNITY) == ["Not sure yet"]
    page = page.submit(STAY)
    assert check.settings() == before
    page = page.submit(STAY, {INDEMNITY: "No"})
    assert check.settings()["warranty"] == before["warranty"] | {
        "contract": {"indemnity": "absent"}
    }
    assert "Against you: Indemnity" in page.text
    word = Document(BytesIO(page.follow("Download the review (Word)").content))
    assert any("Vendor will defend Customer against" in one.text for one in word.paragraphs)
    assert page.follow("Download the review (PDF)").content.startswith(b"%PDF")


@pytest.mark.heavy
def test_confirmed_terms_reach_the_terms_page_and_the_verdict(check):
    terms = drop(check, {"msa.pdf": as_pdf(TEXT)}).submit(SAVE, {USE: True})
    assert terms.form(SAVE).value("The floor") == "0.85"
    assert terms.form(SAVE).value("What is tested?") == ["Each quarter on its own"]
    assert terms.form(SAVE).value("Days to give notice") == "15"
    terms.submit(SAVE).submit("Add", {"Drop the files here": quarter(1) | quarter(2, women=42)})
    assert "breached in Q2 2025" in check.page("verdict").text
    page = check.page("terms").submit(SAVE, {"The floor": "0.8"})
    assert "Which floor did the parties agree on?" in page.text
    assert "The vendor's copy" not in page.text
    page = check.page("contract")
    assert page.form(SAVE).value(FLOOR) == "0.8"
    assert page.text.count("differs from what was read") == 1


def test_a_correction_is_neither_lost_nor_saved_unconfirmed(check):
    page = drop(check, {"msa.docx": as_word(TEXT)}).submit(SAVE, {FLOOR: "80"})
    assert (page.status, page.form(SAVE).value(FLOOR)) == (422, "80")
    page = page.submit(SAVE, {USE: True})
    assert "For 80%, enter 0.8" in page.alerts
    page.submit(SAVE, {FLOOR: "0.8"})
    saved = check.settings()["warranty"]
    assert (saved["floor"], saved["cure_days"], saved["clause"]) == (0.8, 60, "Section 4.1")


def test_terms_cannot_be_confirmed_for_a_warranty_that_is_said_to_be_absent(check):
    answers = {USE: True, "Does the contract have this: adverse impact warranty?": "No"}
    assert "no warranty" in drop(check, {"c.docx": as_word(TEXT)}).submit(SAVE, answers).alerts


def test_an_unreadable_file_is_not_kept_and_the_points_can_be_answered_without_it(check):
    page = drop(check, {"notes.docx": b"not a contract"})
    assert "notes.docx: is neither a Word document nor a PDF" in page.alerts
    assert not (check.folder / "contract").exists()
    page = page.submit(STAY, {INDEMNITY: "No"})
    assert "Not found" not in page.text
    assert page.follow("Download the review (PDF)").content.startswith(b"%PDF")


def test_a_file_is_kept_once_under_a_safe_name_and_removed_to_the_bin(app, check):
    content = as_word("Vendor warrants that the Tool <b>will</b> not discriminate.")
    page = drop(check, {"../../a.docx": content, "copy.docx": content})
    assert [path.name for path in (check.folder / "contract").iterdir()] == ["a.docx"]
    assert "<b>will</b>" in page.text
    assert page.follow("Remove").submit("Yes, remove it").title == "Add the contract"
    assert "a.docx" in app.get("/bin").text


def test_an_amended_term_is_left_blank_under_the_amendment(check):
    change = "Section 4.1 is deleted in its entirety."
    page = drop(check, {"msa.docx": as_word(TEXT), "change.docx": as_word(change)})
    assert page.form(SAVE).value(FLOOR) == ""
    assert f"Changed by change.docx, paragraph 1: {change}" in page.text
    assert "better numbers than this sample" in "".join(
        one.text
        for one in Document(BytesIO(page.follow("Download the review (Word)").content)).paragraphs
    )
    assert "Enter a number above 0" in page.submit(SAVE, {USE: True}).alerts


@pytest.mark.heavy
def test_the_verdict_warns_of_a_deadline_that_has_passed(check):
    terms = drop(check, {"msa.docx": as_word(TEXT)}).submit(SAVE, {USE: True, INDEMNITY: "Yes"})
    terms.submit(SAVE).submit("Add", {"Drop the files here": quarter(1) | quarter(2, women=42)})
    config = check.folder / "audit.toml"
    before = config.read_text()

    def verdict(dates):
        config.write_text(before.replace("[warranty]\n", f"[warranty]\n{dates}\n"))
        return check.page("verdict").text, CliRunner().invoke(
            main, ["warranty", str(config)]
        ).output

    assert not any("has passed" in text for text in verdict(f"found_on = {date.today()}"))
    for text in verdict("found_on = 2025-07-01\nnotified_on = 2025-07-02"):
        assert "last day to cure, August 31, 2025, has passed" in " ".join(text.split())
    for text in verdict("found_on = 2025-07-01"):
        assert "has passed, and no notice is recorded" in " ".join(text.split())
    copy = PdfReader(BytesIO(check.page("verdict").follow("The buyer's copy (PDF)").content))
    text = " ".join(" ".join(page.extract_text() for page in copy.pages).split())
    assert "does not mean strong" in text
    assert "has passed" not in text
