"""Computes whom a top-k cut selects, and its impact ratios, for each query and pooled.

The rule for pooling: a person counts once, and is selected if any query has them in its top.
So the tests see as many observations as there are people, however alike the queries are. With
many queries nearly everyone gets in somewhere, so the places held are compared as well, with
intervals that take the person as the unit.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ll144 import law
from ll144.config.retrieval import Thresholds
from ll144.results.impact import ImpactTable, MeasureResult
from ll144.results.retrieval import Cut, GroupCount, Outcome, TopPlaces
from ll144.retrieval.people import Floats, Ints, RankedPeople
from ll144.retrieval.ranking import RankedQuery
from ll144.stats.clustered import clustered_counts, clustered_ratio_interval

_CURVE_STEPS = (1, 2, 5)
_SHALLOWEST = 10


@dataclass(frozen=True)
class _Places:
    """The places that a cut fills: who holds each, with its rank and its weight."""

    holders: Ints
    ranks: Floats
    weights: Floats
    earned: dict[str, Floats]
    """For each table, the weight that each category's share of the pool would earn."""
    beyond_depth: int


def count_appearances(people: RankedPeople, lists: Sequence[Ints]) -> Ints:
    """For each person, the number of `lists` that they appear in."""
    times = np.zeros(len(people), np.int64)
    for one in lists:
        times[one] += 1
    return times


def pooled_counts(
    people: RankedPeople, queries: Sequence[RankedQuery], depth: int
) -> tuple[GroupCount, ...]:
    """The counts by group, where a person is selected if any query has them in its top."""
    selected = np.unique(np.concatenate([query.top.selected(depth) for query in queries]))
    return people.count(np.arange(len(people)), selected)


def cut_at(
    people: RankedPeople, queries: Sequence[RankedQuery], depth: int, thresholds: Thresholds
) -> Cut:
    """The results of cutting every query's ranking at `depth`."""
    places = [_places(people, query, depth) for query in queries]
    each = tuple(
        _outcome(people, [query], one, depth, query.name, thresholds)
        for query, one in zip(queries, places, strict=True)
        if query.name
    )
    every = _Places(
        np.concatenate([one.holders for one in places]),
        np.concatenate([one.ranks for one in places]),
        np.concatenate([one.weights for one in places]),
        {table: np.sum([one.earned[table] for one in places], axis=0) for table in people.tables},
        sum(one.beyond_depth for one in places),
    )
    pooled = _outcome(people, queries, every, depth, "", thresholds)
    qualified = pooled.qualified_counts
    return Cut(
        depth=depth,
        pooled=pooled,
        queries=each,
        significant_queries=sum(outcome.impact.significant for outcome in each),
        by_chance=people.method.alpha * len(each),
        without_ties=_without_ties(people, queries, depth) if every.beyond_depth else None,
        qualified=None if qualified is None else people.impact(qualified, depth),
    )


