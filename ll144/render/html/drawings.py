"""Renders plots and charts as inline SVG, from the same shapes that the PDF draws."""

from collections.abc import Iterable

from ll144.render.blocks import Axis, Bar, Histogram, Interval, LineChart
from ll144.render.drawing import chart
from ll144.render.drawing.plots import Scale, cell_shapes, guides, tick_labels
from ll144.render.drawing.shapes import Box, Dot, Point, Polygon, Shape, Stroke
from ll144.render.drawing.typeset import Typesetter
from ll144.render.html.markup import classes, element, escaped, inline, text_element
from ll144.render.theme import Colors

_ROW_WIDTH, _ROW_HEIGHT, _HISTOGRAM_HEIGHT = 108, 16, 28
_INSET = 7
_OVERHANG = 60
"""The guides run this far past a drawing and its cell cuts them, so they join from row to row."""
_CHART_WIDTH, _CHART_LEFT = 320, 34


def row_drawing(cell: Interval | Bar | Histogram | None, axis: Axis, colors: Colors) -> str:
    """The SVG for a table cell: the axis's guide lines, and the cell's plot if it has one."""
    scale = Scale(axis, _INSET, _ROW_WIDTH - _INSET)
    height = _HISTOGRAM_HEIGHT if isinstance(cell, Histogram) else _ROW_HEIGHT
    lines = _shapes(guides(scale, colors, height + 2 * _OVERHANG))
    content = element("g", lines, transform=f"translate(0 -{_OVERHANG})")
    if cell is not None:
        content += _shapes(cell_shapes(cell, scale, height, colors))
    return _svg(content, _ROW_WIDTH, height, cell.description if cell else "")


def axis_labels(axis: Axis, setter: Typesetter) -> str:
    """The SVG of tick labels for the header of a column of plots."""
    scale = Scale(axis, _INSET, _ROW_WIDTH - _INSET)
    return _svg(_ticks(scale, _ROW_WIDTH, 8, setter), _ROW_WIDTH, 10)


def line_chart(block: LineChart, setter: Typesetter) -> str:
    colors, right = setter.colors, _CHART_WIDTH - 8
    x = Scale(block.x, _CHART_LEFT + 6, right - 6)
    y = Scale(block.y, chart.PLOT_BOTTOM, chart.PLOT_TOP)
    content, legend = _shapes(chart.frame(x, y, _CHART_LEFT, right, colors)), ""
    for index, line in enumerate(block.lines):
        pen = chart.pen_for(index, colors)
        content += _shapes(chart.trace(line, pen, x, y))
        sample = _svg(_shapes((pen.stroke(((0, 4), (30, 4))), pen.dot(15, 4))), 30, 8)
        legend += element("li", sample + element("span", inline(line.label)))
    content += _ticks(x, _CHART_WIDTH, chart.PLOT_BOTTOM + 12, setter)
    content += "".join(
        _text(text, _CHART_LEFT - 4, y.at(value) + 2.5, "end", setter)
        for value, text in block.y.ticks
        if y.holds(value)
    )
    parts = (
        text_element("p", block.y.label, "note"),
        _svg(content, _CHART_WIDTH, chart.PLOT_BOTTOM + 16, block.description),
        text_element("p", block.x.label, "note", "center"),
        legend and element("ul", legend),
    )
    return element("div", "".join(parts), class_=classes("chart"))


def _svg(content: str, width: float, height: float, description: str = "") -> str:
    """An <svg>, hidden from screen readers unless it has a description.

    It has an explicit width in case the host page drops our styles.
    """
    return element(
        "svg",
        content,
        viewBox=f"0 0 {width:g} {height:g}",
        width=f"{width * 1.5:g}",
        role="img" if description else None,
        aria_label=description or None,
        aria_hidden=None if description else "true",
    )


def _ticks(scale: Scale, width: float, y: float, setter: Typesetter) -> str:
    return "".join(
        _text("".join(run.text for run in line.runs), x + line.width / 2, y, "middle", setter)
        for x, line in tick_labels(scale, (0, width), setter.small, setter)
    )


def _text(text: str, x: float, y: float, anchor: str, setter: Typesetter) -> str:
    style = setter.small
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" font-size="{style.size:g}" '
        f'fill="{style.color}">{escaped(text)}</text>'
    )


def _shapes(shapes: Iterable[Shape]) -> str:
    return "".join(map(_shape, shapes))


def _shape(shape: Shape) -> str:
    match shape:
        case Stroke(points, color, width, dash):
            dashes = f' stroke-dasharray="{" ".join(map(str, dash))}"' if dash else ""
            pen = f'stroke="{color}" stroke-width="{width}"{dashes}'
            return f'<polyline points="{_points(points)}" fill="none" {pen}/>'
        case Box(x, y, width, height, fill):
            area = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
            return f'<rect {area} fill="{fill}"/>'
        case Polygon(points, fill, outline):
            return f'<polygon points="{_points(points)}" {_colors(fill, outline)}/>'
        case Dot(x, y, radius, fill, outline):
            return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" {_colors(fill, outline)}/>'
        case _:
            raise ValueError("a drawing holds no pictures")


def _colors(fill: str, outline: str) -> str:
    return f'fill="{fill}" stroke="{outline}" stroke-width="0.8"'


def _points(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
