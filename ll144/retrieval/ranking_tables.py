"""Reads rankings from tables: everyone's scores or ranks, or only the lists that were returned."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ll144.errors import InputError, counted, listed, quoted
from ll144.formats.limits import MAX_SEGMENTS
from ll144.intake.fields import Field, natural_order
from ll144.intake.ledger import places, refuse_rows
from ll144.intake.sources import Source
from ll144.retrieval.input_tracker import InputTracker, not_found
from ll144.retrieval.people import Bools, Ints, RankedPeople
from ll144.retrieval.pool import (
    CANDIDATE,
    PERSON,
    QUALIFIED,
    QUERY,
    RANK,
    SCORE,
    PoolRows,
    number_field,
    people_in,
    person_fields,
    read_rows,
    with_persons,
)
from ll144.retrieval.ranking import RankedQuery, top_of
from ll144.retrieval.request import RetrievalRequest

# Cosines that were stored with few digits may pass 1 by a little.
_LARGEST_COSINE = 1.001

Pools = Mapping[str, tuple[Ints, Bools | None]]
"""Each query's members in rising order, and which of them are qualified."""


@dataclass(frozen=True)
class _Columns:
    query: str | None
    candidate: str
    score: str | None
    rank: str | None

    @property
    def fields(self) -> list[Field]:
        named = {SCORE: self.score, RANK: self.rank}
        return [number_field(name, column) for name, column in named.items() if column]


def read_scores(
    tracker: InputTracker, request: RetrievalRequest, reach: int
) -> tuple[RankedPeople, list[RankedQuery]]:
    """Read a table with a score or a rank for everyone in each query's pool."""
    source = tracker.open(request.table)
    columns = _columns(tracker, source, request, request.candidate)
    if not columns.fields:
        raise InputError(
            f"{source.name}: no column of scores or ranks was found among "
            f"{listed(source.columns)}.\nName it with --score COLUMN or --rank COLUMN. If this "
            "is the pool, add --embeddings or --model. If it holds the returned lists, add --pool."
        )
    plan, fields = person_fields(tracker, source, request.qualified)
    rows = read_rows(tracker, source, columns.query, columns.candidate, columns.fields + fields)
    if not columns.rank and (blank := rows.frame[SCORE].null_count()):
        tracker.warn("unscored", count=blank)
        rows = replace(
            rows, frame=rows.ledger.leave_out(rows.frame, pl.col(SCORE).is_null(), "no_score")
        )
    if rows.frame[RANK if columns.rank else SCORE].count() == 0:
        column = quoted(columns.rank or columns.score or "")
        raise InputError(f"{source.name}: column {column} is blank in every row. Name another.")
    if columns.rank and (blank := rows.frame[RANK].null_count()):
        tracker.warn("unranked", count=blank)
    people, frame = people_in(tracker, rows, plan)
    tracker.record_table(rows.ledger, frame)
    return people, list(_queries(replace(rows, frame=frame), _pools(frame), people, request, reach))


def read_lists(
    tracker: InputTracker, request: RetrievalRequest, reach: int
) -> tuple[RankedPeople, list[RankedQuery]]:
    """Read the returned lists and the pool, which is shared unless it has a query column."""
    assert request.pool
    source, pool = tracker.open(request.table), tracker.open(request.pool)
    columns = _columns(tracker, source, request, request.candidate)
    shared = request.candidate if request.candidate and pool.has(request.candidate) else None
    if not (candidate := tracker.column(pool, CANDIDATE, shared)):
        raise not_found(pool.name, CANDIDATE, pool.columns)
    query = columns.query if columns.query and pool.has(columns.query) else None
    plan, fields = person_fields(tracker, pool, request.qualified)
    rows = read_rows(tracker, pool, query, candidate, fields)
    people, frame = people_in(tracker, rows, plan)
    tracker.record_table(rows.ledger, frame)
    lists, pools = _lists(tracker, source, columns, people, request), _pools(frame)
    if not query:
        _refuse_misnamed_query_column(tracker, pool, lists.frame, columns.query)
        pools = dict.fromkeys(_by_query(lists.frame), pools[""])
    else:
        tracker.warn("pool_by_query", column=query)
        _refuse_not_in_pool(lists.frame.join(frame, on=[QUERY, PERSON], how="anti"), source)
    return people, list(_queries(lists, pools, people, request, reach))


