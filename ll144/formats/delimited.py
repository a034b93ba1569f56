"""Reads CSV, TSV and other delimited text, a block at a time."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from heapq import merge
from itertools import chain

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ll144.errors import InputError, counted
from ll144.formats import dialect, records, spaced
from ll144.formats.bitmaps import Positions
from ll144.formats.cache import KeyedBatches
from ll144.formats.cells import PADDING, check_width, field_too_long, trim
from ll144.formats.encoding import encoding_name, text_blocks
from ll144.formats.header import find_header
from ll144.formats.json_records import refuse_fenced_json
from ll144.formats.limits import MAX_FIELD_LENGTH, MAX_RECORD_BYTES
from ll144.formats.model import LINE, Batch, RawRecord, RawTable, ReadOptions
from ll144.formats.prefetch import prefetch
from ll144.formats.source import ByteSource
from ll144.formats.totals import hints

_JSON_RECORD = re.compile(r'\[?\s*\{\s*"[^"]*"\s*:')
_JSON_OVER_LINES = re.compile(r'(?:[^\n"]*\n){1,5}?(?=(?:\[\s*)?\{\s*\n\s*"[^"]*"\s*:)')
_ROW_NAME = re.compile(r"\d+(\.\d+)?")
_FOOTER_BYTES = 10_000
WIDE_FROM_COLUMNS = 12
"""From here on, it pays to parse only the columns that are needed."""
_QUOTE_FIX = (
    'A cell that holds a quote must stand in quotes, with its own quote doubled: "5\'11"" tall". '
    "Fix that line, or export the data again."
)


@dataclass(frozen=True)
class _Layout:
    name: str
    separator: str
    first_line: int
    """The line after the header."""
    width: int
    """Fields in a row, with any empty ones that trailing separators make."""
    columns: int
    spaced: bool
    """Whether the file has runs of spaces where `separator` is read."""


@dataclass(frozen=True, eq=False)
class _UnparsedText:
    """Records that are known to fit the header."""

    data: bytes
    ends: Positions
    """The position after each record."""
    lines: Positions
    layout: _Layout

    def columns(self, keys: Collection[str] | None) -> pl.DataFrame:
        wanted = range(self.layout.columns) if keys is None else sorted(set(map(int, keys)))
        return _parse(self.data, self.lines, self.layout, wanted)

    def rows(self, lines: pl.Series) -> pl.DataFrame:
        return self.only(np.searchsorted(self.lines, lines.to_numpy())).columns(None)

    def overflowing(self) -> NDArray[np.bool_]:
        """Which records have a value past the last column, among the trailing separators."""
        if not (spare := range(self.layout.columns, self.layout.width)):
            return np.zeros(len(self.lines), bool)
        filled = pl.any_horizontal(pl.exclude(LINE).str.strip_chars(PADDING) != "")
        cells = _parse(self.data, self.lines, self.layout, spare)
        return cells.select(filled).to_series().to_numpy()

    def only(self, indices: Positions) -> "_UnparsedText":
        starts, ends = np.where(indices, self.ends[indices - 1], 0), self.ends[indices]
        # Neighbors are copied as one piece.
        cuts = np.flatnonzero(starts[1:] != ends[:-1])
        pieces = zip((*starts[:1], *starts[cuts + 1]), (*ends[cuts], *ends[-1:]), strict=True)
        data = b"".join(self.data[start:end] for start, end in pieces)
        return _UnparsedText(data, np.cumsum(ends - starts), self.lines[indices], self.layout)


def read_delimited(source: ByteSource, codec: str, options: ReadOptions) -> RawTable:
    step = ("delimited", codec, options.separator, options.header_line)
    return source.cache.remember_for(step, options, partial(_open, source, codec))


def _open(source: ByteSource, codec: str, options: ReadOptions) -> RawTable:
    text = _opening_text(source, codec)
    refuse_fenced_json(source.name, text)
    if above_json := _JSON_OVER_LINES.match(text):
        raise _json_after_text(source.name, above_json[0].count("\n") + 1)
    if is_spaced := dialect.is_spaced(text, options):
        text = spaced.with_tabs(text.encode()).decode()
    separator = "\t" if is_spaced else dialect.find_separator(source.name, text, options)
    head = dialect.head_records(text, separator, options)
    check_width(source.name, max((len(record.cells) for record in head), default=0))
    header = find_header(source.name, "line", head, options)
    if _JSON_RECORD.match(header.filled[0]):
        raise _json_after_text(source.name, header.line)
    below = [record for record in head if record.line > header.line]
    if _has_row_names(source.name, text, header, below):
        header = replace(header, cells=("", *header.cells))
    layout = _Layout(
        source.name,
        separator,
        _line_after(text, header, separator),
        _width(header, below),
        _columns(header, below),
        is_spaced,
    )
    titles = {record.line: record for record in head if record.line < header.line}
    above = tuple(
        titles.get(line, RawRecord(line, ())) for line in _lines_above(text, header, separator)
    )
    words = ["TSV" if separator == "\t" else "CSV", encoding_name(codec)]
    if is_spaced:
        words = ["text", encoding_name(codec), "separated by spaces"]
    elif separator not in ",\t":
        words.append(dialect.SEPARATORS.get(separator, f"separated by {separator!r}"))
    if header.line > 1:
        words.append(f"header on line {header.line:,}")
    cache = source.cache.within(codec, layout).for_rows(source.size)

    def parse() -> Iterator[Batch]:
        return prefetch(_batches(text_blocks(source, codec), layout, lazily=False))

    def scan() -> Iterator[Batch]:
        return prefetch(_batches(text_blocks(source, codec), layout, lazily=True))

    # The cache keeps every column, for whichever are wanted next.
    is_wide = layout.columns >= WIDE_FROM_COLUMNS and not cache.store

    return RawTable(
        ", ".join(words),
        "line",
        header.cells[: layout.columns],
        KeyedBatches(partial(cache.batches, parse), cache, scan if is_wide else None),
        above,
        separator=separator,
    )


def _opening_text(source: ByteSource, codec: str) -> str:
    data = b""
    for block in text_blocks(source, codec):
        data += block
        if data.count(b"\n") > 1000 or len(data) > MAX_RECORD_BYTES:
            break
    if b"\n" not in data and data:
        raise _record_too_long(source.name, 1)
    return data[: data.rfind(b"\n") + 1].decode()


def _record_starts(text: str, separator: str) -> Iterator[int]:
    """The line on which each record starts, then the line after the last."""
    yield from (record.line for record in dialect.loose_records(text, separator))
    yield text.count("\n") + 1


def _line_after(text: str, header: RawRecord, separator: str) -> int:
    return next(line for line in _record_starts(text, separator) if line > header.line)


def _lines_above(text: str, header: RawRecord, separator: str) -> Iterator[int]:
    for line in _record_starts(text, separator):
        if line >= header.line:
            return
        if line > 1 or not dialect.declares_separator(text):
            yield line


def _has_row_names(name: str, text: str, header: RawRecord, below: Sequence[RawRecord]) -> bool:
    """Whether each row starts with a name that has no header, as R's write.table gives it.

    The unnamed cell could as well be the last, or half of a number. So only R's own form is read:
    a quoted header, and distinct numbers in quotes. Any other is refused, if the cell is in use.
    """
    width = len(header.cells)
    if len(below) < 2 or header.extent < width or {len(x.cells) for x in below} != {width + 1}:
        return False
    if not (filled := sum(row.extent > width for row in below)):
        return False
    lines, names = text.split("\n"), {row.cells[0] for row in below}
    in_quotes = all(lines[row.line - 1].startswith('"') for row in (header, *below))
    if in_quotes and len(names) == len(below) and all(map(_ROW_NAME.fullmatch, names)):
        return True
    if filled * 2 <= len(below):
        return False
    raise InputError(
        f"{name}, line {header.line:,}: the header has {counted(width, 'cell')}, and the rows "
        f"under it each have {width + 1:,}. If the rows start with a number or a name of their "
        "own, as R writes them, add a name for that column at the start of the header. If another "
        "column lacks its name, add that. If a cell in each row holds the separator, as 3,5 may, "
        "export the data again with quotes."
    )


def _width(header: RawRecord, below: Sequence[RawRecord]) -> int:
    """The fields in a row: as in the header, unless most rows differ in trailing separators."""
    widths = Counter(len(row.cells) for row in below if len(row.cells) >= header.extent)
    if not widths or widths[len(header.cells)] * 2 >= widths.total():
        return len(header.cells)
    return widths.most_common(1)[0][0]


def _columns(header: RawRecord, below: Sequence[RawRecord]) -> int:
    """The number of data columns.

    Unnamed columns at the end count if most rows fill them. If few do, those rows have shifted.
    """
    beyond = [row.extent for row in below if header.extent < row.extent <= len(header.cells)]
    if len(beyond) * 2 > len(below):
        return min(max(beyond), _width(header, below))
    return header.extent


def _batches(blocks: Iterator[bytes], layout: _Layout, *, lazily: bool) -> Iterator[Batch]:
    blocks = _from_line(blocks, layout.first_line)
    if layout.spaced:
        blocks = spaced.blocks_with_tabs(blocks)
    line, rest, stray = layout.first_line, b"", None
    for block in blocks:
        if not lazily and (plain := _plain_batch(rest, block, line, layout)):
            yield plain
            line, rest = line + len(plain.frame), block[block.rfind(b"\n") + 1 :]
            continue
        found = records.scan(rest + block, ord(layout.separator))
        if found.data:
            batch = _batch(found, line, layout)
            yield batch if lazily else batch.parsed()
        stray = None if found.stray is None else line + found.stray
        line, rest = line + found.line_count, found.rest
        if stray is not None:
            break
        if len(rest) > MAX_RECORD_BYTES:
            raise _record_too_long(layout.name, line)
    if not rest:
        return
    if stray is None:
        fault = (
            f"{layout.name}, line {line:,}: a quote opens here and is never closed, so the quote "
            f"is stray or the file is truncated. {_QUOTE_FIX}"
        )
    else:
        fault = _stray_quote(layout.name, stray)
    # Footers are written with no care for quotes, so the last few lines may still be one.
    for block in chain([b""], blocks):
        rest += block
        if len(rest) > _FOOTER_BYTES:
            raise InputError(fault)
    last = dialect.loose_records(rest.decode(), layout.separator, line)
    yield Batch(
        _no_rows(tuple(range(layout.columns))),
        malformed_rows=tuple(replace(row, fault=fault) for row in last),
    )


def _from_line(blocks: Iterator[bytes], line: int) -> Iterator[bytes]:
    for block in blocks:
        if line > 1:
            *skipped, block = block.split(b"\n", line - 1)
            line -= len(skipped)
        if line == 1:
            yield block


def _plain_batch(start: bytes, block: bytes, line: int, layout: _Layout) -> Batch | None:
    """The fast path, for a block in which each line is one whole row. None if that is uncertain."""
    if layout.columns < layout.width or b'"' in block or not (whole := block.rfind(b"\n") + 1):
        return None
    header = _header(layout)
    data, separator = b"".join((header, start, memoryview(block)[:whole])), ord(layout.separator)
    if (lines := records.plain_rows(data, separator, layout.width)) is None:
        return None
    try:
        frame = _parse_headed(data, np.arange(line, line + lines - 1), layout, range(layout.width))
    except pl.exceptions.PolarsError:
        return None
    hinted = tuple((records.lines_at(data, hints(data)) + line - 1).tolist())
    return Batch(frame, trimmed=records.is_trimmed(data, separator), hinted=hinted)


def _header(layout: _Layout) -> bytes:
    """polars sniffs the first bytes for compression, so a header of our own precedes the data."""
    return f"{layout.separator.join(map(str, range(layout.width)))}\n".encode()


def _batch(found: records.Scan, line: int, layout: _Layout) -> Batch:
    """Scanned records as a batch, setting apart blank lines and rows that do not fit the header."""
    separator = ord(layout.separator)
    if (merged := records.swallowed_rows(found, separator, layout.width)) is not None:
        raise InputError(_stray_quote(layout.name, line + merged))
    _check_lengths(found, line, layout)
    starts, lines, data = found.starts, found.lines + line, found.data
    empty = starts == found.ends
    fits = (found.fields == layout.width) & ~empty
    # Made on demand, so that a file full of them is refused after the first few.
    ragged = (
        _malformed_row(found.data[starts[index] : found.ends[index] + 1], int(lines[index]), layout)
        for index in np.flatnonzero(~fits & ~empty)
    )
    malformed_rows: Iterable[RawRecord] = ragged
    text = _UnparsedText(data, found.ends + 1, lines, layout)
    if not fits.all():
        text = text.only(np.flatnonzero(fits))
    hinted = text.lines[np.searchsorted(text.ends, hints(text.data), "right")]
    if (shifted := text.overflowing()).any():
        long = text.only(np.flatnonzero(shifted))
        rows = _parse(long.data, long.lines, layout, range(layout.width)).iter_rows()
        overflowing = (RawRecord(number, tuple(map(trim, cells))) for number, *cells in rows)
        faulted = (
            replace(row, fault=_ragged_row_message(layout, row.line, row.extent))
            for row in overflowing
        )
        malformed_rows = merge(ragged, faulted, key=lambda record: record.line)
        text = text.only(np.flatnonzero(~shifted))
    frame = pl.DataFrame([pl.Series(LINE, text.lines.astype(np.uint32))])
    blank = tuple(lines[empty].tolist())
    return Batch(frame, blank, malformed_rows, found.trimmed, tuple(hinted.tolist()), text)


def _parse(data: bytes, lines: Positions, layout: _Layout, columns: Sequence[int]) -> pl.DataFrame:
    """LINE and `columns` of the records in `data`."""
    if not data:
        return _no_rows(tuple(columns))
    return _parse_headed(_header(layout) + data, lines, layout, columns)


def _parse_headed(
    data: bytes, lines: Positions, layout: _Layout, columns: Sequence[int]
) -> pl.DataFrame:
    names = map(str, range(layout.width))
    frame = pl.read_csv(
        data,
        separator=layout.separator,
        schema=dict.fromkeys(names, pl.String),
        columns=list(columns) if len(columns) < layout.width else None,
        empty_string_is_null=False,
    )
    return frame.insert_column(0, pl.Series(LINE, lines.astype(np.uint32)))


@lru_cache(maxsize=8)
def _no_rows(columns: tuple[int, ...]) -> pl.DataFrame:
    return pl.DataFrame(schema={LINE: pl.UInt32, **dict.fromkeys(map(str, columns), pl.String)})


def _check_lengths(found: records.Scan, line: int, layout: _Layout) -> None:
    starts = found.starts
    for index in np.flatnonzero(found.ends - starts > MAX_FIELD_LENGTH):
        text = found.data[starts[index] : found.ends[index] + 1].decode()
        cells = next(dialect.loose_records(text, layout.separator)).cells
        if max(map(len, cells)) > MAX_FIELD_LENGTH:
            raise field_too_long(layout.name, f"line {line + found.lines[index]:,}")


def _malformed_row(data: bytes, line: int, layout: _Layout) -> RawRecord:
    record = next(dialect.loose_records(data.decode(), layout.separator, line))
    return replace(record, fault=_ragged_row_message(layout, line, len(record.cells)))


def _ragged_row_message(layout: _Layout, line: int, fields: int) -> str:
    expected = layout.width if fields != layout.width else layout.columns
    where = "the header has" if expected == layout.columns else "the other rows have"
    if fields > expected:
        held = "a space" if layout.spaced else repr(layout.separator)
        cause = f"A cell that holds {held} must stand in double quotes."
    else:
        cause = "A cell is missing, the row is broken over two lines, or the file is truncated."
    return (
        f"{layout.name}, line {line:,}: this row has {counted(fields, 'cell')} where {where} "
        f"{expected:,}. {cause} Fix or delete that line, or export the data again."
    )


def _json_after_text(name: str, line: int) -> InputError:
    return InputError(
        f"{name}, line {line:,}: JSON starts here, after other text. Delete whatever is not JSON."
    )


def _stray_quote(name: str, line: int) -> str:
    return f'{name}, line {line:,}: there is a stray quote (") that could merge rows. {_QUOTE_FIX}'


def _record_too_long(name: str, line: int) -> InputError:
    return InputError(
        f"{name}, line {line:,}: this row is longer than {MAX_RECORD_BYTES // 1_000_000} MB, which "
        "is the limit. Look for a quote that is never closed, or export the data again."
    )
