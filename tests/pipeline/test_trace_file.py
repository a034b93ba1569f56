"""Filtering rows.csv, as one would in Excel, gives every count of the report."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ll144
from ll144.report.words import default_words, variant
from tests.making import config, csv_rows, frame, pdf_text, run, write

TRACE = "confidential/rows.csv"
WORDS = default_words()
FATE = "What became of the row"


def traced(result):
    return csv_rows(result._row_files[TRACE].decode("utf-8-sig"))


def assert_gives_every_count(result):
    rows = traced(result)
    for one in result.measures + result.segments:
        title = WORDS.measure(one.measure)
        selected = f"{title}: {WORDS(f'common.selected.{variant(one.measure)}')}"
        selected += " of its segment" * bool(one.segment and one.measure.kind == "scoring")
        within = [row for row in rows if not one.segment or row["Segment"] == one.segment]
        for table in one.tables + one.attributes:
            for name, count in [*((r.category, r) for r in table.rows), ("unknown", table.unknown)]:
                wanted = WORDS.category(name, table.table)
                own = [row for row in within if row[WORDS.table(table.table)] == wanted]
                assert sum(int(row[f"{title}: Applicants"]) for row in own) == count.applicants
                assert sum(int(row[selected]) for row in own) == count.selected
        for row in rows:
            silent = row[f"{title}: Applicants"] == "0" and row[FATE] == "Used in the audit"
            assert silent == bool(row[f"{title}: Why not counted"])
    assert len(rows) == sum(file.rows for file in result.account.inputs)
    assert sum(row[FATE] == "Used in the audit" for row in rows) == result.account.ledger.rows_used


def drawn_audit(seed, known_on_both, lower_is_better, weighted):
    draw = random.Random(seed)
    choices = {
        "ID": [f"A{number}" for number in range(150)],
        "Gender": ["Male", "Female", "Female", "Non-binary", ""],
        "Race": ["White", "Black", "Asian", "Hispanic", "Asian; White", ""],
        "Hired": ["Yes", "No", "No", "Waiting", ""],
        "Fit": ["1", "2", "2", "3.5", "4", ""],
        "Tier": ["A", "B", "C", ""],
        "Stage": ["Applied", "Screen", "Offer", ""],
        "Team": ["Sales", "Legal", ""],
        "Age": ["25", "40", "61", ""],
        "City": ["NYC", "NYC", "NYC", "Boston"],
        "N": ["0", "1", "2", "7"],
    }
    lines = [",".join(map(draw.choice, choices.values())) for _ in range(60)]
    settings = config(
        input={"repeats": "best"},
        columns={"id": "ID", "by": "Team", "count": "N" if weighted else "none"},
        selection={"column": "Hired", "selected": "Yes", "rejected": "No", "undecided": "Waiting"},
        scores=[{"column": "Fit", "cutoff": 2, "lower_is_better": lower_is_better}],
        classes={"column": "Tier", "order": ["A", "B", "C"]},
        funnel={"column": "Stage", "stages": ["Applied", "Screen", "Offer"]},
        attributes=[{"column": "Age", "bands": [40]}],
        scope={"filters": [{"column": "City", "keep": "NYC"}]},
        method={"known_on_both": known_on_both},
    )
    data = frame("\n".join([",".join(choices), *lines]))
    return ll144.audit(data, settings, trace=True)


@pytest.mark.usefixtures("without_small_samples")
@pytest.mark.parametrize("case", [(0, False, True, False), (1, True, False, True)])
def test_a_filter_gives_every_count(case):
    assert_gives_every_count(drawn_audit(*case))


@pytest.mark.heavy
@pytest.mark.usefixtures("without_small_samples")
@given(st.tuples(st.integers(0, 10_000), st.booleans(), st.booleans(), st.booleans()))
def test_a_filter_gives_every_count_of_any_data(case):
    assert_gives_every_count(drawn_audit(*case))


def test_a_table_of_counts_is_traced_by_its_numbers():
    data = frame("sex,n,chosen\nMale,431,53\nFemale,200,20\nFemale,0,0")
    rows = traced(ll144.audit(data, count="n", selected_count="chosen", trace=True))
    assert [(r["People"], r["Selection: Selected"], r[FATE]) for r in rows] == [
        ("431", "53", "Used in the audit"),
        ("200", "20", "Used in the audit"),
        ("0", "0", "Left out: a count of zero"),
    ]


def test_titles_totals_repeats_and_joined_rows_are_there_and_names_are_not(tmp_path):
    people = write(
        tmp_path,
        "people.csv",
        """Applicants of 2025
        ID,Name,Gender,Selected
        a1,Ada Quill,Female,Yes
        a2,Bo Rusk,Male,No
        a2,Bo Rusk,Male,Yes
        a3,Cy Tarn,Male,""",
    )
    races = write(tmp_path, "races.csv", "ID,Race\na1,Asian\na2,White\na9,Black")
    settings = config(input={"repeats": "best"}, joins=[{"file": races, "on": "ID"}])
    result = ll144.audit(people, settings, trace=True)
    shown = ("File", "Line", FATE, "Sex", "Race/ethnicity", "Outcome")
    assert [tuple(row[name] for name in shown) for row in traced(result)] == [
        ("people.csv", "1", "Left out: title lines above the header", "", "", ""),
        ("people.csv", "3", "Used in the audit", "Female", "Asian", "Selected"),
        ("people.csv", "4", "Left out: repeats of an application", "Male", "White", "Not selected"),
        ("people.csv", "5", "Used in the audit", "Male", "White", "Selected"),
        ("people.csv", "6", "Left out: no recorded outcome", "Male", "Unknown", ""),
        ("races.csv", "2", "Joined to an applicant's row", "", "", ""),
        ("races.csv", "3", "Joined to an applicant's row", "", "", ""),
        ("races.csv", "4", "Left out: matching no applicant", "", "", ""),
    ]
    assert not any(word in result._row_files[TRACE] for word in (b"Quill", b"a1", b"2025"))
    assert_gives_every_count(result)


@pytest.mark.parametrize(
    ("team", "altered"),
    [
        *((text, True) for text in ("=1+1", "@SUM(A1)", "-2+3", "007", "3-4", "1E5", "Mar 5")),
        *((text, False) for text in ("101", "Marketing 2", "Diseño, UX", "-1", "2.5")),
    ],
)
def test_text_stays_text_in_a_spreadsheet(team, altered):
    data = frame(f'sex,selected,team\nMale,Yes,"{team}"\nFemale,No,"{team}"')
    rows = traced(ll144.audit(data, by="team", trace=True))
    assert rows[0]["Segment"] == "'" * altered + team


def test_it_is_written_only_on_request_and_verifies(tmp_path):
    data, out = write(tmp_path, "a.csv", "sex,selected\nMale,Yes\nFemale,No"), tmp_path / "report"
    assert run("audit", data, "--trace", "--out", out).exit_code == 0
    assert (out / TRACE).read_bytes().startswith(b"\xef\xbb\xbfFile,Line,")
    assert run("verify", data, out).exit_code == 0
    run("audit", data, "--out", out)
    assert not list(out.rglob("rows.csv"))


def test_pooled_files_have_a_ledger_each(tmp_path):
    first = write(tmp_path, "a.csv", "id,sex,selected\n1,Male,Yes\n2,Female,\n3,Female,No")
    second = write(tmp_path, "b.csv", "id,sex,selected\n1,Male,No\n5,Female,Yes")
    out = tmp_path / "report"
    ll144.audit([first, second], repeats="best").write(out)
    stored = json.loads((out / "confidential/results.json").read_bytes())
    ledgers = [file["ledger"] for file in stored["account"]["inputs"]]
    assert [
        (one["rows_read"], one["rows_used"], [(x["reason"], x["rows"]) for x in one["left_out"]])
        for one in ledgers
    ] == [(3, 2, [("no_outcome", 1)]), (2, 1, [("repeat", 1)])]
    assert "Of these, the rows of b.csv" in pdf_text(out / "confidential/appendix.pdf")
    assert run("verify", first, second, out).exit_code == 0
    assert ll144.audit(first).account.inputs[0].ledger is None
