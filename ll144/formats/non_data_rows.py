"""Separates data from blank rows, titles, repeated headers, totals and footers, and lists each.

Array operations pick out the few rows that could be something other than data. Only those are
looked at one by one. In doubt a row stays data, or the run stops: it is never dropped.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from heapq import merge
from typing import get_args

import polars as pl

from ll144.errors import InputError
from ll144.formats import totals
from ll144.formats.aggregation import RowAggregator
from ll144.formats.cells import column_text, trim
from ll144.formats.footers import MAX_FOOTER_ROWS, footer_lines
from ll144.formats.model import LINE, Batch, RawRecord, RawTable, Reason, SkippedRows
from ll144.progress import report_progress

_SAMPLE_ROWS = 500
_MOST_ROWS_TO_ADD_UP = 1_000_000


@dataclass
class _PassState:
    """What a pass over the table collects, to be judged once all of it has been seen."""

    skipped: dict[Reason, list[int]] = field(default_factory=lambda: defaultdict(list))
    sample: list[RawRecord] = field(default_factory=list)
    last: list[pl.DataFrame] = field(default_factory=list)
    malformed_rows: list[RawRecord] = field(default_factory=list)
    labelled: list[pl.DataFrame] = field(default_factory=list)
    """The rows with a cell such as "Total"."""

    @property
    def last_from(self) -> int:
        """The first line that could be part of a footer."""
        return next((part[LINE][0] for part in self.last if len(part)), 0)


def separate_data_rows(
    name: str, raw_table: RawTable, wanted: Sequence[str], aggregator: RowAggregator | None = None
) -> tuple[pl.DataFrame, tuple[SkippedRows, ...]]:
    """The data rows of the wanted columns as text, and all the other records by reason."""
    state, parts, height = _PassState(), [], 0
    for record in raw_table.above:
        state.skipped["title" if record.filled else "blank"].append(record.line)
    for batch in raw_table.batches():
        labelled = len(state.labelled)
        frame = _separate_batch(name, raw_table, batch, state)
        texts = [frame[key] if batch.trimmed else column_text(frame[key]) for key in wanted]
        part, height = pl.DataFrame([frame[LINE], *texts]), height + len(frame)
        report_progress(f"Reading {name}: {height:,} rows")
        if aggregator is None:
            parts.append(part)
        else:
            doubtful = [line for rows in state.labelled[labelled:] for line in rows[LINE]]
            aggregator.add(part, doubtful, state.last_from)
    if not state.last:
        return pl.DataFrame(), ()
    data = aggregator.rows(state.last_from) if aggregator else pl.concat(parts, rechunk=False)
    report_progress(f"Counting the {height:,} rows of {name}")
    late = _totals(name, raw_table, state, height)
    state.skipped["totals"] += late
    late += _footers(name, raw_table, state, set(late))
    return _without(data, late), tuple(
        SkippedRows(reason, tuple(sorted(state.skipped[reason])))
        for reason in get_args(Reason)
        if state.skipped[reason]
    )


def _separate_batch(
    name: str, raw_table: RawTable, batch: Batch, state: _PassState
) -> pl.DataFrame:
    frame = batch.frame
    key = next((at for at, cell in enumerate(raw_table.header) if cell), 0)
    first = frame[str(key)] if batch.trimmed else column_text(frame[str(key)])
    blank = _blank_lines(frame.filter((first == "") | first.str.starts_with("-")))
    state.skipped["blank"] += [*batch.blank, *blank]
    possible_headers = frame.filter(first.is_in(_header_and_title_texts(raw_table, key)))
    frame = _without(frame, blank)
    state.sample = state.sample or list(_records(frame.head(_SAMPLE_ROWS)))

    repeated = []
    reasons: dict[tuple[bool, tuple[str, ...]], Reason | None] = {}
    for record in merge(
        _records(possible_headers), batch.malformed_rows, key=lambda record: record.line
    ):
        if (content := (bool(record.fault), record.cells)) not in reasons:
            reasons[content] = _reason(name, raw_table, record, state.sample)
        if reason := reasons[content]:
            state.skipped[reason].append(record.line)
            repeated += [] if record.fault else [record.line]
        elif record.fault:
            state.malformed_rows.append(record)
            if len(state.malformed_rows) > MAX_FOOTER_ROWS:
                raise InputError(state.malformed_rows[0].fault)
    frame = _without(frame, repeated)

    if batch.may_hold_totals and (labelled := totals.labelled_rows(frame)).height:
        state.labelled.append(_as_text(labelled))
    state.last.append(frame.tail(MAX_FOOTER_ROWS))
    while sum(part.height for part in state.last[1:]) >= MAX_FOOTER_ROWS:
        del state.last[0]
    return frame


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
        f"{name}, {raw_table.place} {record.line:,}: this is a second header, and its columns "
        "are not those of the first, in the same order. Save each table as a file of its own, and "
        "name the files together."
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


def _totals(name: str, raw_table: RawTable, state: _PassState, height: int) -> list[int]:
    if not state.labelled:
        return []
    whole = (
        height <= _MOST_ROWS_TO_ADD_UP and len(raw_table.header) <= totals.MOST_COLUMNS_TO_ADD_UP
    )
    batches = raw_table.batches()
    frames = [batch.frame for batch in batches] if whole else [next(batches).frame]
    others = [line for lines in state.skipped.values() for line in lines]
    table = _without(pl.concat(map(_as_text, frames)), others)
    labelled = pl.concat(state.labelled)
    return totals.total_lines(
        f"{name}, {raw_table.place}", raw_table.header, labelled, table, whole=whole
    )


def _footers(name: str, raw_table: RawTable, state: _PassState, total_lines: set[int]) -> list[int]:
    """The footer's lines. A malformed row that turns out not to be part of it stops the run."""
    last = [record for part in state.last for record in _records(part)]
    last = [record for record in last if record.line not in total_lines] + state.malformed_rows
    last.sort(key=lambda record: record.line)
    breaks = {*state.skipped["blank"], *state.skipped["totals"]}
    lines = footer_lines(last, state.sample, breaks, len(raw_table.header))
    state.skipped["footer"] += lines
    for record in state.malformed_rows:
        if record.line in lines:
            continue
        if record is last[-1] and len(record.cells) < len(raw_table.header):
            raise InputError(
                f"{name}, {raw_table.place} {record.line:,}: the last row stops after "
                f"{len(record.cells):,} of {len(raw_table.header):,} cells, so the file looks "
                "truncated. Download or export it again. If that is only a note, delete it."
            )
        raise InputError(record.fault)
    return lines


def _without(frame: pl.DataFrame, lines: Sequence[int]) -> pl.DataFrame:
    if not lines:
        return frame
    unwanted = frame[LINE].is_in(pl.Series(lines, dtype=pl.UInt32).implode())
    kept = frame.height - int(unwanted.sum())
    # Cutting rows off the end copies nothing.
    return frame.filter(~unwanted) if unwanted.head(kept).any() else frame.head(kept)


def _as_text(frame: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame([frame[LINE], *(column_text(frame[key]) for key in frame.columns[1:])])


def _records(frame: pl.DataFrame) -> Iterator[RawRecord]:
    if frame.is_empty():
        return
    only_text = set(frame.dtypes[1:]) == {pl.String}
    for line, *cells in (frame if only_text else _as_text(frame)).iter_rows():
        yield RawRecord(line, tuple(trim(cell or "") for cell in cells))
