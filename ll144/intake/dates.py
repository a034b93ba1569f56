"""Parses a column of text as dates and times, as written: an offset or time zone is dropped."""

import datetime as dt
import re
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

import polars as pl

from ll144.errors import advice, config_name
from ll144.formats import InputTable, Rows
from ll144.intake.bad_values import bad_values_error, is_no_value

DateOrder = Literal["day_first", "month_first"]

_DATETIME = pl.Datetime("us")
_YEARS = range(1900, 2200)
_LAST_SHORT_YEAR = 68  # as in POSIX: 68 is 2068 and 69 is 1969
_MOST_DAYS = 200_000
ZONE = (
    r"(?:z|utc|gmt|[ecmp][sd]?t|ak[sd]t|[ahbij]st|adt|[cew]es?t|ae[sd]t|sgt)?"
    r" ?(?:[-+][0-9]{1,2}(?::?[0-9]{2})?)?(?: ?[(\[][^()]*[)\]])?(?: (?:[a-z]+/[a-z_/]+|utc))?"
)
_DAY_AND_TIME = (
    r"^(?<day>.*?)(?:t|:|,? (?:at |a las |- )?)(?<hour>[0-9]{1,2})"
    r"(?:[:.](?<minute>[0-9]{2})(?:[:.](?<second>[0-9]{2})(?:[.,](?<fraction>[0-9]+))?)?"
    rf" ?(?:(?<half>[ap])\.? ?m\.?)?| ?(?<bare_half>[ap])\.?m\.?) ?{ZONE}(?<year> [0-9]{{4}})?$"
)
_FILLERS = {"de", "del", "of", "the", "st", "nd", "rd", "th", "º"}


class _Day(NamedTuple):
    """What a day's text means under each order. Most spellings mean the same under both."""

    day_first: dt.date | None
    month_first: dt.date | None
    year_first: dt.date | None = None
    """Only for three short numbers, such as 24-01-15."""


def dates(
    rows: Rows, column: str, table: InputTable, date_order: DateOrder | None = None
) -> pl.Series:
    """The column as naive Datetime, null where it has no value."""
    text = rows.frame[column]
    distinct = text.unique()
    distinct = distinct.filter(~is_no_value(distinct))
    quick = pl.DataFrame({"text": distinct}).with_columns(moment=_unambiguous_dates(pl.col("text")))
    known, rest = quick.drop_nulls(), quick.filter(pl.col("moment").is_null())["text"]
    if len(rest):
        known = pl.concat([known, _other_dates(rows, column, table, rest, date_order)])
    if known.is_empty():
        return pl.Series(column, dtype=_DATETIME).extend_constant(None, len(text))
    return text.replace_strict(known["text"], known["moment"], default=None, return_dtype=_DATETIME)


def _unambiguous_dates(text: pl.Expr) -> pl.Expr:
    """ISO dates and times, Excel's date numbers and Unix time: null for anything else."""
    iso = r"^(19|20|21)\d\d-\d\d-\d\d[T ]\d\d:\d\d:[0-5]\d(\.\d{1,6})?Z?$"
    stamp = pl.when(text.str.contains(iso)).then(text).str.strip_suffix("Z")
    number = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    # The ranges keep a year, an ID or a yyyymmdd from passing as one of these.
    milliseconds = (
        pl.when(number.is_between(20_000, 73_050) & text.str.contains(r"^\d{5}([.,]\d+)?$"))
        .then((number - 25_569) * 86_400_000)
        .when(number.is_between(9e8, 1.99e9) & ~text.str.contains("[,eE]"))
        .then(number * 1000)
        .when(number.is_between(9e11, 1.99e12) & ~text.str.contains("[,eE]"))
        .then(number)
    )
    return pl.coalesce(
        stamp.str.replace("T", " ", literal=True).str.to_datetime(
            "%Y-%m-%d %H:%M:%S%.f", time_unit="us", strict=False
        ),
        (milliseconds.round().cast(pl.Int64) * 1000).cast(_DATETIME),
    )


def _other_dates(
    rows: Rows, column: str, table: InputTable, text: pl.Series, order: DateOrder | None
) -> pl.DataFrame:
    """Parse the formats that `_unambiguous_dates` does not, into columns "text" and "moment"."""
    parts = _split(text)
    # Even millions of times fall on few days. More than this, and most cannot be days at all.
    days = parts["day"].unique(maintain_order=True).head(_MOST_DAYS).to_list()
    meanings = pl.DataFrame(
        [(day, *_day(day)) for day in days],
        schema={"day": pl.String, **dict.fromkeys(_Day._fields, pl.Date)},
        orient="row",
    )
    parts = parts.join(meanings, on="day", how="left")
    no_day = pl.col("day_first").is_null() & pl.col("month_first").is_null()
    if len(bad := parts.filter(no_day | pl.col("time").is_null())["text"]):
        problem = "has values that are not dates, or are impossible ones"
        fix = "Write them like 2025-03-31, or empty those cells if there is no date."
        raise bad_values_error(rows, column, table, bad, problem, fix)
    day = pl.col(_choose_order(rows, column, table, parts, order)).cast(_DATETIME)
    return parts.select("text", moment=day + pl.duration(microseconds="time"))


