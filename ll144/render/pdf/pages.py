"""Breaks a sequence of strips into pages."""

from collections.abc import Sequence

from ll144.render.pdf.strips import HEIGHT, Keep, Strip

Page = list[tuple[float, Strip]]
"""Pairs of a distance from the top margin and the strip that goes there."""

_MAX_BLANK_HEIGHT = HEIGHT / 3
"""The most of a page that is left empty to keep a table or a box in one piece."""


def paginate(strips: Sequence[Strip]) -> list[Page]:
    pages: list[Page] = []
    start = 0
    while start < len(strips):
        header = strips[start].header
        tops = _fill(strips, start, header.height if header else 0)
        end = _break(strips, start, tops)
        page = list(zip(tops, strips[start:end], strict=False))
        pages.append([(0, header), *page] if header else page)
        start = end
    return pages or [[]]


def _fill(strips: Sequence[Strip], start: int, y: float) -> list[float]:
    """The top of each strip that fits on a page that begins with `start`."""
    tops = [y]
    y += strips[start].height
    for index in range(start + 1, len(strips)):
        strip = strips[index]
        if strip.new_page or y + strip.above + strip.height > HEIGHT:
            break
        tops.append(y + strip.above)
        y += strip.above + strip.height
    return tops


def _break(strips: Sequence[Strip], start: int, tops: list[float]) -> int:
    """The first strip of the next page."""
    full = start + len(tops)
    if full == len(strips) or strips[full].new_page:
        return full
    group = _group_start(strips, start, full, Keep.IF_CHEAP)
    if start < group < full and HEIGHT - tops[group - start] <= _MAX_BLANK_HEIGHT:
        following = group + len(_fill(strips, group, 0))
        if any(strip.keep == Keep.FREE for strip in strips[full:following]):
            return group
    group = _group_start(strips, start, full, Keep.ALWAYS)
    return group if group > start else full


def _group_start(strips: Sequence[Strip], start: int, index: int, keep: Keep) -> int:
    """The first of the strips that are held to strip `index` at least as firmly as `keep`."""
    while index > start and strips[index - 1].keep >= keep:
        index -= 1
    return index
