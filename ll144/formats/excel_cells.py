"""Converts Excel's numbers to text. A date is a number that only its cell's format marks."""

import datetime as dt
import re

from ll144.formats.cells import value_text

_BUILT_IN_DATES = {*range(14, 23), *range(27, 37), 45, 47, *range(50, 59)}
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[[^\[\]]*\]|general', re.IGNORECASE)
_ELAPSED = re.compile(r"\[(h+|m+|s+)\]", re.IGNORECASE)


def is_date_format(number: int, code: str | None) -> bool:
    if code is None:
        return number in _BUILT_IN_DATES
    letters = _LITERALS.sub("", code).partition(";")[0]
    return not _ELAPSED.search(code) and bool(re.search("[dmyhs]", letters, re.IGNORECASE))


def number_text(stored: str) -> str:
    """A number that is stored as text. A long ID keeps its digits, which a float would not."""
    return stored if stored.isdigit() else value_text(float(stored))


def date_text(days: float, *, from_1904: bool) -> str:
    """An Excel date number in ISO form; only the time of day if it is less than one day."""
    if not 0 <= days < 2_900_000:
        return value_text(days)
    # Excel counts a 29 February 1900, which never was.
    epoch = dt.datetime(1904, 1, 1) if from_1904 else dt.datetime(1899, 12, 30 + (days < 60))
    moment = epoch + dt.timedelta(milliseconds=round(days * 86_400_000))
    return moment.time().isoformat() if days < 1 else value_text(moment)
