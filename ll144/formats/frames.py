"""Reads polars and pandas data frames as tables. The Parquet reader shares this code."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from numbers import Real
from typing import Any

import polars as pl

from ll144.errors import InputError
from ll144.formats.cells import (
    LIST_JOINER,
    check_width,
    column_text,
    field_too_long,
    trim,
    value_text,
)
from ll144.formats.limits import MAX_FIELD_LENGTH
from ll144.formats.model import LINE, Batch, RawTable

FRAME = "data frame"
_CELLS_IN_A_BATCH = 5_000_000
# A panic in Rust is not an Exception.
POLARS_FAULTS = (Exception, pl.exceptions.PanicException)


def read_polars(frame: pl.DataFrame | pl.LazyFrame) -> RawTable:
    try:
        whole = frame.collect() if isinstance(frame, pl.LazyFrame) else frame
    except POLARS_FAULTS as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"The lazy {FRAME} cannot be collected: {cause}") from None
    check_width(FRAME, whole.width)
    return _from_columns("polars data frame", flat_columns(whole.get_columns()))


def read_pandas(frame: Any) -> RawTable:
    """Convert column by column, as polars' own conversion needs pyarrow and refuses mixed types."""
    check_width(FRAME, len(frame.columns))
    named = [
        (name, frame.index.get_level_values(level).to_series())
        for level, name in enumerate(frame.index.names)
        if name is not None and name not in frame.columns
    ]
    named += [(name, frame.iloc[:, at]) for at, name in enumerate(frame.columns)]
    converted = [_from_pandas(column) for _, column in named]
    columns = [
        column.alias(".".join(filter(None, map(str, name if isinstance(name, tuple) else [name]))))
        for (name, _), (column, _) in zip(named, converted, strict=True)
    ]
    mixed = [at for at, (_, has_numbers) in enumerate(converted) if has_numbers]
    return _from_columns("pandas data frame", columns, mixed)


def fingerprint(raw_table: RawTable) -> tuple[str, int]:
    """The SHA-256 and size of the table as text: the same from polars and from pandas."""
    data = json.dumps(raw_table.header).encode() + b"\n"
    digest, size = hashlib.sha256(data), len(data)
    for batch in raw_table.batches():
        text = pl.DataFrame([column_text(column) for column in batch.frame.drop(LINE)])
        data = text.write_csv(include_header=False, quote_style="always").encode()
        digest.update(data)
        size += len(data)
    return digest.hexdigest(), size


def _from_pandas(column: Any) -> tuple[pl.Series, bool]:
    """The column, and whether it mixes stored numbers with other values."""
    kind = column.dtype.kind
    if kind == "M" and hasattr(column.dtype, "tz"):
        column = column.dt.tz_localize(None)
    if kind == "M":
        return pl.Series(column.to_numpy(dtype="datetime64[us]")), False
    if kind == "f":
        single = column.dtype.itemsize == 4
        values = column.to_numpy(dtype="float32" if single else "float64", na_value=float("nan"))
        return pl.Series(values), False
    if kind in "iub" and not column.hasnans:
        return pl.Series(
            column.to_numpy(dtype={"i": "int64", "u": "uint64", "b": "bool"}[kind])
        ), False
    values = [
        None if missing else value.tolist() if hasattr(value, "tolist") else value
        for value, missing in zip(column.astype(object), column.isna(), strict=True)
    ]
    texts = [value_text(value).encode(errors="replace").decode() for value in values]
    kinds = set(map(type, values)) - {bool}
    return pl.Series(texts, dtype=pl.String), any(issubclass(kind, Real) for kind in kinds)


def flat_columns(columns: Sequence[pl.Series]) -> list[pl.Series]:
    """Flatten structs into dotted names and lists into joined text, just as for JSON."""
    flat = []
    for column in columns:
        if isinstance(column.dtype, pl.Array):
            column = column.arr.to_list()
        if isinstance(column.dtype, pl.Struct):
            fields = [column.struct.field(field.name) for field in column.dtype.fields]
            flat += flat_columns([field.alias(f"{column.name}.{field.name}") for field in fields])
        elif isinstance(column.dtype, pl.List):
            items = pl.DataFrame({"item": column}).with_row_index("row")
            items = items.explode("item", empty_as_null=True, keep_nulls=True)
            for inner in flat_columns([items["item"].alias(column.name)]):
                texts = pl.DataFrame({"row": items["row"], "text": column_text(inner)})
                joined = pl.col("text").filter(pl.col("text") != "").str.join(LIST_JOINER)
                by_row = texts.group_by("row", maintain_order=True).agg(joined)
                flat.append(by_row["text"].alias(inner.name))
        else:
            flat.append(column)
    return flat


def _from_columns(kind: str, columns: Sequence[pl.Series], mixed: Sequence[int] = ()) -> RawTable:
    def rows(start: int, length: int) -> list[pl.Series]:
        return [column.slice(start, length) for column in columns]

    return typed_table(FRAME, kind, columns, rows, mixed)


def typed_table(
    name: str,
    kind: str,
    columns: Sequence[pl.Series],
    rows: Callable[[int, int], list[pl.Series]],
    mixed: Sequence[int] = (),
) -> RawTable:
    """Build a table from typed columns, whose values `rows(start, length)` fetches.

    `mixed` holds the positions of text columns in which some values were stored as numbers.
    """
    if not columns:
        raise InputError(f"{name} is empty: it has no columns.")
    check_width(name, len(columns))
    length = _CELLS_IN_A_BATCH // len(columns)

    def batches() -> Iterator[Batch]:
        for start in count(0, length):
            part = [column.alias(str(at)) for at, column in enumerate(rows(start, length))]
            lines = pl.int_range(start + 1, start + 1 + len(part[0]), dtype=pl.UInt32, eager=True)
            if lines.is_empty():
                return
            for text in (column for column in part if column.dtype == pl.String):
                if (text.str.len_bytes() > MAX_FIELD_LENGTH).any() and len(
                    long := lines.filter(text.str.len_chars() > MAX_FIELD_LENGTH)
                ):
                    raise field_too_long(name, f"row {long[0]:,}")
            yield Batch(pl.DataFrame([lines.alias(LINE), *part]))

    typed = {at for at, column in enumerate(columns) if column.dtype.is_numeric()}.union(mixed)
    header = tuple(trim(column.name) for column in columns)
    return RawTable(kind, "row", header, batches, typed=frozenset(typed))
