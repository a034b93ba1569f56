"""Models of the impact tables: each category's selection rate, impact ratio and reading."""

from collections.abc import Iterable, Sequence
from typing import Literal

from pydantic import Field

from ll144.results.base import Frozen, optional

Reading = Literal[
    "empty",
    "excluded",
    "no_ratio",
    "too_few",
    "below_significant",
    "directional_below",
    "directional_above",
    "below_uncertain",
    "highest",
    "close",
    "above",
]
"""A category's result in a word, given its ratio, its size and the significance test."""

Evidence = Literal["strong", "some", "none"]
"""How firmly the data shows that a category's rate is lower than another's."""

# Whether a gap is under the threshold, and its evidence.
_CLEAREST_FIRST = (
    (True, "strong"),
    (True, "some"),
    (False, "strong"),
    (True, "none"),
    (False, "some"),
    (False, "none"),
)


class Measure(Frozen):
    """One output of the tool, such as a decision or a score, that gets the required tables."""

    key: str
    kind: Literal[
        "selection", "cutoff", "scoring", "class", "class_or_better", "stage", "funnel", "top"
    ]
    name: str = ""
    """The user's name for the class or stage, or for the score where there are several."""
    cutoff: float | None = None
    """The score that selects; for the top of a ranking, its depth."""
    lower_is_better: bool = False
    published: bool = True
    """Whether the tool itself decides this, so that it belongs in the public summary."""
    favourable: bool = True
    """False for a lower class on its own, where a low ratio is no disadvantage."""
    ordered: bool = True
    """False for classes that nobody has said are better or worse."""
    worst: bool = Field(default=False, exclude_if=lambda worst: not worst)
    """True for the lowest class on its own, where it is a high rate that is a disadvantage."""
    employer_cut: bool = Field(default=False, exclude_if=lambda cut: not cut)
    """True where the auditor says that the employer draws a line just under this class."""

    @property
    def shows_disadvantage(self) -> bool:
        """Whether it is the tool's own doing, and a low ratio in it is a disadvantage."""
        return self.published and self.favourable


class Median(Frozen):
    """The median score, and how many people have exactly that score."""

    value: float
    tied: int


class Row(Frozen):
    """One category in an impact table. A figure that does not exist is null."""

    category: str
    applicants: int
    selected: int
    reading: Reading
    rate: float | None = None
    rate_low: float | None = None
    rate_high: float | None = None
    impact_ratio: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    below: bool = False
    """Whether the ratio, as an exact fraction, is under the threshold."""
    ratio_to_large: float | None = None
    """The ratio against the table's `large_reference`."""
    fisher_p: float | None = None
    """Two-sided, against the reference, unadjusted."""
    z: float | None = None
    """The difference from the reference's rate, in standard deviations."""
    adjusted_p: float | None = None
    """The smallest one-sided p of the row's comparisons, allowing for all in the measure."""
    adjusted_against: str | None = None
    """The category that the reading rests on. Null beside an `adjusted_p` means everyone else."""
    adjusted_ratio: float | None = None
    """The ratio against `adjusted_against`."""
    interval_note: Literal["excludes_parity", "reaches_threshold"] | None = None
    """Whether the interval ends under 1 in a row that is not significantly below, or reaches the
    threshold in one that is."""
    evidence: Evidence | None = optional()
    """Absent where there is no ratio, or too few people to judge."""
    shortfall: int | None = optional()
    """How many more would have to be selected for the ratio to reach the threshold."""
    shortfall_to_parity: int | None = optional()
    """How many more would have to be selected to match the reference's rate."""
    individuals: int | None = optional()
    """How many different people the applicants are, in a measure where someone applied twice."""

    @property
    def people(self) -> int:
        return self.applicants if self.individuals is None else self.individuals


class Gap(Frozen):
    """One category beside a group with a higher rate, as a first page states it.

    Neither is tiny, so the ratio differs from the impact ratio where the reference is.
    """

    category: str
    against: str | None
    """Null for everyone else in the table."""
    rate: float
    against_rate: float
    ratio: float
    below: bool
    evidence: Evidence
    people: int
    """In the smaller of the two."""
    small: bool
    """Whether that is fewer than a large category has."""
    ci_low: float | None = None
    ci_high: float | None = None
    """Null where the comparison is the one that the test for strong evidence found."""
    evidence_against: str | None = optional()
    """If the strong evidence comes from another comparison: its category, or "" for the rest."""

    @property
    def rank(self) -> tuple[int, bool, float]:
        """Sorts the clearest first: by evidence, then large groups before small, then by ratio."""
        grade = _CLEAREST_FIRST.index((self.below, self.evidence))
        return grade, self.small and self.evidence == "none", self.ratio


