"""Reads each audit in the register, and judges whether this employer may post and rely on it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Literal

from ll144 import law
from ll144.commands.check import check_file
from ll144.commands.check.report import finding_text
from ll144.commands.check.results import Check
from ll144.commands.notice.languages import base_language
from ll144.commands.post.items import Item, Place, Status, item
from ll144.commands.post.summary_text import printed_choice, tools_named
from ll144.commands.verify.findings import outcome
from ll144.commands.verify.posted_pdf import PostedSummary, read_posted
from ll144.commands.verify.summary import check_summary
from ll144.config.register import Register, RegisteredAudit, RegisteredTool, same_name
from ll144.errors import Error, InputError
from ll144.progress import report_progress
from ll144.render.blocks import plain
from ll144.report.output_folder import COPY_MANIFEST, MANIFEST, is_listed
from ll144.report.words import Value, default_words
from ll144.results.questions import NOT_IN_POOL
from ll144.results.summary import SummaryFigures

Reliance = Literal["own", "contributed", "never_used", "test_never_used", "test_too_little_data"]

# As ll144 stamps its pages, in the languages that it comes with.
_DRAFT = re.compile(r"^\s*(DRAFT|BORRADOR)\b", re.MULTILINE)
_CONFIDENTIAL = re.compile(r"^\s*Confiden[tc]ial · ", re.MULTILINE)
_FINDINGS_SHOWN = 3
# A person's reading settles what ours only failed to find, and nothing that ours found.
_SETTLED_BY_READING = {
    f"finding.{x}" for x in ("incomplete", "unchecked", "link_only", "test_data")
}
# A summary's kinds of data, as the register calls them.
_DATA = {"historical": "own", "pooled": "pooled", "test": "test"}


@dataclass(frozen=True)
class ReviewedAudit:
    entry: RegisteredAudit
    place: Place
    dated: date | None
    auditor: str
    reliance: Reliance | None
    """None if it is not to be posted or relied on. `items` then says why."""
    items: tuple[Item, ...]
    pdf: bytes | None = None
    web_page: bytes | None = None
    """The same summary as the web page that ll144 wrote with it."""
    figures: SummaryFigures | None = None
    """Those that a summary of ll144's carries."""
    posted: PostedSummary | None = None

    @property
    def day(self) -> date:
        """The date of an audit that may be relied on, which always has one."""
        assert self.dated is not None
        return self.dated

    @property
    def last_valid_day(self) -> date:
        return law.last_valid_day(self.day)

    @property
    def language(self) -> str:
        """Empty unless ll144 made it: others' PDFs often state their word processor's language."""
        return base_language(self.posted.language) if self.posted and self.figures else ""

    def is_same_audit(self, other: "ReviewedAudit") -> bool:
        """Whether both are one revision of one audit, in whichever languages."""
        if not (self.figures and other.figures and self.language and other.language):
            return False
        is_alike = _without_prose(self.figures) == _without_prose(other.figures)
        return is_alike and (self.dated, self.reliance) == (other.dated, other.reliance)


def _without_prose(figures: SummaryFigures) -> tuple[str, int]:
    """Its fingerprint apart from the words that an auditor translates, and its revision."""
    settings = figures.settings.model_copy(update={"exclude_small": ""})
    bare = figures.model_copy(update={"settings": settings, "revision": None})
    return bare.fingerprint, figures.revision.number if figures.revision else 0


@dataclass(frozen=True)
class _Subject:
    """An audit under review, and what its findings need in order to name it."""

    employer: str
    tool: RegisteredTool
    entry: RegisteredAudit
    place: Place

    def item(self, status: Status, kind: str, key: str, **values: Value) -> Item:
        name = self.entry.summary.name if self.entry.summary else self.entry.url
        place = (*self.place, key)
        return item(status, f"finding.{kind}", self.tool.name, place, None, audit=name, **values)


def review_audit(
    register: Register, tool: RegisteredTool, entry: RegisteredAudit, place: Place, today: date
) -> ReviewedAudit:
    subject, posted, pdf = _Subject(register.employer.name, tool, entry, place), None, None
    is_altered = False
    if entry.summary:
        report_progress(f"Reading {entry.summary.name}")
        try:
            pdf = _bytes(entry.summary)
            posted, is_altered = _read(entry.summary, pdf)
        except Error as error:
            cause = str(error).removeprefix(f"{entry.summary}: ")
            unread = subject.item("problem", "unreadable", "summary", cause=cause)
            return ReviewedAudit(entry, place, entry.date, entry.auditor, None, (unread,))
    figures = posted.record.figures if posted and posted.record else None
    day = (figures and figures.audit_date) or entry.date
    bar = next(_bars(subject, posted, is_altered, day, today), None)
    if posted and not bar:
        bar = _another_tools(subject, register, posted, pdf)
    if posted and figures and not bar:
        bar = _other_data(subject, posted, figures, day or today)
    reliance = bar or _reliance(subject, figures, day or today)
    return ReviewedAudit(
        entry,
        place,
        day,
        (figures and figures.auditor) or entry.auditor,
        None if isinstance(reliance, Item) else reliance,
        (reliance,) if isinstance(reliance, Item) else (),
        pdf,
        _web_page(entry.summary, pdf) if entry.summary and pdf and figures else None,
        figures,
        posted,
    )


