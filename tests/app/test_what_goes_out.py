"""The app asks before it publishes a value, names files from elsewhere, and waits its turn."""

from pathlib import Path

import pytest

from ll144 import locks
from tests.app.applicants import PEOPLE, adding, picture
from tests.test_locks import held_elsewhere

ASKED = "May the summary print values from column “Desk”?"


@pytest.mark.heavy
def test_values_are_shown_approved_and_taken_back(audit_of):
    tables = {"columns": {"by": "Desk"}, "report": {"publish_segments": True}}
    audit = audit_of(adding(PEOPLE, Desk=["Kiosk", "Zorvath Quill"]), stated=True, **tables)
    assert "Answer 1 question" in audit.page("sign/check").text
    page = audit.page("questions")
    assert "“Kiosk”, “Zorvath Quill”" in page.text
    (legend,) = (" ".join(x.text_content().split()) for x in page.tree.iter("legend"))
    assert legend.endswith(ASKED)
    page.submit("Save and continue", {legend: "Yes"})
    assert audit.settings()["report"]["approved_values"] == {"Desk": ["Kiosk", "Zorvath Quill"]}
    assert "not approved" not in audit.page("results").text
    audit.page("questions").submit("Change").submit("Save and continue", {legend: "No"})
    assert not audit.settings()["report"].get("approved_values")
    audit.issue()
    assert "Zorvath" not in (audit.folder / "audit-report/public/summary.html").read_text("utf-8")


def test_a_buyers_check_is_not_asked_what_to_publish(audit_of):
    scope = {"filters": [{"column": "Desk", "keep": "Kiosk"}]}
    rows = adding(PEOPLE, Desk=["Kiosk", "Web"])
    audit = audit_of(rows, scope=scope, warranty={"without_audit": True})
    assert ASKED not in audit.page("questions").text


def test_a_picture_from_another_audit_is_named(app, audit_of):
    app.receive("", {"logo.png": picture()}, "Other")
    page = audit_of(report={"logo": "../Other/logo.png"}).page("results")
    assert f"The logo comes from another folder: {Path('Other/logo.png')}." in page.text


def test_a_careers_page_names_a_picture_from_another_folder(app):
    register = """
    employer.name = "Example Employer"
    page.logo = "../Other/logo.png"
    tools = [{ name = "Example Screener", coverage = { covered = false, reason = "Synthetic." } }]
    """
    app.receive("", {"logo.png": picture()}, "Other")
    (app.root / "Careers").mkdir()
    (app.root / "Careers/tools.toml").write_text(register)
    assert "The logo comes from another folder" in app.get("/careers/Careers/publish").text


def test_nothing_is_issued_into_a_folder_that_another_run_holds(audit_of, monkeypatch):
    monkeypatch.setattr(locks, "WAIT_SECONDS", 0)
    audit = audit_of(stated=True)
    with held_elsewhere(out := audit.folder / "audit-report"):
        assert "another run of ll144 is writing there" in audit.issue().alerts
    assert not out.exists() or not list(out.iterdir())
