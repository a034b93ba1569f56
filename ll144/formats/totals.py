"""Detects total and subtotal rows, so that they are not counted as people.

The word alone proves nothing: Total is an employer, Total Rewards a department and Average a
rating. A row is a total if it has nothing but the word and figures, or if its figures add up.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ll144.errors import InputError
from ll144.formats.bitmaps import CHUNK_BYTES, Positions
from ll144.formats.model import LINE, RawRecord
from ll144.formats.sum_check import Sums, whole_number

_TOTAL = r"(?:(?:grand?|sub|overall|report)[ -]?)?total(?:s|es)?|(?:gesamt)?summe|gesamt"
_STATISTICS = ("average", "avg", "mean", "median", "promedio")
_ALL = ("all", "overall", "everyone", "both", "combined", "todos")
_NOUN = (
    r"(?:rows?|records?|applica\w+|candidat\w+|people|persons|count|number|general|genders?|sexes"
    r"|races?|ethnicit\w+|groups?|categories|departments?|jobs?|locations?|results?|selected|hired"
    r"|score|of|all|n)"
)
_TRAILER = rf"(?:[^\p{{L}}]|\b{_NOUN}\b)*"
_TOTAL_LABEL = rf"(?i)^[^\p{{L}}\d]*(?:{_TOTAL}|suma?|count|{'|'.join(_STATISTICS)})\b{_TRAILER}$"
_ALL_LABEL = rf"(?i)^[^\p{{L}}\d]*(?:{'|'.join(_ALL)})\b{_TRAILER}$"
_GROUP_TOTAL_LABEL = (
    rf"(?i)^\s*(?:(?:{_TOTAL})(?: for| de)?[ :–-]+(.{{1,80}}?)"
    rf"|(.{{1,80}}?)[ :,–-]+(?:{_TOTAL})):?\s*$"
)
_NUMBER = r"[-+$]?\d*(?:[,.'\s]\d{3})*(?:[.,]\d+)?(?:e-?\d+)?\s?%?"
_FIGURE = rf"(?i)^(?:{_NUMBER}|\d[\d,.]* {_NOUN}|#?n/?a|[-–—*]+)$"
_LABEL = f"(?:{_TOTAL_LABEL})|(?:{_ALL_LABEL})|(?:{_GROUP_TOTAL_LABEL})"
_NO_NAME = f"(?:{_FIGURE})|(?:{_TOTAL_LABEL})|(?:{_ALL_LABEL})"
# A candidate's "Total" score is the sum of their section scores, and it is still a person's.
_NO_COUNT = re.compile(r"(?i:score|points|rating|\bmarks?\b|grade|(\b|_)id$)|[a-z]Id$")
_NEAR_TOLERANCE = 0.25
MOST_COLUMNS_TO_ADD_UP = 100

_WORDS = ("total", "sum", "gesamt", "count", *_STATISTICS, *_ALL)
"""Every label holds one of these."""
_HINT = (
    r"(?-u)total|gesamt|summe"
    r"|(?:sum[as]?|averages?|avg|means?|median?|promedio|imum|max|dev|deviation)\b"
    rf"|(?:\b|b|nd|ed|p|l)(?:count|min)\b|\b(?:{'|'.join(_ALL)})\b"
)
"""Finds those, and the labels of `summary_rows`. Their own pattern takes three times as long."""


@dataclass(frozen=True)
class _Label:
    """The rows that carry one label in one column. "Sales Total" and "HR Total" are one label."""

    column: str
    word: str
    rows: pl.DataFrame
    """With the label's cell emptied, or reduced to the name of its group."""


def hints(text: bytes) -> Positions:
    """Where words like "total" end. Only the rows that have one need their cells searched."""
    # In chunks that stay in the processor's cache, each of whole lines.
    starts = [text.rfind(b"\n", 0, at) + 1 for at in range(0, len(text), CHUNK_BYTES)]
    chunks = np.split(np.frombuffer(text, np.uint8), starts[1:])
    last_ascii = np.full(max(map(len, chunks)), 127, np.uint8)
    # Setting one bit is a quick way to lower case, and it turns no sign into a letter or a digit.
    folded = (np.minimum(chunk | 32, last_ascii[: len(chunk)]) for chunk in chunks)
    texts = pl.Series([str(chunk.data, "ascii") for chunk in folded], dtype=pl.String)
    found = [np.zeros(0, np.intp)]
    if (hinted := texts.str.contains(_HINT)).any():
        # Many applicants come from there, and it is never the Spanish for a mean.
        texts = texts.filter(hinted).str.replace_all("social media", "social xxxxx", literal=True)
        # No word ends a chunk, so each piece but the last ends in one.
        pieces = pl.lit(texts).str.split(_HINT, literal=False, inclusive=True)
        sizes = pl.select(pieces.list.eval(pl.element().str.len_bytes())).to_series().to_list()
        for at, own in zip(hinted.arg_true(), sizes, strict=True):
            found.append(starts[at] + np.cumsum(own[:-1], dtype=np.intp) - 1)
    return np.concatenate(found)