def _bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}). Check its name.") from None


# The app reviews the register after each change, and a PDF takes a second to read.
@lru_cache(maxsize=32)
def _read(path: Path, content: bytes) -> tuple[PostedSummary, bool]:
    """The summary, and whether it differs from the figures that it carries."""
    posted = read_posted(path)
    return posted, bool(posted.record) and outcome(check_summary(posted)) == "differs"


@lru_cache(maxsize=32)
def _check(path: Path, content: bytes | None, today: date) -> Check:
    return check_file(path, today=today)


def _bars(
    subject: _Subject, posted: PostedSummary | None, is_altered: bool, day: date | None, today: date
) -> Iterator[Item]:
    """What is wrong with the document or its date, whoever's data it used."""
    stated = subject.entry.date
    if posted and any(map(_CONFIDENTIAL.search, posted.pages)):
        yield subject.item("problem", "confidential", "summary")
    if posted and posted.is_ours and posted.no_record_reason == "absent":
        yield subject.item("problem", "not_summary", "summary")
    if posted and posted.pages and all(map(_DRAFT.search, posted.pages)):
        yield subject.item("problem", "draft", "summary")
    if is_altered:
        yield subject.item("problem", "altered", "summary")
    if day is None:
        yield subject.item("problem", "undated", "date")
    elif stated and stated != day:
        yield subject.item("problem", "other_date", "date", stated=stated, printed=day)
    # A day's grace, since the auditor may be in another time zone than this clock.
    elif (day - today).days > 1:
        yield subject.item("problem", "future", "date", stated=day)


def _another_tools(
    subject: _Subject, register: Register, posted: PostedSummary, pdf: bytes | None
) -> Item | None:
    """The finding, if the summary does not name this tool and seems to be another's."""
    names = [one.name for one in register.tools]
    if posted.record:
        named = [name for name in names if same_name(name, posted.record.figures.tool)]
    else:
        named = tools_named(posted, names)
    if subject.tool.name in named:
        return None
    if named:
        return subject.item("problem", "names_another", "summary", tool=named[0])
    for other in (one for one in register.tools if one is not subject.tool):
        for path in filter(None, (audit.summary for audit in other.audits)):
            with suppress(InputError):
                if _bytes(path) == pdf:
                    return subject.item("problem", "shared", "summary", tool=other.name)
    return None


def _other_data(
    subject: _Subject, posted: PostedSummary, figures: SummaryFigures, day: date
) -> Item | None:
    """The finding, if ll144's summary and the register disagree on its data or on the reliance."""
    entry, first_use = subject.entry, subject.tool.first_use
    data = _DATA.get(printed_choice(posted, "kind", list(_DATA)) or "")
    is_own = same_name(figures.employer, subject.employer)
    if data == "own" and not is_own and entry.data in ("pooled", "test"):
        return subject.item("problem", "one_employer", "data")
    # `_reliance` has more to say of someone else's audit that is given as one's own.
    if data and entry.data not in (None, data) and (is_own or entry.data != "own"):
        return subject.item("problem", f"other_data.{data}", "data")
    if not is_own:
        return None
    basis = printed_choice(posted, "basis", ("contributed", "never_used", NOT_IN_POOL))
    if basis == NOT_IN_POOL:
        return subject.item("problem", "may_not_rely.pooled", "summary")
    if basis and entry.basis not in (None, basis):
        return subject.item("problem", "other_basis", "basis")
    if basis == "never_used" and first_use and first_use < day:
        return subject.item("problem", "used_before.pooled", "summary", first=first_use, on=day)
    return None


