"""Computes impact tables from counts: rates, ratios, intervals, tests and readings."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from ll144 import eeo1
from ll144.config.fields import exact
from ll144.config.method import Method
from ll144.results.impact import ImpactTable, Reading, Row, Unknown
from ll144.results.tally import Count
from ll144.stats.intervals import Interval, rate_intervals, ratio_intervals
from ll144.stats.significance import (
    Pair,
    bonferroni_multiplier,
    fisher_lower,
    fisher_two_sided,
    pooled_z,
)


class AdjustedTest(NamedTuple):
    """A p-value adjusted for multiple comparisons, and the category that it is against."""

    p: float
    against: str


def pair(first: Count, second: Count) -> Pair:
    """Two counts in the form that the functions of `ll144.stats` take."""
    return first.selected, first.applicants, second.selected, second.applicants


def highest(counts: Mapping[str, Count]) -> str | None:
    """The category with the highest rate; in a tie, the larger. None if there is no ratio."""
    return _top(counts) if len(counts) >= 2 else None


def _top(counts: Mapping[str, Count]) -> str | None:
    chosen = [category for category, count in counts.items() if count.selected]
    return max(chosen, key=lambda c: (counts[c].rate, counts[c].applicants), default=None)


def with_min_size(counts: Mapping[str, Count], size: int) -> dict[str, Count]:
    """The categories with at least `size` applicants."""
    return {category: count for category, count in counts.items() if count.applicants >= size}


def ratio(count: Count, reference: Count) -> float:
    """One rate over another, rounded once."""
    return (count.selected * reference.applicants) / (count.applicants * reference.selected)


def is_under(count: Count, share: Fraction, other: Count) -> bool:
    """Whether one rate is under `share` of another, computed exactly in whole numbers."""
    scaled = count.selected * other.applicants * share.denominator
    return scaled < other.selected * count.applicants * share.numerator


def adjusted_tests(counts: Mapping[str, Count], threshold: Fraction) -> dict[str, AdjustedTest]:
    """For each category under `threshold` of another's rate, its smallest adjusted p."""
    return adjusted_tests_each([counts], threshold)[0]


def adjusted_tests_each(
    tables: Sequence[Mapping[str, Count]], threshold: Fraction
) -> list[dict[str, AdjustedTest]]:
    """`adjusted_tests` for many tables at once, running each distinct test only once."""
    gaps = [
        (index, low, high, pair(first, second))
        for index, counts in enumerate(tables)
        for low, first in counts.items()
        for high, second in counts.items()
        if is_under(first, threshold, second)
    ]
    distinct = list({gap[3] for gap in gaps})
    p_values = dict(zip(distinct, fisher_lower(distinct), strict=True))
    smallest: list[dict[str, AdjustedTest]] = [{} for _ in tables]
    for p, index, low, high in sorted((p_values[gap[3]], *gap[:3]) for gap in gaps):
        if low not in smallest[index]:
            smallest[index][low] = AdjustedTest(
                min(1.0, p * bonferroni_multiplier(len(tables[index]))), high
            )
    return smallest


def reading(count: Count, reference: Count, test: AdjustedTest | None, method: Method) -> Reading:
    """The reading of a category that has a ratio. The first that fits applies."""
    below = is_under(count, exact(method.threshold), reference)
    if count.applicants < method.too_few_under:
        return "too_few"
    if test and test.p < method.alpha:
        return "below_significant"
    if min(count.applicants, reference.applicants) < method.directional_under:
        return "directional_below" if below else "directional_above"
    if below:
        return "below_uncertain"
    if count.rate == reference.rate:
        return "highest"
    return "close" if is_under(count, exact(method.close_under), reference) else "above"


class TableRequest(NamedTuple):
    """The counts to build one table from, in row order. "unknown" is counted, never compared."""

    table: str
    counts: Mapping[str, Count]
    excluded: Collection[str] = ()
    non_binary: int = 0

    def compared(self) -> dict[str, Count]:
        """The categories that get a ratio: not empty, unknown or excluded."""
        aside = {eeo1.UNKNOWN, *self.excluded}
        return {c: count for c, count in with_min_size(self.counts, 1).items() if c not in aside}


class _Statistics(NamedTuple):
    rate_intervals: Mapping[tuple[int, int], Interval]
    ratio_intervals: Mapping[Pair, Interval]
    fisher: Mapping[Pair, float]


def impact_table(
    table: str, counts: Mapping[str, Count], method: Method, *, excluded: Collection[str] = ()
) -> ImpactTable:
    return impact_tables([TableRequest(table, counts, excluded)], method)[0]


