"""Models of the impact tables: each category's selection rate, impact ratio and reading."""

from collections.abc import Sequence
from typing import Literal

from ll144.results.base import Frozen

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
    """The p behind `below_significant`: one-sided, against `adjusted_against`, times 3k(k−1)."""
    adjusted_against: str | None = None
    adjusted_ratio: float | None = None
    """The ratio against `adjusted_against`."""
    interval_note: Literal["excludes_parity", "reaches_threshold"] | None = None


class Unknown(Frozen):
    """The people who are in no category of a table, including any who are non-binary."""

    applicants: int
    selected: int | None = None
    rate: float | None = None
    share: float | None = None
    non_binary: int = 0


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

    @property
    def significant(self) -> bool:
        """Whether any category of the three tables is significantly below the threshold."""
        return any(r.reading == "below_significant" for table in self.tables for r in table.rows)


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
