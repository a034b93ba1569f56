"""Turns the cells of one sheet into a table, for every kind of workbook alike."""

import functools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import polars as pl

from ll144.errors import quoted
from ll144.formats.cache import NO_CACHE, FileCache, KeyedBatches
from ll144.formats.cells import check_cells, check_implied_rows, check_width, field_too_long
from ll144.formats.header import find_header
from ll144.formats.limits import MAX_COLUMNS, MAX_FIELD_LENGTH, MAX_TITLE_ROWS
from ll144.formats.model import LINE, Batch, RawRecord, RawTable, ReadOptions
from ll144.formats.sheet_cells import FilledCells, Indices, MergedRange, SheetContent, SheetRow
from ll144.progress import ROWS_A_REPORT, report_progress

_GOES_ON = re.compile(r"\b(continued|cont'd|page \d+)\b", re.IGNORECASE)
_CELLS_A_PART = 200_000


@dataclass(frozen=True)
class InputSheet:
    """One sheet of a workbook. `content` reads its rows and merged ranges on demand."""

    name: str
    hidden: bool
    content: Callable[[], Iterable[SheetRow | MergedRange]]
    in_bulk: Callable[[], SheetContent] | None = None
    """The same content, where the format has a faster way to read all of it."""
    cache: FileCache = NO_CACHE

    def whole(self) -> SheetContent:
        return (self.in_bulk or self.content)()


class _Grid(NamedTuple):
    """The cells of a whole sheet."""

    cells: FilledCells
    lines: Indices
    """The rows that hold something."""
    merges: list[MergedRange]
    merged_rows: dict[int, list[str]]
    """By line, the rows that a merged cell covers. They stand in for those in `cells`."""

    def first_rows(self, count: int) -> list[RawRecord]:
        rows = self.rows_up_to(self.lines[:count].max(initial=0))
        return [RawRecord(line, tuple(cells)) for line, cells in rows.items()]

    def rows_up_to(self, last: int) -> dict[int, list[str]]:
        rows = self.cells.up_to(last).rows()
        return {line: self.merged_rows.get(line, cells) for line, cells in rows.items()}


def cached_sheets(
    cache: FileCache, options: ReadOptions, load: Callable[[ReadOptions], Sequence[InputSheet]]
) -> Sequence[InputSheet]:
    """The sheets of `load`, which is not called until something is needed that `cache` lacks."""
    if not cache.store:
        return load(options)
    loaded: list[InputSheet] = []

    def outline(options: ReadOptions) -> tuple[object, list[tuple[str, bool]]]:
        loaded.extend(load(options))
        # Which tables of a web page are sheets depends on the options, so each list has a key.
        return object(), [(sheet.name, sheet.hidden) for sheet in loaded]

    def sheet(at: int) -> InputSheet:
        if not loaded:
            loaded.extend(load(options))
        return loaded[at]

    def deferred(at: int, name: str, hidden: bool) -> InputSheet:
        content, whole = (lambda: sheet(at).content()), (lambda: sheet(at).whole())
        return InputSheet(name, hidden, content, whole, cache.within(key, at))

    key, sheets = cache.remember_for("sheets", options, outline)
    return [deferred(at, name, hidden) for at, (name, hidden) in enumerate(sheets)]


def sheet_name(name: str, sheet: str | None) -> str:
    """A file's name for messages, with its sheet if it has one."""
    return name if sheet is None else f"{name}, sheet {quoted(sheet)}"


def read_grid(
    name: str,
    kind: str,
    place: str,
    content: Callable[[], SheetContent],
    options: ReadOptions,
    continuing: RawTable | None = None,
    cache: FileCache = NO_CACHE,
) -> RawTable:
    """Build a table from rows of cells: fill in merged cells and find the header.

    Rows that are `continuing` another table have no header of their own, and take that one's.
    """
    # Where the cache has both the first rows and the table under this header, nothing is loaded.
    grid = functools.cache(lambda: _load(name, place, content()))
    header_line = options.header_line or 0
    depth = 2 * MAX_TITLE_ROWS + max(header_line, MAX_TITLE_ROWS)
    head = cache.remember(("first rows", depth), lambda: grid().first_rows(depth))
    head = head[: 2 * MAX_TITLE_ROWS + sum(row.line < header_line for row in head)]
    if continuing:
        titles = list(takewhile(lambda row: is_page_title(row, continuing.above), head))
        header = RawRecord(titles[-1].line if titles else 0, continuing.header)
        first_line = header.line + 1
    else:
        header = find_header(name, place, head, options)
        first_line = header.line
        kind += f", header on {place} {header.line:,}" if header.line > 1 else ""
    cache = cache.within(header, first_line)
    table = cache.remember(
        "table", lambda: _table_under(name, place, header, first_line, grid(), cache)
    )
    return replace(table, description=kind, is_part=continuing is not None)


