"""Holds the ranked people, each once, and counts them by demographic category."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ll144 import eeo1, law
from ll144.analysis.categories import category_of
from ll144.analysis.measures import measure_result
from ll144.config.method import Method
from ll144.results.impact import Measure, MeasureResult
from ll144.results.retrieval import GroupCount
from ll144.results.tally import Cells, Count, Group, Slice, Tally

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]

GROUPS = tuple(
    Group(sex, race)
    for sex in (*eeo1.SEXES, eeo1.NON_BINARY, eeo1.UNKNOWN)
    for race in (*eeo1.RACES, eeo1.UNKNOWN)
)


def tie_break_hashes(names: Iterable[str]) -> Ints:
    """A pseudo-random number for each name, the same on every run."""
    digests = b"".join(hashlib.sha256(name.encode()).digest()[:8] for name in names)
    return np.frombuffer(digests, "<i8").astype(np.int64)


def top_measure(depth: int) -> Measure:
    """The measure "selected in the top `depth`"."""
    return Measure(key=f"top_{depth}", kind="top", cutoff=depth)


def cells_of(counts: Iterable[GroupCount]) -> Cells:
    return {Group(c.sex, c.race): Count(c.people, c.selected) for c in counts}


@dataclass(frozen=True)
class RankedPeople:
    """Everyone ranked, as parallel arrays. Elsewhere in the package a person is an index here."""

    ids: pl.Series
    groups: Ints
    """Indices into GROUPS."""
    tables: tuple[str, ...]
    method: Method

    def __len__(self) -> int:
        return len(self.groups)

    @cached_property
    def tie_break_hashes(self) -> Ints:
        return tie_break_hashes(self.ids)

    @cached_property
    def categories(self) -> dict[str, Ints]:
        """For each table, each person's index among its categories; the unknown come last."""
        indices = {}
        for table in self.tables:
            keys = (*law.TABLES[table], eeo1.UNKNOWN)
            own = [category_of(group, table, self.method.known_on_both) for group in GROUPS]
            indices[table] = np.array([keys.index(key) for key in own])[self.groups]
        return indices

    def sums(self, table: str, who: Ints, weights: Floats | None = None) -> Floats:
        """How many of `who`, or how much of their weight, each category has, unknown included."""
        found = np.bincount(self.categories[table][who], weights, len(law.TABLES[table]) + 1)
        return found.astype(np.float64)

    def each_category(self, table: str, among: Ints) -> Iterator[tuple[str, Bools]]:
        """Each known category that has people among `among`, and which of those they are."""
        own = self.categories[table][among]
        for index, category in enumerate(law.TABLES[table]):
            if (inside := own == index).any():
                yield category, inside

    def count(self, ranked: Ints, selected: Ints) -> tuple[GroupCount, ...]:
        """For each group of sex and race, how many are among `ranked` and among `selected`."""
        everyone, chosen = (
            np.bincount(self.groups[who], minlength=len(GROUPS)).tolist()
            for who in (ranked, selected)
        )
        return tuple(
            GroupCount(sex=group.sex, race=group.race, people=people, selected=top)
            for group, people, top in zip(GROUPS, everyone, chosen, strict=True)
            if people
        )

    def impact(self, counts: Iterable[GroupCount], depth: int, segment: str = "") -> MeasureResult:
        """The impact tables of `counts`, computed as in the main audit."""
        part = Slice(top_measure(depth), segment, cells_of(counts))
        return measure_result(part, Tally(self.tables, part.cells, (part,)), self.method)
