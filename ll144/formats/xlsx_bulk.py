"""Reads runs of plainly written xlsx rows and shared strings with array operations.

One regular expression first proves that a run holds nothing but the usual markup, so that it can be
cut up as text. Any other run, or one with a fault, is left to the XML parser in `xlsx`, which
decides what a cell means and words every error. The two must give the same cells.
"""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ll144.formats.archive import READ_FAULTS, xml_parser
from ll144.formats.cells import PADDING
from ll144.formats.excel_cells import date_text, number_text
from ll144.formats.limits import MAX_COLUMNS, MAX_FIELD_LENGTH
from ll144.formats.sheet_cells import FilledCells, Indices
from ll144.formats.xlsx_cells import LAST_ROW, UNCALCULATED, CellContext, column_index, unescape

_FAULTS = (*READ_FAULTS, pl.exceptions.PolarsError)
_BLANK, _SHARED, _NUMBER, _DATE, _BOOLEAN, _TEXT, _FORMULA = range(7)
_KINDS = {"s": _SHARED, "n": _NUMBER, "b": _BOOLEAN}

_SPACE = r"[ \t\r\n]*"
_ATTRIBUTES = r'(?: [A-Za-z][A-Za-z0-9:]*="[A-Za-z0-9:. -]*")*'
_KEEP_SPACE = '(?: xml:space="preserve")?'
_NOT_XML = r"\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"
_FORMULA_TAG = (
    "".join(f'(?: {name}="[A-Za-z0-9:$]*")?' for name in ("t", "aca", "ref", "ca", "si"))
    + rf"(?: ?/>|>(?:[^<>&{_NOT_XML}]|&(?:amp|lt|gt|quot|apos);)*</~f>)"
)
# A ~ stands for the prefix that some programs give every tag.
_INLINE = f"<~is><~t{_KEEP_SPACE}>[^<]*</~t></~is>"
_CONTENT = f"(?:(?:<~f{_FORMULA_TAG})?(?:<~v>[^<]*</~v>|<~v ?/>)?|{_INLINE})"
_CELL = f"{_ATTRIBUTES}(?: ?/>|>{_CONTENT}</~c>){_SPACE}"
_ROW = f"{_SPACE}<~row{_ATTRIBUTES}(?: ?/>|>{_SPACE}(?:<~c{_CELL})*</~row>)"
_STRING = f"{_SPACE}<~si><~t{_KEEP_SPACE}(?:>[^<]*</~t>| ?/>)</~si>"
_NEEDS_PARSING = rf"[&>\r{_NOT_XML}]|_x"

_MS_A_DAY, _DAYS_BEFORE_1970 = 86_400_000, {False: 25_569, True: 24_107}


class _Rows(NamedTuple):
    lines: Indices
    hidden: NDArray[np.bool_]
    sizes: Indices
    cells: pl.Series
    """Each cell's markup, from after its "<c"."""


def plain_strings(run: bytes, prefix: str) -> list[str] | None:
    """The texts of a run of shared strings, or None if it is not plain."""
    try:
        items = _pieces(_checked(run, prefix, _STRING), "<si>")
        _, rest = _cut(items, ">")
        return _decoded(_cut(rest, "<")[0]).to_list()
    except _FAULTS:
        return None


def plain_rows(
    run: bytes, prefix: str, book: CellContext, after: int
) -> tuple[FilledCells, int] | None:
    """The cells of a run of rows that follows row `after`, and its last row. None if not plain."""
    try:
        text = _checked(run, prefix, _ROW)
        # From here on the text of every kind of cell follows a <v>, and no formula is in the way.
        if _has(text, "<f"):
            text = text.str.replace_all("<f(?:[^>]*/>|[^>]*>[^<]*</f>)", "<f/>")
        if _has(text, "<is>"):
            text = text.str.replace_all(f"<is><t{_KEEP_SPACE}>", "<is><v>")
        rows = _rows(text, after)
        return _cells(rows, book), int(rows.lines[-1])
    except _FAULTS:
        return None


def _checked(run: bytes, prefix: str, element: str) -> pl.Series:
    """`run` as one text with no prefixes. Raises unless it is all of elements of this form."""
    text = pl.Series([run]).cast(pl.String)
    if not text.str.contains(f"^(?:{element.replace('~', prefix)})+$")[0]:
        raise ValueError("not plain")
    if prefix:
        text = text.str.replace_many([f"<{prefix}", f"</{prefix}"], ["<", "</"])
    return text


