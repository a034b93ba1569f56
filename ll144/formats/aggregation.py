"""Saves memory on large inputs by merging identical rows into one row with a count.

Intake uses this from 10 MB of input on (`intake.sources.AGGREGATE_FROM_BYTES`). IDs make every row
different, but an audit needs them only to find repeats. So each ID is kept as an 8-byte hash and
its cell is replaced by a placeholder. If a hash recurs, the input is read a second time, and the
rows with that hash keep their real IDs. Two spellings of an ID, such as 001100 and 1100, have one
hash, so that intake can ask about them. A person's ID is treated in the same way, to find those who
applied more than once.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ll144.formats.model import LINE, ROWS

UNIQUE_ID_PLACEHOLDER = "\t"
"""The placeholder for an ID that no other row has. No trimmed cell can be this."""

TRIAL_ROWS = 1_000_000
"""Merging is tried on at least this many rows."""
# Past this share of different rows, as with continuous scores, merging costs more than it saves.
_MAX_DISTINCT_SHARE = 0.5
_FEW_VALUES = 0.1
_ROWS_AT_ONCE = 1 << 18
_PROBES = 4

Hashes = NDArray[np.uint64]


def loose_hashes(frame: pl.DataFrame, columns: Sequence[str]) -> pl.Series:
    """A hash of each row's `columns` that ignores letter case, leading zeros and a final ".0"."""

    def loose(text: pl.Series) -> pl.Series:
        text = text.cast(pl.String)
        # Most IDs are numbers with none of these, and testing for each is quicker than removing it.
        if text.filter(text.str.ends_with("0")).str.contains(".", literal=True).any():
            text = text.str.replace(r"\.0+$", "")
        if text.str.starts_with("0").any():
            text = text.str.strip_chars_start("0")
        return text.str.to_lowercase()

    return pl.DataFrame([loose(frame[column]) for column in dict.fromkeys(columns)]).hash_rows()


@dataclass(frozen=True)
class RowKeys:
    """The columns that identify a row, and the hashes seen of them, over one or more tables."""

    columns: tuple[str, ...] = ()
    id_only_columns: tuple[str, ...] = ()
    """The key columns that serve no other purpose, so a placeholder can replace their values."""
    recurring: Hashes | None = None
    """The hashes that the first read saw more than once. Their rows keep their IDs."""
    seen: list[Hashes] = field(default_factory=list)
    person: str = ""
    """A column of IDs that may recur under different keys. It may be one of `columns`."""
    blanks: tuple[str, ...] = ("",)
    """The spellings of no ID. They are kept as written, and rows that have them may be merged."""
    is_listed: Callable[[pl.Expr], pl.Expr] | None = None
    """Picks out IDs to keep even if they occur once, as those that the user says are nobody's."""

    def renamed(self, names: Mapping[str, str]) -> "RowKeys":
        columns, dispensable = (
            tuple(names[column] for column in group)
            for group in (self.columns, self.id_only_columns)
        )
        person = self.person and names[self.person]
        return replace(self, columns=columns, id_only_columns=dispensable, person=person)

    @property
    def replaceable(self) -> tuple[str, ...]:
        """The columns in which the placeholder may stand."""
        return tuple(dict.fromkeys(filter(None, (*self.id_only_columns, self.person))))

    def without_unique_ids(self, frame: pl.DataFrame) -> tuple[pl.DataFrame, pl.Series]:
        """`frame` with null for each ID that is not blank, listed or recurring.

        A column with no ID left is dropped. The series says which rows keep a key, and so must
        not be merged. A first read records hashes.
        """
        blank = keyed = pl.repeat(False, len(frame), eager=True)
        if self.id_only_columns:
            first = frame[self.columns[0]]
            blank = first.is_in(self.blanks)
            # A key that starts with the person recurs only where the person does.
            if self.person != first.name:
                keyed = self._recurs(loose_hashes(frame, self.columns).to_numpy(), blank)
            if self.is_listed:
                keyed |= frame.select(self.is_listed(pl.col(first.name))).to_series() & ~blank
        kept = {}
        if self.person:
            # Inverted, so that application 7 is no repeat of person 7.
            hashes = ~loose_hashes(frame, [self.person]).to_numpy()
            keyed |= self._recurs(hashes, frame[self.person].is_in(self.blanks))
            kept[self.person] = keyed
        kept |= dict.fromkeys(self.id_only_columns, blank | keyed)
        frame = frame.drop(name for name, own in kept.items() if not own.any()).with_columns(
            pl.when(own).then(name).alias(name) for name, own in kept.items() if own.any()
        )
        return frame, keyed & ~blank & bool(self.id_only_columns)

    def _recurs(self, hashes: Hashes, blank: pl.Series) -> pl.Series:
        """Whether the first read saw each of `hashes` twice. In that read, it records them."""
        if self.recurring is None:
            self.seen.append(hashes[~blank.to_numpy()] if blank.any() else hashes)
            return pl.repeat(False, len(hashes), eager=True)
        nearest = np.searchsorted(self.recurring, hashes) % len(self.recurring)
        return pl.Series(self.recurring[nearest] == hashes) & ~blank

    def repeated(self) -> Hashes:
        """The hashes seen more than once, sorted. It empties `seen` as it goes, to save memory."""
        hashes = np.empty(sum(map(len, self.seen)), np.uint64)
        end = len(hashes)
        while self.seen:
            part = self.seen.pop()
            hashes[end - len(part) : end] = part
            end -= len(part)
        hashes.sort()
        return np.unique(hashes[1:][hashes[1:] == hashes[:-1]])


