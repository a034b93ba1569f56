"""Draws a seeded pool of applicants, scores it by the declared rules and shortlists it."""

import math
import random
from collections.abc import Sequence
from itertools import accumulate
from statistics import NormalDist

import polars as pl

from ll144.commands.simulate.spec import (
    BASE,
    ID,
    AttributeTest,
    Condition,
    Draw,
    NumberDistribution,
    PoolAttribute,
    Rule,
    Spec,
)
from ll144.config.fields import exact

_BASE_DECIMALS, _SCORE_DECIMALS = 3, 6


def draw_pool(spec: Spec) -> pl.DataFrame:
    """An ID and the attributes of each applicant, and a base score if the spec has one."""
    width = len(str(spec.applicants))
    pool = pl.DataFrame({ID: [f"S{number:0{width}}" for number in range(1, spec.applicants + 1)]})
    for attribute in spec.attributes:
        pool = pool.with_columns(_attribute(attribute, _uniform_draws(spec, attribute.name)))
    if spec.base.stated:
        base = _numbers(spec.base, _uniform_draws(spec, BASE)).round(_BASE_DECIMALS)
        pool = pool.with_columns(base.alias(BASE))
    return pool


def holds(condition: Condition) -> pl.Expr:
    """An expression that is true for the applicants who meet `condition`."""
    return pl.all_horizontal(pl.lit(True), *(_passes(pl.col(n), t) for n, t in condition.items()))


def points(rule: Rule) -> pl.Expr:
    """An expression for the points that `rule` gives each applicant."""
    units = pl.col(rule.per) if rule.per else pl.lit(1.0)
    return pl.when(holds(rule.when)).then(units * rule.points).otherwise(0.0)


def score(rules: Sequence[Rule]) -> pl.Expr:
    """The base score plus all points, rounded so that the order of adding cannot break a tie."""
    total = pl.sum_horizontal(pl.col(BASE), *map(points, rules), ignore_nulls=False)
    return total.round(_SCORE_DECIMALS)


def shortlisted(scores: pl.Series, share: float) -> pl.Series:
    """The top `share` of those with a score, rounded up, and all who tie with the last of them."""
    ranked = scores.drop_nulls().sort(descending=True)
    cut: float = ranked[math.ceil(exact(share) * len(ranked)) - 1]
    return scores >= cut


def _uniform_draws(spec: Spec, name: str) -> pl.Series:
    """Uniform draws from a stream of the column's own, so adding a column changes no other.

    Python promises that `random()` repeats its sequence in every release; NumPy does not.
    """
    stream = random.Random(f"{spec.seed} {name}")
    return pl.Series([stream.random() or 0.5 for _ in range(spec.applicants)])


def _attribute(attribute: PoolAttribute, uniform: pl.Series) -> pl.Expr:
    drawn = pl.lit(_values(attribute, uniform))
    for case in reversed(attribute.cases):
        drawn = pl.when(holds(case.when)).then(pl.lit(_values(case, uniform))).otherwise(drawn)
    if not attribute.shares:
        drawn = drawn.round(attribute.decimals, mode="half_away_from_zero")
        drawn = drawn if attribute.decimals else drawn.cast(pl.Int64)
    return drawn.alias(attribute.name)


def _values(draw: Draw, uniform: pl.Series) -> pl.Series:
    if not draw.shares:
        return _numbers(draw, uniform)
    edges = pl.Series(list(accumulate(draw.shares.values())), dtype=pl.Float64)
    return pl.Series(list(draw.shares)).gather(edges.search_sorted(uniform * edges[-1]))


def _numbers(spread: NumberDistribution, uniform: pl.Series) -> pl.Series:
    if spread.mean is None or spread.sd is None:
        low, high = spread.min or 0.0, spread.max or 0.0
        return low + uniform * (high - low)
    normal = pl.Series(list(map(NormalDist().inv_cdf, uniform)))
    return (spread.mean + normal * spread.sd).clip(spread.min, spread.max)


def _passes(column: pl.Expr, test: AttributeTest) -> pl.Expr:
    if not test.numeric:
        return column.is_in(test.one_of) if test.one_of else ~column.is_in(test.none_of)
    low = -math.inf if test.at_least is None else test.at_least
    return (column >= low) & (column < (math.inf if test.under is None else test.under))
