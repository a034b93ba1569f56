"""Builds the notice of NYC Admin. Code § 20-871(b) and 6 RCNY § 5-304 from the employer's facts."""

from collections.abc import Iterable, Iterator

from ll144.config.model import Config
from ll144.config.notice import Notice
from ll144.law import ANSWER_DAYS, NOTICE_BUSINESS_DAYS
from ll144.render.blocks import (
    Block,
    Bullets,
    Callout,
    Document,
    Facts,
    Heading,
    Note,
    Paragraph,
    Title,
)
from ll144.report.words import Words, joined


def notice_document(config: Config, notice: Notice, words: Words) -> Document:
    title = words(f"notice.title.{notice.audience}")
    subtitle = words("notice.subtitle", employer=config.audit.employer)
    head = Title(words("notice.kicker"), title, subtitle)
    blocks = (head, *_use(config, notice, words), *_rights(notice, words))
    return employers_document(title, blocks, config, notice, words)


def employers_document(
    title: str, blocks: Iterable[Block], config: Config, notice: Notice, words: Words
) -> Document:
    """Wrap `blocks` in a document with the employer as its author and in its footer."""
    employer = config.audit.employer
    footer = words("notice.footer", employer=employer, tool=config.tool.name)
    return Document(
        title=words("notice.document", title=title, employer=employer),
        author=employer,
        date=notice.posted_on or config.audit.date,
        language=str(words.locale).replace("_", "-"),
        footer=words("common.footer_synthetic", footer=footer) if config.data.synthetic else footer,
        page_label=words.sentences["common.page"],
        stamp="",
        blocks=tuple(blocks),
    )


def _use(config: Config, notice: Notice, words: Words) -> Iterator[Block]:
    tool = config.tool
    facts = {
        "vendor": tool.vendor,
        "positions": notice.positions,
        "posted_on": words.figures.day(notice.posted_on) if notice.posted_on else "",
    }
    if given := tuple((words(f"notice.fact.{key}"), text) for key, text in facts.items() if text):
        yield Facts(given)
    yield Heading(words("notice.use.heading"))
    sentences = (
        words.rich(f"notice.use.{notice.audience}", employer=config.audit.employer, tool=tool.name),
        words("notice.use.purpose", purpose=tool.purpose.rstrip(".")) if tool.purpose else "",
        words("notice.use.right", days=NOTICE_BUSINESS_DAYS),
    )
    yield Paragraph(joined(sentences))
    yield Heading(words("notice.assesses.heading"))
    yield Paragraph(words.rich("notice.assesses.lead"))
    yield Bullets(notice.assesses)


def _rights(notice: Notice, words: Words) -> Iterator[Block]:
    yield Heading(words("notice.accommodation.heading"))
    yield Paragraph(words.rich("notice.accommodation.lead"))
    if notice.alternative:
        yield Paragraph(words.rich("notice.accommodation.alternative", text=notice.alternative))
    yield Callout(words("notice.accommodation.how"), (notice.accommodation,))
    yield Heading(words("notice.data.heading"))
    yield Paragraph(words.rich("notice.data.types"))
    yield Bullets(notice.data_types)
    yield Paragraph(words.rich("notice.data.source", text=notice.data_source))
    yield Paragraph(words.rich("notice.data.retention", text=notice.retention))
    yield Heading(words("notice.request.heading"))
    yield Paragraph(words.rich("notice.request.lead", days=ANSWER_DAYS))
    yield Callout(words("notice.request.how"), (notice.data_requests,))
    if notice.audit_url:
        yield Heading(words("notice.audit.heading"))
        yield Paragraph(words.rich("notice.audit.where", url=notice.audit_url))
    yield Note(words.rich("notice.law.note"))
