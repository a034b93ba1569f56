"""Table columns, cell styles and the choice of lowest row, shared across the ranking's report."""

from ll144.render.blocks import Column, Span, Text
from ll144.report.words import Words
from ll144.results.impact import MeasureResult, Row


def column(key: str, width: float, words: Words, *, figures: bool = True) -> Column:
    return Column(words(key), width, "right" if figures else "left")


def flagged(figure: str, flag: bool | None, words: Words) -> Text:
    """`figure`, highlighted if `flag` says that it passed its threshold."""
    return (Span(words("retrieval.flagged", figure=figure), True, "caution"),) if flag else figure


def muted(text: str) -> Text:
    return (Span(text, tone="muted"),)


def lowest_row(result: MeasureResult) -> Row | None:
    """The row with the lowest impact ratio in any table, preferring large categories."""
    tables = [table for table in result.tables if table.lowest_among_large] or result.tables
    rows = [table.row(table.lowest) for table in tables if table.lowest]
    return min(rows, key=lambda row: row.impact_ratio or 0, default=None)
