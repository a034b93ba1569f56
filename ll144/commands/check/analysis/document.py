"""Allows for a check's figures having been read from a document, and perhaps misread.

Until a person confirms the reading, whatever is missing is "not found" and not "absent".
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date

from ll144.commands.check.results import (
    Check,
    CheckedDocument,
    CheckedMeasure,
    CheckedTable,
    CheckFinding,
    Item,
)
from ll144.commands.check.transcript import Doubt, Role, Transcript

_LACKING_FIGURE: dict[str, Role] = {
    "missing_applicants": "applicants",
    "missing_rate": "rate",
    "excluded_without_rate": "rate",
    "missing_ratio": "impact_ratio",
}
_ARITHMETIC = ("selected_over_applicants", "rate_mismatch", "rate_no_count", "ratio_mismatch")


def as_read(
    check: Check,
    transcript: Transcript,
    doubts: Sequence[Doubt],
    possible_dates: Sequence[date] = (),
) -> Check:
    """`check`, with its pages and what the document says beside its tables."""
    measures = tuple(_measure(measure, transcript) for measure in check.measures)
    if not transcript.confirmed:
        doubts = [*transcript.doubts, *doubts, *(d for one in measures for d in _too_wrong(one))]
    document = CheckedDocument(
        confirmed=transcript.confirmed,
        doubts=tuple(dict.fromkeys(doubts)),
        statements=transcript.statements,
        data_kind=transcript.data_kind,
        lacking=tuple(_lacking(check, transcript, bool(possible_dates))),
        possible_dates=tuple(possible_dates) or None,
    )
    return check.model_copy(update={"measures": measures, "document": document})


def _measure(measure: CheckedMeasure, transcript: Transcript) -> CheckedMeasure:
    def page(line: int | None) -> dict[str, int | None]:
        return {"page": transcript.rows[line - 1].page if line else None}

    def is_ours(finding: CheckFinding) -> bool:
        """Whether the lack may be in our reading. A cell that says "N/A" was read."""
        if role := _LACKING_FIGURE.get(finding.code):
            return not transcript.rows[(finding.line or 1) - 1].text(role)
        return finding.code in ("missing_table", "missing_categories")

    found = [one.model_copy(update=page(one.line)) for one in measure.discrepancies]
    not_found = []
    if not transcript.confirmed:
        not_found = [one for one in found if is_ours(one)]
        found = [one for one in found if not is_ours(one) and one.code != "missing_unknown"]
    tables = tuple(
        table.model_copy(
            update={"rows": tuple(row.model_copy(update=page(row.line)) for row in table.rows)}
        )
        for table in measure.tables
    )
    return measure.model_copy(
        update={
            "discrepancies": tuple(found),
            "remarks": tuple(one.model_copy(update=page(one.line)) for one in measure.remarks),
            "not_found": tuple(not_found),
            "tables": tables,
        }
    )


def _too_wrong(measure: CheckedMeasure) -> Iterator[Doubt]:
    """A slip or two is the auditor's. A table that is wrong all through is more likely misread."""
    for table in measure.tables:
        own = [one for one in measure.discrepancies if one.table == table.table]
        wrong = {one.line for one in own if one.code in _ARITHMETIC}
        sums = Counter(one.code.startswith("cells_exceed") for one in own)[True]
        # The ratios may be right against a row that was missed.
        is_short = any(
            (one.table, one.code) == (table.table, "missing_categories")
            for one in measure.not_found or ()
        ) and any(one.code == "ratio_mismatch" for one in own)
        if len(wrong) >= max(2, len(table.rows) / 3) or sums > 2 or is_short:
            yield Doubt(code="does_not_add_up", page=table.rows[0].page, text=measure.segment)


def _can_have_ratios(table: CheckedTable) -> bool:
    """With one category, or nobody selected, no ratio exists, and so none was excluded."""
    rows = [row for row in table.rows if row.applicants != 0]
    return len(rows) > 1 and any(row.selected_high != 0 for row in rows)


def _lacking(check: Check, transcript: Transcript, has_dates: bool) -> Iterator[Item]:
    said = transcript.statements
    if not (check.validity or has_dates):
        yield "audit_date"
    if "distribution_date" not in said:
        yield "distribution_date"
    if "source" not in said:
        yield "source"
    tables = (table for one in check.measures for table in one.tables if _can_have_ratios(table))
    rows = (row for table in tables for row in table.rows)
    if "exclusion" not in said and any(r.applicants and not r.printed_ratio for r in rows):
        yield "exclusion"
    codes = {finding.code for one in check.measures for finding in one.discrepancies}
    if "missing_unknown" in codes and not transcript.confirmed:
        yield "unknown"
