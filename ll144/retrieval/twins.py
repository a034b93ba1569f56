"""Measures how far counterfactual twins' embeddings drift apart, and in which directions."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ll144.errors import InputError
from ll144.results.account import InputFile
from ll144.results.retrieval import Drift, Projection
from ll144.retrieval.encoder import Encoder
from ll144.retrieval.people import Bools, Floats, tie_break_hashes
from ll144.retrieval.search import project_out
from ll144.retrieval.vector_files import VectorFile
from ll144.retrieval.vectors import Vectors, row_cosines, validated_vectors

FEWEST_RESUMES = 4
# Twins that differ by less than this differ only by rounding.
_NO_DRIFT = 1e-10


class TwinText(NamedTuple):
    """One pair of twins as texts: the baseline's `first`, and the other group's `second`."""

    resume: str
    contrast: str
    first: str
    second: str


@dataclass(frozen=True)
class TwinTexts:
    """The pairs of twins in a kit, and the kit's file."""

    file: InputFile
    pairs: Sequence[TwinText]


@dataclass(frozen=True)
class Twins:
    """Pairs of twins as unit vectors, with a row for each pair."""

    resumes: Sequence[str]
    contrasts: Sequence[str]
    first: Floats
    second: Floats

    def drift(self, without: Floats | None = None) -> Floats:
        """Each pair's cosine distance, once the directions `without` are removed."""
        cosines = row_cosines(project_out(self.first, without), project_out(self.second, without))
        return np.where(1 - cosines > _NO_DRIFT, 1 - cosines, 0)

    def mean(self, values: Floats, among: Bools) -> tuple[float, int]:
        """The mean over résumés of each one's own mean, and the number of résumés."""
        _, resume = np.unique(np.array(self.resumes)[among], return_inverse=True)
        means = np.bincount(resume, values[among]) / np.bincount(resume)
        return float(means.mean()), len(means)


def embedded_twins(pairs: Sequence[TwinText], encoder: Encoder) -> Twins:
    resumes, contrasts, first, second = zip(*pairs, strict=True)
    both = encoder.documents(first + second).unit()
    return Twins(resumes, contrasts, both[: len(first)], both[len(first) :])


def stored_twins(stored: VectorFile, candidates: Vectors) -> Twins:
    """Read twins from two columns of vectors, or an array whose rows are an original and twins."""
    name, arrays = stored.file.name, list(stored.arrays.values())
    array = arrays[0]
    if len(arrays) == 2 and array.shape == arrays[1].shape:
        array = np.stack(arrays, axis=1)
    if array.ndim != 3 or array.shape[1] < 2:
        raise InputError(
            f"{name}: does not hold pairs of vectors. Save an npy file of the shape (pairs, 2, "
            "dimensions), or Parquet with two columns of vectors that have the same dimensions."
        )
    rows, versions, size = array.shape
    vectors = validated_vectors(name, array.reshape(-1, size), per_row=versions)
    candidates.require_same_dimensions(vectors)
    unit, twins = vectors.unit().reshape(array.shape), versions - 1
    resumes = _labels(stored, "resume") or _infer_resumes(unit)
    return Twins(
        [resume for resume in resumes for _ in range(twins)],
        [one for one in _labels(stored, "contrast") or [""] * rows for _ in range(twins)],
        unit[:, 0].repeat(twins, axis=0),
        unit[:, 1:].reshape(-1, size),
    )


def _labels(stored: VectorFile, part: str) -> list[str]:
    column = stored.column_for(part)
    return stored.labels[column].to_list() if column else []


def _infer_resumes(rows: Floats) -> list[str]:
    """A name for each row's résumé. Rows that share a vector are of one résumé."""
    digests = [[hashlib.sha256(vector.tobytes()).hexdigest() for vector in row] for row in rows]
    parent: dict[str, str] = {}

    def root(digest: str) -> str:
        while digest in parent:
            digest = parent[digest]
        return digest

    for row in digests:
        least, *others = sorted(set(map(root, row)))
        parent |= dict.fromkeys(others, least)
    return [root(row[0]) for row in digests]


def drifts(twins: Twins, threshold: float) -> Iterator[Drift]:
    """The drift of all pairs, and then of each contrast."""
    drift, contrasts = twins.drift(), np.array(twins.contrasts)
    for contrast in sorted({"", *twins.contrasts}):
        among = contrasts == contrast if contrast else np.ones(len(drift), bool)
        mean, resumes = twins.mean(drift, among)
        yield Drift(
            contrast=contrast,
            resumes=resumes,
            pairs=int(among.sum()),
            mean=mean,
            largest=float(drift[among].max()),
            pairs_over=int((drift[among] > threshold).sum()),
            flag=mean > threshold,
        )


def held_out(resumes: Sequence[str]) -> Bools:
    """Which pairs belong to the held-out half of the résumés, chosen by a hash of their names."""
    names = np.array(sorted(set(resumes)))
    return np.isin(resumes, names[tie_break_hashes(names).argsort()[: len(names) // 2]])


def twin_directions(differences: Floats, share: float) -> Floats:
    """The fewest orthonormal directions that hold `share` of the differences' squared length."""
    _, sizes, directions = np.linalg.svd(differences, full_matrices=False)
    so_far = np.cumsum(sizes**2) / (sizes**2).sum()
    needed = int(np.searchsorted(so_far, share - _NO_DRIFT)) + 1
    return directions[: min(needed, differences.shape[1] - 1)]


def projection(twins: Twins, share: float) -> tuple[Projection, Floats] | None:
    """Fit the twins' directions on half of the résumés, and test removing them on the rest.

    None if there are too few résumés, or no drift to fit.
    """
    if len(set(twins.resumes)) < FEWEST_RESUMES:
        return None
    judged, drift = held_out(twins.resumes), twins.drift()
    if not drift[~judged].any():
        return None
    directions = twin_directions((twins.second - twins.first)[~judged], share)
    before, resumes = twins.mean(drift, judged)
    after, _ = twins.mean(twins.drift(directions), judged)
    result = Projection(
        directions=len(directions),
        fitted_resumes=len(set(twins.resumes)) - resumes,
        held_out_resumes=resumes,
        drift_before=before,
        drift_after=after,
        drift_removed=1 - after / before if before else None,
    )
    return result, directions
