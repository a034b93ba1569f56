"""Lays out blocks as strips, and decides which strips stay together on a page."""

from collections.abc import Sequence
from itertools import pairwise
from typing import assert_never

from ll144.render import blocks
from ll144.render.blocks import Block, Heading, Note, Paragraph, Title
from ll144.render.drawing.typeset import Typesetter
from ll144.render.outline import outline
from ll144.render.pdf import headings, panels, prose
from ll144.render.pdf.chart import line_chart
from ll144.render.pdf.strips import Keep, Strip, keep_with_next
from ll144.render.pdf.tables import table
from ll144.render.pdf.tags import Tag

_FEW_LINES = 4
_SHORT_NOTE = 10
"""In lines."""


def lay_out(content: Sequence[Block], setter: Typesetter, root: Tag) -> list[Strip]:
    """The strips of all the blocks, in order. Adds their structure tags under `root`."""
    anchors = outline(content)
    first_title = next((i for i, block in enumerate(content) if isinstance(block, Title)), None)
    laid_out: list[tuple[Block, list[Strip]]] = []
    for index, block in enumerate(content):
        if isinstance(block, Title):
            logo = setter.theme.logo if index == first_title else None
            strips = headings.title(block, anchors.get(index), logo, setter, root)
        elif isinstance(block, Heading):
            strips = headings.heading(block, anchors.get(index), setter, root)
        elif isinstance(block, blocks.Contents):
            listed = [
                anchor
                for at, anchor in anchors.items()
                if at > index and isinstance(target := content[at], Heading) and target.level == 1
            ]
            strips = headings.contents(listed, setter, root)
        else:
            strips = _body(block, setter, root)
        if strips:
            laid_out.append((block, strips))
    _join(laid_out)
    return [strip for _, strips in laid_out for strip in strips]


def _body(block: Block, setter: Typesetter, root: Tag) -> list[Strip]:
    assert not isinstance(block, Title | Heading | blocks.Contents)
    match block:
        case Paragraph():
            return prose.paragraph(block, setter, root)
        case Note():
            return prose.note(block, setter, root)
        case blocks.Bullets():
            return prose.bullets(block, setter, root)
        case blocks.Callout():
            return prose.callout(block, setter, root)
        case blocks.Signature():
            return prose.signature(block, setter, root)
        case blocks.Facts():
            return panels.facts(block, setter, root)
        case blocks.Cards():
            return panels.cards(block, setter, root)
        case blocks.Table():
            return table(block, setter, root)
        case blocks.LineChart():
            return line_chart(block, setter, root)
        case _:
            assert_never(block)


def _join(laid_out: Sequence[tuple[Block, list[Strip]]]) -> None:
    """Sets the space between each block and the next, and whether they must share a page."""
    earlier: Block | None = None
    for (before, upper), (block, lower) in pairwise(laid_out):
        lower[0].above = _space(before, block, lower[0].above)
        if isinstance(block, Note):
            keep_with_next(upper[-1:])
            keep_with_next(lower[:-1], Keep.ALWAYS if len(lower) <= _SHORT_NOTE else Keep.IF_CHEAP)
        elif isinstance(block, blocks.Signature):
            # A signature alone on a page would attest to nothing.
            keep_with_next(upper, Keep.IF_CHEAP)
            keep_with_next(upper[-1:])
        if isinstance(before, Title | Heading) or (
            len(upper) <= _FEW_LINES and _introduces(earlier, before, block)
        ):
            keep_with_next(upper)
        if lower[0].new_page:
            upper[-1].keep = Keep.FREE
        earlier = before
    if laid_out:
        laid_out[-1][1][-1].keep = Keep.FREE


def _space(before: Block, block: Block, usual: float) -> float:
    if isinstance(before, Heading):
        return 7 if isinstance(block, Heading | blocks.Cards | blocks.Callout) else 4
    if isinstance(before, Title):
        return 0 if isinstance(block, blocks.Facts) else max(usual, 14)
    if isinstance(block, Note) or isinstance(before, Paragraph | blocks.Bullets):
        return usual
    return max(usual, 11)


def _introduces(earlier: Block | None, block: Block, following: Block) -> bool:
    """Whether `block` is a paragraph or a callout that leads into what follows."""
    if isinstance(block, blocks.Callout):
        return isinstance(earlier, Heading) and not isinstance(following, Heading)
    if not isinstance(block, Paragraph):
        return False
    if isinstance(following, Heading):
        return isinstance(earlier, Heading) and following.level > earlier.level
    return isinstance(earlier, Heading) or blocks.plain(block.text).rstrip().endswith(":")
