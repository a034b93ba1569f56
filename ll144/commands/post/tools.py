"""Defines `ReviewedTool`: a tool as it stands on a day, with the audit that is posted for it."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from ll144 import law
from ll144.commands.notice.document import ToolNotice, in_language
from ll144.commands.notice.languages import base_language
from ll144.commands.post.audits import ReviewedAudit
from ll144.commands.post.history import NoticeVersion, given_version, notice_digest
from ll144.commands.post.items import Place
from ll144.config.notice import Audience, Notice, NoticeText, ToolText
from ll144.config.register import Employer, EmployerText, RegisteredTool
from ll144.config.statements import Tool
from ll144.report.wording import ENGLISH


@dataclass(frozen=True)
class ReviewedTool:
    entry: RegisteredTool
    place: Place
    stem: str
    """What its files' names start with. No other tool has the same."""
    as_of: date
    audits: tuple[ReviewedAudit, ...]
    earlier_notices: tuple[NoticeVersion, ...] = ()

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def usable(self) -> list[ReviewedAudit]:
        """The audits that may be relied on, oldest first. Of two on one day, the later entry."""
        usable = (one for one in self.audits if one.reliance and one.day <= self.as_of)
        return sorted(usable, key=lambda one: one.day)

    @cached_property
    def summaries(self) -> list[ReviewedAudit]:
        """The latest audit, once in each language that it is in, English first."""
        if not (usable := self.usable):
            return []
        last = usable[-1]
        found = {one.language: one for one in usable if one is last or one.is_same_audit(last)}
        return sorted(found.values(), key=lambda one: (one.language != ENGLISH, one.language))

    @property
    def latest(self) -> ReviewedAudit | None:
        """Of `summaries`, the first to be posted, since adding a language undoes no posting."""
        return min(self.summaries, key=lambda one: one.entry.posted_on or date.max, default=None)

    def summary_for(self, language: str) -> ReviewedAudit | None:
        """The one that a page in `language` links to."""
        own = (one for one in self.summaries if one.language == base_language(language))
        return next(own, None) or next(iter(self.summaries), None)

    @property
    def has_begun(self) -> bool:
        return self.entry.first_use is not None and self.entry.first_use <= self.as_of

    @property
    def has_ended(self) -> bool:
        return self.entry.last_use is not None and self.entry.last_use < self.as_of

    @property
    def keep_through(self) -> date | None:
        last_use = self.entry.last_use
        return last_use and law.months_after(last_use, law.POSTED_MONTHS)

    @property
    def is_posted(self) -> bool:
        """Whether it is on the careers page: 6 RCNY § 5-303(a) and (c)."""
        return self.entry.is_covered and (self.keep_through or self.as_of) >= self.as_of

    @property
    def needs_notice(self) -> bool:
        return self.entry.is_covered and not self.has_ended

    @property
    def has_lapsed(self) -> bool:
        """Whether it is still to be used, though its latest audit is over a year old."""
        return bool(self.needs_notice and self.latest and self.latest.last_valid_day < self.as_of)

    @property
    def uncovered(self) -> list[tuple[date, date]]:
        """The first and last day of each stretch of use, so far, that no audit here covers."""
        if self.entry.first_use is None or not self.entry.is_covered:
            return []
        start, day = max(self.entry.first_use, law.IN_FORCE_FROM), timedelta(days=1)
        end = min(self.entry.last_use or self.as_of, self.as_of)
        gaps = []
        for audit in self.usable:
            gaps.append((start, min(audit.day - day, end)))
            start = max(start, audit.last_valid_day + day)
        return [(first, last) for first, last in (*gaps, (start, end)) if first <= last]

    def notice_given(self, audience: Audience, day: date | None) -> NoticeVersion | None:
        """What the notice of `day` said, if that day has come and it is known."""
        versions = [one for one in self.earlier_notices if one.audience == audience]
        return given_version(versions, day) if day and day <= self.as_of else None

    def not_in_notice(self, audience: Audience, day: date | None) -> list[str]:
        """What it assesses now that the notice of `day` did not list."""
        if (given := self.notice_given(audience, day)) is None:
            return []
        listed = {"assesses": given.assesses + self.entry.already_notified}
        return given.model_copy(update=listed).lacks(self.entry.assesses)

    def notice_days(self, audience: Audience) -> list[date]:
        """The days of its notices, oldest first. A day that was only corrected is not one."""
        if (day := self.entry.notified_on(audience)) is None:
            return []
        days, covered = [day], set(self.entry.already_notified)
        seen = (one.given_on for one in self.earlier_notices if one.audience == audience)
        for earlier in sorted(set(filter(None, seen)), reverse=True):
            later = self.notice_given(audience, days[0]) if days[0] != day else None
            given = self.notice_given(audience, earlier)
            assesses = later.assesses if later else self.entry.assesses
            if earlier < days[0] and given and set(given.lacks(assesses)) - covered:
                days.insert(0, earlier)
        return days

    def _notice_date(self, employer: Employer, audience: Audience, language: str) -> date | None:
        """None if the notice has changed since, as its day would then be untrue of it."""
        day = self.entry.notified_on(audience)
        given, now = self.notice_given(audience, day), notice_digest(employer, self.entry, language)
        return day if given is None or given.digests.get(language) == now else None

    def notice(self, employer: Employer, audience: Audience, language: str) -> ToolNotice:
        """Its notice in English, with the translation into `language` that the register has."""
        entry, own = self.entry, set(ToolText.model_fields)
        shared = in_language(employer.translations, language) or EmployerText()
        translation = dict(in_language(entry.translations, language) or ToolText())
        translation |= {key: text for key, text in shared if key not in own}
        if not entry.retention:
            translation["retention"] = translation["retention"] or shared.retention
        notice = Notice(
            **{key: getattr(entry, key) for key in own - {"purpose", "retention"}},
            audience=audience,
            accommodation=employer.accommodation,
            data_requests=employer.data_requests,
            retention=entry.retention or employer.retention,
            posted_on=self._notice_date(employer, audience, language),
            translations={language: NoticeText(**translation)},
        )
        return ToolNotice(Tool(name=entry.name, vendor=entry.vendor, purpose=entry.purpose), notice)
