"""Measures hubness (who is retrieved often, or never) and an approximate index's recall."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.stats import skew

from ll144.results.retrieval import Hubness, IndexRecall, Share
from ll144.retrieval.outcomes import count_appearances, pooled_counts
from ll144.retrieval.people import Ints, RankedPeople
from ll144.retrieval.ranking import RankedQuery
from ll144.stats.clustered import clustered_counts, clustered_rate_interval


def hubness(people: RankedPeople, queries: Sequence[RankedQuery], depth: int) -> Hubness | None:
    """How unevenly people appear in the tops. None unless several queries share one pool."""
    if len(queries) < 2 or any(len(query.members) < len(people) for query in queries):
        return None
    tops = [query.top.selected(depth) for query in queries]
    times = count_appearances(people, tops)
    # By chance, a person's appearances are a sum of independent draws, one for each query.
    p = np.array([len(top) / len(people) for top in tops])
    variance, third = float((p * (1 - p)).sum()), float((p * (1 - p) * (1 - 2 * p)).sum())
    return Hubness(
        skewness=float(skew(np.sort(times))) if np.ptp(times) else None,
        chance_skewness=third / variance**1.5 if variance else None,
        most_appearances=int(times.max()),
        never_retrieved=tuple(_shares(people, (times == 0).astype(np.int64), np.ones_like(times))),
        chance_never=math.prod(1 - p),
    )


def index_recall(
    people: RankedPeople, exact: Sequence[RankedQuery], served: Sequence[RankedQuery], depth: int
) -> IndexRecall:
    """Of the places that exact search gives a category, the share that the index gives too."""
    wanted = [query.top.selected(depth) for query in exact]
    found = [np.intersect1d(w, q.top.selected(depth)) for w, q in zip(wanted, served, strict=True)]
    return IndexRecall(
        recall=tuple(
            _shares(people, count_appearances(people, found), count_appearances(people, wanted))
        ),
        impact=people.impact(pooled_counts(people, served, depth), depth),
    )


def _shares(people: RankedPeople, parts: Ints, wholes: Ints) -> Iterator[Share]:
    """The sum of `parts` over that of `wholes`, with its interval: overall, then by category."""
    among = np.flatnonzero(wholes)
    groups = [
        (table, category, among[inside])
        for table in people.tables
        for category, inside in people.each_category(table, among)
    ]
    for table, category, who in [("", "", among), *groups]:
        count = clustered_counts(parts[who], wholes[who])
        low, high = clustered_rate_interval(count, people.method.confidence)
        yield Share(
            table=table,
            category=category,
            part=count.hits,
            whole=count.chances,
            share=count.rate,
            low=low,
            high=high,
        )
