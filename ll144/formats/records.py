"""Scans delimited text for record ends, field counts and stray quotes before polars parses it.

polars silently pads a short row, shifts a long one and merges rows between stray quotes. So each
block is checked here first, with array operations that keep a large file fast.
"""

from dataclasses import dataclass

import numpy as np

from ll144.formats import bitmaps
from ll144.formats.bitmaps import CHUNK_BYTES, Bytes, Positions
from ll144.formats.cells import PADDING

_LINE_FEED, _TAB, _QUOTE, _SPACE, _EQUALS = b'\n\t" ='
_WIDE_PADDING = {char.encode()[0] for char in PADDING if not char.isascii()}
"""The first byte, in UTF-8, of each space that is not ASCII."""


@dataclass(frozen=True)
class Scan:
    """The whole records at the start of a block, up to any stray quote."""

    data: bytes
    rest: bytes
    """What follows them: an unfinished record, or the one with the stray quote and all after."""
    stray: int | None
    """The line of a quote that neither opens nor closes a field. Lines count from 0."""
    ends: Positions
    """Where each record ends."""
    fields: Positions
    """How many fields each record has."""
    lines: Positions
    """The line on which each record starts."""
    line_count: int
    trimmed: bool
    """True only if no field has padding."""

    @property
    def starts(self) -> Positions:
        return np.concatenate(([0], self.ends + 1))[:-1]


def scan(block: bytes, separator: int) -> Scan:
    """Find the records in a block that begins at a record boundary."""
    whole = block.rfind(b"\n") + 1
    data = np.frombuffer(block, np.uint8, whole)
    separators, feeds, quotes, spaces = bitmaps.where_equal(
        data, separator, _LINE_FEED, _QUOTE, _SPACE
    )
    ends, stray = (line_ends := bitmaps.positions(feeds)), None
    edges = separators | feeds
    if quotes.any():
        quoted, marks = bitmaps.between_pairs(quotes), edges | quotes
        bare = ~quoted
        fitting = (quoted & bitmaps.just_after(marks)) | (bare & bitmaps.just_before(marks))
        separators &= bare
        edges &= bare
        edges |= quotes & bitmaps.beside(edges)
        if (breaks := feeds & quoted).any():
            ends, spaces = bitmaps.positions(feeds & bare), spaces | breaks
        if (strays := quotes & ~fitting).any():
            places, first = bitmaps.positions(quotes), bitmaps.positions(strays)[0]
            if (padding := _padding(data, places, separator)).size:
                return scan(np.delete(data, padding).tobytes() + block[whole:], separator)
            # A bad closing quote is most often caused by an opening one that is never closed.
            stray = int(np.searchsorted(line_ends, places[np.searchsorted(places, first) & ~1]))
            ends = ends[ends < first]
    one_line_each = not ends.size or ends[-1] == line_ends[ends.size - 1]
    last_lines = np.arange(ends.size) if one_line_each else np.searchsorted(line_ends, ends)
    lines = np.concatenate(([0], last_lines + 1))
    size = int(ends[-1]) + 1 if ends.size else 0
    fields = np.diff(bitmaps.count_before(separators, ends), prepend=0) + 1
    trimmed = not ((spaces & bitmaps.beside(edges)).any() or _has_rare_padding(block, separator))
    return Scan(
        block[:size], block[size:], stray, ends, fields, lines[:-1], int(lines[-1]), trimmed
    )


def plain_rows(text: bytes, separator: int, width: int) -> int | None:
    """The number of lines, if there is no quote and the separators come to `width` fields a line.

    A short row could then hide only behind a long one, which polars refuses. So such a block
    needs no `scan`.
    """
    if width < 2 or b'"' in text:
        return None
    data, lines, separators = np.frombuffer(text, np.uint8), 0, 0
    for start in range(0, len(data), CHUNK_BYTES):
        chunk = data[start : start + CHUNK_BYTES]
        feeds = int(np.count_nonzero(chunk == _LINE_FEED))
        if not feeds:  # A row this long has its fields measured.
            return None
        lines, separators = lines + feeds, separators + int(np.count_nonzero(chunk == separator))
    return lines if lines and separators == lines * (width - 1) else None


