"""Divides time as a warranty does: into months, quarters or years, and the re-test after a cure."""

from collections.abc import Iterator
from datetime import date, timedelta

from ll144.config.warranty import PERIOD_MONTHS, Warranty

DAY = timedelta(days=1)


def period_of(day: date, terms: Warranty) -> tuple[date, date]:
    """The first and last day of the whole period that holds `day`."""
    assert terms.period
    length, month = PERIOD_MONTHS[terms.period], 12 * day.year + day.month - 1
    first = month - (month - terms.first_month + 1) % length
    return _first_day(first), _first_day(first + length) - DAY


def _first_day(month: int) -> date:
    return date(month // 12, month % 12 + 1, 1)


def periods_between(first: date, last: date, terms: Warranty) -> Iterator[tuple[date, date]]:
    """Each whole period from the one that holds `first` to the one that holds `last`."""
    while first <= last:
        yield (period := period_of(first, terms))
        first = period[1] + DAY


def retest_days(cured_on: date, terms: Warranty) -> tuple[date, date | None]:
    """The first and last day of the re-test. It never takes in a day from before the cure."""
    if terms.retest_days:
        return cured_on, cured_on + (terms.retest_days - 1) * DAY
    if not terms.period:
        return cured_on, None
    return period_of(period_of(cured_on - DAY, terms)[1] + DAY, terms)
