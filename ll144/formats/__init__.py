"""Files and data frames as tables of text, with every record accounted for."""

from ll144.formats.model import LINE, ReadOptions, Rows, SkippedRows
from ll144.formats.opening import TableSource, open_table
from ll144.formats.table import InputTable

__all__ = ["LINE", "InputTable", "ReadOptions", "Rows", "SkippedRows", "TableSource", "open_table"]
