"""Reads runs of plainly written xlsx rows and shared strings with array operations.

One regular expression first proves that a run holds nothing but the usual markup, so that it can be
cut up as text. Any other run, or one with a fault, is left to the XML parser in `xlsx`, which
decides what a cell means and words every error. The two must give the same cells.
"""

import re
from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl

from ll144.formats.archive import READ_FAULTS, xml_parser
from ll144.formats.bitmaps import Bytes, Positions
from ll144.formats.cells import column_text
from ll144.formats.excel_cells import date_text, number_text
from ll144.formats.limits import MAX_COLUMNS, MAX_FIELD_LENGTH
from ll144.formats.sheet_cells import FilledCells, Flags, Indices
from ll144.formats.xlsx_cells import LAST_ROW, UNCALCULATED, CellContext, unescape

_FAULTS = (*READ_FAULTS, pl.exceptions.PolarsError)
_BLANK, _SHARED, _NUMBER, _DATE, _BOOLEAN, _TEXT, _FORMULA = range(7)
_KINDS = {"s": _SHARED, "n": _NUMBER, "b": _BOOLEAN}

_SPACE = r"[ \t\r\n]*"
_ATTRIBUTES = r'(?: [A-Za-z][A-Za-z0-9:]*="[A-Za-z0-9:. -]*")*'
_KEEP_SPACE = ' xml:space="preserve"'
_NOT_XML = r"\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"
_ESCAPED = f"(?:[^<>&{_NOT_XML}]|&(?:amp|lt|gt|quot|apos);)*"
_OF_FORMULA = "".join(f'(?: {key}="[A-Za-z0-9:$]*")?' for key in ("t", "aca", "ref", "ca", "si"))
# A ~ stands for the prefix that some programs give every tag.
_T = f"<~t(?:{_KEEP_SPACE})?>[^<]*</~t>|<~t ?/>"
_F = f"<~f{_OF_FORMULA}(?: ?/>|>{_ESCAPED}</~f>)"
_CONTENT = f"(?:{_F})?(?:<~v>[^<]*</~v>|<~v ?/>)?|<~is>(?:{_T})</~is>"
_CELL = f"<~c{_ATTRIBUTES}(?: ?/>|>(?:{_CONTENT})</~c>){_SPACE}"
_ROW = f"{_SPACE}<~row{_ATTRIBUTES}(?: ?/>|>{_SPACE}(?:{_CELL})*</~row>)"
_STRING = f"{_SPACE}<~si>(?:{_T})</~si>"
_NEEDS_PARSING = rf"[&>\r{_NOT_XML}]|_x"

_PLACE = ' r="'
_POWERS_OF_TEN = 10 ** np.arange(9)
_MS_A_DAY, _DAYS_BEFORE_1970 = 86_400_000, {False: 25_569, True: 24_107}


class _Markup:
    """A run of XML in which each "<" is known to start a tag. Tags are numbered from 0."""

    def __init__(self, run: bytes, prefix: str, element: str) -> None:
        """Raises unless `run` is nothing but elements that match `element`."""
        self._whole = pl.Series([run])
        pattern = f"^(?:{element.replace('~', prefix)})+$"
        if not self._whole.cast(pl.String).str.contains(pattern)[0]:
            raise ValueError("not plain")
        self.data = np.frombuffer(run, np.uint8)
        self.starts = np.flatnonzero(self.data == ord("<"))
        self._to_name = 1 + len(prefix)
        self._initials = self.data[self._to_name :].take(self.starts)

    def named(self, name: str, tags: Positions | None = None) -> Flags:
        """Which tags open an element `name`. No two names here start with the same letter."""
        initials = self._initials if tags is None else self._initials.take(tags, mode="clip")
        return np.asarray(initials == ord(name[0]))

    def after_name(self, name: str, tags: Positions) -> Positions:
        return self.starts.take(tags, mode="clip") + (self._to_name + len(name))

    def next_tag(self, tags: Positions) -> Positions:
        return self.starts[1:].take(tags, mode="clip")

    def at(self, places: Positions) -> Bytes:
        return self.data.take(places, mode="clip")

    def slices(self, starts: Positions, ends: Positions) -> pl.Series:
        if (sizes := ends - starts).max(initial=0) > MAX_FIELD_LENGTH:
            raise ValueError("too long")
        copies = self._whole.new_from_index(0, len(starts))
        spans = pl.DataFrame({"run": copies, "start": starts, "size": sizes})
        cut = pl.col("run").bin.slice(pl.col("start"), pl.col("size"))
        return spans.select(cut.cast(pl.String)).to_series()

    def texts(self, tags: Positions, present: Flags) -> pl.Series:
        """The text in each <t> or <v>, or "" where one is not `present`."""
        starts, ends = self.after_name("t", tags), self.next_tag(tags)
        if (has_more := present & (self.at(starts) != ord(">"))).any():
            keeps_space = has_more & (self.at(starts + 1) == ord("x"))
            starts += len(_KEEP_SPACE) * keeps_space
            present = present & (keeps_space | ~has_more)  # The others are empty tags.
        return self.slices(np.where(present, starts + 1, ends), ends)

    def are_placed(self, attributes: Positions) -> bool:
        """Whether every one of these tags has its place, "r", as its first attribute."""
        return all((self.at(attributes + at) == ord(sign)).all() for at, sign in enumerate(_PLACE))


