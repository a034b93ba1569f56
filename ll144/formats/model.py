"""The data types that the format readers share with each other and with intake."""

import io
from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Literal, Protocol

import polars as pl

from ll144.results.questions import Question

LINE = "\tline"
"""The column of line numbers. Headers are trimmed, so none starts with a tab."""

ROWS = "\trows"
"""In an aggregated table, the column that says how many input rows each row stands for."""

Reason = Literal["title", "blank", "repeated_header", "totals", "footer", "hidden"]


def _nothing_expected(_: str) -> bool:
    return False


@dataclass(frozen=True)
class ReadOptions:
    """The user's settings for reading a file. Any that is None is detected from the content."""

    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    hidden_rows: Literal["keep", "leave_out"] | None = None
    encoding: str | None = None
    separator: str | None = None
    header_line: int | None = None
    expected: Callable[[str], bool] = _nothing_expected
    """Whether a cell is a column name that the audit knows: evidence for finding the header."""
    config_table: tuple[str | int, ...] = ("input",)
    """The table of the config that an answer about sheets would change."""
    hidden_rows_table: tuple[str | int, ...] = ("input",)
    """Likewise, for an answer about hidden rows."""


@dataclass(frozen=True)
class SkippedRows:
    """Records that are not data, and why."""

    reason: Reason
    lines: tuple[int, ...]


@dataclass(frozen=True)
class Rows:
    """A table's data. Every record but the header is in `frame` or in `skipped`."""

    frame: pl.DataFrame
    """LINE, then each column as trimmed text: "" for a blank, never null.

    If it was aggregated it has ROWS too, and a column may be categorical.
    """
    skipped: tuple[SkippedRows, ...] = ()
    decimal: dict[str, str] = field(default_factory=dict)
    """The decimal mark of the columns that the source stores as numbers, not as text."""
    separator: str | None = None
    questions: tuple[Question, ...] = ()
    """What the file leaves in doubt, such as a total that is not the sum of its rows."""

    def sizes(self) -> pl.Series:
        """How many of the table's rows each row of `frame` stands for."""
        if ROWS in self.frame.columns:
            return self.frame[ROWS]
        return pl.repeat(1, len(self.frame), dtype=pl.UInt32, eager=True).alias(ROWS)


@dataclass(frozen=True)
class RawRecord:
    """One row as trimmed cells."""

    line: int
    cells: tuple[str, ...]
    fault: str = ""
    """Why it cannot be data: the message to stop with, unless it is a footer or a total."""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def extent(self) -> int:
        """The number of cells up to the last one that is filled."""
        return max((index + 1 for index, cell in enumerate(self.cells) if cell), default=0)


class UnparsedRows(Protocol):
    """The text of a batch's rows, which is parsed only as far as it is needed."""

    def columns(self, keys: Collection[str] | None) -> pl.DataFrame:
        """LINE and these columns of every row. None stands for all of them."""

    def rows(self, lines: pl.Series) -> pl.DataFrame:
        """LINE and every column of the rows on `lines`."""


@dataclass(frozen=True)
class Batch:
    """Consecutive records from under the header."""

    frame: pl.DataFrame
    """LINE, then the columns by position ("0", "1", …), of any type and not yet trimmed."""
    blank: tuple[int, ...] = ()
    """Lines that were left out of `frame` because they hold nothing."""
    malformed_rows: Iterable[RawRecord] = ()
    """Records that were left out of `frame` because they do not fit the header."""
    trimmed: bool = False
    """Known to hold only trimmed text and no null, which saves a pass over each column."""
    hinted: tuple[int, ...] | None = None
    """The only lines that have a word like "total", where that is known."""
    unparsed: UnparsedRows | None = None
    """Where `frame` lacks some columns, the way to them."""

    @property
    def may_hold_totals(self) -> bool:
        return self.hinted != ()

    def with_columns(self, keys: Collection[str]) -> "Batch":
        """This batch, with at least these columns in `frame`."""
        return replace(self, frame=self.unparsed.columns(keys)) if self.unparsed else self

    def parsed(self) -> "Batch":
        if not self.unparsed:
            return self
        return replace(self, frame=self.unparsed.columns(None), unparsed=None)

    def whole(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Some `rows` of `frame`, with every column."""
        return self.unparsed.rows(rows[LINE]) if self.unparsed else rows


@dataclass(frozen=True, eq=False)
class LoadedBatch:
    """The `batches` of a table that is in memory whole. Unlike a closure, it can be measured."""

    batch: Batch
    packed: bytes = b""
    """The rows, compressed, where `batch` leaves them out to save memory."""

    def __call__(self) -> Iterator[Batch]:
        if self.packed:
            return iter([replace(self.batch, frame=pl.read_ipc(self.packed))])
        return iter([self.batch])

    def compressed(self) -> "LoadedBatch":
        buffer = io.BytesIO()
        self.batch.frame.write_ipc(buffer, compression="zstd", compat_level=pl.CompatLevel.oldest())
        return LoadedBatch(replace(self.batch, frame=pl.DataFrame()), buffer.getvalue())


@dataclass(frozen=True)
class RawTable:
    """A format reader's output: the header, and a function that reads the rows in batches."""

    description: str
    place: str
    """What its LINE numbers count: "line", "row" or "record"."""
    header: tuple[str, ...]
    batches: Callable[[], Iterator[Batch]]
    above: tuple[RawRecord, ...] = ()
    """The titles and blank rows above the header."""
    typed: frozenset[int] = frozenset()
    """Positions of the columns whose numbers are stored as numbers."""
    separator: str | None = None
    sheet: str | None = None
    hidden: frozenset[int] = frozenset()
    """The lines that a spreadsheet does not show, as when a filter is on."""
    is_part: bool = False
    """Whether its table runs over several sheets, so that its totals may cover them all."""
    questions: tuple[Question, ...] = ()

    @contextmanager
    def reading(self, *, unparsed: bool = False) -> Iterator[Iterator[Batch]]:
        """The batches. Leaving the block early ends the reader's thread and closes its file.

        With `unparsed`, the caller has each batch parse the columns and rows that it needs.
        """
        lazy = getattr(self.batches, "unparsed", None) if unparsed else None
        batches = (lazy or self.batches)()
        try:
            yield batches
        finally:
            if isinstance(batches, Generator):
                batches.close()
