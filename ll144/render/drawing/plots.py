"""Computes the small plots in a table's rows, and the scales and markers that charts share."""

import math
from typing import Literal, NamedTuple

from ll144.render.blocks import Axis, Bar, Histogram, Interval, Tone
from ll144.render.drawing.shapes import Box, Dot, Polygon, Shape, Stroke
from ll144.render.drawing.typeset import Style, TextLine, Typesetter
from ll144.render.theme import WHITE, Colors, tint

Marker = Literal["circle", "square", "diamond", "triangle"]

_CORNERS = {
    "square": ((-0.88, -0.88), (0.88, -0.88), (0.88, 0.88), (-0.88, 0.88)),
    "diamond": ((0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)),
    "triangle": ((0, -1.2), (1.15, 0.85), (-1.15, 0.85)),
}
_MARKERS: dict[Tone, Marker] = {
    "plain": "circle",
    "muted": "circle",
    "caution": "square",
    "alert": "diamond",
}
THRESHOLD_DASH = (1.6, 1.6)


class Scale(NamedTuple):
    """Maps an axis's values to page positions between `start` and `end`."""

    axis: Axis
    start: float
    end: float

    def holds(self, value: float) -> bool:
        return self.axis.low <= value <= self.axis.high

    def at(self, value: float) -> float:
        """The position of `value`, clamped to the ends of the axis."""
        low, high = self.axis.low, self.axis.high
        share = (min(max(value, low), high) - low) / (high - low) if high > low else 0.5
        return self.start + share * (self.end - self.start)


def marker(kind: Marker, x: float, y: float, radius: float, color: str, hollow: bool) -> Shape:
    fill = WHITE if hollow else color
    if kind == "circle":
        return Dot(x, y, radius, fill, color)
    corners = tuple((x + across * radius, y + down * radius) for across, down in _CORNERS[kind])
    return Polygon(corners, fill, color)


def guides(scale: Scale, colors: Colors, height: float) -> list[Shape]:
    """The faint line at parity and the dashed one at the threshold, from top to bottom."""
    return [
        Stroke(((scale.at(value), 0), (scale.at(value), height)), color, 0.7, dash)
        for value, color, dash in (
            (scale.axis.parity, tint(colors.muted, 0.3), ()),
            (scale.axis.threshold, colors.muted, THRESHOLD_DASH),
        )
        if value is not None and scale.holds(value)
    ]


def tick_labels(
    scale: Scale, bounds: tuple[float, float], style: Style, setter: Typesetter
) -> list[tuple[float, TextLine]]:
    """The left edge and text of each label that has room; the guides' labels come first."""
    axis, (least, most) = scale.axis, bounds
    ranks = {axis.low: 2, axis.high: 2, axis.parity: 1, axis.threshold: 0}
    labels: list[tuple[float, TextLine]] = []
    for value, text in sorted(axis.ticks, key=lambda tick: ranks.get(tick[0], 3)):
        for line in setter.shortened(text, style, most - least) if scale.holds(value) else ():
            x = min(max(scale.at(value) - line.width / 2, least), most - line.width)
            if all(x > at + other.width + 2 or x + line.width + 2 < at for at, other in labels):
                labels.append((x, line))
    return sorted(labels, key=lambda label: label[0])


def cell_shapes(
    cell: Interval | Bar | Histogram, scale: Scale, height: float, colors: Colors
) -> list[Shape]:
    """The shapes of an interval, a bar or a histogram in a table cell."""
    if isinstance(cell, Histogram):
        return _histogram(cell, scale, height, colors)
    color = colors.of(cell.tone, colors.accent)
    if cell.tone == "muted":
        color = tint(color, 0.78)
    if isinstance(cell, Bar):
        return _bar(cell, scale, height / 2, color)
    return _interval(cell, scale, height / 2, color)


def _interval(cell: Interval, scale: Scale, y: float, color: str) -> list[Shape]:
    if math.isnan(cell.point):
        return []
    low, high = (
        cell.point if limit is None or math.isnan(limit) else limit
        for limit in (cell.low, cell.high)
    )
    shapes: list[Shape] = []
    if scale.at(low) < scale.at(high):
        shapes.append(Stroke(((scale.at(low), y), (scale.at(high), y)), color, 1))
    hollow = cell.tone == "muted"
    for limit, edge, outward in ((low, scale.axis.low, -1), (high, scale.axis.high, 1)):
        x = scale.at(edge)
        if (cell.point - edge) * outward > 0:
            shapes.append(_off_axis_marker(x, y, outward, color, hollow))
        elif (limit - edge) * outward > 0:
            # A marker near the edge would hide the arrowhead, so that moves out past it.
            tip = x + outward * max(0, 6 - abs(x - scale.at(cell.point)))
            barb = tip - outward * 2.6
            shapes.append(Stroke(((x, y), (tip, y)), color, 1))
            shapes.append(Stroke(((barb, y - 2.2), (tip, y), (barb, y + 2.2)), color, 0.9))
    if scale.holds(cell.point):
        shapes.append(marker(_MARKERS[cell.tone], scale.at(cell.point), y, 2.4, color, hollow))
    return shapes


def _off_axis_marker(x: float, y: float, outward: int, color: str, hollow: bool) -> Shape:
    """In place of a marker, a triangle that points to a value off the axis."""
    corners = ((x, y - 2.8), (x + outward * 4.6, y), (x, y + 2.8))
    return Polygon(corners, WHITE if hollow else color, color)


def _bar(cell: Bar, scale: Scale, y: float, color: str) -> list[Shape]:
    if math.isnan(cell.value):
        return []
    left, right, hollow = scale.start, scale.at(cell.value), cell.tone == "muted"
    if hollow:
        corners = ((left, y - 2.8), (right, y - 2.8), (right, y + 2.8), (left, y + 2.8))
        shapes: list[Shape] = [Polygon(corners, WHITE, color)]
    else:
        shapes = [Box(left, y - 3.2, max(right - left, 0.5), 6.4, color)]
    if not scale.holds(cell.value):
        outward = 1 if cell.value > scale.axis.high else -1
        shapes.append(_off_axis_marker(right + outward * 1.5, y, outward, color, hollow))
    return shapes


def _histogram(cell: Histogram, scale: Scale, height: float, colors: Colors) -> list[Shape]:
    floor, tallest = height - 4, height - 8
    shapes: list[Shape] = [
        Stroke(((scale.start, floor), (scale.end, floor)), tint(colors.muted, 0.5), 0.4)
    ]
    pitch = (scale.end - scale.start) / max(1, len(cell.heights))
    gap, fill = min(0.8, pitch / 5), tint(colors.accent, 0.6)
    for index, share in enumerate(cell.heights):
        if share > 0:
            rise = max(0.5, min(share, 1) * tallest)
            left = scale.start + index * pitch + gap / 2
            shapes.append(Box(left, floor - rise, pitch - gap, rise, fill))
    if scale.axis.threshold is not None and scale.holds(scale.axis.threshold):
        # The bars hide the column's dashed line, so it is drawn again, over a white one.
        ends = tuple((scale.at(scale.axis.threshold), y) for y in (0.5, height - 0.5))
        shapes += [Stroke(ends, WHITE, 1.8), Stroke(ends, colors.text, 0.7, THRESHOLD_DASH)]
    return shapes
