"""Defines strips, the full-width slices that pages are filled with, and the marks drawn in them.

Lengths are points; x and y run right and down.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import pairwise
from typing import Literal, NamedTuple

from ll144.render.drawing.shapes import Shape, Stroke
from ll144.render.drawing.typeset import Lines, Style, TextLine
from ll144.render.outline import Anchor
from ll144.render.pdf.tags import Tag

PAGE_WIDTH, PAGE_HEIGHT = 612.0, 792.0
LEFT, TOP, BOTTOM = 44.0, 50.0, 54.0
WIDTH, HEIGHT = PAGE_WIDTH - 2 * LEFT, PAGE_HEIGHT - TOP - BOTTOM

_TALLEST_UNCUT = 130.0
Align = Literal["left", "right", "center"]


class TextMark(NamedTuple):
    """A line of text. Like any mark, it is decoration to a screen reader if it has no tag."""

    x: float
    y: float
    line: TextLine
    tag: Tag | None


class Drawing(NamedTuple):
    """Shapes whose y coordinates are relative to `y`."""

    y: float
    shapes: Sequence[Shape]
    tag: Tag | None = None


class PageLink(NamedTuple):
    """A link to an anchor, `width` wide from `x`, with the anchor's page number at its right."""

    y: float
    anchor: Anchor
    style: Style
    tag: Tag
    x: float
    width: float


Mark = TextMark | Drawing | PageLink

Backdrop = Callable[[float], Sequence[Shape]]
"""Shapes for a given height, drawn in one piece behind all adjacent strips that share them."""


class Keep(IntEnum):
    """Whether a strip must share a page with the next. `IF_CHEAP`: unless it wastes much room."""

    FREE = 0
    IF_CHEAP = 1
    ALWAYS = 2


@dataclass(slots=True)
class Strip:
    """A slice of the page's width that no page break divides."""

    height: float
    marks: list[Mark] = field(default_factory=list)
    above: float = 0
    """Space before it, except at the top of a page."""
    keep: Keep = Keep.FREE
    backdrops: tuple[Backdrop, ...] = ()
    header: "Strip | None" = None
    """Drawn above it when it starts a page, such as a table's repeated header."""
    new_page: bool = False
    anchor: Anchor | None = None


def place_lines(
    lines: Lines, x: float, y: float, tag: Tag | None, align: Align = "left", width: float = 0
) -> list[Mark]:
    """Marks for `lines`, one under another, aligned between `x` and `x + width`."""
    share = {"left": 0, "center": 0.5, "right": 1}[align]
    return [
        TextMark(x + share * (width - line.width), y + index * line.style.leading, line, tag)
        for index, line in enumerate(lines)
    ]


def height_of(lines: Lines) -> float:
    return len(lines) * lines[0].style.leading if lines else 0


def rule(y: float, color: str, weight: float = 0.5, width: float = WIDTH) -> Drawing:
    """A horizontal line from the left margin, with its lower edge at `y`."""
    return Drawing(y - weight / 2, (Stroke(((0, 0), (width, 0)), color, weight),))


def line_strips(lines: Lines, tag: Tag, x: float = 0, above: float = 0) -> list[Strip]:
    """A strip for each line, so that the text can break across pages."""
    strips = [Strip(line.style.leading, [TextMark(x, 0, line, tag)]) for line in lines]
    if strips:
        strips[0].above = above
    return keep_ends_together(strips)


def keep_ends_together(strips: list[Strip]) -> list[Strip]:
    """Prevents widows and orphans: neither the first nor the last strip is alone on its page."""
    if len(strips) > 1:
        strips[0].keep = strips[-2].keep = Keep.ALWAYS
    return strips


def keep_with_next(strips: Iterable[Strip], keep: Keep = Keep.ALWAYS) -> None:
    """Keeps each strip with the one after it, at least as firmly as `keep`."""
    for strip in strips:
        strip.keep = max(strip.keep, keep)


def split_if_tall(strip: Strip) -> list[Strip]:
    """`strip`, cut between its lines of text if it is tall, so that it can cross pages."""
    if strip.height <= _TALLEST_UNCUT:
        return [strip]
    marks = sorted(strip.marks, key=lambda mark: mark.y)
    cuts, reached = [0.0], None
    for mark in marks:
        if isinstance(mark, TextMark):
            if reached is not None and mark.y > reached - 0.01:
                cuts.append(mark.y)
            reached = max(reached or 0, mark.y + mark.line.style.leading)
    slices = [
        replace(strip, height=bottom - top, marks=[], above=0, new_page=False, anchor=None)
        for top, bottom in pairwise([*cuts, strip.height])
    ]
    index = 0
    for mark in marks:
        while index + 1 < len(cuts) and mark.y > cuts[index + 1] - 0.01:
            index += 1
        slices[index].marks.append(mark._replace(y=mark.y - cuts[index]))
    slices[0] = replace(slices[0], above=strip.above, new_page=strip.new_page, anchor=strip.anchor)
    return keep_ends_together(slices)
