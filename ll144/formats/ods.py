"""Reads OpenDocument (ods) spreadsheets, as LibreOffice and Google Sheets save them."""

from functools import partial

from ll144.formats.archive import Archive, LocalNames
from ll144.formats.cells import (
    check_cells,
    check_column,
    check_implied_rows,
    field_too_long,
    trim,
    value_text,
)
from ll144.formats.excel_cells import number_text
from ll144.formats.limits import MAX_FIELD_LENGTH
from ll144.formats.sheet_cells import MergedRange, SheetRow
from ll144.formats.sheets import InputSheet
from ll144.progress import report_progress

_LAST_ROW = 1 << 24
_CELLS = ("table-cell", "covered-table-cell")
_SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}


def ods_sheets(archive: Archive) -> list[InputSheet]:
    reader = _Reader(archive.name)
    for done in archive.parse("content.xml", reader.start, reader.end, reader.characters):
        report_progress(f"Unpacking {archive.name}: {done:.0%}")
    return reader.sheets


class _Reader:
    """XML event handlers that collect the sheets of content.xml."""

    def __init__(self, name: str) -> None:
        self.sheets: list[InputSheet] = []
        self._name, self._local = name, LocalNames()
        self._style, self._hidden_styles = "", set[str]()
        self._content: list[SheetRow | MergedRange] = []
        self._line, self._repeats, self._column, self._size = 1, 1, 0, 0
        self._copies = 0
        self._cells: list[str] = []
        self._numeric: list[int] = []
        self._cell: dict[str, str] | None = None
        self._text = ""
        self._depth = 0
        """How far inside a cell the parser is."""
        self._in_paragraph = self._row_hidden = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = self._local[tag]
        if self._cell is not None:
            # A comment or a drawing has paragraphs too, but not directly in the cell.
            self._depth += 1
            if tag == "p" and self._depth == 1:
                self._in_paragraph = True
                self.characters("\n" if self._text else "")
            elif tag in _SPACES:
                self.characters(_SPACES[tag] * min(int(attributes.get("text:c", 1)), 1000))
            return
        # LibreOffice marks an error cell in a second "value-type", which comes last and so wins.
        values = {self._local[key]: value for key, value in attributes.items()}
        if tag in _CELLS:
            self._cell, self._text = values, ""
        elif tag == "table-row":
            self._repeats = _count(values, "number-rows-repeated")
            self._row_hidden = values.get("visibility", "visible") != "visible"
            self._cells, self._numeric, self._column = [], [], 0
        elif tag == "table":
            self._content, self._line = [], 1
            hidden = values.get("style-name") in self._hidden_styles
            name = values.get("name", f"Sheet{len(self.sheets) + 1}")
            self.sheets.append(InputSheet(name, hidden, partial(iter, self._content)))
        elif tag == "style":
            self._style = values.get("name", "")
        elif tag == "table-properties" and values.get("display") == "false":
            self._hidden_styles.add(self._style)

    def characters(self, more: str) -> None:
        if self._in_paragraph:
            self._text += more
            if len(self._text) > MAX_FIELD_LENGTH:
                raise field_too_long(self._name, f"row {self._line:,}")

    def end(self, tag: str) -> None:
        if self._depth:
            self._depth -= 1
            self._in_paragraph &= self._depth > 0
        elif self._cell is not None:
            self._end_cell(self._cell)
            self._cell = None
        elif self._local[tag] == "table-row":
            lines = range(self._line, self._line + self._repeats)
            self._line = lines.stop
            if self._cells:
                self._size += len(lines) * len(self._cells)
                check_cells(self._name, self._size)
                self._copies += len(lines) - 1
                check_implied_rows(self._name, self._copies)
                if lines.stop > _LAST_ROW:
                    raise ValueError("past the last row")
                self._content += (
                    SheetRow(line, self._cells, self._numeric, self._row_hidden) for line in lines
                )

    def _end_cell(self, cell: dict[str, str]) -> None:
        columns = range(self._column, self._column + _count(cell, "number-columns-repeated"))
        self._column = columns.stop
        kind, text = cell.get("value-type"), self._text
        is_number = kind in ("float", "percentage", "currency") and "value" in cell
        if is_number:
            text = number_text(cell["value"])
        elif kind == "date":
            text = cell["date-value"].replace("T", " ").removesuffix(" 00:00:00")
        elif kind == "boolean":
            text = value_text(cell["boolean-value"].lower() in ("true", "1"))
        elif kind is None and "formula" in cell and not text:
            text = "#FORMULA NOT CALCULATED"
        elif kind == "string":
            text = text or cell.get("string-value", "")
        if not trim(text):
            return
        check_column(self._name, self._line, columns.stop)
        self._cells += [""] * (columns.start - len(self._cells)) + [text] * len(columns)
        self._numeric += columns if is_number else ()
        height, width = _count(cell, "number-rows-spanned"), _count(cell, "number-columns-spanned")
        if height * width > 1:
            lines = range(self._line, self._line + height)
            self._content += (MergedRange(lines, range(at, at + width)) for at in columns)


def _count(attributes: dict[str, str], key: str) -> int:
    count = int(attributes.get(key, 1))
    if not 0 < count <= _LAST_ROW:
        raise ValueError("not a count")
    return count
