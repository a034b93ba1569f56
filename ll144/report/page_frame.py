"""Wraps an audit's blocks in a `Document`, with its footer, draft stamp and metadata."""

from collections.abc import Iterable

from ll144.render.blocks import Block, Document, Span, Text
from ll144.report.words import Words
from ll144.results.audit import CommonResults


def tool_name(result: CommonResults, words: Words) -> str:
    return result.tool.name or words("common.unnamed_tool")


def text_or_placeholder(text: str, words: Words) -> Text:
    """`text`, or a highlighted placeholder if the user has not supplied it."""
    return text or (Span(words("common.not_given"), tone="caution"),)


def audit_document(
    title: str, blocks: Iterable[Block], result: CommonResults, words: Words, *, confidential: bool
) -> Document:
    """`blocks` as a document, stamped as a draft unless the audit is final."""
    tool, day = tool_name(result, words), result.audit.date
    footer = words("common.footer" if day else "common.footer_undated", tool=tool, date=day or "")
    if result.data.synthetic and result.data.kind != "test":
        footer = words("common.footer_synthetic", footer=footer)
    return Document(
        title=title,
        author=result.auditor.name,
        date=day,
        language=str(words.locale).replace("_", "-"),
        footer=words("appendix.footer", footer=footer) if confidential else footer,
        page_label=words.sentences["common.page"],
        stamp="" if result.final else words("common.draft"),
        blocks=tuple(blocks),
    )
