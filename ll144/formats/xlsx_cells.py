"""What the two readers of an xlsx sheet, `xlsx` and `xlsx_bulk`, both know about a cell."""

import re
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from ll144.formats.cells import PADDING

LAST_ROW = 1 << 24  # Excel stops at 2**20; other programs write past it
UNCALCULATED = "#FORMULA NOT CALCULATED"
_ESCAPE = re.compile("_x((?![dD][89a-fA-F])[0-9a-fA-F]{4})_")


@dataclass(frozen=True)
class CellContext:
    """The parts of a workbook that its cells refer to."""

    name: str
    strings: list[str]
    date_styles: frozenset[str]
    from_1904: bool

    @cached_property
    def trimmed_strings(self) -> pl.Series:
        return pl.Series([text.strip(PADDING) for text in self.strings], dtype=pl.String)


def unescape(text: str) -> str:
    """Excel writes a character that XML cannot hold, such as a carriage return, as _x000D_."""
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text) if "_x" in text else text
