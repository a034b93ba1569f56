"""Finds the printed characters that a reader cannot see, or sees with something drawn over them."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ll144.commands.verify.annotations import Annotation, Area
from ll144.commands.verify.appearance.page import Character, Pixels, PrintedPage
from ll144.render.pdf.strips import BOTTOM, PAGE_HEIGHT, TOP

# In levels of darkness, of 255. The palest text that a theme allows is about 130.
_INKED, _BLANK, _STRAY = 96, 16, 70
_LEAST_CONTRAST = 0.25
"""As a share of black text's. A highlighter or a watermark leaves more than this."""
_MOST_SPOILED = 0.06
"""The share of a character's ink that may be lost or added. A 5 becomes a 6 with about 0.15."""
_SMALLEST_DIGIT = 3.0
_BESIDE_A_FIGURE = 2.5
"""The room that is clear on each side of a table's figure, where another digit could go."""


def cropped(printed: PrintedPage) -> Iterator[Character]:
    shown = printed.page.area.grown(0.5, 0.5)
    return (one for one in printed.characters if not shown.holds(one.area))


def under_fields(printed: PrintedPage, annotations: Sequence[Annotation]) -> Iterator[Character]:
    """What lies under an annotation that each viewer draws in its own way, or that can change."""
    figures = [one for row in printed.rows for one in row]
    for note in annotations:
        under = printed.characters if note.varies else []
        if note.kind == "signature":
            # Its box is often larger than its ink.
            under = figures + [one for one in under if not printed.is_by_signature(one)]
        yield from (one for one in under if note.area.meets(one.area.grown(-0.5, -0.5)))


def illegible(
    printed: PrintedPage, seen: Pixels, ink: Pixels, annotations: Sequence[Annotation]
) -> Iterator[Character]:
    """`seen` is the whole page, and `ink` is its printed text alone, in black."""
    page, line, characters = printed.page, printed.signature_line, printed.characters
    inked, traces = ink >= _INKED, ink >= _BLANK
    # Most characters are dark on pale, and need no closer look.
    is_doubtful = (inked & (seen * 9 < ink * 4)) | (~traces & (seen > 60))
    masked = {at for at in printed.text_objects if page.objects[at].is_masked}
    figures = {one for row in printed.rows for one in row}
    signatures = [one.area for one in annotations if one.kind == "signature"]
    areas = [x.area.grown(_BESIDE_A_FIGURE, 0) if x in figures else x.area for x in characters]
    # A glyph is drawn at a whole pixel, and so up to one away from its place.
    tight, loose = (page.pixels_of_each(x, 1) for x in ([x.area for x in characters], areas))
    for one, own, box in zip(characters, tight, loose, strict=True):
        is_absent = one.is_plain and _is_absent(one, traces[own], page.pixels_per_point)
        if is_absent or one.owner in masked:
            yield one
        elif np.count_nonzero(is_doubtful[box]):
            is_hidden, is_overdrawn = _compare(seen[box], ink[box])
            if line and printed.is_by_signature(one):
                # A signature may run across the words near its line, and a digital one may take
                # the place of the name under it.
                is_name = line.top - 40 < one.area.top < line.top
                is_overdrawn = False
                is_hidden &= not (is_name and any(x.meets(one.area) for x in signatures))
            if is_hidden or (is_overdrawn and one.is_plain and not _in_margin(one.area)):
                yield one


def _in_margin(area: Area) -> bool:
    """A signing service stamps its number there, and may strike the footer or the draft's mark."""
    return area.top < BOTTOM - 10 or area.bottom > PAGE_HEIGHT - TOP + 10


def _is_absent(one: Character, traces: NDArray[np.bool_], pixels_per_point: float) -> bool:
    """Whether it is invisible, in a hidden layer or clipped away, or too small to read."""
    if not one.text.isdigit():
        return not np.count_nonzero(traces)
    if one.area.height < _SMALLEST_DIGIT or one.area.width < _SMALLEST_DIGIT / 5:
        return True
    # Half of an 8 is a 3.
    rows, columns = (int(np.count_nonzero(traces.any(axis))) + 2 for axis in (1, 0))
    return min(rows / one.area.height, columns / one.area.width) < pixels_per_point


def _compare(seen: Pixels, ink: Pixels) -> tuple[bool, bool]:
    """Whether a character has lost some of its ink, and whether it has gained some."""
    inked, blank = ink >= _INKED, ink < _BLANK
    if not blank.any():
        return True, True
    above_ground = seen - np.median(seen[blank])
    allowed = max(1, _MOST_SPOILED * inked.sum())
    lost = inked & (above_ground < _LEAST_CONTRAST * ink)
    gained = blank & (abs(above_ground) > _STRAY)
    return bool(lost.sum() > allowed), bool(gained.sum() > allowed)
