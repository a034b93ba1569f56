"""Where rows would stop the audit, so do counts."""

import pytest

from ll144.errors import InputError
from tests.warehouse.both_ways import SECOND_PASS, Case, assert_same

pytestmark = pytest.mark.heavy

COLUMNS = {"id": "ID", "sex": "Sex", "race": "none"}
SELECTION = {"columns": COLUMNS, "selection": {"column": "Passed"}}
TABLE = {"ID": ["1", "2", "3"], "Sex": ["Female", "Male", "Male"], "Passed": ["Yes", "No", "Yes"]}
JOINED = {"joins": [{"on": "ID"}], "scores": [{"column": "Score"}]}
COUNTED = {"columns": {"sex": "Sex", "race": "none", "count": "N", "selected_count": "Of"}}
STOPS = {
    'the same "ID" stands in more than one row, for 1 application in 2 rows': (
        SELECTION,
        {"ID": ["1", " 1", "3"]},
    ),
    '1 value in column "Sex" could mean more than one category.\n\n  "7"  +2 rows': (
        SELECTION,
        {"Sex": ["7", "7", "Male"]},
    ),
    'column "Score" has values that are not numbers.*\n\n  "high" +2 rows': (
        SELECTION | {"scores": [{"column": "Score"}]},
        {"Score": ["high", "high", "3"]},
    ),
    'column "Day" has values that are not dates.*\n\n  "2025-02-29"': (
        SELECTION | {"columns": COLUMNS | {"date": "Day"}},
        {"Day": ["2025-02-29", "2024-02-29", None]},
    ),
    'column "Score" has conflicting values for 1 key': (
        SELECTION | JOINED,
        {},
        {"ID": ["1", "1", "2", "2", "3", "3"], "Score": ["1", "2", "3", "3.0", None, "4"]},
    ),
    'column "Fit" has conflicting values for 1 key': (
        SELECTION | {"joins": [{"on": "ID"}], "classes": {"column": "Fit"}},
        {},
        {"ID": ["1", "1", "2", "2"], "Fit": ["High", "Low", "High", "HIGH"]},
    ),
    "1 key would match an applicant but for": (
        SELECTION | JOINED,
        {},
        {"ID": ["1", "002"], "Score": [1, 2]},
    ),
    'no value of "ID" matches "ID"': (SELECTION | JOINED, {}, {"ID": ["8"], "Score": [1]}),
    'in 1 row, column "N" is blank': (COUNTED, {"N": [4, None, 2], "Of": [1, None, 1]}),
    'in 2 rows, "Of" is more than "N"': (COUNTED, {"N": [4, 1, 2], "Of": [1, 2, 3]}),
    'column "N" has values that are not counts': (COUNTED, {"N": [4.0, 1.5, 2.0], "Of": [1, 1, 1]}),
    'in 2 rows, column "Next" has more people moving on than the stage before': (
        {"columns": COLUMNS, "funnel": {"passed": {"Screen": "Passed", "Interview": "Next"}}},
        {"Passed": ["Yes", "No", "No"], "Next": ["Yes", "Yes", "Yes"]},
    ),
    'no row has "Paris" in column "Sex", so the filter would keep nobody': (
        SELECTION | {"scope": {"filters": [{"column": "Sex", "keep": "Paris"}]}},
        {},
    ),
    "no row is left to audit.\n\n  3 rows: filtered Sex": (
        SELECTION | {"scope": {"filters": [{"column": "Sex", "drop": ["male", "female"]}]}},
        {},
    ),
    "no row is left to audit.\n\n  3 rows: undecided": (
        {"columns": COLUMNS, "selection": {"column": "Passed", "undecided": ["Yes", "No"]}},
        {},
    ),
}


@pytest.mark.parametrize("message", STOPS)
def test_both_ways_stop_with_the_same_words(message, duck, tmp_path):
    settings, changed, *joined = STOPS[message]
    tables = dict(zip(("applicants", "other"), (TABLE | changed, *joined), strict=False))
    case = Case(settings, tables)
    with pytest.raises(InputError, match=message):
        case.from_rows(tmp_path)
    with pytest.raises(InputError, match=message):
        case.from_query(duck, tmp_path)


def test_labels_can_be_placed_after_the_query_has_run(duck, tmp_path):
    tables = {"applicants": TABLE | {"Sex": ["7", "7", "Male"]}}
    result = Case(SELECTION, tables).result(duck, tmp_path / "counts.csv")
    placed = Case(SELECTION | {"labels": {"sex": {"7": "female"}}}, tables).from_counts(result)
    assert {g.sex: c.applicants for g, c in placed.tally.people.items()} == {"female": 2, "male": 1}


WIDE = "Ｓａｌｅｓ"
ASSUMED = {
    "the best of two repeats": (
        SELECTION | {"input": {"repeats": "best"}},
        {"ID": ["1", "1", "3"], "Sex": ["Male", "Female", "Male"], "Passed": ["Sí", "No", "No"]},
    ),
    "a filter's value": (
        SELECTION | {"scope": {"filters": [{"column": "Job", "keep": "sales"}]}},
        {"Job": ["Sales", WIDE, "IT"]},
    ),
    "a segment's spellings": (
        {"columns": COLUMNS | {"by": "Job"}, "scores": [{"column": "Score"}]},
        {"Job": ["Sales", WIDE, "Sales"], "Score": [1, 2, 9]},
    ),
    "the order of employers": (
        SELECTION | {"columns": COLUMNS | {"employer": "Client"}, "scope": {"every_nth": 2}},
        {"ID": ["1", "1", "3"], "Client": ["bolt", "Zenith", "bolt"]},
    ),
}


@pytest.mark.parametrize("what", ASSUMED)
def test_a_wrong_assumption_is_caught_and_a_second_pass_fixes_it(what, duck, tmp_path):
    settings, changed = ASSUMED[what]
    case = Case(settings, {"applicants": TABLE | changed})
    assert_same(case, duck, tmp_path)
    assert case.passes == 2
    with pytest.raises(InputError, match=SECOND_PASS):
        case.from_counts(tmp_path / "counts 0.csv")


def test_a_filter_that_names_people_is_flagged_and_returns_no_other_id(duck, tmp_path):
    table = {"ID": [f"person-{n}" for n in range(20)], "Sex": ["Male"] * 20, "Passed": [1, 0] * 10}
    scope = {"scope": {"filters": [{"column": "ID", "drop": "person-3"}]}}
    counted = assert_same(Case(SELECTION | scope, {"applicants": table}), duck, tmp_path)
    assert "personal_filter" in [notice.code for notice in counted.warnings]
    assert (tmp_path / "counts 0.csv").read_text(encoding="utf-8").count("person-") == 1


def test_repeats_are_not_ranked_by_half_of_an_answer(duck, tmp_path):
    settings = SELECTION | {"input": {"repeats": "best"}, "joins": [{"on": "ID"}]}
    applicants = {"ID": ["1", "1"], "Sex": ["Female", None], "Passed": ["Yes", "Yes"]}
    case = Case(settings, {"applicants": applicants, "other": {"ID": ["1"], "Sex": ["Female"]}})
    with pytest.raises(InputError, match="Take the column from one table only"):
        case.from_query(duck, tmp_path)
