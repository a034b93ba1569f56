"""Runs the audit of a ranking: reads or computes each query's ranking, then analyzes each cut."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ll144 import __version__
from ll144.errors import InputError
from ll144.results.retrieval import Cut, Geometry, RetrievalResults
from ll144.retrieval.alternatives import MAX_DEPTH_FACTOR, WhatIf
from ll144.retrieval.coverage import hubness, index_recall
from ll144.retrieval.distributions import distances
from ll144.retrieval.embedded import read_pool, read_queries, refuse_depth
from ll144.retrieval.encoder import load_encoder
from ll144.retrieval.geometry import geometry
from ll144.retrieval.input_tracker import InputTracker
from ll144.retrieval.outcomes import count_appearances, curve, cut_at
from ll144.retrieval.people import RankedPeople
from ll144.retrieval.ranking import RankedQuery, Top
from ll144.retrieval.ranking_tables import read_index_results, read_lists, read_scores
from ll144.retrieval.request import RetrievalRequest
from ll144.retrieval.search import search
from ll144.retrieval.storage import ranking_method
from ll144.retrieval.twins import TwinTexts


@dataclass(frozen=True)
class _Rankings:
    source: Literal["scores", "ranks", "lists", "embeddings", "texts"]
    people: RankedPeople
    queries: Sequence[RankedQuery]
    geometry: Geometry | None = None
    served: Sequence[RankedQuery] | None = None
    """What the approximate index returned."""
    projected: Sequence[Top] | None = None

    @property
    def ordered(self) -> bool:
        """Whether the order is known. Unranked lists do not tell who is in at any other depth."""
        return self.source != "lists" or any((q.top.first > 1).any() for q in self.queries)


def run_retrieval(request: RetrievalRequest, kit: TwinTexts | None = None) -> RetrievalResults:
    """Compute every figure of a ranking's audit. `kit` is given if `request.twins` names a kit."""
    method = ranking_method(request.config.method)
    tracker = InputTracker(request.config.model_copy(update={"method": method}))
    depths = sorted(set(request.depths))
    # How far down each ranking is kept.
    reach = MAX_DEPTH_FACTOR * depths[-1]
    ranked = (
        _rankings_from_vectors(tracker, request, reach, kit)
        if request.searches
        else _rankings_from_tables(tracker, request, reach)
    )
    people, queries = ranked.people, ranked.queries
    # Past the longest list, nobody knows who would come next.
    deepest = min(reach, max(len(query.top.at) for query in queries))
    cuts = tuple(_cut(tracker, request, ranked, depth, deepest) for depth in depths)
    cosine = request.searches or request.cosine
    chances = count_appearances(people, [query.members for query in queries])
    if np.ptp(chances):
        tracker.warn("uneven_chances")
    return RetrievalResults(
        ll144_version=__version__,
        source=ranked.source,
        people=len(people),
        queries=len(queries),
        shared_people=int((chances > 1).sum()),
        unmarked=tracker.unmarked,
        method=method,
        thresholds=request.thresholds,
        account=tracker.account(),
        notices=tuple(tracker.context.warnings),
        cuts=cuts,
        curve=curve(people, queries, depths, deepest) if ranked.ordered else (),
        distances=distances(people, queries, request.thresholds, cosine=cosine),
        geometry=ranked.geometry,
    )


def _rankings_from_tables(
    tracker: InputTracker, request: RetrievalRequest, reach: int
) -> _Rankings:
    people, queries = (read_lists if request.pool else read_scores)(tracker, request, reach)
    pool = max(len(query.members) for query in queries)
    refuse_depth(request, pool, (request.pool or request.table).name)
    _refuse_short_lists(request, queries, request.table.name)
    if request.pool:
        return _Rankings("lists", people, queries)
    return _Rankings("ranks" if queries[0].scores is None else "scores", people, queries)


def _rankings_from_vectors(
    tracker: InputTracker, request: RetrievalRequest, reach: int, kit: TwinTexts | None
) -> _Rankings:
    encoder = load_encoder(request.model) if request.model else None
    pool = read_pool(tracker, request, encoder)
    names, query_vectors = read_queries(tracker, request, encoder)
    pool.candidates.require_same_dimensions(query_vectors)
    people, reach, everyone = pool.people, min(reach, len(pool.people)), np.arange(len(pool.people))
    found = search(pool.candidates, query_vectors, people, reach)
    queries = [
        RankedQuery(name, everyone, pool.qualified, top, scores)
        for name, top, scores in zip(names, found.tops, found.scores, strict=True)
    ]
    served = None
    if request.index_results:
        served = read_index_results(tracker, request, people, queries, reach)
        _refuse_short_lists(request, served, request.index_results.name)
    shape, directions = geometry(tracker, request, pool, encoder, kit)
    projected = None
    if directions is not None:
        projected = search(pool.candidates, query_vectors, people, reach, directions).tops
    source: Literal["embeddings", "texts"] = "embeddings" if request.embeddings else "texts"
    return _Rankings(source, people, queries, shape, served, projected)


def _refuse_short_lists(
    request: RetrievalRequest, queries: Sequence[RankedQuery], file: str
) -> None:
    if (depth := max(request.depths)) > (longest := max(len(query.top.at) for query in queries)):
        raise InputError(
            f"{file}: --depth {depth} is beyond the lists, of which the longest has {longest:,}. "
            f"Export longer lists, or choose a depth of {longest} or less."
        )


def _cut(
    tracker: InputTracker, request: RetrievalRequest, ranked: _Rankings, depth: int, deepest: int
) -> Cut:
    people, queries, served = ranked.people, ranked.queries, ranked.served
    if count := sum(len(query.members) <= depth for query in queries):
        tracker.warn("whole_pool", count=count, depth=depth)
    if count := sum(
        len(q.top.at) < min(depth, len(q.members)) for q in (*queries, *(served or ()))
    ):
        tracker.warn("short_lists", count=count, depth=depth)
    what_if = WhatIf(people, queries, depth, request.thresholds.target_ratio)
    alternatives = what_if.alternatives(deepest, ranked.projected) if ranked.ordered else ()
    return cut_at(people, queries, depth, request.thresholds).model_copy(
        update={
            "hubness": hubness(people, queries, depth),
            "index": index_recall(people, queries, served, depth) if served else None,
            "alternatives": tuple(alternatives),
        }
    )
