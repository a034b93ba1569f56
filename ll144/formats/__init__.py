"""Files and data frames as tables of text, with every record accounted for."""

from ll144.formats.model import LINE, ReadOptions, Rows, Skipped
from ll144.formats.opening import TableSource, open_table
from ll144.formats.table import Table

__all__ = ["LINE", "ReadOptions", "Rows", "Skipped", "Table", "TableSource", "open_table"]
