"""The query and the rows give the same audit, on each engine that can be run here."""

import os
import re
import tomllib
from pathlib import Path

import polars as pl
import pytest

from ll144.errors import Error
from tests.warehouse.both_ways import Case, assert_same, figures
from tests.warehouse.messy import NASTY, messy_case

DEMO = Path(__file__).parents[2] / "fixtures" / "demo"
SEEDS = int(os.environ.get("LL144_EXAMPLES", "40"))
HEAVY = pytest.mark.heavy
# PySpark warns of the version of pandas, which it is not asked to use, and leaves sockets open.
SPARK = [HEAVY, pytest.mark.spark, pytest.mark.filterwarnings("ignore")]
ENGINES = ["duck", pytest.param("postgres", marks=HEAVY), pytest.param("spark", marks=SPARK)]
CAUSES = (
    "stands in more than one row|has conflicting values|would match an applicant|no row has"
    "|no row is left|could mean more than one category|no value of|which class is best"
)


@pytest.fixture
def engine(request):
    return request.getfixturevalue(request.param)


def outcome(count):
    """The figures, or the cause for which there are none."""
    try:
        return figures(count())
    except Error as error:
        return re.search(CAUSES, str(error))[0]


@pytest.mark.parametrize(
    ("engine", "seed"),
    [
        *(
            pytest.param("duck", seed, marks=[HEAVY] * (seed not in (1, 2, 3)))
            for seed in range(SEEDS)
        ),
        *(pytest.param("postgres", 1000 + seed, marks=HEAVY) for seed in range(SEEDS)),
        *(pytest.param("spark", 2000 + seed, marks=SPARK) for seed in range(SEEDS // 10)),
    ],
    indirect=["engine"],
)
def test_messy_tables_give_the_same_figures_or_the_same_stop(engine, seed, tmp_path):
    case = messy_case(seed)
    expected = outcome(lambda: case.from_rows(tmp_path))
    assert outcome(lambda: case.from_query(engine, tmp_path)) == expected


@HEAVY
@pytest.mark.parametrize("engine", ENGINES, indirect=True)
def test_the_demo(engine, tmp_path):
    table = pl.read_csv(DEMO / "applicants.csv", try_parse_dates=True).to_dict(as_series=False)
    settings = tomllib.loads((DEMO / "audit.toml").read_text(encoding="utf-8"))
    # These name files, and have nothing to do with the rows.
    for key in ("earlier_results", "earlier_overlaps"):
        settings["diagnostics"].pop(key, None)
    wanted = ("columns", "selection", "scores", "funnel", "attributes", "scope", "diagnostics")
    case = Case({key: settings[key] for key in wanted}, {"applicants": table})
    assert_same(case, engine, tmp_path)
    assert case.passes == 1


@pytest.mark.parametrize("engine", ENGINES, indirect=True)
def test_a_case_worked_by_hand_whose_names_and_values_look_like_sql(engine, tmp_path):
    sex, score, office = "Sex'); DROP TABLE t; --", 'Score "/* x */" \\', "Office `$1` :a %s"
    kept = [*NASTY, "\\'; --", "two\nlines"]
    applicants = {
        "ID": ["a", "b", "c", "d", "e", "f", "g", "h", "i", "a"],
        office: [*kept, "elsewhere", kept[0]],
    }
    answers = {
        "Who": ["a", "b", "c", "d", "e", "f", "g", "g", "z"],
        sex: ["Female", "Female", "Female", "Male", "Male", "Male", "Male", "Female", "Male"],
    }
    applicants[score] = [0.1, 0.1 + 0.2, 0.3, 0.2, 0.7, 0.9, 0.05, 1e-7, 5.0, 0.8]
    settings = {
        "input": {"repeats": "best"},
        "joins": [{"on": {"ID": "Who"}}],
        "columns": {"id": "ID", "sex": sex, "race": "none"},
        "scores": [{"column": score, "cutoff": 0.3}],
        "scope": {"filters": [{"column": office, "keep": kept}]},
    }
    case = Case(settings, {"t; --": applicants, "self'id": answers})
    counted = assert_same(case, engine, tmp_path)

    # In order: 1e-7, 0.05, 0.2, 0.3 | 0.1 + 0.2, 0.7, 0.8, 0.9.
    cutoff, scoring = (
        {group.sex: (count.selected, count.applicants) for group, count in part.cells.items()}
        for part in counted.tally.slices
    )
    assert cutoff == {"female": (3, 3), "male": (2, 3), "unknown": (0, 2)}
    assert scoring == {"female": (2, 3), "male": (2, 3), "unknown": (0, 2)}
    left_out = [(entry.reason, entry.rows) for entry in counted.account.ledger.left_out]
    assert left_out == [("filtered", 1), ("repeat", 1)]


@pytest.mark.parametrize("engine", ENGINES, indirect=True)
def test_the_order_of_every_nth_and_the_edges_of_the_window(engine, tmp_path):
    table = {
        "ID": ["A10", "a1", "A9", "B1", "A09", "_2", "x", "y", "z", "\u200b", "É1"],
        "Day": ["2024-02-28"] * 3
        + ["2024-02-29 23:59:59.999999", "2/29/2024", "2024-02-28T00:00:00+09:00"]
        + ["2024-02-27 23:59:59", "2024-03-01", "n/a", "2024-02-28", "\ufeff2024-02-28\t"],
        "Sex": ["Male", "Female", "Female", "Female", "Male", "Male", *["Male"] * 5],
        "Passed": [True, True, True, False, True, True, *[True] * 5],
    }
    settings = {
        "input": {"date_order": "month_first"},
        "columns": {"id": "ID", "sex": "Sex", "race": "none", "date": "Day"},
        "selection": {"column": "Passed"},
        "scope": {"start": "2024-02-28", "end": "2024-02-29", "every_nth": 2},
    }
    counted = assert_same(Case(settings, {"applicants": table}), engine, tmp_path)
    # A09, A9, A10, B1, _2, a1, É1: the second, fourth and sixth are all women.
    cells = counted.tally.slices[0].cells
    assert [(g.sex, c.selected, c.applicants) for g, c in cells.items()] == [("female", 2, 3)]