def _reliance(subject: _Subject, figures: SummaryFigures | None, day: date) -> Reliance | Item:
    """Why 6 RCNY § 5-302 lets this employer rely on the audit, or else why it does not."""
    data, basis, first_use = subject.entry.data, subject.entry.basis, subject.tool.first_use
    if figures and data in (None, "own"):
        # Such a summary says for itself what data it used, and why the employer may rely on that.
        if figures.employer and same_name(figures.employer, subject.employer):
            return "own"
        if figures.employer:
            return subject.item("problem", "other_employer", "data", employer=figures.employer)
        return subject.item("problem", "vendors_audit", "data")
    if data is None:
        return subject.item("problem", "no_data", "data")
    if data == "own":
        return "own"
    if basis is None:
        return subject.item("problem", "no_basis", "basis")
    if basis == "never_used":
        if first_use and first_use < day:
            return subject.item("problem", f"used_before.{data}", "basis", first=first_use, on=day)
        return "never_used" if data == "pooled" else "test_never_used"
    if (data, basis) == ("pooled", "contributed"):
        return "contributed"
    if (data, basis) == ("test", "too_little_data"):
        return "test_too_little_data"
    return subject.item("problem", f"may_not_rely.{data}", "basis")


def _web_page(summary: Path, pdf: bytes) -> bytes | None:
    """The web page beside the PDF, if one manifest shows that both are as ll144 wrote them."""
    path = summary.with_suffix(".html")
    try:
        if path.is_symlink() or not path.is_file():
            return None
        content = path.read_bytes()
    except OSError:
        return None
    manifests = {
        "public/": summary.absolute().parent.parent / MANIFEST,
        "": summary.with_suffix(COPY_MANIFEST),
    }
    for folder, manifest in manifests.items():
        if is_listed(manifest, {folder + summary.name: pdf, folder + path.name: content}):
            return content
    return None


def content_findings(
    employer: str, tool: RegisteredTool, audit: ReviewedAudit, today: date
) -> Iterator[Item]:
    """What to know of the summary that is about to be posted: 6 RCNY § 5-303(a)."""
    found = _content(_Subject(employer, tool, audit.entry, audit.place), audit, today)
    return (x for x in found if not (audit.entry.read_through and x.kind in _SETTLED_BY_READING))


def _content(subject: _Subject, audit: ReviewedAudit, today: date) -> Iterator[Item]:
    employer, tool, entry, posted = subject.employer, subject.tool, subject.entry, audit.posted
    if posted and (figures := audit.figures):
        if audit.reliance != "own" and not printed_choice(posted, "kind", list(_DATA)):
            yield subject.item("note", "data_unread", "data")
        if not same_name(figures.tool, tool.name):
            yield subject.item("note", "other_tool", "summary", tool=figures.tool)
        printed, first = figures.distribution_date, tool.first_use
        if printed and first and printed != first and same_name(figures.employer, employer):
            yield subject.item(
                "problem", "other_first_use", "summary", printed=printed, first=first
            )
        return
    if posted and entry.summary:
        if posted.has_text and not tools_named(posted, [tool.name]):
            yield subject.item("note", "unnamed", "summary")
        yield from _checked(subject, entry.summary, audit, today)
    else:
        yield subject.item("note", "link_only", "summary")
    if entry.data == "test":
        yield subject.item("note", "test_data", "read_through")


def _checked(subject: _Subject, summary: Path, audit: ReviewedAudit, today: date) -> Iterator[Item]:
    words, day = default_words(), audit.day
    try:
        check = _check(summary, audit.pdf, today)
    except Error:
        yield subject.item("note", "unchecked", "summary")
        return
    read = check.document
    is_sure = bool(check.measures) and not (read and read.doubts)
    wrong, unfound = [], []
    for measure in check.measures if is_sure else ():
        for one in measure.discrepancies:
            wrong.append(plain(finding_text(one, measure, check, words, lines=False)))
        for one in measure.not_found or ():
            unfound.append(
                plain(finding_text(one, measure, check, words, lines=False, found=False))
            )
    # The careers page gives both dates itself.
    unfound += [
        words("due.finding.lacks", item=words(f"check.item_name.{name}"))
        for name in (check.lacking if is_sure else ())
        if name not in ("audit_date", "distribution_date")
    ]
    for kind, texts in (("faulty", wrong), ("incomplete", unfound)):
        if texts:
            more = len(texts) - _FINDINGS_SHOWN
            shown = [
                *texts[:_FINDINGS_SHOWN],
                *[words("due.finding.more", count=more)] * (more > 0),
            ]
            key = "summary" if kind == "faulty" else "read_through"
            yield subject.item("problem", kind, key, findings=" ".join(shown))
    if not is_sure:
        yield subject.item("note", "unchecked", "summary")
    said = read.statements.get("audit_date") if read else None
    if said and said.day and said.day != day and (check.validity or check.possible_dates):
        possible = [one for one in said.days if (one - today).days <= 1]
        # A date that is too late would hide the audit's lapse.
        status: Status = "problem" if max(possible) < day else "note"
        yield subject.item(status, "seems_dated", "date", printed=said.day, on=day)
    if read and read.data_kind in ("pooled", "test") and read.data_kind != subject.entry.data:
        yield subject.item("problem", f"seems.{read.data_kind}", "data")
