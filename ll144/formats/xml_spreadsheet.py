"""Reads Excel 2003's XML spreadsheets (SpreadsheetML), which many systems save as .xls."""

import html
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ll144.formats.archive import READ_FAULTS, LocalNames, xml_parser
from ll144.formats.cells import check_cells, check_column, trim, value_text
from ll144.formats.excel_cells import date_text, is_date_format, number_text
from ll144.formats.limits import MAX_CELLS
from ll144.formats.sheet_cells import MergedRange, SheetRow
from ll144.formats.sheets import InputSheet
from ll144.formats.source import damaged_file_error
from ll144.progress import report_progress

_START = re.compile(
    rb"\s*(<[?!][^>]*>\s*|\]>\s*)*<(\w+:)?Workbook\s[^>]*schemas-microsoft-com:office:spreadsheet"
)
# These files are often pasted together as text, with a bare & or an entity of HTML's left in.
_CHUNK_BYTES = 1 << 20
_LOOSE_AMPERSAND = re.compile(r"(?s:<!\[CDATA\[.*?(?:\]\]>|$))|&(?!#|(?:amp|lt|gt);)(?:\w+;)?")
_LAST_ROW = 1 << 24


def is_xml_spreadsheet(start: bytes) -> bool:
    return _START.match(start[:8192]) is not None


def xml_sheets(name: str, text: str) -> list[InputSheet]:
    reader, parser = _SpreadsheetReader(name), xml_parser(name, "utf-8")
    parser.StartElementHandler, parser.EndElementHandler = reader.start, reader.end
    parser.CharacterDataHandler = reader.characters
    try:
        data = _LOOSE_AMPERSAND.sub(_escaped, text.lstrip()).encode()
        for start in range(0, len(data), _CHUNK_BYTES):
            report_progress(f"Unpacking {name}: {start / len(data):.0%}")
            parser.Parse(data[start : start + _CHUNK_BYTES])
        parser.Parse(b"", True)
    except READ_FAULTS:
        raise damaged_file_error(name, "an XML spreadsheet") from None
    return reader.sheets


def _escaped(found: re.Match[str]) -> str:
    return found[0] if found[0].startswith("<") else html.escape(html.unescape(found[0]))


def _is_date(code: str) -> bool:
    """Whether a number format is a date's. Besides codes there are names, such as "Short Date"."""
    if re.fullmatch(r"[A-Z][a-z]+([ /][A-Z][a-z]+)*", code):
        return code.endswith("Date")
    return is_date_format(0, code)


class _SpreadsheetReader:
    """XML event handlers that collect the sheets."""

    def __init__(self, name: str) -> None:
        self.sheets: list[InputSheet] = []
        self._name, self._local = name, LocalNames()
        self._content: list[SheetRow | MergedRange] = []
        self._row, self._numeric = SheetRow(0, []), list[int]()
        self._next_line, self._column, self._size = 1, 0, 0
        self._style, self._date_styles = "", set[str]()
        self._cell: dict[str, str] = {}
        self._type: str | None = None
        self._text: list[str] = []
        self._reading = self._in_comment = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = self._local[tag]
        if self._reading or self._in_comment:
            self.characters("\n" if tag.lower() == "br" else "")
            return
        values = {self._local[key]: value for key, value in attributes.items()}
        if tag == "Cell":
            self._cell, self._type, self._text = values, None, []
        elif tag == "Data":
            self._type, self._reading = values.get("Type", "String"), True
        elif tag == "Row":
            line = int(values.get("Index", self._next_line))
            if not self._row.line < line <= _LAST_ROW:
                raise ValueError("rows out of order")
            self._next_line = line + 1 + int(values.get("Span", 0))
            self._numeric, self._column = [], 0
            self._row = SheetRow(line, [], self._numeric, values.get("Hidden") == "1")
        elif tag == "Worksheet":
            self._content, self._row, self._next_line = [], SheetRow(0, []), 1
            name = values.get("Name", f"Sheet{len(self.sheets) + 1}")
            self.sheets.append(InputSheet(name, False, partial(iter, self._content)))
        elif tag == "Style":
            self._style = values.get("ID", "")
        elif tag == "NumberFormat" and _is_date(values.get("Format", "")):
            self._date_styles.add(self._style)
        elif tag == "Visible":
            self._text, self._reading = [], True
        elif tag == "Comment":
            self._in_comment = True

    def characters(self, more: str) -> None:
        if self._reading:
            self._text.append(more)

    def end(self, tag: str) -> None:
        tag = self._local[tag]
        if tag == "Data":
            self._reading = False
        elif tag == "Cell":
            self._end_cell()
        elif tag == "Row" and self._row.cells:
            self._size += len(self._row.cells)
            check_cells(self._name, self._size)
            self._content.append(self._row)
        elif tag == "Comment":
            self._in_comment = False
        elif tag == "Visible":
            self._reading = False
            if "Hidden" in "".join(self._text):
                self.sheets[-1] = replace(self.sheets[-1], hidden=True)

    def _end_cell(self) -> None:
        cells, line = self._row.cells, self._row.line
        column = int(self._cell.get("Index", self._column + 1)) - 1
        across, down = (int(self._cell.get(key, 0)) for key in ("MergeAcross", "MergeDown"))
        if column < len(cells) or not line or min(across, down) < 0:
            raise ValueError("cells out of order")
        if max(across, down) > MAX_CELLS:
            raise ValueError("a merge past the end of any sheet")
        self._column = column + 1 + across
        if not (text := trim(self._value(column))):
            return
        check_column(self._name, line, column + 1)
        cells += [*[""] * (column - len(cells)), text]
        if across or down:
            lines = range(line, line + down + 1)
            self._content.append(MergedRange(lines, range(column, self._column)))

    def _value(self, column: int) -> str:
        text = "".join(self._text)
        if not text.strip():
            uncalculated = "Formula" in self._cell and self._type != "String"
            return "#FORMULA NOT CALCULATED" if uncalculated else ""
        if self._type == "Number":
            with suppress(ValueError):
                if self._cell.get("StyleID") in self._date_styles:
                    return date_text(float(text), from_1904=False)
                if text := number_text(text):
                    self._numeric.append(column)
        elif self._type == "DateTime":
            moment = text.strip().replace("T", " ").removesuffix(".000")
            return moment.removeprefix("1899-12-31 ").removesuffix(" 00:00:00")
        elif self._type == "Boolean":
            return value_text(text.strip().lower() in ("1", "true"))
        return text
