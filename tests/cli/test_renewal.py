"""`ll144 init --renew`: what carries over, what does not, and what is asked."""

import tomllib
from pathlib import Path

import pytest
import tomlkit

import ll144
from ll144.questions.renewal import periods_in
from tests.app.applicants import PEOPLE, as_csv, only, renamed, without
from tests.intake.answering import apply_answer
from tests.making import STATEMENTS, run, save_workbook


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def in_year(year, rows=PEOPLE):
    return [row | {"Applied Date": f"{year}{row['Applied Date'][4:]}"} for row in rows]


def last_year(files=None, audited=True, **tables):
    for name, rows in (files or {"export-2025.csv": PEOPLE}).items():
        Path(name).write_text(as_csv(rows))
    base = STATEMENTS | {"input": {"files": ["export-2025.csv"]}}
    base["columns"] = {"id": "Applicant ID", "sex": "Gender", "date": "Applied Date"}
    merged = {
        name: base.get(name, {}) | table if isinstance(table, dict) else table
        for name, table in (base | tables).items()
    }
    Path("old.toml").write_text(tomlkit.dumps(merged))
    if audited:
        done = run("audit", "old.toml", "--final")
        assert done.exit_code == 0, done.output


def renew(files, old="old.toml", out="new/audit.toml"):
    for name, rows in files.items():
        if rows:
            Path(name).write_text(as_csv(rows))
    done = run("init", *files, "--renew", old, "--out", out)
    assert done.exit_code == 0, done.output
    return ll144.load_config(out), " ".join(done.output.split())


def questions(config="new/audit.toml"):
    try:
        return {one.kind: one for one in ll144.audit(config).open_questions}
    except ll144.Error as error:
        return {one.kind: one for one in error.questions}


def choose(question, key):
    path = Path("new/audit.toml")
    chosen = next(one for one in question.choices if key in (one.key, one.text))
    path.write_text(apply_answer(path.read_text("utf-8"), chosen), "utf-8")


def test_mappings_and_statements_carry_over_but_no_date_signature_or_attestation():
    last_year(
        labels={"race": {"Asian": "asian"}},
        auditor={"commentary": "My opinion."},
        data={"pulled_on": "2026-01-05"},
        record={"tool_version": "3.1"},
        warranty={"floor": 0.85, "found_on": "2026-03-02"},
        answers={"unused_output: Grade": "leave", "total_row: export-2025.csv": "group"},
    )
    config, said = renew({"export-2026.csv": in_year(2026)})
    assert (config.labels.race, config.warranty.floor) == ({"Asian": "asian"}, 0.85)
    assert config.answers == {"unused_output: Grade": "leave"}
    assert (config.data.source, str(config.tool.distribution_date)) == (
        "The tracking system.",
        "2024-06-03",
    )
    assert config.auditor.model_dump(exclude_defaults=True) == {"name": "Example Audit"}
    gone = config.audit.date, config.data.pulled_on, config.warranty.found_on, config.record
    assert (gone, config.version, "Question" in said) == ((None,) * 4, 2, False)
    assert ll144.audit(config).diagnostics.change.samples == "separate"


@pytest.mark.heavy
def test_each_renewal_adds_to_the_audits_that_are_charted():
    last_year()
    ratios = [ll144.audit("old.toml").table("sex").row("female").impact_ratio]
    old = "old.toml"
    for year, rows in ((2026, PEOPLE[:100]), (2027, PEOPLE[20:])):
        config, _ = renew({f"export-{year}.csv": in_year(year, rows)}, old, f"{year}/audit.toml")
        (result := ll144.audit(old := f"{year}/audit.toml")).write()
        ratios.append(result.table("sex").row("female").impact_ratio)
    trend = result.diagnostics.trend
    assert [one.last_date.year for one in trend.audits] == [2025, 2026, 2027]
    women = trend.measures[0].rows[0]
    assert (women.category, women.against) == ("female", "male")
    assert [one.ratio for one in women.ratios] == pytest.approx(ratios)
    backward = config.diagnostics.model_copy(
        update={"earlier_results": config.diagnostics.earlier_results[::-1]}
    )
    assert ll144.audit(config.model_copy(update={"diagnostics": backward})) == result


def test_a_renamed_column_and_a_new_label_become_questions():
    last_year()
    rows = renamed(in_year(2026), {"Gender": "Sex"})
    _, said = renew({"export.csv": [rows[0] | {"Race": "Other"}, *rows[1:]]})
    assert "Which column takes its place?" in said
    asked = questions()["renamed_column"]
    assert asked.choices[0].text == "“Sex”"
    choose(asked, "“Sex”")
    assert [item.label for one in questions().values() for item in one.items] == ["Other"]


@pytest.mark.heavy
def test_applications_that_the_last_audit_covered_are_asked_about():
    last_year(scope={"start": "2025-01-01", "end": "2025-12-31"}, data={"why_limited": "A year."})
    later = [row | {"Applicant ID": f"B{at}"} for at, row in enumerate(in_year(2026)[:90])]
    renew({"all.csv": PEOPLE + later})
    choose(questions()["old_applications"], "after")
    assert (ll144.audit("new/audit.toml").sample.people, questions()) == (90, {})


