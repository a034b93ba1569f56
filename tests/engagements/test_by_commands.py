"""Three engagements, from raw files to delivery, by commands and a text editor alone."""

import re
import tomllib
from pathlib import Path

import pytest

import ll144
from ll144.config.editing import with_values
from tests.app.applicants import picture
from tests.engagements import exports
from tests.engagements.exports import by_sex, was_selected
from tests.making import STATEMENTS, counts, pdf_text, run

pytestmark = pytest.mark.heavy


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def succeeds(*arguments):
    done = run(*arguments)
    assert done.exit_code == 0, done.output
    return " ".join(done.output.split())


def choose(config, *tags):
    """Remove the # before each line that ends in one of `tags`."""
    text = Path(config).read_text("utf-8")
    Path(config).write_text(re.sub(rf"(?m)^# (.*  # ({'|'.join(tags)}))$", r"\1", text), "utf-8")


def fill_in(config, *tables):
    text = Path(config).read_text("utf-8")
    settings = tomllib.loads(text)
    for name, table in (item for each in tables for item in each.items()):
        settings[name] = settings.get(name, {}) | table
    Path(config).write_text(with_values(text, settings), "utf-8")


def sexes(folder, measure=None):
    result = ll144.AuditResult.load(Path(folder, "confidential/results.json"))
    return {sex.title(): pair for sex, pair in counts(result, "sex", measure).items()}


def test_a_grader_with_reapplicants_jobs_elsewhere_and_a_file_of_self_identification(tmp_path):
    assert "data-request.docx" in succeeds("init", "--request")
    book, identities, counted = exports.graded(tmp_path)
    succeeds("init", book, identities)
    choose("audit.toml", "1a", "2b")
    limits = {
        "classes": {"order": list("ABCD")},
        "scope": {"filters": [{"column": "Location", "keep": ["New York, NY"]}]},
        "data": {"why_limited": "The law covers jobs in the city."},
        "report": {"word": True},
    }
    fill_in("audit.toml", STATEMENTS, limits)
    succeeds("audit", "audit.toml", "--final")
    assert sexes("audit-report", "B or higher") == by_sex(counted, lambda x: x["Grade"] in "AB")
    assert Path("audit-report/confidential/summary.docx").is_file()
    succeeds("verify", "audit.toml")


def test_a_vendors_audit_of_twelve_employers_with_their_letters(tmp_path):
    clients = exports.clients(tmp_path)
    succeeds("init", *(path for path, _ in clients.values()))
    vendor = {"audit": {"commissioned_by": "vendor", "employer": ""}}
    fill_in("audit.toml", STATEMENTS, vendor, {"tool": {"distribution_date": ""}})
    assert "strong evidence in" in succeeds("audit", "audit.toml", "--final")
    everyone = [row for _, rows in clients.values() for row in rows]
    assert sexes("audit-report") == by_sex(everyone, was_selected)

    letters = sorted(Path("audit-report/confidential/letters").iterdir())
    for path, (name, (_, rows)) in zip(letters, clients.items(), strict=True):
        text = pdf_text(path)
        assert [client for client in clients if client in text] == [name]
        assert f"{name} contributed historical data" in text
        assert f"People assessed {len(rows)}" in text
        selected, women = by_sex(rows, was_selected)["Female"]
        assert f"Female {women} {selected} " in text
    for path in Path("audit-report/public").iterdir():
        text = pdf_text(path) if path.suffix == ".pdf" else path.read_text("utf-8")
        assert not [client for client in clients if client in text], path
    appendix = pdf_text("audit-report/confidential/appendix.pdf")
    assert all(name in appendix for name in clients)
    assert f"at {exports.UNFAIR}, for" in appendix
    succeeds("verify", "audit.toml")


def test_a_promotion_tool_with_a_change_after_signing_and_next_years_renewal():
    _, export = exports.employees(2025)
    Path("cycle-2025.csv").write_text(export)
    Path("signature.png").write_bytes(picture())
    succeeds("init", "cycle-2025.csv")
    own = {"tool": {"decision": "promotion"}, "auditor": {"signature": "signature.png"}}
    fill_in("audit.toml", STATEMENTS, own, {"data": {"explanation": "The September 2025 cycle."}})
    said = succeeds("audit", "audit.toml", "--final")
    signed = re.search('signed_fingerprint = "(.*?)"', said)[1]
    fill_in("audit.toml", {"auditor": {"signed_fingerprint": signed}})
    original = Path("audit-report/public/summary.pdf").read_bytes()
    assert "applicant" not in pdf_text("audit-report/public/summary.pdf").lower()

    Path("cycle-2025.csv").write_text(export.replace(",No\n", ",Yes\n", 3))
    revision = {"number": 1, "reason": "Three decisions were corrected.", "supersedes": signed}
    fill_in("audit.toml", {"revision": revision})
    refused = run("audit", "audit.toml", "--final")
    assert (refused.exit_code, "not those that were signed" in refused.output) == (2, True)
    kept = Path("audit-report/issued/signed-2026-03-02")
    assert str(kept) in succeeds("audit", "audit.toml")
    anew = {"signed_fingerprint": re.search(r"Now +(\w+)", refused.output)[1]}
    fill_in("audit.toml", {"auditor": anew | {"signed_on": "2026-04-01"}})
    succeeds("audit", "audit.toml", "--final")
    summary = pdf_text("audit-report/public/summary.pdf")
    assert "Revision 1 The auditor's reason: Three decisions" in summary
    assert signed in summary
    assert "What changed in this revision" in pdf_text("audit-report/confidential/appendix.pdf")
    assert (kept / "public/summary.pdf").read_bytes() == original
    succeeds("verify", kept)

    rows, export = exports.employees(2026, sex_header="Sex")
    Path("cycle-2026.csv").write_text(export)
    said = succeeds("init", "cycle-2026.csv", "--renew", "audit.toml", "--out", "2026.toml")
    assert "a column “Gender”, which this data does not have" in said
    assert "also spoke of “September 2025”" in said
    choose("2026.toml", "1a")
    text = Path("2026.toml").read_text("utf-8").replace('\nsex = "Gender"', "")
    Path("2026.toml").write_text(text, "utf-8")
    assert "lacks 6 required items" in run("audit", "2026.toml", "--final").output
    dates = {"audit": {"date": "2026-11-30"}, "auditor": {"signed_on": "2026-11-30"}}
    fill_in("2026.toml", STATEMENTS, dates, {"data": {"explanation": "The September 2026 cycle."}})
    succeeds("audit", "2026.toml", "--final")
    assert sexes("2026-report") == by_sex(rows, was_selected)
    appendix = pdf_text("2026-report/confidential/appendix.pdf")
    assert "Final audit of March 2, 2026" in appendix
    assert "The ratios across audits" in appendix
    succeeds("verify", "2026.toml")
