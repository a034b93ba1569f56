"""Lists the spellings of a missing value, and builds the error for values that cannot be parsed."""

import polars as pl

from ll144.errors import InputError, quoted
from ll144.formats import LINE, InputTable, Rows

NO_VALUE = (
    "", "na", "n/a", "n.a.", "n.a", "#n/a", "#na", "<na>", "null", "(null)", "nan", "nat", "none",
    "nil", "(blank)", "\\n", "-", "--", "---", "–", "—", ".",
)  # fmt: skip
_SHOWN = 8


def is_no_value(text: pl.Series) -> pl.Series:
    return text.str.to_lowercase().is_in(NO_VALUE)


def bad_values_error(
    rows: Rows, column: str, table: InputTable, values: pl.Series, problem: str, fix: str
) -> InputError:
    """An error that lists `values`, each with its count and the place where it first stands."""
    found = (
        rows.frame.select(line=pl.col(LINE), value=rows.frame[column], rows=rows.sizes())
        .filter(pl.col("value").is_in(values.implode()))
        .group_by("value")
        .agg(pl.col("rows").sum(), pl.col("line").min())
        .sort("line")
    )
    shown = [(quoted(value, 40), count, line) for value, count, line in found.head(_SHOWN).rows()]
    width = max(len(value) for value, _, _ in shown)
    lines = [
        f"  {value:<{width}}   "
        + (f"{count:,} rows, first on" if count > 1 else "1 row, on")
        + f" {table.place} {line:,}"
        for value, count, line in shown
    ]
    if found.height > _SHOWN:
        lines.append(f"  and {found.height - _SHOWN:,} more")
    listing = "\n".join(lines)
    return InputError(f"{table.name}: column {quoted(column)} {problem}.\n\n{listing}\n\n{fix}")
