"""Reviews a register on a day: what may be posted, what is wrong, and what is due."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain, count
from pathlib import Path

from ll144.commands.notice.languages import candidate_words, left_in_english
from ll144.commands.post import coverage
from ll144.commands.post.audits import content_findings, review_audit
from ll144.commands.post.due import request_dates, tool_dates
from ll144.commands.post.history import History, languages_of, update_history
from ll144.commands.post.items import STATUSES, Item, Place, Status, item
from ll144.commands.post.live_page import out_of_date, page_version
from ll144.commands.post.tools import ReviewedTool
from ll144.config.notice import Audience
from ll144.config.register import Register
from ll144.errors import ConfigError
from ll144.report.output_folder import file_stem
from ll144.report.words import default_words

ALL_TOOLS = "all-tools"
"""The stem of the files that are about every tool."""


@dataclass(frozen=True)
class RegisterReview:
    register: Register
    as_of: date
    today: date
    tools: tuple[ReviewedTool, ...]
    items: tuple[Item, ...]
    """The most pressing first."""

    def having(self, *statuses: Status) -> list[Item]:
        return [one for one in self.items if one.status in statuses]

    @property
    def fails(self) -> bool:
        return any(one.fails for one in self.items)


def review_register(
    register: Register, today: date, as_of: date | None = None, history: History | None = None
) -> RegisterReview:
    history = history or History()
    as_of, employer = as_of or today, register.employer
    tools: list[ReviewedTool] = []
    for at, entry in enumerate(register.tools):
        audits = tuple(
            review_audit(register, entry, audit, ("tools", at, "audits", number), today)
            for number, audit in enumerate(entry.audits if entry.is_covered else ())
        )
        stem = file_stem(entry.name) or "tool"
        stems = chain([stem], (f"{stem}_{number}" for number in count(2)))
        taken = {ALL_TOOLS, *(one.stem for one in tools)}
        stem = next(one for one in stems if one not in taken)
        earlier = history.of_tool(register, entry)
        tools.append(ReviewedTool(entry, ("tools", at), stem, as_of, audits, earlier))
    items = [*_missing(register, tools), *_untranslated(register, tools)]
    items += out_of_date(register, tools, history, as_of)
    for tool in tools:
        items += _audit_findings(employer.name, tool, today)
        items += (
            *tool_dates(tool, employer, today),
            *coverage.tool_findings(tool.entry, tool.place),
        )
    for at, job in enumerate(register.jobs):
        items += coverage.job_findings(job, at)
    for at, request in enumerate(register.requests):
        items += request_dates(request, at, as_of, today)
    if not register.page.url and any(tool.is_posted for tool in tools):
        items.append(item("note", "finding.no_address", "", ("page", "url")))
    items.sort(key=lambda one: (STATUSES.index(one.status), one.day or date.min))
    return RegisterReview(register, as_of, today, tuple(tools), tuple(items))


def remember(
    path: Path,
    review: RegisterReview,
    *,
    page: bool = False,
    notices: Collection[tuple[str, Audience]] = (),
) -> None:
    """Add what `review` would post to the history. `page` and `notices` are confirmed as out."""
    register, today = review.register, review.today

    def with_posting(history: History) -> History:
        history = history.with_notices(register, today, notices)
        if review.as_of > today:
            return history
        return history.with_page(page_version(register, review.tools, today, confirmed=page))

    update_history(path, with_posting)


def _audit_findings(employer: str, tool: ReviewedTool, today: date) -> Iterator[Item]:
    latest = tool.latest
    for audit in tool.audits:
        # What is wrong with an audit that a later one replaced keeps nothing from being posted.
        is_past = not tool.is_posted or (latest and audit.dated and audit.dated < latest.day)
        yield from (replace(one, status="note") if is_past else one for one in audit.items)
    if latest and tool.is_posted:
        yield from content_findings(employer, tool.entry, latest, today)


def _label(key: str) -> str:
    return default_words()(f"due.fact.{key}")


def _missing(register: Register, tools: Sequence[ReviewedTool]) -> Iterator[Item]:
    """The facts that 6 RCNY §§ 5-303 and 5-304 require, and that only the employer can give."""
    employer = register.employer

    def lacking(subject: str, place: Place, key: str) -> Item:
        return item("missing", "finding.missing", subject, (*place, key), fact=_label(key))

    if not tools:
        yield item("missing", "finding.no_tools", "", ("tools",))
    noticed = any(tool.needs_notice for tool in tools)
    for key in ("name", *("accommodation", "data_requests") * noticed):
        if not getattr(employer, key):
            yield lacking("", ("employer",), key)
    for tool in (one for one in tools if one.is_posted):
        facts = ("assesses", "data_types", "data_source", *["retention"] * (not employer.retention))
        for key in ("first_use", *facts * tool.needs_notice):
            if not getattr(tool.entry, key):
                yield lacking(tool.name, tool.place, key)


def _untranslated(register: Register, tools: Sequence[ReviewedTool]) -> Iterator[Item]:
    employer, templates, words = register.employer, register.page.templates, default_words()
    for language in languages_of(register)[1:]:
        place: Place = ("page", "languages")
        try:
            name = candidate_words(language, templates).locale.get_language_name("en") or language
        except ConfigError as error:
            yield item("missing", "finding.no_language", "", place, cause=str(error))
            continue
        if left := left_in_english(language, templates, bool):
            yield item("problem", "finding.catalog", "", place, count=left, language=name)
        lacking: dict[tuple[str, Place], dict[str, None]] = {}
        for tool in (one for one in tools if one.needs_notice):
            for key in tool.notice(employer, "candidates", language).translated(language)[1]:
                is_own = getattr(tool.entry, key, None)
                owner = (tool.name, tool.place) if is_own else ("", ("employer",))
                lacking.setdefault(owner, {})[key] = None
        for (subject, place), keys in lacking.items():
            facts, place = words.series(map(_label, keys)), (*place, "translations", language)
            yield item(
                "problem", "finding.untranslated", subject, place, facts=facts, language=name
            )
