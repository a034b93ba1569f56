"""IDs that identify nobody are treated alike in rows and in a query."""

import random
import re

import pytest

from ll144.errors import InputError
from ll144.intake.bad_values import NO_VALUE
from tests.warehouse.both_ways import Case, assert_same

ENGINES = ["duck", pytest.param("postgres", marks=pytest.mark.heavy)]
SETTINGS = {
    "columns": {"id": "ID", "sex": "Sex", "race": "none"},
    "selection": {"column": "Passed"},
    "input": {"repeats": "best"},
}
OWN = [f"person-{number}" for number in range(20)]


@pytest.fixture
def engine(request):
    return request.getfixturevalue(request.param)


def applicants(ids, sexes=("Female", "Male")):
    return {
        "ID": ids,
        "Sex": [sexes[at % len(sexes)] for at in range(len(ids))],
        "Passed": ["Yes" if at % 3 else "No" for at in range(len(ids))],
    }


def asked(count):
    """Each open question about IDs, with what an answer to it would change."""
    try:
        questions = count().questions
    except InputError as error:
        questions = error.questions
    return sorted(
        (one.kind, one.blocking, one.text, str(one.choices[0].changes), one.choices[-1].changes)
        for one in questions
        if one.kind in ("placeholder_id", "shortened_ids") and not one.answer
    )


@pytest.mark.parametrize("engine", ENGINES, indirect=True)
def test_each_word_for_no_value_is_a_blank_id_and_other_spellings_are_ids(engine, tmp_path):
    blank = [form(word) for word in (*NO_VALUE, "NaN") for form in (str, str.upper)]
    # Short IDs of mixed case spell such words by chance.
    table = applicants([*blank, *blank, "nA", "nA", "NiL", *OWN], sexes=["Male"])
    counted = assert_same(Case(SETTINGS, {"t": table}), engine, tmp_path)
    assert counted.account.people_used == 2 * len(blank) + 2 + len(OWN)


def test_so_it_is_with_the_keys_of_a_join(duck, tmp_path):
    keys = ["N/A", "null", "nA", "1"]
    tables = {"t": applicants(keys), "s": {"ID": keys, "Score": [1, 2, 3, 4]}}
    settings = SETTINGS | {"joins": [{"on": "ID"}], "scores": [{"column": "Score"}]}
    counted = assert_same(Case(settings, tables), duck, tmp_path)
    assert sum(cell.applicants for cell in counted.tally.slices[-1].cells.values()) == 2


@pytest.mark.parametrize("engine", ENGINES, indirect=True)
def test_placeholders_raise_the_questions_that_they_do_in_rows(engine, tmp_path):
    ids = ["TBD"] * 4 + ["N/a"] * 2 + ["0"] * 12 + ["99999"] * 5 + ["1.23457E+11"] * 3
    case = Case(SETTINGS, {"t": applicants([*ids, "1111", "1111", *OWN, *OWN[:2]])})
    found = asked(lambda: case.from_query(engine, tmp_path))
    assert found == asked(lambda: case.from_rows(tmp_path))
    assert [(one[1], re.split(" (?:in|of) column", one[2])[0]) for one in found] == [
        (False, "5 rows have “99999”"),
        (True, "12 rows have “0”"),
        (True, "2 rows have “N/a”"),
        (True, "4 rows have “TBD”"),
        (True, "Excel seems to have cut the IDs short, so that 3 rows"),
    ]
    result = (tmp_path / "counts 0.csv").read_text(encoding="utf-8")
    assert not any(own in result for own in ("person-", "~1111~", "23457"))


@pytest.mark.parametrize(
    ("answer", "people"),
    [
        ({"labels": {"missing": {"ID": "000"}}}, 30),
        ({"answers": {"placeholder_id: ID: 000": "real"}}, 21),
    ],
)
def test_either_answer_settles_a_placeholder(answer, people, duck, tmp_path):
    loose = {"input": {"repeats": "best", "id_match": "loose"}}
    case = Case(SETTINGS | loose | answer, {"t": applicants(["000"] * 10 + OWN)})
    assert case.from_query(duck, tmp_path).account.people_used == people


@pytest.mark.parametrize(
    ("engine", "seed"),
    [
        *(pytest.param("duck", seed, marks=[pytest.mark.heavy] * (seed > 1)) for seed in range(8)),
        *(pytest.param("postgres", seed, marks=pytest.mark.heavy) for seed in range(8, 16)),
    ],
    indirect=["engine"],
)
def test_drawn_ids_raise_the_same_questions(engine, seed, tmp_path):
    draw = random.Random(seed)
    odd = ["TBD", "unknown", "noemail@example.com", "N/A", "0", "-1", "C-9999", "12345", "4E+15"]
    ids = [one for one in draw.sample(odd, 4) for _ in range(draw.choice([1, 2, 3, 6, 12]))]
    ids += draw.choices(OWN, k=draw.choice([5, 25]))
    table = applicants(ids, draw.choice([["Male"], ["Female", "Male", ""]]))
    table["Job"] = draw.choices(["1", "2"], k=len(ids))
    settings = SETTINGS | {
        "columns": SETTINGS["columns"] | {"id": draw.choice([["ID"], ["ID", "Job"]])},
        "input": {"repeats": draw.choice(["best", "best", None, "keep_all"])},
    }
    case = Case(settings, {"t": table})
    expected = asked(lambda: case.from_rows(tmp_path))
    assert asked(lambda: case.from_query(engine, tmp_path)) == expected
