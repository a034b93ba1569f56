"""What the app shows and issues is what `ll144 audit` gives for the same folder."""

import os
import shutil
import zipfile
from io import BytesIO

import pytest

import ll144
from tests.app.applicants import PEOPLE, adding, as_csv, picture, settings
from tests.app.driving import App, text_of
from tests.making import heavy_but, run

STATEMENTS = {
    "Employer or employment agency": "Example Employer",
    "Name of the tool": "Example Tool",
    "Distribution date": "2024-06-03",
    "Date of the audit": "2026-03-02",
    "Kind of data": "Historical",
    "Source of the data": "The tracking system.",
    "Explanation of the data": "Every application.",
    "How sex and race/ethnicity were obtained": "Self-reported.",
    "Auditor or firm": "Example Audit",
    "Your involvement with the tool": "Never involved.",
    "Your employment by the employer or the vendor": "Never employed.",
    "Your financial interest in the employer or the vendor": "No interest.",
    "Your logo": {"logo.png": picture()},
}


def files_in(folder):
    paths = (
        x for x in folder.rglob("*") if x.is_file() and not x.is_relative_to(folder / "issued")
    )
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """An audit that was done from start to end on the app's pages."""
    app = App(tmp_path_factory.mktemp("work"))
    audit = app.start({"export.csv": as_csv(adding(PEOPLE, Score=range(100)))})
    signing = audit.page("statements").submit("Save", STATEMENTS)
    checking = signing.submit("Save", {"Signed by": "A. Signer", "Date of signing": "2026-03-02"})
    issuing = checking.form("Issue the report")
    issuing.send_only()
    assert issuing.send().title == "The report is issued"
    yield audit
    app.close()


@pytest.fixture
def issued(app, first):
    shutil.copytree(first.folder, app.root / "Acme")
    return app.receive(first.config.read_bytes())


def test_the_figures_shown_are_those_of_the_library(first):
    for result in ll144.audit(first.config).measures:
        page = first.page("results", measure=result.measure.key)
        for table in result.tables:
            shown = page.tree.xpath("//tr[.//a[contains(@href, $x)]]", x=f"table={table.table}&")
            rows = [row for row in table.rows if row.applicants]
            for cells, row in zip(shown, rows, strict=True):
                people, selected, rate, ratio = (text_of(x).strip("%*") for x in cells[1:5])
                assert (int(people), int(selected)) == (row.applicants, row.selected)
                assert float(rate) == pytest.approx(100 * row.rate, abs=0.051)
                assert float(ratio) == pytest.approx(row.impact_ratio, abs=0.0101)


def test_the_files_are_those_of_the_command_byte_for_byte(first, issued):
    shutil.rmtree(issued.folder / "audit-report")
    assert run("audit", issued.config).exit_code == 0
    assert files_in(issued.folder / "audit-report") == files_in(first.folder / "audit-report")
    assert issued.page("sign").title == "The report is issued"


@pytest.mark.parametrize("version", heavy_but(["1", "2"], "2"))
def test_a_statement_of_inference_is_questioned_before_the_report_is_issued(app, version):
    config = settings(stated=True).replace("version = 2", f"version = {version}")
    audit = app.receive(config, {"export.csv": as_csv(PEOPLE)})
    assert "Issue the report" in audit.page("sign/check").text
    obtained = {"How sex and race/ethnicity were obtained": "Race was imputed."}
    signing = audit.page("statements").submit("Save", obtained)
    assert "Issue the report" not in audit.page("sign/check").text
    asking = signing.follow("Answer 1 question")
    assert "to send the client" not in asking.text
    [legend] = asking.tree.xpath("//main//legend")
    asking.submit("Save", {text_of(legend): "No, none"})
    audit.page("questions").submit("Change").submit("Save", {text_of(legend): "Yes. Go on"})
    assert "this audit uses inferred sex or race/ethnicity" in audit.page("sign/check").text
    assert audit.issue().title == "The report is issued"


@pytest.mark.heavy
def test_the_statistics_are_published_when_asked_for(audit_of):
    audit = audit_of(stated=True)
    label = "Print standard deviations and the shortfall in people in the summary"
    audit.page("statements").submit("Save", {label: True})
    audit.issue()
    assert "Shortfall" in (audit.folder / "audit-report/public/summary.html").read_text("utf-8")


