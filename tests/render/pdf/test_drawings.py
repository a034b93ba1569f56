import math

import pytest

from ll144.render.blocks import Axis, Bar, Column, Histogram, Interval, Line, LineChart, Table
from ll144.render.drawing import plots
from ll144.render.drawing.shapes import Box, Dot, Polygon, Stroke
from ll144.render.drawing.typeset import Typesetter
from ll144.render.pdf.chart import line_chart
from ll144.render.pdf.strips import Drawing
from ll144.render.pdf.tags import Tag
from tests.render.pdf.reading import THEME, drawn, line_boxes, operations
from tests.render.pdf.samples import RATIO, SHARE, chart

# A ratio of r lies at 100 × r.
SCALE = plots.Scale(RATIO, 40, 120)
SETTER = Typesetter(THEME)


def shapes(cell):
    return plots.cell_shapes(cell, SCALE, 20, THEME.colors)


def across(shape):
    return [round(x, 6) for x, _ in shape.points]


def chart_drawings(block):
    strips = line_chart(block, SETTER, Tag("Document"))
    return [mark for strip in strips for mark in strip.marks if isinstance(mark, Drawing)]


def outline(shape):
    """A marker as it prints in black and white, wherever it stands."""
    hollow = shape.fill == "#ffffff"
    if isinstance(shape, Dot):
        return "round", hollow
    x, y = shape.points[0]
    return tuple((round(a - x, 3), round(b - y, 3)) for a, b in shape.points), hollow


def traced(*points):
    (plot,) = chart_drawings(LineChart(SHARE, SHARE, (Line("", points),), "A line"))
    return [shape for shape in plot.shapes if isinstance(shape, Stroke) and shape.width > 1]


def test_an_interval_lies_where_its_figures_say():
    line, dot = shapes(Interval(0.9, 0.7, 1.1, "plain", ""))
    assert across(line) == [70, 110]
    assert dot.x == pytest.approx(90)


def test_each_tone_has_its_own_marker():
    tones = ("plain", "muted", "caution", "alert")
    assert len({outline(*shapes(Interval(1, None, None, tone, ""))) for tone in tones}) == 4


@pytest.mark.parametrize(
    ("low", "high", "tips"),
    [(0.4, 1.2, []), (0.39, 1, [40]), (0.5, math.inf, [120]), (0, 9, [40, 120])],
)
def test_an_arrowhead_shows_where_an_interval_runs_off_the_axis(low, high, tips):
    strokes = [s for s in shapes(Interval(0.8, low, high, "plain", "")) if isinstance(s, Stroke)]
    assert [across(stroke)[1] for stroke in strokes if len(stroke.points) == 3] == tips


@pytest.mark.parametrize(("point", "corners"), [(0, [40, 35.4, 40]), (3, [120, 124.6, 120])])
def test_a_point_off_the_axis_is_a_triangle_that_points_to_it(point, corners):
    (triangle,) = shapes(Interval(point, point, point + 0.1, "plain", ""))
    assert isinstance(triangle, Polygon)
    assert across(triangle) == corners


def test_bars_and_bins_are_to_scale():
    (bar,) = shapes(Bar(0.9, "plain", ""))
    assert (bar.x, bar.width) == pytest.approx((40, 50))
    half, whole = (s for s in shapes(Histogram((0.5, 0, 0, 1), "")) if isinstance(s, Box))
    assert (whole.x - half.x, whole.height / half.height) == pytest.approx((60, 2))


def test_the_threshold_is_one_line_through_rows_with_and_without_a_drawing():
    dot = Interval(1, None, None, "plain", "1.00")
    table = Table((Column("n"), Column("r", axis=RATIO)), (("a", dot), ("b", ""), ("c", "")))
    page = drawn(table).pages[0]
    steps = operations(page)
    (at,) = (index for index, step in enumerate(steps) if step[1] == b"d" and step[0][0])
    (x, top), (_, bottom) = (operands for operands, _ in steps[at + 2 : at + 4])
    boxes = list(line_boxes(page))
    assert top > boxes[-3][2] > boxes[-1][2] > bottom
    left, right, _ = boxes[2]  # After the first header and "0.4" comes "0.8".
    assert x == pytest.approx((left + right) / 2, abs=0.02)


def test_crowded_ticks_give_way_to_the_threshold():
    axis = Axis(0, 1, ((0.78, "0.78"), (0.8, "0.80"), (0.82, "0.82"), (2, "2")), threshold=0.8)
    labels = plots.tick_labels(plots.Scale(axis, 0, 100), (0, 100), SETTER.small, SETTER)
    assert [line.runs[0].text for _, line in labels] == ["0.80"]


def test_eight_lines_differ_without_color():
    _, *keys = chart_drawings(chart(8))
    assert len({outline(key.shapes[1]) for key in keys}) == 8
    assert len({key.shapes[0].dash for key in keys}) == 4


@pytest.mark.parametrize("missing", [None, math.nan])
def test_a_missing_value_leaves_a_gap(missing):
    strokes = traced((0, 0.5), (0.2, 0.5), (0.4, missing), (0.6, 0.5), (0.8, 0.5), (1, 0.5))
    assert [len(stroke.points) for stroke in strokes] == [2, 3]


def test_a_line_that_leaves_the_chart_keeps_its_slope():
    (leaving,), (inside,) = traced((0, 0), (1, 2)), traced((0, 0), (0.5, 1))
    assert leaving.points == inside.points
    assert traced((0, 2), (1, 3)) == []
