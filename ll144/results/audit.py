"""Defines `Results`, which `results.json` stores, and extracts the part that may be published."""

import hashlib
from collections.abc import Sequence
from datetime import date
from typing import Literal

from pydantic import Field

from ll144.config.flags import Flags
from ll144.config.intake import Scope
from ll144.config.statements import Audit, Auditor, Data, Tool
from ll144.results.account import Account, MeasureGap
from ll144.results.base import AuditWarning, Frozen, RecordedMethod, Stored, optional
from ll144.results.counterfactual import CounterfactualEvidence
from ll144.results.diagnostics import DiagnosticsResult
from ll144.results.employers import EmployerResult
from ll144.results.impact import Gate, ImpactTable, MeasureResult
from ll144.results.profile import ColumnProfile
from ll144.results.questions import OpenQuestion, Question
from ll144.results.record import AuditRecord
from ll144.results.retrieval import RetrievalEvidence
from ll144.results.revision import PublishedRevision, RevisionChanges
from ll144.results.warranty import WarrantyResult
from ll144.results.withheld import numbered_measures, withheld_filters

SEGMENTS_LISTED = 200
"""Past this many segments, a report shows only those with findings."""


class Sample(Frozen):
    """Everyone whom the tool assessed: those in any published measure."""

    people: int
    """Someone who applied twice counts twice here."""
    unknown: int
    """Of unknown sex, race/ethnicity or both."""
    unknown_share: float
    individuals: int | None = optional()
    """How many different people they are. Absent unless someone is known to have applied twice."""
    unknown_individuals: int | None = optional()


class SegmentFindings(Frozen):
    """How many segments' results are significant, and how many chance alone would give."""

    segments: int
    comparisons: int
    """The number of pairs of a segment and a measure."""
    significant: int
    """How many of those have a significant reading."""
    by_chance: float
    """How many of those a fair tool would give on average, at most."""


class CommonResults(Frozen):
    """The fields that the public summary and the confidential appendix share."""

    format: Literal["ll144-results"] = "ll144-results"
    version: Literal[1, 2, 3] = 3
    ll144_version: str
    final: bool
    missing: tuple[str, ...]
    """The required items that are not there yet, by their keys in `audit.toml`."""
    audit: Audit
    valid_until: date | None
    tool: Tool
    auditor: Auditor
    data: Data
    scope: Scope
    method: RecordedMethod
    sample: Sample
    measures: tuple[MeasureResult, ...]
    segments: tuple[MeasureResult, ...]
    segment_findings: SegmentFindings | None
    signature_png: bytes | None = None
    revision: PublishedRevision | None = optional()
    publish_statistics: bool = Field(default=False, exclude_if=lambda on: not on)
    """Whether the summary's tables give standard deviations and shortfalls."""


class PublicResult(CommonResults):
    """All that public files can see: the law's tables, and what the config publishes."""

    first_date: date | None
    last_date: date | None
    employers: int
    employer_counts: tuple[int, ...]
    """Empty in a vendor's audit, where a size could tell a client's rivals who it is."""
    letters: str
    """A digest of the counts in the clients' letters, so that the signature holds for those too."""
    middle_eastern: int
    repeats: str | None
    left_out: dict[str, int]
    """The number of people left out, by reason."""
    gaps: tuple[MeasureGap, ...]
    personal_filters: tuple[str, ...]
    """The columns of filters whose values are withheld. `scope` is without those filters."""
    open_questions: tuple[OpenQuestion, ...]


class RunOptions(Frozen):
    """The options that an audit was run with, so that `ll144 verify` can run it again."""

    flags: Flags
    """The flags of `ll144 audit`, or the keywords of `ll144.audit`."""
    without_config: Flags | None = None
    """If it had a config too: the flags that come nearest to both together."""

    @property
    def had_config(self) -> bool:
        return self.without_config is not None


