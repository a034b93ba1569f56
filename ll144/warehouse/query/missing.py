"""Writes the SQL for `intake.missing_values`: which IDs and scores stand for none."""

from collections.abc import Sequence
from contextlib import suppress
from math import isfinite

from ll144.intake.bad_values import NO_ID, NO_VALUE
from ll144.warehouse.query.statement import SqlStatement


def without_missing_text(sql: SqlStatement, text: str, values: Sequence[str]) -> str:
    """SQL for `text`, but blank where it is one of `values` or a word such as NULL."""
    listed = sql.texts(dict.fromkeys((*filter(None, NO_VALUE), *_spellings(values))))
    return f"CASE WHEN LOWER({text}) IN ({listed}) THEN '' ELSE {text} END"


def without_missing_id(sql: SqlStatement, text: str, values: Sequence[str]) -> str:
    """As `without_missing_text`, for an ID or a key. Those may be spelled nA or NiL."""
    listed = f" OR LOWER({text}) IN ({sql.texts(_spellings(values))})" if values else ""
    return f"CASE WHEN {text} IN ({sql.texts(NO_ID)}){listed} THEN '' ELSE {text} END"


def _spellings(values: Sequence[str]) -> list[str]:
    return [value.lower() + end for value in values for end in ("", ".0")]


def is_missing_number(sql: SqlStatement, number: str, values: Sequence[str]) -> str:
    """SQL that is true where `number` is one of those `values` that are numbers."""
    numbers = []
    for value in values:
        with suppress(ValueError):
            numbers += [sql.number(float(value))] * isfinite(float(value))
    return f"{number} IN ({', '.join(numbers)})" if numbers else "FALSE"
