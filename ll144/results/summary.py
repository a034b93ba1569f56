"""Models of the figures that a summary PDF embeds for other programs, and their fingerprint.

Posted summaries outlive releases, so these models share nothing with those of `results.json`.
"""

import hashlib
import json
from datetime import date
from typing import Annotated, Any, Literal

from pydantic import Field

from ll144.results.audit import PublicResult
from ll144.results.base import Frozen
from ll144.results.impact import ImpactTable, MeasureResult

SUMMARY_FORMAT, SUMMARY_VERSION = "ll144-summary", 1

DERIVED = ("rate", "impact_ratio", "ratio_to_large", "ci_low", "ci_high", "reading")
"""The fields of a row that are computed from the counts and the settings."""

People = Annotated[int, Field(ge=0, lt=10**12)]


class SummaryRow(Frozen):
    """One category's counts, and the figures computed from them."""

    category: str
    applicants: People
    selected: People
    excluded: bool
    rate: float | None
    impact_ratio: float | None
    ratio_to_large: float | None
    ci_low: float | None
    ci_high: float | None
    reading: str


class SummaryTable(Frozen):
    """One impact table, and the number of people in none of its categories."""

    table: str
    rows: tuple[SummaryRow, ...]
    unknown: People


class SummaryMeasure(Frozen):
    """The tables of one measure, for the whole sample or one segment."""

    measure: str
    segment: str
    applicants: People
    selected: People
    cutoff: float | None
    median: float | None
    tables: tuple[SummaryTable, ...]


class SummarySettings(Frozen):
    """The method's settings that are needed to recompute the figures from the counts."""

    threshold: float
    close_under: float
    too_few_under: int
    directional_under: int
    confidence: float
    alpha: float
    exclude_small: str


class SummaryFigures(Frozen):
    """The names, dates, counts and ratios that a summary publishes."""

    employer: str
    tool: str
    auditor: str
    audit_date: date | None
    distribution_date: date | None
    people: People
    unknown: People
    settings: SummarySettings
    measures: tuple[SummaryMeasure, ...]
    segments: tuple[SummaryMeasure, ...]

    @property
    def fingerprint(self) -> str:
        """The SHA-256 of all but `DERIVED`, whose last digits may vary between machines."""
        basis = _without_derived(self.model_dump(mode="json", exclude_unset=True))
        text = json.dumps(basis, sort_keys=True, separators=(",", ":"))
        return hashlib.sha256(text.encode()).hexdigest()


class PrintedWording(Frozen):
    """The words that the pages print, so that they can be read back in any language."""

    categories: dict[str, str]
    readings: dict[str, str]
    segments: tuple[int, ...]
    """The indexes in `figures.segments` of the segments whose tables are printed."""


class SummaryRecord(Frozen):
    """The data embedded in a summary PDF, which `ll144 verify` checks the pages against."""

    format: Literal["ll144-summary"] = "ll144-summary"
    version: Literal[1] = 1
    fingerprint: str
    figures: SummaryFigures
    printing: PrintedWording


def summary_figures(result: PublicResult) -> SummaryFigures:
    return SummaryFigures(
        employer=result.audit.employer,
        tool=result.tool.name,
        auditor=result.auditor.name,
        audit_date=result.audit.date,
        distribution_date=result.tool.distribution_date,
        people=result.sample.people,
        unknown=result.sample.unknown,
        settings=SummarySettings(
            **result.method.model_dump(include=set(SummarySettings.model_fields))
        ),
        measures=tuple(map(_measure, result.measures)),
        segments=tuple(map(_measure, result.segments)),
    )


def _measure(result: MeasureResult) -> SummaryMeasure:
    return SummaryMeasure(
        measure=result.measure.key,
        segment=result.segment,
        applicants=result.applicants,
        selected=result.selected,
        cutoff=result.measure.cutoff,
        median=result.median.value if result.median else None,
        tables=tuple(map(summary_table, result.tables)),
    )


def summary_table(table: ImpactTable) -> SummaryTable:
    rows = tuple(
        SummaryRow(
            category=row.category,
            applicants=row.applicants,
            selected=row.selected,
            excluded=row.reading == "excluded",
            **{name: getattr(row, name) for name in DERIVED},
        )
        for row in table.rows
    )
    return SummaryTable(table=table.table, rows=rows, unknown=table.unknown.applicants)


def _without_derived(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_derived(inner) for key, inner in value.items() if key not in DERIVED}
    return list(map(_without_derived, value)) if isinstance(value, list) else value
