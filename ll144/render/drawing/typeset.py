"""Measures text and wraps it into lines of a given width."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, groupby
from operator import itemgetter
from typing import NamedTuple

from ll144.render.blocks import Text, spans
from ll144.render.characters import cleaned
from ll144.render.drawing.fonts import Face, Fonts, Weight
from ll144.render.theme import Theme

UNLIMITED = float("inf")


class Style(NamedTuple):
    """A text style, in points. `leading` is the line height and `tracking` the letter spacing."""

    size: float
    leading: float
    color: str
    weight: Weight = "regular"
    tracking: float = 0


class Run(NamedTuple):
    """Consecutive characters in one face and color."""

    text: str
    face: Face
    color: str


class TextLine(NamedTuple):
    runs: tuple[Run, ...]
    width: float
    style: Style


Lines = tuple[TextLine, ...]


class Typesetter:
    """Measures and wraps text in a theme's fonts. It caches results, since tables repeat text."""

    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        self.colors = colors = theme.colors
        self.sizes = sizes = theme.sizes
        self.body = Style(sizes.body, sizes.body * 1.45, colors.text)
        self.small = Style(sizes.note, sizes.note * 1.42, colors.muted)
        self._unwrapped: dict[tuple[Text, Style], Lines] = {}
        self._wrapped: dict[tuple[Text, Style, float], Lines] = {}
        self.marked: dict[str, None] = {}
        """Each run of words set so far that has a character which no font can draw."""

    @cached_property
    def _fonts(self) -> Fonts:
        """Slow to load, and a page of HTML without a drawing measures nothing."""
        return Fonts(self.theme)

    def lines(self, text: Text, style: Style, width: float = UNLIMITED) -> Lines:
        """`text` broken at spaces, and inside a word only if it is wider than a whole line."""
        unwrapped = self._unwrapped.get((text, style))
        if unwrapped is None:
            unwrapped = self._unwrapped[text, style] = self._typeset(text, style, UNLIMITED)
        if width == UNLIMITED or all(line.width <= width for line in unwrapped):
            return unwrapped
        if (text, style, width) not in self._wrapped:
            self._wrapped[text, style, width] = self._typeset(text, style, width)
        return self._wrapped[text, style, width]

    def width(self, text: Text, style: Style) -> float:
        return max((line.width for line in self.lines(text, style)), default=0)

    def shortened(self, text: str, style: Style, width: float) -> Lines:
        """`text` on one line, cut with an ellipsis if need be."""
        text = " ".join(cleaned(text).split())
        if self.width(text, style) > width:
            glyphs = self._fonts.glyphs(text, style.weight)
            ends = list(accumulate(em * style.size + style.tracking for _, em in glyphs))
            text = text[: bisect_right(ends, width - self.width("…", style))].rstrip() + "…"
        return self.lines(text, style)

    def first_lacking(self, text: str) -> str:
        """The first character of `text` that was set as a mark, if any was."""
        return next((char for char in text if char in self._fonts.lacking), "")

    def _typeset(self, text: Text, style: Style, width: float) -> Lines:
        chars, size, tracking = "", style.size, style.tracking
        formats: list[tuple[int, Face, str]] = []  # Where each ends.
        advances: list[float] = []
        for span in spans(text):
            part = cleaned(span.text)
            color = self.colors.of(span.tone, style.color)
            glyphs = self._fonts.glyphs(part, "bold" if span.strong else style.weight)
            advances += [em * size + tracking for _, em in glyphs]
            end = len(chars)
            for face, group in groupby(glyphs, itemgetter(0)):
                end += len(list(group))
                if formats and formats[-1][1:] == (face, color):
                    formats.pop()
                formats.append((end, face, color))
            chars += part
        if self._fonts.lacking:
            for lacks, words in groupby(chars.split(), lambda x: bool(self.first_lacking(x))):
                if lacks:
                    self.marked[" ".join(words)] = None
        chars = chars.rstrip(" \n")
        edges = list(accumulate(advances, initial=0.0))
        lines = []
        for start, end in _breaks(chars, edges, width):
            runs, at = [], start
            # The space at a break stays, invisible, or a screen reader would join the two words.
            last = end + chars.startswith(" ", end)
            for stop, face, color in formats:
                if (stop := min(stop, last)) > at:
                    runs.append(Run(chars[at:stop], face, color))
                    at = stop
            lines.append(TextLine(tuple(runs), edges[end] - edges[start], style))
        return tuple(lines)


def _breaks(text: str, edges: list[float], width: float) -> Iterator[tuple[int, int]]:
    """Where each line starts and ends, given the left edge of each character."""
    start = 0
    while start < len(text):
        stop = text.find("\n", start)
        stop = len(text) if stop < 0 else stop
        fitting = max(start + 1, bisect_right(edges, edges[start] + width + 1e-6) - 1)
        end = stop if stop <= fitting else _last_break(text, start, fitting)
        yield start, start + len(text[start:end].rstrip(" "))
        start = end
        while start < stop and text[start] == " ":
            start += 1
        if start == stop:
            start += 1


def _last_break(text: str, start: int, fitting: int) -> int:
    """The best place to break a line that has room for `text[start:fitting]`."""
    for at in range(fitting, start, -1):
        if text[at] == " " or _is_ideograph(text[at]):
            return at
    # A path or an identifier: after a separator if one is near, and never before an accent.
    for at in range(fitting, (start + fitting) // 2, -1):
        if text[at - 1] in "/\\_":
            return at
    while fitting > start + 1 and unicodedata.combining(text[fitting]):
        fitting -= 1
    return fitting


def _is_ideograph(char: str) -> bool:
    """Chinese and Japanese have no spaces: a line may break before any of their letters."""
    return char.isalpha() and unicodedata.east_asian_width(char) == "W"
