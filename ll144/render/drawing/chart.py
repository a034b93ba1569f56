"""Computes a line chart's shapes. Dashes and markers tell its lines apart in black and white."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from ll144.render.blocks import Axis, Line
from ll144.render.drawing.plots import THRESHOLD_DASH, Marker, Scale, guides, marker
from ll144.render.drawing.shapes import Point, Polygon, Shape, Stroke
from ll144.render.drawing.typeset import TextLine, Typesetter
from ll144.render.theme import WHITE, Colors, tint

PLOT_TOP, PLOT_BOTTOM = 8.0, 168.0
_MAX_MARKERS = 12
_WIDEST_Y_LABEL = 80

_MARKERS: tuple[Marker, ...] = ("circle", "square", "triangle", "diamond")
# Each pattern has a longer dash than the threshold line's, so that they are not confused.
_DASHES = ((), (7, 2.5), (3.2, 1.8), (7, 1.8, 1.2, 1.8))


class Pen(NamedTuple):
    """The color, dash pattern and marker of one line."""

    color: str
    dash: tuple[float, ...]
    kind: Marker
    hollow: bool

    def stroke(self, points: Sequence[Point]) -> Shape:
        return Stroke(tuple(points), self.color, 1.1, self.dash)

    def dot(self, x: float, y: float) -> Shape:
        return marker(self.kind, x, y, 2.1, self.color, self.hollow)


def pen_for(index: int, colors: Colors) -> Pen:
    """The pen for the line at `index`, from a cycle of colors, dashes and markers."""
    cycle, step = divmod(index, 4)
    color = tint(colors.muted, 0.85) if (step + cycle) % 2 else colors.accent
    return Pen(
        color, _DASHES[(step + cycle // 2) % 4], _MARKERS[(step + cycle) % 4], cycle % 2 == 1
    )


def y_labels(axis: Axis, setter: Typesetter) -> list[tuple[float, TextLine]]:
    """The value and label of each tick that lies on the y axis."""
    return [
        (value, line)
        for value, text in axis.ticks
        if axis.low <= value <= axis.high
        for line in setter.shortened(text, setter.small, _WIDEST_Y_LABEL)
    ]


def frame(x: Scale, y: Scale, left: float, right: float, colors: Colors) -> list[Shape]:
    """A chart's grid lines, x axis, ticks, and threshold and parity lines."""

    def level(value: float, color: str, width: float, dash: tuple[float, ...] = ()) -> Shape:
        return Stroke(((left, y.at(value)), (right, y.at(value))), color, width, dash)

    shapes = [
        level(value, colors.rule, 0.4)
        for value, _ in y.axis.ticks
        if y.holds(value) and value != y.axis.threshold
    ]
    shapes.append(Stroke(((left, PLOT_BOTTOM), (right, PLOT_BOTTOM)), colors.muted, 0.6))
    shapes += [
        Stroke(((x.at(value), PLOT_BOTTOM), (x.at(value), PLOT_BOTTOM + 3)), colors.muted, 0.6)
        for value, _ in x.axis.ticks
        if x.holds(value)
    ]
    if y.axis.parity is not None and y.holds(y.axis.parity):
        shapes.append(level(y.axis.parity, tint(colors.muted, 0.45), 0.7))
    if y.axis.threshold is not None and y.holds(y.axis.threshold):
        shapes.append(level(y.axis.threshold, colors.muted, 0.7, THRESHOLD_DASH))
    return shapes + guides(x, colors, PLOT_BOTTOM)


def _unbroken_runs(line: Line) -> Iterator[list[Point]]:
    """The runs of points between the gaps."""
    points = [(x, math.nan if y is None else y) for x, y in line.points]
    for known, run in groupby(points, key=lambda point: all(map(math.isfinite, point))):
        if known:
            yield list(run)


def trace(line: Line, pen: Pen, x: Scale, y: Scale) -> list[Shape]:
    """The strokes and markers of one line, clipped to the plot."""
    strokes: list[Shape] = []
    dots: list[Shape] = []
    every = math.ceil(len(line.points) / _MAX_MARKERS)
    for stretch in _unbroken_runs(line):
        paths: list[list[Point]] = []
        for first, second in pairwise(stretch):
            if inside := _clipped(first, second, x, y):
                start, end = ((x.at(across), y.at(up)) for across, up in inside)
                if not paths or math.dist(paths[-1][-1], start) > 0.01:
                    paths.append([start])
                paths[-1].append(end)
        strokes += map(pen.stroke, paths)
        for index, (across, up) in enumerate(stretch):
            if x.holds(across) and (index % every == 0 or index == len(stretch) - 1):
                at = x.at(across), y.at(up)
                dots.append(pen.dot(*at) if y.holds(up) else _off_chart(*at, pen))
    return strokes + dots


def _off_chart(x: float, y: float, pen: Pen) -> Shape:
    """A narrow arrowhead outside the plot, for a value beyond it."""
    outward = -1 if y == PLOT_TOP else 1
    corners = ((x - 1.6, y + outward), (x, y + outward * 6), (x + 1.6, y + outward))
    return Polygon(corners, WHITE if pen.hollow else pen.color, pen.color)


def _clipped(first: Point, second: Point, x: Scale, y: Scale) -> tuple[Point, Point] | None:
    """The part of a segment inside the plot. Pulling its ends in would falsify its slope."""
    enter, leave = 0.0, 1.0
    for start, end, scale in zip(first, second, (x, y), strict=True):
        if start != end:
            cuts = [(edge - start) / (end - start) for edge in (scale.axis.low, scale.axis.high)]
            enter, leave = max(enter, min(cuts)), min(leave, max(cuts))
        elif not scale.holds(start):
            return None

    def along(share: float) -> Point:
        return first[0] + share * (second[0] - first[0]), first[1] + share * (second[1] - first[1])

    return (along(enter), along(leave)) if enter < leave else None


def last_height(line: Line, y: Scale) -> float:
    """The y position of the line's last point, where its label goes."""
    stretches = list(_unbroken_runs(line))
    return y.at(stretches[-1][-1][1]) if stretches else PLOT_BOTTOM
