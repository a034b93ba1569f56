"""Defines a finding of `ll144 verify`, and the overall outcome of a list of them."""

from collections.abc import Iterable
from typing import Literal

from ll144.results.base import Frozen

Outcome = Literal["differs", "unchecked", "agrees"]


class VerifyFinding(Frozen):
    """The result of one check on one file. The wording has a sentence for each kind and code."""

    kind: Outcome | Literal["note"]
    code: str
    file: str
    values: dict[str, str | int]


def finding(key: str, file: str, **values: str | int) -> VerifyFinding:
    """Build a finding. `key` is the kind and the code, as in "differs.input"."""
    kind, _, code = key.partition(".")
    return VerifyFinding.model_validate(
        {"kind": kind, "code": code, "file": file, "values": values}
    )


def outcome(findings: Iterable[VerifyFinding]) -> Outcome:
    kinds = {one.kind for one in findings}
    return "differs" if "differs" in kinds else "unchecked" if "unchecked" in kinds else "agrees"


def problems_or_agreement(
    problems: Iterable[VerifyFinding], agreement: VerifyFinding
) -> list[VerifyFinding]:
    """The problems that a check found or, if there are none, `agreement`."""
    return list(problems) or [agreement]
