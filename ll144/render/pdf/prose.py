"""Lays out paragraphs, notes, bullets, callouts and the signature as strips."""

from ll144.render.blocks import Bullets, Callout, Note, Paragraph, Signature
from ll144.render.drawing.images import fit_image
from ll144.render.drawing.shapes import Box, Shape
from ll144.render.drawing.typeset import Typesetter
from ll144.render.pdf.strips import (
    WIDTH,
    Drawing,
    Keep,
    Strip,
    keep_with_next,
    line_strips,
    place_lines,
    rule,
)
from ll144.render.pdf.tags import BULLETED, Tag
from ll144.render.theme import tint

_INDENT = 14.0
_PADDING = 9.0
SIGNATURE_WIDTH, SIGNATURE_HEIGHT = 220.0, 46.0


def paragraph(block: Paragraph, setter: Typesetter, root: Tag) -> list[Strip]:
    lines = setter.lines(block.text, setter.body, WIDTH)
    return line_strips(lines, root.add("P"), above=7) if lines else []


def note(block: Note, setter: Typesetter, root: Tag) -> list[Strip]:
    lines = setter.lines(block.text, setter.small, WIDTH)
    return line_strips(lines, root.add("P"), above=5) if lines else []


def bullets(block: Bullets, setter: Typesetter, root: Tag) -> list[Strip]:
    items = [lines for t in block.items if (lines := setter.lines(t, setter.body, WIDTH - _INDENT))]
    if not items:
        return []
    listing = root.add("L", attributes=BULLETED)
    style = setter.body._replace(size=setter.body.size * 1.15, color=setter.colors.accent)
    bullet = setter.lines("•", style._replace(weight="bold"))
    strips: list[Strip] = []
    for lines in items:
        item = listing.add("LI")
        marks = place_lines(bullet, 3, 0, item.add("Lbl"))
        flow = line_strips(lines, item.add("LBody"), _INDENT, above=3 if strips else 5)
        flow[0].marks[:0] = marks
        strips += flow
    return strips


def callout(block: Callout, setter: Typesetter, root: Tag) -> list[Strip]:
    colors = setter.colors
    color = colors.of(block.tone, colors.accent)
    fill = tint(color, 0.07) if block.tone in ("caution", "alert") else colors.panel
    width = WIDTH - 2 * _INDENT
    group = root.add("Div")
    strips: list[Strip] = []
    if title := setter.lines(block.title, setter.body._replace(color=color, weight="bold"), width):
        strips = line_strips(title, group.add("P"), _INDENT)
        keep_with_next(strips[-1:])
    gap = 2
    for text in block.paragraphs:
        if lines := setter.lines(text, setter.body, width):
            strips += line_strips(lines, group.add("P"), _INDENT, above=gap if strips else 0)
            gap = 6
    if not strips:
        return []

    def box(height: float) -> list[Shape]:
        # It overhangs its last line, so that it is padded at the foot of a page too.
        return [
            Box(0, 0, WIDTH, height + _PADDING, fill),
            Box(0, 0, 2.5, height + _PADDING, color),
        ]

    padding = Strip(_PADDING, backdrops=(box,))
    for strip in strips:
        strip.backdrops, strip.header = (box,), padding
    keep_with_next(strips, Keep.IF_CHEAP)
    keep_with_next(strips[-1:])
    opening = Strip(_PADDING, above=11, keep=Keep.ALWAYS, backdrops=(box,))
    return [opening, *strips, Strip(_PADDING)]


def signature(block: Signature, setter: Typesetter, root: Tag) -> list[Strip]:
    space = Strip(26, above=12)
    if block.image:
        picture = fit_image(block.image, SIGNATURE_WIDTH, SIGNATURE_HEIGHT, "signature image")
        figure = root.add("Figure", block.description or block.name or block.caption)
        space.marks.append(Drawing(0, (picture,), figure))
        space.height = picture.height + 4
    space.marks.append(rule(space.height, setter.colors.muted, width=SIGNATURE_WIDTH))
    strips = [space]
    for text, style, above in (
        (block.name, setter.body._replace(weight="medium"), 4),
        (block.caption, setter.small, 1),
    ):
        if lines := setter.lines(text, style, WIDTH):
            strips += line_strips(lines, root.add("P"), above=above)
    keep_with_next(strips[:-1])
    return strips
