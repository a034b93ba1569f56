"""Decides whether the vendor's warranty is met and, if not, by when each side must act."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from ll144.config.method import Method
from ll144.config.model import Config
from ll144.config.warranty import Warranty
from ll144.results.impact import Measure
from ll144.results.tally import RepeatApplicants, Tally
from ll144.results.warranty import (
    Comparison,
    Coverage,
    Parties,
    Population,
    ReviewItem,
    UntestedItem,
    Verdict,
    WarrantyCounts,
    WarrantyResult,
)
from ll144.warranty.analysis.clause_scope import (
    check_names,
    covered_measures,
    covered_slices,
    covered_tables,
)
from ll144.warranty.analysis.deadlines import open_deadlines
from ll144.warranty.analysis.fair_tool import Parts, fair_tool
from ll144.warranty.analysis.group_verdicts import baselines, compare, overall_outcome
from ll144.warranty.analysis.over_time import across_periods, coverage, later_days, retest
from ll144.warranty.contract.conflicts import clause_conflicts, counts_differ, quoted_terms


def counted_verdict(config: Config, terms: Warranty, counts: WarrantyCounts) -> WarrantyResult:
    """The complete verdict on the buyer's own data: as a whole or by period, and any re-test."""

    def is_breached(quoted: Warranty) -> bool:
        own = counts.as_quoted if counts_differ(terms, quoted) else counts
        return own is not None and _counted(config, quoted, own).outcome == "breached"

    found = _counted(config, terms, counts)
    return complete_verdict(config, terms, found, counts.population, is_breached)


def _counted(config: Config, terms: Warranty, counts: WarrantyCounts) -> Verdict:
    method = config.method
    parts = (*counts.periods, *filter(None, [counts.retest, counts.later]))
    days = [day for part in parts for day in (part.first_date, part.last_date) if day]
    days += filter(None, (counts.population.first_date, counts.population.last_date))
    data = min(days, default=date.min), max(days, default=date.min)
    # On each of these days the data was in hand, unless more has been added since.
    in_hand = (config.data.pulled_on, terms.found_on, config.audit.date)
    as_of = min((day for day in in_hand if day and day >= data[1]), default=None)
    if counts.periods:
        coverages = [coverage(part, data, as_of) for part in counts.periods]
        found = _by_period(terms, counts, coverages, method)
    else:
        found = verdict(terms, counts.tally, method, counts.across_segments)
    if part := counts.retest:
        tested = _tested(terms, part.tally, method, part.across_segments, counts.tally)
        again = retest(part, coverage(part, data, as_of), tested.comparisons, found)
        after = list(tested.comparisons)
        if (part := counts.later) and part.people:
            tested = _tested(terms, part.tally, method, part.across_segments, counts.tally)
            later = later_days(part, coverage(part, data, as_of), tested.comparisons)
            again = again.model_copy(update={"later": later, "rows_after": part.rows_after})
            after += tested.comparisons
        # Without periods, the days after the cure are in no other test.
        is_under = not terms.period and overall_outcome(after) == "breached"
        hides_breach = is_under and found.outcome == "met"
        outcome = "not_testable" if hides_breach else found.outcome
        found = found.model_copy(update={"retest": again, "outcome": outcome})
    return found


class _Tested(NamedTuple):
    comparisons: Sequence[Comparison] = ()
    untested: Sequence[UntestedItem] = ()
    parts: Parts = ()


def _tested(
    terms: Warranty,
    tally: Tally,
    method: Method,
    across_segments: Mapping[Measure, RepeatApplicants],
    whole: Tally | None = None,
) -> _Tested:
    """The comparisons in `tally`. One period may lack a class or a stage that `whole` has."""
    if not tally.slices:
        return _Tested()
    named = whole if whole and whole.slices else tally
    every = list(dict.fromkeys(part.measure for part in named.slices))
    attributes = dict.fromkeys(name for part in named.slices for name in part.attributes)
    check_names(terms, every, [*named.tables, *attributes])
    measures = covered_measures(terms, every)
    tables, lacking = covered_tables(terms, [*named.tables, *attributes])
    slices, empty = covered_slices(terms, measures, tally.slices, across_segments)
    parts = [(part, baselines(terms, part, tables, method)) for part in slices]
    comparisons = [compare(terms, part, base, method) for part, bases in parts for base in bases]
    return _Tested(comparisons, (*lacking, *empty), parts)


