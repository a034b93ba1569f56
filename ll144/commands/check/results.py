"""Models of what `ll144 check` found in someone else's audit."""

from datetime import date
from typing import Literal, NamedTuple, get_args

from ll144 import law
from ll144.commands.check.transcript import DataKind, Doubt, Statement, Topic, Transcript
from ll144.results.base import Frozen, optional
from ll144.results.impact import Reading

Discrepancy = Literal[
    "selected_over_applicants",
    "rate_mismatch",
    "rate_no_count",
    "ratio_mismatch",
    "ratio_above_one",
    "ratio_hides_below",
    "ratio_rounded_up",
    "reference_not_highest",
    "reference_unknown",
    "cells_exceed_applicants",
    "cells_exceed_selected",
    "cells_exceed_rejected",
    "repeated_row",
    "missing_table",
    "missing_categories",
    "missing_unknown",
    "missing_applicants",
    "missing_rate",
    "missing_ratio",
    "excluded_without_rate",
    "scoring_high",
    "scoring_low",
]
"""A figure that cannot be reproduced or that misleads, or the lack of a required one."""

Remark = Literal[
    "rate_truncated",
    "ratio_truncated",
    "ratio_undefined",
    "reference_excluded",
    "same_figures",
    "totals_differ",
    "scoring_high_in_segment",
    "scoring_low_in_segment",
]
"""Something that a buyer should know, and that can have an innocent cause."""


class CheckFinding(Frozen):
    """One discrepancy or remark, with its place and the figures that it is about."""

    code: Discrepancy | Remark
    table: str | None = None
    category: str | None = None
    line: int | None = None
    printed: str | None = None
    """The rate or ratio in question, with the digits that the audit gave it."""
    low: float | None = None
    high: float | None = None
    """From `low` to `high` is what the audit's other figures give instead."""
    count: int | None = None
    total: int | None = None
    """The counts in question: `count` people out of, or against, `total`."""
    others: tuple[str, ...] = ()
    """The other categories in question."""
    other_table: str | None = optional()
    page: int | None = optional()

    @property
    def is_discrepancy(self) -> bool:
        return self.code in get_args(Discrepancy)


class SmallReference(Frozen):
    """The few people whose rate a ratio is taken against, and the ratio against a larger group."""

    category: str
    applicants: int
    large: str | None
    """The category with the highest rate among those that are not small."""
    ratio_low: float | None
    ratio_high: float | None


class CheckedRow(Frozen):
    """A printed row, and what follows from it. Where one count fits, each low equals its high."""

    category: str
    line: int
    applicants: int | None
    printed_selected: int | None
    printed_rate: str | None
    printed_ratio: str | None
    selected_low: int | None = None
    selected_high: int | None = None
    ratio_low: float | None = None
    ratio_high: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    readings: tuple[Reading, ...] = ()
    """Two if the least and the most favorable counts that fit are read differently."""
    labels: tuple[str, ...] | None = optional()
    """The readings with their evidence, as an audit's own report words them."""
    small_reference: SmallReference | None = optional()
    page: int | None = optional()

    @property
    def lowest_ratio(self) -> float | None:
        """The recomputed ratio, or the printed one where the counts cannot be worked out."""
        if self.ratio_low is not None or self.readings or not self.printed_ratio:
            return self.ratio_low
        digits = self.printed_ratio.strip("<>≤≥%")
        if not digits.replace(".", "").isdecimal():
            return 1.0
        return float(digits) / (100 if self.printed_ratio.endswith("%") else 1)


class CheckedTable(Frozen):
    """One published table, with its recomputed rows."""

    table: str
    rows: tuple[CheckedRow, ...]


class CheckedMeasure(Frozen):
    """The findings and recomputed tables of one measure, in the whole sample or one segment."""

    measure: str
    segment: str
    scoring: bool
    discrepancies: tuple[CheckFinding, ...]
    remarks: tuple[CheckFinding, ...]
    tables: tuple[CheckedTable, ...]
    not_found: tuple[CheckFinding, ...] | None = optional()
    """In a document: what the rule requires and was not read, though it may be there."""


