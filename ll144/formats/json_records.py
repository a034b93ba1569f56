"""Reads JSON and JSON Lines as a table. Nested objects become columns with dotted names."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count
from typing import Any

import polars as pl

from ll144.errors import InputError, listed, quoted
from ll144.formats.cells import (
    LIST_JOINER,
    check_cells,
    check_width,
    field_too_long,
    trim,
    value_text,
)
from ll144.formats.limits import MAX_FIELD_LENGTH, MAX_JSON_DEPTH
from ll144.formats.model import LINE, Batch, LoadedBatch, RawTable, ReadOptions
from ll144.formats.sheet_cells import SheetRow
from ll144.formats.sheets import read_grid
from ll144.formats.unsupported import own_results_error
from ll144.progress import ROWS_A_REPORT, report_progress

STARTS_AS_JSON = re.compile(rb'\s*(\{\s*(["\'}]|$)|\[\s*([\[\]{"]|null\b|$))')
_FENCE = re.compile(r"```|~~~")
_OPENING_FENCE = re.compile(r"(?m)^[ \t]*(?:`{3,}+|~{3,}+)[ \t]*+[\w-]*+\s*+(?=[\[{])")
_NON_SPACE = re.compile(r"[^\s\x1e]")
_Numbered = Iterable[tuple[int, Any]]


class _ConflictingValues(list[Any]):
    """The values of a key that one object has more than once, where they differ."""


def read_json(name: str, text: str, options: ReadOptions) -> RawTable:
    documents = _documents(name, text)
    first, second = next(documents), next(documents, None)
    records: _Numbered
    if second is not None:
        kind, place, records = "JSON Lines", "line", chain([first, second], documents)
        is_grid = isinstance(first[1], list)
    else:
        if isinstance(first[1], dict) and first[1].get("format") == "ll144-results":
            raise own_results_error(name)
        path, found = _find_records(name, first[1], options.expected)
        kind = f"JSON, the list under {quoted(path)}" if path else "JSON"
        place, records = "record", enumerate(found, 1)
        is_grid = bool(found) and isinstance(found[0], list)
    if is_grid:
        return read_grid(name, kind, place, lambda: _grid_rows(name, place, records), options)
    raw_table = _read_records(name, kind, place, records)
    if place == "record":
        return raw_table
    (batch,) = raw_table.batches()
    blank = pl.Series(text.split("\n")[:-1]).str.strip_chars().eq("").arg_true() + 1
    batch = Batch(batch.frame, tuple(blank), trimmed=True)
    return RawTable(kind, place, raw_table.header, LoadedBatch(batch), typed=raw_table.typed)


def refuse_fenced_json(name: str, text: str) -> None:
    """Raise if `text` has JSON in a Markdown code fence, as it is copied from a chat or a page."""
    if not (fence := _OPENING_FENCE.search(text, 0, 100_000)):
        return
    # A quoted cell of a CSV file, such as a candidate's answer, may hold a fence too.
    in_cell = text.count('"', 0, fence.start()) % 2
    if not in_cell and STARTS_AS_JSON.match(text[fence.end() : fence.end() + 1000].encode()):
        line = text.count("\n", 0, fence.end()) + 1
        raise InputError(
            f"{name}, line {line:,}: JSON starts here, inside a code fence "
            f"({fence[0].lstrip()[:3]}). Delete both ends of the fence, and any text outside it."
        )


def _documents(name: str, text: str) -> Iterator[tuple[int, Any]]:
    """Each top-level value, with the line on which it starts."""
    objects = count(1)

    def reported_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        # One call decodes a whole document, so this is the only place to report from.
        if next(objects) % (10 * ROWS_A_REPORT) == 0:
            report_progress(f"Opening {name}")
        return _object(pairs)

    decoder = json.JSONDecoder(object_pairs_hook=reported_object, strict=False)
    position, counted_to, line = 0, 0, 1
    while non_space := _NON_SPACE.search(text, position):
        line += text.count("\n", counted_to, non_space.start())
        counted_to = non_space.start()
        try:
            value, position = decoder.raw_decode(text, non_space.start())
        except json.JSONDecodeError as error:
            raise _malformed(name, text, error) from None
        except RecursionError:
            raise _too_deep(name) from None
        except ValueError:
            raise InputError(
                f"{name}, line {line:,}: a number has thousands of digits. Export the data again."
            ) from None
        yield line, value


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        for key, value in pairs:
            if value != found[key] and not isinstance(found[key], _ConflictingValues):
                found[key] = _ConflictingValues([value, found[key]])
    return found


def _find_records(name: str, top: Any, expected: Callable[[str], bool]) -> tuple[str, list[Any]]:
    """The records of a whole document, and the key under which they stand."""
    if isinstance(top, list):
        return "", top
    match top:
        case {"columns": [str(), *_] as names, "data": [list(), *_] as rows}:
            return "data", [names, *rows]
    values = list(top.values())
    lists = dict(_lists(name, top, "", 1))
    known = {
        path: found
        for path, found in lists.items()
        if isinstance(found[0], dict) and any(map(expected, found[0]))
    }
    is_one_record = sum(map(expected, top)) > 1 and not known
    if lists and not is_one_record:
        if len(known or lists) == 1:
            return next(iter((known or lists).items()))
        raise InputError(
            f"{name} holds several lists of records: {listed(known or lists)}. "
            "Save the one with the applicants as a file of its own."
        )
    if len(values) > 1 and all(isinstance(value, list) for value in values):
        if len(set(map(len, values))) > 1:
            raise InputError(f"{name} holds columns of different lengths. Export the data again.")
        return "", [dict(zip(top, row, strict=True)) for row in zip(*values, strict=True)]
    if values and all(isinstance(value, dict) for value in values):
        # pandas writes {column: {index: value}}; others write {ID: record}.
        inner = dict.fromkeys(key for value in values for key in value)
        if not (any(map(expected, top)) or all(map(str.isdigit, inner))):
            return "", [{"key": key} | value for key, value in top.items()]
        check_cells(name, len(inner) * len(top))
        return "", [{column: top[column].get(key) for column in top} for key in inner]
    return "", [] if [] in values and not is_one_record else [top]


def _lists(name: str, top: dict[str, Any], path: str, depth: int) -> Iterator[tuple[str, Any]]:
    if depth > MAX_JSON_DEPTH:
        raise _too_deep(name)
    for key, value in top.items():
        if isinstance(value, _ConflictingValues):
            raise _duplicate_key(name, path + key)
        if isinstance(value, dict):
            yield from _lists(name, value, f"{path}{key}.", depth + 1)
        elif isinstance(value, list) and value and isinstance(value[0], dict | list):
            yield path + key, value


def _grid_rows(name: str, place: str, records: _Numbered) -> Iterator[SheetRow]:
    width = last = None
    for line, values in records:
        if line == last:
            raise InputError(
                f"{name}, line {line:,}: there are two lists on this line. Put each on its own."
            )
        last = line
        if not isinstance(values, list) or len(values) != (width := width or len(values)):
            raise InputError(
                f"{name}, {place} {line:,}: this is not a list as long as the first one. "
                "Fix it, or export the data again."
            )
        cells = [LIST_JOINER.join(_flatten(name, {"": value}, set()).values()) for value in values]
        yield SheetRow(line, cells, [at for at, v in enumerate(values) if type(v) in (int, float)])


def _read_records(name: str, kind: str, place: str, records: _Numbered) -> RawTable:
    columns: dict[str, list[str]] = {}
    lines: list[int] = []
    numeric: set[str] = set()
    for line, record in records:
        where = f"{name}, {place} {line:,}"
        if record is not None and not isinstance(record, dict):
            raise InputError(
                f'{where}: this is not a record such as {{"sex": "F", "selected": true}}. '
                "Fix it, or export the data again."
            )
        for key, text in _flatten(where, record or {}, numeric).items():
            if (column := columns.get(key)) is None:
                column = columns[key] = []
                check_width(name, len(columns))
            if len(text) > MAX_FIELD_LENGTH:
                raise field_too_long(name, f"{place} {line:,}")
            if len(column) < len(lines):
                column += [""] * (len(lines) - len(column))
            column.append(text)
        lines.append(line)
        if len(lines) % ROWS_A_REPORT == 0:
            report_progress(f"Opening {name}: {len(lines):,} rows")
        check_cells(name, len(lines) * len(columns))
    if not columns:
        raise InputError(f"{name} is empty: it holds no records. Export the data again.")
    merged = _merge_spellings(columns, len(lines), numeric)
    series = [column.alias(str(at)) for at, column in enumerate(merged.values())]
    batch = Batch(pl.DataFrame([pl.Series(LINE, lines, pl.UInt32), *series]), trimmed=True)
    typed = frozenset(at for at, key in enumerate(merged) if key in numeric)
    return RawTable(kind, place, tuple(map(trim, merged)), LoadedBatch(batch), typed=typed)


def _merge_spellings(
    columns: dict[str, list[str]], height: int, numeric: set[str]
) -> dict[str, pl.Series]:
    """Merge keys such as "Sex" in some records and "sex" in the rest into one column."""
    merged: dict[str, pl.Series] = {}
    spellings: dict[str, str] = {}
    for key, values in columns.items():
        column = pl.Series(values + [""] * (height - len(values)), dtype=pl.String)
        first = spellings.setdefault(trim(key).casefold(), key)
        if first != key and not ((merged[first] != "") & (column != "")).any():
            merged[first] += column
            numeric.update([first] if key in numeric else [])
        else:
            merged[key] = column
    return merged


def _flatten(
    where: str, record: dict[str, Any], numeric: set[str], path: str = "", depth: int = 1
) -> dict[str, str]:
    if depth > MAX_JSON_DEPTH:
        raise _too_deep(where)
    flat: dict[str, str] = {}
    for key, value in record.items():
        key = _without_surrogates(path + key)
        if not isinstance(value, (dict, list)):
            if isinstance(value, str):
                text = trim(_without_surrogates(value))
            else:
                text = value_text(value)
                if type(value) in (int, float):
                    numeric.add(key)
            if flat.setdefault(key, text) != text:
                raise _duplicate_key(where, key)
            continue
        if isinstance(value, dict):
            cells = _flatten(where, value, numeric, f"{key}.", depth + 1)
        elif isinstance(value, _ConflictingValues):
            raise _duplicate_key(where, key)
        else:
            items: dict[str, list[str]] = {} if value else {key: []}
            for item in value:
                for inner, text in _flatten(where, {key: item}, numeric, "", depth + 1).items():
                    items.setdefault(inner, []).append(text)
            cells = {inner: LIST_JOINER.join(filter(None, texts)) for inner, texts in items.items()}
        for inner, text in cells.items():
            if flat.setdefault(inner, text) != text:
                raise _duplicate_key(where, inner)
    return flat


def _without_surrogates(text: str) -> str:
    """Replace lone surrogates (half of an emoji), which JSON can hold and no other format can."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _malformed(name: str, text: str, error: json.JSONDecodeError) -> InputError:
    if fence := _FENCE.match(text, error.pos):
        return InputError(
            f"{name}, line {error.lineno:,}: there is a code fence ({fence[0]}) here, which is not "
            "JSON. Delete it, and any other text that is not JSON."
        )
    at_the_end = re.fullmatch(r"[\w.+\\-]*\s*", text[error.pos : error.pos + 1000])
    if at_the_end or error.msg.startswith("Unterminated"):
        return InputError(
            f"{name} is truncated: its JSON breaks off on line {error.lineno:,}. "
            "Download or export it again."
        )
    return InputError(
        f"{name}, line {error.lineno:,}: the JSON is malformed at character {error.colno:,} "
        f"({error.msg}). Fix it, or export the data again."
    )


def _duplicate_key(where: str, key: str) -> InputError:
    return InputError(
        f"{where}: the key {quoted(key)} is there twice, with different values. Delete one."
    )


def _too_deep(where: str) -> InputError:
    return InputError(
        f"{where}: the JSON is nested more than {MAX_JSON_DEPTH} levels deep, which is the limit. "
        "Export the data as flat records or as CSV."
    )
