"""Judges what was added to a page, by where a reader sees it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from ll144.commands.verify.annotations import Annotation, Area
from ll144.commands.verify.appearance.page import Character, Pixels, PrintedPage
from ll144.commands.verify.text import FIGURE
from ll144.render.pdf.strips import BOTTOM, LEFT, PAGE_HEIGHT, PAGE_WIDTH, TOP

_BODY = Area(LEFT, BOTTOM, PAGE_WIDTH - LEFT, PAGE_HEIGHT - TOP)
_STRONG = 90
"""A change of darkness, of 255, that a highlighter or a watermark does not make."""
_FEW_PIXELS = 4
_TALLEST_SIGNATURE = 120.0


def judge_additions(
    printed: PrintedPage, views: Sequence[Pixels], annotations: Sequence[Annotation]
) -> str | None:
    """The key of a finding, unless nothing is added but text, which is quoted elsewhere."""
    page = printed.page
    if not annotations and len(printed.objects) == len(page.objects):
        return None
    place, figures = printed.signature_place, _figure_zone(printed, views[0])
    if _shows(figures & (_change(views, page.draw(printed.objects)) > _STRONG)):
        return "differs.among_figures"

    texts = {at for at, one in enumerate(page.objects) if one.kind == raw.FPDF_PAGEOBJ_TEXT}
    change = _change(views, page.draw(printed.objects | texts))
    in_body = np.zeros(change.shape, bool)
    in_body[page.pixels_of(_BODY)] = True
    understood = [one.area for one in annotations if one.kind in ("signature", "text")]
    for area in filter(None, (place, *understood)):
        in_body[page.pixels_of(area, 2)] = False
    unread = in_body & (change > _STRONG)
    # A picture of a signature may stand anywhere under the last line.
    bottoms = (one.area.bottom for one in printed.characters if _BODY.meets(one.area))
    foot = page.pixels_of(_BODY._replace(top=min(bottoms, default=_BODY.top)))
    if unread[foot].any(axis=1).sum() * page.area.height / len(unread) <= _TALLEST_SIGNATURE:
        unread[foot] = False
    if _shows(unread):
        return "unchecked.picture_added"
    return "note.marks_added" if _shows(change > 8) else None


def looks_the_same(printed: PrintedPage, original: PrintedPage) -> bool:
    """Whether ll144's text and shapes look as on the `original`. A resized page cannot be told."""
    ends = (one.characters[at].area for at in (0, -1) for one in (printed, original))
    if printed.page.area != original.page.area or not all(
        one.grown(0.1, 0.1).holds(other) for one, other in zip(ends, ends, strict=True)
    ):
        return True
    # Compressing a PDF changes its pictures.
    found, expected = (
        one.page.draw([at for at in one.objects if not _is_picture(one, at)])
        for one in (printed, original)
    )
    return np.array_equal(found, expected) or not (
        _shows(found > _darkest_near(expected) + _STRONG)
        or _shows(expected > _darkest_near(found) + _STRONG)
    )


def _is_picture(printed: PrintedPage, at: int) -> bool:
    return bool(printed.page.objects[at].kind == raw.FPDF_PAGEOBJ_IMAGE)


def _darkest_near(pixels: Pixels) -> Pixels:
    """Saving a PDF again may round a position, and so move it by a pixel."""
    for axis in (0, 1):
        pixels = np.maximum.reduce([np.roll(pixels, step, axis) for step in (-1, 0, 1)])
    return pixels


def _figure_zone(printed: PrintedPage, like: Pixels) -> NDArray[np.bool_]:
    """The lines that have a rate or a ratio, from margin to margin."""
    page, zone = printed.page, np.zeros(like.shape, bool)

    def mark(figure: Sequence[Character], reach: float) -> None:
        for one in figure[-1:]:
            line = Area(_BODY.left, one.area.bottom, _BODY.right, one.area.top)
            zone[page.pixels_of(line.grown(0, reach))] = True

    for match in FIGURE.finditer(printed.text):
        mark([one for one in printed.within(*match.span()) if _BODY.meets(one.area)], 1)
    if place := printed.signature_place:
        zone[page.pixels_of(place)] = False
    for row in printed.rows:
        mark(row, 6)
    return zone


def _change(views: Sequence[Pixels], plain: Pixels) -> Pixels:
    change: Pixels = np.maximum.reduce([abs(view - plain) for view in views])
    return change


def _shows(pixels: NDArray[np.bool_]) -> bool:
    return bool(np.count_nonzero(pixels) > _FEW_PIXELS)
