import hashlib
import json
import random
import shutil
import zlib
from decimal import Decimal

import pytest
import xlsxwriter
from pypdf.generic import ArrayObject, NameObject, NumberObject

import ll144
from tests.commands.verify.edits import drop_metadata, forge_text, page_saying, reprint, rewritten
from tests.making import complete, run, write
from tests.report.audits import COUNTS, counted, demo, reported, write_rows


def replace(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def relist(report):
    """Puts the files' present hashes in the manifest, as someone covering a change would."""
    path = report / "confidential/manifest.json"
    manifest = json.loads(path.read_bytes())
    for name in manifest["files"]:
        manifest["files"][name] = hashlib.sha256((report / name).read_bytes()).hexdigest()
    path.write_text(json.dumps(manifest))


def test_a_report_verifies_wherever_it_is_moved_and_is_left_alone(work, verify):
    before = {path: path.read_bytes() for path in work.rglob("*.*")}
    code, said = verify(work / "audit.toml")
    assert code == 0
    assert "Every figure that was recomputed is what the data gives" in said
    assert "options" not in said
    assert before == {path: path.read_bytes() for path in work.rglob("*.*")}
    moved = shutil.move(work / "audit-report", work.parent / "elsewhere")
    assert verify(work / "audit.toml", moved)[0] == 0
    code, said = verify(work / "audit.toml")
    assert code == 2
    assert "holds no report" in said


def test_a_changed_count_in_the_data_is_named(work, verify):
    replace(work / "counts.csv", "350,77", "350,78")
    code, said = verify(work / "audit.toml")
    assert code == 1
    assert "counts.csv - It is not the file that was audited" in said
    assert "female+black / selected: it has 77; the data and the settings give 78" in said


def test_data_that_no_longer_reads_is_named_too(work, verify):
    replace(work / "counts.csv", "350,77", "350,777")
    code, said = verify(work / "audit.toml")
    assert code == 1
    assert "counts.csv - It is not the file that was audited" in said


def test_absent_data_is_bad_input(work, verify):
    (work / "counts.csv").unlink()
    code, said = verify(work / "audit.toml")
    assert code == 2
    assert "counts.csv" in said


@pytest.mark.parametrize("covered", [False, True])
@pytest.mark.parametrize(
    ("name", "old", "new", "named"),
    [
        ("confidential/results.json", '"selected": 77', '"selected": 78', "it has 78; the data"),
        ("confidential/results.csv", "350,77", "350,78", "confidential/results.csv - It "),
        ("public/summary.html", ">77<", ">78<", "public/summary.html - It "),
    ],
)
def test_a_changed_count_in_an_output_is_named(work, verify, covered, name, old, new, named):
    replace(work / "audit-report" / name, old, new)
    if covered:
        relist(work / "audit-report")
    code, said = verify(work / "audit.toml")
    assert code == 1
    assert named in said.partition(" Checked ")[0]


def test_a_changed_count_in_the_pdf_is_named(work, pdf, verify):
    reprint(pdf, "1,200", "1,201")
    relist(work / "audit-report")
    code, said = verify(work / "audit.toml")
    assert code == 1
    assert "it prints 1,201" in said


def test_a_changed_setting_is_named(work, verify):
    replace(work / "audit.toml", "Example Employer", "Another")
    code, said = verify(work / "audit.toml")
    assert code == 1
    assert 'audit / employer: it has "Example Employer"' in said


@pytest.mark.parametrize(
    "name",
    [
        "confidential/workpapers.xlsx",
        "confidential/results.json",
        "confidential/manifest.json",
        "public/summary.pdf",
    ],
)
def test_a_missing_or_spoilt_file_is_named(work, verify, name):
    (work / "audit-report" / name).write_text("spoilt")
    code, said = verify(work / "audit-report")
    assert code == 1
    assert f"{name} - It was changed" in said
    (work / "audit-report" / name).unlink()
    code, said = verify(work / "audit-report")
    assert code == 1
    assert f"{name} - It is missing" in said


def test_a_folder_alone_says_that_the_data_was_not_read(work, verify):
    code, said = verify(work / "audit-report")
    assert code == 0
    assert "The data was not read" in said
    assert verify(work)[0] == 2


@pytest.mark.heavy
def test_a_posted_copy_is_held_against_the_data(work, pdf, verify, tmp_path):
    posted = shutil.copy(pdf, tmp_path / "download")
    with rewritten(posted) as writer:
        writer.add_page(page_saying("Certificate of completion"))
    assert verify(work / "audit.toml", posted)[0] == 0
    other = counted(tmp_path, [("Male", "White", 1200, 481), *COUNTS[1:]])
    code, said = verify(other, posted)
    assert code == 1
    assert "male+white / selected: it has 480; this audit has 481" in said
    drop_metadata(posted)
    assert verify(other, posted)[0] == 1
    assert verify(work / "audit.toml", posted)[0] == 3


@pytest.mark.heavy
def test_a_posted_copy_is_held_against_the_reports_own_sentences(work, pdf, verify):
    posted = shutil.copy(pdf, work / "posted.pdf")
    forge_text(posted, "does not show that", "does show that")
    code, said = verify(work / "audit.toml", posted)
    assert code == 1
    assert "of the report's own summary says" in said
    shutil.rmtree(work / "audit-report")
    assert "sentences were not held against" in verify(work / "audit.toml", posted)[1]


@pytest.mark.heavy
def test_a_pdf_whose_look_alone_was_changed_is_named(work, pdf, verify):
    with rewritten(pdf) as writer:
        writer.pages[0][NameObject("/CropBox")] = ArrayObject(map(NumberObject, (0, 500, 612, 792)))
    relist(work / "audit-report")
    code, said = verify(work / "audit.toml")
    assert code == 1
    assert "summary.pdf - Page 1 is cropped" in said
    assert "It is not what these figures and settings give" in said


@pytest.mark.heavy
def test_another_machines_compression_is_no_difference(work, verify, monkeypatch):
    written, compress = (work / "audit-report/public/summary.pdf").read_bytes(), zlib.compress
    monkeypatch.setattr(zlib, "compress", lambda data, *_, **__: compress(data, 1))
    assert (reported(work / "audit.toml") / "public/summary.pdf").read_bytes() != written
    monkeypatch.undo()
    code, said = verify(work / "audit.toml")
    assert code == 0, said


def test_a_stray_file_for_posting_is_named(work, verify):
    (work / "audit-report/public/.DS_Store").touch()
    assert verify(work / "audit-report")[0] == 0
    (work / "audit-report/public/index.html").touch()
    code, said = verify(work / "audit-report")
    assert code == 3
    assert "public/index.html - It is among the files for posting" in said


@pytest.mark.heavy
def test_a_rankings_data_is_not_vouched_for_unread(tmp_path, verify):
    table = write(tmp_path, "s.csv", "query,candidate,sex,score\nq,a,M,2\nq,b,F,1")
    run("retrieval", table, "--depth=1", "--out", tmp_path / "r")
    config = write(tmp_path, "audit.toml", '[retrieval]\nresults = "r"\napplicants = true')
    reported(config)
    code, said = verify(config)
    assert code == 3
    assert 'not recomputed from "s.csv"' in said
    replace(table, "F,1", "F,3")
    code, said = verify(config)
    assert code == 1
    assert "s.csv - It is not the file that was audited" in said
    table.unlink()
    assert "file that was audited" not in verify(config)[1]


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("release", "expected", "sentence"),
    [("0.0.0.1", 0, "That release can check every word"), ("99.0", 3, "written by ll144 99.0")],
)
def test_another_release_is_no_difference(work, verify, release, expected, sentence):
    report = work / "audit-report"
    replace(report / "confidential/results.json", f'"{ll144.__version__}"', f'"{release}"')
    relist(report)
    code, said = verify(work / "audit.toml")
    assert (code, sentence in said) == (expected, True)