class RowAggregator:
    """Takes a table's rows a batch at a time, and merges the identical ones."""

    def __init__(self, keys: RowKeys) -> None:
        self._keys = keys
        self._distinct: _DistinctRows | None = _DistinctRows(self._keys.replaceable)
        """None once merging has proved not to be worth it."""
        self._columns: list[str] = []
        self._categorical: list[str] = []
        self._done: list[pl.DataFrame] = []
        self._waiting: list[pl.DataFrame] = []
        self._kept_separate: list[pl.DataFrame] = []

    def add(self, frame: pl.DataFrame, doubtful: Sequence[int], last_from: int) -> None:
        """Add a batch of rows.

        The `doubtful` lines, and those from `last_from` on, may yet prove to be totals or footers.
        They are not merged, and neither are rows whose key recurs.
        """
        self._columns = frame.columns
        frame, apart = self._keys.without_unique_ids(frame)
        if doubtful:
            apart |= frame[LINE].is_in(pl.Series(doubtful, dtype=pl.UInt32).implode())
        if apart.any():
            self._kept_separate.append(frame.filter(apart))
            frame = frame.filter(~apart)
        parts, self._waiting = [*self._waiting, frame], []
        for part in parts:
            ready = part[LINE].search_sorted(last_from)
            for rows in part[:ready].iter_slices(min(_ROWS_AT_ONCE, TRIAL_ROWS)):
                self._take(rows)
            if ready < len(part) or part is frame:
                self._waiting.append(part[ready:])

    def rows(self) -> pl.DataFrame:
        """Every row so far, in order. A merged row has the line number of its first occurrence."""
        merged = [self._distinct.rows()] if self._distinct and self._distinct.taken else []
        parts = (*self._done, *merged, *self._kept_separate, *self._waiting)
        frame = pl.concat(map(self._as_stored, parts), rechunk=False)
        return frame if frame[LINE].is_sorted() else frame.sort(LINE)

    def _take(self, rows: pl.DataFrame) -> None:
        if (distinct := self._distinct) is None:
            self._done.append(self._as_stored(rows))
            return
        distinct.add(rows)
        if distinct.count > _MAX_DISTINCT_SHARE * max(distinct.taken, TRIAL_ROWS):
            merged = distinct.rows()
            few = _FEW_VALUES * len(merged)
            many = [column.name for column in merged if column.hash().n_unique() >= few]
            self._categorical = [name for name in self._columns if name not in (LINE, *many)]
            self._done.append(self._as_stored(merged))
            self._distinct = None
        elif distinct.is_full:
            self._done.append(distinct.rows())
            self._distinct = _DistinctRows(self._keys.replaceable)

    def _as_stored(self, rows: pl.DataFrame) -> pl.DataFrame:
        def cells(name: str) -> pl.Expr:
            kind = pl.Categorical if name in self._categorical else pl.String
            if name not in rows.columns:
                return pl.lit(UNIQUE_ID_PLACEHOLDER, kind).alias(name)
            return pl.col(name).fill_null(UNIQUE_ID_PLACEHOLDER).cast(kind)

        sizes = pl.col(ROWS) if ROWS in rows.columns else pl.lit(1, pl.UInt32).alias(ROWS)
        return rows.select(LINE, *map(cells, self._columns[1:]), sizes)


