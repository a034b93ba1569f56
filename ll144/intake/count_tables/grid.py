"""`CellGrid`: a small table's cells before totals are set apart, and the repair of its header."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

import polars as pl

from ll144.config.fields import column_key
from ll144.formats import LINE, InputTable
from ll144.formats.cells import column_text
from ll144.formats.model import Batch, RawRecord, RawTable, Reason
from ll144.formats.table import column_names
from ll144.intake import headers
from ll144.intake.count_tables.headings import ANSWERS, read_heading

MEASURE = "Counted"
"""The header of the column that says which of several stacked grids a row is from."""
_MOST_ROWS = 50_000
_WHOLE = re.compile(r"(\d{1,3}([,.'\s]\d{3})+|\d{1,15})(\.0{1,2})?")
_EXPONENT = re.compile(r"\d(\.\d+)?[eE]\+\d{1,2}")
_WITH_PERCENTAGE = re.compile(r"(\d[\d,]*) ?\([\d.,]+ ?%\)")
_MEANT_AS_COUNT = re.compile(r"< ?\d+")


def whole(cell: str) -> int | None:
    """The count in a cell, for telling a table's shape. None if it holds anything else."""
    if _EXPONENT.fullmatch(cell):
        return int(float(cell)) if float(cell).is_integer() else None
    found = _WHOLE.fullmatch(cell)
    return int(re.sub(r"\D", "", found[1])) if found else None


@dataclass
class CellGrid:
    """A table's cells as text. The functions that repair a layout change it in place."""

    raw: RawTable
    header: list[str]
    rows: dict[int, list[str]]
    """By line."""
    above: list[RawRecord]
    blank: list[int]
    malformed: list[RawRecord]
    skipped: dict[int, Reason] = field(default_factory=dict)
    """The reason for each line that was taken out of `rows`."""
    notes: list[str] = field(default_factory=list)
    """What was changed, for the table's description."""

    def skip(self, line: int, reason: Reason) -> None:
        del self.rows[line]
        self.skipped[line] = reason

    def holds_figures(self, at: int) -> bool:
        cells = [row[at] for row in self.rows.values() if any(map(str.isalnum, row[at]))]
        figures = (whole(cell) is not None or _MEANT_AS_COUNT.fullmatch(cell) for cell in cells)
        return 2 * sum(map(bool, figures)) >= len(cells)

    def as_table(self, table: InputTable) -> InputTable:
        """`table` with these cells in place of its own."""
        cells = (
            pl.Series(str(at), [row[at] for row in self.rows.values()], pl.String)
            for at in range(len(self.header))
        )
        frame = pl.DataFrame([pl.Series(LINE, list(self.rows), pl.UInt32), *cells])
        batch = Batch(frame, tuple(self.blank), self.malformed, trimmed=True)
        raw = replace(
            self.raw,
            header=tuple(self.header),
            batches=lambda: iter([batch]),
            above=tuple(self.above),
        )
        return replace(
            table,
            description="; ".join([table.description, *self.notes]),
            columns=tuple(dict.fromkeys(column_names(self.header))),
            _raw_table=raw,
        )


def load_grid(table: InputTable) -> CellGrid | None:
    """None if `table` is too long to be a table of counts that a person laid out."""
    raw = table._raw_table
    grid = CellGrid(raw, list(raw.header), {}, list(raw.above), [], [])
    for batch in raw.batches():
        if len(grid.rows) + len(batch.frame) > _MOST_ROWS:
            return None
        cells = (column_text(batch.frame[str(at)]) for at in range(len(raw.header)))
        for line, *row in pl.DataFrame([batch.frame[LINE], *cells]).iter_rows():
            grid.rows[line] = row
        grid.blank += batch.blank
        grid.malformed += batch.malformed_rows
    return grid if grid.rows else None


def join_header_rows(grid: CellGrid, folder: Path | None) -> None:
    """Make one header of two rows, such as "Men" over "Applied" and "Hired"."""
    line, first = next(iter(grid.rows.items()))
    if _is_second_header(grid, first, folder) and (joined := _joined(grid.header, first, folder)):
        grid.skip(line, "title")
    elif grid.above:
        joined = _joined(grid.above[-1].cells, grid.header, folder)
    else:
        return
    if joined:
        grid.header = joined
        grid.notes.append("a header of two rows")


def _is_second_header(grid: CellGrid, row: Sequence[str], folder: Path | None) -> bool:
    """Whether `row` has words, and no figure, over the figures of the other rows."""
    if len(grid.rows) < 2 or any(whole(cell) is not None for cell in row):
        return False
    over = (cell for at, cell in enumerate(row) if grid.holds_figures(at))
    return sum(read_heading(cell, folder) is not None for cell in over) > 1


