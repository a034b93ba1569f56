"""Renders a document as a tagged PDF/A. Start with `render`.

    blocks ─▶ layout ─▶ strips ─▶ pages ─▶ paint ─▶ archive ─▶ bytes

Each block is measured once and becomes strips: slices of the page's width, such as a line or a
table row. Pages are filled with strips before anything is drawn, so the contents and "n of m"
need no second pass. reportlab's canvas draws them. Its flowables are not used, because they
cannot fall back to a second font, and lose track of their tags when they split.
"""

from ll144.render.blocks import Document
from ll144.render.drawing.typeset import Typesetter
from ll144.render.pdf.archive import ArchiveCanvas
from ll144.render.pdf.layout import lay_out
from ll144.render.pdf.margins import margin_marks
from ll144.render.pdf.missing_glyphs import report_missing_glyphs
from ll144.render.pdf.pages import paginate
from ll144.render.pdf.paint import Painter
from ll144.render.pdf.tags import Tag
from ll144.render.theme import Theme

__all__ = ["render"]


def render(document: Document, theme: Theme) -> bytes:
    """The document as a PDF. The same document and theme always give the same bytes."""
    setter = Typesetter(theme)
    root = Tag("Document")
    pages = paginate(lay_out(document.blocks, setter, root))
    canvas = ArchiveCanvas(document)
    painter = Painter(canvas, setter, pages)
    for number, page in enumerate(pages, start=1):
        painter.paint(page, margin_marks(document, number, len(pages), setter))
    report_missing_glyphs(document, setter)
    return canvas.finish(root, painter.tagged, painter.links, list(map(" ".join, painter.lines)))
