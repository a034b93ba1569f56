"""Draws pages on reportlab's canvas, marking each piece with its tag or as decoration."""

from collections.abc import Sequence
from functools import lru_cache

from reportlab.lib.utils import ImageReader

from ll144.render.characters import MISSING_MARK, metadata_text
from ll144.render.drawing.shapes import (
    OUTLINE_WIDTH,
    Box,
    Dot,
    Picture,
    Point,
    Polygon,
    Shape,
    Stroke,
)
from ll144.render.drawing.typeset import Run, TextLine, Typesetter
from ll144.render.outline import Anchor
from ll144.render.pdf.archive import ArchiveCanvas
from ll144.render.pdf.pages import Page
from ll144.render.pdf.strips import (
    LEFT,
    PAGE_HEIGHT,
    TOP,
    Backdrop,
    Drawing,
    Mark,
    PageLink,
    TextMark,
)
from ll144.render.pdf.tags import Link, Tag
from ll144.render.theme import channels

_CONTENT_TOP = PAGE_HEIGHT - TOP


class Painter:
    """Draws one page at a time, and collects the tags, links and text for the canvas to finish."""

    def __init__(self, canvas: ArchiveCanvas, setter: Typesetter, pages: Sequence[Page]) -> None:
        self.tagged: list[list[Tag]] = []
        self.links: list[Link] = []
        self.lines: list[list[str]] = []
        """The text of each page, in the order in which it was drawn."""
        self._canvas = canvas
        self._setter = setter
        self._places = {
            strip.anchor: (number, _CONTENT_TOP - y + 12)
            for number, page in enumerate(pages)
            for y, strip in page
            if strip.anchor
        }
        self._open: Tag | None = None
        self._encoded: dict[TextLine, str] = {}

    def paint(self, page: Page, margins: Sequence[Mark]) -> None:
        self.tagged.append([])
        self.lines.append([])
        self._open = None
        self._canvas.addLiteral("/Artifact BMC")
        for top, bottom, backdrop in _backdrops(page):
            self._mark(Drawing(0, backdrop(bottom - top)), top)
        for y, strip in page:
            if strip.anchor:
                self._bookmark(strip.anchor)
            for mark in strip.marks:
                self._mark(mark, y)
                if isinstance(mark, PageLink):
                    self._link(mark, y, strip.height)
        self._open = None
        self._canvas.addLiteral("EMC /Artifact <</Type/Pagination>> BDC")
        for mark in margins:
            self._mark(mark, 0)
        self._canvas.addLiteral("EMC")
        self._canvas.showPage()

    def _mark(self, mark: Mark, top: float) -> None:
        self._enter(mark.tag)
        y = _CONTENT_TOP - top - mark.y
        if isinstance(mark, TextMark):
            self._text_line(mark.line, LEFT + mark.x, y)
        elif isinstance(mark, Drawing):
            for shape in mark.shapes:
                self._shape(shape, y)
        else:
            (line,) = self._setter.lines(str(self._places[mark.anchor][0] + 1), mark.style)
            self._text_line(line, LEFT + mark.x + mark.width - line.width, y)

    def _enter(self, tag: Tag | None) -> None:
        """Starts marked content for `tag`, or an artifact for None, unless it is already open."""
        if tag is self._open:
            return
        self._open = tag
        if tag is None:
            self._canvas.addLiteral("EMC /Artifact BMC")
            return
        owners = self.tagged[-1]
        tag.content.append((len(self.tagged) - 1, len(owners)))
        self._canvas.addLiteral(f"EMC /{tag.role} <</MCID {len(owners)}>> BDC")
        owners.append(tag)

    def _text_line(self, line: TextLine, x: float, top: float) -> None:
        if line not in self._encoded:
            self._encoded[line] = self._encode(line)
        self.lines[-1].append("".join(map(_shown, line.runs)))
        baseline = top - line.style.leading / 2 - line.style.size * 0.34
        self._canvas.addLiteral(f"BT 1 0 0 1 {x:.2f} {baseline:.2f} Tm {self._encoded[line]} ET")

    def _encode(self, line: TextLine) -> str:
        pdf, size = self._canvas.pdf, line.style.size
        operators = []
        for run in line.runs:
            text, face, color = _shown(run), run.face, run.color
            operators.append(f"{_rgb(color)} rg")
            if face.thickened:
                operators.append(f"{_rgb(color)} RG {size / 32:.2f} w [] 0 d 2 Tr")
            for subset, codes in face.font.splitString(text, pdf):
                name = face.font.getSubsetInternalName(subset, pdf)
                operators.append(f"{name} {size:.3f} Tf <{codes.hex()}> Tj")
            if face.thickened:
                operators.append("0 Tr")
        if line.style.tracking:
            operators = [f"{line.style.tracking} Tc", *operators, "0 Tc"]
        return " ".join(operators)

    def _shape(self, shape: Shape, top: float) -> None:
        canvas = self._canvas
        match shape:
            case Stroke(points, color, width, dash):
                pen = f"{_rgb(color)} RG {width} w [{' '.join(map(str, dash))}] 0 d 1 j"
                canvas.addLiteral(f"{pen} {_path(points, top)} S")
            case Box(x, y, width, height, fill):
                area = f"{LEFT + x:.2f} {top - y - height:.2f} {width:.2f} {height:.2f}"
                canvas.addLiteral(f"{_rgb(fill)} rg {area} re f")
            case Polygon(points, fill, outline):
                canvas.addLiteral(f"{_fill_and_stroke(fill, outline)} {_path(points, top)} b")
            case Dot(x, y, radius, fill, outline):
                canvas.addLiteral(_fill_and_stroke(fill, outline))
                canvas.circle(LEFT + x, top - y, radius, fill=1)
            case Picture(x, y, width, height, image):
                canvas.drawImage(ImageReader(image), LEFT + x, top - y - height, width, height)

    def _bookmark(self, anchor: Anchor) -> None:
        page, y = self._places[anchor]
        key = f"{page}:{y}"
        self._canvas.bookmarkPage(key, fit="XYZ", top=y)
        self._canvas.addOutlineEntry(
            metadata_text(anchor.title, 200), key, level=anchor.depth, closed=anchor.depth > 0
        )

    def _link(self, mark: PageLink, top: float, height: float) -> None:
        left = LEFT + mark.x
        area = (left, _CONTENT_TOP - top - height, left + mark.width, _CONTENT_TOP - top)
        page, y = self._places[mark.anchor]
        self.links.append(Link(len(self.tagged) - 1, area, page, y, mark.anchor.title, mark.tag))


