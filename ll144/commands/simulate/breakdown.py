"""Computes each group's mean score, what each rule adds to it, and its shortlisting rate."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import polars as pl

from ll144.analysis.impact import impact_table
from ll144.commands.simulate.pool import points
from ll144.commands.simulate.spec import BASE, SCORE, SHORTLISTED, Rule
from ll144.config.method import Method
from ll144.results.tally import Count


@dataclass(frozen=True)
class GroupFigures:
    """Figures for a group's scored people. The mean `base` and `rules` points sum to `score`."""

    attribute: str
    group: str
    applicants: int
    base: float | None
    rules: tuple[float, ...]
    score: float
    shortlisted: int
    rate: float
    impact_ratio: float | None


def breakdown(
    pool: pl.DataFrame, attribute: str, rules: Sequence[Rule], unknown: Sequence[str] = ()
) -> list[GroupFigures]:
    """One entry for each value of `attribute`. Those in `unknown` are never the reference."""
    parts = pool.drop_nulls(SCORE).partition_by(attribute)
    parts.sort(key=lambda part: (-len(part), part[attribute][0]))
    # By position, since `impact_table` gives a meaning of its own to the label "unknown".
    counts = {
        str(n): Count(len(part), int(part[SHORTLISTED].sum())) for n, part in enumerate(parts)
    }
    known = {
        key: count for key, count in counts.items() if parts[int(key)][attribute][0] not in unknown
    }
    ratios = {row.category: row.impact_ratio for row in impact_table("", known, Method()).rows}
    return [
        GroupFigures(
            attribute,
            part[attribute][0],
            count.applicants,
            _mean(part, pl.col(BASE)) if BASE in part.columns else None,
            tuple(_mean(part, points(rule)) for rule in rules),
            _mean(part, pl.col(SCORE)),
            count.selected,
            float(count.rate),
            ratios.get(key),
        )
        for (key, count), part in zip(counts.items(), parts, strict=True)
    ]


def _mean(part: pl.DataFrame, values: pl.Expr) -> float:
    """A repeatable mean. polars adds in an order that varies, and so would the last digits."""
    return fmean(part.with_columns(values.alias(SCORE))[SCORE].to_list())