def plain_strings(run: bytes, prefix: str) -> list[str] | None:
    """The texts of a run of shared strings, or None if it is not plain."""
    try:
        markup = _Markup(run, prefix, _STRING)
        tags = np.flatnonzero(markup.named("t"))
        return _decoded(markup.texts(tags, np.ones(len(tags), bool))).to_list()
    except _FAULTS:
        return None


def plain_rows(
    run: bytes, prefix: str, book: CellContext, after: int
) -> tuple[FilledCells, int] | None:
    """The cells of a run of rows that follows row `after`, and its last row. None if not plain."""
    try:
        markup = _Markup(run, prefix, _ROW)
        rows, cells = np.flatnonzero(markup.named("row")), np.flatnonzero(markup.named("c"))
        lines, hidden = _rows(markup, rows, after)
        sizes = np.diff(np.searchsorted(cells, rows), append=len(cells))
        columns, attributes = _columns(markup, cells, lines, sizes)
        stored, kinds = _stored(markup, cells, attributes, book)
        texts = _texts(stored, kinds, book)
    except _FAULTS:
        return None
    every = FilledCells(lines.repeat(sizes), columns, texts, kinds == _NUMBER, hidden.repeat(sizes))
    filled = every.where((texts != "").to_numpy())
    in_order = (np.diff(filled.columns) > 0) | (np.diff(filled.lines) > 0)
    if not in_order.all() or filled.columns.max(initial=0) >= MAX_COLUMNS:
        return None
    return filled, int(lines[-1])


def _rows(markup: _Markup, rows: Positions, after: int) -> tuple[Indices, Flags]:
    """Each row's line, and whether it is hidden."""
    attributes = markup.after_name("row", rows)
    tags = markup.slices(attributes, markup.next_tag(rows))
    lines = np.arange(len(rows)) + after + 1
    if markup.are_placed(attributes):
        _, places, tags = tags.str.splitn('"', 3).struct.unnest()
        lines = _whole_numbers(places)
    if (np.diff(lines, prepend=after) < 1).any() or lines[-1] > LAST_ROW:
        raise ValueError("rows out of order")
    distinct, which = _distinct(tags)
    hidden = np.array([_attributes(tag).get("hidden") in ("1", "true") for tag in distinct], bool)
    return lines.astype(np.int32), hidden[which]


def _columns(
    markup: _Markup, cells: Positions, lines: Indices, sizes: Positions
) -> tuple[Indices, Positions]:
    """Each cell's column, and where its attributes other than its place begin."""
    at = markup.after_name("c", cells)
    if not markup.are_placed(at):
        columns = np.arange(len(cells)) - (np.cumsum(sizes) - sizes).repeat(sizes)
        return columns.astype(np.int32), at
    at += len(_PLACE)
    columns = np.zeros(len(cells), np.int32)
    for _ in range(3):
        letters = markup.at(at) - np.uint8(ord("A"))
        if not (found := letters < 26).any():
            break
        columns = np.where(found, 26 * columns + letters + 1, columns)
        at += found
    # The letters are followed by as many digits as the row's number has, and then the quote.
    digits = np.searchsorted(_POWERS_OF_TEN, lines, "right").repeat(sizes)
    fits = columns > 0
    for place in range(digits.max(initial=0)):
        fits &= (markup.at(at + place) - np.uint8(ord("0")) < 10) | (digits <= place)
    at += digits
    if not (fits & (markup.at(at) == ord('"'))).all():
        raise ValueError("not plain")
    return columns - 1, at + 1