class Unknown(Frozen):
    """The people who are in no category of a table, including any who are non-binary."""

    applicants: int
    selected: int | None = None
    rate: float | None = None
    share: float | None = None
    non_binary: int = 0
    individuals: int | None = optional()
    """How many different people they are, in a measure where someone applied twice."""


class ImpactTable(Frozen):
    """The rates and impact ratios of one set of categories, such as the sexes."""

    table: str
    """`sex`, `race`, `intersectional`, or the name of a further attribute."""
    rows: tuple[Row, ...]
    unknown: Unknown
    reference: str | None = None
    """The category with the highest rate, by which every ratio is divided."""
    small_reference: bool = False
    large_reference: str | None = None
    """The highest category of `directional_under` people or more, if the reference is smaller."""
    lowest: str | None = None
    """The large category with the lowest ratio; if fewer than two are large, the lowest of all."""
    lowest_among_large: bool = False
    no_ratio: Literal["nobody_selected", "one_category", "nobody_known"] | None = None
    design_effect: float = Field(default=1.0, exclude_if=lambda effect: effect == 1)
    """What the counts were divided by in intervals and tests, to allow for repeat applicants."""
    gaps: tuple[Gap, ...] = Field(default=(), exclude_if=lambda gaps: not gaps)
    """The clearest gap, and then each other that has evidence or is under the threshold."""

    def row(self, category: str) -> Row:
        """The row of `category`, such as "female" or "female+black"."""
        for row in self.rows:
            if row.category == category:
                return row
        raise KeyError(f"{category!r} is not among {[row.category for row in self.rows]}")


class MeasureResult(Frozen):
    """The tables of one measure, for the whole sample or one segment."""

    measure: Measure
    segment: str = ""
    applicants: int
    selected: int
    rate: float | None
    median: Median | None = None
    lopsided: bool = False
    """Whether ties at the median leave far from half of the people above it."""
    tables: tuple[ImpactTable, ...]
    attributes: tuple[ImpactTable, ...] = ()
    individuals: int | None = optional()
    """How many different people the applicants are. Absent unless someone applied twice."""

    @property
    def design_effect(self) -> float:
        return self.tables[0].design_effect

    @property
    def significant(self) -> bool:
        """Whether any category of the three tables is significantly below the threshold."""
        return any(r.reading == "below_significant" for table in self.tables for r in table.rows)


def lowest_firm_gap(results: Iterable[MeasureResult]) -> tuple[Gap, MeasureResult] | None:
    """The lowest of the gaps that are below the threshold with strong evidence, if there is one."""
    gaps = ((gap, result) for result in results for table in result.tables for gap in table.gaps)
    firm = (both for both in gaps if both[0].below and both[0].evidence == "strong")
    return min(firm, key=lambda both: both[0].ratio, default=None)


def headline_results(results: Sequence[MeasureResult]) -> list[MeasureResult]:
    """The results to show first: published ones in which a low ratio is a disadvantage.

    If none of those is published, the unpublished ones are returned.
    """
    favourable = [result for result in results if result.measure.favourable]
    return [result for result in favourable if result.measure.published] or favourable


class GateCase(Frozen):
    """A category that is under `--fail-under`, or a table that cannot settle it."""

    measure: str
    table: str
    category: str | None = None
    ratio: float | None = None


class Gate(Frozen):
    """Whether any impact ratio is under the floor that `--fail-under` sets."""

    floor: float
    outcome: Literal["none_under", "under", "unsettled"]
    under: tuple[GateCase, ...]
    unsettled: tuple[GateCase, ...]


def revealing_rows(results: Iterable[MeasureResult], size: int) -> dict[tuple[str, str], str]:
    """Each published segment and category that has someone, but under `size`, with its table."""
    return {
        (result.segment, row.category): table.table
        for result in results
        if result.measure.published
        for table in result.tables
        for row in table.rows
        if 0 < row.people < size
    }
