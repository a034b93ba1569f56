"""Lists the spellings of a missing value, and builds the error for values that cannot be parsed."""

import polars as pl

from ll144.errors import InputError, quoted
from ll144.formats import LINE, InputTable, Rows
from ll144.questions import choice, question, set_key
from ll144.questions.answers import as_toml
from ll144.results.questions import QuestionItem

NO_VALUE = (
    "", "na", "n/a", "n.a.", "n.a", "#n/a", "#na", "<na>", "null", "(null)", "nan", "nat", "none",
    "nil", "(blank)", "\\n", "-", "--", "---", "–", "—", ".",
)  # fmt: skip
NO_ID = (*sorted({form(word) for word in NO_VALUE for form in (str, str.upper, str.title)}), "NaN")
"""The same in each usual letter case, since lowering millions of IDs to compare them is slow."""
_SHOWN = 8
_SETTINGS = {
    "decimal": {"point": ".", "comma": ","},
    "date_order": {"month_first": "month_first", "day_first": "day_first"},
}


def is_no_value(text: pl.Series) -> pl.Series:
    return text.str.to_lowercase().is_in(NO_VALUE)


def bad_values_error(
    rows: Rows,
    column: str,
    table: InputTable,
    values: pl.Series,
    problem: str,
    fix: str,
    setting: str = "",
) -> InputError:
    """An error that lists `values`, each with its count and the place where it first stands.

    Where a `setting` of the file's layout would settle it, the error asks for that.
    """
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
    message = f"{table.name}: column {quoted(column)} {problem}.\n\n{listing}\n\n{fix}"
    if not setting:
        return InputError(message)
    choices = [choice(key, set_key("input", setting, v)) for key, v in _SETTINGS[setting].items()]
    items = [
        QuestionItem(label=value, rows=count, first=f"{table.place} {line:,}")
        for value, count, line in found.head(_SHOWN).rows()
    ]
    asked = question(setting, table.name, column, choices, blocking=True, items=items)
    return InputError(message, questions=[asked])


def for_table(error: InputError, table: tuple[str | int, ...]) -> InputError:
    """`error`, with any setting of a file's layout asked of the config's `table`, not [input]."""
    questions = []
    for asked in error.questions:
        if asked.kind in _SETTINGS:
            choices = [
                choice(key, set_key(table, asked.kind, value))
                for key, value in _SETTINGS[asked.kind].items()
            ]
            asked = question(
                asked.kind, asked.file, asked.column, choices, blocking=True, items=asked.items
            )
        questions.append(asked)
    message = str(error)
    for setting in _SETTINGS:
        ((heading, _),) = as_toml([set_key(table, setting, "")])
        message = message.replace(f"under [input]: {setting}", f"under {heading}: {setting}")
    return InputError(message, questions=questions)
