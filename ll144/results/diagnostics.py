"""What lies behind the ratios. Each part names its measure by key."""

from datetime import date
from typing import Literal

from ll144.results.base import Frozen
from ll144.results.impact import Reading
from ll144.results.record import Role


class MarkedRatio(Frozen):
    """A rate over that of the highest category of a firm size, so that luck moves it little."""

    ratio: float
    mark: Literal["significant", "small", "below", "plain"]


class MapRow(Frozen):
    table: str
    category: str
    cells: tuple[MarkedRatio | None, ...]


class Curve(Frozen):
    table: str
    category: str
    ratios: tuple[float | None, ...]


class FunnelMap(Frozen):
    measures: tuple[str, ...]
    """Each stage, and then the whole funnel if it has several."""
    rows: tuple[MapRow, ...]
    reference: str | None
    """The category that `curves` are against: the first stage's highest of a firm size."""
    curves: tuple[Curve, ...]
    """The product of a category's stage rates so far, over the reference's."""


class SegmentMap(Frozen):
    measure: str
    segments: tuple[str, ...]
    """Those with the most significant findings, and then the largest."""
    of_segments: int
    with_findings: int
    rows: tuple[MapRow, ...]
    """The whole sample, and then each of `segments`."""


Alert = Literal["hidden", "reversed", "explained", "averaged"]


class PooledRow(Frozen):
    table: str
    category: str
    against: str
    pooled_ratio: float | None
    segments: int
    """Those that hold both categories."""
    ratio: float | None
    """Mantel and Haenszel's."""
    ci_low: float | None
    ci_high: float | None
    p: float | None
    homogeneity_p: float | None
    significant: bool
    """Under the threshold within segments and beyond chance, allowing for every comparison."""
    varies: bool
    """Whether the gap differs among segments, allowing for every comparison."""
    alert: Alert | None


class Pooling(Frozen):
    measure: str
    rows: tuple[PooledRow, ...]


class ReasonRow(Frozen):
    table: str
    category: str
    applicants: int
    cited: int
    """People rejected with this reason, alone or among others."""
    rate: float
    sole: int
    """People rejected with no other reason, who would move forward without it."""
    impact_ratio_without: float | None
    """Against the highest category of any size, as the law has it."""
    without: MarkedRatio | None


class Reason(Frozen):
    name: str
    cited: int
    sole: int
    rows: tuple[ReasonRow, ...]

    def row(self, category: str) -> ReasonRow:
        return next(row for row in self.rows if row.category == category)


class Reasons(Frozen):
    measure: str
    rejected: int
    without_reason: int
    selected_with_reason: int
    several: bool
    """Whether anyone has more than one reason. If not, only the first may be recorded."""
    rare: int
    """Reasons given to so few people that naming them could reveal someone."""
    now: tuple[MapRow, ...]
    focus: str | None
    """The category with the widest gap: a significant one, or else one of a firm size."""
    reasons: tuple[Reason, ...]
    """First the one whose removal would lift the ratio of `focus` most."""


class Distribution(Frozen):
    table: str
    category: str
    people: int
    bins: tuple[int, ...]
    """From the lowest scores to the highest."""


class Cutoff(Frozen):
    score: float
    people: int
    """Those with that score or a better one."""
    share: float


class ScoreProfile(Frozen):
    measure: str
    edges: tuple[float, ...]
    """Round numbers, one more than the bins. The outer bins also hold the scores beyond them."""
    distributions: tuple[Distribution, ...]
    cutoffs: tuple[Cutoff, ...]
    """From the most lenient to the strictest."""
    curves: tuple[Curve, ...]
    tested: tuple[Cutoff, ...]
    """A few of the cutoffs, spread from lenient to strict."""
    rows: tuple[MapRow, ...]
    """The ratios at `tested`."""


class Rate(Frozen):
    people: int
    events: int
    rate: float
    low: float
    high: float


class AccuracyRow(Frozen):
    category: str
    base_rate: Rate
    true_positive: Rate | None
    false_positive: Rate | None
    opportunity: MarkedRatio | None
    """The true-positive rate as a ratio."""


