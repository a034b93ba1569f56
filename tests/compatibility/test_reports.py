"""A report that a release wrote verifies and opens, whole. The reports are never regenerated."""

import hashlib
import json
import re
import shutil
from pathlib import Path

import pytest
from openpyxl import load_workbook
from pypdf import PdfWriter

import ll144
from ll144.resources import bundled
from tests.compatibility.surface import RELEASES, sentences, unpack_reports
from tests.compatibility.test_stored_formats import lost
from tests.making import csv_rows, heavy_but, run

# The second was made with flags alone, which verify has to work out from the report. The
# third is in Spanish, over the user's own copies of that release's wording and theme.
SOURCES = {"final": "audit.toml", "flags": "export.csv", "templates": "audit.toml"}
RESULTS, SUMMARY = Path("report/confidential/results.json"), Path("report/public/summary.pdf")
MANIFEST = Path("report/confidential/manifest.json")
WORDING = bundled("report_templates") / "wording" / "verify.toml"


# The oldest release is the furthest from today's code.
@pytest.fixture(params=heavy_but(RELEASES, RELEASES[0]), ids=lambda release: release.name)
def release(request):
    return request.param


@pytest.fixture(params=SOURCES, autouse=True)
def source(request, release, tmp_path, monkeypatch):
    """Works in a copy of a report's folder, and names what the report was made from."""
    unpack_reports(release, tmp_path)
    monkeypatch.chdir(tmp_path / request.param)
    return SOURCES[request.param]


def verified(*paths):
    """The exit code, and the wording keys of what was said, which outlast the words."""
    done = run("verify", *paths)
    printed, said = "".join(done.stdout.split()), set()
    for key, text in sentences(WORDING).items():
        pieces = re.split(r"\{\w+\}", "".join(text.replace("**", "").split()))
        if re.search(".*?".join(map(re.escape, pieces)), printed):
            said.add(key)
    return done.exit_code, said


def fix_manifest(file, before):
    old, new = (hashlib.sha256(content).hexdigest() for content in (before, file.read_bytes()))
    MANIFEST.write_bytes(MANIFEST.read_bytes().replace(old.encode(), new.encode()))


def test_the_folder_verifies_alone():
    code, said = verified("report")
    assert code == 0
    assert {"agrees.manifest.other", "agrees.recomputed"} <= said


def test_the_posted_summary_verifies_alone():
    code, said = verified(SUMMARY.rename("posted.pdf"))
    assert code == 0
    assert {"agrees.recomputed", "agrees.fingerprint", "agrees.rows.other", "agrees.text"} <= said


def test_every_figure_and_file_is_what_the_data_still_gives(source, release):
    code, said = verified(source, "report")
    files = "agrees.rebuilt" if release.name == ll144.__version__ else "agrees.shown"
    assert {"agrees.input", "agrees.results", files} <= said
    assert ("note.small_samples" in said) == (release.name == "0.1.0")
    assert code == 0


@pytest.mark.parametrize("source", ["final", "templates"], indirect=True)
def test_the_posted_summary_verifies_against_its_data(source):
    posted = SUMMARY.rename("posted.pdf")
    shutil.rmtree("report")
    code, said = verified(source, posted)
    assert (code, "agrees.same_figures" in said) == (0, True)


def edit_a_figure(file):
    before = file.read_bytes()
    if file.suffix == ".xlsx":
        workbook = load_workbook(file, data_only=True)
        next(cell for cell in workbook.worksheets[1]["C"] if isinstance(cell.value, int)).value += 1
        workbook.save(file)
    elif file.suffix == ".pdf":
        file.write_bytes(SUMMARY.read_bytes())
    else:
        # In the page, the first such ratio is a finding's or a card's, and not a table's.
        start = max(0, before.find(b"</style>"))
        ratio = re.compile(rb"(?<=[>,]0\.)[1-7]\d")
        file.write_bytes(before[:start] + ratio.sub(b"99", before[start:], count=1))
    assert file.read_bytes() != before
    fix_manifest(file, before)


def test_a_figure_edited_in_any_file_along_with_the_manifest_fails(source):
    names = [
        *("public/summary.html", "public/summary-fragment.html", "public/summary.csv"),
        *("confidential/results.csv", "confidential/workpapers.xlsx", "confidential/appendix.pdf"),
    ]
    for name in names:
        edit_a_figure(Path("report", name))
    done = run("verify", source, "report")
    printed, wording = "".join(done.stdout.split()), sentences(WORDING)
    rebuilt, edited = ("".join(wording[f"differs.{x}"].split()) for x in ("rebuilt", "edited"))
    assert [name for name in names if f"{name}-{rebuilt}" not in printed] == []
    assert (done.exit_code, edited in printed) == (1, False)


def test_the_results_load_whole_and_are_written_again():
    result = ll144.AuditResult.load(RESULTS)
    assert lost(json.loads(RESULTS.read_bytes()), json.loads(result.to_json())) == []
    result.write("again")
    assert ll144.AuditResult.load("again/confidential/results.json") == result
    for name in ("public/summary.csv", "confidential/results.csv"):
        then, now = (csv_rows(Path(one, name).read_text("utf-8")) for one in ("report", "again"))
        assert lost(then, now) == []
    assert "agrees.same_figures" in verified("again", SUMMARY)[1]
    assert verified("again")[0] == 0


def test_an_edited_file_fails():
    with Path("report/public/summary.csv").open("a") as file:
        file.write("\n")
    code, said = verified("report")
    assert (code, "differs.edited" in said) == (1, True)


def test_a_count_edited_along_with_the_manifest_fails(source):
    before = RESULTS.read_bytes()
    results = json.loads(before)
    results["measures"][0]["tables"][0]["rows"][0]["selected"] += 1
    RESULTS.write_text(json.dumps(results), "utf-8")
    fix_manifest(RESULTS, before)
    code, said = verified(source, "report")
    assert (code, "differs.figure" in said, "differs.edited" in said) == (1, True, False)


def test_edited_data_fails(source):
    (data,) = Path().glob("*.csv")
    data.write_bytes(data.read_bytes().replace(b"Female", b"Male", 1))
    code, said = verified(source, "report")
    assert code == 1
    assert {"differs.input", "differs.figure"} <= said


def test_a_posted_summary_with_a_page_taken_out_fails():
    writer = PdfWriter(clone_from=SUMMARY)
    writer.remove_page(1)
    writer.write("posted.pdf")
    assert verified("posted.pdf")[0] == 1
