"""Reads Excel's xlsx workbooks cell by cell, straight from their XML.

Readers that give a column one type lose what an audit needs: they round numbers that share a
column with text, and turn error cells and merged cells into blanks. Runs of plainly written rows
go to `xlsx_bulk`, which gives the same cells much faster.
"""

import posixpath
import re
from collections.abc import Iterator
from functools import cache, partial

from ll144.formats.archive import Archive, BulkReader, LocalNames
from ll144.formats.cells import check_column, field_too_long, trim, value_text
from ll144.formats.excel_cells import date_text, is_date_format, number_text
from ll144.formats.limits import MAX_COLUMNS, MAX_FIELD_LENGTH
from ll144.formats.sheet_cells import FilledCells, MergedRange, SheetContent, SheetRow
from ll144.formats.sheets import InputSheet
from ll144.formats.xlsx_bulk import plain_rows, plain_strings
from ll144.formats.xlsx_cells import LAST_ROW, UNCALCULATED, CellContext, unescape
from ll144.progress import report_progress

_RANGE = re.compile(r"\$?([A-Z]+)\$?(\d+):\$?([A-Z]+)\$?(\d+)")
_DIGITS = "0123456789"
_OUTSIDE, _IN_ROW, _IN_CELL = range(3)


def workbook_parts(archive: Archive, workbook: str) -> tuple[dict[str, str], dict[str, str]]:
    """The parts that a workbook links to by their kind, and its worksheets by their link's ID."""
    folder, file = posixpath.split(workbook)
    links = [
        (link["Id"], link["Type"].rpartition("/")[2], posixpath.join("/", folder, link["Target"]))
        for tag, link in archive.elements(posixpath.join(folder, "_rels", f"{file}.rels"))
        if tag == "Relationship"
    ]
    links = [(key, kind, posixpath.normpath(part).lstrip("/")) for key, kind, part in links]
    by_kind = {kind: part for _, kind, part in links if part.lower() in archive.parts}
    return by_kind, {key: part for key, kind, part in links if kind == "worksheet"}


def xlsx_sheets(archive: Archive, workbook: str) -> list[InputSheet]:
    by_kind, worksheets = workbook_parts(archive, workbook)
    elements = archive.elements(workbook)
    book = CellContext(
        archive.name,
        _strings(archive, by_kind["sharedStrings"]) if "sharedStrings" in by_kind else [],
        _date_styles(archive, by_kind["styles"]) if "styles" in by_kind else frozenset(),
        any(t == "workbookPr" and a.get("date1904") in ("1", "true") for t, a in elements),
    )
    return [
        InputSheet(
            unescape(sheet["name"]),
            sheet.get("state", "visible") != "visible",
            partial(_content, archive, book, worksheets[sheet["id"]]),
            partial(_content_in_bulk, archive, book, worksheets[sheet["id"]]),
        )
        for tag, sheet in elements
        if tag == "sheet" and sheet.get("id") in worksheets
    ]


def _date_styles(archive: Archive, part: str) -> frozenset[str]:
    codes, formats, section = {}, [], ""
    for tag, attributes in archive.elements(part):
        if tag in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
            section = tag
        elif (section, tag) == ("numFmts", "numFmt"):
            codes[int(attributes["numFmtId"])] = attributes.get("formatCode")
        elif (section, tag) == ("cellXfs", "xf"):
            formats.append(int(attributes.get("numFmtId", 0)))
    dates = {number for number in set(formats) if is_date_format(number, codes.get(number))}
    return frozenset(str(style) for style, number in enumerate(formats) if number in dates)


def _strings(archive: Archive, part: str) -> list[str]:
    strings: list[str] = []
    local, text, reading, phonetic, depth = LocalNames(), "", False, False, 0

    def start(tag: str, _: dict[str, str]) -> None:
        nonlocal reading, phonetic, depth
        depth += 1
        phonetic = phonetic or local[tag] == "rPh"
        reading = local[tag] == "t" and not phonetic

    def characters(more: str) -> None:
        nonlocal text
        if reading and len(text := text + more) > MAX_FIELD_LENGTH:
            raise field_too_long(archive.name, "in its text")

    def end(tag: str) -> None:
        nonlocal text, reading, phonetic, depth
        depth -= 1
        reading, phonetic = False, phonetic and local[tag] != "rPh"
        if local[tag] == "si":
            strings.append(unescape(text))
            text = ""

    def take(run: bytes, prefix: str) -> bool:
        is_between = depth == 1 and not (text or reading or phonetic)
        found = plain_strings(run, prefix) if is_between else None
        strings.extend(found or ())
        return found is not None

    for done in archive.parse(part, start, end, characters, BulkReader("si", take)):
        report_progress(f"Unpacking {archive.name}: {done:.0%}")
    return strings


def _content(archive: Archive, book: CellContext, part: str) -> Iterator[SheetRow | MergedRange]:
    reader = _SheetReader(book)
    for _ in archive.parse(part, reader.start, reader.end, reader.characters):
        yield from reader.ready
        reader.ready.clear()


