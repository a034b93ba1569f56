"""Lays out titles, headings and the table of contents as strips."""

from collections.abc import Sequence

from ll144.render.blocks import Heading, Title
from ll144.render.drawing.images import fit_image
from ll144.render.drawing.shapes import Stroke
from ll144.render.drawing.typeset import Style, Typesetter
from ll144.render.outline import Anchor
from ll144.render.pdf.strips import (
    WIDTH,
    Drawing,
    Keep,
    PageLink,
    Strip,
    height_of,
    keep_ends_together,
    keep_with_next,
    line_strips,
    place_lines,
    rule,
    split_if_tall,
)
from ll144.render.pdf.tags import Tag

_LOGO_WIDTH, _LOGO_HEIGHT = 110.0, 46.0
_LONG_TITLE_LINES = 2
_LONG_CONTENTS, _CONTENTS_COLUMNS, _GUTTER = 8, 3, 18.0


def title(
    block: Title, anchor: Anchor | None, logo: bytes | None, setter: Typesetter, root: Tag
) -> list[Strip]:
    colors, sizes = setter.colors, setter.sizes
    strip = Strip(0, new_page=True, anchor=anchor)
    width, least = WIDTH, 0.0
    if logo:
        # Untagged: the title beside it says whose report this is.
        picture = fit_image(logo, _LOGO_WIDTH, _LOGO_HEIGHT, "logo")
        strip.marks.append(Drawing(2, (picture._replace(x=WIDTH - picture.width),)))
        width, least = WIDTH - picture.width - 20, picture.height + 2

    for size in (sizes.title, sizes.title * 0.85, sizes.title * 0.7):
        name = setter.lines(block.title, Style(size, size * 1.2, colors.accent, "medium"), width)
        if len(name) <= _LONG_TITLE_LINES:
            break
    kicker = Style(sizes.note + 0.4, sizes.note * 1.5, colors.muted, tracking=0.6)
    subtitle = Style(sizes.body * 1.28, sizes.body * 1.7, colors.text)
    for lines, role, below in (
        (setter.lines(block.kicker.upper(), kicker, width), "P", 6),
        (name, "H1", 4),
        (setter.lines(block.subtitle, subtitle, width), "P", 4),
    ):
        if lines:
            strip.marks += place_lines(lines, 0, strip.height, root.add(role))
            strip.height += height_of(lines) + below
    strip.height = max(strip.height, least + 4) + 10
    strip.marks.append(rule(strip.height, colors.accent, 1.5))
    return split_if_tall(strip)


def heading(block: Heading, anchor: Anchor | None, setter: Typesetter, root: Tag) -> list[Strip]:
    if anchor is None:
        return []
    colors, sizes = setter.colors, setter.sizes
    size, color, above = {
        1: (sizes.heading, colors.accent, 20),
        2: ((sizes.heading + 2 * sizes.body) / 3, colors.accent, 15),
        3: (sizes.body * 0.95, colors.text, 12),
    }[block.level]
    lines = setter.lines(block.text, Style(size, size * 1.3, color, "medium"), WIDTH)
    strips = line_strips(lines, root.add(f"H{anchor.depth + 1}"), above=above)
    strips[0].anchor, strips[0].new_page = anchor, block.new_page
    return strips


def contents(anchors: Sequence[Anchor], setter: Typesetter, root: Tag) -> list[Strip]:
    if not anchors:
        return []
    listing = root.add("TOC")
    columns = _CONTENTS_COLUMNS if len(anchors) > _LONG_CONTENTS else 1
    width = (WIDTH - _GUTTER * (columns - 1)) / columns
    size = setter.sizes.table if columns > 1 else setter.sizes.body
    style = Style(size, size * 1.35, setter.colors.text)
    number = style._replace(color=setter.colors.accent, weight="medium")
    # Tagged in reading order, down each column, and drawn across the rows.
    links = [(anchor, listing.add("TOCI").add("Link")) for anchor in anchors]
    depth = -(-len(anchors) // columns)
    strips = []
    for row in range(depth):
        entries = [
            (setter.lines(a.title, style, width - 24), a, tag) for a, tag in links[row::depth]
        ]
        strip = Strip(max(height_of(lines) for lines, _, _ in entries) + 5)
        for column, (lines, anchor, link) in enumerate(entries):
            x = column * (width + _GUTTER)
            marks = place_lines(lines, x, 2.5, link)
            line = Stroke(((x, 0), (x + width, 0)), setter.colors.rule, 0.5)
            strip.marks += [*marks, PageLink(marks[-1].y, anchor, number, link, x, width)]
            strip.marks.append(Drawing(strip.height, (line,)))
        strips += split_if_tall(strip)
    strips[0].above = 8
    keep_with_next(strips[:-1], Keep.IF_CHEAP)
    return keep_ends_together(strips)
