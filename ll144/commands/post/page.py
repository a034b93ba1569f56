"""Builds the careers page: 6 RCNY § 5-303(a) and (b), and § 5-304(a), (b)(1) and (d)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from babel import Locale

from ll144.commands.notice import document as notice
from ll144.commands.notice.document import ToolNotice
from ll144.commands.notice.languages import base_language, candidate_words, language_name
from ll144.commands.post.audits import ReviewedAudit
from ll144.commands.post.history import languages_of
from ll144.commands.post.review import RegisterReview
from ll144.commands.post.tools import ReviewedTool
from ll144.config.notice import Audience
from ll144.law import NOTICE_BUSINESS_DAYS, POSTED_MONTHS
from ll144.render.blocks import (
    Block,
    Callout,
    Contents,
    Document,
    Facts,
    Heading,
    Note,
    Paragraph,
    Span,
    Text,
    Title,
)
from ll144.report.wording import ENGLISH
from ll144.report.words import Words, joined

Locate = Callable[[str], str]
"""Gives the address of a file in the public folder, from wherever the text will stand."""


@dataclass(frozen=True)
class Edition:
    """What is posted in one language."""

    review: RegisterReview
    language: str

    @cached_property
    def words(self) -> Words:
        return candidate_words(self.language, self.review.register.page.templates)

    @property
    def employer(self) -> str:
        return self.review.register.employer.name

    def named(self, stem: str, ending: str) -> str:
        return f"{stem}{'' if self.language == ENGLISH else f'-{self.language}'}.{ending}"

    @property
    def index(self) -> str:
        return self.named("index", "html")

    def notice(self, tool: ReviewedTool, audience: Audience) -> ToolNotice:
        facts = tool.notice(self.review.register.employer, audience, self.language)
        return facts if self.language == ENGLISH else facts.translated(self.language)[0]


def editions(review: RegisterReview) -> list[Edition]:
    return [Edition(review, language) for language in languages_of(review.register)]


def summary_files(tool: ReviewedTool) -> dict[str, bytes]:
    """The files of its latest audit, by their paths in the public folder."""
    return {path: x for audit in tool.summaries for path, x in _files(tool, audit).items()}


def _files(tool: ReviewedTool, audit: ReviewedAudit) -> dict[str, bytes]:
    forms = {"html": audit.web_page, "pdf": audit.pdf}
    stem = f"audits/{tool.stem}-{audit.day}"
    stem += "" if audit is tool.summaries[0] else f"-{audit.language}"
    return {f"{stem}.{ending}": content for ending, content in forms.items() if content}


def results_links(edition: Edition, tool: ReviewedTool, locate: Locate) -> list[tuple[Span, ...]]:
    """Each is "clearly identified as a link to results of the bias audit": 6 RCNY § 5-303(b).

    The page's own summary comes first, then any in a language that has no page.
    """
    words, own = edition.words, tool.summary_for(edition.language)
    links: list[tuple[Span, ...]] = []
    with_page = set(map(base_language, languages_of(edition.review.register)))
    others = (one for one in tool.summaries if one is not own and one.language not in with_page)
    for audit in (own, *others) if own else ():
        targets = {path.rpartition(".")[2]: locate(path) for path in _files(tool, audit)}
        if audit.entry.url:
            targets["url"] = audit.entry.url
        for form, address in targets.items():
            text = words(f"posting.results.{form}", tool=tool.name)
            if audit.language not in ("", base_language(edition.language)):
                name = language_name(audit.language, words.locale)
                text = words("posting.results.in_language", text=text, language=name)
            links.append((Span(text, link=address),))
    return links


def careers_page(edition: Edition, locate: Locate) -> Document:
    review, words = edition.review, edition.words
    tools = [tool for tool in review.tools if tool.is_posted]
    tools.sort(key=lambda tool: tool.has_ended)
    notices = [edition.notice(t, t.entry.audiences[0]) for t in tools if t.needs_notice]
    title = words("posting.title")
    blocks: list[Block] = [
        Title(words("notice.kicker"), title, words("posting.of", employer=edition.employer)),
        *_other_languages(edition, locate),
    ]
    if notices:
        intro = words("posting.intro", employer=edition.employer)
        right = words("posting.right", days=NOTICE_BUSINESS_DAYS)
        blocks += (Paragraph(joined((intro, right))), Contents())
    else:
        blocks.append(Paragraph(words("posting.none", employer=edition.employer)))
    for tool in tools:
        blocks += _tool(edition, tool, locate)
    if notices:
        blocks += (
            *notice.accommodation(notices, words),
            *notice.requests(notices[0].notice, words),
        )
    blocks.append(Note(words("posting.law", date=review.as_of)))
    return notice.employers_document(
        title,
        blocks,
        edition.employer,
        title,
        words,
        day=review.as_of,
        synthetic=review.register.employer.synthetic,
    )


def _other_languages(edition: Edition, locate: Locate) -> Iterator[Block]:
    links = []
    for other in editions(edition.review):
        if other.language != edition.language:
            locale = Locale.parse(other.language, sep="-")
            name = locale.get_display_name() or other.language
            links += [Span(" · "), Span(name[:1].upper() + name[1:], link=locate(other.index))]
    if links:
        yield Paragraph(tuple(links[1:]))


def _tool(edition: Edition, tool: ReviewedTool, locate: Locate) -> Iterator[Block]:
    words, audiences = edition.words, tool.entry.audiences
    own = edition.notice(tool, audiences[0])
    yield Heading(tool.name)
    yield Facts(tuple(_facts(tool, own, words)))
    if tool.has_ended:
        yield Paragraph(words("posting.ended", employer=edition.employer, months=POSTED_MONTHS))
    else:
        also = words("posting.promotion_too") if len(audiences) > 1 else ""
        yield notice.use(edition.employer, own, words, also)
    if (audit := tool.latest) is None:
        yield Paragraph(words("posting.results.none"))
    else:
        paragraphs: list[Text] = [*results_links(edition, tool, locate)]
        if audit.reliance != "own":
            key = f"posting.reliance.{audit.reliance}"
            paragraphs.append(words(key, employer=edition.employer))
        yield Callout(words("notice.audit.heading"), tuple(paragraphs))
    if tool.needs_notice:
        yield from notice.assessed(own.notice, words, 2)
        yield from notice.data_policy(own.notice, words, 2)


def _facts(tool: ReviewedTool, own: ToolNotice, words: Words) -> Iterator[tuple[str, Text]]:
    audit, entry, day = tool.latest, tool.entry, words.figures.day
    distribution = "distribution" if tool.has_begun else "distribution_planned"
    facts = {
        "posting.fact.audit_date": audit and day(audit.day),
        f"posting.fact.{distribution}": entry.first_use and day(entry.first_use),
        "posting.fact.auditor": audit and audit.auditor,
        "notice.fact.vendor": entry.vendor,
    }
    if tool.has_ended:
        facts["posting.fact.last_use"] = entry.last_use and day(entry.last_use)
    else:
        facts["notice.fact.positions"] = own.notice.positions
    return ((words(key), text) for key, text in facts.items() if text)