def _shown(run: Run) -> str:
    return MISSING_MARK * len(run.text) if run.face.is_substitute else run.text


def _backdrops(page: Page) -> list[tuple[float, float, Backdrop]]:
    """The top and bottom of each unbroken stretch of a backdrop."""
    stretches: list[tuple[float, float, Backdrop]] = []
    running: dict[Backdrop, int] = {}
    for y, strip in page:
        running = {key: index for key, index in running.items() if key in strip.backdrops}
        for backdrop in strip.backdrops:
            index = running.setdefault(backdrop, len(stretches))
            if index == len(stretches):
                stretches.append((y, y, backdrop))
            stretches[index] = (stretches[index][0], y + strip.height, backdrop)
    return stretches


@lru_cache(maxsize=64)
def _rgb(color: str) -> str:
    return " ".join(f"{part:.3f}" for part in channels(color))


def _fill_and_stroke(fill: str, outline: str) -> str:
    return f"{_rgb(fill)} rg {_rgb(outline)} RG {OUTLINE_WIDTH} w [] 0 d 0 j"


def _path(points: Sequence[Point], top: float) -> str:
    return " ".join(
        f"{LEFT + x:.2f} {top - y:.2f} {'l' if index else 'm'}"
        for index, (x, y) in enumerate(points)
    )
