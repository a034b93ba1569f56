"""Finds scores that are on two scales, such as 0 to 1 and 0 to 100, across files or in one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import exp, lgamma

import polars as pl

_TOPS = (1, 5, 10, 100, 1000)
_FEW_ROWS = 5
_BY_CHANCE = 0.0005


@dataclass(frozen=True)
class FileScale:
    """How the scores of one file are spread."""

    file: str
    rows: int
    least: float
    most: float
    up_to: dict[int, int]
    """For the top of each usual scale, how many rows are no higher."""

    @property
    def top(self) -> int:
        """The top of the smallest usual scale that holds nearly all of the scores; 0 if none."""
        return next((top for top in _TOPS if self.up_to[top] >= 0.95 * self.rows), 0)


def file_scale(file: str, scores: pl.Series, sizes: pl.Series) -> FileScale | None:
    """The spread of `scores`, each of which stands for its number of rows. None if all are null."""
    rows, least, most = int(sizes.filter(scores.is_not_null()).sum()), scores.min(), scores.max()
    if not (rows and isinstance(least, int | float) and isinstance(most, int | float)):
        return None
    up_to = {top: int(sizes.filter(scores <= top).sum()) if top < most else rows for top in _TOPS}
    return FileScale(file, rows, least, most, up_to)


def mismatched_scales(scales: Sequence[FileScale]) -> Iterator[tuple[FileScale, FileScale]]:
    """Each file that is on a smaller scale than another, with the largest such other."""
    for small in scales:
        if larger := [large for large in scales if _is_smaller(small, large)]:
            yield small, max(larger, key=lambda large: (large.top or large.most, large.rows))


def _is_smaller(small: FileScale, large: FileScale) -> bool:
    if not small.top or small.most == 0 or 0 < large.top <= small.top:
        return False
    within = large.up_to[small.top]
    # Files of the rejected and of the selected divide one scale of 10 between them.
    if large.top == 2 * small.top and within < 0.1 * large.rows:
        return False
    # The chance that the high scores would divide between the files like this, on one scale.
    high_in_large, high_in_small = large.rows - within, small.rows - small.up_to[small.top]
    chance = exp(
        _log_ways(large.rows, high_in_large)
        + _log_ways(small.rows, high_in_small)
        - _log_ways(large.rows + small.rows, high_in_large + high_in_small)
    )
    return within <= 0.7 * large.rows and chance < _BY_CHANCE


def _log_ways(among: int, chosen: int) -> float:
    return lgamma(among + 1) - lgamma(chosen + 1) - lgamma(among - chosen + 1)


def inner_scale(scores: pl.Series, sizes: pl.Series) -> int:
    """The top of a smaller scale that some of one file's scores are on; 0 if there is none.

    Such scores crowd up to that top and then stop. Scores that are merely low thin out slowly.
    """
    if (scores < 0).any():
        return 0

    def rows(above: float, up_to: float) -> int:
        return int(sizes.filter((scores > above) & (scores <= up_to)).sum())

    for top in _TOPS[:3]:
        upper_half, just_over = rows(top / 2, top), rows(top, 2 * top)
        if upper_half < 5 * (just_over + 0.5):
            continue
        low, high = rows(0, top), rows(2 * top, float("inf"))
        varied = scores.filter((scores > 0) & (scores <= top)).n_unique() >= 3
        # Where nothing lies between shares and percentages, a few of them are enough.
        few = 3 if top == 1 and not rows(1, 10) else _FEW_ROWS
        if varied and min(low, high) >= max(few, 3 * just_over) and 4 * upper_half >= low:
            return top
    return 0


def usual_top(most: float) -> int:
    """The top of the smallest usual scale that holds `most`; 0 if none does."""
    return next((top for top in _TOPS if most <= top), 0)
