"""The model of a column's profile: what it seems to hold, and why."""

from typing import Literal

from ll144.results.base import Frozen

Certainty = Literal["certain", "likely", "possible"]
Basis = Literal["user", "header", "values", "both"]


class CommonValue(Frozen):
    """One of a column's commonest values, and how many of the sampled rows have it."""

    value: str
    rows: int


class ColumnProfile(Frozen):
    """A column of the input, used or not. Its figures are those of the `sampled` rows."""

    file: str
    column: str
    used: bool = False
    role: str = ""
    """What it is used as, or else what it looks like; "" if nothing that an audit reads."""
    certainty: Certainty | None
    basis: Basis | None
    """What shows the role: the user's word, the header, the values, or those two."""
    sampled: int = 0
    filled: int = 0
    distinct: int = 0
    common: tuple[CommonValue, ...] = ()
    """Empty where the values could be names, IDs or free text."""

    @property
    def share_filled(self) -> float | None:
        return self.filled / self.sampled if self.sampled else None