def _has(text: pl.Series, part: str) -> bool:
    return bool(text.str.contains(part, literal=True)[0])


def _pieces(text: pl.Series, start: str) -> pl.Series:
    """What follows each `start`, up to the next."""
    return text.str.split(start)[0][1:]


def _cut(texts: pl.Series, mark: str) -> list[pl.Series]:
    """What stands before the first `mark`, and what after it, which is null if there is none."""
    return texts.str.splitn(mark, 2).struct.unnest().get_columns()


def _each_distinct(texts: pl.Series, read: Callable[[str], int]) -> Indices:
    """`read` of each text, where few of them differ."""
    coded = texts.cast(pl.Categorical(pl.Categories.random()))
    codes = coded.to_physical().to_numpy()
    examples = np.zeros(codes.max(initial=0) + 1, np.uint32)
    examples[codes] = np.arange(len(codes), dtype=np.uint32)
    distinct = texts.gather(examples).to_list() if len(texts) else []
    return np.array(list(map(read, distinct)), np.int32)[codes]


@lru_cache(maxsize=4096)
def _attributes(markup: str) -> dict[str, str]:
    """Those of a start tag, from any point outside a value on. An "r" must have been cut off."""
    pairs = re.findall(r' ([^ =]+)="([^"]*)"', markup.partition(">")[0])
    if len(found := dict(pairs)) < len(pairs) or "r" in found:
        raise ValueError("not plain")
    return found


def _without_places(tags: pl.Series) -> tuple[pl.Series | None, pl.Series]:
    """Each tag's first attribute, if that is its place, and the rest of it."""
    if not tags.str.starts_with(' r="').all():
        return None, tags
    _, places, rest = tags.str.splitn('"', 3).struct.unnest()
    return places, rest


def _rows(text: pl.Series, after: int) -> _Rows:
    pieces = _pieces(text, "<row").str.split("<c")
    places, tags = _without_places(pieces.list.first())
    lines = np.arange(len(tags)) + after + 1 if places is None else _whole_numbers(places)
    if (np.diff(lines, prepend=after) < 1).any() or lines[-1] > LAST_ROW:
        raise ValueError("rows out of order")
    hidden = _each_distinct(tags, lambda tag: _attributes(tag).get("hidden") in ("1", "true"))
    sizes = pieces.list.len().to_numpy().astype(np.int32) - 1
    cells = pieces.list.slice(1).explode(empty_as_null=False)
    return _Rows(lines.astype(np.int32), hidden.astype(bool), sizes, cells)


def _cells(rows: _Rows, book: CellContext) -> FilledCells:
    places, rest = _without_places(rows.cells)
    if places is None:
        columns = np.arange(len(rest)) - (np.cumsum(rows.sizes) - rows.sizes).repeat(rows.sizes)
    else:
        columns = _each_distinct(places.str.strip_chars_end("0123456789"), column_index)
    tags, rest = _cut(rest, "<v>")
    stored = _cut(rest, "<")[0].fill_null("")
    sizes = stored.str.len_bytes().to_numpy()
    if sizes.max(initial=0) > MAX_FIELD_LENGTH:
        raise ValueError("too long")
    both = _each_distinct(tags, partial(_kinds, book))
    kinds = np.where(sizes > 0, both & 7, both >> 3)
    texts = _texts(stored, kinds, book)
    lines, hidden = rows.lines.repeat(rows.sizes), rows.hidden.repeat(rows.sizes)
    every = FilledCells(lines, columns.astype(np.int32), texts, kinds == _NUMBER, hidden)
    cells = every.where(texts.str.len_bytes().to_numpy() > 0)
    in_order = (np.diff(cells.columns) > 0) | (np.diff(cells.lines) > 0)
    if not in_order.all() or cells.columns.max(initial=0) >= MAX_COLUMNS:
        raise ValueError("cells out of order")
    return cells


def _kinds(book: CellContext, markup: str) -> int:
    """From what precedes a cell's text: its kind, plus 8 times its kind if the text is empty."""
    attributes = _attributes(markup)
    type_ = attributes.get("t", "n")
    kind = _TEXT if markup.endswith("<is>") else _KINDS.get(type_, _TEXT)
    if kind == _NUMBER and attributes.get("s", "0") in book.date_styles:
        kind = _DATE
    # A formula may give an empty text, but never an empty number.
    gives_text = type_ in ("str", "inlineStr") and "<f/></c>" not in markup
    return kind + 8 * (_FORMULA if "<f/>" in markup and not gives_text else _BLANK)


