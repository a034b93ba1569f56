"""Reads the tables of a web page or web archive, which many systems save as .xls.

Each table that could hold data becomes a sheet: "Table 1", "Table 2". Nothing is ever fetched.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from html.parser import HTMLParser
from itertools import count

from ll144.errors import InputError
from ll144.formats.cells import check_cells, check_width, trim, value_text
from ll144.formats.excel_cells import number_text
from ll144.formats.limits import MAX_COLUMNS, MAX_TITLE_ROWS
from ll144.formats.model import ReadOptions
from ll144.formats.sheet_cells import MergedRange, SheetRow
from ll144.formats.sheets import InputSheet
from ll144.formats.source import damaged_file_error
from ll144.progress import ROWS_A_REPORT, report_progress

_PAGE = re.compile(
    rb"(?is)\s*(<[?!].*)?<(!doctype html|(html|head|body|table|div|meta|style)[\s>])"
)
_FRAGMENT = re.compile(rb"(?is)\s*<(!--|(title|link|script|h\d|p|br|b|font|span|center|form)\b)")
_MIME = re.compile(rb"(?i)(\xef\xbb\xbf)?\s*([\w-]+:.*\n([ \t].*\n)*)*?MIME-Version:")
_SPACES = re.compile(r"[ \t\n\r\f]+")
_LINE_BREAKS = re.compile(r"(?<!\s)\s*\n\s*")
_NOT_SHOWN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_SHOWN_NUMBER = re.compile(r"[-+($€£ ]*\d+([,. ]\d{3})*([.,]\d+)?(E[-+]\d+)?[ %)]*")
_BREAKS = frozenset({"br", "p", "div", "li"})
_NOT_TEXT = frozenset({"script", "style", "comment"})
_ROWS_OF_A_REAL_TABLE = 6


def is_web_page(start: bytes) -> bool:
    if _PAGE.match(start[:2048]):
        return True
    return bool(_FRAGMENT.match(start) and re.search(rb"(?i)<table[\s>]", start[:200_000]))


def is_web_archive(start: bytes) -> bool:
    return _MIME.match(start[:2048]) is not None


def web_archive_pages(data: bytes) -> list[str]:
    """The text of each web page in an MHTML file."""
    import email

    try:
        parts = list(email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip()).walk())
    except RecursionError:  # No program nests a page so deep.
        return []
    pages = []
    for part in parts:
        content = part.get_payload(decode=True)
        if part.get_content_type() == "text/html" and isinstance(content, bytes):
            codec = part.get_content_charset("utf-8").replace("unicode", "utf-16")
            try:
                # Some codecs give half an emoji, which no table can hold.
                pages.append(content.decode(codec).encode(errors="replace").decode())
            except (LookupError, ValueError):
                pages.append(content.decode("cp1252", "replace"))
    return pages


def html_sheets(name: str, pages: Iterable[str], options: ReadOptions) -> list[InputSheet]:
    tables = _data_tables([table for page in pages for table in _tables(name, page)], options)
    if not tables:
        raise InputError(
            f"{name} is a web page (HTML), whatever its name says, and it has no table of data. "
            "If Excel shows a table in it, save that as .xlsx. If not, download the data again."
        )
    if any(table.cut_short for table in tables):
        raise InputError(
            f"{name} is a web page (HTML) whose table never ends, so it looks truncated. Download "
            "it again. If every row is there, open it in Excel and save it as .xlsx."
        )
    return [
        InputSheet(f"Table {number}", False, partial(iter, [*table.rows, *table.merges]))
        for number, table in enumerate(tables, 1)
    ]


@dataclass
class _HtmlTable:
    """A table's cells, as far as they have been read."""

    rows: list[SheetRow] = field(default_factory=list)
    merges: list[MergedRange] = field(default_factory=list)
    taken_until: dict[int, int] = field(default_factory=dict)
    """For each column, the last row that a cell from above reaches."""
    column: int = 0
    width: int = 0
    """The columns up to the last one that starts a cell, filled or not."""
    numeric: list[int] = field(default_factory=list)
    cell: dict[str, str | None] | None = None
    """The attributes of the cell that is open."""
    text: list[str] = field(default_factory=list)
    in_row: bool = False
    cut_short: bool = False

    @property
    def wide_rows(self) -> int:
        return sum(len(row.cells) - row.cells.count("") > 1 for row in self.rows)

    def known_names(self, options: ReadOptions) -> int:
        head = self.rows[:MAX_TITLE_ROWS]
        return max((sum(map(options.expected, set(row.cells) - {""})) for row in head), default=0)

    def start_row(self, *, hidden: bool) -> None:
        self.numeric, self.column, self.in_row = [], 0, True
        self.rows.append(SheetRow(len(self.rows) + 1, [], self.numeric, hidden))

    def end_cell(self, name: str) -> None:
        if (cell := self.cell) is None:
            return
        line, cells = self.rows[-1].line, self.rows[-1].cells
        while self.taken_until.get(self.column, 0) >= line:
            self.column += 1
        columns = range(self.column, self.column + min(_span(cell, "colspan"), MAX_COLUMNS))
        lines = range(line, line + _span(cell, "rowspan"))
        self.cell, self.column = None, columns.stop
        self.width = max(self.width, columns.start + 1)
        check_width(name, self.width)
        if len(lines) > 1:
            self.taken_until.update(dict.fromkeys(columns, lines[-1]))
        if not (text := _LINE_BREAKS.sub("\n", trim("".join(self.text)))):
            return
        # Excel and LibreOffice show a rounded number, and keep the exact one beside it.
        if (exact := cell.get("x:num") or cell.get("sdval")) and _SHOWN_NUMBER.fullmatch(text):
            with suppress(ValueError):
                text = number_text(exact)
                self.numeric.append(columns.start)
        cells += [*[""] * (columns.start - len(cells)), text]
        if len(lines) * len(columns) > 1:
            self.merges.append(MergedRange(lines, columns))

    def put_under(self, header: SheetRow) -> None:
        self.rows = [header._replace(line=1), *(r._replace(line=r.line + 1) for r in self.rows)]
        self.merges = [
            MergedRange(range(rows.start + 1, rows.stop + 1), columns)
            for rows, columns in self.merges
        ]


