"""An odd character in a user's file or statement never costs the report."""

import sys

import pytest

from tests.making import pdf_text, run
from tests.report.audits import COUNTS, counted

MARKS = "\ufffd" * 5


@pytest.mark.heavy
def test_an_audit_of_odd_labels_in_an_oddly_named_file_is_written_and_verifies(tmp_path):
    rows = [(*row, site) for site in ("🚚 Fleet", "مخازن") for row in COUNTS[:2]]
    more = "[report]\npublish_segments = true\n[auditor]\nname = '王 Example ✓'\n"
    config = counted(tmp_path, rows, more)
    (tmp_path / "counts.csv").rename(tmp_path / "应聘者.csv")
    config.write_text(config.read_text("utf-8").replace("counts", "应聘者"), "utf-8")

    done, report = run("audit", config), tmp_path / "audit-report"
    assert done.exit_code == 0
    warnings = [x for x in done.stderr.splitlines() if x.startswith("Warning: The PDF")]
    assert len(warnings) == 2
    assert all("مخازن" in one and "🚚" not in one for one in warnings)
    appendix = pdf_text(report / "confidential/appendix.pdf")
    assert all(text in appendix for text in ("应聘者.csv", "🚚 Fleet", MARKS))
    assert "مخازن" in (report / "public/summary.html").read_text("utf-8")

    checked = run("verify", config)
    assert (checked.exit_code, checked.stderr) == (0, ""), checked.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such a name")
def test_a_file_whose_name_is_no_text_is_audited(tmp_path):
    (data := tmp_path / "caf\udce9.csv").write_text(
        "Sex,Race,Selected\n" + "Male,White,Yes\nFemale,Asian,No\n" * 20
    )
    assert run("audit", data, "--out", tmp_path / "out").exit_code == 0
    assert "caf?.csv" in pdf_text(tmp_path / "out/confidential/appendix.pdf")


@pytest.mark.parametrize("name", ["Example Employer", "Example Screener"])
def test_a_name_on_the_summary_stops_the_audit_and_nothing_is_written(tmp_path, name):
    config = counted(tmp_path, COUNTS[:2])
    config.write_text(config.read_text().replace(name, "חברה Example"), "utf-8")
    done = run("audit", config)
    assert done.exit_code == 2
    assert 'cannot show "ח" (U+05D7 HEBREW LETTER HET) in "חברה Example"' in done.stderr
    assert not (tmp_path / "audit-report").exists()


def test_a_label_that_is_printed_as_marks_still_verifies(tmp_path):
    (wording := tmp_path / "own/wording").mkdir(parents=True)
    (wording / "common.toml").write_text("[reading]\nhighest = 'Top مخازن'", "utf-8")
    config = counted(tmp_path, COUNTS[:2], "[report]\ntemplates = 'own'\n")
    assert run("audit", config).exit_code == 0
    assert f"Top {MARKS}" in pdf_text(summary := tmp_path / "audit-report/public/summary.pdf")
    assert run("verify", summary).exit_code == 0


def test_a_check_of_an_oddly_named_file_is_written_with_a_warning(tmp_path):
    (table := tmp_path / "مخازن.csv").write_text(
        "Category,Applicants,Selected,Selection rate,Impact ratio\n"
        "Male,100,50,50%,1.00\nFemale,100,40,40%,0.80\n"
    )
    done = run("check", table, "--out", tmp_path / "out")
    assert "Warning: The PDF" in done.stderr
    assert any(MARKS in pdf_text(one) for one in (tmp_path / "out").glob("*.pdf"))
