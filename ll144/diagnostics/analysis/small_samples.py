"""Computes what one changed decision would do, and what gap a sample of this size can detect."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from ll144.analysis.evidence import adjusted_tests_each, grade
from ll144.analysis.impact import reading
from ll144.analysis.power import Category, Grade, Scenario
from ll144.analysis.rates import Counts, highest, is_under, ratio, scaled_pair
from ll144.config.fields import exact
from ll144.config.method import Method
from ll144.diagnostics.analysis.ratios import compared_counts, table_counts, usual_reference
from ll144.results.impact import Evidence, ImpactTable, MeasureResult, Reading
from ll144.results.small_samples import Detection, Flip, Sensitivity, SmallSamples
from ll144.results.tally import Count
from ll144.stats.intervals import ratio_intervals

POWER = 0.8
_WEIGHT = {"side": 3, "significance": 2, "reading": 1}


class _Result(NamedTuple):
    """The part of a row that its words rest on."""

    ratio: float | None = None
    below: bool = False
    reading: Reading = "no_ratio"
    evidence: Evidence | None = None
    ci_high: float | None = None
    adjusted_against: str | None = None


def small_samples(result: MeasureResult, method: Method) -> SmallSamples:
    """One measure's sensitivity to a single decision, and its statistical power, by category."""
    rows = (row for table in result.tables for row in _kept(table, result.applicants, method))
    return SmallSamples(measure=result.measure.key, power=POWER, rows=tuple(rows))


@lru_cache(maxsize=256)
def _kept(table: ImpactTable, everyone: int, method: Method) -> tuple[Sensitivity, ...]:
    """These simulations take most of the time when the app computes an audit's results again."""
    return tuple(_rows(table, everyone, method))


def _rows(table: ImpactTable, everyone: int, method: Method) -> Iterator[Sensitivity]:
    counts = compared_counts(table)
    if (against := usual_reference(table_counts(table), method)) is None:
        return
    found, rate = flips(counts, method, table.design_effect), counts[against].rate
    # A rate above the reference's is a small category's, and more likely luck than true.
    categories = {
        category: Category(Fraction(count.applicants, everyone), float(min(count.rate, rate)))
        for category, count in counts.items()
    }
    for category, (share, _) in categories.items():
        row = Sensitivity(table=table.table, category=category, flip=found.get(category))
        if category != against:
            others = [one for name, one in categories.items() if name not in (category, against)]
            scenario = Scenario(share, categories[against], others, method, table.design_effect)
            some, strong = (_detection(scenario, one, everyone) for one in ("some", "strong"))
            row = row.model_copy(update={"against": against, **dict(some), "strong": strong})
        yield row


def _detection(scenario: Scenario, least: Grade, everyone: int) -> Detection:
    threshold, needed = scenario.method.threshold, None
    if threshold < 1:
        needed = scenario.applicants_needed(least, threshold, POWER, everyone)
    return Detection(
        detectable_ratio=scenario.detectable_ratio(least, everyone, POWER, threshold),
        size_needed=needed and scenario.size(needed),
        sample_needed=needed,
    )


def flips(counts: Counts, method: Method, design_effect: float = 1) -> dict[str, Flip]:
    """For each category, the single changed decision in the table that alters its result most.

    The design effect is held as it is, since counts do not say whose application is changed.
    """
    changed = {
        (category, step): {**counts, category: count + Count(0, step)}
        for category, count in counts.items()
        for step in (1, -1)
        if 0 <= count.selected + step <= count.applicants
    }
    before, *afters = _results([counts, *changed.values()], method, design_effect)
    found: dict[str, list[Flip]] = {}
    for (whose, step), after in zip(changed, afters, strict=True):
        for category, was in before.items():
            becomes = after.get(category, _Result())
            if changes := _changes(was, becomes):
                fields = becomes._asdict()
                flip = Flip(changes=changes, category=whose, to_selected=step > 0, **fields)
                found.setdefault(category, []).append(flip)
    return {
        category: max(each, key=lambda flip: (_WEIGHT[flip.changes], flip.category == category))
        for category, each in found.items()
    }


def _results(
    tables: Sequence[Counts], method: Method, design_effect: float
) -> Iterator[dict[str, _Result]]:
    """What `impact_tables` would say of each category, in a fraction of the time."""
    references, threshold = [highest(counts) for counts in tables], exact(method.threshold)
    pairs = [
        {c: scaled_pair(n, counts[top], design_effect) for c, n in counts.items() if c != top}
        if top
        else {}
        for counts, top in zip(tables, references, strict=True)
    ]
    distinct = list({pair for table in pairs for pair in table.values()})
    intervals = dict(zip(distinct, ratio_intervals(distinct, method.confidence), strict=True))
    tests = adjusted_tests_each([(counts, design_effect) for counts in tables], method)
    for counts, top, paired, tested in zip(tables, references, pairs, tests, strict=True):
        results = {}
        for category, count in counts.items() if top else ():
            reference, test = counts[top or ""], tested.get(category)
            high = intervals[paired[category]][1] if category in paired else None
            read = reading(count, reference, test, method)
            results[category] = _Result(
                ratio(count, reference),
                is_under(count, threshold, reference),
                read,
                None if read == "too_few" else grade(test, high, method),
                high,
                test.against if test else None,
            )
        yield results


def _changes(before: _Result, after: _Result) -> Literal["side", "significance", "reading"] | None:
    """What differs most: the side of the threshold, the evidence, or only the reading."""
    if before.below != after.below:
        return "side"
    if (before.evidence or "none") != (after.evidence or "none"):
        return "significance"
    if before.reading == after.reading:
        return None
    return "significance" if "below_significant" in (before.reading, after.reading) else "reading"