def lines_at(text: bytes, places: Positions) -> Positions:
    """The line, from 0, of each of `places`."""
    if not places.size:
        return places
    (feeds,) = bitmaps.where_equal(np.frombuffer(text, np.uint8), _LINE_FEED)
    return bitmaps.count_before(feeds, places)


def is_trimmed(text: bytes, separator: int) -> bool:
    """Whether no field has padding, in a text with no quotes."""
    if _has_rare_padding(text, separator):
        return False
    data = np.frombuffer(text, np.uint8)
    for start in range(0, len(data), CHUNK_BYTES):
        chunk = data[start : start + CHUNK_BYTES + 1]
        edge, space = (chunk == separator) | (chunk == _LINE_FEED), chunk == _SPACE
        if (space[1:] & edge[:-1]).any() or (space[:-1] & edge[1:]).any():
            return False
    return not text.startswith(b" ")


def _has_rare_padding(text: bytes, separator: int) -> bool:
    """Whether `text` may hold, anywhere, any padding but spaces and line feeds."""
    rare = b"\v\f" if separator == _TAB and _QUOTE not in text else b"\v\f\t"
    return any(byte in text for byte in rare) or (
        not text.isascii() and any(start in text for start in _WIDE_PADDING)
    )


def swallowed_rows(found: Scan, separator: int, width: int) -> int | None:
    """The line of a quoted field that runs over lines which are each a whole row by themselves.

    Two stray quotes in one column make valid CSV, and the applicants between them vanish.
    """
    if found.line_count == found.ends.size or width < 2:
        return None
    data = np.frombuffer(found.data, np.uint8)
    separators, breaks, quotes, spaces = bitmaps.where_equal(
        data, separator, _LINE_FEED, _QUOTE, _SPACE
    )
    quoted, spaced = bitmaps.between_pairs(quotes), bitmaps.just_before(spaces)
    field_ends = (separators | breaks) & ~quoted
    if separator in b",;" and 3 * bitmaps.count(field_ends & spaced) < found.fields.sum() - 1:
        # In a sentence a space follows the comma; between the fields of this file none does.
        separators &= ~(quoted & spaced)
    feeds = bitmaps.positions(breaks)
    per_line = np.diff(bitmaps.count_before(separators, feeds), prepend=0)
    whole_or_empty = (per_line == width - 1) | (np.diff(feeds, prepend=-1) == 1)
    spans = np.diff(found.lines, append=found.line_count)
    merged = (spans > 1) & np.logical_and.reduceat(whole_or_empty, found.lines)
    return int(found.lines[merged][0]) if merged.any() else None


def _padding(data: Bytes, quotes: Positions, separator: int) -> Positions:
    """The positions of spaces between a separator and a quoted field, and of the = in ="007"."""
    edges = (separator, _LINE_FEED)
    opening, closing = quotes[::2], quotes[1::2]
    non_space = np.concatenate(([-1], np.flatnonzero(data != _SPACE)))
    before = non_space[np.searchsorted(non_space, opening) - 1]
    after = non_space[np.searchsorted(non_space, closing) + 1]
    left, right = np.isin(data[before], edges), np.isin(data[after], edges)
    steps = np.zeros(data.size + 1, np.int8)
    steps[np.concatenate((before[left], closing[right])) + 1] += 1
    steps[np.concatenate((opening[left], after[right]))] -= 1
    drop = np.cumsum(steps[:-1], dtype=np.int8) > 0
    signs = opening[data[opening - 1] == _EQUALS] - 1
    drop[signs[np.isin(data[signs - 1], edges)]] = True
    return np.flatnonzero(drop)