def verdict(
    terms: Warranty,
    tally: Tally,
    method: Method,
    across_segments: Mapping[Measure, RepeatApplicants] | None = None,
) -> Verdict:
    """Tests `tally`, which counts the people of the clause's baseline, against `terms`."""
    comparisons, untested, parts = _tested(terms, tally, method, across_segments or {})
    outcome = overall_outcome(comparisons)
    return Verdict(
        outcome=outcome,
        comparisons=tuple(comparisons),
        untested=tuple(untested),
        fair_tool=None if outcome == "not_testable" else fair_tool(terms, [parts], method),
    )


def _by_period(
    terms: Warranty, counts: WarrantyCounts, coverages: Sequence[Coverage], method: Method
) -> Verdict:
    tested = [
        _tested(terms, part.tally, method, part.across_segments, counts.tally)
        for part in counts.periods
    ]
    outcome, comparisons, periods = across_periods(
        terms, counts.periods, coverages, [one.comparisons for one in tested]
    )
    everywhere = _tested(terms, counts.tally, method, counts.across_segments).untested
    somewhere = (
        item.model_copy(update={"period": part.start})
        for part, one in zip(counts.periods, tested, strict=True)
        for item in one.untested
        if item not in everywhere
    )
    drawn = [
        () if period.coverage == "unfinished" else one.parts
        for period, one in zip(periods, tested, strict=True)
    ]
    return Verdict(
        outcome=outcome,
        comparisons=tuple(comparisons),
        untested=(*everywhere, *somewhere),
        fair_tool=None if outcome == "not_testable" else fair_tool(terms, drawn, method),
        periods=tuple(periods),
    )


def complete_verdict(
    config: Config,
    terms: Warranty,
    found: Verdict,
    population: Population | None,
    is_breached: Callable[[Warranty], bool] | None = None,
) -> WarrantyResult:
    """Completes a verdict with the parties, the deadlines and the contract review.

    `population` is None for a verdict on a published audit. `is_breached` tests the same figures
    against other terms, so that a breach stands where the quoted clause would give one too.
    """
    indicative = population is None and (terms.over_time or not terms.names_published_audit)
    if conflicts := tuple(clause_conflicts(terms, population)):
        quoted = quoted_terms(terms, population) if found.outcome == "breached" else None
        outcome = "breached" if quoted and is_breached and is_breached(quoted) else "not_testable"
        found = found.model_copy(update={"outcome": outcome, "retest": None})
    actionable = found.outcome == "breached" and terms.contract.warranty != "absent"
    return WarrantyResult(
        **dict(found),
        source="data" if population else "published",
        indicative=indicative,
        terms=terms,
        parties=Parties(
            buyer=config.audit.employer,
            vendor=config.tool.vendor,
            tool=config.tool.name,
        ),
        as_of=terms.found_on or config.audit.date,
        synthetic=config.data.synthetic,
        population=population,
        deadlines=open_deadlines(terms, found, config.audit.date)
        if actionable and not indicative
        else None,
        review=tuple(review(terms)),
        conflicts=conflicts,
    )


def review(terms: Warranty) -> Iterator[ReviewItem]:
    """Each contract checklist item, its answer, and whether that leaves the buyer exposed."""
    answers = dict(terms.contract)
    if terms.clause or terms.text:
        answers["warranty"] = "present"
    for item, answer in answers.items():
        wanting = answer == ("present" if item == "carve_outs" else "absent")
        yield ReviewItem(item=item, answer=answer, wanting=wanting)
