"""Lays out a line chart for the PDF: the plot, its axis labels and its legend."""

import math
from collections.abc import Sequence

from ll144.render.blocks import LineChart
from ll144.render.drawing.chart import (
    PLOT_BOTTOM,
    PLOT_TOP,
    Pen,
    frame,
    last_height,
    pen_for,
    trace,
    y_labels,
)
from ll144.render.drawing.plots import Scale, tick_labels
from ll144.render.drawing.typeset import Lines, Typesetter
from ll144.render.pdf.strips import (
    WIDTH,
    Drawing,
    Keep,
    Mark,
    Strip,
    height_of,
    keep_with_next,
    line_strips,
    place_lines,
    split_if_tall,
)
from ll144.render.pdf.tags import Tag

_SAMPLE_WIDTH = 30.0
_KEY_INDENT = _SAMPLE_WIDTH + 5
_KEY_GAP = 3.0
_WIDEST_KEY = 135.0


def line_chart(block: LineChart, setter: Typesetter, root: Tag) -> list[Strip]:
    colors, small = setter.colors, setter.small
    key = small._replace(color=colors.text, leading=small.size * 1.2)
    figure = root.add("Figure", block.description)
    pens = [pen_for(index, colors) for index in range(len(block.lines))]
    names = [setter.lines(line.label, key, _WIDEST_KEY) for line in block.lines]
    beside = (
        sum(max(height_of(name), key.leading) + _KEY_GAP for name in names)
        <= PLOT_BOTTOM - PLOT_TOP
    )
    widest = max((line.width for name in names for line in name), default=0)
    right = WIDTH - (widest + _KEY_INDENT + 16 if beside and widest else 6)

    ticks = y_labels(block.y, setter)
    left = max((line.width for _, line in ticks), default=0) + 7
    x, y = Scale(block.x, left + 6, right - 6), Scale(block.y, PLOT_BOTTOM, PLOT_TOP)
    shapes = frame(x, y, left, right, colors)
    for line, pen in zip(block.lines, pens, strict=True):
        shapes += trace(line, pen, x, y)
    plot = Strip(PLOT_BOTTOM + 4 + small.leading, [Drawing(0, shapes, figure)], keep=Keep.ALWAYS)
    last_label_y = math.inf
    for value, text in sorted(ticks, key=lambda tick: tick[0]):
        if last_label_y - y.at(value) >= small.size:
            last_label_y = y.at(value)
            plot.marks += place_lines(
                (text,), left - 5, last_label_y - small.leading / 2, figure, "right"
            )
    for at, text in tick_labels(x, (0, min(WIDTH, right + 20)), small, setter):
        plot.marks += place_lines((text,), at, PLOT_BOTTOM + 4, figure)

    strips = [*line_strips(setter.lines(block.y.label, small, WIDTH), figure), plot]
    for text in setter.lines(block.x.label, small, right - left):
        strips.append(
            Strip(small.leading, place_lines((text,), left, 0, figure, "center", right - left))
        )
    keep_with_next(strips)
    if not beside:
        strips += _legend(
            [setter.lines(s.label, key, WIDTH / 2 - 45) for s in block.lines], pens, figure
        )
    elif widest:
        ends = [last_height(line, y) for line in block.lines]
        for name, pen, top in zip(names, pens, _label_tops(ends, names), strict=True):
            plot.marks += _legend_entry(name, pen, right + 12, top, figure)
    strips[0].above, strips[-1].keep = 10, Keep.FREE
    return strips


def _label_tops(ends: Sequence[float], names: Sequence[Lines]) -> list[float]:
    """The top of each line's label: level with the line's end, or as near as the others allow."""
    order = sorted(range(len(ends)), key=ends.__getitem__)
    wanted = [end - height_of(name[:1]) / 2 for end, name in zip(ends, names, strict=True)]
    needs = [height_of(name) + _KEY_GAP for name in names]

    def pushed_down(tops: Sequence[float]) -> list[float]:
        moved, floor = list(tops), 0.0
        for index in order:
            moved[index] = max(tops[index], floor)
            floor = moved[index] + needs[index]
        return moved

    def pushed_up(tops: Sequence[float]) -> list[float]:
        moved, ceiling = list(tops), PLOT_BOTTOM + 4 + _KEY_GAP
        for index in reversed(order):
            moved[index] = ceiling = min(tops[index], ceiling - needs[index])
        return moved

    # Neither arrangement overlaps, so their mean does not, and it spreads a crowd both ways.
    low, high = pushed_up(pushed_down(wanted)), pushed_down(pushed_up(wanted))
    return [(first + second) / 2 for first, second in zip(low, high, strict=True)]


def _legend_entry(name: Lines, pen: Pen, x: float, top: float, figure: Tag) -> list[Mark]:
    """One legend entry: a sample of the line, and its name."""
    if not name:
        return []
    middle = height_of(name[:1]) / 2
    sample = (
        pen.stroke(((x, middle), (x + _SAMPLE_WIDTH, middle))),
        pen.dot(x + _SAMPLE_WIDTH / 2, middle),
    )
    return [Drawing(top, sample, figure), *place_lines(name, x + _KEY_INDENT, top, figure)]


def _legend(names: Sequence[Lines], pens: Sequence[Pen], figure: Tag) -> list[Strip]:
    """Two columns under the chart, for names that do not fit beside it."""
    strips = []
    for start in range(0, len(names), 2):
        pair = range(start, min(start + 2, len(names)))
        marks = [
            mark
            for index in pair
            for mark in _legend_entry(names[index], pens[index], index % 2 * WIDTH / 2, 0, figure)
        ]
        height = max(height_of(names[index]) for index in pair)
        strips += split_if_tall(Strip(height, marks, above=_KEY_GAP + 1, keep=Keep.IF_CHEAP))
    strips[0].above = 9
    return strips