class AccuracyTable(Frozen):
    table: str
    rows: tuple[AccuracyRow, ...]
    equal_opportunity_difference: float | None
    """The highest true-positive rate less the lowest, among categories with enough people."""
    equalised_odds_difference: float | None
    """The greater of that and the like difference in false-positive rates."""


class MeasureAccuracy(Frozen):
    measure: str
    known_if_selected: float | None
    """The share of the selected who have a true outcome."""
    known_if_rejected: float | None
    tables: tuple[AccuracyTable, ...]
    """Empty unless outcomes exist both for some who were selected and for some who were not."""


class Band(Frozen):
    """Scores from `worst`, included, towards `best`, not included. None leaves that end open."""

    worst: float | None
    best: float | None


class CalibrationRow(Frozen):
    table: str
    category: str
    rates: tuple[Rate | None, ...]


class Calibration(Frozen):
    measure: str
    bands: tuple[Band, ...]
    """Worst first. Empty for a tool with no score: its bands are not selected and selected."""
    rows: tuple[CalibrationRow, ...]


class Accuracy(Frozen):
    column: str
    people: int
    """Those with a true outcome."""
    only_selected: bool
    measures: tuple[MeasureAccuracy, ...]
    calibrations: tuple[Calibration, ...]


class Tipping(Frozen):
    """A category at or above the threshold, and the unknown people who could belong to it."""

    category: str
    ratio: float
    available: int
    """Unknown people who were not selected, and whose known answer fits the category."""
    fewest: int | None
    """How many of them would take the ratio under the threshold; None if all would not."""


class UnknownTable(Frozen):
    table: str
    known_rate: float | None
    rows: tuple[Tipping, ...]


class Unknowns(Frozen):
    measure: str
    tables: tuple[UnknownTable, ...]


class Flip(Frozen):
    """The one changed decision that would alter a category's result most."""

    changes: Literal["side", "significance", "reading"]
    category: str
    """Whose decision is changed."""
    to_selected: bool
    ratio: float | None
    reading: Reading


class Sensitivity(Frozen):
    table: str
    category: str
    flip: Flip | None
    against: str | None = None
    """The category that the figures of power are against. None for that category itself."""
    detectable_ratio: float | None = None
    size_needed: int | None = None
    """People of this category that it takes to detect a true ratio at the threshold."""
    sample_needed: int | None = None
    """Applicants in all, if they came in the same mix."""


class SmallSamples(Frozen):
    measure: str
    power: float
    rows: tuple[Sensitivity, ...]


Samples = Literal["separate", "overlapping", "unknown"]


class ChangeRow(Frozen):
    table: str
    category: str
    against: str
    small: bool
    earlier: float
    now: float
    difference: float
    adjusted_p: float | None
    """None unless the two samples are separate."""
    beyond_chance: bool


class MeasureChange(Frozen):
    measure: str
    rows: tuple[ChangeRow, ...]


RELEASE_KEY = "ll144"
"""The key of the `SettingChange` that says that another release made the earlier audit."""


class SettingChange(Frozen):
    """A setting that differs, by its key in `audit.toml`."""

    key: str
    earlier: str
    now: str


class AuditChange(Frozen):
    file: str
    sha256: str
    audit_date: date | None
    final: bool
    people: int
    employer: str
    samples: Samples
    measures: tuple[MeasureChange, ...]
    unmatched: tuple[str, ...]
    """Measures that only one of the two audits has."""
    method: tuple[SettingChange, ...]
    tool: tuple[SettingChange, ...]
    files: dict[Role, Literal["same", "changed", "unknown"]]
    """For each kind of the tool's files that either audit recorded."""


class DiagnosticsResult(Frozen):
    funnel: FunnelMap | None = None
    maps: tuple[SegmentMap, ...] = ()
    pooling: tuple[Pooling, ...] = ()
    reasons: tuple[Reasons, ...] | None = None
    """None without a column of reasons, and empty where no measure rejects anyone."""
    scores: tuple[ScoreProfile, ...] = ()
    unknowns: tuple[Unknowns, ...] = ()
    small_samples: tuple[SmallSamples, ...] = ()
    accuracy: Accuracy | None = None
    change: AuditChange | None = None