def _texts(stored: pl.Series, kinds: Indices, book: CellContext) -> pl.Series:
    """Each cell's trimmed text, from what it stores."""
    readers: dict[int, Callable[[pl.Series], pl.Series]] = {
        _BLANK: lambda blanks: blanks,
        _SHARED: lambda indices: book.trimmed_strings.gather(_whole_numbers(indices)),
        _NUMBER: _numbers,
        _DATE: partial(_dates, from_1904=book.from_1904),
        _BOOLEAN: lambda flags: flags.replace_strict({"0": "false", "1": "true"}),
        _TEXT: lambda texts: _decoded(texts).str.strip_chars(PADDING),
        _FORMULA: lambda blanks: blanks.replace("", UNCALCULATED),
    }
    parts, order, start = [stored.clear()], np.empty(len(stored), np.uint32), 0
    for kind, read in readers.items():
        if len(at := np.flatnonzero(kinds == kind)):
            parts.append(read(stored.gather(at)))
            order[at] = np.arange(start, start := start + len(at), dtype=np.uint32)
    return pl.concat(parts, rechunk=True).gather(order)


def _whole_numbers(texts: pl.Series) -> NDArray[np.int64]:
    return texts.cast(pl.UInt32).to_numpy().astype(np.int64)


def _numbers(stored: pl.Series) -> pl.Series:
    """As `number_text`. polars writes the same shortest digits, where neither uses an exponent."""
    at = (~stored.str.contains("^[0-9]+$")).arg_true()
    if at.is_empty():
        return stored
    numbers = (others := stored.gather(at)).cast(pl.Float64)
    texts = numbers.cast(pl.String).str.strip_suffix(".0")
    unusual = ~numbers.abs().is_between(1e-4, 1e15)
    return stored.scatter(at, _patched(texts, unusual, others, _one_by_one(number_text)))


def _dates(stored: pl.Series, *, from_1904: bool) -> pl.Series:
    """As `date_text`, which is left the times of day, January and February 1900 and the absurd."""
    days = stored.cast(pl.Float64).to_numpy()
    usual = (days >= 60) & (days < 2_900_000)
    moments = np.rint(np.where(usual, days, 0) * _MS_A_DAY).astype(np.int64)
    moments -= _DAYS_BEFORE_1970[from_1904] * _MS_A_DAY
    distinct, at = np.unique(moments, return_inverse=True)
    texts = pl.Series(distinct * 1000).cast(pl.Datetime("us")).dt.to_string("%F %T%.6f")
    texts = texts.str.strip_suffix(".000000").str.strip_suffix(" 00:00:00").gather(at)
    read = _one_by_one(lambda text: date_text(float(text), from_1904=from_1904))
    return _patched(texts, pl.Series(~usual), stored, read)


def _decoded(stored: pl.Series) -> pl.Series:
    """Texts with their entities and escapes resolved."""
    if stored.str.len_bytes().to_numpy().max(initial=0) > MAX_FIELD_LENGTH:
        raise ValueError("too long")
    return _patched(stored, stored.str.contains(_NEEDS_PARSING), stored, _parsed)


def _parsed(texts: list[str]) -> list[str]:
    found: list[list[str]] = []
    parser = xml_parser("")
    parser.StartElementHandler = lambda *_: found.append([])
    parser.CharacterDataHandler = lambda more: found[-1].append(more)
    parser.Parse(f"<all><t>{'</t><t>'.join(texts)}</t></all>", True)
    return [unescape("".join(parts)) for parts in found[1:]]


def _one_by_one(read: Callable[[str], str]) -> Callable[[list[str]], list[str]]:
    return lambda texts: list(map(read, texts))


def _patched(
    texts: pl.Series, where: pl.Series, stored: pl.Series, read: Callable[[list[str]], list[str]]
) -> pl.Series:
    """`texts`, but for those that Python has to `read` from what is `stored`."""
    if not where.any():
        return texts
    distinct = (odd := stored.filter(where)).unique()
    found = pl.Series(read(distinct.to_list()), dtype=pl.String)
    return texts.clone().scatter(where.arg_true(), odd.replace_strict(distinct, found))
