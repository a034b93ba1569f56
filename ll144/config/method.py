"""The `[method]` table of `audit.toml`."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from ll144 import law
from ll144.config.fields import Probability, Proportion, Prose, Section
from ll144.config.intake import RaceKey


class Method(Section):
    """The choices and thresholds that the law leaves to the auditor."""

    exclude_small: Prose = ""
    """The justification for excluding categories under 2%. Without one, none is excluded."""
    known_on_both: bool = False
    """Whether a person counts as unknown in every table unless both sex and race are known."""
    middle_eastern: RaceKey = "white"
    """The category in which Middle Eastern or North African answers are counted."""
    threshold: Proportion = float(law.FOUR_FIFTHS)
    close_under: Proportion = 0.85
    """A ratio from `threshold` up to this reads as close to the threshold."""
    too_few_under: PositiveInt = 15
    """A category with fewer people than this is too small to judge."""
    directional_under: PositiveInt = 50
    """A category with fewer people than this is a small sample. The others are "large"."""
    revealing_under: PositiveInt = 5
    """A published row with fewer people than this could identify them, and raises a warning."""
    confidence: Annotated[float, Field(ge=0.5, le=0.9999)] = 0.95
    alpha: Probability = 0.05
    fail_under: Proportion | None = None
    test: Literal["mid_p", "fisher"] = "mid_p"
    """The test behind strong evidence. "fisher" is the stricter one that 0.1.0 used."""
    design_effect: bool = True
    """Whether intervals and tests allow for people who applied more than once."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.close_under < self.threshold:
            raise ValueError("close_under must be at least threshold. Raise it")
        if self.directional_under < self.too_few_under:
            raise ValueError("directional_under must be at least too_few_under. Raise it")
        return self
