"""Measures the distance between two score distributions (Kolmogorov–Smirnov and Wasserstein)."""

import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import ks_2samp, kstwo

# Up to this size SciPy's two-sample test is exact, and past it asymptotic.
_EXACT_UP_TO = 10_000


class ScoreDistance(NamedTuple):
    ks: float
    ks_p: float
    wasserstein: float


def score_distance(
    first: NDArray[np.floating[Any]], second: NDArray[np.floating[Any]]
) -> ScoreDistance:
    """The Kolmogorov–Smirnov statistic, its two-sided p, and the Wasserstein-1 distance.

    One merge serves both distances, and takes linear time if each sample is sorted. With tied
    scores the p is too large, never too small.
    """
    n1, n2 = len(first), len(second)
    both = np.concatenate([first, second], dtype=np.float64)
    order = both.argsort(kind="stable")
    steps = np.diff(both[order])
    # Whole numbers, so that equal distributions give exactly 0.
    gaps = np.abs(np.where(order < n1, n2, -n1).cumsum()[:-1])
    ks = int((gaps * (steps > 0)).max()) / (n1 * n2)
    if max(n1, n2) > _EXACT_UP_TO:
        p = kstwo.sf(ks, round(n1 * n2 / (n1 + n2)))
    else:
        with warnings.catch_warnings():
            # SciPy warns where it falls back on the asymptotic p.
            warnings.simplefilter("ignore", RuntimeWarning)
            p = ks_2samp(first, second).pvalue
    return ScoreDistance(ks, float(np.clip(p, 0, 1)), float((gaps * steps).sum()) / (n1 * n2))