def _span(cell: dict[str, str | None], key: str) -> int:
    digits = re.match(r"\s*([0-9]{1,5})", value) if (value := cell.get(key)) else None
    return max(int(digits[1]), 1) if digits else 1


def _field_text(field: dict[str, str | None]) -> str:
    """What a form's field shows. Grids draw a yes/no column as checkboxes."""
    kind = (field.get("type") or "text").lower()
    if kind == "checkbox":
        return value_text("checked" in field)
    return (field.get("value") or "") if kind in ("text", "number") else ""


def _data_tables(tables: Sequence[_HtmlTable], options: ReadOptions) -> list[_HtmlTable]:
    """The tables that could hold data, without those that only lay out the page."""
    found: list[_HtmlTable] = []
    header, header_width = None, 0
    for table in tables:
        # A grid that scrolls has its header in a table of its own.
        if (
            header
            and table.width in (header_width, len(header.cells))
            and table.rows[0].cells != header.cells
        ):
            table.put_under(header)
        header = None
        if table.wide_rows > 1:
            found.append(table)
        elif table.known_names(options) > 1:
            header, header_width = max(table.rows, key=lambda row: len(row.cells)), table.width
        elif table.wide_rows and found and table.width == found[-1].width > 2:
            found.append(table)  # perhaps a last page, with one row
    if widths := [table.width for table in found if table.known_names(options) > 1]:
        return [table for table in found if table.width >= min(widths) or _is_long(table)]
    return found if any(map(_is_long, found)) else []


def _is_long(table: _HtmlTable) -> bool:
    return table.wide_rows >= _ROWS_OF_A_REAL_TABLE and table.width > 1


def _tables(name: str, page: str) -> list[_HtmlTable]:
    parser = _TableParser(name)
    try:
        parser.feed(page)
    except (AssertionError, ValueError):  # how html.parser refuses a declaration or an entity
        raise damaged_file_error(name, "a web page (HTML)") from None
    while parser.open_tables:
        parser.open_tables[-1].cut_short = not parser.has_ended
        parser.handle_endtag("table")
    return parser.tables


class _TableParser(HTMLParser):
    """Collects a page's tables. As in a browser, a cell or a row ends where the next begins."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.tables: list[_HtmlTable] = []
        self.open_tables: list[_HtmlTable] = []
        self.has_ended = False
        """Whether the page's end came after its last row, as it does in one that is whole."""
        self._name, self._size = name, 0
        self._row_count = count(1)
        self._skipping = ""
        """The open tag whose text is no cell's value: a script, or a comment on the cell."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _NOT_TEXT or ("class", "msocomanchor") in attrs:
            self._skipping = tag
        elif tag in ("td", "th"):
            self._skipping = ""
        self.has_ended &= tag not in ("tr", "td")
        if tag == "table":
            self.open_tables.append(_HtmlTable())
        elif self.open_tables:
            table, attributes = self.open_tables[-1], dict(attrs)
            if tag in ("td", "th"):
                table.end_cell(self._name)
                if not table.in_row:
                    table.start_row(hidden=False)
                table.cell, table.text = attributes, []
            elif tag == "tr":
                self._end_row(table)
                if (rows := next(self._row_count)) % ROWS_A_REPORT == 0:
                    report_progress(f"Unpacking {self._name}: {rows:,} rows")
                style = attributes.get("style") or ""
                table.start_row(hidden="hidden" in attributes or bool(_NOT_SHOWN.search(style)))
            elif tag == "input":
                table.text.append(_field_text(attributes))
            elif tag in _BREAKS:
                table.text.append("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._skipping:
            self._skipping = ""
        self.has_ended |= tag in ("body", "html")
        if not self.open_tables:
            return
        table = self.open_tables[-1]
        if tag in ("td", "th"):
            table.end_cell(self._name)
        elif tag == "tr":
            self._end_row(table)
        elif tag in _BREAKS:
            table.text.append("\n")
        elif tag in ("thead", "tbody"):
            self._end_row(table)
            self._end_spans(table)
        elif tag == "table":
            self._end_row(table)
            self._end_spans(table)
            self.tables.append(self.open_tables.pop())
            # A small table inside a cell is only the way in which that cell's text is laid out.
            if self.open_tables and table.wide_rows < 2:
                lines = (" ".join(row.cells) for row in table.rows)
                self.open_tables[-1].text.append("\n".join(lines))

    def handle_data(self, data: str) -> None:
        if self.open_tables and not self._skipping:
            self.open_tables[-1].text.append(_SPACES.sub(" ", data))

    def _end_row(self, table: _HtmlTable) -> None:
        table.end_cell(self._name)
        if table.in_row:
            self._size += table.column
            check_cells(self._name, self._size)
        table.in_row = False

    def _end_spans(self, table: _HtmlTable) -> None:
        """A cell spans no further than its section of the table."""
        if max(table.taken_until.values(), default=0) > (last := len(table.rows)):
            table.merges = [
                MergedRange(range(rows.start, min(rows.stop, last + 1)), columns)
                for rows, columns in table.merges
            ]
        table.taken_until.clear()