class Results(CommonResults, Stored):
    """Everything that an audit found, as `results.json` stores it."""

    published_segments: SegmentFindings | None
    """The tally of findings among the segments' tables that the summary shows, if it shows any."""
    account: Account
    notices: tuple[AuditWarning, ...]
    """The warnings for the auditor."""
    gate: Gate | None
    warranty: WarrantyResult | None = None
    diagnostics: DiagnosticsResult | None = None
    record: AuditRecord | None = None
    counterfactual: CounterfactualEvidence | None = None
    retrieval: RetrievalEvidence | None = None
    employers: tuple[EmployerResult, ...] = Field(default=(), exclude_if=lambda each: not each)
    """In a vendor's audit, each employer's own results."""
    employer_findings: SegmentFindings | None = optional()
    changes: RevisionChanges | None = optional()
    """In a revision, if the report that it supersedes was at hand."""
    options: RunOptions | None = optional()
    """Absent from version 1."""
    questions: tuple[Question, ...] = Field(default=(), exclude_if=lambda asked: not asked)
    """What intake asked, open or answered. Absent if nothing, and before version 3."""
    profile: tuple[ColumnProfile, ...] = Field(default=(), exclude_if=lambda columns: not columns)
    """Every column of the input. Absent where no rows were read, and before version 3."""

    @property
    def open_questions(self) -> tuple[Question, ...]:
        return tuple(question for question in self.questions if not question.answer)

    def table(self, table: str, measure: str | None = None, segment: str = "") -> ImpactTable:
        """One table: `sex`, `race`, `intersectional` or a further attribute.

        Without `measure`, it is that of the first measure.
        """
        key = measure or self.measures[0].measure.key
        for result in self.segments if segment else self.measures:
            if (result.measure.key, result.segment) == (key, segment):
                for candidate in result.tables + result.attributes:
                    if candidate.table == table:
                        return candidate
        raise KeyError((table, key, segment))


# Rows of a file that are not people.
LAYOUT_REASONS = frozenset({"title", "blank", "repeated_header", "totals", "footer"})


def public_part(results: Results) -> PublicResult:
    """The part of `results` that may be published, with all that is confidential removed."""
    account = results.account
    left_out: dict[str, int] = {}
    for entry in account.ledger.left_out:
        if entry.reason not in LAYOUT_REASONS | {"race_row", "zero_count"}:
            left_out[entry.reason] = left_out.get(entry.reason, 0) + (entry.people or entry.rows)
    shared = {name: getattr(results, name) for name in CommonResults.model_fields}
    shared["measures"] = _published(results.measures, results)
    if results.data.is_pooled(len(account.employers)):
        shared["data"] = results.data.model_copy(update={"kind": "pooled"})
    personal = withheld_filters(results.notices)
    filters = tuple(one for one in results.scope.filters if one.column not in personal)
    shared["scope"] = results.scope.model_copy(update={"filters": filters})
    own = (result.measure.key for result in results.measures if result.measure.published)
    published = {key: one.measure.key for key, one in zip(own, shared["measures"], strict=True)}
    shared["method"] = results.method.model_copy(update={"fail_under": None})
    shared["segments"] = _published(results.segments, results) if results.published_segments else ()
    shared["segment_findings"] = results.published_segments
    return PublicResult(
        **shared,
        first_date=account.first_date,
        last_date=account.last_date,
        employers=len(account.employers),
        employer_counts=tuple(x.people for x in account.employers if not results.audit.by_vendor),
        letters=_digest(results.employers),
        middle_eastern=account.middle_eastern,
        repeats=account.repeats,
        left_out=left_out,
        gaps=tuple(
            gap.model_copy(update={"measure": published[gap.measure]})
            for gap in account.gaps
            if gap.measure in published
        ),
        personal_filters=tuple(sorted(personal)),
        open_questions=tuple(
            OpenQuestion(kind=one.kind, column=one.column) for one in results.open_questions
        ),
    )


def _digest(employers: tuple[EmployerResult, ...]) -> str:
    counts = [
        (one.name, str(one.first_date), str(one.last_date), row.applicants, row.selected)
        for one in employers
        for result in one.measures
        for table in result.tables
        for row in table.rows
    ]
    return hashlib.sha256(ascii(counts).encode()).hexdigest() if counts else ""


def with_public_names(
    parts: Sequence[MeasureResult], results: Results
) -> tuple[MeasureResult, ...]:
    """`parts` of `results`, with a number in place of each measure's name that is withheld."""
    numbered = numbered_measures(results.measures, results.notices)
    return tuple(
        part.model_copy(update={"measure": numbered.get(part.measure.key, part.measure)})
        for part in parts
    )


def _published(parts: Sequence[MeasureResult], results: Results) -> tuple[MeasureResult, ...]:
    return tuple(
        result.model_copy(
            update={
                "attributes": (),
                "tables": tuple(map(_without_unknown_outcomes, result.tables)),
            }
        )
        for result in with_public_names(parts, results)
        if result.measure.published
    )


def _without_unknown_outcomes(table: ImpactTable) -> ImpactTable:
    """The law asks how many people are of unknown category, not how they fared."""
    unknown = table.unknown.model_copy(update={"selected": None, "rate": None})
    return table.model_copy(update={"unknown": unknown})
