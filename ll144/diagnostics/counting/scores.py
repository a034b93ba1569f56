"""Counts scores in bins with round edges, so that no exact score reaches the diagnostics.

If a few far-off scores would crowd the rest, the bins close in on the middle 98% of people, and
the outer bins also hold the scores beyond them.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import ROUND_FLOOR, Decimal
from itertools import accumulate

import polars as pl

from ll144.diagnostics.counting.true_outcome import TRUE_OUTCOME
from ll144.diagnostics.counts import ScoreCounts
from ll144.intake.demographics import RACE, SEX
from ll144.intake.outcomes import PEOPLE, MeasureFormula
from ll144.results.tally import Group

_MAX_STEPS = 100
# The share of people at either end who may lie beyond the bins.
_TAIL = 0.01
_MAX_ZOOMS = 4
_BIN = "bin"


def score_counts(frame: pl.DataFrame, formulas: Sequence[MeasureFormula]) -> Iterator[ScoreCounts]:
    """The binned scores of each scoring measure that has any."""
    for formula in formulas:
        if formula.measure.kind == "scoring" and frame[formula.score].count():
            yield _binned(frame, formula)


def _binned(frame: pl.DataFrame, formula: MeasureFormula) -> ScoreCounts:
    sign = -1 if formula.measure.lower_is_better else 1
    oriented_score = pl.col(formula.score) if sign > 0 else -pl.col(formula.score)
    low, high, whole = frame.select(
        low=oriented_score.min(),
        high=oriented_score.max(),
        whole=(oriented_score == oriented_score.floor()).all(),
    ).row(0)
    edges = round_edges(low, high, whole=whole)
    counts = _count(frame, oriented_score, edges)
    # A few far-off scores would crowd everyone else into a bin or two.
    for _ in range(_MAX_ZOOMS):
        first, last = _bulk(counts)
        closer = round_edges(edges[first], edges[last + 1], whole=whole)
        if 4 * (last + 1 - first) >= len(edges) or closer[1] - closer[0] >= edges[1] - edges[0]:
            break
        edges, counts = closer, _count(frame, oriented_score, closer)

    def by_group(condition: pl.Expr) -> dict[Group, tuple[int, ...]]:
        bins: dict[Group, list[int]] = defaultdict(lambda: [0] * (len(edges) - 1))
        for sex, race, index, people in (
            counts.filter(condition).select(SEX, RACE, _BIN, PEOPLE).iter_rows()
        ):
            bins[Group(sex, race)][index] += people
        return {group: tuple(people) for group, people in bins.items()}

    return ScoreCounts(
        formula.measure.key,
        tuple(sign * edge + 0.0 for edge in edges),
        people=by_group(pl.lit(True)),
        with_outcome=by_group(pl.col(TRUE_OUTCOME).is_not_null()),
        good=by_group(pl.col(TRUE_OUTCOME)),
    )


def round_edges(low: float, high: float, *, whole: bool) -> list[float]:
    """Edges 1, 2 or 5 times a power of ten apart, from `low` or under to just over `high`."""
    # In decimal, so that a score of 0.3 meets the edge 0.3 and not 0.30000000000000004.
    start, end = Decimal(repr(low)), Decimal(repr(high))
    finest = max(abs(start), abs(end)) * Decimal("1e-12")
    least = max((end - start) / _MAX_STEPS or Decimal(1), Decimal(int(whole)), finest)
    steps = (Decimal(digit).scaleb(least.adjusted()) for digit in (1, 2, 5, 10))
    step = next(step for step in steps if step >= least)
    first, last = (int((x / step).to_integral_value(ROUND_FLOOR)) for x in (start, end))
    return [float(index * step) for index in range(first, last + 2)]


def _count(frame: pl.DataFrame, oriented_score: pl.Expr, edges: Sequence[float]) -> pl.DataFrame:
    # On a whole series, the search takes a fifth of the time that it takes inside the query.
    scores = frame.select(oriented_score).to_series()
    bins = pl.Series(edges[1:-1], dtype=pl.Float64).search_sorted(scores, side="right")
    outcome = pl.col(TRUE_OUTCOME) if TRUE_OUTCOME in frame.columns else pl.lit(None, pl.Boolean)
    return (
        frame.with_columns(bins.alias(_BIN))
        .lazy()
        .filter(oriented_score.is_not_null())
        .select(SEX, RACE, PEOPLE, outcome.alias(TRUE_OUTCOME), _BIN)
        .group_by(SEX, RACE, _BIN, TRUE_OUTCOME)
        .sum()
        .collect()
    )


def _bulk(counts: pl.DataFrame) -> tuple[int, int]:
    """The first and last bin once the tails are set aside."""
    totals = counts.group_by(_BIN).agg(pl.col(PEOPLE).sum()).sort(_BIN)
    cumulative = dict(zip(totals[_BIN], accumulate(totals[PEOPLE]), strict=True))
    everyone = max(cumulative.values())
    tail = max(_TAIL * everyone, everyone >= 20)
    first = next(index for index, people in cumulative.items() if people > tail)
    return first, next(index for index, people in cumulative.items() if people >= everyone - tail)
