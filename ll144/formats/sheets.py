"""Turns the cells of one sheet into a table, for every kind of workbook alike."""

import functools
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple

import polars as pl

from ll144.errors import quoted
from ll144.formats.cache import NO_CACHE, FileCache, KeyedBatches
from ll144.formats.cells import check_cells, check_implied_rows, check_width, field_too_long, trim
from ll144.formats.header import find_header
from ll144.formats.limits import MAX_FIELD_LENGTH, MAX_TITLE_ROWS
from ll144.formats.model import LINE, Batch, RawRecord, RawTable, ReadOptions
from ll144.progress import ROWS_A_REPORT, report_progress

_GOES_ON = re.compile(r"\b(continued|cont'd|page \d+)\b", re.IGNORECASE)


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
class InputSheet:
    """One sheet of a workbook. `content` reads its rows and merged ranges on demand."""

    name: str
    hidden: bool
    content: Callable[[], Iterable[SheetRow | MergedRange]]
    cache: FileCache = NO_CACHE


class _Grid(NamedTuple):
    """The cells of a whole sheet."""

    rows: dict[int, list[str]]
    """By line."""
    merges: list[MergedRange]
    numeric: dict[int, int]
    """Each column's last line with a number."""
    hidden: list[int]

    def first_rows(self, count: int) -> list[RawRecord]:
        return [RawRecord(line, tuple(self.rows[line])) for line in sorted(self.rows)[:count]]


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

    def content(at: int) -> Iterable[SheetRow | MergedRange]:
        if not loaded:
            loaded.extend(load(options))
        return loaded[at].content()

    key, sheets = cache.remember_for("sheets", options, outline)
    return [
        InputSheet(name, hidden, functools.partial(content, at), cache.within(key, at))
        for at, (name, hidden) in enumerate(sheets)
    ]


def sheet_name(name: str, sheet: str | None) -> str:
    """A file's name for messages, with its sheet if it has one."""
    return name if sheet is None else f"{name}, sheet {quoted(sheet)}"


def read_grid(
    name: str,
    kind: str,
    place: str,
    content: Callable[[], Iterable[SheetRow | MergedRange]],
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
    rows, merges, numeric, hidden = grid
    for merge in merges:
        if merge.rows.start > header.line and len(merge.columns) > 1:
            _fill_merged(rows, merge.rows, merge.columns)
    lines = [line for line in sorted(rows) if line > header.line]
    batch = _batch(name, place, header, lines, rows)
    width = batch.frame.width - 1
    return RawTable(
        "",
        place,
        (*header.cells, *[""] * width)[:width],
        KeyedBatches(cache.loaded(batch), cache),
        tuple(RawRecord(line, tuple(rows.get(line, ()))) for line in range(1, first_line)),
        frozenset(at for at, line in numeric.items() if line > header.line),
        hidden=frozenset(line for line in hidden if line > header.line),
    )


def is_page_title(record: RawRecord, titles: Iterable[RawRecord]) -> bool:
    """Whether a row repeats one of `titles`, or says only that the table goes on."""
    if any(record.filled == title.filled for title in titles):
        return True
    return len(record.filled) == 1 and bool(_GOES_ON.search(record.filled[0]))


def _load(name: str, place: str, content: Iterable[SheetRow | MergedRange]) -> _Grid:
    """Read every cell, and fill merged cells downward. Filling across waits for the header."""
    hidden = []
    rows: dict[int, list[str]] = {}
    merges, numeric, width, merged = [], dict[int, int](), 0, 0
    fractions, text_with_point = set[int](), set[int]()
    for item in content:
        if isinstance(item, MergedRange):
            merges.append(item)
            check_cells(name, merged := merged + len(item.rows) + len(item.columns))
            continue
        if len(item.cells) > width:
            check_width(name, width := len(item.cells))
        if max(map(len, item.cells), default=0) > MAX_FIELD_LENGTH:
            raise field_too_long(name, f"{place} {item.line:,}")
        if any(cells := [trim(cell) for cell in item.cells]):
            rows[item.line] = cells
            if len(rows) % ROWS_A_REPORT == 0:
                report_progress(f"Opening {name}: {len(rows):,} rows")
            if item.hidden:
                hidden.append(item.line)
            numeric.update(dict.fromkeys(item.numeric, item.line))
            for at, cell in enumerate(cells):
                if "." in cell and cell[-1].isdigit():
                    (fractions if at in item.numeric else text_with_point).add(at)
            check_cells(name, len(rows) * width)
    # Among stored whole numbers, the point in the text "1.234" is still ambiguous.
    numeric = {
        at: line for at, line in numeric.items() if at in fractions or at not in text_with_point
    }
    merges = [MergedRange(merge.rows, merge.columns[:width]) for merge in merges]
    check_cells(name, sum(len(merge.rows) * len(merge.columns) for merge in merges))
    check_implied_rows(name, (last := max(rows, default=0)) - len(rows))
    merges = [MergedRange(range(r.start, min(r.stop, last + 1)), columns) for r, columns in merges]
    merges = [merge for merge in merges if merge.rows and merge.columns]
    for merge in merges:
        _fill_merged(rows, merge.rows, merge.columns[:1])
    return _Grid(rows, merges, numeric, hidden)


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


def _batch(
    name: str, place: str, header: RawRecord, lines: Sequence[int], rows: dict[int, list[str]]
) -> Batch:
    def spills(at: int) -> list[int]:
        return [line for line in lines if any(rows[line][at : at + 1])]

    # Unnamed columns that most rows fill are data. A few cells just past the last column are rows
    # that have shifted. Anything further out is a note in the margin.
    width = header.extent
    while len(shifted := spills(width)) * 2 > len(lines):
        width += 1
    malformed_rows = tuple(
        RawRecord(
            line,
            tuple(rows[line]),
            f"{name}, {place} {line:,}: there is a value in column {width + 1}, which has no "
            "header, so the row's cells may have shifted. Fix the row, or give that column a "
            "header.",
        )
        for line in shifted
    )
    kept = sorted(set(lines).difference(shifted))
    columns = []
    for at in range(width):
        report_progress(f"Opening {name}: column {at + 1:,} of {width:,}")
        cells = [(rows[line][at : at + 1] or [""])[0] for line in kept]
        columns.append(pl.Series(str(at), cells, pl.String))
    frame = pl.DataFrame([pl.Series(LINE, kept, pl.UInt32), *columns])
    below = range(header.line + 1, max(lines, default=0))
    blank = tuple(line for line in below if line not in rows)
    return Batch(frame, blank, malformed_rows, trimmed=True)