def labelled_rows(frame: pl.DataFrame) -> pl.DataFrame:
    """The rows with a cell that could be the label of a total."""
    texts = [
        column.cast(pl.String).fill_null("")
        for column in frame
        if column.dtype == pl.String or isinstance(column.dtype, pl.Categorical | pl.Enum)
    ]
    if not texts:
        return frame.clear()
    return frame[np.flatnonzero(_matches(texts, _LABEL).any(axis=0))]


def is_short_total(record: RawRecord) -> bool:
    """Whether a row with the wrong number of cells is only a label and figures: "Total,500"."""
    if not any(word in record.filled[0].lower() for word in _WORDS):
        return False
    cells = pl.Series(record.filled)
    return bool(cells.str.contains(_TOTAL_LABEL)[0]) and cells.str.contains(_NO_NAME).all()


def total_lines(
    where: str, header: Sequence[str], labelled: pl.DataFrame, table: pl.DataFrame, *, whole: bool
) -> list[int]:
    """The lines of the totals among the `labelled` rows.

    `table` is all the rows as text if `whole`, and otherwise only the first batch.
    """
    cells = labelled.drop(LINE).get_columns()
    keys = np.flatnonzero(_matches(cells, _LABEL).any(axis=1))[:MOST_COLUMNS_TO_ADD_UP]
    labels = [label for key in keys for label in _labels(str(key), labelled, table)]
    if not labels:
        return []
    summing = [label for label in labels if label.word not in _STATISTICS]
    marked = pl.concat([table[LINE].clear(), *(label.rows[LINE] for label in summing)]).unique()
    no_counts = {str(at) for at, name in enumerate(header) if _NO_COUNT.search(name)}
    sums = Sums(table[:, : MOST_COLUMNS_TO_ADD_UP + 1], marked, no_counts, _NO_NAME)
    lines = {line for label in labels for line in _bare_lines(label, sums)}
    for label in summing if whole else ():
        if sums.add_up(label.column, label.rows, within=0):
            lines.update(label.rows[LINE])
    for label in summing if whole else ():
        left = set(label.rows[LINE]) - lines
        if left and sums.add_up(label.column, label.rows, within=_NEAR_TOLERANCE):
            raise InputError(
                f"{where} {min(left):,}: this looks like a subtotal, but it is not quite the sum "
                "of the other rows. Delete the subtotals, or rename the group if it is people."
            )
    return sorted(lines)


def _labels(key: str, labelled: pl.DataFrame, table: pl.DataFrame) -> Iterator[_Label]:
    values = labelled[key].unique()
    plain = values.filter(values.str.contains(_TOTAL_LABEL) | values.str.contains(_ALL_LABEL))
    of_groups = values.filter(
        values.str.contains(_GROUP_TOTAL_LABEL) & ~values.is_in(plain.implode())
    )
    cell = pl.col(key)
    # "Location: All" on every row is no label.
    if len(plain) and not table[key].is_in(plain.implode()).all():
        word = cell.str.to_lowercase().str.extract(r"(\p{L}+)").alias("word")
        for (name,), rows in labelled.filter(cell.is_in(plain.implode())).group_by(word):
            yield _Label(key, str(name), rows.with_columns(pl.lit("").alias(key)))
    if len(of_groups):
        group = pl.coalesce(
            cell.str.extract(_GROUP_TOTAL_LABEL, 1), cell.str.extract(_GROUP_TOTAL_LABEL, 2)
        )
        rows = labelled.filter(cell.is_in(of_groups.implode())).with_columns(group.alias(key))
        if (rows := rows.filter(cell.is_in(table[key].unique().implode()))).height:
            yield _Label(key, "total", rows)


def _bare_lines(label: _Label, sums: Sums) -> list[int]:
    """Rows that start with the label and go on with nothing but figures and blanks."""
    at = int(label.column)
    cells = label.rows.drop(LINE).get_columns()
    blank, no_name = _matches(cells, "^$"), _matches(cells, _NO_NAME)
    bare = np.asarray(blank[:at].all(axis=0) & no_name[at + 1 :].all(axis=0))
    has_blanks = np.asarray(np.delete(blank, at, axis=0).any(axis=0) | (len(cells) == 1))
    if not bare.any():
        return []
    # Sex and race may be coded as figures, so a full row must also be too large for one person.
    large = pl.any_horizontal(
        False, *(whole_number(pl.col(key)) > 1.5 * top for key, top in sums.largest.items() if top)
    ).fill_null(False)
    names_nobody = label.word not in _ALL and bool(bare.all())
    is_total = (large | pl.Series(has_blanks & names_nobody)) & pl.Series(bare)
    return label.rows.filter(is_total)[LINE].to_list()


def _matches(columns: Sequence[pl.Series], pattern: str) -> NDArray[np.bool_]:
    """Which cells match, by column and then row. It is one search, as each has a setup cost."""
    found = pl.concat(columns, rechunk=False).str.contains(pattern)
    return found.to_numpy().reshape(len(columns), len(columns[0]))