def read_index_results(
    tracker: InputTracker,
    request: RetrievalRequest,
    people: RankedPeople,
    exact: list[RankedQuery],
    reach: int,
) -> list[RankedQuery]:
    """What an approximate index returned for the same queries as `exact`."""
    assert request.index_results
    source = tracker.open(request.index_results)
    named = request.candidate if request.candidate and source.has(request.candidate) else None
    lists = _lists(tracker, source, _columns(tracker, source, request, named), people, request)
    names, wanted = list(_by_query(lists.frame)), [query.name for query in exact]
    if set(names) != set(wanted) and (names, len(wanted)) != ([""], 1):
        raise InputError(
            f"{source.name}: its queries are not those of --queries. Only here: "
            f"{listed(sorted(set(names) - set(wanted)), 5) or 'none'}. Only there: "
            f"{listed(sorted(set(wanted) - set(names)), 5) or 'none'}.\n"
            "Use the same names in both. The rows of an npy file are called 1, 2, 3 and so on."
        )
    pools = dict.fromkeys(names, (exact[0].members, None))
    return list(_queries(lists, pools, people, request, reach))


def _columns(
    tracker: InputTracker, source: Source, request: RetrievalRequest, candidate: str | None
) -> _Columns:
    named = request.query if request.query and source.has(request.query) else None
    query = tracker.column(source, QUERY, named if request.searches else request.query)
    if not (candidate := tracker.column(source, CANDIDATE, candidate)):
        raise not_found(source.name, CANDIDATE, source.columns)
    if not query:
        tracker.warn("one_query", file=source.name)
    # Whichever of the two the user names is used alone.
    score = (
        tracker.column(source, SCORE, request.score) if request.score or not request.rank else None
    )
    rank = tracker.column(source, RANK, request.rank) if request.rank or not request.score else None
    if not score and (request.lower_is_better or request.cosine):
        raise not_found(source.name, SCORE, source.columns)
    return _Columns(query, candidate, score, rank)


def _lists(
    tracker: InputTracker,
    source: Source,
    columns: _Columns,
    people: RankedPeople,
    request: RetrievalRequest,
) -> PoolRows:
    rows = read_rows(tracker, source, columns.query, columns.candidate, columns.fields)
    frame = with_persons(rows.frame, people)
    _refuse_not_in_pool(frame.filter(pl.col(PERSON).is_null()), source)
    if column := columns.rank or columns.score:
        blank = frame.filter(pl.col(RANK if columns.rank else SCORE).is_null())
        fix = "Fill it in, or delete the rows of people who were not returned."
        refuse_rows(blank, source, f"column {quoted(column)} is blank", fix)
    elif (longest := max(map(len, _by_query(frame).values()))) > min(request.depths):
        raise InputError(
            f"{source.name}: has no column of ranks or scores, so the top {min(request.depths):,} "
            f"of a list of {longest:,} is not known. The order of the rows is never taken for it.\n"
            f"Add a rank column, name one with --rank, or use --depth {longest}."
        )
    else:
        tracker.warn("unordered", file=source.name)
    tracker.record_table(rows.ledger, frame)
    return replace(rows, frame=frame)


def _refuse_misnamed_query_column(
    tracker: InputTracker, pool: Source, lists: pl.DataFrame, query: str | None
) -> None:
    """Refuse a pool that has the lists' queries under another header.

    Read as one shared pool, it would count people whom a query never saw.
    """
    if not query:
        return
    for column in (column for tier in tracker.choices(pool, QUERY) for column in tier):
        if set(pool.load_aggregated([column]).text(column)) & set(lists[QUERY]):
            raise InputError(
                f"{pool.name}: column {quoted(column)} holds the queries that the lists have "
                f"under {quoted(query)}.\nIf each query has a pool of its own, head it "
                f"{quoted(query)} too. If every query searched everyone, delete it."
            )