def _content_in_bulk(archive: Archive, book: CellContext, part: str) -> SheetContent:
    reader = _SheetReader(book)
    bulk = BulkReader("row", reader.take)
    for _ in archive.parse(part, reader.start, reader.end, reader.characters, bulk):
        yield from (*reader.ready, *reader.taken)
        reader.ready.clear()
        reader.taken.clear()


class _SheetReader:
    """XML event handlers for one worksheet. Finished rows and merged ranges collect in `ready`."""

    def __init__(self, book: CellContext) -> None:
        self.ready: list[SheetRow | MergedRange] = []
        self.taken: list[FilledCells] = []
        self._book, self._local = book, LocalNames()
        self._inside, self._in_data = _OUTSIDE, False
        self._row = SheetRow(0, [], [])
        self._numeric: list[int] = []
        self._cell: dict[str, str] = {}
        self._column, self._text = -1, ""
        self._stored = ""
        """The earlier text of a cell that has both <v> and <is>."""
        self._reading = self._phonetic = self._uncalculated = self._inline = False

    def take(self, run: bytes, prefix: str) -> bool:
        """Read a run of rows into `taken`, if they are all plain."""
        if not self._in_data or self._inside != _OUTSIDE or self._phonetic:
            return False
        if not (found := plain_rows(run, prefix, self._book, self._row.line)):
            return False
        cells, last_line = found
        self.taken.append(cells)
        self._row = SheetRow(last_line, [])
        return True

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = self._local[tag]
        if tag == "c":
            if self._inside != _IN_ROW:
                raise ValueError("a cell out of place")
            self._inside = _IN_CELL
            self._cell, self._text, self._uncalculated = attributes, "", False
            self._stored, self._inline = "", False
            place = attributes.get("r")
            self._column = _column(place.rstrip(_DIGITS)) if place else self._column + 1
        elif tag == "v" or tag == "t":
            if self._inline != (tag == "t"):
                self._stored, self._text, self._inline = self._text, "", tag == "t"
            self._reading = not self._phonetic
            self._uncalculated &= self._cell.get("t") not in ("str", "inlineStr")
        elif tag == "row":
            line = int(attributes.get("r", self._row.line + 1))
            if self._inside != _OUTSIDE or not self._row.line < line <= LAST_ROW:
                raise ValueError("rows out of order")
            self._inside = _IN_ROW
            self._numeric, self._column = [], -1
            self._row = SheetRow(line, [], self._numeric, attributes.get("hidden") in ("1", "true"))
        elif tag == "f":
            self._uncalculated = True
        elif tag == "rPh":
            self._phonetic = True
        elif tag == "sheetData":
            self._in_data = True
        elif tag == "mergeCell" and (found := _RANGE.fullmatch(attributes["ref"])):
            rows = range(int(found[2]), min(int(found[4]), self._row.line) + 1)
            self.ready.append(MergedRange(rows, range(_column(found[1]), _column(found[3]) + 1)))

    def characters(self, more: str) -> None:
        if self._reading:
            self._text += more
            if len(self._text) > MAX_FIELD_LENGTH:
                raise field_too_long(self._book.name, f"row {self._row.line:,}")

    def end(self, tag: str) -> None:
        self._reading = False
        tag = self._local[tag]
        if tag == "c":
            self._inside = _IN_ROW
            if self._stored:
                self._keep_one_value()
            if (self._text or self._uncalculated) and (value := trim(self._value())):
                cells = self._row.cells
                if (gap := self._column - len(cells)) < 0:
                    raise ValueError("cells out of order")
                if gap or self._column == MAX_COLUMNS:
                    check_column(self._book.name, self._row.line, self._column + 1)
                    cells += [""] * gap
                cells.append(value)
        elif tag == "row":
            self._inside = _OUTSIDE
            if self._row.cells:
                self.ready.append(self._row)
        elif tag == "sheetData":
            self._in_data = False
        elif tag == "rPh":
            self._phonetic = False

    def _keep_one_value(self) -> None:
        """Of a cell with both <v> and <is>, keep the one that its type names, if not empty."""
        if not self._text or self._inline != (self._cell.get("t") == "inlineStr"):
            self._text, self._inline = self._stored, not self._inline

    def _value(self) -> str:
        kind, text = self._cell.get("t", "n"), self._text
        if not text:
            return UNCALCULATED
        if self._inline:
            return unescape(text)
        if kind == "s":
            return self._book.strings[abs(int(text))]
        if kind == "n" and trim(text):
            if self._cell.get("s", "0") in self._book.date_styles:
                return date_text(float(text), from_1904=self._book.from_1904)
            if text := number_text(text):
                self._numeric.append(self._column)
            return text
        if kind == "b":
            return value_text(text.strip() in ("1", "true"))
        return unescape(text)


@cache
def _column(letters: str) -> int:
    if not re.fullmatch("[A-Z]{1,3}", letters):
        raise ValueError("not a column")
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[::-1])) - 1
