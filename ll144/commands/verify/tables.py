"""Checks a summary PDF that has no usable metadata, from its printed tables alone."""

import re
from collections.abc import Iterator, Sequence

from ll144 import law
from ll144.analysis.impact import impact_table
from ll144.commands.verify.differences import format_value, place
from ll144.commands.verify.findings import VerifyFinding, finding, problems_or_agreement
from ll144.commands.verify.posted_pdf import PostedSummary
from ll144.commands.verify.rows import PrintedRow, matches_printed, printed_rows
from ll144.config.method import Method
from ll144.report.figures import NO_FIGURE
from ll144.results.tally import Count

_FINGERPRINT = re.compile(r"(?<!\S)(?:[0-9a-f]\n?){64}(?!\S)")
_SIZES = [len(categories) for categories in law.TABLES.values()]


def check_printed_tables(posted: PostedSummary) -> Iterator[VerifyFinding]:
    name = posted.name
    if posted.no_record_reason == "damaged":
        yield finding("differs.damaged", name)
    # The summary's tables stand before its fingerprint. An appendix may be bound in after it.
    last = next((n for n, page in enumerate(posted.pages, 1) if _FINGERPRINT.search(page)), 0)
    rows = printed_rows(posted.pages[: last or None])
    if posted.no_record_reason == "newer":
        yield finding("unchecked.newer", name)
    elif posted.no_record_reason == "absent":
        yield finding("unchecked.no_figures" if rows else "unchecked.nothing", name)
    if not rows:
        return
    yield from problems_or_agreement(
        (
            _differs(row, "rate", rate, name)
            for row in rows
            if not matches_printed(
                row.figures["rate"],
                rate := row.selected / row.applicants if row.applicants else None,
            )
        ),
        finding("agrees.printed_rates", name, count=sum(row.applicants > 0 for row in rows)),
    )
    tables = [t for t in _whole_tables(rows) if all(r.selected <= r.applicants for r in t)]
    if checked := sum(map(_with_ratio, tables)):
        problems = (problem for table in tables for problem in _ratios(table, name))
        yield from problems_or_agreement(
            problems, finding("agrees.printed_ratios", name, count=checked)
        )
    if left := _with_ratio(rows) - checked:
        yield finding("unchecked.ratios", name, count=left)


def _has_ratio(row: PrintedRow) -> bool:
    return row.figures["impact_ratio"] != NO_FIGURE


def _with_ratio(rows: Sequence[PrintedRow]) -> int:
    return sum(map(_has_ratio, rows))


def _whole_tables(rows: Sequence[PrintedRow]) -> Iterator[list[PrintedRow]]:
    """The whole sample's tables, known by their sizes. A segment's three run together."""
    blocks: list[list[PrintedRow]] = []
    for row in rows:
        if row.starts_table or not blocks:
            blocks.append([])
        blocks[-1].append(row)
    sizes = [len(block) for block in blocks]
    rounds = _SIZES if sizes[: len(_SIZES)] == _SIZES else sizes[:1]
    if rounds != _SIZES and (sizes[0] not in _SIZES or max(sizes) > sizes[0]):
        return
    for start in range(0, len(blocks), len(rounds)):
        if sizes[start : start + len(rounds)] != rounds:
            return
        yield from blocks[start : start + len(rounds)]


def _ratios(rows: Sequence[PrintedRow], name: str) -> Iterator[VerifyFinding]:
    counts = {str(at): Count(row.applicants, row.selected) for at, row in enumerate(rows)}
    excluded = {str(at) for at, row in enumerate(rows) if not _has_ratio(row)}
    table = impact_table("", counts, Method(), excluded=excluded)
    for row, expected in zip(rows, table.rows, strict=True):
        if not matches_printed(row.figures["impact_ratio"], expected.impact_ratio):
            yield _differs(row, "impact_ratio", expected.impact_ratio, name)


def _differs(row: PrintedRow, field: str, expected: float | None, name: str) -> VerifyFinding:
    # Of a category that wraps this is the last line, so the counts help to find the row.
    category = row.before.strip().rpartition("\n")[2]
    where = place(f"{category} ({row.selected}/{row.applicants})", field)
    found = row.figures[field]
    return finding(
        "differs.printed",
        name,
        page=row.page,
        place=where,
        found=found,
        expected=format_value(expected),
    )