def as_version_1(result):
    return result.model_copy(update={"version": 1, "options": None})


@pytest.fixture
def people(tmp_path):
    chance = random.Random(144)
    choices = ("MF", ("White", "Asian"), ("W", "B"), ("Yes", "No"), ("On", "Out", "Left"), "PQ")
    rows = [(n, n % 70, *map(chance.choice, choices), chance.randint(-5, 9)) for n in range(90)]
    header = ("ID", "Person", "Sex", "Race", "Origin", "Selected", "Step", "Site", "Score")
    return write_rows(tmp_path / "people.csv", header, rows)


@pytest.mark.heavy
@pytest.mark.parametrize(
    "flags",
    [
        {},
        {"score": "Score", "cutoff": 0, "by": "Site", "list_left_out": True},
        {"selected": "Step=On", "rejected": "Out", "undecided": "Left", "fail_under": 0.7},
        {"race": "Origin", "map": ["race:W=white", "race:B=black"], "exclude_small": "Few"},
        {"class_": "Site", "sex": "none", "id": "Person", "repeats": "keep_all"},
    ],
)
@pytest.mark.parametrize("recorded", [True, False], ids=["recorded", "inferred"])
def test_a_run_with_options_and_no_config_verifies(people, verify, flags, recorded):
    result = ll144.audit(people, **flags)
    (result if recorded else as_version_1(result)).write(people.parent / "out")
    code, said = verify(people, people.parent / "out")
    assert code == 0, said
    assert ("made with options" in said) == bool(flags)


