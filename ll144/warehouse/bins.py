"""What the query and the reader of its result both need to know of the bins of scores."""

from typing import NamedTuple

from ll144.diagnostics.counting.true_outcome import TRUE_OUTCOME
from ll144.warehouse.layout import Fact, QueryLayout

STEPS = 100


class Extent(NamedTuple):
    """What the width of the bins depends on."""

    lowest: float
    highest: float
    whole: bool


def bin_dimensions(layout: QueryLayout) -> tuple[list[Fact], list[int]]:
    """The facts, and the joins with answers, by which the bins are divided."""
    outcome = [fact for fact in layout.facts if fact.name == TRUE_OUTCOME]
    return layout.answers(0) + outcome, [join for join in layout.joins if layout.answers(join)]