def test_a_double_click_issues_one_report(first):
    assert len(list(first.folder.glob("audit-report/issued/*"))) == 1


@pytest.mark.parametrize("part", ["public", "confidential"])
def test_each_package_holds_its_own_files_alone(first, part):
    archive = zipfile.ZipFile(BytesIO(first.page("sign").follow(f"the {part} files").content))
    written = files_in(first.folder / "audit-report")
    assert {name: archive.read(name) for name in archive.namelist()} == {
        name: content for name, content in written.items() if name.startswith(f"{part}/")
    }


def test_an_issued_summary_verifies_and_no_copy_is_kept(app, first):
    def verified(content):
        return app.get("/verify").submit("Verify", {"Drop the summary here": {"s.pdf": content}})

    summary = first.page("sign").follow("Open the summary").content
    assert verified(summary).tree.find_class("success")
    assert "not a PDF" in verified(b"words").alerts
    assert ".ll144" not in (damaged := verified(summary[:3000])).text
    assert damaged.alerts
    assert files_in(app.root) == {}


@pytest.mark.heavy
def test_an_earlier_final_report_is_kept(issued):
    before = files_in(issued.folder / "audit-report")
    page = issued.page("statements").submit("Save", {"Vendor": "Another"})
    assert "The audit has changed since" in page.text
    assert page.follow("Summary (PDF)").content == before["public/summary.pdf"]
    revision = {"Reason for the revision": "It names the vendor.", "Date of signing": "2026-03-09"}
    assert page.submit("Save", revision).submit("Issue").title == "The report is issued"
    assert files_in(issued.folder / "audit-report/issued/signed-2026-03-02") == before
    assert b"Another" in (issued.folder / "audit-report/public/summary.html").read_bytes()


def test_a_report_that_was_edited_is_not_handed_out_or_overwritten(issued):
    (issued.folder / "audit-report/public/summary.csv").write_text("edited")
    package = zipfile.ZipFile(BytesIO(issued.page("download/public.zip").content))
    assert package.read("public/summary.csv").startswith(b"measure")
    shutil.rmtree(issued.folder / "audit-report/issued")
    assert "was changed or removed" in issued.page("download/public.zip").text
    assert issued.issue().title == "The report is issued"
    assert next(issued.folder.glob("../ll144 bin/*/summary.csv")).read_text() == "edited"


@pytest.mark.heavy
@pytest.mark.parametrize("change", ["answer", "file"])
def test_a_change_after_checking_stops_the_issue(audit_of, change):
    audit = audit_of(stated=True)
    checked = audit.page("sign/check")
    if change == "answer":
        audit.page("statements").submit("Save", {"Vendor": "Another"})
    else:
        stat = (path := audit.folder / "export.csv").stat()
        path.write_text(as_csv(PEOPLE).replace("Cook", "Chef"))
        os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert "changed after you checked it" in checked.submit("Issue the report").alerts
    assert not (audit.folder / "audit-report").exists()
    assert "report" not in audit.settings()


@pytest.mark.parametrize("lacking", ["a statement", "an answer"])
def test_nothing_is_issued_while_something_is_lacking(app, lacking):
    rows = adding(PEOPLE, Tier="ABC") if lacking == "an answer" else PEOPLE
    involvement = {"involvement": "None." * (lacking == "an answer")}
    audit = app.receive(settings(stated=True, auditor=involvement), {"export.csv": as_csv(rows)})
    page = audit.page("sign/check")
    assert not page.tree.xpath("//button")
    version = page.tree.xpath("//img/@src")[0].partition("of=")[2]
    assert app.post(page.address, {"checked": version}).alerts
    assert not (audit.folder / "audit-report").exists()


@pytest.mark.heavy
def test_figures_that_change_after_signing_need_signing_again(audit_of):
    audit = audit_of(stated=True)
    audit.page("sign").submit("Save")
    (audit.folder / "export.csv").write_text(as_csv(PEOPLE[1:]))
    assert "Sign again" in (page := audit.page("sign/check")).text
    assert "Issue the report" not in page.text
    assert run("audit", audit.config, "--final").exit_code == 2
    assert audit.page("sign").submit("Save").submit("Issue").title == "The report is issued"