def test_options_are_stored_as_plain_values_and_are_no_part_of_the_figures(people):
    flags = {"score": iter(["Score"]), "cutoff": Decimal(3), "by": b"Site", "fail_under": ""}
    result = ll144.audit(people, **flags)
    stored = json.loads(result.to_json())
    assert stored["version"] == 3
    assert stored["options"]["flags"] == {"score": ["Score"], "cutoff": 3.0, "by": "Site"}
    tables = {"scores": [{"column": "Score", "cutoff": 3}], "columns": {"by": "Site"}}
    assert ll144.audit(people, ll144.Config.model_validate(tables)) == result


@pytest.mark.heavy
def test_a_config_that_was_edited_since_is_not_made_up_for_with_options(people, verify):
    config = people.with_name("mine.toml")
    config.write_text('input.files = "people.csv"\ncolumns.by = "Site"\n')
    ll144.audit(config, selected="Selected").write()
    assert verify(config)[0] == 0
    replace(config, 'columns.by = "Site"', "")
    code, said = verify(config)
    assert (code, "segments" in said) == (1, True)


@pytest.mark.heavy
def test_a_config_that_flags_could_stand_for_need_not_be_named(people, verify):
    tables = {
        "columns": {"race": "Origin", "by": "Site"},
        "labels": {"race": {"W": "white", "B": "black"}},
        "selection": {"column": "Step", "selected": "On", "rejected": "Out", "undecided": "Left"},
        "scores": [{"column": "Score", "cutoff": 0}],
    }
    out = people.parent / "out"
    ll144.audit(people, ll144.Config.model_validate(tables), fail_under=0.7).write(out)
    assert verify(people, out)[0] == 0
    ll144.audit(people, ll144.Config.model_validate(tables | {"tool": {"name": "T"}})).write(out)
    code, said = verify(people, out)
    assert (code, "made with a config" in said) == (1, True)


@pytest.mark.heavy
def test_a_final_report_asks_for_its_config(people, verify):
    ll144.audit(people, complete(), final=True).write(people.parent / "out")
    code, said = verify(people, people.parent / "out")
    assert (code, "made with a config" in said) == (2, True)


@pytest.mark.heavy
def test_results_that_were_written_again_in_english_verify(people, verify):
    out = people.parent / "out"
    ll144.audit(people, language="es", list_left_out=True).write(out)
    ll144.AuditResult.load(out / "confidential/results.json").write(out)
    assert verify(people, out)[0] == 0


@pytest.mark.parametrize("flags", [{"colour": "red"}, {"selected": 5}, {"cutoff": "high"}])
def test_recorded_options_that_are_none_of_ours_are_damage(people, flags):
    stored = json.loads(ll144.audit(people).to_json())
    stored["options"]["flags"] = flags
    (path := people.with_name("results.json")).write_text(json.dumps(stored))
    with pytest.raises(ll144.InputError, match=r"is damaged at .options\.flags"):
        ll144.AuditResult.load(path)


@pytest.mark.heavy
def test_a_comparison_with_an_earlier_audit_verifies_under_a_later_release(
    people, verify, monkeypatch
):
    earlier, config = people.with_name("earlier.json"), people.with_name("audit.toml")
    config.write_text('input.files = "people.csv"\ndiagnostics.earlier_results = "earlier.json"\n')
    with monkeypatch.context() as patch:
        patch.setattr("ll144.analysis.audit.__version__", "0.0.1")
        earlier.write_text(ll144.audit(people).to_json(), "utf-8")
        ll144.audit(config).write()
    code, said = verify(config)
    assert code == 0, said


@pytest.mark.heavy
def test_the_sheet_is_recorded_and_is_given_again_only_for_version_1(tmp_path, verify):
    with xlsxwriter.Workbook(tmp_path / "people.xlsx") as book:
        for name in ("One", "Two"):
            sheet = book.add_worksheet(name)
            for at, row in enumerate((("Sex", "Selected"), ("Male", "Yes"), ("Female", "No"))):
                sheet.write_row(at, 0, row)
    result = ll144.audit(tmp_path / "people.xlsx", sheet="Two")
    result.write(tmp_path / "out")
    assert verify(tmp_path / "people.xlsx", tmp_path / "out")[0] == 0
    said = verify(tmp_path / "people.xlsx", tmp_path / "out", "--sheet", "One")[1]
    assert 'applied again: --sheet "Two"' in said
    as_version_1(result).write(tmp_path / "out")
    code, said = verify(tmp_path / "people.xlsx", tmp_path / "out")
    assert code == 2
    assert "--sheet" in said
    assert verify(tmp_path / "people.xlsx", tmp_path / "out", "--sheet", "Two")[0] == 0


@pytest.mark.heavy
def test_the_demo_verifies_when_options_made_it_final(tmp_path, verify):
    demo(tmp_path)
    assert verify(tmp_path / "audit.toml")[0] == 0
    replace(tmp_path / "audit.toml", "final = true", "")
    reported(tmp_path / "audit.toml", final=True, cutoff=60)
    code, said = verify(tmp_path / "audit.toml")
    assert code == 0, said
    assert '--cutoff "60.0" --final' in said