def _joined(top: Sequence[str], bottom: Sequence[str], folder: Path | None) -> list[str]:
    """The header that two rows make, or [] if the top one does not divide the columns."""
    top = [*top, *[""] * len(bottom)][: len(bottom)]
    first = next((at for at, cell in enumerate(bottom) if at and read_heading(cell, folder)), None)
    if first is None:
        return []
    first = 0 if read_heading(bottom[0], folder) and not top[1] and any(top[2:]) else first
    spans = [read_heading(cell, folder) for cell in top[first:] if cell]
    if not any(span and span.kind != "percent" for span in spans):
        return []
    header, over = [low or high for high, low in zip(top[:first], bottom, strict=False)], ""
    corner, under = read_heading(top[0], folder), read_heading(bottom[first], folder)
    if corner and corner.measure and under and under.kind == "plain" and any(under.group):
        over = top[0]
    labels = set(header)
    for at in range(first, len(bottom)):
        low = bottom[at]
        ends_answers = is_total(low) and bottom[at - 1].casefold() in ANSWERS and len(spans) == 1
        over = "" if ends_answers else top[at] or over
        # Labels that stand again beside a second grid keep their header, and so must be the same.
        alone = low in (*labels, over) if low else not top[at]
        header.append(low if alone else f"{over} {low}".strip())
    counts = [cell for cell in header[first:] if cell and cell not in labels]
    return header if len(set(counts)) == len(counts) else []


def join_label_headers(grid: CellGrid, folder: Path | None) -> None:
    """Take the labels' headers from the row under the header, where pandas writes them."""
    line, row = next(iter(grid.rows.items()))
    labels = sum(map(bool, row))
    if len(grid.rows) < 2 or not 0 < labels < len(row) - 1 or any(row[labels:]):
        return
    if not all(
        headers.role(cell, folder) and not read_heading(cell, folder) for cell in row[:labels]
    ):
        return
    # The corner names what the columns answer, as in "Rejected" beside "No" and "Yes".
    corner = grid.header[labels - 1]
    for at in range(labels, len(row)):
        *group, last = grid.header[at].split(" ")
        if last.casefold() in ANSWERS:
            grid.header[at] = " ".join(filter(None, (*group, corner, last)))
    grid.header[:labels] = row[:labels]
    grid.skip(line, "title")
    grid.notes.append("the labels' headers read from the next row")


def drop_percentages(grid: CellGrid, named: Sequence[str], folder: Path | None) -> None:
    """Read "12 (30%)" as 12: in the `named` columns if there are any, and else in all of counts."""
    keys = set(map(column_key, named))
    found = [
        (row, at, cell[1])
        for at, header in enumerate(grid.header)
        if (column_key(header) in keys if keys else _heads_counts(header, folder))
        for row in grid.rows.values()
        if (cell := _WITH_PERCENTAGE.fullmatch(row[at]))
    ]
    for row, at, count in found:
        row[at] = count
    grid.notes += ["percentages beside counts left out"] * bool(found)


def _heads_counts(header: str, folder: Path | None) -> bool:
    heading = read_heading(header, folder)
    return heading is not None and heading.kind != "percent"


def name_total_of_selected(grid: CellGrid, folder: Path | None) -> None:
    """Under a sole row of the selected, "Total" counts the applicants and is no sum."""
    rows = [row for row in grid.rows.values() if any(row[1:])]
    headings = {row[0]: read_heading(row[0], folder) for row in rows[:4]}
    kinds = sorted(h.kind if h and not any(h.group) else "" for h in headings.values())
    if [kind for kind in kinds if kind != "percent"] == ["plain", "selected"] and len(rows) < 5:
        for row in (row for row in rows if is_total(row[0])):
            grid.notes.append(f'"{row[0]}" read as "Applicants"')
            row[0] = "Applicants"


def name_stacked_grids(grid: CellGrid, folder: Path | None) -> None:
    """Where a grid of the selected stands under one of applicants, add a column that says which."""

    heading_in = cache(partial(read_heading, folder=folder))

    def title(cells: Sequence[str]) -> str:
        alone = not any(cells[1:]) or list(cells[1:]) == grid.header[1:]
        heading = heading_in(cells[0]) if cells and alone else None
        return cells[0] if heading and heading.measure and not any(heading.group) else ""

    def starts() -> Iterator[tuple[int, str]]:
        yield from ((line, title(row)) for line, row in grid.rows.items())
        yield from ((record.line, title(record.cells)) for record in grid.malformed)

    titles = [title(grid.header), *(title(record.cells) for record in reversed(grid.above))]
    later = {line: name for line, name in starts() if name}
    name = next(filter(None, titles), "") or later.get(min([*grid.rows, *later]), "")
    if not name or not set(later.values()) - {name}:
        return
    grid.skipped |= dict.fromkeys(later, "title")
    grid.malformed = [record for record in grid.malformed if record.line not in later]
    for line in sorted({*grid.rows, *later}):
        name = later.get(line, name)
        if line in later:
            grid.rows.pop(line, None)
        elif grid.rows[line][1:] == grid.header[1:]:
            grid.skip(line, "repeated_header")
        elif is_total(grid.rows[line][0]):
            grid.skip(line, "totals")
        else:
            row = grid.rows[line]
            row.append(name if any(row[1:]) else "")
    grid.header = ["" if titles[0] else grid.header[0], *grid.header[1:], MEASURE]
    grid.notes.append("one grid under another")


def is_total(label: str) -> bool:
    return bool(re.search(r"(?i)^(grand |sub-? ?)?totals?( for .*|:.*)?$| (sub)?total:?$", label))