def _refuse_not_in_pool(rows: pl.DataFrame, source: Source) -> None:
    if len(rows):
        raise InputError(
            f"{source.name}: the candidate is not in the pool in {counted(len(rows), 'row')}: "
            f"{places(rows, source)}.\nThe IDs are {listed(rows[CANDIDATE].unique().sort(), 5)}. "
            "IDs must match exactly, leading zeros too. Correct them, or add them to the pool."
        )


def _by_query(frame: pl.DataFrame) -> dict[str, pl.DataFrame]:
    frame = frame.sort(PERSON)
    if QUERY not in frame.columns:
        return {"": frame}
    if (count := frame[QUERY].n_unique()) > MAX_SEGMENTS:
        raise InputError(
            f"There are {count:,} different queries, and the limit is {MAX_SEGMENTS:,}. "
            "Check that --query names the right column."
        )
    return {str(key[0]): part for key, part in frame.partition_by(QUERY, as_dict=True).items()}


def _pools(frame: pl.DataFrame) -> Pools:
    kept = frame.select(name for name in (QUERY, PERSON, QUALIFIED) if name in frame.columns)
    return {
        name: (part[PERSON].to_numpy(), part[QUALIFIED].to_numpy() if QUALIFIED in part else None)
        for name, part in _by_query(kept).items()
    }


def _queries(
    rows: PoolRows, pools: Pools, people: RankedPeople, request: RetrievalRequest, reach: int
) -> Iterator[RankedQuery]:
    frame = rows.frame
    if request.cosine:
        fix = "A cosine lies between -1 and 1. Leave --cosine out."
        beyond = frame.filter(pl.col(SCORE).abs() > _LARGEST_COSINE)
        refuse_rows(beyond, rows.source, "the score cannot be a cosine", fix)
    if RANK in frame.columns:
        _check_ranks(rows)
    parts = _by_query(frame.select(c for c in (QUERY, PERSON, SCORE, RANK) if c in frame.columns))
    for name in sorted(pools, key=natural_order):
        (members, qualified), part = pools[name], parts.get(name, frame.clear())
        at, scores, ranking_score = (
            np.searchsorted(members, part[PERSON]),
            None,
            np.zeros(len(part)),
        )
        if SCORE in part:
            scores = np.full(len(members), np.nan)
            scores[at] = part[SCORE].to_numpy()
            ranking_score = -scores[at] if request.lower_is_better else scores[at]
        if RANK in part:
            ranking_score = -part[RANK].to_numpy()
        ranked = ~np.isnan(ranking_score)
        # Without scores, only the whole order lets the ranks' distributions be compared.
        deep = len(members) if scores is None else reach
        top = top_of(at[ranked], ranking_score[ranked], members, people, deep)
        yield RankedQuery(name, members, qualified, top, scores)


def _check_ranks(rows: PoolRows) -> None:
    """Refuse ranks that are not places in a list, or that have gaps.

    A missing row would move everyone under it up, and some of them across the cut.
    """
    rank = pl.col(RANK)
    fix = (
        "If only the order of these numbers matters, give them as --score COLUMN, with "
        "--lower-is-better if the lowest is the best."
    )
    # A tie may have the mean of its places. Anything finer is a percentile, which runs either way.
    fractions = rows.frame.filter(rank * 2 % 1 != 0)
    refuse_rows(fractions, rows.source, "the rank is not a place in a list", fix)
    from_zero = int(rows.frame[RANK].min() == 0)
    so_far = rank.rank("max").over(QUERY) if QUERY in rows.frame.columns else rank.rank("max")
    refuse_rows(
        rows.frame.filter((rank + from_zero > so_far) | (rank < 0)),
        rows.source,
        "the rank is negative, or too large for the number of people ranked above",
        f"Export every row from the top down. {fix}",
    )
