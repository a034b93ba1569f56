"""Finds digits that are drawn as other digits, as they are in a font that was tampered with.

Only Roboto's shapes are known, so digits in the user's own font are not judged.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from ll144 import resources
from ll144.commands.verify.appearance.page import Character, PrintedPage

_DIGITS = "0123456789"
_GRID = (12, 16)
_CLEARLY_CLOSER = 0.1
"""By how much more a digit must correlate with another digit's shape than with its own."""


def misdrawn(printed: PrintedPage) -> Iterator[Character]:
    page = printed.page
    fonts = {at: page.objects[at].font for at in printed.text_objects}
    ((usual, _),) = Counter(fonts[one.owner].name for one in printed.characters).most_common(1)
    if not usual.startswith("Roboto-"):
        return
    lettered = {fonts[one.owner].name for one in printed.characters if one.text.isalpha()}
    # One glyph has the same proportions wherever it stands, so it is drawn only once.
    glyphs = defaultdict(list)
    for one in printed.characters:
        font = fonts[one.owner]
        # A font that sets digits and no letter is not the user's bold one.
        if one.text in _DIGITS and (font.name.startswith("Roboto-") or font.name not in lettered):
            glyphs[font, one.text, round(one.area.width / (one.area.height or 1), 3)].append(one)
    for (_, digit, _), uses in glyphs.items():
        likeness = (_shapes() @ _shape(Image.fromarray(page.enlarged(uses[0])))).max(axis=0)
        if likeness.max() - likeness[int(digit)] > _CLEARLY_CLOSER:
            yield from uses


def _shape(image: Image.Image) -> NDArray[np.float64]:
    """Light ink on black, on a fixed grid, scaled so that a dot product is a correlation."""
    levels = np.asarray(image.resize(_GRID, Image.Resampling.BOX), float).ravel()
    levels -= levels.mean()
    levels /= float(np.linalg.norm(levels)) or 1
    return levels


@cache
def _shapes() -> NDArray[np.float64]:
    """By weight and digit."""
    shapes = []
    for weight in ("Regular", "Medium", "Bold"):
        path = resources.bundled("report_templates") / "fonts" / f"Roboto-{weight}.ttf"
        font = ImageFont.truetype(path, 192, layout_engine=ImageFont.Layout.BASIC)
        for digit in _DIGITS:
            image = Image.new("L", (256, 256))
            ImageDraw.Draw(image).text((32, 0), digit, 255, font)
            shapes.append(_shape(image.crop(image.getbbox())))
    return np.array(shapes).reshape(-1, len(_DIGITS), len(shapes[0]))
