"""Computes the intervals and readings that a published audit left out, from inferred counts."""

from collections.abc import Sequence
from functools import cache

from ll144.analysis.impact import impact_table
from ll144.commands.check.analysis.rates import FittedRow
from ll144.commands.check.results import CheckedRow, CheckedTable, SmallReference
from ll144.config.method import Method
from ll144.report.readings import label_key
from ll144.results.impact import ImpactTable
from ll144.results.tally import Count


def checked_table(table: str, rows: Sequence[FittedRow], method: Method) -> CheckedTable:
    """Recompute a table. Where several counts fit a row, use its worst and best, not a guess."""
    counted = [fit for fit in rows if fit.counts] if _highest_is_counted(rows) else []
    excluded = {fit.row.category for fit in rows if fit.excluded}

    @cache
    def computed(selected: tuple[int, ...]) -> ImpactTable:
        counts = {
            fit.row.category: Count(fit.row.applicants or 0, count)
            for fit, count in zip(counted, selected, strict=True)
        }
        return impact_table(table, counts, method, excluded=excluded)

    def extremes(own: FittedRow) -> list[ImpactTable]:
        if own not in counted:
            return []
        worst = tuple(fit.counts[0 if fit is own else -1] for fit in counted)
        best = tuple(fit.counts[-1 if fit is own else 0] for fit in counted)
        return [computed(counts) for counts in (worst, best)]

    return CheckedTable(
        table=table, rows=tuple(_checked(fit, extremes(fit), method) for fit in rows)
    )


def _highest_is_counted(rows: Sequence[FittedRow]) -> bool:
    """Whether no row that lacks counts could have the highest rate."""
    included = [fit for fit in rows if not fit.excluded]
    top = max((fit.rate.low for fit in included if fit.counts and fit.rate), default=0)

    def is_lower(fit: FittedRow) -> bool:
        ratio = fit.row.impact_ratio
        return fit.rate.high < top if fit.rate else bool(ratio and ratio.high < 1)

    return all(fit.counts or is_lower(fit) for fit in included)


def _small_reference(
    category: str, cases: Sequence[ImpactTable], method: Method
) -> SmallReference | None:
    """None unless the highest rate is the same small category's, whichever counts fit."""
    if len({case.reference for case in cases}) != 1 or not (top := cases[0].reference):
        return None
    people = cases[0].row(top).applicants
    if top == category or people >= method.directional_under:
        return None
    large = {case.large_reference for case in cases}
    ratios = [one for case in cases if (one := case.row(category).ratio_to_large) is not None]
    ratios = ratios if len(large) == 1 and category not in large else []
    return SmallReference(
        category=top,
        applicants=people,
        large=large.pop() if ratios else None,
        ratio_low=min(ratios, default=None),
        ratio_high=max(ratios, default=None),
    )


def _checked(fit: FittedRow, cases: Sequence[ImpactTable], method: Method) -> CheckedRow:
    row = fit.row
    extremes = [case.row(row.category) for case in cases]
    ratios = [case.impact_ratio for case in extremes if case.impact_ratio is not None]
    limits = [end for case in extremes for end in (case.ci_low, case.ci_high) if end is not None]
    return CheckedRow(
        category=row.category,
        line=row.line,
        applicants=row.applicants,
        printed_selected=row.selected,
        printed_rate=row.rate.text if row.rate else None,
        printed_ratio=row.impact_ratio.text if row.impact_ratio else None,
        selected_low=fit.counts[0] if fit.counts else None,
        selected_high=fit.counts[-1] if fit.counts else None,
        ratio_low=min(ratios, default=None),
        ratio_high=max(ratios, default=None),
        ci_low=min(limits, default=None),
        ci_high=max(limits, default=None),
        readings=tuple(dict.fromkeys(case.reading for case in extremes)),
        labels=tuple(dict.fromkeys(map(label_key, extremes))) or None,
        small_reference=_small_reference(row.category, cases, method) if ratios else None,
    )
