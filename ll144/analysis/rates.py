"""Compares the rates of counts exactly, and scales counts down for repeat applicants."""

import math
from collections.abc import Mapping
from fractions import Fraction

from ll144.results.tally import Count
from ll144.stats.significance import Pair

Counts = Mapping[str, Count]
ScaledPair = tuple[float, float, float, float]


def effective(count: Count, design_effect: float) -> tuple[float, float]:
    """The selected and the applicants, as independent applications that would tell as much."""
    # However many applications a category has, they tell at least as much as one.
    divisor = min(design_effect, count.applicants) or 1
    return count.selected / divisor, count.applicants / divisor


def scaled_pair(first: Count, second: Count, design_effect: float) -> ScaledPair:
    """Two counts in the form that the intervals of `ll144.stats` take."""
    return *effective(first, design_effect), *effective(second, design_effect)


def pair(first: Count, second: Count, design_effect: float = 1) -> Pair:
    """Two counts in whole numbers, which the exact tests of `ll144.stats` take."""
    if design_effect == 1:
        return first.selected, first.applicants, second.selected, second.applicants
    x1, n1, x2, n2 = (math.floor(x + 0.5) for x in scaled_pair(first, second, design_effect))
    return x1, n1, x2, n2


def highest(counts: Counts) -> str | None:
    """The category with the highest rate; in a tie, the larger. None if there is no ratio."""
    return top(counts) if len(counts) >= 2 else None


def top(counts: Counts) -> str | None:
    """`highest`, even of one category. None if nobody was selected."""
    chosen = [category for category, count in counts.items() if count.selected]
    return max(chosen, key=lambda c: (counts[c].rate, counts[c].applicants), default=None)


def with_min_size(counts: Counts, size: int) -> dict[str, Count]:
    """The categories with at least `size` applicants."""
    return {category: count for category, count in counts.items() if count.applicants >= size}


def everyone_else(counts: Counts, category: str) -> Count:
    others = [count for other, count in counts.items() if other != category]
    return Count(sum(one.applicants for one in others), sum(one.selected for one in others))


def ratio(count: Count, reference: Count) -> float:
    """One rate over another, rounded once."""
    return (count.selected * reference.applicants) / (count.applicants * reference.selected)


def is_under(count: Count, share: Fraction, other: Count) -> bool:
    """Whether one rate is under `share` of another, computed exactly in whole numbers."""
    scaled = count.selected * other.applicants * share.denominator
    return scaled < other.selected * count.applicants * share.numerator


def shortfall(count: Count, share: Fraction, reference: Count) -> int:
    """How many more would have to be selected to reach `share` of the reference's rate."""
    # In whole numbers, which are as exact as fractions and much quicker over many segments.
    scaled = share.numerator * reference.selected * count.applicants
    needed = -(-scaled // (share.denominator * reference.applicants))
    return max(0, needed - count.selected)
