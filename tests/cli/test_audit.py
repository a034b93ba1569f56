import json
import os
import subprocess
import sys

import pytest

from ll144.cli import main
from tests.making import csv_rows, run, write

GOOD = "Gender,Race,Selected\n" + "F,White,1\nF,Black,0\nM,White,1\nM,Black,1\n" * 60


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, "good.csv", GOOD)


def report(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_with_no_config_it_prints_the_three_tables_and_writes_the_reports(tmp_path):
    done = run("audit", "good.csv")
    assert done.exit_code == 0
    assert "Female 120 60 50.0% 0.50" in " ".join(done.stdout.split())
    assert "Black or African American, female" in done.stdout
    assert "column “Gender”, found by its header" in done.stderr
    assert "240 read = 240 used + 0 left out" in done.stderr
    assert "\x1b" not in done.output
    names = {path.name for path in report(tmp_path / "audit-report")}
    assert names >= {"summary.pdf", "appendix.pdf", "results.json", "results.csv", "manifest.json"}


def test_csv_and_json_are_the_stored_results_and_nothing_else(tmp_path):
    printed = run("audit", "good.csv", "--format", "csv").stdout
    assert printed == (tmp_path / "audit-report/confidential/results.csv").read_text()
    assert printed.startswith(
        "measure,segment,table,category,applicants,selected,rate,impact_ratio,ci_low,ci_high,reading"
    )
    rows = csv_rows(printed)
    assert len(rows) == 2 + 7 + 14 + 3
    assert [rows[index]["category"] for index in (2, 10, 25)] == ["unknown"] * 3
    assert (rows[3]["rate"], rows[3]["impact_ratio"], rows[3]["reading"]) == ("", "", "empty")
    assert json.loads(run("audit", "good.csv", "--format", "json").stdout)["version"] == 3


@pytest.mark.parametrize(
    ("data", "floor", "code"),
    [
        (GOOD, 0.8, 1),
        ("sex,selected\n" + "F,1\nM,1\n" * 50, 0.8, 0),
        ("sex,selected\nF,0\nM,0", 0.8, 3),
    ],
)
def test_the_gates_exit_codes(tmp_path, data, floor, code):
    assert run("audit", write(tmp_path, "in.csv", data), "--fail-under", floor).exit_code == code


def test_bad_input_exits_2_with_its_cause_and_leaves_the_earlier_report(tmp_path):
    run("audit", "good.csv")
    before = report(tmp_path / "audit-report")
    (tmp_path / "empty.csv").touch()
    for text, flags, cause in [
        (GOOD, ["--sex", "Gendr"], 'Did you mean "Gender"'),
        (GOOD + "F,Other,1", [], "line 242"),
        (GOOD + "F,White,perhaps", [], "line 242"),
        (GOOD + "F,White,1,extra\nF,White,1", [], "line 242"),
        (GOOD + "F,White\nF,White,1", [], "line 242"),
        ("sex,score\nF,1\nM,high", [], "line 3"),
        ("sex,result code\nF,7", [], "--selected COLUMN"),
        (GOOD, ["--final"], "auditor.name"),
        (GOOD, ["--map", "B=black"], "race:B=black"),
        (GOOD, ["--exclude-small", " "], "justification"),
        (GOOD, ["--out", "good.csv/report"], "cannot be written"),
        (GOOD, ["--out", "x" * 300], "cannot be written"),
        (GOOD, ["empty.csv"], "empty.csv"),
        (GOOD, ["absent.csv"], "absent.csv"),
        (GOOD, ["good.csv"], "count twice"),
    ]:
        done = run("audit", write(tmp_path, "bad.csv", text), *flags)
        assert (done.exit_code, done.stdout) == (2, ""), cause
        assert cause in done.stderr
        assert report(tmp_path / "audit-report") == before


def test_an_audit_over_a_year_old_is_warned_of(tmp_path):
    config = write(tmp_path, "audit.toml", "[audit]\ndate = 2024-01-05")
    assert "relied on until January 5, 2025" in run("audit", config, "good.csv").stderr


def test_a_draft_says_how_to_go_on(tmp_path):
    assert "run ll144 init" in run("audit", "good.csv").stderr
    done = run("audit", write(tmp_path, "audit.toml", "version = 1"), "good.csv", "--language=es")
    assert "tool.name" in done.stderr
    assert "run ll144 init" not in done.stderr
    assert "model-translated" in done.stderr


@pytest.mark.parametrize(
    ("command", "name", "fix"),
    [("verify", "a.html", "summary.pdf"), ("check", "a.pdf", "--template")],
)
def test_the_wrong_kind_of_report_is_pointed_to_the_right_one(tmp_path, command, name, fix):
    done = run(command, write(tmp_path, name, "text"))
    assert (done.exit_code, fix in done.stderr) == (2, True)


def test_standard_input_and_the_list_of_rows_left_out(tmp_path):
    done = run("audit", "-", "--list-left-out", input="sex,selected\nF,1\n\nM,\nM,0\n")
    assert done.exit_code == 0
    rows = csv_rows((tmp_path / "audit-report/confidential/left-out.csv").read_text())
    assert [(row["line"], row["reason"]) for row in rows] == [("3", "blank"), ("4", "no_outcome")]


def test_users_text_stays_text_in_a_terminal_and_a_spreadsheet(tmp_path):
    data = write(tmp_path, "in.csv", "sex,selected,job\nF,1,=1+1\nM,0,[red]a\x1b[2Jb")
    assert "[red]a [2Jb" in run("audit", data, "--by", "job").stdout
    assert "'=1+1" in run("audit", data, "--by", "job", "--format", "csv").stdout


def in_a_process(*arguments, **environment):
    command = [sys.executable, *arguments]
    return subprocess.run(command, capture_output=True, env=os.environ | environment, check=True)


@pytest.mark.heavy
def test_a_windows_console_and_another_process_give_the_same_bytes(tmp_path):
    data = write(tmp_path, "in.csv", "sex,selected,job\nF,1,Łódź ≥ 3\nM,0,Łódź ≥ 3")
    run("audit", data, "--by", "job")
    before = report(tmp_path / "audit-report")
    arguments = ("-m", "ll144", "audit", data, "--by", "job")
    done = in_a_process(*arguments, PYTHONIOENCODING="cp1252", PYTHONHASHSEED="7", TZ="Asia/Tokyo")
    assert "?ódz >= 3" in done.stdout.decode("cp1252")
    assert report(tmp_path / "audit-report") == before


def test_help_loads_no_heavy_library():
    imported = in_a_process("-X", "importtime", "-m", "ll144", "--help").stderr.decode()
    assert "click" in imported
    heavy = ("polars", "numpy", "pydantic", "reportlab", "rich", "babel")
    assert [name for name in heavy if name in imported] == []


@pytest.mark.parametrize("command", list(main.commands))
def test_each_commands_help_has_an_example(command):
    assert f"  ll144 {command}" in run(command, "--help").stdout
