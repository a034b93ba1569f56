"""Checks each printed rate against its row's counts, and infers the counts that fit it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from ll144.commands.check.published.model import Figure, PublishedRow
from ll144.commands.check.results import CheckFinding, Discrepancy, Remark


class Bounds(NamedTuple):
    low: Fraction
    high: Fraction


@dataclass(frozen=True)
class FittedRow:
    """A printed row, with the numbers selected and the exact rates that its figures allow."""

    row: PublishedRow
    counts: range
    """Each number selected that fits the row. Empty if none does, or if the row cannot say."""
    rate: Bounds | None
    """The unrounded rate."""
    excluded: bool = False
    """Whether it has no ratio and needs none."""


def row_finding(
    row: PublishedRow,
    code: Discrepancy | Remark,
    printed: Figure | None = None,
    due: Bounds | None = None,
    *,
    count: int | None = None,
    total: int | None = None,
    others: tuple[str, ...] = (),
) -> CheckFinding:
    """Build a finding about `row`. `due` is what the other figures give in place of `printed`."""
    return CheckFinding(
        code=code,
        category=row.category,
        line=row.line,
        printed=printed.text if printed else None,
        low=float(due.low) if due else None,
        high=float(due.high) if due else None,
        count=count,
        total=total,
        others=others,
    )


def truncates(figure: Figure, due: Bounds) -> bool:
    """Whether cutting off the last digits of some value in `due` gives `figure`."""
    return figure.value <= due.high and due.low < figure.value + figure.step


def fit_rows(rows: Sequence[PublishedRow]) -> tuple[list[FittedRow], list[CheckFinding]]:
    """Infer the counts that fit each row of one table, and report the rates that none fits."""
    findings = [finding for row in rows for finding in _rate_findings(row)]
    # An auditor who truncated one rate may have truncated the others, so they allow more counts.
    truncated = any(finding.code == "rate_truncated" for finding in findings)
    return [_fit(row, truncated=truncated) for row in rows], findings


def _fit(row: PublishedRow, *, truncated: bool) -> FittedRow:
    people, rate = row.applicants, row.rate
    if people == 0:
        return FittedRow(row, range(1), None)
    counts = range(0)
    if people and row.selected is not None and row.selected <= people:
        counts = range(row.selected, row.selected + 1)
    elif people and rate:
        counts = _rounded_or_truncated(rate, people) if truncated else rate.counts(people)
    if people and counts:
        return FittedRow(
            row, counts, Bounds(Fraction(counts[0], people), Fraction(counts[-1], people))
        )
    return FittedRow(row, counts, Bounds(rate.low, rate.high) if rate and rate.low <= 1 else None)


def _rounded_or_truncated(rate: Figure, people: int) -> range:
    most = Fraction(ceil((rate.value + rate.step) * people) - 1, people)
    return replace(rate, high=max(rate.high, most)).counts(people)


def _rate_findings(row: PublishedRow) -> Iterator[CheckFinding]:
    people, selected, rate = row.applicants, row.selected, row.rate
    if people is None:
        return
    if selected is not None and selected > people:
        yield row_finding(row, "selected_over_applicants", count=selected, total=people)
    elif rate is None:
        return
    elif not people:
        # Many audits print 0% for a category of nobody.
        if rate.low:
            yield row_finding(row, "rate_no_count", rate, total=0)
    elif selected is not None:
        due = _exactly(selected, people)
        if not rate.allows(due.low):
            truncated = truncates(rate, due)
            yield row_finding(
                row,
                "rate_truncated" if truncated else "rate_mismatch",
                rate,
                due,
                count=selected,
                total=people,
            )
    elif not rate.counts(people):
        if counts := _rounded_or_truncated(rate, people):
            due = _exactly(counts[0], people)
            yield row_finding(row, "rate_truncated", rate, due, count=counts[0], total=people)
        else:
            nearest = min(round(rate.value * people), people)
            due = _exactly(nearest, people)
            yield row_finding(row, "rate_no_count", rate, due, count=nearest, total=people)


def _exactly(selected: int, people: int) -> Bounds:
    return Bounds(Fraction(selected, people), Fraction(selected, people))