def _split(text: pl.Series) -> pl.DataFrame:
    """The day's text, and the time in microseconds: null if it is impossible."""
    tidy = (
        text.str.to_lowercase()
        .str.replace_all(r"\s+", " ")
        .str.replace_all("[‐‑–−]", "-")
        .str.strip_prefix("'")
        .str.replace(r"^(\d{8})t?(\d\d)(\d\d)(\d\d)(z|[-+]\d{4})?$", "${1} ${2}:${3}:${4}")
    )
    parts = tidy.str.extract_groups(_DAY_AND_TIME).struct.unnest()
    hour, minute, second = (
        pl.col(name).cast(pl.Int64).fill_null(0) for name in ("hour", "minute", "second")
    )
    micro = pl.col("fraction").str.pad_end(6, "0").str.head(6).cast(pl.Int64).fill_null(0)
    half = pl.coalesce("half", "bare_half").fill_null("")
    possible = (hour < 24) & (minute < 60) & (second < 60) & ~((half == "a") & (hour > 12))
    hour = pl.when(half == "").then(hour).otherwise(hour % 12 + 12 * (half == "p").cast(pl.Int64))
    return parts.select(
        text=text,
        day=pl.coalesce(pl.col("day") + pl.col("year").fill_null(""), tidy),
        time=pl.when(possible).then(((hour * 60 + minute) * 60 + second) * 1_000_000 + micro),
    )


def _choose_order(
    rows: Rows, column: str, table: InputTable, parts: pl.DataFrame, order: DateOrder | None
) -> DateOrder:
    """Whether the column is day first or month first. Raise if it is mixed or ambiguous."""
    if order is not None:
        if len(against := parts.filter(pl.col(order).is_null())["text"]):
            problem = "has dates that are impossible with " + advice(
                terminal=f'date_order = "{order}"', app=f"the {order.replace('_', ' ')}"
            )
            fix = "Correct them, or " + advice(
                terminal=f"change or remove that setting under [input] in {config_name()}.",
                app="change the date order on the Files page.",
            )
            raise bad_values_error(rows, column, table, against, problem, fix)
        return order
    only_day = parts.filter(pl.col("month_first").is_null())["text"]
    only_month = parts.filter(pl.col("day_first").is_null())["text"]
    if len(only_day) and len(only_month):
        problem = "mixes day-first with month-first dates. These are of the rarer kind"
        rarer = min(only_day, only_month, key=len)
        raise bad_values_error(
            rows, column, table, rarer, problem, "Write them all like 2025-03-31."
        )
    fix = advice(
        terminal=f'Say which in {config_name()} under [input]: date_order = "month_first" or '
        '"day_first"',
        app="Choose the date order on the Files page.",
    )
    either = parts.filter(pl.col("day_first") != pl.col("month_first"))["text"]
    if len(either) and not len(only_day) and not len(only_month):
        problem = "has dates that could be month first or day first"
        raise bad_values_error(rows, column, table, either, problem, fix, "date_order")
    found: DateOrder = "day_first" if len(only_day) else "month_first"
    if _may_be_year_first(parts, found):
        problem = "has dates that could start or end with the year"
        fix = f"If the year is first, write it in full, like 2025-03-31. If not: {fix}"
        raise bad_values_error(rows, column, table, parts["text"], problem, fix)
    return found


def _may_be_year_first(parts: pl.DataFrame, order: DateOrder) -> bool:
    """Whether dates such as 24-01-15 may start with the year.

    They parse day first too, but a column of them then scatters over decades.
    """
    if parts["year_first"].has_nulls():
        return False
    year_first, year_last = pl.col("year_first"), pl.col(order)
    closer = year_first.max() - year_first.min() <= year_last.max() - year_last.min()
    return bool(parts.select(closer & (year_first != year_last).any()).item())


def _day(text: str) -> _Day:
    if len(text) > 60 or not re.fullmatch(r"[\w ,./'-]+", text):
        return _Day(None, None)
    if re.fullmatch(r"[0-9]{8}(\.0)?", text):
        if day := _date(text[:4], text[4:6], text[6:8]):
            return _Day(day, day)
        text = f"{text[:2]}/{text[2:4]}/{text[4:8]}"
    tokens = [word for word in re.findall(r"[0-9]+|[^\W0-9_]+", text) if word not in _FILLERS]
    months, weekdays = _names()
    if len(tokens) == 4 and tokens[0] in weekdays:
        del tokens[0]
    figures = [token for token in tokens if token.isascii() and token.isdigit()]
    if len(tokens) != 3:
        return _Day(None, None)
    if len(figures) == 3:
        return _numeric_day(figures)
    named = [str(months[token]) for token in tokens if token in months]
    if len(figures) != 2 or not named:
        return _Day(None, None)
    year, number = figures if len(figures[0]) == 4 else reversed(figures)
    day = _date(year, named[0], number)
    return _Day(day, day)


def _numeric_day(figures: Sequence[str]) -> _Day:
    first, second, third = figures
    if len(first) == 4:
        day = _date(first, second, third)
        return _Day(day, day)
    year_first = _date(first, second, third) if len(third) == 2 else None
    return _Day(_date(third, second, first), _date(third, first, second), year_first)


def _date(year: str, month: str, day: str) -> dt.date | None:
    if len(year) not in (2, 4) or len(month) > 2 or len(day) > 2:
        return None
    number = int(year)
    if len(year) == 2:
        number += 2000 if number <= _LAST_SHORT_YEAR else 1900
    try:
        return dt.date(number, int(month), int(day)) if number in _YEARS else None
    except ValueError:
        return None


@cache
def _names() -> tuple[dict[str, int], set[str]]:
    """The months and the days of the week in English and Spanish, in full and short."""
    from babel.dates import get_day_names, get_month_names

    months, weekdays = {"setiembre": 9, "set": 9, "sept": 9}, {"tues", "thur", "thurs"}
    for locale in ("en", "es"):
        for number, name in get_month_names("wide", locale=locale).items():
            months |= {name.lower(): number, name.lower()[:3]: number}
        for name in get_day_names("wide", locale=locale).values():
            weekdays |= {name.lower(), name.lower()[:3]}
    return months, weekdays
