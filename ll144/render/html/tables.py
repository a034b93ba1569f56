"""Renders tables as HTML. On a narrow screen, each row of a wide table becomes labeled values."""

from collections.abc import Sequence

from ll144.render.blocks import Bar, Cell, Column, Histogram, Interval, Shaded, Table, plain
from ll144.render.drawing.typeset import Typesetter
from ll144.render.html.drawings import axis_labels, row_drawing
from ll144.render.html.markup import classes, element, inline, text_element

_MAX_COLUMNS_ON_A_PHONE = 3
_LONGEST_FIGURE = 16
"""In characters. A longer cell is a phrase, and may wrap."""


def table(block: Table, name: str, setter: Typesetter) -> str:
    """The table as HTML, with `name` as its accessible name.

    The ARIA roles repeat the tags, since some browsers drop a restyled table's semantics.
    """
    columns = block.columns
    if not columns:
        return ""
    wide = len(columns) > _MAX_COLUMNS_ON_A_PHONE
    content = ""
    if any(column.header or column.axis for column in columns):
        headers = "".join(_header(column, setter) for column in columns)
        content = element("thead", element("tr", headers, role="row"), role="rowgroup")
    rows = "".join(
        _row(cells, columns, wide, block.total and number == len(block.rows), setter) + "\n"
        for number, cells in enumerate(block.rows, start=1)
    )
    content += element("tbody", f"\n{rows}", role="rowgroup")
    grid = element("table", content, role="table", aria_label=name)
    if not wide:
        return element("div", grid, class_=classes("table"))
    # Where it still does not fit, it scrolls by itself, and a keyboard must be able to do that.
    frame = classes("table", "wide")
    return element("div", grid, class_=frame, role="group", aria_label=name, tabindex="0")


def _header(column: Column, setter: Typesetter) -> str:
    if column.axis:
        title = text_element("span", column.header, "unseen") + inline(column.axis.label)
        content, kind = title + axis_labels(column.axis, setter), "plot"
    elif column.header:
        content, kind = inline(column.header), _alignment(column)
    else:
        return element("td", "", role="cell")
    return element("th", content, scope="col", role="columnheader", class_=classes(kind))


def _alignment(column: Column) -> str:
    return "" if column.align == "left" else column.align


def _row(
    cells: Sequence[Cell], columns: Sequence[Column], wide: bool, total: bool, setter: Typesetter
) -> str:
    parts = []
    for index, (cell, column) in enumerate(zip(cells, columns, strict=True)):
        content, kinds = _content(cell, column, setter)
        if index == 0 and content:
            parts.append(element("th", content, scope="row", role="rowheader", class_=kinds))
        else:
            label = column.header if wide and content and not column.axis else None
            parts.append(element("td", content, role="cell", class_=kinds, data_label=label))
    return element("tr", "".join(parts), role="row", class_=classes("total" * total))


def _content(cell: Cell, column: Column, setter: Typesetter) -> tuple[str, str | None]:
    if isinstance(cell, Interval | Bar | Histogram):
        if column.axis is None:
            raise ValueError("a drawing in a table needs an axis on its column")
        return row_drawing(cell, column.axis, setter.colors), classes("plot")
    if isinstance(cell, Shaded):
        return inline(cell.text), classes(_alignment(column), "shaded", f"shaded-{cell.tone}")
    if column.axis and not plain(cell):
        return row_drawing(None, column.axis, setter.colors), classes("plot")
    no_wrap = column.align == "right" and len(plain(cell)) <= _LONGEST_FIGURE
    return inline(cell), classes(_alignment(column), "whole" * no_wrap)
