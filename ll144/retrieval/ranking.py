"""Represents one query's ranking, and finds its top.

The rule for ties: whoever is tied with the person in the last place is selected too. It looks
only at scores, so neither the order of rows nor anyone's ID can decide who is in.
"""

from dataclasses import dataclass

import numpy as np

from ll144.retrieval.people import Bools, Floats, Ints, RankedPeople


@dataclass(frozen=True)
class Top:
    """The top of a ranking in order, down to some depth and including all who are tied there."""

    people: Ints
    """Ties are ordered by a hash of the ID. Only the what-ifs depend on that order."""
    first: Ints
    last: Ints
    """The first and the last rank of each one's tie."""
    at: Ints
    """Each one's index in the query's `members`."""

    def size(self, depth: int) -> int:
        """How many a cut at `depth` selects."""
        return int(np.searchsorted(self.first, depth, side="right"))

    def selected(self, depth: int) -> Ints:
        return self.people[: self.size(depth)]

    def weights(self, depth: int) -> Floats:
        """1 ÷ log₂(1 + rank) for the selected, zero past `depth`. A tie shares its ranks' sum."""
        size = self.size(depth)
        so_far = np.concatenate([[0], np.cumsum(1 / np.log2(np.arange(2, depth + 2)))])
        first, last = self.first[:size], self.last[:size]
        return np.asarray(
            (so_far[np.minimum(last, depth)] - so_far[first - 1]) / (last - first + 1)
        )


@dataclass(frozen=True)
class RankedQuery:
    """One query's pool, scores and top."""

    name: str
    """Empty where the input has one query and no name for it."""
    members: Ints
    """The pool: everyone whom the query could have returned."""
    qualified: Bools | None
    """For each member."""
    top: Top
    scores: Floats | None
    """For each member, as the tool gave them; NaN where it gave none."""


def top_of(at: Ints, ranking_score: Floats, members: Ints, people: RankedPeople, reach: int) -> Top:
    """The top `reach`, with ties, of the members at indices `at`. A higher score ranks higher."""
    if len(ranking_score) > reach:
        inside = ranking_score >= np.partition(ranking_score, -reach)[-reach]
        at, ranking_score = at[inside], ranking_score[inside]
    order = np.argsort(-ranking_score)
    rising = -ranking_score[order]
    if (rising[1:] == rising[:-1]).any():
        order = np.lexsort((people.tie_break_hashes[members[at]], -ranking_score))
    first, last = np.searchsorted(rising, rising), np.searchsorted(rising, rising, side="right")
    return Top(members[at[order]], first + 1, last, at[order])
