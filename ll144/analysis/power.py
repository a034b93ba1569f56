"""Estimates the chance that an audit gives a real gap each grade of evidence.

A row's grade depends on its whole table: it is tested against every other category, and its
interval is against whichever comes out highest, however small. No formula covers that, so the
table is simulated. `benchmarks/power.py` checks the estimates against real impact tables.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import Literal, NamedTuple, TypeVar

import numpy as np
from scipy.special import ndtri

from ll144.analysis.evidence import multipliers
from ll144.config.method import Method
from ll144.stats.intervals import Floats
from ll144.stats.power import Flags, cautious_share, interval_under_one, lower_p, selected
from ll144.stats.significance import bonferroni_multiplier

Grade = Literal["some", "strong"]
"""The least evidence that counts as detecting a gap."""

# Two digits are all that the estimates carry.
_RATIOS = [hundredths / 100 for hundredths in range(100)]
_SAMPLES = [digits * 10**zeros for zeros in range(10) for digits in range(10, 100)]
MOST_APPLICANTS = _SAMPLES[-1]
_SCORE_WITHOUT_GAP, _GUIDED_TRIES = -2.5, 6

_Step = TypeVar("_Step", int, float)


class Category(NamedTuple):
    """A category's share of all applicants, and its true rate."""

    share: Fraction
    rate: float

    def size(self, applicants: int) -> int:
        return applicants * self.share.numerator // self.share.denominator


@dataclass(frozen=True, eq=False)
class Scenario:
    """A table in which one category's true rate is some ratio of the reference's."""

    share: Fraction
    """Of all applicants, in the category that is judged."""
    reference: Category
    others: Sequence[Category]
    method: Method
    design_effect: float = 1
    trials: int = 512
    """A power of two."""

    def size(self, applicants: int) -> int:
        """How many of `applicants` are in the category."""
        return math.floor(applicants * self.share)

    def chance(self, grade: Grade, ratio: float, applicants: int) -> float:
        """The chance that the category's row gets `grade` or better, erring low."""
        return _chance(self, grade, ratio, applicants)

    def detectable_ratio(
        self, grade: Grade, applicants: int, wanted: float, start: float
    ) -> float | None:
        """The ratio nearest 1 that gets `grade` with the `wanted` chance, if even 0 does.

        The answer is under `start` exactly when that ratio has too small a chance.
        """
        return _first(
            sorted({*_RATIOS, start}, reverse=True),
            start,
            lambda ratio: self.chance(grade, ratio, applicants),
            wanted,
            signal=lambda ratio: 1 - ratio,
        )

    def applicants_needed(
        self, grade: Grade, ratio: float, wanted: float, at_hand: int | None = None
    ) -> int | None:
        """How many give `ratio` the `wanted` chance of `grade`. None if no number does.

        The answer is over `at_hand` exactly when that many are too few.
        """
        start = at_hand or 1_000
        return _first(
            sorted({*_SAMPLES, start}),
            start,
            lambda applicants: self.chance(grade, ratio, applicants),
            wanted,
            signal=math.sqrt,
        )


def _first(
    steps: Sequence[_Step],
    start: _Step,
    chance: Callable[[_Step], float],
    wanted: float,
    signal: Callable[[_Step], float],
) -> _Step | None:
    """The step at which the chance comes to be as `wanted`, searching from `start`.

    A chance's normal score rises about in line with the step's `signal`, which guides the search.
    """
    short, enough, index = -1, len(steps), steps.index(start)
    last = 0.0, _SCORE_WITHOUT_GAP
    for tries in count():
        found = chance(steps[index])
        short, enough = (short, index) if found >= wanted else (index, enough)
        if enough - short == 1:
            break
        here, index = (signal(steps[index]), float(ndtri(found))), (short + enough) // 2
        if tries < _GUIDED_TRIES and found:
            slope = (here[1] - last[1]) / (here[0] - last[0] or math.inf)
            if slope > 0:
                aim = here[0] + (float(ndtri(wanted)) - here[1]) / slope
                index = bisect_left(steps, aim, short + 1, enough - 1, key=signal)
            last = here
    return steps[enough] if enough < len(steps) else None


@lru_cache(maxsize=64)
def _chance(scenario: Scenario, grade: Grade, ratio: float, applicants: int) -> float:
    size, reference, method = scenario.size(applicants), scenario.reference, scenario.method
    if size < method.too_few_under or not reference.size(applicants):
        return 0
    every = ((one.size(applicants), one.rate) for one in (reference, *scenario.others))
    others = [one for one in every if one[0]]
    # The largest come first, since the first rows of trials are the most evenly spread.
    people, rates = zip((size, reference.rate * ratio), *sorted(others)[::-1], strict=True)
    sizes = [max(1, round(n / scenario.design_effect)) for n in people]
    x = np.array([selected(n, rates[i], i, scenario.trials) for i, n in enumerate(sizes)])
    n = np.array(sizes, np.float64)
    judged = np.array(people) >= method.too_few_under
    if grade == "strong":
        return cautious_share(_strong(x, n, judged, method))
    # The slower tests are run only on the trials that still need them.
    found = _some(x, n, judged, method)
    if not found.all():
        found[~found] = _strong(x[:, ~found], n, judged, method)
    return cautious_share(found)


def _strong(x: Floats, n: Floats, judged: Flags, method: Method) -> Flags:
    """Whether each trial gives the first category strong evidence, as `adjusted_tests` would."""
    if method.test == "fisher":
        x2, n2 = _clearest(x, n, x[0] / n[0] < method.threshold * x / n[:, None])
        p = lower_p(x[0], n[0], x2, n2, mid=False) * bonferroni_multiplier(len(n))
        return np.asarray((p < method.alpha) & (x[0] / n[0] < method.threshold * x2 / n2))
    pooled, paired = multipliers(int(judged.sum()), len(n))
    rest = x[1:].sum(axis=0), np.full_like(x[0], n[1:].sum())
    found = lower_p(x[0], n[0], *rest, mid=True) * pooled < method.alpha
    if paired and not found.all():
        x = x[:, ~found]
        x2, n2 = _clearest(x, n, judged[:, None])
        found[~found] = lower_p(x[0], n[0], x2, n2, mid=True) * paired < method.alpha
    return found


def _clearest(x: Floats, n: Floats, allowed: Flags) -> tuple[Floats, Floats]:
    """In each trial, the counts of the `allowed` category that is most clearly above the first."""
    angles = np.arcsin(np.sqrt((x + 0.5) / (n[:, None] + 1), dtype=np.float32))
    leads = (angles - angles[0]) / np.sqrt(1 / n + 1 / n[0])[:, None]
    return _highest(np.where(allowed, leads, -math.inf), x, n)


def _some(x: Floats, n: Floats, judged: Flags, method: Method) -> Flags:
    """Whether the first category's interval against each trial's highest rate ends under 1.

    One person who is selected can do that to a fair tool. Such luck is not promised, so the
    interval must also end under 1 against the highest category that can be judged.
    """

    def shown(x: Floats, n: Floats) -> Flags:
        return interval_under_one(x[0], n[0], *_highest(x / n[:, None], x, n), method.confidence)

    return shown(x, n) & shown(x[judged], n[judged]) if 1 < judged.sum() < len(n) else shown(x, n)


def _highest(scores: Floats, x: Floats, n: Floats) -> tuple[Floats, Floats]:
    best = scores[1:].argmax(axis=0) + 1
    return x[best, np.arange(len(best))], n[best]
