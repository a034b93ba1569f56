"""Writes the SQL for `intake.dates`, for dates in figures with or without a time of day."""

from ll144.intake.dates import ZONE
from ll144.warehouse.query.statement import SqlStatement

_LEAP_YEAR = r"(19|20|21)(0[48]|[2468][048]|[13579][26])|2000"
_DAY = (
    r"(19|20|21)[0-9]{2}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)"
    rf"|(0[13578]|1[02])-31)|({_LEAP_YEAR})-02-29"
)
_ISO_TIME = (
    r"[T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]+)?)?"
    r" ?(Z|UTC|[-+][0-9]{2}(:?[0-9]{2})?)?"
)
_BEFORE_TIME = "(t|:|,? (at |a las |- )?)"
_HOUR, _HOUR_TO_12 = "([01]?[0-9]|2[0-3])", "(0?[0-9]|1[0-2])"
_MINUTES = "[:.][0-5][0-9]([:.][0-5][0-9]([.,][0-9]+)?)?"
# Snowflake has no groups that do not capture.
_ZONE = ZONE.replace("(?:", "(")


def timestamp(sql: SqlStatement, text: str, order: str | None) -> str:
    """The date and time as 20 digits, as written: a time zone is dropped, as it is from files."""
    clock = sql.replaced(f"SUBSTRING({text}, 12, 40)", r"[^0-9:.].*$", "")
    iso = sql.replaced(f"SUBSTRING({text}, 1, 10) || {clock}", "[^0-9]", "")
    day = _iso_day(sql, text, order)
    other = f"REPLACE({day}, '-', '') || {_time_digits(sql, text)}"
    # Stored dates take the first case, which costs a fraction of the second.
    return (
        f"RPAD(CASE WHEN {sql.matches(text, f'({_DAY})({_ISO_TIME})?')} THEN {iso} "
        f"WHEN {text} = '' THEN NULL WHEN {sql.matches(day, _DAY)} THEN {other} END, 20, '0')"
    )


def _iso_day(sql: SqlStatement, text: str, order: str | None) -> str:
    """SQL that rewrites the figures at the start of `text` in the form 2025-03-31."""
    day = f"TRANSLATE({sql.replaced(text, '[^0-9/.-].*', '')}, '/.', '--')"
    rewrites = {"-([0-9])-": r"-0\1-", "^([0-9]{4}-[0-9]{2})-([0-9])$": r"\1-0\2"}
    if order:
        year_first = r"\3-\2-\1" if order == "day_first" else r"\3-\1-\2"
        rewrites |= {
            "^([0-9])-": r"0\1-",
            "^([0-9]{2}-[0-9]{2})-(69|[7-9][0-9])$": r"\1-19\2",
            "^([0-9]{2}-[0-9]{2})-([0-9]{2})$": r"\1-20\2",
            "^([0-9]{2})-([0-9]{2})-([0-9]{4})$": year_first,
        }
    for pattern, replacement in rewrites.items():
        day = sql.replaced(day, pattern, replacement)
    return day


def _time_digits(sql: SqlStatement, text: str) -> str:
    """SQL for the digits of the time after the day, on a 24-hour clock. Null if it is no time."""
    # Browsers and Java put a narrow space before AM and PM.
    time = sql.replaced(f"LOWER({text})", "[ \t\r\n\xa0\u202f]+", " ")

    def is_time(pattern: str) -> str:
        return sql.matches(time, f"[0-9/.-]+{_BEFORE_TIME}{pattern} ?{_ZONE}")

    def half(letter: str) -> str:
        return f"({_MINUTES} ?{letter}[.]? ?| ?{letter}[.]?)m[.]?"

    clock = sql.replaced(sql.replaced(time, "^[0-9/.-]+[^0-9]+", ""), "[^0-9:.,].*", "")
    hour = f"CAST({sql.replaced(clock, '[^0-9].*', '')} AS INT)"
    hour = (
        f"CASE WHEN {is_time(_HOUR + _MINUTES)} THEN {hour} "
        f"WHEN {is_time(_HOUR_TO_12 + half('a'))} THEN MOD({hour}, 12) "
        f"WHEN {is_time(_HOUR + half('p'))} THEN MOD({hour}, 12) + 12 END"
    )
    rest = sql.replaced(sql.replaced(clock, "^[0-9]+", ""), "[^0-9]", "")
    return (
        f"CASE WHEN {sql.matches(text, '[0-9/.-]+')} THEN '' "
        f"ELSE LPAD(CAST({hour} AS {sql.dialect.text_type}), 2, '0') || {rest} END"
    )
