"""The audit record: the exact tool, what was found, the response, and the dates that follow."""

from datetime import date
from typing import Literal

from ll144.results.base import Frozen
from ll144.results.impact import Reading

Role = Literal["prompt", "rules", "rubric", "other"]


class ToolFile(Frozen):
    role: Role
    name: str
    sha256: str
    size: int


class RecordFinding(Frozen):
    measure: str
    table: str
    category: str
    basis: Literal["whole_sample", "across_segments", "in_segments", "no_finding"]
    """`no_finding` is a category that a response names though it has no finding."""
    ratio: float | None
    """The whole sample's; across segments, Mantel and Haenszel's; in segments, their lowest."""
    reading: Reading
    segments: int = 0
    """In how many segments the category is significantly below."""
    lowest_segment: str = ""
    """The segment that `ratio` is of, if it is a segment's."""
    ratio_to_large: float | None = None
    """Given where this, and not `reading`, makes it a finding."""


class RecordedResponse(Frozen):
    findings: tuple[RecordFinding, ...]
    job_relatedness: str
    action: str
    owner: str
    due: date | None

    @property
    def complete(self) -> bool:
        return bool(self.job_relatedness and self.action and self.owner and self.due)


class AuditRecord(Frozen):
    tool_version: str
    tool_files: tuple[ToolFile, ...]
    covers: str
    pulled_by: str
    export_filters: str
    findings: tuple[RecordFinding, ...]
    responses: tuple[RecordedResponse, ...]
    unanswered: tuple[RecordFinding, ...]
    large_federal_contractor: bool | None
    retention_years: int
    keep_until: date | None
    reviews: tuple[date, ...]
    """The quarterly looks between this audit and the next."""
