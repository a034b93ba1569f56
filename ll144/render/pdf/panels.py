"""Lays out `Facts` and `Cards` blocks, which show labeled values, as strips."""

from collections.abc import Sequence
from functools import partial

from ll144.render.blocks import Card, Cards, Facts
from ll144.render.drawing.shapes import Box, Shape
from ll144.render.drawing.typeset import Lines, Style, Typesetter
from ll144.render.pdf.strips import (
    WIDTH,
    Keep,
    Strip,
    height_of,
    keep_ends_together,
    keep_with_next,
    place_lines,
    rule,
    split_if_tall,
)
from ll144.render.pdf.tags import ROW_HEADER, Tag

_GUTTER = 9.0
_PADDING = 11.0
_CARDS_PER_ROW = 4
_MAX_COLUMNS = 6
_LABEL_WIDTH = 150.0


def facts(block: Facts, setter: Typesetter, root: Tag) -> list[Strip]:
    if not block.items:
        return []
    strips = (_fact_grid if block.columns > 1 else _fact_list)(block, setter, root)
    strips[0].above = 6
    keep_with_next(strips[:-1], Keep.IF_CHEAP)
    return keep_ends_together(strips)


def cards(block: Cards, setter: Typesetter, root: Tag) -> list[Strip]:
    strips = []
    for start in range(0, len(block.cards), _CARDS_PER_ROW):
        row = block.cards[start : start + _CARDS_PER_ROW]
        # A lone card takes half the page: a figure is lost in a box of the full width.
        pitch = (WIDTH + _GUTTER) / max(2, min(len(block.cards), _CARDS_PER_ROW))
        width = pitch - _GUTTER
        fields = [_card_fields(card, width - 2 * _PADDING, setter) for card in row]
        strip = _side_by_side(fields, _PADDING, pitch, _PADDING - 2, 2, root)
        strip.height += _PADDING - 4
        strip.above = _GUTTER
        strip.backdrops = (partial(_card_boxes, len(row), pitch, setter.colors.panel),)
        slices = split_if_tall(strip)
        keep_with_next(slices[:-1], Keep.IF_CHEAP)
        strips += slices
    return strips


def _card_boxes(count: int, pitch: float, fill: str, height: float) -> list[Shape]:
    return [Box(index * pitch, 0, pitch - _GUTTER, height, fill) for index in range(count)]


def _card_fields(card: Card, width: float, setter: Typesetter) -> list[Lines]:
    color = setter.colors.of(card.tone, setter.colors.text)
    size = setter.sizes.table + 0.4
    small = Style(size, size * 1.3, setter.colors.text)
    large = Style(setter.sizes.title * 0.92, setter.sizes.title * 1.05, color, "medium")
    if (wanted := setter.width(card.figure, large)) > width:
        large = large._replace(size=max(size * 1.4, large.size * width / (wanted + 1)))
    reading = small._replace(
        color=color, weight="bold" if card.tone in ("alert", "caution") else "regular"
    )
    return [
        setter.lines(card.label, small, width),
        setter.lines(card.figure, large, width),
        setter.lines(card.detail, small, width),
        setter.lines(card.reading, reading, width),
    ]


def _fact_grid(block: Facts, setter: Typesetter, root: Tag) -> list[Strip]:
    columns = min(block.columns, _MAX_COLUMNS)
    pitch = (WIDTH + 14) / columns
    value = Style(setter.sizes.body * 0.97, setter.sizes.body * 1.28, setter.colors.text, "medium")
    strips = []
    for start in range(0, len(block.items), columns):
        fields = [
            [setter.lines(name, setter.small, pitch - 14), setter.lines(text, value, pitch - 14)]
            for name, text in block.items[start : start + columns]
        ]
        strip = _side_by_side(fields, 0, pitch, 9, 0.5, root)
        if start + columns >= len(block.items):
            strip.height += 11
            strip.marks.append(rule(strip.height, setter.colors.rule, 0.6))
        strips += split_if_tall(strip)
    return strips


def _fact_list(block: Facts, setter: Typesetter, root: Tag) -> list[Strip]:
    size = setter.sizes.body * 0.92
    value = Style(size, size * 1.38, setter.colors.text)
    label = value._replace(color=setter.colors.muted)
    listing = root.add("Table")
    strips = []
    for name, text in block.items:
        row = listing.add("TR")
        left = setter.lines(name, label, _LABEL_WIDTH - 14)
        right = setter.lines(text, value, WIDTH - _LABEL_WIDTH)
        height = max(height_of(left), height_of(right), value.leading) + 8
        marks = place_lines(left, 0, 4, row.add("TH", attributes=ROW_HEADER))
        marks += place_lines(right, _LABEL_WIDTH, 4, row.add("TD"))
        strips += split_if_tall(Strip(height, [*marks, rule(height, setter.colors.rule)]))
    return strips


def _side_by_side(
    columns: Sequence[Sequence[Lines]], left: float, pitch: float, top: float, gap: float, root: Tag
) -> Strip:
    """Columns of fields, read column by column, with like fields level with each other."""
    tops = [top]
    for alike in zip(*columns, strict=True):
        tallest = max(map(height_of, alike))
        tops.append(tops[-1] + (tallest + gap if tallest else 0))
    strip = Strip(tops[-1])
    for index, fields in enumerate(columns):
        group = root.add("Div")
        for y, lines in zip(tops, fields, strict=False):
            if lines:
                strip.marks += place_lines(lines, left + index * pitch, y, group.add("P"))
    return strip
