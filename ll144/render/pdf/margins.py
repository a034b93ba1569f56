"""Lays out the margins of every page: the footer, the page number and the stamp."""

from ll144.render.blocks import Document
from ll144.render.drawing.shapes import Box
from ll144.render.drawing.typeset import Style, Typesetter
from ll144.render.pdf.strips import HEIGHT, LEFT, PAGE_WIDTH, TOP, WIDTH, Drawing, Mark, place_lines
from ll144.render.theme import tint

_FOOTER_Y = HEIGHT + 18
_BAND_HEIGHT = 32.0


def margin_marks(document: Document, page: int, pages: int, setter: Typesetter) -> list[Mark]:
    label = document.page_label.replace("{page}", str(page)).replace("{pages}", str(pages))
    number = setter.shortened(label, setter.small, WIDTH / 3)
    room = WIDTH - 24 - sum(line.width for line in number)
    marks = place_lines(setter.shortened(document.footer, setter.small, room), 0, _FOOTER_Y, None)
    marks += place_lines(number, 0, _FOOTER_Y, None, "right", WIDTH)
    if document.stamp:
        # In the top margin, where it covers nothing, and low enough for a printer to reach.
        alert = setter.colors.alert
        style = Style(11, 14, alert, "bold", tracking=0.8)
        band = (
            Box(-LEFT, 0, PAGE_WIDTH, _BAND_HEIGHT, tint(alert, 0.12)),
            Box(-LEFT, _BAND_HEIGHT, PAGE_WIDTH, 1, alert),
        )
        marks.append(Drawing(-TOP, band))
        stamp = setter.shortened(document.stamp, style, WIDTH)
        marks += place_lines(stamp, 0, _BAND_HEIGHT - TOP - 19, None, "center", WIDTH)
    return marks
