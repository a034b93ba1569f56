"""Reads a published audit's tables, typed or pasted into a file. Start with `read_typed`."""

from collections import defaultdict
from collections.abc import Sequence

from ll144 import eeo1
from ll144.commands.check.published.figures import read_count, read_rates, read_ratios
from ll144.commands.check.published.model import (
    PublishedAudit,
    PublishedRow,
)
from ll144.commands.check.published.records import COLUMNS, PublishedRecords, read_records
from ll144.commands.check.published.row_classification import ClassifiedRow, classify_rows
from ll144.commands.check.published.transcribed import measure_of
from ll144.errors import InputError, quoted
from ll144.formats.source import ByteSource
from ll144.labels import Vocabulary

__all__ = ["COLUMNS", "read_typed"]


def read_typed(
    source: ByteSource, sheet: str | None = None, vocabulary: Vocabulary | None = None
) -> PublishedAudit:
    """Read a CSV file or a workbook with `COLUMNS`.

    Figures that contradict each other are kept as printed: finding that is the check's job.

    Raises:
        InputError: if a cell cannot be read, or could be read in two ways.
    """
    entries = read_records(source, sheet)
    classified = list(classify_rows(entries, vocabulary or Vocabulary.load()))
    groups: dict[tuple[str, str], dict[str, list[ClassifiedRow]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for row in classified:
        if row.table:
            groups[row.measure, row.segment][row.table].append(row)
    tables = [table for group in groups.values() for table in group.values()]
    if all(row.category == eeo1.UNKNOWN for table in tables for row in table):
        raise InputError(
            f"{entries.name} has no figures for any category. Fill in the audit's figures, with "
            "sex, race or intersectional as each row's table."
        )
    for table in tables:
        _reject_filled_down_repeats(table, entries)
    rows = _rows(entries, tables)
    return PublishedAudit(
        entries.name,
        entries.sha256,
        entries.place,
        tuple(
            measure_of(*key, {t: [rows[r.entry.line] for r in own] for t, own in group.items()})
            for key, group in groups.items()
        ),
        tuple(
            sorted([*entries.set_aside, *(row.entry.line for row in classified if not row.table)])
        ),
    )


def _rows(
    entries: PublishedRecords, tables: Sequence[Sequence[ClassifiedRow]]
) -> dict[int, PublishedRow]:
    cells = [[row.entry for row in table] for table in tables]
    rates, ratios = read_rates(entries, cells), read_ratios(entries, cells)
    return {
        row.entry.line: PublishedRow(
            row.entry.line,
            row.category,
            read_count(entries, row.entry, "applicants"),
            read_count(entries, row.entry, "selected"),
            rates.get(row.entry.line),
            ratios.get(row.entry.line),
        )
        for table in tables
        for row in table
    }


def _reject_filled_down_repeats(table: Sequence[ClassifiedRow], entries: PublishedRecords) -> None:
    """Reject a repeat that filling blank cells from above may have made: it is not the audit's."""
    first: dict[str, ClassifiedRow] = {}
    for row in table:
        other = first.setdefault(row.category, row)
        same = other.entry.cells == row.entry.cells
        if row.category != eeo1.UNKNOWN and (row.filled_down or other.filled_down) and not same:
            raise InputError(
                f"{entries.at(row.entry.line)}: this and {entries.place} {other.entry.line:,} both "
                f"read as {quoted(row.category)}, going by the cells above their blank ones. "
                "Fill in the segment, table, sex and race of both."
            )
