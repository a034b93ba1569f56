"""Reads the pool and the queries as vectors, from vector files or by embedding their texts."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ll144.errors import ConfigError, InputError, counted, listed, quoted
from ll144.intake.fields import natural_order, text_field
from ll144.intake.ledger import refuse_rows
from ll144.intake.sources import Source
from ll144.labels.text import key
from ll144.retrieval.encoder import Encoder
from ll144.retrieval.input_tracker import InputTracker, not_found
from ll144.retrieval.people import Bools, Floats, RankedPeople
from ll144.retrieval.pool import (
    CANDIDATE,
    QUALIFIED,
    QUERY,
    PoolRows,
    number_field,
    people_in,
    person_fields,
    read_rows,
)
from ll144.retrieval.request import RetrievalRequest
from ll144.retrieval.vector_files import VectorFile, holds_vectors, open_vectors
from ll144.retrieval.vectors import Vectors

TEXT, LENGTH = "text", "length"


@dataclass(frozen=True)
class EmbeddedPool:
    """The pool of people, with a vector for each."""

    people: RankedPeople
    """In the order of `candidates`."""
    candidates: Vectors
    qualified: Bools | None
    lengths: Floats | None
    """Of each person's document; NaN where it is not known."""


def read_pool(
    tracker: InputTracker, request: RetrievalRequest, encoder: Encoder | None
) -> EmbeddedPool:
    """Read the table of people, and load or compute their vectors."""
    source = tracker.open(request.table)
    candidate = tracker.column(source, CANDIDATE, request.candidate)
    plan, fields = person_fields(tracker, source, request.qualified)
    length = tracker.column(source, LENGTH, request.length)
    text = (
        tracker.column(source, TEXT, request.text)
        if request.text or not request.embeddings
        else None
    )
    if not (text or request.embeddings):
        raise not_found(source.name, TEXT, source.columns)
    fields += [number_field(LENGTH, length)] if length else []
    fields += [text_field(TEXT, text)] if text else []
    rows = read_rows(tracker, source, None, candidate, fields)
    stored = (
        open_vectors(request.embeddings, request.config.input.categories)
        if request.embeddings
        else None
    )
    frame = _in_order_of(stored, rows, candidate, tracker) if stored else rows.frame
    if not candidate:
        frame = frame.with_columns((pl.int_range(pl.len()) + 1).cast(pl.String).alias(CANDIDATE))
    people, frame = people_in(tracker, replace(rows, frame=frame), plan)
    refuse_depth(request, len(people), source.name)
    tracker.record_table(rows.ledger, frame)
    if stored:
        tracker.record_file(stored.file)
        vectors = stored.vectors()
    else:
        assert encoder
        vectors = encoder.documents(
            _texts(tracker, replace(rows, frame=frame), encoder, "documents")
        )
    lengths = frame[LENGTH] if length else frame[TEXT].str.count_matches(r"\S+") if text else None
    return EmbeddedPool(
        people,
        vectors,
        frame[QUALIFIED].to_numpy() if QUALIFIED in frame.columns else None,
        None if lengths is None else lengths.cast(pl.Float64).to_numpy(),
    )


def refuse_depth(request: RetrievalRequest, pool: int, file: str) -> None:
    """Raise InputError if a requested depth is greater than the size of the pool."""
    if (depth := max(request.depths)) > pool:
        raise InputError(
            f"{file}: --depth {depth} is beyond the pool: no query has more than "
            f"{counted(pool, 'person', 'people')} to rank. Choose a depth of {pool} or less."
        )


def read_queries(
    tracker: InputTracker, request: RetrievalRequest, encoder: Encoder | None
) -> tuple[list[str], Vectors]:
    """The queries' names, in the order of the names, and their vectors."""
    assert request.queries
    if encoder and not holds_vectors(request.queries):
        names, vectors = _text_queries(tracker, tracker.open(request.queries), request, encoder)
    else:
        stored = open_vectors(request.queries, request.config.input.categories)
        tracker.record_file(stored.file)
        vectors = stored.vectors()
        column = _name_column(stored, request.query, QUERY)
        names = stored.names(column).to_list() if column else _numbers(len(vectors))
    order = np.array(sorted(range(len(names)), key=lambda at: natural_order(names[at])))
    ordered = replace(vectors, matrix=vectors.matrix[order], lengths=vectors.lengths[order])
    return [names[at] for at in order], ordered


