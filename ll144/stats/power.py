"""Power, detectable ratio and sample size for the two-sided, pooled z test of two rates.

Throughout, `rate` is the reference category's, and the other's is `ratio` times it.
"""

import math
from statistics import NormalDist

_NORMAL = NormalDist()
_HALVINGS = 40


def _deviations(rate: float, ratio: float, size: float, reference: float) -> tuple[float, float]:
    """The standard deviation of the difference in rates, without the gap and with it."""
    lower = rate * ratio
    pooled = (lower * size + rate * reference) / (size + reference)
    return (
        math.sqrt(pooled * (1 - pooled) * (1 / size + 1 / reference)),
        math.sqrt(lower * (1 - lower) / size + rate * (1 - rate) / reference),
    )


def power(rate: float, ratio: float, size: float, reference: float, alpha: float) -> float:
    """The chance that groups of `size` and `reference` people show a significant difference."""
    null, actual = _deviations(rate, ratio, size, reference)
    gap, bar = rate * (1 - ratio), -_NORMAL.inv_cdf(alpha / 2) * null
    if not actual:
        return float(gap > bar)
    return _NORMAL.cdf((gap - bar) / actual) + _NORMAL.cdf((-gap - bar) / actual)


def detectable_ratio(
    rate: float, size: float, reference: float, alpha: float, wanted: float
) -> float | None:
    """The ratio nearest 1 that is found with the `wanted` power; None if not even 0 would be."""
    if power(rate, 0, size, reference, alpha) < wanted:
        return None
    found, missed = 0.0, 1.0
    for _ in range(_HALVINGS):
        middle = (found + missed) / 2
        if power(rate, middle, size, reference, alpha) >= wanted:
            found = middle
        else:
            missed = middle
    return found


def size_needed(rate: float, ratio: float, allocation: float, alpha: float, wanted: float) -> int:
    """The size that the lower-rate group needs for the `wanted` power.

    `allocation` is the number of people in the reference group for each person in this one.
    """
    null, actual = _deviations(rate, ratio, 1, allocation)
    spread = -_NORMAL.inv_cdf(alpha / 2) * null + _NORMAL.inv_cdf(wanted) * actual
    return max(1, math.ceil((max(spread, 0) / (rate * (1 - ratio))) ** 2))