def _stored(
    markup: _Markup, cells: Positions, attributes: Positions, book: CellContext
) -> tuple[pl.Series, Bytes]:
    """The text that each cell stores, and its kind."""
    distinct, which = _distinct(markup.slices(attributes, markup.next_tag(cells)))
    found = list(map(_attributes, distinct))
    kinds = np.array([_kind(one, book) for one in found], np.uint8)[which]
    formulas, inline = markup.named("f", cells + 1), markup.named("is", cells + 1)
    values = cells + 1 + (formulas | inline)
    if formulas.any():
        # Unless it is an empty tag, a formula has an end tag to pass too. Its text has no ">".
        ends = markup.next_tag(cells + 1)
        is_empty_tag = (markup.at(ends - 2) == ord("/")) & (markup.at(ends - 1) == ord(">"))
        values += formulas & ~is_empty_tag
    present = inline | markup.named("v", values)
    stored = markup.texts(values, present)
    # A formula may give an empty text, but never an empty number.
    is_text = np.array([one.get("t") in ("str", "inlineStr") for one in found], bool)[which]
    empty = (stored == "").to_numpy()
    kinds[inline] = _TEXT
    kinds[empty] = _BLANK
    kinds[empty & formulas & ~(is_text & present)] = _FORMULA
    return stored, kinds


def _kind(attributes: dict[str, str], book: CellContext) -> int:
    kind = _KINDS.get(attributes.get("t", "n"), _TEXT)
    return _DATE if kind == _NUMBER and attributes.get("s", "0") in book.date_styles else kind


def _distinct(texts: pl.Series) -> tuple[list[str], Positions]:
    """The different texts, and which of them each one is."""
    coded = texts.cast(pl.Categorical(pl.Categories.random()))
    codes = coded.to_physical().to_numpy().astype(np.intp)
    examples = np.zeros(codes.max(initial=-1) + 1, np.uint32)
    examples[codes] = np.arange(len(codes), dtype=np.uint32)
    return texts.gather(examples).to_list(), codes


def _attributes(tag: str) -> dict[str, str]:
    """Those in the rest of a tag. One with its place among them is not plain."""
    pairs = re.findall(r' ([^ =]+)="([^"]*)"', tag)
    if len(found := dict(pairs)) < len(pairs) or "r" in found:
        raise ValueError("not plain")
    return found


def _texts(stored: pl.Series, kinds: Bytes, book: CellContext) -> pl.Series:
    """Each cell's trimmed text, from what it stores."""
    readers: dict[int, Callable[[pl.Series], pl.Series]] = {
        _BLANK: lambda blanks: blanks,
        _SHARED: lambda indices: book.trimmed_strings.gather(_whole_numbers(indices)),
        _NUMBER: _numbers,
        _DATE: partial(_dates, from_1904=book.from_1904),
        _BOOLEAN: lambda flags: flags.replace_strict({"0": "false", "1": "true"}),
        _TEXT: lambda texts: column_text(_decoded(texts)),
        _FORMULA: lambda blanks: blanks.replace("", UNCALCULATED),
    }
    parts, order, start = [stored.clear()], np.empty(len(stored), np.uint32), 0
    for kind, read in readers.items():
        if len(at := np.flatnonzero(kinds == kind)):
            parts.append(read(stored.gather(at)))
            order[at] = np.arange(start, start := start + len(at), dtype=np.uint32)
    return pl.concat(parts, rechunk=True).gather(order)


def _whole_numbers(texts: pl.Series) -> Positions:
    return texts.cast(pl.UInt32).to_numpy().astype(np.intp)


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
