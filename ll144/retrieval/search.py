"""Ranks the candidates for each query by exact cosine similarity.

Cosines are computed in single precision. Near-equal ones in a query's top are recomputed in double
precision, so equal vectors tie wherever they stand in the file.
"""

from dataclasses import dataclass

import numpy as np

from ll144.retrieval.people import Floats, Ints, RankedPeople
from ll144.retrieval.ranking import Top, top_of
from ll144.retrieval.vectors import Float32s, Vectors, row_cosines

# More than single precision can be off by in a cosine.
_FLOAT32_ERROR = 2e-6
_MIN_LENGTH = 1e-12


@dataclass(frozen=True)
class SearchResult:
    scores: Float32s
    """A row for each query, a column for each person."""
    tops: list[Top]


def search(
    candidates: Vectors,
    queries: Vectors,
    people: RankedPeople,
    reach: int,
    without: Floats | None = None,
) -> SearchResult:
    """Every cosine and each query's top, once the orthonormal rows of `without` are removed."""
    unit_queries = project_out(queries.unit(), without)
    unit_queries /= np.maximum(np.linalg.norm(unit_queries, axis=1, keepdims=True), _MIN_LENGTH)
    queries32 = unit_queries.astype(np.float32)
    scores = np.empty((len(queries), len(candidates)), np.float32)
    for rows, block in candidates.blocks():
        lengths = candidates.lengths[rows]
        if without is not None:
            left = project_out(block, without.astype(np.float32))
            lengths = np.maximum(np.sqrt(np.einsum("ij,ij->i", left, left)), _MIN_LENGTH * lengths)
        np.divide(queries32 @ block.T, lengths, out=scores[:, rows])
    everyone, tops = np.arange(len(candidates)), []
    for query, row in zip(unit_queries, scores, strict=True):
        at = np.flatnonzero(row >= np.partition(row, -reach)[-reach] - _FLOAT32_ERROR)
        ranking_score = row[at].astype(np.float64)
        # A matrix product rounds a row differently by its position, which would split true ties.
        close = _near_ties(ranking_score)
        ranking_score[close] = row_cosines(
            project_out(candidates.unit(at[close]), without), query[np.newaxis]
        )
        row[at] = ranking_score
        tops.append(top_of(at, ranking_score, everyone, people, reach))
    return SearchResult(scores, tops)


def project_out(vectors: Floats, directions: Floats | None) -> Floats:
    """`vectors` without their parts along the orthonormal rows of `directions`."""
    return vectors if directions is None else vectors - (vectors @ directions.T) @ directions


def _near_ties(scores: Floats) -> Ints:
    """Which scores are too near another for single precision to order them."""
    order = scores.argsort()
    near = np.diff(scores[order]) < _FLOAT32_ERROR
    return np.asarray(order[np.append(near, False) | np.append(False, near)])
