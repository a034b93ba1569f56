"""Builds the confidential appendix. Start with `appendix`.

`pipeline.appendix_sections` lists its parts in order.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ll144.render.blocks import Block, Document, Text
from ll144.report.appendix.first_page import first_page
from ll144.report.page_frame import audit_document, tool_name
from ll144.report.words import Words
from ll144.results.audit import Results


class AppendixPart(NamedTuple):
    """A section of the appendix, and the labeled lines that it adds to the first page, if any."""

    verdicts: Callable[[Results, Words], Iterable[tuple[str, Text]]] | None
    section: Callable[[Results, Words], Iterable[Block]]


def appendix(results: Results, words: Words, parts: Sequence[AppendixPart]) -> Document:
    """The appendix as a document: the first page, then each part's section."""
    title = words("appendix.title", tool=tool_name(results, words))
    verdicts = [line for part in parts if part.verdicts for line in part.verdicts(results, words)]
    blocks = list(first_page(results, words, verdicts))
    blocks += (block for part in parts for block in part.section(results, words))
    return audit_document(title, blocks, results, words, confidential=True)
