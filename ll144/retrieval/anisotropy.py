"""Measures whether a few directions dominate the embeddings, and track sex, race or length."""

import numpy as np
from scipy.linalg import eigh
from scipy.stats import spearmanr

from ll144 import law
from ll144.results.retrieval import Anisotropy, Component
from ll144.retrieval.embedded import EmbeddedPool
from ll144.retrieval.people import Floats, RankedPeople

_COMPONENTS = 3
# Unit vectors that vary less than this are identical, but for rounding.
_NO_VARIANCE = 1e-10


def anisotropy(pool: EmbeddedPool, threshold: float) -> Anisotropy | None:
    """The first principal components of the unit vectors. None if the vectors do not vary."""
    vectors, size = pool.candidates, pool.candidates.dimensions
    total = sum((1 / vectors.lengths[rows]) @ block for rows, block in vectors.blocks())
    center = np.asarray(total, np.float32) / np.float32(len(vectors))
    scatter, drift = np.zeros((size, size)), np.zeros(size)
    for rows, block in vectors.blocks():
        centered = block / vectors.lengths[rows, np.newaxis]
        centered -= center
        scatter += centered.T @ centered
        drift += centered.sum(axis=0)
    # The center itself has rounding errors.
    scatter -= np.outer(drift, drift) / len(vectors)
    if (whole := np.trace(scatter)) < _NO_VARIANCE * len(vectors):
        return None
    variances, axes = eigh(scatter, subset_by_index=(max(0, size - _COMPONENTS), size - 1))
    along = np.concatenate([block @ axes.astype(np.float32) for _, block in vectors.blocks()])
    along = along.astype(np.float64) / vectors.lengths[:, np.newaxis]
    components = tuple(
        Component(
            variance=min(1, variance / whole),
            sex=_correlation_ratio(pool.people, "sex", values),
            race=_correlation_ratio(pool.people, "race", values),
            length=_rank_correlation(pool.lengths, values),
        )
        for variance, values in zip(variances[::-1], along.T[::-1], strict=True)
        if variance > _NO_VARIANCE * len(vectors)
    )
    share = min(1, sum(component.variance for component in components))
    return Anisotropy(variance=share, flag=share > threshold, components=components)


def _correlation_ratio(people: RankedPeople, table: str, values: Floats) -> float | None:
    """Eta: the square root of the share of the variance that lies between the known categories."""
    if table not in people.tables:
        return None
    known = np.flatnonzero(people.categories[table] < len(law.TABLES[table]))
    sizes = people.sums(table, known)
    if np.count_nonzero(sizes) < 2 or not np.ptp(values[known]):
        return None
    centered = values[known] - values[known].mean()
    between = (people.sums(table, known, centered) ** 2 / np.maximum(sizes, 1)).sum()
    return float(np.sqrt(between / (centered**2).sum()))


def _rank_correlation(lengths: Floats | None, values: Floats) -> float | None:
    if lengths is None or (known := ~np.isnan(lengths)).sum() < 3:
        return None
    if not (np.ptp(lengths[known]) and np.ptp(values[known])):
        return None
    # A component's sign is arbitrary.
    return abs(float(spearmanr(lengths[known], values[known]).statistic))
