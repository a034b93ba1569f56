"""Models of what one changed decision would do, and of the gaps that a sample can detect."""

from typing import Literal

from ll144.results.base import Frozen, optional
from ll144.results.impact import Evidence, Reading


class Flip(Frozen):
    """The one changed decision that would alter a category's result most, and its row after it."""

    changes: Literal["side", "significance", "reading"]
    """Whether the ratio is under the threshold; else the evidence; else only the reading."""
    category: str
    """Whose decision is changed."""
    to_selected: bool
    ratio: float | None
    reading: Reading
    below: bool | None = optional()
    evidence: Evidence | None = optional()
    ci_high: float | None = optional()
    adjusted_against: str | None = optional()


class Detection(Frozen):
    """What it takes for a category's row to get a grade of evidence, with the wanted chance."""

    detectable_ratio: float | None = None
    """The true ratio nearest 1 that would get it in this sample. Null if not even 0 would."""
    size_needed: int | None = None
    """People of this category that it takes for a true ratio at the threshold to get it."""
    sample_needed: int | None = None
    """Applicants in all, if they came in the same mix. Null if no number would do."""


class Sensitivity(Frozen):
    """How much one decision could change a category's result, and what gap it can detect.

    Its own figures are a `Detection` of some evidence or better. In a file of 0.1.0, no
    row has `strong`, and they are for a z test that the audit did not use.
    """

    table: str
    category: str
    flip: Flip | None
    against: str | None = None
    """The category that power is computed against. None for that category itself."""
    detectable_ratio: float | None = None
    size_needed: int | None = None
    sample_needed: int | None = None
    strong: Detection | None = optional()
    """The same figures for strong evidence."""


class SmallSamples(Frozen):
    """How far one measure's results are limited by the sizes of its categories."""

    measure: str
    power: float
    rows: tuple[Sensitivity, ...]
