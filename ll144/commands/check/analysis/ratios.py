"""Checks that each printed impact ratio follows from the rates, however they were rounded."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import ceil, floor
from typing import Literal

from ll144 import eeo1, law
from ll144.commands.check.analysis.rates import Bounds, FittedRow, row_finding, truncates
from ll144.commands.check.published.model import Figure
from ll144.commands.check.results import CheckFinding

_ONE, _HALF = Fraction(1), Fraction(1, 2)
_UNBOUNDED = Fraction(10**12)

_UNROUNDED = Fraction(0)
_WORKING_STEPS = (_UNROUNDED, _ONE, Fraction(1, 10**3), Fraction(1, 10**4))
"""An auditor may divide exact rates, the printed ones, or ones kept to three or four places."""

Match = Literal["rounded", "truncated", "none"]


def ratio_findings(
    rows: Sequence[FittedRow], unknown: Sequence[FittedRow]
) -> Iterator[CheckFinding]:
    """Check one table's ratios. `rows` has each category once; `unknown`, the unknown rows."""
    compared = _compared(rows)
    printed = [(fit, fit.row.impact_ratio) for fit in rows if fit.row.impact_ratio]
    checked = [(fit, ratio) for fit, ratio in printed if fit.rate]
    for fit, ratio in printed:
        if ratio.low > 1:
            yield row_finding(fit.row, "ratio_above_one", ratio)
    if not any(fit.rate and fit.rate.high for fit in compared):
        yield from (row_finding(fit.row, "ratio_undefined", ratio) for fit, ratio in checked[:1])
        return
    reference = _other_reference(checked, compared, [*rows, *unknown])
    if reference:
        yield from _reference_findings(reference, compared)
    for fit, ratio in checked:
        if ratio.low <= 1:
            yield from _row_findings(fit, ratio, compared, reference)


def _compared(rows: Sequence[FittedRow]) -> list[FittedRow]:
    """The rows among which the highest rate is sought."""
    included = [fit for fit in rows if not fit.excluded and fit.row.applicants != 0]
    claimed = any(_at_one(fit) for fit in included)
    # A reference whose rate is not printed could have any rate.
    return [
        fit if fit.rate else replace(fit, rate=Bounds(Fraction(0), _ONE))
        for fit in included
        if fit.rate or _at_one(fit) or not claimed
    ]


def _at_one(fit: FittedRow) -> bool:
    return bool(fit.row.impact_ratio and fit.row.impact_ratio.allows(_ONE))


def _working_rate(fit: FittedRow, step: Fraction) -> Bounds:
    """The rate as it stood when the auditor divided, had it been rounded to `step`."""
    assert fit.rate
    printed = fit.row.rate
    if not step or not printed or not printed.step:
        return fit.rate
    if step >= printed.step:
        return Bounds(printed.value, printed.value)
    low, high = ceil(fit.rate.low / step - _HALF), floor(fit.rate.high / step + _HALF)
    return Bounds(low * step, high * step)


def _ratio(
    fit: FittedRow, compared: Sequence[FittedRow], reference: FittedRow | None, step: Fraction
) -> Bounds | None:
    """The range of ratios from dividing by `reference`, or else by the highest rate."""
    if fit is reference:
        return Bounds(_ONE, _ONE)
    own = _working_rate(fit, step)
    if reference:
        least, most = _working_rate(reference, step)
        if not most:
            return None
        return Bounds(own.low / most, own.high / least if least else _UNBOUNDED)
    others = [_working_rate(other, step) for other in compared if other is not fit]
    most = max([own.low, *(other.high for other in others)])
    least = max([own.high, *(other.low for other in others)])
    if not most and not least:
        return None
    return Bounds(own.low / most if most else _ONE, own.high / least if least else Fraction(0))


def _match(
    fit: FittedRow, ratio: Figure, compared: Sequence[FittedRow], reference: FittedRow | None
) -> Match:
    match: Match = "none"
    for step in _WORKING_STEPS:
        if due := _ratio(fit, compared, reference, step):
            if due.low <= ratio.high and ratio.low <= due.high:
                return "rounded"
            if truncates(ratio, due):
                match = "truncated"
    return match


def _other_reference(
    checked: Sequence[tuple[FittedRow, Figure]],
    compared: Sequence[FittedRow],
    every: Sequence[FittedRow],
) -> FittedRow | None:
    """The row that explains more of the printed ratios than the highest rate does, if any."""

    def misses(reference: FittedRow | None) -> int:
        return sum(_match(fit, ratio, compared, reference) == "none" for fit, ratio in checked)

    best, fewest = None, misses(None)
    for fit in every:
        if not fewest or not fit.rate or (fit.row.impact_ratio and not _at_one(fit)):
            continue
        # A row that the audit does not print as 1 has to explain them all.
        if (missed := misses(fit)) < (fewest if _at_one(fit) else 1):
            best, fewest = fit, missed
    return best


def _reference_findings(
    reference: FittedRow, compared: Sequence[FittedRow]
) -> Iterator[CheckFinding]:
    assert reference.rate
    top = max(compared, key=lambda fit: _working_rate(fit, _UNROUNDED))
    if reference.row.category == eeo1.UNKNOWN:
        yield row_finding(reference.row, "reference_unknown")
    elif reference.rate.high < _working_rate(top, _UNROUNDED).low:
        yield row_finding(reference.row, "reference_not_highest", others=(top.row.category,))
    elif reference.excluded:
        yield row_finding(reference.row, "reference_excluded")


def _row_findings(
    fit: FittedRow, ratio: Figure, compared: Sequence[FittedRow], reference: FittedRow | None
) -> Iterator[CheckFinding]:
    match = _match(fit, ratio, compared, reference)
    lawful = _ratio(fit, compared, None, _UNROUNDED)
    if lawful and ratio.step and lawful.high < law.FOUR_FIFTHS <= ratio.value:
        rounded = _match(fit, ratio, compared, None) != "none"
        yield row_finding(
            fit.row, "ratio_rounded_up" if rounded else "ratio_hides_below", ratio, lawful
        )
    elif match != "rounded":
        due = _ratio(fit, compared, reference, _UNROUNDED)
        yield row_finding(
            fit.row, "ratio_mismatch" if match == "none" else "ratio_truncated", ratio, due
        )
