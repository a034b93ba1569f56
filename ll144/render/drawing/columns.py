"""Computes a table's column widths: as hinted, but never so narrow that a number wraps."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ll144.render.blocks import Cell, Column, Shaded, Span, Table, Text, plain, spans
from ll144.render.drawing.typeset import Style, Typesetter

GUTTER = 8.0

_SMALLEST_TYPE = 6.5
_LONGEST_FIGURE = 26
"""In characters. Past this, a right-aligned cell is a phrase, and may wrap at its spaces."""
_WIDEST_WORD = 12
"""In ems. A longer word, such as a hash, is broken rather than given a wider column."""
_NARROWEST_AXIS = 56.0


class Grid(NamedTuple):
    """A table that fits the page. The edges and widths are those of the cells' contents."""

    table: Table
    lefts: tuple[float, ...]
    widths: tuple[float, ...]
    body: Style
    header: Style


def text_of(cell: Cell) -> Text:
    """The words of a cell; none for a drawing."""
    if isinstance(cell, str | tuple):
        return cell
    return cell.text if isinstance(cell, Shaded) else ""


def grids(table: Table, setter: Typesetter, page: float) -> Iterator[Grid]:
    """Fits a table to the width `page`: in smaller type if need be, or else split into several.

    Each part of a split table repeats the first column.
    """
    count = len(table.columns)
    gaps = _gaps(table)
    room = page - sum(gaps)
    usual = setter.sizes.table
    for size in (usual, (usual + _SMALLEST_TYPE) / 2, _SMALLEST_TYPE):
        body = Style(size, size * 1.22, setter.colors.text)
        header = Style(size * 0.95, size * 1.17, setter.colors.muted)
        least = [_min_width(table, index, body, header, setter, page) for index in range(count)]
        if sum(least) <= room:
            widths = _allocate_widths(table.columns, least, room)
            lefts = tuple(sum(gaps[: index + 1]) + sum(widths[:index]) for index in range(count))
            yield Grid(table, lefts, widths, body, header)
            return
    middle = (count + 2) // 2
    for part in (slice(1, middle), slice(middle, count)):
        rows = tuple((row[0], *row[part]) for row in table.rows)
        yield from grids(
            Table((table.columns[0], *table.columns[part]), rows, table.total), setter, page
        )


def _gaps(table: Table) -> list[float]:
    """The space before each column, and after the last."""
    first, last = (
        GUTTER / 2 if any(isinstance(row[edge], Shaded) for row in table.rows) else 0
        for edge in (0, -1)
    )
    # Figures and the words to their right both hug the gap between them, so it is wider.
    between = (
        2 * GUTTER if (left.align, right.align) == ("right", "left") and not right.axis else GUTTER
        for left, right in pairwise(table.columns)
    )
    return [first, *between, last]


def _min_width(
    table: Table, index: int, body: Style, header: Style, setter: Typesetter, page: float
) -> float:
    column = table.columns[index]
    title = column.axis.label if column.axis else column.header
    least = max(_NARROWEST_AXIS if column.axis else body.size, _widest_word(title, header, setter))
    for number, row in enumerate(table.rows, start=1):
        style = body._replace(weight="bold") if table.total and number == len(table.rows) else body
        text = text_of(row[index])
        width = setter.width(text, style)
        if width <= least:
            continue
        words = plain(text)
        if column.align != "left" and (len(words) <= _LONGEST_FIGURE or " " not in words):
            least = max(least, min(width, page / 3))
        else:
            least = max(least, _widest_word(text, style, setter))
    return least + 0.01


def _widest_word(text: Text, style: Style, setter: Typesetter) -> float:
    setter.lines(text, style)  # A missing glyph is reported with its phrase, not one word.
    widths = (
        setter.width((Span(word, strong=True),) if span.strong else word, style)
        for span in spans(text)
        for word in span.text.split(" ")
    )
    return min(max(widths, default=0), _WIDEST_WORD * style.size)


def _allocate_widths(
    columns: Sequence[Column], least: Sequence[float], room: float
) -> tuple[float, ...]:
    """Widths in proportion to the hints, except that no column gets less than its `least`."""
    widths = list(least)
    free = list(range(len(columns)))
    while free:
        # A hint is a share of the page, so it pays for its column's gutter.
        unit = (room + GUTTER * len(free)) / (sum(columns[index].width for index in free) or 1)
        short = [index for index in free if columns[index].width * unit - GUTTER < least[index]]
        if not short:
            for index in free:
                widths[index] = columns[index].width * unit - GUTTER
            break
        room -= sum(least[index] for index in short)
        free = [index for index in free if index not in short]
    return tuple(widths)
