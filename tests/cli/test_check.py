import csv
import io
import json
from datetime import date
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader

import ll144
from ll144.cli import main
from ll144.commands.check.results import Check

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
SAMPLE = FIXTURES / "formats" / "published-1.csv"
HEADER = "measure,segment,table,sex,race,applicants,selected,rate,impact_ratio\n"


def run(*arguments, **options):
    return CliRunner().invoke(main, ["check", *map(str, arguments)], **options)


def prose(result):
    return " ".join(result.output.split())


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """The CSV of one of our own audits, with small categories excluded."""
    result = ll144.audit(FIXTURES / "demo" / "applicants.csv", exclude_small="Too few people.")
    path = tmp_path_factory.mktemp("own") / "summary.csv"
    path.write_text(result.to_csv(), encoding="utf-8")
    return path


def test_our_own_tables_come_out_clean_with_the_same_readings(own):
    result = run(own, "--format", "csv")
    assert result.exit_code == 0
    ours = [row for row in csv.DictReader(io.StringIO(own.read_text())) if row["reading"]]
    assert "excluded" in {row["reading"] for row in ours}
    assert [
        (row["category"], row["ci_low"], row["readings"], row["discrepancies"], row["remarks"])
        for row in csv.DictReader(io.StringIO(result.stdout))
    ] == [(row["category"], row["ci_low"], row["reading"], "", "") for row in ours]


def test_a_discrepancy_exits_1_and_says_what_the_figures_give():
    result = run(SAMPLE)
    assert result.exit_code == 1
    # 300/800 over 606/1,200 and over 594/1,200.
    assert (
        "Selection by sex, line 4: The ratio of 0.85 for women cannot be reproduced: against the "
        "highest rate it is 0.743 to 0.758, which is below 0.80."
    ) in prose(result)
    assert "wrong" not in result.output


def test_the_stored_sample_opens_and_is_what_is_printed():
    stored = Check.model_validate_json((FIXTURES / "formats" / "check-1.json").read_text())
    printed = Check.model_validate_json(run(SAMPLE, "--format", "json").stdout)
    assert (stored.format, stored.version, stored.discrepancies) == ("ll144-check", 1, 3)
    assert printed.measures[0].discrepancies == stored.measures[0].discrepancies


def test_the_date(own):
    current = run(own, "--audit-date", date.today())
    assert (current.exit_code, "has not lapsed" in prose(current)) == (0, True)
    lapsed = run(own, "--audit-date", "July 5, 2023", "--format", "json")
    assert lapsed.exit_code == 1
    assert json.loads(lapsed.stdout)["validity"]["last_valid_day"] == "2024-07-05"
    assert "has lapsed" in lapsed.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Name the file"),
        (["absent.csv"], "there is no such file"),
        ([SAMPLE, "--audit-date", "03/02/2026"], "Write year-month-day"),
        ([SAMPLE, "--audit-date", "2999-01-01"], "is in the future"),
        ([SAMPLE, "--template"], "already exists"),
        (["--template", "--format", "json"], "goes with no other option"),
        ([SAMPLE / "blank.csv", "--template"], "cannot be written"),
        (["x" * 300, "--template"], "cannot be written"),
        (["blank.xlsx", "--template"], "Name it blank.csv"),
    ],
)
def test_bad_input_exits_2(arguments, message):
    result = run(*arguments)
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_the_template_filled_in_is_complete(tmp_path):
    path = tmp_path / "new" / "blank.csv"
    assert run("--template", path).exit_code == 0
    assert path.read_text() == run("--template").stdout
    assert path.read_text().startswith(HEADER)
    assert "has no figures" in run(path).stderr
    sizes = {"sex": 70, "race": 20, "intersectional": 10}
    filled = HEADER
    for line in path.read_text().splitlines()[1:]:
        size = sizes.get(line.split(",")[2])
        filled += line.removesuffix(",,,") + (f"{size},,50%,1.00\n" if size else "0,,,\n")
    assert run("-", input=filled).exit_code == 0


def test_names_stay_text():
    table = f"{HEADER}=1+1,[red]{{x}}**,sex,Male,,10,,50%,1\n,,,other: @A1\x1b[2J,,10,,50%,1\n"
    printed = run("-", input=table).stdout
    assert "=1+1 by sex in “[red]{x}**”" in printed
    assert "\x1b" not in printed
    row = run("-", "--format", "csv", input=table).stdout.splitlines()[2]
    assert row.startswith("'=1+1,[red]{x}**,sex,'@A1")


