"""Confidence intervals for a rate and for a ratio of two rates, one at a time or many at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri
from statsmodels.stats.proportion import proportion_confint, score_test_proportions_2indep

Interval = tuple[float, float]
Floats = NDArray[np.float64]

# A limit lies within a factor of e^20 of the ratio, and 42 halvings find it to 5 parts in 10^12.
_LOG_SEARCH_RANGE, _HALVINGS = 20.0, 42
_MANY_TABLES = 1_000


def rate_interval(selected: float, applicants: float, confidence: float) -> Interval:
    return rate_intervals([(selected, applicants)], confidence)[0]


def rate_intervals(counts: Sequence[tuple[float, float]], confidence: float) -> list[Interval]:
    """Wilson's interval for each selected ÷ applicants."""
    selected, applicants = np.array(counts, np.float64).reshape(-1, 2).T
    low, high = proportion_confint(selected, applicants, alpha=1 - confidence, method="wilson")
    low, high = np.where(selected == 0, 0, low), np.where(selected == applicants, 1, high)
    return list(zip(low.tolist(), high.tolist(), strict=True))


def ratio_interval(x1: float, n1: float, x2: float, n2: float, confidence: float) -> Interval:
    return ratio_intervals([(x1, n1, x2, n2)], confidence)[0]


def ratio_intervals(
    pairs: Sequence[tuple[float, float, float, float]], confidence: float
) -> list[Interval]:
    """The Miettinen–Nurminen score interval for each (x1 ÷ n1) ÷ (x2 ÷ n2).

    It treats the second group as chosen beforehand, so it is a little narrow where that group
    is the highest of many.
    """
    if not pairs:
        return []
    # As floats, since NumPy's integers overflow inside statsmodels.
    tables = np.array(pairs, np.float64)
    # The upper limit of a ratio is the reciprocal of the lower limit of its reciprocal.
    both = np.concatenate([tables, np.roll(tables, 2, axis=1)])
    low, reverse = np.split(_lower_limits(both, float(ndtri((1 + confidence) / 2))), 2)
    with np.errstate(divide="ignore"):
        return list(zip(low.tolist(), (1 / reverse).tolist(), strict=True))


class _Ratios(np.ndarray[Any, np.dtype[np.float64]]):
    """Ratios to test. statsmodels asks whether "the" ratio is 1, only to take a shortcut.

    Saying no lets its general formula, which holds at 1 too, run on a whole array.
    """

    def __eq__(self, other: object) -> bool:
        return False

    def __ne__(self, other: object) -> bool:
        return True


def _lower_limits(tables: Floats, critical: float) -> Floats:
    """The lower confidence limits: the ratios at which the score test just rejects, by bisection.

    statsmodels' own closed form for these is wrong when everyone in a group is selected.
    """
    x1, n1, x2, n2 = tables.T
    # A group with nobody selected needs some finite place to start from.
    inside = np.log((np.maximum(x1, 1e-3) / n1) / (np.maximum(x2, 1e-3) / n2))
    step, each = _LOG_SEARCH_RANGE, np.arange(len(tables))
    # A call costs as much as thousands of tests, so for few tables it serves three halvings.
    halvings = range(3 if len(tables) < _MANY_TABLES else 1)
    for _ in range(_HALVINGS // len(halvings)):
        # Row r is where the search gets to if it moves at each halving whose bit is set in r.
        places = inside[np.newaxis]
        for _ in halvings:
            step /= 2
            places = np.concatenate([places, places - step])
        ratios = np.exp(places[1:]).view(_Ratios)
        with np.errstate(all="ignore"):
            test = score_test_proportions_2indep(x1, n1, x2, n2, value=ratios, compare="ratio")
        # 0/0 arises only at the observed ratio, which is never rejected.
        rejected, row = np.asarray(test.statistic) > critical, np.zeros_like(each)
        for halving in halvings:
            moved = row + 2**halving
            row = np.where(rejected[moved - 1, each], row, moved)
        inside = places[row, each]
    return np.where(x1 == 0, 0, np.exp(inside))
