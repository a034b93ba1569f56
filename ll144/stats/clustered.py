"""Confidence intervals for rates in which each person has several, correlated, trials."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri
from statsmodels.stats.proportion import proportion_confint


class ClusteredCounts(NamedTuple):
    """Successes (`hits`) out of trials (`chances`), summed over people."""

    hits: int
    chances: int
    design_effect: float
    """How many of these trials carry as much information as one independent trial."""

    @property
    def rate(self) -> float:
        return self.hits / self.chances


def clustered_counts(
    hits: NDArray[np.int64], chances: NDArray[np.int64], least: float = 1
) -> ClusteredCounts:
    """Sum each person's hits and chances, and estimate a design effect of at least `least`."""
    x, n = int(hits.sum()), int(chances.sum())
    if x in (0, n):
        # Nothing varies, so assume the worst: all of a person's trials count as one.
        return ClusteredCounts(x, n, max(least, float((chances**2).sum()) / n if n else 1))
    # n² Σ(hits − rate × chances)², in whole numbers so that the order of people cannot round it.
    spread = (
        n**2 * int(hits @ hits) - 2 * n * x * int(hits @ chances) + x**2 * int(chances @ chances)
    )
    return ClusteredCounts(x, n, max(least, spread / (n * x * (n - x))))


def clustered_rate_interval(count: ClusteredCounts, confidence: float) -> tuple[float, float]:
    """Wilson's interval at the effective sample size."""
    size = count.chances / count.design_effect
    low, high = proportion_confint(count.rate * size, size, alpha=1 - confidence, method="wilson")
    return min(float(low), count.rate), max(float(high), count.rate)


def clustered_ratio_interval(
    first: ClusteredCounts, second: ClusteredCounts, confidence: float
) -> tuple[float, float] | None:
    """Katz's log interval for the ratio of two rates, widened by each one's design effect."""
    if not (first.hits and second.hits):
        return None
    variance = sum(c.design_effect * (1 - c.rate) / c.hits for c in (first, second))
    factor = math.exp(float(ndtri((1 + confidence) / 2)) * math.sqrt(variance))
    ratio = first.rate / second.rate
    return ratio / factor, ratio * factor
