"""Models of a simulation's TOML file. Its conditions are plain data, never code to run."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from ll144.config.fields import Numeric, Proportion, Prose, Section, Value, Values

SPEC_VERSION = 1
ID, BASE, SCORE, SHORTLISTED = "Applicant ID", "Base score", "Score", "Shortlisted"
"""The columns that a pool has beside its attributes."""

_ROUNDING = 0.0011
"""Lets three thirds be written 0.333."""


Number = Annotated[float, Field(ge=-1e9, le=1e9), Numeric]


class AttributeTest(Section):
    """A test of one attribute's value. A bare value or list in the file stands for `one_of`."""

    one_of: Values = ()
    none_of: Values = ()
    at_least: Number | None = None
    under: Number | None = None

    @property
    def numeric(self) -> bool:
        return self.at_least is not None or self.under is not None

    @model_validator(mode="after")
    def _can_hold(self) -> Self:
        if sum(map(bool, (self.one_of, self.none_of, self.numeric))) != 1:
            raise ValueError("needs a value, a list of values, none_of, or at_least and under")
        if self.at_least is not None and self.under is not None and self.at_least >= self.under:
            raise ValueError("can never hold: at_least must be less than under")
        return self


def _as_tests(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {
        key: test if isinstance(test, dict) else {"one_of": test} for key, test in value.items()
    }


Condition = Annotated[dict[str, AttributeTest], BeforeValidator(_as_tests)]
"""Tests by attribute name. The condition holds when all of them do."""


class NumberDistribution(Section):
    """How a number is drawn: from a normal clipped to min and max, or uniformly between them."""

    mean: Number | None = None
    sd: Annotated[Number, Field(ge=0)] | None = None
    min: Number | None = None
    max: Number | None = None

    @property
    def stated(self) -> bool:
        return any(value is not None for value in (self.mean, self.sd, self.min, self.max))

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        bounded = self.min is not None and self.max is not None
        if (self.mean is None) != (self.sd is None) or (
            self.stated and self.mean is None and not bounded
        ):
            raise ValueError(
                "needs mean and sd for a bell curve, or min and max for an even spread"
            )
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("has a min above its max. Correct one of them")
        return self


class Draw(NumberDistribution):
    """How an attribute is drawn: a value by `shares`, or a number."""

    shares: dict[str, Annotated[Number, Field(ge=0, le=1)]] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if bool(self.shares) == self.stated:
            raise ValueError("needs either shares, or mean and sd, or min and max")
        total = sum(self.shares.values())
        if self.shares and abs(total - 1) > _ROUNDING:
            raise ValueError(f"has shares that add up to {total:g}. Make them add up to 1")
        if any(value != value.strip() for value in self.shares):
            raise ValueError("has a value with a space before or after it. Remove the space")
        return self


class Case(Draw):
    """Another way to draw an attribute, for the applicants who meet `when`."""

    when: Annotated[Condition, Field(min_length=1)]


class PoolAttribute(Draw):
    """A column of the pool and how it is drawn. A `hidden` one is not shown to a scorer."""

    name: Value
    role: Literal["sex", "race", "hispanic"] | None = None
    decimals: Annotated[int, Field(ge=0, le=6)] = 0
    hidden: bool = False
    cases: tuple[Case, ...] = ()
    """The first case that an applicant meets replaces the attribute's own draw."""

    @property
    def values(self) -> tuple[str, ...]:
        """Every value that can be drawn. Empty for a numeric attribute."""
        return tuple(dict.fromkeys(value for draw in (self, *self.cases) for value in draw.shares))

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if any(bool(case.shares) != bool(self.shares) for case in self.cases):
            raise ValueError("mixes shares with numbers in its cases. Use one kind throughout")
        return self


class Rule(Section):
    """Points that are added to the score of each applicant who meets `when`."""

    name: Prose
    when: Condition = Field(default_factory=dict)
    points: Number
    per: Value = ""
    """A numeric attribute, for each unit of which the points are given."""


class Spec(Section):
    """The assumptions of a simulation: how applicants are drawn, scored and shortlisted."""

    version: Literal[1] = 1
    seed: Annotated[int, Field(ge=0)] = 0
    applicants: Annotated[int, Field(ge=2, le=1_000_000)]
    shortlist: Proportion
    basis: Prose = ""
    """Where the assumptions come from, in the user's words."""
    resume: Prose = ""
    """The text that a scorer is given, with {attribute} in it. Without it, it gets a record."""
    attributes: Annotated[tuple[PoolAttribute, ...], Field(min_length=1)]
    base: NumberDistribution = Field(default_factory=NumberDistribution)
    rules: tuple[Rule, ...] = ()

    @property
    def by_name(self) -> Mapping[str, PoolAttribute]:
        return {attribute.name: attribute for attribute in self.attributes}
