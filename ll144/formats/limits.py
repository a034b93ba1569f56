"""Limits on input, each well above real use. docs/reference/formats.md has the same table."""

MAX_COLUMNS = 5_000
MAX_FIELD_LENGTH = 1_000_000
"""Characters in one cell. Room for a whole résumé, thirty times what Excel allows."""

MAX_RECORD_BYTES = 16_000_000
"""One row of a text file. It bounds what a quote that is never closed can swallow."""

MAX_TITLE_ROWS = 100
"""Non-blank rows that are searched for the header. `header_line` reaches further."""

MAX_JSON_DEPTH = 32
MAX_WORKBOOK_BYTES = 2_000_000_000
"""A workbook's size once unpacked."""

MAX_CELLS = 100_000_000
"""Rows times columns of a sheet or of JSON records, where an empty cell takes no room on disk."""

MAX_IMPLIED_ROWS = 1_048_576
"""Rows that a sheet skips, or stores as a number of repeats. Excel's sheets have no more in all."""

MAX_GZIP_BYTES = 10_000_000_000
MAX_PACKING_RATIO = 200
PACKING_RATIO_FROM_BYTES = 100_000_000
"""Past this size, a gzip file or workbook may unpack to MAX_PACKING_RATIO times its own size."""

MAX_LABELS = 2_000
"""Distinct values in a column of labels."""

MAX_SEGMENTS = 10_000
MAX_FILTER_VALUES = 200_000
MAX_CLASSES = 50
MAX_ATTRIBUTE_VALUES = 200
MAX_PEOPLE = 2_000_000_000
"""The sum of a column of counts."""
