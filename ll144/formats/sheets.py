"""Chooses a workbook's sheet and turns its cells into a table, for xlsx, xls and ods alike."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import polars as pl

from ll144.errors import InputError, counted, did_you_mean, listed, quoted
from ll144.formats.cells import check_cells, check_width, field_too_long, trim
from ll144.formats.header import find_header, known_names
from ll144.formats.limits import MAX_FIELD_LENGTH, MAX_TITLE_ROWS
from ll144.formats.model import LINE, Batch, RawRecord, RawTable, ReadOptions


class SheetRow(NamedTuple):
    """A row that holds something. Rows count from 1 and columns from 0."""

    line: int
    cells: list[str]
    numeric: Sequence[int] = ()
    """The columns of the cells that are stored as numbers."""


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


def read_workbook(
    name: str, kind: str, sheets: Sequence[InputSheet], options: ReadOptions
) -> RawTable:
    sheet, note = _choose_sheet(name, sheets, options)
    raw_table = read_grid(sheet_name(name, sheet.name), kind, "row", sheet.content(), options)
    return replace(raw_table, description=raw_table.description + note, sheet=sheet.name)


def sheet_name(name: str, sheet: str | None) -> str:
    """A file's name for messages, with its sheet if it has one."""
    return name if sheet is None else f"{name}, sheet {quoted(sheet)}"


def read_grid(
    name: str,
    kind: str,
    place: str,
    content: Iterable[SheetRow | MergedRange],
    options: ReadOptions,
) -> RawTable:
    """Build a table from rows of cells: fill in merged cells and find the header."""
    rows, merges, numeric = _load(name, place, content)
    for merge in merges:
        _fill_merged(rows, merge.rows, merge.columns[:1])
    ordered = sorted(rows)
    enough = 2 * MAX_TITLE_ROWS + sum(line < (options.header_line or 0) for line in ordered)
    head = [RawRecord(line, tuple(rows[line])) for line in ordered[:enough]]
    header = find_header(name, place, head, options)
    for merge in merges:
        if merge.rows.start > header.line and len(merge.columns) > 1:
            _fill_merged(rows, merge.rows, merge.columns)
    lines = [line for line in ordered if line > header.line]
    batch = _batch(name, place, header, lines, rows)
    width = batch.frame.width - 1
    return RawTable(
        kind if header.line == 1 else f"{kind}, header on {place} {header.line:,}",
        place,
        (*header.cells, *[""] * width)[:width],
        lambda: iter([batch]),
        tuple(RawRecord(line, tuple(rows.get(line, ()))) for line in range(1, header.line)),
        frozenset(at for at, line in numeric.items() if line > header.line),
    )


def _load(
    name: str, place: str, content: Iterable[SheetRow | MergedRange]
) -> tuple[dict[int, list[str]], list[MergedRange], dict[int, int]]:
    """The rows by line, the merged ranges, and each column's last line with a stored number."""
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
    return rows, [merge for merge in merges if merge.rows and merge.columns], numeric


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
    columns = [
        pl.Series(str(at), [(rows[line][at : at + 1] or [""])[0] for line in kept], pl.String)
        for at in range(width)
    ]
    frame = pl.DataFrame([pl.Series(LINE, kept, pl.UInt32), *columns])
    blank = tuple(line for line in range(header.line, max(lines, default=0)) if line not in rows)
    return Batch(frame, blank, malformed_rows, trimmed=True)


def _choose_sheet(
    name: str, sheets: Sequence[InputSheet], options: ReadOptions
) -> tuple[InputSheet, str]:
    """The sheet to read, and what the description should say about the choice."""
    if options.sheet is not None:
        return _sheet_by_name(name, sheets, options.sheet), ""
    if len(sheets) == 1:
        return sheets[0], ""
    heads = {sheet.name: _head(sheet) for sheet in sheets}
    filled = [sheet for sheet in sheets if len(heads[sheet.name]) > 1]
    filled = filled or [sheet for sheet in sheets if heads[sheet.name]][:1]
    if not filled:
        raise InputError(f"{name} is empty. Export the data again.")
    known = [sheet for sheet in filled if _has_known_names(heads[sheet.name], options)]
    choices = [sheet for sheet in known or filled if not sheet.hidden]
    if len(choices) != 1:
        example = (choices or known or filled)[0]
        hidden = [sheet.name for sheet in filled if sheet.hidden]
        raise InputError(
            f"{name} has data on {counted(len(filled), 'sheet')}: "
            f"{listed(sheet.name for sheet in filled)}"
            + (f" (hidden: {listed(hidden)})" if hidden else "")
            + f". Say which to read, for example: --sheet {quoted(example.name)}"
        )
    unread = listed((sheet.name for sheet in filled if sheet is not choices[0]), limit=5)
    why = "known column names" if known else "data"
    return choices[0], unread and f", the only visible sheet with {why} (not read: {unread})"


def _sheet_by_name(name: str, sheets: Sequence[InputSheet], wanted: str) -> InputSheet:
    exact = [sheet for sheet in sheets if sheet.name == wanted]
    loose = [sheet for sheet in sheets if trim(sheet.name).casefold() == trim(wanted).casefold()]
    if len(exact or loose) == 1:
        return (exact or loose)[0]
    names = [sheet.name for sheet in sheets]
    raise InputError(
        f"{name} has no sheet {quoted(wanted)}.{did_you_mean(wanted, names)} "
        f"Give --sheet one of {listed(names)}."
    )


def _head(sheet: InputSheet) -> list[RawRecord]:
    def records() -> Iterator[RawRecord]:
        for item in sheet.content():
            if isinstance(item, SheetRow) and any(cells := tuple(map(trim, item.cells))):
                yield RawRecord(item.line, cells)

    return list(islice(records(), 2 * MAX_TITLE_ROWS))


def _has_known_names(head: Sequence[RawRecord], options: ReadOptions) -> bool:
    header = find_header("", "row", head, replace(options, header_line=None))
    return known_names(header, options.expected) > 0
