"""Finds printed characters that were moved, so that a reader meets them in another order."""

from collections.abc import Iterator
from itertools import pairwise

from ll144.commands.verify.appearance.page import Character, PrintedPage

_SAME_LINE = 1.0


def out_of_place(printed: PrintedPage) -> Iterator[Character]:
    plain = [one for one in printed.characters if one.is_plain]
    # Text goes on to the right, or else lower down. Only the draft's mark is printed last, on top.
    highest = max((one.baseline for one in plain), default=0) - _SAME_LINE
    for before, one in pairwise(plain):
        is_stamp = one.baseline > highest and one.baseline > before.baseline + _SAME_LINE
        is_lower = one.baseline < before.baseline - _SAME_LINE
        if one.area.right < before.area.left + _SAME_LINE and not (is_lower or is_stamp):
            yield one
    for row in printed.rows:
        # The first number may be the end of a category's name, on a line of its own.
        for one in row:
            if abs(one.baseline - row[-1].baseline) > _SAME_LINE and one.owner != row[0].owner:
                yield one
    for upper, lower in pairwise(filter(None, printed.rows)):
        if lower[-1].baseline > upper[-1].baseline - _SAME_LINE:
            yield from lower