def curve(
    people: RankedPeople, queries: Sequence[RankedQuery], depths: Sequence[int], deepest: int
) -> tuple[MeasureResult, ...]:
    """The pooled tables at `depths`, and at round depths on either side of them."""
    shallowest = min(*depths, max(_SHALLOWEST, min(depths) // 10))
    round_depths = (step * 10**power for power in range(10) for step in _CURVE_STEPS)
    every = {*depths, *(depth for depth in round_depths if shallowest <= depth <= deepest)}
    return tuple(people.impact(pooled_counts(people, queries, d), d) for d in sorted(every))


def _without_ties(
    people: RankedPeople, queries: Sequence[RankedQuery], depth: int
) -> MeasureResult:
    """The pooled tables if those in a tie that crosses the cut are not selected."""
    sure = np.unique(np.concatenate([q.top.people[q.top.last <= depth] for q in queries]))
    return people.impact(people.count(np.arange(len(people)), sure), depth)


def _places(people: RankedPeople, query: RankedQuery, depth: int) -> _Places:
    top, size, weights = query.top, query.top.size(depth), query.top.weights(depth)
    each = weights.sum() / len(query.members)
    earned = {table: people.sums(table, query.members) * each for table in people.tables}
    ranks = (top.first[:size] + top.last[:size]) / 2
    return _Places(top.people[:size], ranks, weights, earned, max(0, size - depth))


def _outcome(
    people: RankedPeople,
    queries: Sequence[RankedQuery],
    places: _Places,
    depth: int,
    segment: str,
    thresholds: Thresholds,
) -> Outcome:
    chances = count_appearances(people, [query.members for query in queries])
    counts = people.count(np.flatnonzero(chances), np.unique(places.holders))
    impact = people.impact(counts, depth, segment)
    return Outcome(
        impact=impact,
        counts=counts,
        qualified_counts=_qualified_counts(people, queries, depth),
        standings=tuple(
            standing
            for table in impact.tables
            for standing in _standings(people, table, places, chances, thresholds)
        ),
        beyond_depth=places.beyond_depth,
    )


def _qualified_counts(
    people: RankedPeople, queries: Sequence[RankedQuery], depth: int
) -> tuple[GroupCount, ...] | None:
    """Those qualified for some query, and those of them in the top of such a query."""
    pools, tops = [], []
    for query in queries:
        if query.qualified is None:
            return None
        at = query.top.at[: query.top.size(depth)]
        pools.append(query.members[query.qualified])
        tops.append(query.members[at[query.qualified[at]]])
    return people.count(
        *(np.flatnonzero(count_appearances(people, lists)) for lists in (pools, tops))
    )


def _standings(
    people: RankedPeople,
    impact: ImpactTable,
    places: _Places,
    chances: Ints,
    thresholds: Thresholds,
) -> Iterator[TopPlaces]:
    """Each category's places, mean rank, exposure and NDCG parity within the top."""
    table, holders = impact.table, places.holders
    rows = {row.category: row for row in impact.rows if row.applicants}
    index = {category: law.TABLES[table].index(category) for category in rows}
    held, ranks, gains = (
        people.sums(table, holders, w) for w in (None, places.ranks, places.weights)
    )
    earned = places.earned[table]
    ndcg = {c: gains[at] / earned[at] if earned[at] else 0.0 for c, at in index.items()}
    best = max(ndcg.values(), default=0) if impact.reference else 0
    if chances.max() > 1:
        ratios = _place_ratios(people, table, holders, chances) if impact.reference else {}
        offered = people.sums(table, np.arange(len(people)), chances.astype(np.float64))
    else:
        ratios = {c: (row.impact_ratio, row.ci_low, row.ci_high) for c, row in rows.items()}
        offered = np.array([row.applicants for row in impact.rows], np.float64)
    for category, row in rows.items():
        at = index[category]
        ratio, low, high = ratios.get(category, (None, None, None))
        yield TopPlaces(
            table=table,
            category=category,
            people=row.applicants,
            places=int(held[at]),
            place_ratio=ratio,
            place_low=low,
            place_high=high,
            mean_rank=ranks[at] / held[at] if held[at] else None,
            exposure=gains[at] / offered[at],
            ndcg_parity=ndcg[category] / best if best else None,
            fisher_p=row.fisher_p,
            fisher_flag=row.fisher_p is not None and row.fisher_p < thresholds.p_value,
        )


def _place_ratios(
    people: RankedPeople, table: str, holders: Ints, chances: Ints
) -> dict[str, tuple[float | None, float | None, float | None]]:
    """Each category's rate of places over the highest, with an interval clustered by person."""
    hits = np.bincount(holders, minlength=len(people))
    # A small category may by luck have nobody who is returned again and again.
    least = clustered_counts(hits, chances).design_effect
    counts = {
        category: clustered_counts(hits[inside], chances[inside], least)
        for category, inside in people.each_category(table, np.arange(len(people)))
    }
    reference = max(counts.values(), key=lambda count: (count.rate, count.chances))
    ratios: dict[str, tuple[float | None, float | None, float | None]] = {}
    for category, count in counts.items():
        interval = clustered_ratio_interval(count, reference, people.method.confidence)
        low, high = interval if interval and count is not reference else (None, None)
        ratios[category] = (
            count.hits * reference.chances / (count.chances * reference.hits),
            low,
            high,
        )
    return ratios
