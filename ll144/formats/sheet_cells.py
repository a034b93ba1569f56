"""The cells of a sheet: a row at a time as most readers give them, and in arrays as they are kept.

Only filled cells are kept, each with its place, so a cell far from the others costs nothing more.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ll144.formats.cells import trim

Indices = NDArray[np.int32]
Flags = NDArray[np.bool_]


class SheetRow(NamedTuple):
    """A row that holds something. Rows count from 1 and columns from 0."""

    line: int
    cells: list[str]
    numeric: Sequence[int] = ()
    """The columns of the cells that are stored as numbers."""
    hidden: bool = False


class MergedRange(NamedTuple):
    """A range of merged cells."""

    rows: range
    columns: range


@dataclass(frozen=True)
class FilledCells:
    """Cells that hold trimmed text, a row after another and each row from the left."""

    lines: Indices
    columns: Indices
    texts: pl.Series
    numeric: Flags
    """Whether each is stored as a number."""
    hidden: Flags
    """Whether each is in a hidden row."""

    @classmethod
    def of_rows(cls, rows: Sequence[SheetRow]) -> "FilledCells":
        widths = np.array([len(row.cells) for row in rows], np.int32)
        starts = np.cumsum(widths) - widths
        texts = [trim(cell) for row in rows for cell in row.cells]
        numeric = np.zeros(len(texts), bool)
        counts = np.array([len(row.numeric) for row in rows], np.int32)
        numbers = np.fromiter(chain.from_iterable(row.numeric for row in rows), np.int32)
        numeric[numbers + starts.repeat(counts)] = True
        every = cls(
            np.array([row.line for row in rows], np.int32).repeat(widths),
            (np.arange(len(texts)) - starts.repeat(widths)).astype(np.int32),
            pl.Series(texts, dtype=pl.String),
            numeric,
            np.array([row.hidden for row in rows], bool).repeat(widths),
        )
        return every.where(np.fromiter(map(bool, texts), bool, len(texts)))

    @classmethod
    def joined(cls, parts: Iterable["FilledCells"]) -> "FilledCells":
        parts = list(parts) or [cls.of_rows([])]
        return cls(
            np.concatenate([part.lines for part in parts]),
            np.concatenate([part.columns for part in parts]),
            pl.concat([part.texts for part in parts], rechunk=True),
            np.concatenate([part.numeric for part in parts]),
            np.concatenate([part.hidden for part in parts]),
        )

    def where(self, keep: Flags | slice) -> "FilledCells":
        if not isinstance(keep, slice) and keep.all():
            return self
        texts = self.texts[keep] if isinstance(keep, slice) else self.texts.filter(pl.Series(keep))
        return FilledCells(
            self.lines[keep], self.columns[keep], texts, self.numeric[keep], self.hidden[keep]
        )

    def up_to(self, line: int) -> "FilledCells":
        return self.where(slice(int(np.searchsorted(self.lines, np.int32(line), "right"))))

    def row_ends(self) -> NDArray[np.intp]:
        """The index of each row's last cell."""
        return np.flatnonzero(np.diff(self.lines, append=np.int32(-1)))

    def rows(self) -> dict[int, list[str]]:
        """By line, each row's cells up to the last one that is filled."""
        rows: dict[int, list[str]] = {}
        cells = zip(self.lines.tolist(), self.columns.tolist(), self.texts.to_list(), strict=True)
        for line, column, text in cells:
            row = rows.setdefault(line, [])
            row += [""] * (column - len(row))
            row.append(text)
        return rows


SheetContent = Iterable[SheetRow | MergedRange | FilledCells]
