"""The `[warranty]` table of `audit.toml`: a vendor's warranty, as copied from the contract."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from ll144 import law
from ll144.config.fields import Date, Numeric, Proportion, Prose, Section, Values
from ll144.config.intake import Period
from ll144.config.warranty_pool import Pool, name_key
from ll144.errors import listed, quoted

Presence = Literal["present", "absent", "unknown"]
_PLAIN_ANSWERS = {"true": "present", "yes": "present", "false": "absent", "no": "absent"}


def _as_presence(value: Any) -> Any:
    if not isinstance(value, str | bool):
        return value
    answer = str(value).strip().lower()
    return _PLAIN_ANSWERS.get(answer, answer)


Answer = Annotated[Presence, BeforeValidator(_as_presence)]


class Contract(Section):
    """Whether the contract has each clause that matters to a buyer, in the review's order."""

    warranty: Answer = "unknown"
    indemnity: Answer = "unknown"
    carve_outs: Answer = "unknown"
    """The one item that a buyer is better off without."""
    audit_right: Answer = "unknown"
    data_delivery: Answer = "unknown"
    test_access: Answer = "unknown"
    validation_study: Answer = "unknown"
    embedding_validation: Answer = "unknown"
    change_notice: Answer = "unknown"


Baseline = Literal["applicants", "qualified", "pool"]
Days = Annotated[int, Numeric, Field(ge=0, le=3650)]
PeriodLength = Literal["month", "quarter", "year"]
PERIOD_MONTHS = {"month": 1, "quarter": 3, "year": 12}


def _unless(default: Any) -> Any:
    """A key that is stored only where it is set, so that earlier releases' terms read the same."""
    return Field(default=default, exclude_if=lambda value: value == default)


# Other names for the law's tables, easily mistaken for protected groups that the data lacks.
TABLE_ALIASES = {
    **dict.fromkeys(("gender", "sexes", "women", "men"), "sex"),
    **dict.fromkeys(("ethnicity", "race/ethnicity", "race and ethnicity"), "race"),
    **{name_key(c): table for table, categories in law.TABLES.items() for c in categories},
}


def _alias_problems(names: tuple[str, ...]) -> Iterator[str]:
    for name in names:
        if table := TABLE_ALIASES.get(name_key(name)):
            yield f'{quoted(name)} is tested in the table "{table}". Write "{table}" instead'


