"""Reads Excel's older xls workbooks with xlrd."""

import io
import re
from collections.abc import Iterator
from functools import partial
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


def xls_sheets(source: ByteSource) -> list[InputSheet]:
    import xlrd

    data = b"".join(source.blocks())
    # A protected xlsx file is wrapped in the same kind of container as an xls file.
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise password_protected(source.name)
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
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
