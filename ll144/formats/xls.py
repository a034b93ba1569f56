"""Reads Excel's older xls workbooks with xlrd."""

import io
import re
import struct
from bisect import bisect_left
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from typing import Any

from ll144.errors import InputError
from ll144.formats.archive import password_protected
from ll144.formats.cells import value_text
from ll144.formats.excel_cells import date_text
from ll144.formats.sheet_cells import MergedRange, SheetRow
from ll144.formats.sheets import InputSheet
from ll144.formats.source import ByteSource, damaged_file_error

STARTS_AS_XLS = re.compile(
    rb"\xd0\xcf\x11\xe0|\x09[\x00\x02\x04\x08][\x04\x06\x08\x10]\x00(?s:..)\x10\x00"
)
"""Excel's container, or a sheet's bare records, which some web systems write."""
_SHARED_STRINGS, _CONTINUE = 0xFC, 0x3C
_WIDE, _PHONETIC, _RICH = 1, 4, 8


def xls_sheets(source: ByteSource) -> list[InputSheet]:
    data = b"".join(source.blocks())
    # A protected xlsx file is wrapped in the same kind of container as an xls file.
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise password_protected(source.name)
    try:
        book = _open(data)
    except Exception as error:  # on bad bytes xlrd raises errors of a dozen types
        if "encrypted" in str(error):
            raise password_protected(source.name) from None
        if "WordDocument".encode("utf-16-le") in data:
            raise InputError(
                f"{source.name} is a Word document, not a table of data. "
                "Export the data as CSV or as an Excel workbook."
            ) from None
        raise damaged_file_error(source.name, "an Excel workbook") from None
    return [
        InputSheet(value_text(sheet.name), sheet.visibility != 0, partial(_content, book, sheet))
        for sheet in book.sheets()
    ]


def _open(data: bytes) -> Any:
    import xlrd

    read = partial(
        xlrd.open_workbook, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    try:
        return read(file_contents=data)
    except (AssertionError, IndexError, struct.error):
        # Some programs miscount their shared strings. Excel ignores the count, and xlrd trusts it.
        return read(file_contents=_with_strings_counted(_records(data)))


def _records(data: bytes) -> bytes:
    """A workbook's records, out of their container if they have one."""
    from xlrd.compdoc import SIGNATURE, CompDoc

    if not data.startswith(SIGNATURE):
        return data
    return bytes(CompDoc(data, logfile=io.StringIO()).get_named_stream("Workbook") or b"")


def _with_strings_counted(records: bytes) -> bytes:
    """`records` with the true number of shared strings."""
    at, count_at, parts = 0, 0, list[bytes]()
    while True:
        kind, size = struct.unpack_from("<HH", records, at)
        if parts and kind != _CONTINUE:
            count = struct.pack("<I", _count_strings(parts))
            return records[:count_at] + count + records[count_at + 4 :]
        if parts or kind == _SHARED_STRINGS:
            count_at = count_at or at + 8
            parts.append(records[at + 4 : at + 4 + size])
        at += 4 + size


def _count_strings(parts: list[bytes]) -> int:
    """The strings in the shared strings' record and its continuations, by Microsoft's [MS-XLS]."""
    data, ends = b"".join(parts), list(accumulate(map(len, parts)))
    count, at = 0, 8
    while at < len(data):
        length, flags = struct.unpack_from("<HB", data, at)
        runs = struct.unpack_from("<H", data, at + 3)[0] if flags & _RICH else 0
        at += 5 if flags & _RICH else 3
        phonetic = struct.unpack_from("<I", data, at)[0] if flags & _PHONETIC else 0
        at += 4 if flags & _PHONETIC else 0
        # Characters take one byte or two, and each continuation says anew which.
        while (room := (ends[bisect_left(ends, at)] - at) >> (flags & _WIDE)) < length:
            at = ends[bisect_left(ends, at)] + 1
            length, flags = length - room, data[at - 1]
        at += (length << (flags & _WIDE)) + 4 * runs + phonetic
        count += 1
    return count


def _content(book: Any, sheet: Any) -> Iterator[SheetRow | MergedRange]:
    import xlrd

    for index in range(sheet.nrows):
        cells, kinds = [], sheet.row_types(index)
        for kind, value in zip(kinds, sheet.row_values(index), strict=True):
            if kind == xlrd.XL_CELL_DATE:
                cells.append(date_text(value, from_1904=book.datemode == 1))
            elif kind == xlrd.XL_CELL_ERROR:
                cells.append(xlrd.error_text_from_code.get(value, "#ERROR!"))
            else:
                cells.append(value_text(bool(value) if kind == xlrd.XL_CELL_BOOLEAN else value))
        numeric = [at for at, kind in enumerate(kinds) if kind == xlrd.XL_CELL_NUMBER]
        hidden = index in sheet.rowinfo_map and sheet.rowinfo_map[index].hidden
        yield SheetRow(index + 1, cells, numeric, bool(hidden))
    for top, bottom, left, right in sheet.merged_cells:
        yield MergedRange(range(top + 1, bottom + 1), range(left, right))
