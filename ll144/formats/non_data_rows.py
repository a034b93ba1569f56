"""Separates data from blank rows, titles, repeated headers, totals and footers, and lists each.

Array operations pick out the few rows that could be something other than data. Only those are
looked at one by one. In doubt a row stays data, or the run stops: it is never dropped.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from heapq import merge
from itertools import chain
from typing import get_args

import polars as pl

from ll144.errors import InputError, advice
from ll144.formats import totals
from ll144.formats.aggregation import RowAggregator
from ll144.formats.cells import column_text
from ll144.formats.footers import MAX_FOOTER_ROWS
from ll144.formats.late_rows import settle_rows
from ll144.formats.model import LINE, Batch, RawRecord, RawTable, Reason, SkippedRows
from ll144.formats.pass_state import PassState, as_records, as_text, only_lines, without_lines
from ll144.formats.row_questions import RowDoubts
from ll144.formats.summary_rows import sparse_rows
from ll144.progress import report_progress

_SAMPLE_ROWS = 500


def separate_data_rows(
    name: str,
    raw_table: RawTable,
    wanted: Sequence[str],
    aggregator: RowAggregator | None = None,
    *,
    without_hidden: bool = False,
) -> tuple[pl.DataFrame, tuple[SkippedRows, ...], RowDoubts]:
    """The data rows of the wanted columns as text, the other records by reason, and any doubts."""
    state, parts = PassState(notes=list(raw_table.above)), []
    for record in raw_table.above:
        state.skipped["title" if record.filled else "blank"].append(record.line)
    with raw_table.reading(unparsed=True) as coming:
        first_rows, batches = _first_rows(coming)
        state.sparse = sparse_rows(raw_table.header, first_rows)
        for batch in batches:
            searched = state.sparse.searched_columns(may_hold_totals=batch.may_hold_totals)
            batch = batch.with_columns({*wanted, *map(str, (_key_column(raw_table), *searched))})
            labelled = len(state.labelled)
            frame = _separate_batch(name, raw_table, batch, state)
            texts = [frame[key] if batch.trimmed else column_text(frame[key]) for key in wanted]
            part = pl.DataFrame([frame[LINE], *texts])
            state.height += len(frame)
            report_progress(f"Reading {name}: {state.height:,} rows")
            doubtful = state.sparse.gather(frame, batch)
            if aggregator is None:
                parts.append(part)
            else:
                doubtful += [line for rows in state.labelled[labelled:] for line in rows[LINE]]
                doubtful += raw_table.hidden if without_hidden else ()
                aggregator.add(part, doubtful, state.last_from)
    if not state.last:
        return pl.DataFrame(), (), RowDoubts()
    data = aggregator.rows() if aggregator else pl.concat(parts, rechunk=False)
    report_progress(f"Checking the rows of {name}")
    late, doubts = settle_rows(name, raw_table, state)
    if without_hidden:
        state.skipped["hidden"] += doubts.hidden
        late += doubts.hidden
    skipped = tuple(
        SkippedRows(reason, tuple(sorted(state.skipped[reason])))
        for reason in get_args(Reason)
        if state.skipped[reason]
    )
    return without_lines(data, late), skipped, doubts


def _first_rows(batches: Iterator[Batch]) -> tuple[list[RawRecord], Iterator[Batch]]:
    """The first rows, however the batches divide them, and all of the batches still."""
    rows: list[RawRecord] = []
    taken: deque[Batch] = deque()
    for batch in batches:
        taken.append(batch)
        rows += as_records(batch.whole(batch.frame.head(_SAMPLE_ROWS - len(rows))))
        if len(rows) == _SAMPLE_ROWS or len(taken) == _SAMPLE_ROWS:
            break
    again = (taken.popleft() for _ in range(len(taken)))
    return [row for row in rows if row.filled], chain(again, batches)


def _separate_batch(name: str, raw_table: RawTable, batch: Batch, state: PassState) -> pl.DataFrame:
    frame = batch.frame
    key = _key_column(raw_table)
    first = frame[str(key)] if batch.trimmed else column_text(frame[str(key)])
    blank = _blank_lines(frame.filter((first == "") | first.str.starts_with("-")))
    if blank and batch.unparsed:
        blank = _blank_lines(batch.whole(only_lines(frame, blank)))
    state.skipped["blank"] += [*batch.blank, *blank]
    possible_headers = batch.whole(
        frame.filter(first.is_in(_header_and_title_texts(raw_table, key)))
    )
    frame = without_lines(frame, blank)
    state.sample = state.sample or list(as_records(batch.whole(frame.head(_SAMPLE_ROWS))))

    repeated = []
    reasons: dict[tuple[bool, tuple[str, ...]], Reason | None] = {}
    for record in merge(
        as_records(possible_headers), batch.malformed_rows, key=lambda record: record.line
    ):
        if (content := (bool(record.fault), record.cells)) not in reasons:
            reasons[content] = _reason(name, raw_table, record, state.sample)
        if reason := reasons[content]:
            state.skipped[reason].append(record.line)
            state.notes += [record] if reason == "totals" else []
            repeated += [] if record.fault else [record.line]
        elif record.fault:
            state.malformed_rows.append(record)
            if len(state.malformed_rows) > MAX_FOOTER_ROWS:
                raise InputError(state.malformed_rows[0].fault)
    frame = without_lines(frame, repeated)

    if batch.may_hold_totals:
        hinted = batch.whole(frame if batch.hinted is None else only_lines(frame, batch.hinted))
        if hinted.height and (labelled := totals.labelled_rows(hinted)).height:
            state.labelled.append(as_text(labelled))
    state.last.append(batch.whole(frame.tail(MAX_FOOTER_ROWS)))
    while sum(part.height for part in state.last[1:]) >= MAX_FOOTER_ROWS:
        del state.last[0]
    return frame


def _key_column(raw_table: RawTable) -> int:
    """The first column with a name. It shows which rows may be blank, a header or a title."""
    return next((at for at, cell in enumerate(raw_table.header) if cell), 0)


def _header_and_title_texts(raw_table: RawTable, key: int) -> list[str]:
    """What the column at position `key` would hold in a repeated header or title."""
    titles = [record.cells[key] for record in raw_table.above if len(record.cells) > key]
    words = {cell for cell in (*raw_table.header, *titles) if cell}
    return list(
        {form for word in words for form in (word, word.lower(), word.upper(), word.title())}
    )


def _blank_lines(frame: pl.DataFrame) -> list[int]:
    """Rows with nothing in them but dashes, such as the rule that SQL tools put under a header."""
    for key in frame.columns[1:]:
        if frame.is_empty():
            break
        frame = frame.filter(column_text(frame[key]).str.strip_chars("-") == "")
    return frame[LINE].to_list()


def _reason(
    name: str, raw_table: RawTable, record: RawRecord, sample: Sequence[RawRecord]
) -> Reason | None:
    """Why a record is not data, or None if it may be. A second, different header is an error."""
    cells = record.cells[: record.extent]
    if not cells:
        return "blank"
    if record.fault and totals.is_short_total(record):
        return "totals"
    is_title = any(cells == title.cells[: title.extent] for title in raw_table.above)
    names = {cell.casefold() for cell in raw_table.header if cell}
    shared = len(names & {cell.casefold() for cell in cells})
    is_header = shared > 1 and shared * 2 > len(names)
    if not (is_title or is_header) or _holds_values(record, sample):
        return None
    if is_title:
        return "title"
    header = RawRecord(0, raw_table.header)
    if [c.casefold() for c in cells] == [c.casefold() for c in header.cells[: header.extent]]:
        return "repeated_header"
    raise InputError(
        f"{name}, {raw_table.place} {record.line:,}: this is a second header, and its columns are "
        "not those of the first, in the same order. Save each table as a file of its own, and "
        + advice(terminal="name the files together.", app="add them all on the Files page.")
    )


def _holds_values(record: RawRecord, sample: Sequence[RawRecord]) -> bool:
    """Whether a row that reads like a header or title shares only some cells with a sample row.

    Under the header "Hispanic,Selected", a row can say "Hispanic,Selected" and be a person.
    """
    ours = [cell.casefold() for cell in record.cells]
    return any(
        any(same) and not all(same)
        for other in sample
        if (same := [a == b.casefold() for a, b in zip(ours, other.cells, strict=False) if a])
    )
