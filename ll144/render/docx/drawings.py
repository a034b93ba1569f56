"""Writes plots, charts and pictures. A plot is a group of Word's own shapes, which can be edited.

They are the shapes that the PDF draws. Unlike a picture of them, they come out as the same bytes
on every machine.
"""

from collections.abc import Iterable, Sequence
from io import BytesIO
from itertools import count
from typing import NamedTuple

from docx.parts.document import DocumentPart

from ll144.render.blocks import LineChart
from ll144.render.characters import metadata_text
from ll144.render.docx.markup import WIDTH, WORD_2010, element, hex_of, paragraph, runs, w
from ll144.render.drawing import chart
from ll144.render.drawing.images import fit_image
from ll144.render.drawing.plots import Scale, tick_labels
from ll144.render.drawing.shapes import OUTLINE_WIDTH, Box, Dot, Point, Polygon, Shape, Stroke
from ll144.render.drawing.typeset import TextLine, Typesetter
from ll144.render.theme import Colors

_PICTURE = "http://schemas.openxmlformats.org/drawingml/2006/picture"
_NO_FILL = "<a:noFill/>"
_NO_LINE = element("a:ln", _NO_FILL)
_LABEL_HEIGHT = 12


class ChartLabel(NamedTuple):
    """One line of text, in a box with its top left corner at `x` and `y`."""

    x: float
    y: float
    width: float
    text: str
    align: str


class Drawings:
    """Writes the drawings of one file as runs. Word needs each to have a number of its own."""

    def __init__(self, part: DocumentPart, colors: Colors) -> None:
        self._part, self._colors, self._numbers = part, colors, count(1)

    def picture(self, content: bytes, size: Point, name: str, description: str) -> str:
        """Encoding it again drops the file's metadata, such as where it was taken."""
        fitted, png = fit_image(content, *size, name), BytesIO()
        fitted.image.save(png, "PNG")
        link, _ = self._part.get_or_add_image(png)
        names = element("pic:cNvPr", id=next(self._numbers), name=name) + "<pic:cNvPicPr/>"
        fill = f'<a:blip r:embed="{link}"/><a:stretch><a:fillRect/></a:stretch>'
        parts = (
            element("pic:nvPicPr", names),
            element("pic:blipFill", fill),
            element("pic:spPr", _placed(0, 0, fitted.width, fitted.height) + _preset("rect")),
        )
        content_xml = element("pic:pic", "".join(parts))
        return self._inline(content_xml, _PICTURE, fitted.width, fitted.height, description)

    def group(
        self,
        shapes: Iterable[Shape],
        size: Point,
        description: str,
        labels: Iterable[ChartLabel] = (),
    ) -> str:
        width, height = size
        # A group is as large as its members, so an unseen one holds the size.
        members = [self._member(_placed(0, 0, *size) + _preset("rect") + _NO_FILL + _NO_LINE)]
        members += (self._member(self._shape(shape)) for shape in shapes)
        members += map(self._label, labels)
        extent = f'cx="{_emu(width)}" cy="{_emu(height)}"'
        frame = f'<a:off x="0" y="0"/><a:ext {extent}/><a:chOff x="0" y="0"/><a:chExt {extent}/>'
        head = "<wpg:cNvGrpSpPr/>" + element("wpg:grpSpPr", element("a:xfrm", frame))
        content = element("wpg:wgp", head + "".join(members))
        return self._inline(content, f"{WORD_2010}/wordprocessingGroup", width, height, description)

    def _inline(
        self, content: str, kind: str, width: float, height: float, description: str
    ) -> str:
        number = next(self._numbers)
        parts = (
            element("wp:extent", cx=_emu(width), cy=_emu(height)),
            element("wp:effectExtent", l=0, t=0, r=0, b=0),
            element("wp:docPr", id=number, name=number, descr=metadata_text(description) or None),
            element("a:graphic", element("a:graphicData", content, uri=kind)),
        )
        inline = element("wp:inline", "".join(parts), distT=0, distB=0, distL=0, distR=0)
        return w("r", w("drawing", inline))

    def _member(self, properties: str, text: str = "") -> str:
        number = next(self._numbers)
        parts = (
            element("wps:cNvPr", id=number, name=number),
            element("wps:cNvSpPr", txBox=1 if text else None),
            element("wps:spPr", properties),
            text and element("wps:txbx", w("txbxContent", text)),
            element("wps:bodyPr", lIns=0, tIns=0, rIns=0, bIns=0) if text else "<wps:bodyPr/>",
        )
        return element("wps:wsp", "".join(parts))

    def _label(self, label: ChartLabel) -> str:
        box = _placed(label.x, label.y, label.width, _LABEL_HEIGHT) + _preset("rect")
        text = paragraph(runs(label.text), "ChartText", align=label.align)
        return self._member(box + _NO_FILL + _NO_LINE, text)

    def _shape(self, shape: Shape) -> str:
        match shape:
            case Stroke(points, color, width, dash):
                return _path(points, closed=False) + _NO_FILL + self._line(color, width, dash)
            case Box(x, y, width, height, fill):
                return _placed(x, y, width, height) + _preset("rect") + self._fill(fill) + _NO_LINE
            case Polygon(points, fill, outline):
                return _path(points, closed=True) + self._fill(fill) + self._line(outline)
            case Dot(x, y, radius, fill, outline):
                circle = _placed(x - radius, y - radius, 2 * radius, 2 * radius)
                return circle + _preset("ellipse") + self._fill(fill) + self._line(outline)
            case _:
                raise ValueError("a drawing holds no pictures")

    def _fill(self, color: str) -> str:
        if color == self._colors.accent:
            return element("a:solidFill", element("a:schemeClr", val="accent1"))
        return element("a:solidFill", element("a:srgbClr", val=hex_of(color)))

    def _line(self, color: str, width: float = OUTLINE_WIDTH, dash: Sequence[float] = ()) -> str:
        # In thousandths of a percent of the line's width.
        lengths = [round(100_000 * length / width) for length in dash]
        dashes = "".join(
            element("a:ds", d=drawn, sp=skipped)
            for drawn, skipped in zip(lengths[::2], lengths[1::2], strict=True)
        )
        pen = self._fill(color) + (dashes and element("a:custDash", dashes)) + "<a:round/>"
        return element("a:ln", pen, w=_emu(width), cap="flat")