def _text_queries(
    tracker: InputTracker, source: Source, request: RetrievalRequest, encoder: Encoder
) -> tuple[list[str], Vectors]:
    name = tracker.column(source, QUERY, request.query)
    named = request.text if request.text and source.has(request.text) else None
    if not (text := tracker.column(source, TEXT, named) or name):
        raise InputError(
            f"{source.name}: no column of queries was found among {listed(source.columns)}.\n"
            'Head the column of their texts "text", and that of their names "query".'
        )
    rows = read_rows(tracker, source, name, None, [text_field(TEXT, text)])
    tracker.record_table(rows.ledger, rows.frame)
    names = rows.frame[QUERY].to_list() if name else _numbers(len(rows.frame))
    return names, encoder.queries(_texts(tracker, rows, encoder, "queries"))


def _numbers(count: int) -> list[str]:
    return [str(number) for number in range(1, count + 1)]


def _texts(tracker: InputTracker, rows: PoolRows, encoder: Encoder, kind: str) -> list[str]:
    blank = rows.frame.filter(pl.col(TEXT).is_null())
    refuse_rows(blank, rows.source, "there is no text", "Fill it in, or delete those rows.")
    texts = rows.frame[TEXT].to_list()
    if count := encoder.count_truncated(texts):
        tracker.warn(f"cut_{kind}", count=count, limit=encoder.limit)
    return texts


def _name_column(stored: VectorFile, named: str | None, part: str) -> str | None:
    """The column that names the vectors. An index that pandas saved is not one."""
    columns = [c for c in stored.labels.columns if not c.startswith("__index_level_")]
    own = {key(column): column for column in columns}
    likely = (key(named or ""), f"{part}id", "id")
    found = next((own[one] for one in likely if one in own), None) or stored.column_for(part)
    if not found and len(columns) > 1:
        raise InputError(
            f"{stored.file.name}: any of {listed(columns)} could name the vectors. "
            f'Head the right one "{part}".'
        )
    return found or next(iter(columns), None)


def _in_order_of(
    stored: VectorFile, rows: PoolRows, candidate: str | None, tracker: InputTracker
) -> pl.DataFrame:
    """The pool's rows in the vectors' order, which avoids copying the vectors."""
    frame, pool, name = rows.frame, rows.source.name, stored.file.name
    if not (column := _name_column(stored, candidate, CANDIDATE)):
        if stored.file.rows != len(frame):
            raise InputError(
                f"{name}: has {counted(stored.file.rows, 'vector')}, and {pool} has "
                f"{counted(len(frame), 'person', 'people')}. With no IDs beside the vectors, they "
                "are matched row by row. Export both again, in the same order."
            )
        tracker.warn("matched_by_row", file=name, pool=pool)
        return frame
    if not candidate:
        raise ConfigError(
            f"{pool}: no column was found to match {quoted(column)} of {name}. "
            "Name it with --candidate COLUMN."
        )
    ids = stored.names(column).to_frame(CANDIDATE)
    unknown_ids, missing = (
        a.join(b, on=CANDIDATE, how="anti") for a, b in ((ids, frame), (frame, ids))
    )
    if len(unknown_ids) or len(missing):
        sides = "".join(
            f"  {counted(len(side), 'ID')} only in {file}: {listed(side[CANDIDATE].sort(), 5)}\n"
            for side, file in ((unknown_ids, name), (missing, pool))
            if len(side)
        )
        raise InputError(
            f"{name}: its IDs do not match those of {pool}.\n\n{sides}\n"
            "Give each person one vector, under exactly the same ID, leading zeros too."
        )
    return ids.join(frame, on=CANDIDATE, maintain_order="left")