class Warranty(Period):
    """The terms of a vendor's warranty. Without `start` and `end`, the period is the audit's."""

    clause: Prose = ""
    text: Prose = ""
    floor: Annotated[Proportion, Numeric] = float(law.FOUR_FIFTHS)
    """The lowest impact ratio that the clause allows."""
    groups: Values = ()
    """Tables, further attributes, and any protected groups that the data lacks."""
    stages: Values = ()
    """The keys of the measures that the clause covers."""
    segments: Values = ()
    test_segments: Literal["together", "separately", "both"] = "together"
    minimum_size: Annotated[int, Numeric, Field(gt=0)] = 50
    needs_significance: bool = False
    qualified: Prose = ""
    """The yes/no column that marks qualified applicants."""
    pool: Pool | None = None
    names_published_audit: bool = False
    notice_days: Days | None = None
    cure_days: Days | None = None
    found_on: Date | None = None
    notified_on: Date | None = None
    period: PeriodLength | None = _unless(None)
    """Each period of this length is tested on its own."""
    first_month: Annotated[int, Numeric, Field(ge=1, le=12)] = _unless(1)
    """The month in which the contract's year, and so its first quarter, begins."""
    periods_in_a_row: Annotated[int, Numeric, Field(ge=1, le=60)] = _unless(1)
    """For how many consecutive periods one group must be under the floor to make a breach."""
    notice_in_business_days: bool = _unless(False)
    cure_in_business_days: bool = _unless(False)
    cured_on: Date | None = _unless(None)
    """The first day on which the vendor's fix was in use. The re-test starts on it."""
    retest_days: Annotated[int, Numeric, Field(ge=1, le=3650)] | None = _unless(None)
    """How many calendar days the re-test covers. By default, the first whole period."""
    without_audit: bool = _unless(False)
    """Whether this is a buyer's own check, for which the app shows no auditor's steps."""
    contract: Contract = Field(default_factory=Contract)

    @property
    def baseline(self) -> Baseline:
        """Whom the selected are compared with: all applicants, qualified ones, or a pool."""
        return "pool" if self.pool else "qualified" if self.qualified else "applicants"

    @property
    def over_time(self) -> bool:
        """Whether applicants have to be divided by their dates."""
        return bool(self.period or self.cured_on)

    @property
    def covered(self) -> tuple[str, ...]:
        """The names of the groups that the clause covers."""
        names = self.groups or tuple(self.pool.shares if self.pool else law.TABLES)
        return tuple(name_key(name) if name_key(name) in law.TABLES else name for name in names)

    @model_validator(mode="before")
    @classmethod
    def _default_test_segments(cls, values: Any) -> Any:
        """Named segments are tested separately, unless `test_segments` says otherwise."""
        if not isinstance(values, dict):
            return values
        given = {key for key, value in values.items() if value and str(value).strip()}
        if "segments" in given and "test_segments" not in given:
            return values | {"test_segments": "separately"}
        return values

    @field_validator("groups", "stages", "segments")
    @classmethod
    def _distinct(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        """Checked key by key, so that a fault in another key does not hide these."""
        folded = [name_key(name) for name in names]
        if "" in folded:
            raise ValueError("holds an empty name. Remove it")
        if twice := [name for name in names if folded.count(name_key(name)) > 1]:
            raise ValueError(f"names {quoted(twice[0])} twice. Keep one")
        return names

    @field_validator("groups")
    @classmethod
    def _by_table(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if faults := list(_alias_problems(names)):
            raise ValueError(".\n    ".join(faults))
        return names

    @model_validator(mode="after")
    def _check_consistency(self) -> Self:
        if faults := [
            *_alias_problems(() if self.groups else self.covered),
            *self._baseline_problems(),
            *self._period_problems(),
            *self._remedy_problems(),
        ]:
            raise ValueError(".\n    ".join(faults))
        return self

    def _baseline_problems(self) -> Iterator[str]:
        if self.qualified and self.pool:
            yield "qualified and [warranty.pool] are two baselines. Keep the one in the contract"
        if self.names_published_audit and self.baseline != "applicants":
            other = "qualified" if self.qualified else "[warranty.pool]"
            yield (
                f"names_published_audit contradicts {other}, since a published audit counts all "
                "applicants. Remove one of them"
            )
        if not self.pool:
            return
        covered = set(map(name_key, self.covered))
        if unused := [table for table in self.pool.shares if name_key(table) not in covered]:
            yield f"the pool has shares of {listed(unused)}, which groups leaves out. Add it there"
        if self.test_segments != "together" and len(self.segments) != 1:
            yield (
                "one pool's shares cannot describe several segments. Name one segment, or set "
                'test_segments = "together"'
            )

    def _period_problems(self) -> Iterator[str]:
        for key in ("periods_in_a_row", "first_month"):
            if getattr(self, key) > 1 and not self.period:
                yield f"{key} needs a period: a month, a quarter or a year. Choose one"

    def _remedy_problems(self) -> Iterator[str]:
        for earlier, later in (
            ("found_on", "notified_on"),
            ("start", "found_on"),
            ("start", "notified_on"),
            ("start", "cured_on"),
        ):
            first, second = getattr(self, earlier), getattr(self, later)
            if first and second and first > second:
                yield f"{later} ({second}) is before {earlier} ({first}). Correct one of them"
        of_a_clause = ("clause", "text", "notice_days", "cure_days", "notified_on")
        stated = [key for key in of_a_clause if getattr(self, key) not in ("", None)]
        if self.contract.warranty == "absent" and stated:
            yield (
                f"[warranty.contract] says that there is no warranty, yet {stated[0]} is given. "
                "Correct one of them"
            )
