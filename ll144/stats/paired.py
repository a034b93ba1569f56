"""Tests and intervals for paired differences, with one difference for each matched set."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import bdtr, bdtrc, stdtr, stdtrit

Interval = tuple[float, float]

# 1.96 × √2: two identical submissions differ by less than this many deviations 19 times in 20.
_NOISE_FACTOR = 1.96 * math.sqrt(2)
_MAX_ENUMERATED = 16
_DRAWS = 200_000


@dataclass(frozen=True)
class PairedTest:
    """A mean difference with its intervals and test. A single difference has neither."""

    mean: float
    interval: Interval | None = None
    """At 95%."""
    interval_90: Interval | None = None
    p: float | None = None
    test: Literal["paired_t", "sign_flip"] | None = None


def paired_test(differences: Sequence[float], *, pass_fail: bool = False) -> PairedTest:
    """The mean difference, its t intervals from sd ÷ √N, and a two-sided test.

    Where every difference is the same, t is infinite or 0/0, though a coarse scale gives two equal
    differences easily. The sign-flip test is used instead, as for pass/fail, so p is 2 ÷ 2^N (1 if
    they are all 0). The interval is then a point, or for pass/fail an exact binomial bound.
    """
    count, mean = len(differences), math.fsum(differences) / len(differences)
    if count < 2:
        return PairedTest(mean)
    if min(differences) == max(differences):
        mean = differences[0]
        wide, narrow = (
            _binomial_bound(mean, count, tail) if pass_fail else (mean, mean)
            for tail in (0.025, 0.05)
        )
        return PairedTest(mean, wide, narrow, sign_flip_p(differences), "sign_flip")
    error = float(np.std(differences, ddof=1)) / math.sqrt(count)
    half_widths = (float(stdtrit(count - 1, level)) * error for level in (0.975, 0.95))
    limit = 1.0 if pass_fail else math.inf
    wide, narrow = (
        (max(mean - half_width, -limit), min(mean + half_width, limit))
        for half_width in half_widths
    )
    if pass_fail:
        return PairedTest(mean, wide, narrow, sign_flip_p(differences), "sign_flip")
    return PairedTest(
        mean, wide, narrow, float(2 * stdtr(count - 1, -abs(mean) / error)), "paired_t"
    )


def _binomial_bound(difference: float, count: int, tail: float) -> Interval:
    """The interval when all `count` pass/fail differences are equal.

    No flip in ten résumés does not show that none flips. `share` is the exact binomial bound on the
    share of résumés that could still go either way.
    """
    share = 1 - tail ** (1 / count)
    return (1 - share) * difference - share, (1 - share) * difference + share


def sign_flip_p(differences: Sequence[float]) -> float:
    """The two-sided p of the sign-flip permutation test, which gives each difference a random sign.

    Exact where the differences have one size (McNemar's exact test) or are few; otherwise from
    seeded draws.
    """
    moved = [difference for difference in differences if difference]
    sizes = Counter(map(abs, moved))
    if not moved:
        return 1.0
    if len(sizes) == 1:
        ups = sum(difference > 0 for difference in moved)
        return min(1.0, 2 * float(bdtr(min(ups, len(moved) - ups), len(moved), 0.5)))
    observed = abs(math.fsum(moved)) - 1e-9 * max(sizes)
    if len(moved) <= _MAX_ENUMERATED:
        sums = np.zeros(1)
        for difference in moved:
            sums = np.concatenate([sums + difference, sums - difference])
        return float(np.mean(np.abs(sums) >= observed))
    random, sums = np.random.default_rng(0), np.zeros(_DRAWS)
    for size, times in sorted(sizes.items()):
        sums += size * (2 * random.binomial(times, 0.5, _DRAWS) - times)
    return (int(np.sum(np.abs(sums) >= observed)) + 1) / (_DRAWS + 1)


def at_least_p(count: int, chances: Sequence[float]) -> float:
    """The chance that `count` or more of independent events with these `chances` happen.

    It uses the binomial at the mean chance, which is an upper bound where p is small.
    """
    return float(bdtrc(count - 1, len(chances), math.fsum(chances) / len(chances)))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment, in the order given."""
    adjusted, highest = [0.0] * len(p_values), 0.0
    for step, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - step) * p_values[index]))
        adjusted[index] = highest
    return adjusted


def standard_deviation(values: Sequence[float]) -> float | None:
    """The sample standard deviation: exactly 0 for equal values, and None for fewer than two."""
    if len(values) < 2:
        return None
    return 0.0 if min(values) == max(values) else float(np.std(values, ddof=1))


def noise_floor(deviation_of_identical: float) -> float:
    """The difference that two identical submissions stay within 95% of the time."""
    return _NOISE_FACTOR * deviation_of_identical


def rank_displacement(unchanged: Sequence[float], twins: Sequence[float]) -> float:
    """The mean number of places that a twin stands from its original, as a share of the list.

    Each twin is ranked among the other résumés, unchanged. Ties share their places.
    """
    own, twin = np.asarray(unchanged), np.asarray(twins)
    ordered = np.sort(own)

    def others_under(scores: np.ndarray) -> np.ndarray:
        under = (np.searchsorted(ordered, scores) + np.searchsorted(ordered, scores, "right")) / 2
        return np.asarray(under - (np.sign(scores - own) + 1) / 2)

    return float(np.mean(np.abs(others_under(twin) - others_under(own)))) / len(own)


def flip_shares(unchanged: Sequence[float], twins: Sequence[float]) -> tuple[float, float]:
    """The shares of pairs in which only the original passes, and in which only the twin does.

    A value is the share of a résumé's submissions that passed.
    """
    own, twin = np.asarray(unchanged), np.asarray(twins)
    return float(np.mean(own * (1 - twin))), float(np.mean(twin * (1 - own)))
