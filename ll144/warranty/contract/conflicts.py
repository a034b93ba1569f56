"""Finds where the terms contradict the clause that they quote."""

from collections.abc import Iterator
from datetime import date

from ll144.config.warranty import PERIOD_MONTHS, Warranty
from ll144.results.contract import ClauseConflict
from ll144.results.warranty import Population
from ll144.warranty.contract.clause import Stated, firmest, number, read_clause


def clause_conflicts(terms: Warranty, people: Population | None) -> Iterator[ClauseConflict]:
    """`people` is None for a published audit, whose period is its own whatever the terms say."""
    stated = read_clause(terms.text)
    # Two-thirds may be entered as 0.667.
    if floors := [s for s in firmest(stated, "floor") if abs(number(s) - terms.floor) > 0.0005]:
        yield ClauseConflict(term="floor", words=floors[0].words)
    if people is None and not terms.names_published_audit:
        return
    first = (people.first_date or people.start) if people else None
    last = (people.last_date or people.end) if people else None
    lengths = firmest(stated, "months")
    if others := [one for one in lengths if not _is_tested(one, stated, terms, first, last)]:
        yield ClauseConflict(term="period", words=others[0].words)
    runs = firmest(stated, "periods_in_a_row")
    if runs and all(one.value != terms.periods_in_a_row for one in runs):
        yield ClauseConflict(term="periods_in_a_row", words=runs[0].words)
    spans = list(zip(firmest(stated, "start"), firmest(stated, "end"), strict=True))
    in_parts = bool(lengths or terms.cured_on)
    if people and spans and not any(_fits(*span, people, in_parts) for span in spans):
        yield ClauseConflict(term="dates", words=spans[0][0].words)


def quoted_terms(terms: Warranty, people: Population | None) -> Warranty | None:
    """The terms as the clause has them, read as kindly to the vendor as its words allow.

    None if nothing contradicts the clause, or if no terms can say what it does.
    """
    stated, changes = read_clause(terms.text), dict[str, object]()
    for conflict in clause_conflicts(terms, people):
        if conflict.term == "floor":
            changes["floor"] = min(map(number, firmest(stated, "floor")))
        elif conflict.term == "periods_in_a_row":
            changes["periods_in_a_row"] = max(map(number, firmest(stated, "periods_in_a_row")))
        elif conflict.term == "period":
            lengths = {one.value for one in firmest(stated, "months")}
            name = next(
                (name for name, months in PERIOD_MONTHS.items() if {months} == lengths), None
            )
            if name is None or firmest(stated, "own_year"):
                return None
            changes |= {"period": name, "first_month": 1}
        else:
            starts, ends = ({one.value for one in firmest(stated, key)} for key in ("start", "end"))
            if len(starts) > 1 or len(ends) > 1:
                return None
            changes |= {"start": starts.pop(), "end": ends.pop()}
    quoted = terms.model_copy(update=changes)
    return quoted if changes and (quoted.period or quoted.periods_in_a_row == 1) else None


def counts_differ(terms: Warranty, quoted: Warranty) -> bool:
    """Whether the two divide the data by other days, so that one's counts do not serve both."""
    keys = ("period", "first_month", "start", "end")
    return any(getattr(terms, key) != getattr(quoted, key) for key in keys)


def _is_tested(
    length: Stated, stated: list[Stated], terms: Warranty, first: date | None, last: date | None
) -> bool:
    """Whether the terms test periods of that length, or all the data lies in one of them."""
    months = number(length)
    if terms.period:
        is_calendar = "calendar" in length.words.lower()
        return PERIOD_MONTHS[terms.period] == months and not (
            is_calendar and (terms.first_month - 1) % months
        )
    if first is None or last is None:
        # An audit's data is a year's unless it says otherwise.
        return months >= PERIOD_MONTHS["year"]
    if months < 1:
        return (last - first).days < 7
    begin, end = (12 * day.year + day.month - 1 for day in (first, last))
    floats = any(one.key in ("rolling", "own_year") for one in stated) or not any(
        word in length.words.lower()
        for word in ("calendar", "quarter", "q1", "each month", "monthly")
    )
    if floats:
        return end - begin - (last.day < first.day) < months
    return begin // months == end // months


def _fits(start: Stated, end: Stated, people: Population, in_parts: bool) -> bool:
    """A clause that tests each period may be tested on some of them; any other, only as a whole."""
    assert isinstance(start.value, date)
    assert isinstance(end.value, date)
    counted = filter(None, (people.first_date, people.last_date))
    is_whole = people.start in (None, start.value) and people.end in (None, end.value)
    return all(start.value <= day <= end.value for day in counted) and (in_parts or is_whole)
