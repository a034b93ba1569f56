"""Compares the categories' whole score distributions, independently of any cut."""

from collections.abc import Iterator, Sequence

import numpy as np

from ll144.config.retrieval import Thresholds
from ll144.results.retrieval import Distance
from ll144.retrieval.people import Floats, Ints, RankedPeople
from ll144.retrieval.ranking import RankedQuery
from ll144.stats.score_distance import score_distance


def distances(
    people: RankedPeople, queries: Sequence[RankedQuery], thresholds: Thresholds, *, cosine: bool
) -> tuple[Distance, ...]:
    """The distances between categories: pooled, on each person's mean, and then for each query.

    There are none unless everyone has a score, or everyone a rank: the returned lists alone say
    nothing about the rest.
    """
    scored = all(q.scores is not None and not np.isnan(q.scores).any() for q in queries)
    if not scored and any(len(query.top.at) < len(query.members) for query in queries):
        return ()

    cosine = cosine and scored

    def compared(segment: str, members: Ints, values: Floats) -> Iterator[Distance]:
        for table, category, against, own, other in _samples(people, members, values):
            ks, p, wasserstein = score_distance(own, other)
            yield Distance(
                segment=segment,
                table=table,
                category=category,
                against=against,
                ks=ks,
                ks_p=p,
                ks_flag=p < thresholds.p_value,
                wasserstein=wasserstein if scored else None,
                wasserstein_flag=wasserstein > thresholds.wasserstein if cosine else None,
            )

    sums, times = np.zeros(len(people)), np.zeros(len(people))
    each: list[Distance] = []
    for query in queries:
        values = query.scores if scored and query.scores is not None else _percentiles(query)
        sums[query.members] += values
        times[query.members] += 1
        each += compared(query.name, query.members, values) if query.name else ()
    return (*compared("", np.arange(len(people)), sums / times), *each)


def _percentiles(query: RankedQuery) -> Floats:
    """Ranks on a scale that pools of different sizes share."""
    top, values = query.top, np.empty(len(query.members))
    values[top.at] = 1 - (top.first + top.last - 1) / (2 * len(values))
    return values


def _samples(
    people: RankedPeople, members: Ints, values: Floats
) -> Iterator[tuple[str, str, str, Floats, Floats]]:
    """Each category's values with those of the largest, a reference that the scores cannot sway."""
    order = values.argsort()
    members, values = members[order], values[order]
    for table in people.tables:
        samples = {key: values[inside] for key, inside in people.each_category(table, members)}
        largest = max(samples, key=lambda key: len(samples[key]), default="")
        for category, sample in samples.items():
            if category != largest:
                yield table, category, largest, sample, samples[largest]
