"""The verdict on a vendor's warranty, and what goes with it."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from ll144.config.warranty import Presence, Warranty
from ll144.results.account import ColumnUse, Ledger
from ll144.results.base import AuditWarning, Frozen, Stored
from ll144.results.impact import Measure
from ll144.results.tally import Tally

Outcome = Literal["met", "breached", "not_testable"]
Standing = Literal[
    "breach",
    "not_significant",
    "meets",
    "highest",
    "too_small",
    "nobody",
    "no_share",
    "no_ratio",
    "no_figures",
    "rounding",
    "no_test",
]
"""The first four are verdicts. The others say why a group has none."""
IN_DOUBT: tuple[Standing, ...] = ("rounding", "no_test")
"""A covered group of a published audit that may or may not be in breach."""


class GroupVerdict(Frozen):
    category: str
    standing: Standing
    size: float | None
    """Its people in the baseline; in a pool, its share of the pool's size."""
    selected: int | None
    share: float | None = None
    """Of the pool."""
    rate: float | None = None
    ratio: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    adjusted_p: float | None = None
    could_be_chance: bool | None = None
    shortfall: int | None = None
    """How many more would have had to be selected to reach the floor."""

    @property
    def in_doubt(self) -> bool:
        """A group that is large enough to count, and has no figures, could be in breach too."""
        return self.standing in IN_DOUBT or (self.standing == "no_figures" and bool(self.size))


class Comparison(Frozen):
    """The groups of one table, at one stage, in one segment or in all together ("")."""

    measure: Measure
    segment: str
    table: str
    outcome: Outcome
    groups: tuple[GroupVerdict, ...]
    reference: str | None = None
    unknown: int | None = None
    """People in no group of the table; against a pool, those of them who were selected."""


class Untested(Frozen):
    """Something that the clause covers and that has no comparison at all."""

    kind: Literal["group", "shares", "segment", "stage", "category"]
    name: str
    measure: Measure | None = None
    """For a stage, and for a segment that has data at other stages than this one."""
    near: str = ""
    """For a segment that the data lacks: one of the data's that is spelled almost alike."""


class FairTool(Frozen):
    """How often a tool that selects as many people, blindly, breaches the clause."""

    runs: int
    breaches: int
    share: float
    seed: int
    draws: int
    """How many parts of the clause were drawn independently of each other."""


class Population(Frozen):
    """The people of the period and the segments covered."""

    people: int
    qualified: int | None = None
    not_qualified: int | None = None
    unmarked: int | None = None
    """With a blank in the column that marks who is qualified."""
    start: date | None = None
    end: date | None = None
    first_date: date | None = None
    last_date: date | None = None
    limited: bool = False
    """Whether the audit's filters or sampling left rows out."""
    all_selected: bool = False
    """Whether the data has no outcome, and was read as a list of the selected."""
    ledger: Ledger | None = None


class Deadlines(Frozen):
    found_on: date | None
    notice_by: date | None
    cure_by: date | None
    """Counted from the notice if it was given, else from the last day for giving it."""
    notice_late: bool


class ReviewItem(Frozen):
    item: str
    answer: Presence
    wanting: bool
    """Whether the answer leaves the buyer exposed."""


class Parties(Frozen):
    buyer: str = ""
    vendor: str = ""
    tool: str = ""


class Verdict(Frozen):
    outcome: Outcome
    comparisons: tuple[Comparison, ...]
    untested: tuple[Untested, ...]
    fair_tool: FairTool | None


class WarrantyResult(Verdict, Stored):
    format: Literal["ll144-warranty"] = "ll144-warranty"
    version: Literal[1] = 1
    source: Literal["data", "published"]
    indicative: bool
    """Whether the outcome rests on a published audit that the contract does not name."""
    terms: Warranty
    parties: Parties
    as_of: date | None
    synthetic: bool
    population: Population | None
    deadlines: Deadlines | None
    """Given only where there is a breach to give notice of."""
    review: tuple[ReviewItem, ...]


@dataclass(frozen=True)
class WarrantyCounts:
    """What intake hands on: the baseline's counts, and how they were come by."""

    tally: Tally
    population: Population
    columns: tuple[ColumnUse, ...] = ()
    warnings: tuple[AuditWarning, ...] = ()
