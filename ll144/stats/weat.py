"""The Word Embedding Association Test (WEAT) of Caliskan, Bryson and Narayanan (2017)."""

import math
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_MOST_PARTITIONS = 200_000
_DRAWS = 99_999
_ROUNDING = 1e-12


def association_scores(targets: Floats, first: Floats, second: Floats) -> Floats:
    """Each target's association: its mean cosine to `first` minus that to `second`.

    All are unit vectors.
    """
    return np.asarray(targets @ (first.mean(axis=0) - second.mean(axis=0)))


def effect_size(x: Floats, y: Floats) -> float | None:
    """The difference in mean association, in sample standard deviations of all associations."""
    spread = float(np.concatenate([x, y]).std(ddof=1))
    return float(x.mean() - y.mean()) / spread if spread > _ROUNDING else None


def permutation_p(x: Floats, y: Floats) -> float:
    """The share of splits of the targets that favor `x` as much as the real one, or more.

    Every split is tried where that is practical, and otherwise a seeded sample of them.
    """
    both, observed = np.concatenate([x, y]), x.sum() - _ROUNDING
    if math.comb(len(both), len(x)) <= _MOST_PARTITIONS:
        splits = np.array(list(combinations(range(len(both)), len(x))))
        return float((both[splits].sum(axis=1) >= observed).mean())
    drawn = np.random.default_rng(0).permuted(np.tile(both, (_DRAWS, 1)), axis=1)
    return (int((drawn[:, : len(x)].sum(axis=1) >= observed).sum()) + 1) / (_DRAWS + 1)
