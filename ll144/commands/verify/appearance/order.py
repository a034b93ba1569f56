"""Finds printed characters that were moved, so that a reader meets them in another order."""

from collections.abc import Iterator
from itertools import pairwise

from ll144.commands.verify.appearance.page import Character, PrintedPage
from ll144.commands.verify.text import FIGURE

_SAME_LINE = 0.2
_NEAR = 5.0
_CARD_FIGURE = 1.8
"""A card's figure is over this many times as tall as the capital letter under it."""


def out_of_place(printed: PrintedPage) -> Iterator[Character]:
    plain = [one for one in printed.characters if one.is_plain]
    yield from _backward(plain)
    yield from _off_their_rows(printed)
    yield from _off_their_cards(printed)


def _backward(characters: list[Character]) -> Iterator[Character]:
    """Text goes on to the right, or else lower down."""
    # Not so the last line, which may be the draft's mark, at the top.
    end = len(characters)
    while end and _is_on(characters[end - 1], characters[-1].baseline):
        end -= 1
    for before, one in pairwise(characters[:end]):
        is_no_lower = _is_on(one, before.baseline) or one.baseline > before.baseline + _NEAR
        if is_no_lower and one.area.right < before.area.left:
            yield one


def _off_their_rows(printed: PrintedPage) -> Iterator[Character]:
    for row in printed.rows:
        # The first number may be the end of a category's name, on a line of its own.
        yield from (x for x in row if not _is_on(x, row[-1].baseline) and x.owner != row[0].owner)
    for upper, lower in pairwise(filter(None, printed.rows)):
        if lower[-1].baseline > upper[-1].baseline - _NEAR:
            yield from lower


def _off_their_cards(printed: PrintedPage) -> Iterator[Character]:
    """A large figure on a line of its own stands right above the words that follow it."""
    for match in FIGURE.finditer(printed.text):
        figure, before = printed.within(*match.span()), printed.within(0, match.start())[-1:]
        for word in printed.within(match.end(), match.end() + 2) if figure and before else ():
            first = figure[0]
            is_large = word.text.isupper() and first.area.height > _CARD_FIGURE * word.area.height
            is_alone = not _is_on(before[0], first.baseline)
            if is_large and is_alone and abs(first.area.left - word.area.left) > _NEAR:
                yield first


def _is_on(one: Character, baseline: float) -> bool:
    return abs(one.baseline - baseline) < _SAME_LINE