def _table_under(
    name: str, place: str, header: RawRecord, first_line: int, grid: _Grid, cache: FileCache
) -> RawTable:
    for merge in grid.merges:
        if merge.rows.start > header.line and len(merge.columns) > 1:
            _fill_merged(grid.merged_rows, merge.rows, merge.columns)
    above = grid.rows_up_to(first_line - 1)
    under = slice(len(grid.cells.up_to(header.line).lines), None)
    stored = cells = grid.cells.where(under)
    if merged := [SheetRow(*row) for row in grid.merged_rows.items() if row[0] > header.line]:
        others = cells.where(~np.isin(cells.lines, [row.line for row in merged]))
        cells = FilledCells.joined([others, FilledCells.of_rows(merged)])
    batch = _batch(name, place, header, grid.lines[grid.lines > header.line], cells)
    width = batch.frame.width - 1
    return RawTable(
        "",
        place,
        (*header.cells, *[""] * width)[:width],
        KeyedBatches(cache.loaded(batch), cache),
        tuple(RawRecord(line, tuple(above.get(line, ()))) for line in range(1, first_line)),
        _typed_columns(grid.cells, stored),
        hidden=frozenset(np.unique(stored.lines[stored.hidden]).tolist()),
    )


def _typed_columns(sheet: FilledCells, table: FilledCells) -> frozenset[int]:
    """The columns in which `table` has numbers that are stored as numbers.

    Among stored whole numbers, the point in the text "1.234" is still ambiguous.
    """

    def with_point(cells: FilledCells) -> Indices:
        return cells.columns.compress(cells.texts.str.contains(r"(?s)\..*\d$").to_numpy())

    typed = np.bincount(table.columns[table.numeric], minlength=MAX_COLUMNS) > 0
    ambiguous = np.zeros_like(typed)
    ambiguous[with_point(sheet.where(typed[sheet.columns] & ~sheet.numeric))] = True
    if ambiguous.any():
        ambiguous[with_point(sheet.where(ambiguous[sheet.columns] & sheet.numeric))] = False
    return frozenset(np.flatnonzero(typed & ~ambiguous).tolist())


def is_page_title(record: RawRecord, titles: Iterable[RawRecord]) -> bool:
    """Whether a row repeats one of `titles`, or says only that the table goes on."""
    if any(record.filled == title.filled for title in titles):
        return True
    return len(record.filled) == 1 and bool(_GOES_ON.search(record.filled[0]))


def _load(name: str, place: str, content: SheetContent) -> _Grid:
    """Read every cell, and fill merged cells downward. Filling across waits for the header."""
    parts, merges, lines = [], [], [np.zeros(0, np.int32)]
    width = height = size = merged = 0
    for item in _in_arrays(name, place, content):
        if isinstance(item, MergedRange):
            merges.append(item)
            check_cells(name, merged := merged + len(item.rows) + len(item.columns))
        elif len(ends := item.row_ends()):
            extents = item.columns[ends] + 1
            check_width(name, width := max(width, int(extents.max())))
            check_cells(name, size := size + int(extents.sum()))
            parts.append(item)
            lines.append(item.lines[ends])
            if (height := height + len(ends)) >= ROWS_A_REPORT:
                report_progress(f"Opening {name}: {height:,} rows")
    merges = [MergedRange(merge.rows, merge.columns[:width]) for merge in merges]
    check_cells(name, sum(len(merge.rows) * len(merge.columns) for merge in merges))
    check_implied_rows(name, (last := int(lines[-1][-1]) if height else 0) - height)
    merges = [MergedRange(range(r.start, min(r.stop, last + 1)), columns) for r, columns in merges]
    merges = [merge for merge in merges if merge.rows and merge.columns]
    cells = FilledCells.joined(parts)
    merged_rows = _covered(cells, merges).rows() if merges else {}
    for merge in merges:
        _fill_merged(merged_rows, merge.rows, merge.columns[:1])
    return _Grid(cells, np.concatenate(lines), merges, merged_rows)


