"""Computes a document's outline: its titles and headings, with their nesting depths."""

from collections.abc import Sequence
from dataclasses import dataclass

from ll144.render.blocks import Block, Heading, Title
from ll144.render.characters import metadata_text


@dataclass(frozen=True, eq=False)
class Anchor:
    """A heading, as the target of a bookmark and of a line of the contents."""

    title: str
    depth: int


def outline(content: Sequence[Block]) -> dict[int, Anchor]:
    """Each title and heading by its index, at a depth that skips no level, as PDF/UA asks."""
    anchors = {}
    open_levels: list[int] = []
    for index, block in enumerate(content):
        if isinstance(block, Title | Heading):
            level, text = (
                (0, block.title) if isinstance(block, Title) else (block.level, block.text)
            )
            if metadata_text(text):
                open_levels = [*(outer for outer in open_levels if outer < level), level]
                anchors[index] = Anchor(text, len(open_levels) - 1)
    return anchors
