"""Builds the heat maps of ratios, and the chart axes, that the diagnostics sections share."""

import math
from collections.abc import Sequence

from ll144.render.blocks import Axis, Cell, Column, Line, Note, Shaded, Span, Table, Text, Tone
from ll144.report.figures import NO_FIGURE
from ll144.report.words import Words, joined
from ll144.results.diagnostics import MapRow, MarkedRatio

_TONES: dict[str, Tone] = {
    "significant": "alert",
    "below": "caution",
    "small": "muted",
    "plain": "plain",
}


def marked_text(cell: MarkedRatio | None, words: Words) -> Text:
    """A ratio as text, with the sign and tone of its mark."""
    if cell is None:
        return (Span(NO_FIGURE, tone="muted"),)
    text = words(f"diagnostics.map.{cell.mark}", ratio=words.figures.ratio(cell.ratio))
    return (Span(text, cell.mark == "significant", _TONES[cell.mark]),)


def marked_cell(cell: MarkedRatio | None, words: Words) -> Cell:
    """A ratio as a table cell, shaded if it is marked significant or below the threshold."""
    text = marked_text(cell, words)
    tinted = cell is not None and cell.mark in ("significant", "below")
    return Shaded(text, _TONES[cell.mark]) if cell and tinted else text


def worth_a_row(row: MapRow) -> bool:
    """Whether to show a row: an intersectional one is shown only if it has a significant gap."""
    return row.table != "intersectional" or any(c and c.mark == "significant" for c in row.cells)


def widest_gap(rows: Sequence[MapRow]) -> tuple[MapRow, int, MarkedRatio] | None:
    """The lowest significant ratio, with its row and the index of its column."""
    found = [
        (row, index, cell)
        for row in rows
        for index, cell in enumerate(row.cells)
        if cell and cell.mark == "significant"
    ]
    return min(found, key=lambda one: one[2].ratio, default=None)


def ratio_map(headers: Sequence[str], rows: Sequence[MapRow], words: Words) -> Table:
    """A heat map of ratios: a row for each category, and a column for each header."""
    columns = (
        Column(words("common.column.category"), 170),
        *(Column(header, 360 / len(headers), "center") for header in headers),
    )
    cells = tuple(
        (words.category(row.category), *(marked_cell(cell, words) for cell in row.cells))
        for row in rows
        if worth_a_row(row)
    )
    return Table(columns, cells)


def map_note(words: Words, *more: Text) -> Note:
    """The note that explains a heat map's marks, followed by `more`."""
    return Note(joined([words("diagnostics.map.note"), *more]))


def ratio_scale(lines: Sequence[Line], label: str, words: Words) -> Axis:
    """A vertical axis that holds the lines, the threshold and parity, up to a ratio of 2."""
    threshold = words.method.threshold
    values = [
        threshold - 0.1,
        1.05,
        *(y for line in lines for _, y in line.points if y is not None),
    ]
    first, last = max(0, math.floor(min(values) * 5)), min(10, math.ceil(max(values) * 5))
    ticks = sorted({step / 5 for step in range(first, last + 1)} | {threshold})
    shown = tuple((tick, words.figures.setting(tick, 1)) for tick in ticks)
    return Axis(first / 5, last / 5, shown, label, threshold=threshold, parity=1.0)


def percent_scale(top: float, words: Words, label: str = "", steps: int = 2) -> Axis:
    """An axis of rates from 0 to `top`, rounded up to a tenth."""
    high = max(1, math.ceil(top * 10)) / 10
    ticks = (round(high * step / steps, 4) for step in range(steps + 1))
    return Axis(0, high, tuple((tick, words.figures.share(tick)) for tick in ticks), label)


def steps_scale(names: Sequence[str], label: str = "") -> Axis:
    """A horizontal axis with a named place at 0, 1, 2 and so on."""
    return Axis(-0.3, len(names) - 0.7, tuple(enumerate(names)), label)
