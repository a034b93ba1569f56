"""Sheets that are filled a row at a time, and in which text is never anything but text."""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape
from string import ascii_uppercase
from typing import Any, NamedTuple

from xlsxwriter.exceptions import XlsxWriterException
from xlsxwriter.worksheet import Worksheet

from ll144.errors import ConfigError, quoted
from ll144.render.characters import label
from ll144.render.theme import WHITE, Colors
from ll144.report.figures import NO_FIGURE
from ll144.report.words import Words

_COLUMNS = ascii_uppercase
_LONGEST_TEXT = 32_000
_INPUT_BLUE = "#0000ff"


class CellFormula(NamedTuple):
    """`value` is stored with it, for viewers that do not calculate."""

    text: str
    value: float | str | None
    style: str


class Styled(NamedTuple):
    value: float | str | None
    style: str


Cell = CellFormula | Styled | str | int | None


class WorkbookWriter:
    def __init__(self, workbook: Any, colors: Colors, words: Words) -> None:
        self.workbook, self.words = workbook, words
        header = {"bold": True, "font_color": WHITE, "bg_color": colors.accent, "text_wrap": True}
        right: dict[str, object] = {"align": "right"}
        # The prefix keeps text from turning into a formula when someone edits its cell.
        looks: dict[str, dict[str, object]] = {
            "text": {"quote_prefix": True},
            "prose": {"quote_prefix": True, "text_wrap": True},
            "title": {"quote_prefix": True, "bold": True, "font_size": 14, "text_wrap": True},
            "section": {"quote_prefix": True, "bold": True, "font_color": colors.accent},
            "muted": {"font_color": colors.muted},
            "reading": {"font_color": colors.muted, "align": "left", "indent": 1},
            "header": header,
            "header_right": header | right,
            "header_indented": header | {"align": "left", "indent": 1},
            "right": right,
            "count": {"num_format": "#,##0", "font_color": _INPUT_BLUE},
            "setting": {"font_color": _INPUT_BLUE, "align": "left"},
            "number": {"num_format": "#,##0"},
            "rate": right | {"num_format": "0.00%"},
            "ratio": right | {"num_format": "0.0000"},
            "reported": right | {"num_format": "0.0000", "font_color": colors.muted},
        }
        self.styles = {
            name: workbook.add_format(look | {"valign": "top"})._get_xf_index()
            for name, look in looks.items()
        }

    def sheet(self, key: str, widths: Sequence[float], part: int = 1) -> "SheetWriter":
        name = self.words(f"workpapers.sheet.{key}") + (f" {part}" if part > 1 else "")
        try:
            worksheet = self.workbook.add_worksheet(name, worksheet_class=_Worksheet)
        except XlsxWriterException:
            raise ConfigError(
                f"wording/workpapers.toml: sheet.{key}: {quoted(name)} cannot name a sheet. "
                "Give each its own name, of at most 31 characters and without [ ] : * ? / \\."
            ) from None
        for index, width in enumerate(widths):
            worksheet.set_column(index, index, width)
        worksheet.set_landscape()
        worksheet.fit_to_pages(1, 0)
        return SheetWriter(worksheet, self.styles, len(widths))


class _Worksheet(Worksheet):  # type: ignore[misc]
    """Takes its rows as XML, in the form that XlsxWriter gives them.

    Its own way, a cell at a time, is several times slower, and takes text between <r> and </r>
    for markup. The tests read the workbook back, which shows whether a new version still fits.
    """

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self.last_cell = "A1"

    def _write_dimension(self) -> None:
        self._xml_empty_tag("dimension", [("ref", f"A1:{self.last_cell}")])

    def _write_sheet_data(self) -> None:
        self.fh.writelines(("<sheetData>", *self.lines, "</sheetData>"))


class SheetWriter:
    def __init__(self, worksheet: _Worksheet, styles: dict[str, int], columns: int) -> None:
        self.worksheet, self._styles, self._last = worksheet, styles, _COLUMNS[columns - 1]
        self.rows = 0
        """How many are filled, which is also the number of the last."""

    def add(self, *cells: Cell, height: int = 0) -> None:
        self.rows += 1
        row, styles = self.rows, self._styles
        parts = [
            f'<row r="{row}" ht="{height}" customHeight="1">' if height else f'<row r="{row}">'
        ]
        for column, cell in zip(_COLUMNS, cells, strict=False):
            if cell is None:
                continue
            if not isinstance(cell, tuple):
                cell = Styled(cell, "text" if isinstance(cell, str) else "number")
            start, value = f'<c r="{column}{row}" s="{styles[cell.style]}"', cell.value
            if isinstance(cell, CellFormula):
                formula = f"<f>{escape(cell.text, quote=False)}</f>"
                if value is None or isinstance(value, str):
                    parts.append(f'{start} t="str">{formula}<v>{_text(value or NO_FIGURE)}</v></c>')
                else:
                    parts.append(f"{start}>{formula}<v>{value}</v></c>")
            elif isinstance(value, str):
                parts.append(f'{start} t="inlineStr"><is><t>{_text(value)}</t></is></c>')
            elif value is not None:
                parts.append(f"{start}><v>{value}</v></c>")
        self.worksheet.lines.append("".join(parts) + "</row>")
        self.worksheet.last_cell = f"{self._last}{row}"

    def header(self, left: Sequence[str], right: Sequence[str] = ()) -> None:
        self.add(*(Styled(t, "header") for t in left), *(Styled(t, "header_right") for t in right))

    def section(self, title: str) -> None:
        """A title, after an empty row unless it is the first."""
        self.rows += self.rows > 0
        self.add(Styled(title, "section"))


@lru_cache(maxsize=1024)
def _text(text: str) -> str:
    """A spreadsheet reads _x0041_ as the letter A, unless its first sign is so written too."""
    literal = re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", label(text, _LONGEST_TEXT))
    return escape(literal, quote=False)
