"""Loads a document's fonts, and picks for each character the first font that has it."""

import unicodedata
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from functools import cache, lru_cache
from io import BytesIO
from typing import Literal
from weakref import WeakKeyDictionary

from reportlab.pdfbase.ttfonts import TTFont

from ll144 import resources
from ll144.render.characters import MISSING_MARK, NO_BREAK_SPACE, needs_shaping
from ll144.render.theme import Theme

Weight = Literal["regular", "medium", "bold"]

# Bundled, and never the computer's own, so that every machine writes the same file.
_FALLBACKS = ("NotoEmoji-Regular", "DejaVuSans", "DroidSansFallback")


@dataclass(frozen=True, eq=False)
class Face:
    """A font, as it is used for one weight."""

    font: TTFont
    thickened: bool = False
    """Synthetic bold: drawn with an outline, because there is no bold font."""
    is_substitute: bool = False
    """Whether it draws `MISSING_MARK` in place of each character."""


Glyph = tuple[Face, float]
"""The face that has a character, and its width at a size of one point."""


class Fonts:
    """A fallback chain: the user's fonts, Roboto, the fallback fonts, and last a mark.

    None is registered with reportlab, so that documents share no state.
    """

    def __init__(self, theme: Theme) -> None:
        self._loaded: dict[bytes, TTFont] = {}
        regular = [Face(self._load(theme.font))] if theme.font else []
        thickened = [Face(face.font, thickened=True) for face in regular]
        bold = [Face(self._load(theme.bold_font))] if theme.bold_font else []
        self._faces: dict[Weight, list[Face]] = {
            "regular": [*regular, self._roboto("Regular")],
            "medium": [*bold, *thickened, self._roboto("Medium")],
            "bold": [*bold, *thickened, self._roboto("Bold")],
        }
        self._fallbacks: dict[tuple[str, bool], Face] = {}
        self._substitute = Face(self._faces["regular"][-1].font, is_substitute=True)
        self._glyphs: dict[Weight, dict[str, Glyph]] = {weight: {} for weight in self._faces}
        self.lacking: set[str] = set()
        """The characters asked for so far that come out as a mark."""

    def glyphs(self, text: str, weight: Weight) -> list[Glyph]:
        """The face and width of each character."""
        known = self._glyphs[weight]
        try:
            return [known[char] for char in text]
        except KeyError:
            known.update((char, self._find(char, weight)) for char in text if char not in known)
            return [known[char] for char in text]

    def _find(self, char: str, weight: Weight) -> Glyph:
        # A private-use character means nothing to a screen reader, whatever a font draws for it.
        if unicodedata.category(char) not in ("Co", "Cs", "Cf") and not needs_shaping(char):
            code = ord(" " if char in ("\n", NO_BREAK_SPACE) else char)
            for face in self._chain(weight):
                if face.font.face.charToGlyph.get(code):
                    return face, face.font.face.charWidths[code] / 1000
        self.lacking.add(char)
        return self._substitute, self._substitute.font.face.charWidths[ord(MISSING_MARK)] / 1000

    def _chain(self, weight: Weight) -> Iterator[Face]:
        """A fallback font is read only once a character gets as far as it."""
        yield from self._faces[weight]
        for name in _FALLBACKS:
            key = name, weight == "bold"
            if key not in self._fallbacks:
                self._fallbacks[key] = Face(self._load(_bundled(name)), thickened=key[1])
            yield self._fallbacks[key]

    def _roboto(self, weight: str) -> Face:
        return Face(self._load(_bundled(f"Roboto-{weight}")))

    def _load(self, content: bytes) -> TTFont:
        if content not in self._loaded:
            # The tables are shared. The name, the subsets and the place in the file are not.
            font = copy(_parsed(content))
            font.fontName, font.face = f"font{len(self._loaded)}", copy(font.face)
            font.state = WeakKeyDictionary()
            # reportlab files a font's parts under its name, which two versions may share.
            if any(font.face.name == other.face.name for other in self._loaded.values()):
                font.face.name += b"-%d" % len(self._loaded)
            self._loaded[content] = font
        return self._loaded[content]


@cache
def _bundled(name: str) -> bytes:
    return (resources.bundled("report_templates") / "fonts" / f"{name}.ttf").read_bytes()


@lru_cache(maxsize=10)
def _parsed(content: bytes) -> TTFont:
    return TTFont("font", BytesIO(content), asciiReadable=False)
