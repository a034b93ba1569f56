"""Builds the dated record of what was produced. It has no term of a contract, and no advice."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from datetime import date

from ll144.commands.notice.languages import language_name
from ll144.commands.post.coverage import answers
from ll144.commands.post.review import RegisterReview
from ll144.commands.post.tools import ReviewedTool
from ll144.config.notice import Audience
from ll144.render.blocks import Block, Document, Facts, Heading, Note, Paragraph, Title
from ll144.report.wording import ENGLISH
from ll144.report.words import Words, default_words

_Facts = Mapping[str, str | date | None]


def record(review: RegisterReview, files: Mapping[str, bytes]) -> Document:
    words, register = default_words(), review.register
    title, employer = words("due.record.title"), register.employer.name
    dated = "made" if review.as_of == review.today else "made_as_of"
    blocks: list[Block] = [
        Title(words("notice.kicker"), title, employer),
        Paragraph(words(f"due.record.{dated}", today=review.today, as_of=review.as_of)),
        *_facts({"address": register.page.url}, words),
    ]
    for tool in review.tools:
        blocks += _tool(tool, employer, words)
    if register.jobs:
        blocks.append(Heading(words("due.record.jobs")))
    for job in register.jobs:
        blocks += (Heading(job.title, 2), Facts(tuple(answers(job)), 1))
    if register.requests:
        blocks.append(Heading(words("due.record.requests")))
    for request in register.requests:
        blocks.append(Heading(words("due.request.unnamed", on=request.received_on), 2))
        answered = _done(request.answered_on, review.as_of, words)
        facts = {"reference": request.reference, "withheld": request.withheld_because}
        blocks += _facts({"answered_on": answered, **facts}, words)
    hashes = ((name, hashlib.sha256(content).hexdigest()) for name, content in files.items())
    blocks += (Heading(words("due.record.files")), Facts(tuple(hashes), 1))
    blocks.append(Note(words("due.record.limit")))
    footer = words("due.record.footer", employer=employer, today=review.today)
    if register.employer.synthetic:
        footer = words("common.footer_synthetic", footer=footer)
    return Document(
        f"{title}: {employer}", employer, review.today, "en", footer, "", "", (*blocks,)
    )


def _facts(facts: _Facts, words: Words) -> Iterable[Block]:
    shown = tuple(
        (words(f"due.record.fact.{key}"), words.figures.day(x) if isinstance(x, date) else x)
        for key, x in facts.items()
        if x
    )
    return [Facts(shown, 1)] if shown else []


def _done(day: date | None, as_of: date, words: Words) -> str:
    if day is None:
        return words("due.record.not_yet")
    return words("due.record.planned", day=day) if day > as_of else words.figures.day(day)


def _notices(tool: ReviewedTool, audience: Audience, words: Words) -> str:
    days = "; ".join(_done(day, tool.as_of, words) for day in tool.notice_days(audience))
    if added := tool.not_in_notice(audience, tool.entry.notified_on(audience)):
        return words("due.record.not_listed", days=days, added="; ".join(added))
    return days


def _tool(tool: ReviewedTool, employer: str, words: Words) -> Iterator[Block]:
    entry = tool.entry
    state = "on_page" if tool.is_posted else "time_over" if entry.is_covered else "not_covered"
    state = "lapsed" if tool.has_lapsed else state
    yield Heading(tool.name)
    facts: _Facts = {
        "state": words(f"due.record.{state}"),
        "vendor": entry.vendor,
        "decisions": " and ".join(entry.decisions).capitalize(),
        "positions": entry.positions,
        "first_use": entry.first_use,
        "last_use": entry.last_use,
        **{audience: _notices(tool, audience, words) for audience in entry.audiences},
        "uncovered": "; ".join(
            words("due.record.days", first=first, last=last) for first, last in tool.uncovered
        ),
    }
    yield from _facts(facts, words)
    for audit in reversed(tool.usable):
        title = words("due.record.audit", on=audit.day)
        if audit.language not in ("", ENGLISH):
            name = language_name(audit.language)
            title = words("posting.results.in_language", text=title, language=name)
        yield Heading(title, 2)
        reliance = "" if audit.reliance == "own" else f"posting.reliance.{audit.reliance}"
        facts = {
            "auditor": audit.auditor,
            "valid": audit.last_valid_day,
            "posted_on": _done(audit.entry.posted_on, tool.as_of, words),
            "reliance": reliance and words(reliance, employer=employer),
            "read_through": words("due.coverage.yes") * audit.entry.read_through,
            "url": audit.entry.url,
            "hash": hashlib.sha256(audit.pdf).hexdigest() if audit.pdf else "",
        }
        yield from _facts(facts, words)
    if given := tuple(answers(entry.coverage)):
        yield from (Heading(words("due.record.coverage"), 2), Facts(given, 1))
