"""Reads from an audit's warnings which of the data's values may not be published."""

from collections.abc import Sequence

from ll144.results.account import CLIENT_FILTER, PERSONAL_FILTER
from ll144.results.base import AuditWarning
from ll144.results.impact import Measure, MeasureResult

NAMED_BY = {
    "classes": ("class", "class_or_better"),
    "stages": ("stage",),
    "scores": ("scoring", "cutoff"),
}
"""The kinds of measure that have a name from the data, by what the name is of."""


def withheld_filters(warnings: Sequence[AuditWarning]) -> set[str]:
    """The columns of the filters whose values are not printed."""
    codes = (PERSONAL_FILTER, CLIENT_FILTER, "unapproved_filter")
    return {str(one.values["column"]) for one in warnings if one.code in codes}


def withholds_segments(warnings: Sequence[AuditWarning]) -> bool:
    return any(one.code in ("personal_segments", "unapproved_segments") for one in warnings)


def numbered_measures(
    measures: Sequence[MeasureResult], warnings: Sequence[AuditWarning]
) -> dict[str, Measure]:
    """By its key, each measure whose name is withheld, with a number such as "#1" for that name.

    The law requires its tables, so they cannot be left out as a segment's are.
    """
    withheld = (
        x.values["of"] for x in warnings if x.code in ("personal_names", "unapproved_names")
    )
    kinds = {kind for place in withheld for kind in NAMED_BY.get(str(place), ())}
    numbers: dict[str, str] = {}
    numbered = {}
    for one in (result.measure for result in measures):
        if one.kind in kinds and one.name and one.published:
            number = numbers.setdefault(one.name, f"#{len(numbers) + 1}")
            numbered[one.key] = one.model_copy(
                update={"name": number, "key": _key_with(one, number)}
            )
    return numbered


def _key_with(measure: Measure, name: str) -> str:
    if measure.kind not in NAMED_BY["scores"]:
        return name + " or higher" * (measure.kind == "class_or_better")
    kind, colon, _ = measure.key.partition(":")
    return f"{kind}:{name}" if colon else kind
