"""A setting that corrects values gives the same figures from a query, or is refused by name."""

import random

import pytest

from ll144.config.intake import Input, Labels
from ll144.errors import ConfigError, InputError
from tests.warehouse.both_ways import Case, assert_same

pytestmark = pytest.mark.heavy

COLUMNS = {"id": "ID", "sex": "Sex", "race": "none"}
PLAIN = {"columns": COLUMNS, "selection": {"column": "Passed"}}
TABLE = {"ID": ["1", "2", "3"], "Sex": ["Female", "Male", "Male"], "Passed": ["Yes", "No", "Yes"]}


def drawn(seed, size=80, **columns):
    draw = random.Random(seed)
    return {name: [draw.choice(values) for _ in range(size)] for name, values in columns.items()}


def numbered(**columns):
    return {"ID": list(map(str, range(80)))} | drawn(0, Sex=["Male", "Female"], **columns)


def open_kinds(counted):
    return sorted(one.kind for one in counted.questions if not one.answer)


@pytest.mark.parametrize("scores", ["median", "exact"])
@pytest.mark.parametrize("seed", range(2))
def test_missing_scores_classes_and_ids_and_loose_ids(seed, scores, duck, tmp_path):
    table = drawn(
        seed,
        ID=[*map(str, range(20, 60)), "020", "21.0", "a7", "A7", "TBD", "tbd", "N/A", "N/A", ""],
        Sex=["Male", "Female"],
        Score=["-1", "-1.00", "999", "Absent", "", "0", "10", "20", "35.5", "40"],
        Tier=["High", "Low", "Unable to Grade"],
    )
    missing = {"score": [-1, "999", "absent"], "Tier": "Unable to grade", "ID": "TBD"}
    settings = {
        "input": {"repeats": "best", "id_match": "loose"},
        "columns": COLUMNS,
        "scores": [{"column": "Score", "cutoff": 20}],
        "classes": {"column": "Tier", "order": ["High", "Low"]},
        "labels": {"missing": missing},
    }
    assert_same(Case(settings, {"t": table}), duck, tmp_path, scores=scores)


@pytest.mark.parametrize("match", ["exact", "loose"])
def test_a_placeholder_key_matches_nobody_and_joined_scores_have_codes(match, duck, tmp_path):
    keys = ["1", "2", "3", "4", "0", "NULL"]
    people = {"ID": list("abcdef"), "Key": keys, "Sex": ["Female", "Male"] * 3}
    scores = {"Ref": keys, "Score": [5, -1, 7, 8, 9, 9]}
    settings = {
        "columns": COLUMNS,
        "joins": [{"on": {"Key": "Ref"}, "match": match}],
        "scores": [{"column": "Score"}],
        "labels": {"missing": {"Ref": "0", "Score": "-1"}},
    }
    counted = assert_same(Case(settings, {"t": people, "s": scores}), duck, tmp_path)
    assert counted.account.ledger.rows_used == 3


def test_a_stage_whose_yes_is_bad(duck, tmp_path):
    funnel = {"passed": {"Screen": "Knocked out"}, "yes_means": {"knocked out": "rejected"}}
    table = numbered(**{"Knocked out": ["Yes", "No", "No"]})
    assert_same(Case({"columns": COLUMNS, "funnel": funnel}, {"t": table}), duck, tmp_path)


@pytest.mark.parametrize(
    ("kind", "settings", "columns", "answer"),
    [
        (
            "pass",
            PLAIN,
            {"Passed": ["Pass", "Hired", "Rejected"]},
            {"selection": {"column": "Passed", "rejected": "Pass"}},
        ),
        (
            "no_result",
            {"columns": COLUMNS, "classes": {"column": "Tier"}},
            {"Tier": ["A", "B", "Unable to Grade"]},
            {"labels": {"missing": {"Tier": "Unable to Grade"}}},
        ),
        (
            "score_direction",
            {"columns": COLUMNS, "scores": [{"column": "Risk score"}]},
            {"Risk score": [1, 2, 3]},
            {"answers": {"score_direction: Risk score": "higher"}},
        ),
    ],
)
def test_labels_and_headers_raise_their_questions(kind, settings, columns, answer, duck, tmp_path):
    tables = {"t": numbered(**columns)}
    asking = Case(settings, tables)
    counts = asking.result(duck, tmp_path / "counts.csv")
    assert open_kinds(asking.from_counts(counts)) == open_kinds(asking.from_rows(tmp_path))
    assert open_kinds(asking.from_counts(counts)) == [kind]
    assert not open_kinds(Case(settings | answer, tables).from_counts(counts))


def test_a_yes_that_is_plainly_bad_stops_both_ways(duck, tmp_path):
    settings = {"columns": COLUMNS, "selection": {"column": "Rejected"}}
    with pytest.raises(InputError) as raised:
        Case(settings, {"t": numbered(Rejected=["Yes", "No"])}).from_query(duck, tmp_path)
    assert [one.kind for one in raised.value.questions] == ["yes_is_bad"]


