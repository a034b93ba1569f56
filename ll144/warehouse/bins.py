"""Defines the score histogram's bins, for both the query and the reader of its result.

These bins always span the lowest to the highest score. Unlike those counted from local rows
(`diagnostics.counting.scores`), they do not close in on the middle 98% when there are outliers.
"""

from typing import NamedTuple

from ll144.diagnostics.counting.true_outcome import TRUE_OUTCOME
from ll144.warehouse.layout import Fact, QueryLayout

STEPS = 100


class Extent(NamedTuple):
    """The range of the scores and whether all are whole numbers, which set the bins' width."""

    lowest: float
    highest: float
    whole: bool


def bin_dimensions(layout: QueryLayout) -> tuple[list[Fact], list[int]]:
    """The facts, and the joins with answers, by which the bins are divided."""
    outcome = [fact for fact in layout.facts if fact.name == TRUE_OUTCOME]
    return layout.answers(0) + outcome, [join for join in layout.joins if layout.answers(join)]