class PlacedRow(NamedTuple):
    measure: CheckedMeasure
    table: str
    row: CheckedRow

    @property
    def is_strong(self) -> bool:
        """Whether it is below the threshold on strong evidence, whichever counts fit it."""
        return self.row.readings == ("below_significant",)


Item = Literal[Topic, "unknown"]


class CheckedDocument(Frozen):
    """How far a document could be read, and what it says beside its tables."""

    confirmed: bool
    doubts: tuple[Doubt, ...]
    statements: dict[Topic, Statement]
    data_kind: DataKind | None
    lacking: tuple[Item, ...]
    """What 6 RCNY § 5-303 or § 5-301(d) wants said, and was not found."""
    possible_dates: tuple[date, ...] | None = optional()
    """The days that the audit's date may be, if it has lapsed by some of them and not by others."""


class Validity(Frozen):
    """Whether the audit was more than a year old on the day it was checked."""

    audit_date: date
    last_valid_day: date
    checked_on: date
    lapsed: bool


class Check(Frozen):
    """The whole result of `ll144 check`, as `--format json` prints it."""

    format: Literal["ll144-check"] = "ll144-check"
    version: Literal[1] = 1
    file: str
    sha256: str
    place: str
    """What each `line` counts: "line", "row" or "record"."""
    set_aside: tuple[int, ...]
    validity: Validity | None
    measures: tuple[CheckedMeasure, ...]
    document: CheckedDocument | None = optional()
    """None for a typed table. In a document, `line` numbers the rows in the order read."""

    @property
    def discrepancies(self) -> int:
        return sum(len(measure.discrepancies) for measure in self.measures)

    @property
    def absent(self) -> list[CheckFinding]:
        """The discrepancies that are the lack of a required figure."""
        every = (one for measure in self.measures for one in measure.discrepancies)
        return [one for one in every if one.code.startswith(("missing", "excluded"))]

    @property
    def lacking(self) -> tuple[Item, ...]:
        return self.document.lacking if self.document else ()

    @property
    def possible_dates(self) -> tuple[date, ...]:
        """If there are any, a person has to say which is the audit's, and `validity` is None."""
        return (self.document and self.document.possible_dates) or ()

    @property
    def failed(self) -> bool:
        """A discrepancy counts only if nothing in the reading is in doubt."""
        is_sure = not (self.document and self.document.doubts)
        return bool((self.discrepancies and is_sure) or (self.validity and self.validity.lapsed))

    @property
    def unsettled(self) -> bool:
        """Whether some of a document's tables could not be read or found."""
        doubts = self.document.doubts if self.document else ()
        return bool(doubts or not self.measures or any(one.not_found for one in self.measures))

    @property
    def complete(self) -> bool | None:
        """Whether it has all that the rule requires. None until a person looks for the rest."""
        if self.document and self.document.doubts:
            return None
        if self.absent or (self.document and self.document.confirmed and self.lacking):
            return False
        return None if self.unsettled or self.lacking else True

    @property
    def ratios(self) -> list[PlacedRow]:
        """The rows that have a ratio, from the lowest, less those with too few people to judge."""
        rows = [
            PlacedRow(measure, table.table, row)
            for measure in self.measures
            for table in measure.tables
            for row in table.rows
            if row.lowest_ratio is not None and "too_few" not in row.readings
        ]
        return sorted(rows, key=lambda placed: placed.row.lowest_ratio or 0)

    @property
    def below(self) -> list[PlacedRow]:
        """The `ratios` under four fifths, those with strong evidence first."""
        low = [one for one in self.ratios if (one.row.lowest_ratio or 0) < float(law.FOUR_FIFTHS)]
        return sorted(low, key=lambda placed: not placed.is_strong)


class Overview(Frozen):
    """An audit's age and size."""

    months_old: int | None
    people: int | None
    """In the largest of its `parts`, the unknown included."""
    parts: int
    unknown: int | None
    unknown_share: float | None


class VendorCheck(Frozen):
    name: str
    overview: Overview
    check: Check
    transcript: Transcript | None = optional()


class VendorComparison(Frozen):
    """What `--format json` prints for several audits."""

    format: Literal["ll144-comparison"] = "ll144-comparison"
    version: Literal[1] = 1
    vendors: tuple[VendorCheck, ...]