def impact_tables(requests: Sequence[TableRequest], method: Method) -> list[ImpactTable]:
    """A table for each request. Their statistics take far less time together than one by one."""
    compared = [request.compared() for request in requests]
    references = [highest(counts) for counts in compared]
    rates = list(
        {(c.selected, c.applicants) for r in requests for c in with_min_size(r.counts, 1).values()}
    )
    pairs = list(
        {
            pair(count, counts[reference])
            for counts, reference in zip(compared, references, strict=True)
            for category, count in counts.items()
            if reference and category != reference
        }
    )
    statistics = _Statistics(
        dict(zip(rates, rate_intervals(rates, method.confidence), strict=True)),
        dict(zip(pairs, ratio_intervals(pairs, method.confidence), strict=True)),
        dict(zip(pairs, fisher_two_sided(pairs), strict=True)),
    )
    tests = adjusted_tests_each(compared, exact(method.threshold))
    return [
        _table(*parts, statistics, method)
        for parts in zip(requests, compared, references, tests, strict=True)
    ]


def _table(
    request: TableRequest,
    compared: Mapping[str, Count],
    reference: str | None,
    tests: Mapping[str, AdjustedTest],
    statistics: _Statistics,
    method: Method,
) -> ImpactTable:
    large = with_min_size(compared, method.directional_under)
    small_reference = reference is not None and reference not in large
    large_reference = _top(large) if small_reference else None

    def row(category: str, count: Count) -> Row:
        figures = _rate_fields(count, category in request.excluded, statistics)
        if reference and category in compared:
            top, test = compared[reference], tests.get(category)
            figures["impact_ratio"] = ratio(count, top)
            figures["below"] = is_under(count, exact(method.threshold), top)
            figures["reading"] = reading(count, top, test, method)
            if test:
                figures["adjusted_p"], figures["adjusted_against"] = test
                figures["adjusted_ratio"] = ratio(count, compared[test.against])
            if category != reference:
                figures |= _test_fields(pair(count, top), figures["reading"], statistics, method)
            if large_reference:
                figures["ratio_to_large"] = ratio(count, large[large_reference])
        return Row(category=category, **figures)

    candidates = large if len(large) >= 2 else compared
    return ImpactTable(
        table=request.table,
        rows=tuple(row(*item) for item in request.counts.items() if item[0] != eeo1.UNKNOWN),
        unknown=_unknown(request.counts, request.non_binary),
        reference=reference,
        small_reference=small_reference,
        large_reference=large_reference,
        lowest=min(candidates, key=lambda c: candidates[c].rate) if reference else None,
        lowest_among_large=len(large) >= 2,
        no_ratio=None if reference else _why_no_ratio(len(compared)),
    )


def _why_no_ratio(categories: int) -> Literal["nobody_known", "one_category", "nobody_selected"]:
    if categories == 0:
        return "nobody_known"
    return "one_category" if categories == 1 else "nobody_selected"


def _rate_fields(count: Count, excluded: bool, statistics: _Statistics) -> dict[str, Any]:
    if not count.applicants:
        return {"applicants": 0, "selected": 0, "reading": "empty"}
    low, high = statistics.rate_intervals[count.selected, count.applicants]
    return {
        "applicants": count.applicants,
        "selected": count.selected,
        "reading": "excluded" if excluded else "no_ratio",
        "rate": count.selected / count.applicants,
        "rate_low": low,
        "rate_high": high,
    }


def _test_fields(
    counts: Pair, read: Reading, statistics: _Statistics, method: Method
) -> dict[str, Any]:
    low, high = statistics.ratio_intervals[counts]
    note = None
    if read == "below_significant" and high >= method.threshold:
        note = "reaches_threshold"
    elif read in ("below_uncertain", "directional_below") and high < 1:
        note = "excludes_parity"
    return {
        "ci_low": low,
        "ci_high": high,
        "fisher_p": statistics.fisher[counts],
        "z": pooled_z(*counts),
        "interval_note": note,
    }


def _unknown(counts: Mapping[str, Count], non_binary: int) -> Unknown:
    unknown = counts.get(eeo1.UNKNOWN, Count())
    everyone = sum(count.applicants for count in counts.values())
    return Unknown(
        applicants=unknown.applicants,
        selected=unknown.selected,
        rate=float(unknown.rate) if unknown.applicants else None,
        share=unknown.applicants / everyone if everyone else None,
        non_binary=non_binary,
    )