def _in_arrays(name: str, place: str, content: SheetContent) -> Iterator[FilledCells | MergedRange]:
    rows: list[SheetRow] = []
    size = 0
    for item in content:
        if isinstance(item, SheetRow):
            if max(map(len, item.cells), default=0) > MAX_FIELD_LENGTH:
                raise field_too_long(name, f"{place} {item.line:,}")
            rows.append(item)
            size += len(item.cells)
        is_full = len(rows) >= ROWS_A_REPORT or size >= _CELLS_A_PART
        if is_full or (rows and isinstance(item, FilledCells)):
            yield FilledCells.of_rows(rows)
            rows, size = [], 0
        if not isinstance(item, SheetRow):
            yield item
    yield FilledCells.of_rows(rows)


def _covered(cells: FilledCells, merges: Sequence[MergedRange]) -> FilledCells:
    """The whole of each row that one of `merges` reaches."""
    starts, stops = np.sort([(merge.rows.start, merge.rows.stop) for merge in merges], axis=0).T
    started, stopped = (np.searchsorted(edges, cells.lines, "right") for edges in (starts, stops))
    return cells.where(started > stopped)


def _fill_merged(rows: dict[int, list[str]], lines: range, columns: range) -> None:
    """Copy a merged cell's value, which is stored once, to every row and column that it covers."""
    first = rows.get(lines.start, [])
    if not any(first[columns.start : columns.start + 1]):
        return
    value = first[columns.start]
    for line in lines:
        cells = rows.get(line, [])
        # With nothing beside it, it is a banner or a spacer, and no applicant.
        if any(cells[: columns.start]) or any(cells[columns.stop :]):
            cells += [""] * (columns.stop - len(cells))
            for at in columns:
                cells[at] = cells[at] or value


def _batch(name: str, place: str, header: RawRecord, lines: Indices, cells: FilledCells) -> Batch:
    # Unnamed columns that most rows fill are data. A few cells just past the last column are rows
    # that have shifted. Anything further out is a note in the margin.
    width, filled = header.extent, np.bincount(cells.columns)
    while width < len(filled) and filled[width] * 2 > len(lines):
        width += 1
    check_cells(name, len(lines) * width)
    shifted = cells.lines[cells.columns == width]
    rows = cells.where(np.isin(cells.lines, shifted)).rows() if len(shifted) else {}
    malformed_rows = tuple(
        RawRecord(
            line,
            tuple(rows[line]),
            f"{name}, {place} {line:,}: there is a value in column {width + 1}, which has no "
            "header, so the row's cells may have shifted. Fix the row, or give that column a "
            "header.",
        )
        for line in sorted(rows)
    )
    row_of = np.full(lines.max(initial=header.line) + 1, -1, np.int32)
    row_of[lines] = np.arange(len(lines))
    # Each place's index among the texts, whose last is a blank. The margin shares one column.
    texts = pl.concat([cells.texts, pl.Series([""])], rechunk=True)
    indices = np.full((width + 1, len(lines)), len(texts) - 1, np.uint32)
    places = np.minimum(cells.columns, width), row_of[cells.lines]
    indices[places] = np.arange(len(cells.lines), dtype=np.uint32)
    if len(shifted):
        kept = ~np.isin(lines, shifted)
        lines, indices = lines[kept], indices[:, kept]
    columns = [pl.Series(LINE, lines.astype(np.uint32))]
    for at in range(width):
        report_progress(f"Opening {name}: column {at + 1:,} of {width:,}")
        columns.append(texts.gather(indices[at]).alias(str(at)))
    blank = np.flatnonzero(row_of[header.line + 1 :] < 0) + header.line + 1
    return Batch(pl.DataFrame(columns), tuple(blank.tolist()), malformed_rows, trimmed=True)
