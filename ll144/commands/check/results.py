"""Models of what `ll144 check` found in someone else's audit."""

from datetime import date
from typing import Literal, get_args

from ll144.results.base import Frozen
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

    @property
    def is_discrepancy(self) -> bool:
        return self.code in get_args(Discrepancy)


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

    @property
    def discrepancies(self) -> int:
        return sum(len(measure.discrepancies) for measure in self.measures)

    @property
    def failed(self) -> bool:
        return bool(self.discrepancies or (self.validity and self.validity.lapsed))