def test_each_file_gets_its_own_settings_and_a_new_clients_gets_nobody_elses():
    coded = [row | {"Gender": "12"[row["Gender"] == "Male"]} for row in PEOPLE]
    own = {"bolt-2025.csv": {"values": {"Gender": {"1": "Female", "2": "Male"}}}}
    files = {"acme-2025.csv": PEOPLE, "bolt-2025.csv": coded, "cove-2025.csv": PEOPLE[:50]}
    listed = {"files": list(files), "employers": ["Acme", "Bolt", "Cove"], "per_file": own}
    last_year(files, audited=False, input=listed)
    new = {
        "zenith.csv": coded[:70],
        "Bolt export FY26.csv": coded[:80],
        "acme-2026.csv": PEOPLE[:90],
    }
    config, said = renew(new)
    settings = {name: (x.employer, bool(x.values)) for name, x in config.input.per_file.items()}
    assert settings == {"acme-2026.csv": ("Acme", False), "Bolt export FY26.csv": ("Bolt", True)}
    assert 'No new file takes the place of "cove-2025.csv"' in said
    assert 'no file like "zenith.csv"' in said
    assert run("audit", "new/audit.toml").exit_code == 2


def test_a_joined_file_is_found_by_its_key_whatever_it_is_called():
    def split(rows):
        return without(rows, "Gender", "Race"), only(rows, "Applicant ID", "Gender", "Race")

    files = dict(zip(("export-2025.csv", "eeo.csv"), split(PEOPLE), strict=True))
    last_year(files, joins=[{"file": "eeo.csv", "on": "Applicant ID"}])
    applicants, identities = split(in_year(2026))
    config, _ = renew({"survey.csv": identities, "ats.csv": applicants})
    assert [x.name for x in (*config.input.files, config.joins[0].file)] == [
        "ats.csv",
        "survey.csv",
    ]
    assert ll144.audit(config).sample.people == 120


def test_a_sheet_that_was_named_for_the_year_is_looked_for_afresh():
    save_workbook(Path("a.xlsx"), {"2025": as_csv(PEOPLE), "Notes": "x"})
    save_workbook(Path("b.xlsx"), {"2026": as_csv(in_year(2026))})
    last_year(input={"files": "a.xlsx", "sheet": "2025"})
    assert ll144.audit(renew({"b.xlsx": None})[0]).sample.people == 120


def test_without_earlier_results_a_statement_that_names_a_year_is_not_carried_over():
    last_year(audited=False, data={"explanation": "All of 2025."})
    config, said = renew({"export.csv": in_year(2026)})
    assert (config.data.explanation, config.diagnostics.earlier_results) == ("", None)
    assert "has no results of the last audit" in said


@pytest.mark.parametrize(
    ("files", "old", "cause"),
    [("a.csv", "absent.toml", "cannot be read"), ("absent.csv", "old.toml", "no such file")],
)
def test_a_failed_renewal_writes_nothing(files, old, cause):
    last_year()
    Path("a.csv").write_text(as_csv(PEOPLE))
    done = run("init", files, "--renew", old, "--out", "new/audit.toml")
    assert (done.exit_code, cause in done.output, Path("new").exists()) == (2, True, False)


def test_the_config_in_the_same_folder_writes_its_report_elsewhere():
    last_year()
    renew({"b.csv": in_year(2026)}, out="next.toml")
    assert tomllib.loads(Path("next.toml").read_text("utf-8"))["report"]["out"] == "next-report"


@pytest.mark.parametrize(
    ("text", "periods"),
    [
        ("The September 2025 cycle.", ["September 2025"]),
        ("From Jan. 1, 2025 to 2025-12-31.", ["Jan. 1, 2025", "2025-12-31"]),
        ("Q3 2025, FY2025 and 12/31/2025", ["Q3 2025", "FY2025", "12/31/2025"]),
        ("El ciclo de septiembre de 2025", ["septiembre de 2025"]),
        ("Local Law 144 of 2021; in use since June 2024; 2,025 people; version 2025.1", []),
    ],
)
def test_the_periods_that_a_statement_names(text, periods):
    assert [found[0] for found in periods_in(text)] == periods


def test_a_filter_for_last_years_cycle_is_asked_about():
    cycle = {"filters": [{"column": "Cycle", "keep": ["2025"]}]}
    then = [row | {"Cycle": "2025"} for row in PEOPLE]
    last_year({"export-2025.csv": then}, scope=cycle, data={"why_limited": "One cycle."})
    now = [row | {"Applicant ID": f"B{at}", "Cycle": "2026"} for at, row in enumerate(then)]
    renew({"all.csv": then + now})
    assert "old_filter" in questions()


def test_a_column_that_was_absent_is_looked_for_again_and_one_set_aside_is_not():
    rows = without(PEOPLE, "Race")
    absent = {"race": "none", "date": "none"}
    last_year({"export-2025.csv": rows}, audited=False, columns=absent)
    ll144.audit("old.toml").write()
    config, _ = renew({"export-2026.csv": PEOPLE})
    assert (config.columns.race, config.columns.date) == ((), "none")
    assert ll144.audit(config).sample.unknown == 0


def test_the_auditors_word_on_who_is_in_the_data_is_asked_for_again():
    last_year(audited=False, answers={"not_in_pool: Example Employer": "among"})
    assert renew({"export-2026.csv": PEOPLE})[0].answers == {}
