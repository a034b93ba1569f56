"""Documents with answer keys: those in fixtures/published, and layouts drawn at random."""

import runpy
from itertools import product
from pathlib import Path

import pytest

from tests.commands.check.document.layouts import SHAPES, WRITERS, Audit

ROOT = Path(__file__).parents[4]
BENCHMARK = runpy.run_path(str(ROOT / "benchmarks" / "published_audits.py"))
score = BENCHMARK["score"]
KEYED = BENCHMARK["documents"](ROOT / "fixtures" / "published")
RIGHT = ("right", "right", "right", [])


@pytest.mark.parametrize(("path", "key"), KEYED, ids=[path.name for path, _ in KEYED])
def test_every_figure_date_and_unknown_count_is_read(path, key):
    assert score(path, key) == RIGHT


def test_the_score_tells_a_wrong_digit_and_a_wrong_date():
    path, key = KEYED[0]
    rows = [key["rows"][0] | {"rate": "58.90"}, *key["rows"][1:]]
    wrong = key | {"rows": rows, "audit_date": "2026-07-06", "unknown": ["303"]}
    assert score(path, wrong)[:3] == ("MISREAD", "WRONG", "WRONG")


def shapes_and_kinds():
    """The quick tests have each shape as a page, and in one other kind of file."""
    for (seed, shape), kind in product(enumerate(SHAPES), WRITERS):
        marks = () if kind in ("html", ("pdf", "docx", "xlsx")[seed % 3]) else pytest.mark.heavy
        yield pytest.param(seed, kind, marks=marks, id=f"{shape}-{kind}")


@pytest.mark.parametrize(("seed", "kind"), list(shapes_and_kinds()))
def test_each_shape_of_table_in_each_kind_of_file(seed, kind, tmp_path):
    audit, path = Audit(seed + 13 * (kind == "pdf")), tmp_path / f"audit.{kind}"
    WRITERS[kind](audit, path)
    assert score(path, audit.key) == RIGHT
