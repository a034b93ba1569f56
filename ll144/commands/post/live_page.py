"""Tells whether the page that was posted still says what the register does."""

import hashlib
from collections.abc import Iterator, Sequence
from datetime import date

from ll144.commands.post.history import (
    History,
    PageVersion,
    digest,
    given_version,
    languages_of,
    notice_digest,
)
from ll144.commands.post.items import Item, item
from ll144.commands.post.tools import ReviewedTool
from ll144.config.register import Register
from ll144.errors import advice


def page_version(
    register: Register, tools: Sequence[ReviewedTool], today: date, *, confirmed: bool = False
) -> PageVersion:
    days = [audit.posted_on for tool in register.tools for audit in tool.audits]
    days += (tool.candidates_notified_on for tool in register.tools)
    return PageVersion(
        seen_on=today,
        given_on=max((day for day in days if day and day <= today), default=None),
        confirmed=confirmed,
        digests={tool.name: _digest(register, tool) for tool in tools if tool.is_posted},
    )


def _digest(register: Register, tool: ReviewedTool) -> str:
    entry, employer = tool.entry, register.employer
    facts: list[object] = [entry.first_use]
    if tool.has_ended:
        facts += (employer.name, entry.vendor, entry.last_use, *languages_of(register))
    else:
        facts += (notice_digest(employer, entry, one) for one in languages_of(register))
        facts += entry.audiences
    for audit in tool.summaries:
        pdf = hashlib.sha256(audit.pdf or b"").hexdigest()
        facts += (audit.day, audit.auditor, audit.reliance, audit.entry.url, pdf)
    return digest(*facts)


def out_of_date(
    register: Register, tools: Sequence[ReviewedTool], history: History, as_of: date
) -> Iterator[Item]:
    now = page_version(register, tools, as_of)
    live = given_version(history.pages, now.given_on) if now.given_on else None
    confirmed = next((one for one in reversed(history.pages) if one.confirmed), None)
    if confirmed and confirmed.seen_on > (now.given_on or date.min):
        live = confirmed
    if live is None:
        return
    # The law does not ask that a tool be taken down once its six months are over.
    may_stay = {tool.name for tool in tools if tool.entry.is_covered and not tool.is_posted}
    how = advice(terminal="run ll144 post with --posted", app="record that you did")
    for name in {**now.digests, **live.digests}:
        if name not in may_stay and now.digests.get(name) != live.digests.get(name):
            yield item("now", "page.out_of_date", name, ("page",), how=how)