@pytest.mark.parametrize(("scores", "asked"), [("median", []), ("exact", ["score_code"])])
def test_only_real_scores_are_questioned(scores, asked, duck, tmp_path):
    table = numbered(Score=[-1, -1, -1, *range(60, 100, 2)])
    case = Case({"columns": COLUMNS, "scores": [{"column": "Score", "cutoff": 70}]}, {"t": table})
    assert open_kinds(case.from_query(duck, tmp_path, scores=scores)) == asked


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("sheets", {"input": {"sheets": ["A", "B"]}}),
        ("hidden_rows", {"input": {"hidden_rows": "leave_out"}}),
        ("swapped_dates", {"input": {"swapped_dates": "Day"}}),
        ("multiply", {"input": {"multiply": {"a.csv": {"Score": 100}}}}),
        ("separate_ids", {"input": {"separate_ids": True}}),
        ("per_file", {"input": {"per_file": {"a.csv": {"employer": "A"}}}}),
        ("a sum", {"columns": COLUMNS | {"count": "Pass + Fail", "selected_count": "Pass"}}),
        ("blank_counts", {"answers": {"blank_counts: Hired": "nobody"}}),
        ("trace", {"report": {"trace": True}}),
        ('"Scroe" under .labels.missing', {"labels": {"missing": {"Scroe": "-1"}}}),
        ("two_scales: Score", {"answers": {"two_scales: Score": "multiply"}}),
    ],
)
def test_the_rest_is_refused_by_name(name, settings, duck, tmp_path):
    counts = Case(PLAIN, {"t": TABLE}).result(duck, tmp_path / "counts.csv")
    refused = Case(PLAIN | settings, {"t": TABLE})
    with pytest.raises(ConfigError, match=name):
        refused.query("duckdb")
    with pytest.raises(ConfigError, match=name):
        refused.from_counts(counts)


@pytest.mark.parametrize(
    "settings", [{"input": {"id_match": "loose"}}, {"labels": {"missing": {"ID": "3"}}}]
)
def test_counts_made_with_a_correction_need_it_and_no_others_take_it(settings, duck, tmp_path):
    both = Case(PLAIN, {"t": TABLE}), Case(PLAIN | settings, {"t": TABLE})
    for made, read in (both, both[::-1]):
        with pytest.raises(InputError, match="written with other settings"):
            read.from_counts(made.result(duck, tmp_path / "counts.csv"))


def test_a_new_setting_of_the_input_has_to_be_expressed_or_refused():
    """Add it to `warehouse.settings`, and then here."""
    about_the_file = {"files", "sheet", "encoding", "separator", "header_line", "ignore"}
    expressed = {"decimal", "date_order", "employers", "repeats", "categories", "id_match"}
    refused = {"sheets", "hidden_rows", "row_per_race", "swapped_dates", "multiply", "per_file"}
    refused |= {"separate_ids", "blank_labels"}
    assert set(Input.model_fields) == about_the_file | expressed | refused
    assert set(Labels.model_fields) == {"sex", "race", "hispanic", "missing"}


def test_pooled_counts_have_the_ledger_of_each_table(duck, tmp_path):
    tables = TABLE, {"ID": ["7", "8"], "Sex": ["Male", "Female"], "Passed": ["", "No"]}
    files = [Case(PLAIN, {"t": t}).result(duck, tmp_path / f"{len(t['ID'])}.csv") for t in tables]
    ledgers = [one.ledger for one in Case(PLAIN, {}).from_counts(*files).account.inputs]
    assert [(one.rows_read, one.rows_used) for one in ledgers] == [(3, 3), (2, 1)]


@pytest.mark.parametrize("marks", [["1", "0", "0", ""], ["X", "", ""]])
@pytest.mark.parametrize("repeats", ["keep_all", "best"])
def test_the_unmarked_are_white_from_a_query_too(duck, tmp_path, marks, repeats):
    columns = {"id": "ID", "sex": "Sex", "hispanic": "none"}
    columns |= {"race_flags": {"Asian": "asian", "Black": "black"}}
    settings = PLAIN | {"columns": columns, "input": {"repeats": repeats}}
    table = numbered(Asian=marks, Black=marks, Passed=["Yes", "No"])
    table["ID"] = [str(at // 2) for at in range(80)]
    asked = Case(settings, {"a": table}).from_query(duck, tmp_path)
    assert "unmarked_race" in open_kinds(asked)
    settings |= {"answers": {"unmarked_race: Asian": "white"}}
    counted = assert_same(Case(settings, {"a": table}), duck, tmp_path)
    assert "white" in {group.race for group in counted.tally.people}
