"""Converts cells of any type to trimmed text, the same for every format, and checks size limits."""

import datetime as dt

import polars as pl

from ll144.errors import InputError
from ll144.formats.limits import MAX_CELLS, MAX_COLUMNS, MAX_FIELD_LENGTH, MAX_IMPLIED_ROWS

PADDING = (
    " \t\n\r\v\f\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u200b\u200c\u200d\u200e\u200f\u2028\u2029\u202a\u202c\u202f\u205f\u2060\u3000\ufeff"
)
LIST_JOINER = "; "
_EXACT_WHOLE_FLOATS = 1e16


def trim(text: str) -> str:
    return text.strip(PADDING)


def value_text(value: object) -> str:
    """One Python value as text, written as `column_text` writes it."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case int():
            return str(value)
        case float():
            if value.is_integer() and abs(value) < _EXACT_WHOLE_FLOATS:
                return str(int(value))
            return "" if value != value else repr(float(value))
        case dt.datetime():
            return value.replace(tzinfo=None).isoformat(" ").removesuffix(" 00:00:00")
        case bytes():
            return value.decode(errors="backslashreplace")
        case list() | tuple():
            return LIST_JOINER.join(filter(None, (trim(value_text(item)) for item in value)))
    return str(value)


def column_text(column: pl.Series) -> pl.Series:
    """A column as trimmed text with no null. Floats keep every digit."""
    kind = column.dtype
    if kind == pl.String or isinstance(kind, pl.Categorical | pl.Enum):
        text = column.cast(pl.String).str.strip_chars(PADDING)
    elif kind.is_float():
        text = column.fill_nan(None).cast(pl.String).str.strip_suffix(".0").replace("-0", "0")
    elif kind.is_decimal():
        text = column.cast(pl.String).str.replace(r"\.0*$|(\.\d*[1-9])0+$", "${1}")
    elif isinstance(kind, pl.Datetime):
        text = column.dt.replace_time_zone(None).dt.to_string("%Y-%m-%d %H:%M:%S%.f")
        text = text.str.strip_suffix(" 00:00:00")
    elif kind.is_integer() or kind in (pl.Boolean, pl.Date, pl.Time, pl.Null):
        text = column.cast(pl.String)
    else:
        values = [trim(value_text(value)) for value in column.to_list()]
        text = pl.Series(column.name, values, pl.String)
    return text.fill_null("")


def check_width(name: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"{name} has more than {MAX_COLUMNS:,} columns, which is the limit. "
            "Export only the columns that the audit needs."
        )


def check_implied_rows(name: str, rows: int) -> None:
    if rows > MAX_IMPLIED_ROWS:
        raise InputError(
            f"{name} has more than {MAX_IMPLIED_ROWS:,} blank or repeated rows, which is the limit "
            "for its format. Delete them, or export the data as CSV."
        )


def check_column(name: str, line: int, column: int) -> None:
    """Refuse a sheet's filled cell past the last column. Columns count from 1."""
    if column > MAX_COLUMNS:
        raise InputError(
            f"{name} has more than {MAX_COLUMNS:,} columns, which is the limit: row {line:,} has a "
            f"value in column {column:,}. Delete it if it is a stray, or export only the columns "
            "that the audit needs."
        )


def field_too_long(name: str, place: str) -> InputError:
    return InputError(
        f"{name}, {place}: a cell is longer than {MAX_FIELD_LENGTH:,} characters, which is the "
        "limit. Export the data without that column."
    )


def check_cells(name: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(
            f"{name} spans more than {MAX_CELLS:,} cells, which is the limit for its format. "
            "Export only the columns that the audit needs, or export it as CSV."
        )
