"""Three engagements, from raw files to delivery, on the app's pages alone."""

import zipfile
from io import BytesIO

import pytest

from tests.app.applicants import picture
from tests.app.driving import App, Audit, text_of
from tests.app.test_forms import WAY
from tests.app.test_issuing import STATEMENTS
from tests.engagements import exports
from tests.engagements.exports import by_sex, was_selected
from tests.making import pdf_text

pytestmark = pytest.mark.heavy

SIGNER = {"Signed by": "A. Signer", "Date of signing": "2026-03-02"}


@pytest.fixture
def app(tmp_path):
    running = App(tmp_path / "work")
    yield running
    running.close()


def uploads(*paths):
    return {path.name: path.read_bytes() for path in paths}


def answer(page, *choices):
    """Tick each choice that starts with one of `choices`, in whichever question it stands."""
    form = page.form("Save")
    for label in form.element.xpath(".//fieldset//label"):
        if text_of(label).startswith(choices):
            label.find("input").checked = True
    return form.send()


def issue(audit, statements, signer=SIGNER):
    signing = audit.page("statements").submit("Save", statements)
    page = signing.submit("Save", signer).submit("Issue the report")
    assert page.title == "The report is issued", page
    return page


def package(page, link):
    archive = zipfile.ZipFile(BytesIO(page.follow(link).content))
    return {name: archive.read(name) for name in archive.namelist()}


def is_verified(app, pdf):
    page = app.get("/verify").submit("Verify", {"Drop the summary here": {"summary.pdf": pdf}})
    return bool(page.tree.find_class("success"))


def test_a_grader_with_reapplicants_jobs_elsewhere_and_a_file_of_self_identification(app, tmp_path):
    book, identities, counted = exports.graded(tmp_path)
    audit = app.start()
    assert audit.page("files").follow("Download the request").content.startswith(b"PK")
    audit.page("files").submit("Add", {"Drop the files here": uploads(book, identities)})
    answer(audit.page("columns"), "The classes in “Grade”")
    answer(audit.page("questions"), "The latest")
    places = {f"“{grade}”": str(place) for place, grade in enumerate("ABCD", 1)}
    audit.page("tool/classes").submit("Save", places)
    page = audit.page("counted").submit("Choose its values", {"Add a filter on": "Location"})
    page.submit("Save", {WAY: "Count only", "Match these values": ["New York, NY"]})
    assert audit.counts("Class “B” or") == by_sex(counted, lambda row: row["Grade"] in "AB")

    more = {"Why the data was limited": "The law covers jobs in the city."}
    more["Also make Word files of the summary and the appendix"] = True
    issued = issue(audit, STATEMENTS | more)
    assert is_verified(app, package(issued, "the public files")["public/summary.pdf"])
    assert "confidential/appendix.docx" in package(issued, "the confidential files")


def test_a_vendors_audit_of_twelve_employers_with_their_letters(app, tmp_path):
    clients = exports.clients(tmp_path)
    audit = app.start(uploads(*(path for path, _ in clients.values())))
    answer(audit.page("columns"), "Read it like this", "No: each file is another employer's")
    everyone = [row for _, rows in clients.values() for row in rows]
    assert audit.counts() == by_sex(everyone, was_selected)

    own = ("Employer or employment agency", "Distribution date")
    statements = {label: text for label, text in STATEMENTS.items() if label not in own}
    statements |= {"Who commissioned the audit": "The tool's vendor", "Kind of data": "Pooled"}
    issued = issue(audit, statements)
    results = audit.page("results")
    assert f"at {exports.UNFAIR}, for" in results.text
    assert "Letter to Elm Freight" in pdf_text(BytesIO(results.follow("Letter to Elm").content))
    letters = package(issued, "Download the letters")
    assert len(letters) == 12
    for pdf, name in zip(letters.values(), exports.CLIENTS, strict=True):
        text = pdf_text(BytesIO(pdf))
        assert [client for client in exports.CLIENTS if client in text] == [name]
    assert is_verified(app, package(issued, "the public files")["public/summary.pdf"])


def test_a_promotion_tool_with_a_change_after_signing_and_next_years_renewal(app):
    rows, export = exports.employees(2025)
    audit = app.start({"cycle-2025.csv": export}, "Readiness 2025")
    audit.page("columns").submit("Save", {"Use “Review Date” as": "Date"})
    statements = STATEMENTS | {"The decision that it helps to make": "Promotion"}
    statements["Explanation of the data"] = "Everyone in the September 2025 cycle."
    signer = SIGNER | {"Picture of the signature": {"signature.png": picture("black")}}
    original = package(issue(audit, statements, signer), "the public files")["public/summary.pdf"]
    assert "applicant" not in pdf_text(BytesIO(original)).lower()

    corrected = export.replace(",No\n", ",Yes\n", 3)
    audit.page("files").follow("Replace").submit(
        "Replace", {"Drop the new file here": {"corrected-2025.csv": corrected}}
    )
    assert "Issue the report" not in audit.page("sign/check").text
    revising = audit.page("sign")
    assert "rows of the published tables differ" in revising.text
    revision = {"Reason for the revision": "Three decisions were corrected."}
    checking = revising.submit("Save", revision | {"Date of signing": "2026-04-01"})
    issued = checking.submit("Issue the report")
    revised = package(issued, "Download the public files")["public/summary.pdf"]
    assert "Revision 1 The auditor's reason: Three decisions" in pdf_text(BytesIO(revised))
    assert package(issued, "Public files : The original")["public/summary.pdf"] == original
    assert is_verified(app, original)
    assert is_verified(app, revised)

    rows, export = exports.employees(2026, sex_header="Sex")
    renewing = app.get("/").follow("Renew")
    renewing.submit("Start the new audit", {"This year's files": {"cycle-2026.csv": export}})
    renewed = Audit(app, "Readiness 2026")
    assert renewed.counts() == by_sex(rows, was_selected)
    assert "Sep 2025 Sep 2026" in renewed.page("results").text
    assert "also spoke of “September 2025”" in renewed.page("questions").text
    form = renewed.page("statements").form("Save")
    kept = {label for label in STATEMENTS if label != "Your logo" and form.value(label)}
    fresh = {label for label in STATEMENTS if label.startswith(("Your", "Date of the audit"))}
    assert kept == STATEMENTS.keys() - fresh
    statements = {label: STATEMENTS[label] for label in fresh - {"Your logo"}}
    statements["Date of the audit"] = "2026-11-30"
    statements["Explanation of the data"] = "Everyone in the September 2026 cycle."
    issued = issue(renewed, statements, SIGNER | {"Date of signing": "2026-11-30"})
    appendix = package(issued, "the confidential files")["confidential/appendix.pdf"]
    assert "The ratios across audits" in pdf_text(BytesIO(appendix))