def line_chart(block: LineChart, drawings: Drawings, setter: Typesetter) -> str:
    """The chart, between the labels of its axes."""
    colors, small = setter.colors, setter.small
    ticks = chart.y_labels(block.y, setter)
    left, right = max((line.width for _, line in ticks), default=0) + 10, WIDTH - 14
    x, y = Scale(block.x, left + 6, right - 6), Scale(block.y, chart.PLOT_BOTTOM, chart.PLOT_TOP)
    shapes = chart.frame(x, y, left, right, colors)
    for index, line in enumerate(block.lines):
        shapes += chart.trace(line, chart.pen_for(index, colors), x, y)
    labels = [
        ChartLabel(0, y.at(value) - small.size * 0.6, left - 4, text_in(line), "right")
        for value, line in ticks
    ]
    # With room to spare, since the reader's font is not the one that was measured.
    labels += (
        ChartLabel(at - 6, chart.PLOT_BOTTOM + 5, line.width + 12, text_in(line), "center")
        for at, line in tick_labels(x, (6, WIDTH - 8), small, setter)
    )
    size = WIDTH - 2, chart.PLOT_BOTTOM + 5 + _LABEL_HEIGHT
    parts = (
        (runs(block.y.label), "Note", "left"),
        (drawings.group(shapes, size, block.description, labels), "Picture", "left"),
        (runs(block.x.label), "ChartText", "center"),
    )
    return "".join(
        paragraph(content, style, keep_with_next=True, align=align)
        for content, style, align in parts
        if content
    )


def line_sample(index: int, label: str, drawings: Drawings, colors: Colors) -> str:
    """A stretch of a chart's line, for its legend."""
    pen = chart.pen_for(index, colors)
    return drawings.group((pen.stroke(((0, 4), (30, 4))), pen.dot(15, 4)), (34, 7), label)


def text_in(line: TextLine) -> str:
    return "".join(run.text for run in line.runs)


def _emu(points: float) -> int:
    """In DrawingML's unit, from hundredths of a point, on which every machine agrees."""
    return round(points * 100) * 127


def _placed(x: float, y: float, width: float, height: float) -> str:
    corner = element("a:off", x=_emu(x), y=_emu(y))
    return element("a:xfrm", corner + element("a:ext", cx=_emu(width), cy=_emu(height)))


def _preset(name: str) -> str:
    return element("a:prstGeom", "<a:avLst/>", prst=name)


def _path(points: Sequence[Point], *, closed: bool) -> str:
    across, down = zip(*points, strict=True)
    left, top = min(across), min(down)
    # A path is scaled to its box, which therefore cannot be flat.
    width, height = max(max(across) - left, 0.05), max(max(down) - top, 0.05)
    steps = "".join(
        element("a:lnTo" if at else "a:moveTo", element("a:pt", x=_emu(x - left), y=_emu(y - top)))
        for at, (x, y) in enumerate(points)
    )
    path = element(
        "a:path",
        steps + "<a:close/>" * closed,
        w=_emu(width),
        h=_emu(height),
        fill=None if closed else "none",
    )
    geometry = '<a:avLst/><a:gdLst/><a:ahLst/><a:cxnLst/><a:rect l="0" t="0" r="r" b="b"/>'
    outline = element("a:custGeom", geometry + element("a:pathLst", path))
    return _placed(left, top, width, height) + outline
