"""Reads Excel's binary xlsb workbooks, whose records are laid down in Microsoft's [MS-XLSB].

The libraries that read them turn error cells and merged cells into blanks, and show no hidden rows.
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from ll144.formats.archive import Archive
from ll144.formats.cells import check_column, trim, value_text
from ll144.formats.excel_cells import date_text, is_date_format
from ll144.formats.sheet_cells import MergedRange, SheetRow
from ll144.formats.sheets import InputSheet
from ll144.formats.xlsx import workbook_parts
from ll144.progress import ROWS_A_REPORT, report_progress

_ROW, _SHARED_STRING, _NUMBER_FORMAT, _STYLE = 0, 19, 44, 47
_END_OF_ROWS, _PROPERTIES, _SHEET, _MERGE, _CELL_STYLES, _END_OF_CELL_STYLES = (
    146, 153, 156, 176, 617, 618,
)  # fmt: skip
_CELLS = {
    1: "blank", 2: "packed", 3: "error", 4: "boolean", 5: "number", 6: "text", 7: "shared",
    8: "text", 9: "number", 10: "boolean", 11: "error", 62: "rich",
}  # fmt: skip
_SHORT_CELLS = {record + 11: _CELLS[record] for record in range(1, 8)}
"""Cells that give no column, and stand in the next one."""
_ERRORS = {
    0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A",
}  # fmt: skip
_LAST_ROW = 1 << 20
_NO_TEXT = 0xFFFFFFFF
_CHUNK_BYTES = 1 << 18
_LONGEST_RECORD_HEADER = 6


@dataclass(frozen=True)
class _BinaryWorkbook:
    archive: Archive
    strings: list[str]
    date_styles: frozenset[int]
    from_1904: bool


def xlsb_sheets(archive: Archive, workbook: str) -> list[InputSheet]:
    by_kind, worksheets = workbook_parts(archive, workbook)
    records = list(_records(archive, workbook))
    shared = _records(archive, by_kind["sharedStrings"]) if "sharedStrings" in by_kind else ()
    strings: list[str] = []
    for data in (data for record, data in shared if record == _SHARED_STRING):
        strings.append(_text(data, 1)[0])
        if len(strings) % ROWS_A_REPORT == 0:
            report_progress(f"Unpacking {archive.name}")
    book = _BinaryWorkbook(
        archive,
        strings,
        _date_styles(archive, by_kind["styles"]) if "styles" in by_kind else frozenset(),
        any(record == _PROPERTIES and data[0] & 1 for record, data in records),
    )
    sheets = []
    for data in (data for record, data in records if record == _SHEET):
        link, end = _text(data, 8)
        if link in worksheets:
            content = partial(_content, book, worksheets[link])
            sheets.append(InputSheet(_text(data, end)[0], data[0] != 0, content))
    return sheets


def _records(archive: Archive, part: str) -> Iterator[tuple[int, bytes]]:
    """Each record's type and data."""
    with archive.zip.open(archive.parts[part.lower()]) as stream:
        data, at = b"", 0
        while True:
            if len(data) - at < _LONGEST_RECORD_HEADER:
                data, at = data[at:] + stream.read(_CHUNK_BYTES), 0
                if not data:
                    return
            record, at = _variable_integer(data, at)
            size, at = _variable_integer(data, at)
            if at + size > len(data):
                data, at = data[at:] + stream.read(max(size, _CHUNK_BYTES)), 0
                if size > len(data):
                    raise EOFError
            yield record, data[at : at + size]
            at += size


def _variable_integer(data: bytes, at: int) -> tuple[int, int]:
    """A number of seven bits a byte, and where it ends."""
    value = 0
    for shift in (0, 7, 14, 21):
        value |= (data[at] & 0x7F) << shift
        at += 1
        if data[at - 1] < 0x80:
            break
    return value, at


def _text(data: bytes, at: int) -> tuple[str, int]:
    """A text that follows its length, and where it ends."""
    (length,) = struct.unpack_from("<I", data, at)
    end = at + 4 + (0 if length == _NO_TEXT else 2 * length)
    if end > len(data):
        raise EOFError
    return data[at + 4 : end].decode("utf-16-le", "replace"), end


def _date_styles(archive: Archive, part: str) -> frozenset[int]:
    codes, formats, of_cells = {}, [], False
    for record, data in _records(archive, part):
        if record == _NUMBER_FORMAT:
            codes[struct.unpack_from("<H", data)[0]] = _text(data, 2)[0]
        elif record in (_CELL_STYLES, _END_OF_CELL_STYLES):
            of_cells = record == _CELL_STYLES
        elif record == _STYLE and of_cells:
            formats.append(struct.unpack_from("<H", data, 2)[0])
    dates = {number for number in set(formats) if is_date_format(number, codes.get(number))}
    return frozenset(style for style, number in enumerate(formats) if number in dates)


def _content(book: _BinaryWorkbook, part: str) -> Iterator[SheetRow | MergedRange]:
    numeric: list[int] = []
    row, column, ended = SheetRow(0, []), -1, False
    for record, data in _records(book.archive, part):
        if record == _MERGE:
            top, bottom, left, right = struct.unpack_from("<4I", data)
            yield MergedRange(range(top + 1, min(bottom + 1, row.line) + 1), range(left, right + 1))
        elif ended:
            continue
        elif record in (_ROW, _END_OF_ROWS):
            if row.cells:
                yield row
            if ended := record == _END_OF_ROWS:
                continue
            line = struct.unpack_from("<I", data)[0] + 1
            if not row.line < line <= _LAST_ROW:
                raise ValueError("rows out of order")
            numeric, column = [], -1
            row = SheetRow(line, [], numeric, hidden=bool(data[11] & 0x10))
        elif kind := _CELLS.get(record) or _SHORT_CELLS.get(record):
            if record in _CELLS:
                column, data = struct.unpack_from("<I", data)[0], data[4:]
            else:
                column += 1
            if not (text := trim(value_text(value := _value(book, kind, data)))):
                continue
            if not row.line or column < len(row.cells):
                raise ValueError("cells out of order")
            check_column(book.archive.name, row.line, column + 1)
            row.cells.extend([*[""] * (column - len(row.cells)), text])
            if isinstance(value, float):
                numeric.append(column)
    if not ended:
        raise EOFError


def _value(book: _BinaryWorkbook, kind: str, data: bytes) -> str | float:
    """A cell's value. `data` is its style, in four bytes, and then what `kind` says."""
    match kind:
        case "blank":
            return ""
        case "shared":
            return book.strings[int(struct.unpack_from("<I", data, 4)[0])]
        case "text" | "rich":
            return _text(data, 4 + (kind == "rich"))[0]
        case "boolean":
            return value_text(bool(data[4]))
        case "error":
            return _ERRORS.get(data[4], "#ERROR!")
    number = _unpacked(data[4:8]) if kind == "packed" else struct.unpack_from("<d", data, 4)[0]
    if int.from_bytes(data[:3], "little") in book.date_styles:
        return date_text(number, from_1904=book.from_1904)
    return float(number)


def _unpacked(data: bytes) -> float:
    """An "RK" number: 30 bits of an integer or of a float's top, which may count hundredths."""
    (bits,) = struct.unpack("<i", data)
    number = bits >> 2 if bits & 2 else struct.unpack("<d", struct.pack("<ii", 0, bits & ~3))[0]
    return float(number / 100 if bits & 1 else number)