COUNTS = st.sampled_from(["", "0", "1", "7", "300", "*"])
FIGURES = st.sampled_from(["", "0", "0%", "1", "100%", "140%", "0.8", "43%", "<1%", ">99%", "N/A"])
PLACES = st.sampled_from(
    [
        "sex,M,",
        "sex,F,",
        "sex,Declined,",
        "sex,Non-binary,",
        "race,,Asian",
        "intersectional,F,Asian",
    ]
)


@given(st.lists(st.tuples(PLACES, COUNTS, COUNTS, FIGURES, FIGURES), min_size=1, max_size=6))
def test_any_figures_give_a_verdict_or_an_error(rows):
    table = HEADER + "".join(f"scoring,,{','.join(row)}\n" for row in rows)
    result = run("-", input=table, catch_exceptions=False)
    assert ("Check of" in result.stdout, result.exit_code) in [(True, 1), (False, 2)]


AUDITS = FIXTURES / "published"


def figures(result):
    return {
        (part["measure"], part["segment"], table["table"], row["category"]): (
            row["applicants"],
            row["printed_selected"],
        )
        for part in json.loads(result.stdout)["measures"]
        for table in part["tables"]
        for row in table["rows"]
    }


@pytest.fixture(scope="module")
def public(demo_folder):
    """The public files of the demo's audit."""
    return demo_folder / "audit-report" / "public"


@pytest.mark.parametrize("name", ["summary.pdf", "summary.html"])
def test_our_own_summary_reads_as_its_table_does(public, name):
    table = public / "summary.csv"
    read = run(table.with_name(name), "--format", "json")
    assert figures(read) == figures(run(table, "--format", "json"))
    assert json.loads(read.stdout)["document"]["lacking"] == []


def test_the_verdict_says_what_the_figures_show():
    table = "table,sex,race,applicants,rate,impact_ratio\nsex,Male,,1000,50.0%,1\n"
    result = run("-", input=f"{table}sex,Female,,1000,33.0%,0.66\n")
    assert "The ratio for women is 0.66, below 0.80 on strong evidence" in prose(result)


@pytest.mark.parametrize(
    "rows",
    [
        "sex,Male,,385751,0.4920000000000001,1\nsex,Female,,278592,0.465,0.945",
        "race,,White,,0.50,1.00\nrace,,Asian,,0.42,0.84\nrace,,Two or More Races,,0.60,N/A",
    ],
)
def test_float_noise_and_missing_counts_accuse_no_figure(rows):
    text = f"table,sex,race,applicants,rate,impact_ratio\n{rows}\n"
    [part] = json.loads(run("-", "--format", "json", input=text).stdout)["measures"]
    assert all(one["code"].startswith("missing") for one in part["discrepancies"])


@pytest.mark.heavy
def test_vendors_are_compared_and_what_was_read_checks_the_same(tmp_path):
    files = [AUDITS / name for name in ("fennlow.pdf", "norrowby.html", "grennock.xlsx")]
    result = run(*files, "--out", tmp_path, "--format", "json")
    assert result.exit_code == 1
    fennlow = json.loads(result.stdout)["vendors"][0]
    [wrong] = fennlow["check"]["measures"][0]["discrepancies"]
    assert (wrong["category"], wrong["printed"], wrong["page"]) == ("asian", "58.4%", 1)
    assert fennlow["overview"]["unknown"] == 1511
    assert len(list(tmp_path.glob("*-check.pdf"))) == 3
    text = " ".join(p.extract_text() for p in PdfReader(tmp_path / "side-by-side.pdf").pages)
    assert "This does not rank the tools" in text
    assert "Questions to put to each vendor" in text
    for path in files:
        again = run(tmp_path / f"{path.stem}-as-read.csv", "--format", "json")
        assert figures(again) == figures(run(path, "--format", "json"))


def test_what_could_not_be_read_exits_3(tmp_path):
    (page := tmp_path / "page.html").write_text("<html><body><p>Our audit is coming soon.")
    result = run(page)
    assert result.exit_code == 3
    assert "Could not be read" in prose(result)
    assert "absent" not in prose(result)
