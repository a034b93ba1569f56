"""Works out what is overdue and what comes next. Where the law is silent, it is cautious."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import count
from pathlib import Path

from ll144 import law
from ll144.commands.notice.dates import notice_period
from ll144.commands.post.items import Item, Place, Status, item
from ll144.commands.post.tools import ReviewedTool
from ll144.config.notice import Audience
from ll144.config.register import DataRequest, Employer
from ll144.config.warranty import Warranty
from ll144.errors import ConfigError, Error, advice
from ll144.report.words import Value, default_words
from ll144.results.warranty import Deadlines

_DAY = timedelta(days=1)


def tool_dates(tool: ReviewedTool, employer: Employer, today: date) -> Iterator[Item]:
    if tool.entry.is_covered:
        for audience in tool.entry.audiences:
            place = (*tool.place, f"{audience}_notified_on")
            try:
                yield from _notice(tool, audience, employer, place)
            except ConfigError:
                yield item("problem", "finding.far_off", tool.name, place)
        yield from _audit(tool, employer)
        yield from _gaps(tool)
        yield from _posting(tool)
    if tool.entry.warranty:
        yield from _warranty(tool, tool.entry.warranty, today)


def _by(day: date, as_of: date) -> Status:
    return "overdue" if day < as_of else "now" if day == as_of else "next"


def _notice(
    tool: ReviewedTool, audience: Audience, employer: Employer, place: Place
) -> Iterator[Item]:
    """NYC Admin. Code § 20-871(b)(1) and (2)."""
    first_use, days, as_of = tool.entry.first_use, tool.notice_days(audience), tool.as_of
    words = default_words()

    def served(given: date) -> date:
        return notice_period(given, employer.closed_on)[0]

    def about(
        status: Status, kind: str, day: date | None, counted_from: date | None, **values: Value
    ) -> Item:
        values |= {key: words(f"due.{key}.{audience}") for key in ("who", "how")}
        values |= {"first": first_use or "", "soonest": served(as_of)}
        found = item(status, f"notice.{kind}", tool.name, place, day, **values)
        skipped = notice_period(counted_from, employer.closed_on)[1] if counted_from else ()
        if first_use and day and day == counted_from and kind in ("give", "lacking"):
            # A day off just before the first use is also why notice can be no later.
            later = notice_period(day + _DAY, employer.closed_on)[1]
            skipped = tuple(sorted(one for one in {*skipped, *later} if one < first_use))
        return replace(_with_days_off(found, skipped, employer.closed_on), audience=audience)

    def last_day(start: date) -> date:
        before = (start - timedelta(days=back) for back in count(law.NOTICE_BUSINESS_DAYS))
        return next(day for day in before if served(day) <= start)

    # A day that has yet to come is a plan, and no notice.
    if not days or (days[0] > as_of and (tool.has_begun or tool.has_ended)):
        if first_use and tool.has_ended:
            yield about("note", "never_given", None, None)
        elif first_use:
            last = last_day(first_use)
            kind = "lacking" if tool.has_begun else "too_late" if last < as_of else "give"
            yield about(_by(last, as_of), kind, last, as_of if kind == "too_late" else last)
        return
    given, start = days[-1], served(days[0])
    if given > as_of:
        yield about("next", "planned", given, None)
    if first_use and first_use < start:
        if as_of >= start or tool.has_ended:
            yield about("note", "was_early", start, days[0])
        elif tool.has_begun:
            yield about("overdue", "in_use_early", start, days[0])
        else:
            yield about("problem", "planned_early", start, days[0])
    elif start >= as_of and not tool.has_ended:
        posted = tool.latest and tool.latest.entry.posted_on
        kind = "served" if posted and posted <= as_of else "served_unposted"
        yield about("next", "would_serve" if days[0] > as_of else kind, start, days[0])
    if tool.has_ended:
        return
    if added := tool.not_in_notice(audience, given):
        is_in_time = first_use and served(as_of) <= first_use
        status: Status = "now" if is_in_time else "overdue"
        yield about(status, "changed", None, as_of, on=given, added=_quoted(added))
    elif days[1:] and served(given) >= as_of and (added := tool.not_in_notice(audience, days[-2])):
        yield about("next", "served_again", served(given), given, on=given, added=_quoted(added))


def _quoted(texts: Iterable[str]) -> Value:
    return default_words().series(f"“{text.rstrip('.')}”" for text in texts)


def _with_days_off(one: Item, skipped: Sequence[date], closed_on: Collection[date] = ()) -> Item:
    """`one`, naming the weekdays that its count of business days left out."""
    if not skipped:
        return one
    words = default_words()
    days = (
        words(f"due.days_off.{'closed' if d in closed_on else 'holiday'}", day=d) for d in skipped
    )
    return replace(one, text=f"{one.text} {words('due.days_off.all', days=words.series(days))}")


def _audit(tool: ReviewedTool, employer: Employer) -> Iterator[Item]:
    """6 RCNY § 5-301(a)."""
    entry, latest, place = tool.entry, tool.latest, (*tool.place, "audits")
    if tool.has_ended:
        return
    if latest is None or (entry.first_use and latest.last_valid_day < entry.first_use):
        if entry.first_use:
            status: Status = "overdue" if tool.has_begun else "now"
            kind = "audit.lacking" if tool.has_begun else "audit.needed"
            yield item(status, kind, tool.name, place, entry.first_use)
        return
    last = latest.last_valid_day
    if entry.last_use and entry.last_use <= last:
        return
    if last < tool.as_of:
        kind = "audit.lapsed_ending" if entry.last_use else "audit.lapsed"
        until = entry.last_use or ""
        yield item("overdue", kind, tool.name, place, last, on=latest.day, until=until)
        return
    start = last - timedelta(days=employer.renewal_days)
    # A pooled audit serves again only if it has this employer's data.
    is_first = latest.reliance in ("never_used", "test_never_used")
    kind = "audit.renew_with_data" if is_first else "audit.renew"
    yield item("now" if start <= tool.as_of else "next", kind, tool.name, place, start, last=last)
    yield item(_by(last, tool.as_of), "audit.lapses", tool.name, place, last, on=latest.day)


def _gaps(tool: ReviewedTool) -> Iterator[Item]:
    """Past days of use that no audit in the register covers. They cannot be made up."""
    for first, last in tool.uncovered:
        # For a tool still in use, the days since its last audit lapsed are overdue instead.
        if last < tool.as_of:
            place = (*tool.place, "audits")
            yield item("note", "audit.gap", tool.name, place, first=first, last=last)


def _posting(tool: ReviewedTool) -> Iterator[Item]:
    """6 RCNY § 5-303(a) and (c)."""
    latest, first_use, keep = tool.latest, tool.entry.first_use, tool.keep_through
    if keep and not tool.is_posted:
        yield item("note", "post.over", tool.name, (*tool.place, "last_use"), keep)
        return
    if keep:
        yield item("next", "post.keep", tool.name, (*tool.place, "last_use"), keep)
    if latest is None:
        if tool.has_ended:
            place = (*tool.place, "audits")
            yield item("overdue", "post.nothing", tool.name, place, tool.entry.last_use)
        return
    place, posted = (*latest.place, "posted_on"), latest.entry.posted_on
    is_only_audit = len(tool.usable) == len(tool.summaries)
    if first_use and (posted is None or posted > tool.as_of):
        if tool.has_begun:
            day = max(first_use, latest.day)
            yield item("overdue", "post.lacking", tool.name, place, day, on=latest.day)
        else:
            day = first_use - _DAY
            yield item(_by(day, tool.as_of), "post.by", tool.name, place, day, on=latest.day)
    elif first_use and posted and latest.day <= first_use < posted and is_only_audit:
        yield item("note", "post.was_late", tool.name, place, posted, first=first_use)


def _warranty(tool: ReviewedTool, path: Path, today: date) -> Iterator[Item]:
    place = (*tool.place, "warranty")
    try:
        due, terms = _deadlines(path)
    except Error as error:
        cause = advice(
            terminal=f"Run ll144 warranty on it: {str(error).splitlines()[0]}",
            app="Open its check from the home page to see what it needs.",
        )
        yield item("problem", "warranty.untested", tool.name, place, cause=cause)
        return
    for one in (due, *due.others) if due else ():
        found_on = one.found_on or tool.as_of
        if found_on > max(today, tool.as_of):
            yield item("problem", "finding.future_breach", tool.name, place, on=found_on)
        if found_on <= tool.as_of:
            yield from _breach_dates(tool, one, terms)


def _breach_dates(tool: ReviewedTool, due: Deadlines, terms: Warranty) -> Iterator[Item]:
    place = (*tool.place, "warranty")
    notified = due.notified_on is not None and due.notified_on <= tool.as_of
    if not notified:
        if due.notice_by:
            status = _by(due.notice_by, tool.as_of)
            one = item(status, "warranty.notice", tool.name, place, due.notice_by)
            yield _with_days_off(one, [day for day in due.holidays if day < due.notice_by])
        else:
            yield item("now", "warranty.undated", tool.name, place)
    if notified and due.cure_by and (terms.cured_on or date.max) > tool.as_of:
        one = item(_by(due.cure_by, tool.as_of), "warranty.cure", tool.name, place, due.cure_by)
        start = due.notified_on or date.min
        skipped = due.holidays if terms.cure_in_business_days else ()
        yield _with_days_off(one, [day for day in skipped if start < day < due.cure_by])


def _deadlines(path: Path) -> tuple[Deadlines | None, Warranty]:
    """Those of an open breach, and the terms."""
    from ll144.commands.warranty import check_warranty
    from ll144.config.loading import read_config
    from ll144.warranty.analysis.deadlines import deadlines

    config = read_config(path, uses=())
    terms, has_data = config.warranty, bool(config.input.files or config.retrieval)
    if terms and not has_data and (terms.found_on or terms.notified_on):
        # The breach was found some other way, as in the vendor's published audit.
        return deadlines(terms, None), terms
    result = check_warranty(path, None).result
    return result.deadlines, result.terms


def request_dates(request: DataRequest, at: int, as_of: date, today: date) -> Iterator[Item]:
    """NYC Admin. Code § 20-871(b)(3)."""
    received, answered = request.received_on, request.answered_on
    last, place = received + timedelta(days=law.ANSWER_DAYS), ("requests", at, "answered_on")
    key = "due.request.named" if request.reference else "due.request.unnamed"
    subject = default_words()(key, reference=request.reference, on=received)
    if received > max(today, as_of):
        place = ("requests", at, "received_on")
        yield item("problem", "finding.future_request", subject, place, on=received)
    elif received <= as_of < (answered or date.max):
        yield item(_by(last, as_of), "request.answer", subject, place, last, on=received)
    elif answered and last < answered <= as_of:
        yield item("note", "request.was_late", subject, place, last, on=answered)