class _DistinctRows:
    """The first of each set of identical rows, and the set's size.

    Rows count as identical when 128 bits of hash agree. Looking those up in a table of our own,
    which lasts from batch to batch, takes a fraction of the time of grouping their text. A row that
    finds no slot is merely left unmerged.
    """

    def __init__(self, ids: Sequence[str]) -> None:
        self._ids = ids
        self.count = self.taken = 0
        self._room = 2 * TRIAL_ROWS
        # A slot holds the number of a distinct row. They count from 1, and 0 is a free slot.
        self._slots = np.zeros(1 << (3 * self._room).bit_length(), np.uint32)
        self._hashes = np.zeros((2, self._room + TRIAL_ROWS + 1), np.uint64)
        self._sizes = np.zeros(self._hashes.shape[1], np.int64)
        self._firsts: list[pl.DataFrame] = []

    @property
    def is_full(self) -> bool:
        return self.count >= self._room

    def add(self, frame: pl.DataFrame) -> None:
        """Add at most TRIAL_ROWS rows to a table that is not full."""
        self.taken += len(frame)
        first, second = (self._hashed(frame, seed) for seed in (1, 2))
        rows, new = np.arange(len(frame)), []
        for probe in range(_PROBES):
            slots = (first >> np.uint64(10 * probe)).view(np.int64) & (len(self._slots) - 1)
            numbers = self._slots.take(slots).astype(np.intp)
            if len(free := np.flatnonzero(numbers == 0)):
                earliest = free[self._earliest(slots[free])]
                self._slots[slots[earliest]] = self._enter(first[earliest], second[earliest])
                numbers[free] = self._slots[slots[free]]
                new.append(rows[earliest])
            known = self._hashes[0].take(numbers), self._hashes[1].take(numbers)
            others = np.flatnonzero((known[0] != first) | (known[1] != second))
            numbers[others] = 0
            np.add.at(self._sizes, numbers, 1)
            rows, first, second = rows[others], first[others], second[others]
            if not len(rows):
                break
        self._sizes[self._enter(first, second)] = 1
        if len(firsts := np.concatenate([*new, rows])):
            # The text is copied, or each of these rows would keep its whole batch in memory.
            self._firsts.append(frame[firsts].with_columns(pl.exclude(LINE) + ""))

    def rows(self) -> pl.DataFrame:
        sizes = pl.Series(ROWS, self._sizes[1 : self.count + 1].astype(np.uint32))
        firsts = pl.concat(self._firsts, how="diagonal", rechunk=True)
        return firsts.with_columns(sizes).sort(LINE)

    def _hashed(self, frame: pl.DataFrame, seed: int) -> Hashes:
        """A null ID adds nothing, so a batch that lacks its column gives the same hashes."""
        cells = [column for column in frame if column.name not in (LINE, *self._ids)]
        hashes = pl.DataFrame(cells).hash_rows(seed) if cells else None
        found = np.zeros(len(frame), np.uint64) if hashes is None else hashes.to_numpy()
        for at, name in enumerate(self._ids, 1):
            if name in frame.columns:
                ids = frame[name]
                found = found ^ ids.hash(seed + 2 * at).to_numpy() * ids.is_not_null().to_numpy()
        return found

    def _earliest(self, free: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Which of the rows that want these `free` slots is the first to want its own."""
        turns = np.arange(len(free), 0, -1, dtype=np.uint32)
        np.maximum.at(self._slots, free, turns)
        return np.asarray(self._slots[free] == turns)

    def _enter(self, first: Hashes, second: Hashes) -> NDArray[np.intp]:
        """Record the hashes of some new rows, and return their numbers."""
        start, self.count = self.count + 1, self.count + len(first)
        self._hashes[:, start : self.count + 1] = first, second
        return np.arange(start, self.count + 1)
