"""Detects rows such as "Sales Average" or a bare sum, which stand among people and are not one.

Such a row is blank where people have text. It is dropped if its label or its arithmetic leaves no
doubt. Otherwise it stays, and is asked about.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

import numpy as np
import polars as pl

from ll144.formats.cells import column_text
from ll144.formats.figures import Figure, Numbers, OtherRows, parse_figure
from ll144.formats.model import LINE, Batch, RawRecord

Verdict = Literal["data", "doubtful", "summary"]

# `totals.hints` must find each of these.
_WORD = (
    r"(?:(?:grand|sub|overall|group|weighted)[ -]?)?(?:totals?|sums?|count|averages?|avg|means?"
    r"|median|promedio|media|suma|min(?:imum)?|max(?:imum)?|st(?:andar)?d?\.? ?dev(?:iation)?)"
)
_LABEL = rf"(?i)^\W*{_WORD}\b|\b{_WORD}\W*$|\b(?:average|avg|mean|total)\b"
_PADDING = re.compile(
    rf"\b{_WORD}\b|\b(?:for|of|de|all|overall|scores?|rows?|records?|applicants|candidates)\b"
    r"|\(.*\)|\bn ?= ?\d+",
    re.IGNORECASE,
)
# These are people's names too.
_NAMES = re.compile(r"(?:min|max|sum|suma|media|means?|count)", re.IGNORECASE)
_STATISTICS: dict[str, Callable[[Numbers], float]] = {
    "median": lambda numbers: float(np.median(numbers)),
    r"\bmin(imum)?\b": lambda numbers: numbers.min(),
    r"\bmax(imum)?\b": lambda numbers: numbers.max(),
    r"st\w*\W*dev": lambda numbers: numbers.std(ddof=1),
    r"\bcount\b": len,
}
_IDENTIFIER = re.compile(
    r"(?i:(\b|_)(id|e-?mail)$|^(full |first |last |candidate )?name$)|[a-z]I[Dd]$"
)
_BLANKS = ("", " ", "-", "--", "–", "—", "NA", "N/A", "n/a", "NULL", "NaN", "nan")
_LONGEST_LABEL = 100
_MOST_COLUMNS = 20
_MOST_LABELLED = 100_000
_MOST_UNLABELLED = 2_000
"""More sparse rows than this, with no label, are the way in which the file records people."""
_MOST_STRAYS = 2
"""So are more than this many that sum up nothing."""
_ROWS_TO_TRY = 20


@dataclass
class SparseRows:
    """Gathers the rows that are mostly blank where the first rows have text."""

    text_columns: list[int]
    identifiers: list[int]
    usual: list[str]
    """Values that read like labels, though full rows have them too: a rating of "Average"."""
    labelled: list[RawRecord] = field(default_factory=list)
    unlabelled: list[RawRecord] = field(default_factory=list)

    def searched_columns(self, *, may_hold_totals: bool) -> list[int]:
        """The columns that `gather` looks at in every row."""
        return self.identifiers if self.identifiers and not may_hold_totals else self.text_columns

    def gather(self, frame: pl.DataFrame, batch: Batch) -> list[int]:
        """Take the sparse rows of `frame`, which is part of `batch`, and return their lines."""
        if not self.text_columns or len(self.labelled) > _MOST_LABELLED:
            return []
        least = max(1, (len(self.text_columns) - 1) // 2)
        if self.identifiers and not batch.may_hold_totals:
            # No row has a label. People who gave no sex or race may be many, but they have IDs.
            no_ids = _with_blanks(frame, self.identifiers, len(self.identifiers), batch)
            sparse = _with_blanks(batch.whole(no_ids), self.text_columns, least, batch)
        else:
            sparse = batch.whole(_with_blanks(frame, self.text_columns, least, batch))
        if sparse.is_empty():
            return []
        cells = pl.DataFrame([sparse[LINE], *(column_text(c) for c in sparse.drop(LINE))])
        texts = pl.exclude(LINE)
        has_label = pl.any_horizontal(texts.str.contains(_LABEL) & ~texts.is_in(self.usual))
        described = pl.col(map(str, self.text_columns))
        words = pl.sum_horizontal(described.str.contains(r"\p{L}") & ~described.is_in(_BLANKS))
        nameless = pl.all_horizontal(
            True, *(pl.col(str(at)).is_in(_BLANKS) for at in self.identifiers)
        )
        lines = []
        for rows, most, wanted in (
            (self.labelled, _MOST_LABELLED, has_label & (words <= 3)),
            (self.unlabelled, _MOST_UNLABELLED, ~has_label & nameless & (words <= 1)),
        ):
            found = cells.filter(wanted).head(most + 1 - len(rows))
            rows += (RawRecord(line, tuple(row)) for line, *row in found.iter_rows())
            lines += found[LINE].to_list()
        return lines

    def candidates(self, last: RawRecord, settled: Collection[int]) -> list[RawRecord]:
        """The rows to judge. The table's `last` row is one even where sparse rows abound."""
        if len(self.unlabelled) > _MOST_UNLABELLED:
            bare = all(last.cells[at] in _BLANKS for at in self.text_columns)
            self.unlabelled = [last] if bare else []
        labelled = self.labelled if len(self.labelled) <= _MOST_LABELLED else []
        rows = (*filter(_figures, self.unlabelled), *labelled)
        return [row for row in rows if row.line not in settled]


def sparse_rows(header: Sequence[str], sample: Sequence[RawRecord]) -> SparseRows:
    """Tell from a table's first rows which columns describe a person, and which identify one."""
    texts, identifiers = [], []
    fullest = sorted(sample, key=_count_blanks)[: len(sample) * 2 // 3 + 1]
    for at, name in enumerate(header):
        cells = [row.cells[at] for row in fullest if row.cells[at] not in _BLANKS]
        if len(cells) <= 0.8 * len(fullest):
            continue
        is_text = sum(parse_figure(cell) is None for cell in cells[:50]) * 2 > len(cells[:50])
        if _IDENTIFIER.search(name):
            identifiers.append(at)
        if is_text or at in identifiers:
            texts.append(at)
        if len(texts) == _MOST_COLUMNS:
            break
    full = (row for row in fullest if not any(row.cells[at] in _BLANKS for at in texts))
    values = pl.Series(list({cell for row in full for cell in row.cells}), dtype=pl.String)
    return SparseRows(texts, identifiers, values.filter(values.str.contains(_LABEL)).to_list())


def judge_rows(
    rows: Sequence[RawRecord], sparse: SparseRows, header: Sequence[str], others: OtherRows
) -> dict[int, Verdict]:
    """The verdicts on `rows`, by line. A row with none is data."""
    verdicts: dict[int, Verdict] = {}
    unlabelled = []
    for row in rows:
        if (at := _label_column(row)) is None:
            unlabelled.append(row)
        else:
            verdicts[row.line] = _judge_labelled(row, at, sparse, header, others)
    return verdicts | _judge_unlabelled(unlabelled, sparse, others)


def _judge_labelled(
    row: RawRecord, at: int, sparse: SparseRows, header: Sequence[str], others: OtherRows
) -> Verdict:
    label = row.cells[at]
    if others.holds(at, label):
        return "data"  # as a rating of "Average" is
    beside = _groups(row, sparse, others, but=at)
    within, is_plain = _read_label(label, header, sparse, others)
    is_alone = all(column == at or column in beside for column in _words(row, sparse))
    ids = [row.cells[column] not in _BLANKS for column in sparse.identifiers if column != at]
    blanks = sum(row.cells[column] in _BLANKS for column in sparse.text_columns)
    names = [at in sparse.identifiers and bool(_NAMES.fullmatch(word)) for word in label.split()]
    if label.casefold() == "media" and not _arithmetic(row, beside, sparse, others, label):
        return "data"  # a mean in Spanish, but a department in English
    if not is_plain:
        if any(ids) or not is_alone or any(names):
            return "data"
        if strength := _arithmetic(row, beside, sparse, others):
            return "summary" if strength > 1 and blanks > 1 else "doubtful"
        return "doubtful" if blanks > 1 and (ids or not beside) else "data"
    may_be_name = all(names)
    if any(ids):
        return "doubtful" if blanks > 2 and not (beside or may_be_name) else "data"
    if not is_alone:
        return "data" if may_be_name else "doubtful"
    is_bare = not beside and (bool(within) or blanks > 1 or " " in label)
    if not may_be_name and (is_bare or (ids and blanks > 1)):
        return "summary"
    adds_up = _arithmetic(row, beside | within, sparse, others, label) > 0
    if may_be_name:
        return "summary" if adds_up and ids else "doubtful" if adds_up or ids else "data"
    return "summary" if adds_up else "doubtful"


def _read_label(
    label: str, header: Sequence[str], sparse: SparseRows, others: OtherRows
) -> tuple[dict[int, str], bool]:
    """The group that a label names, by column, and whether its every word is accounted for."""
    rest = " ".join(_PADDING.sub(" ", label).strip(" .,:;–—-*=").split())
    beside_word = re.sub(rf"(?i)^\W*{_WORD}\b\W*((for|of|de) )?|\W*\b{_WORD}\W*$", "", label)
    for name in filter(None, (beside_word, beside_word.strip("()"), rest)):
        if (at := others.column_of(name)) is not None and at not in sparse.identifiers:
            return {at: name}, True
    return {}, not rest or rest.casefold() in map(str.casefold, header)


def _judge_unlabelled(
    rows: Sequence[RawRecord], sparse: SparseRows, others: OtherRows
) -> dict[int, Verdict]:
    """Verdicts on rows with no label, each weighed with the rows that have the same blanks."""

    @cache
    def strength(row: RawRecord) -> int | None:
        """As `_arithmetic`, or None for a row with a word of its own, which is a person's."""
        groups = _groups(row, sparse, others)
        is_own = len(groups) < len(_words(row, sparse))
        return None if is_own else _arithmetic(row, groups, sparse, others)

    alike = defaultdict[tuple[bool, ...], list[RawRecord]](list)
    for row in rows:
        alike[tuple(row.cells[at] in _BLANKS for at in sparse.text_columns)].append(row)
    tried = {key: [strength(row) for row in group[:_ROWS_TO_TRY]] for key, group in alike.items()}
    # The subtotal of a group of one shows no arithmetic, but the other subtotals vouch for it.
    subtotals = {key for key, found in tried.items() if 1 < sum(map(bool, found)) > len(found) / 2}
    strays = sum(not one for key, found in tried.items() if key not in subtotals for one in found)
    all_have_ids = any(not others.holds(at, "") for at in sparse.identifiers)
    # People whose missing scores were filled in with the mean all look like that mean.
    copies = Counter(row.cells for row in rows)
    verdicts: dict[int, Verdict] = {}
    for key, group in alike.items():
        unlike_anyone = all_have_ids and sum(key) > 2 and strays <= _MOST_STRAYS
        are_people = None in tried[key] or (0 in tried[key] and not unlike_anyone)
        judged = group
        if are_people and key not in subtotals:
            # Among many people with the same blanks, one will match some sum or average by chance.
            is_last = (others.frame[LINE] < group[-1].line).all()
            judged, unlike_anyone = group[-1:] if is_last else [], False
        for row in judged:
            if (found := strength(row)) is None:
                continue
            if (found > 1 or (found and unlike_anyone and not strays)) and copies[row.cells] < 3:
                verdicts[row.line] = "summary"
            elif found or unlike_anyone or key in subtotals:
                verdicts[row.line] = "doubtful"
    return verdicts


def _arithmetic(
    row: RawRecord, groups: dict[int, str], sparse: SparseRows, others: OtherRows, label: str = ""
) -> int:
    """How far the row's figures sum up some set of rows: 0 not, 1 perhaps by chance, 2 surely."""
    figures = {at: one for at, one in _figures(row).items() if at not in sparse.identifiers}
    best = 0
    # A label may be a grand total's, with a group's name filled down beside it.
    for covered in others.covered(row.line, groups, strictly=not label) if figures else ():
        found = [
            _agreement(figure, others.numbers(at)[covered], others.numbers(at), label)
            for at, figure in figures.items()
        ]
        if None not in found:
            best = max(best, sum(filter(None, found)))
    return min(best, 2)


def _agreement(figure: Figure, covered: Numbers, column: Numbers, label: str) -> int | None:
    """The weight of one figure as evidence, or None if it is no statistic of the `covered` rows."""
    known = covered[~np.isnan(covered)]
    if len(known) < 2:
        return None
    top = np.nanmax(column)
    if figure.shows(known.sum()) and figure.value > known.max():
        is_large = figure.value >= 50 or len(known) >= 10
        if is_large and len(known) > 2 and figure.value > 1.5 * top:
            return 2
        return int(bool(label) or figure.value >= 20)
    named = [of(known) for word, of in _STATISTICS.items() if re.search(word, label, re.I)]
    means = named or [known.mean(), known.sum() / len(covered)]
    if not any(map(figure.shows, means)):
        return 0 if figure.shows(known.sum()) else None
    digits = len(f"{abs(figure.value):.{min(figure.decimals, 15)}f}".replace(".", "").lstrip("0"))
    if figure.decimals and digits > 2 and len(known) > 2:
        coarser = np.allclose(column, column.round(min(figure.decimals, 9) - 1), 0, 1e-12, True)
        return 2 if coarser else 1
    return int(bool(label) and digits > 1)


def _count_blanks(row: RawRecord) -> int:
    return sum(cell in _BLANKS for cell in row.cells)


def _label_column(row: RawRecord) -> int | None:
    short = ((at, cell) for at, cell in enumerate(row.cells) if len(cell) <= _LONGEST_LABEL)
    return next((at for at, cell in short if re.search(_LABEL, cell)), None)


def _figures(row: RawRecord) -> dict[int, Figure]:
    return {at: one for at, cell in enumerate(row.cells) if (one := parse_figure(cell))}


def _words(row: RawRecord, sparse: SparseRows) -> list[int]:
    """The columns of text in which the row has text too."""
    cells = ((at, row.cells[at]) for at in sparse.text_columns)
    return [at for at, cell in cells if cell not in _BLANKS and not parse_figure(cell)]


def _groups(row: RawRecord, sparse: SparseRows, others: OtherRows, but: int = -1) -> dict[int, str]:
    """The values by which the row may name a group of the others, such as a department."""
    columns = (at for at in _words(row, sparse) if at != but and at not in sparse.identifiers)
    return {at: row.cells[at] for at in columns if others.holds(at, row.cells[at])}


def _with_blanks(
    rows: pl.DataFrame, columns: Sequence[int], least: int, batch: Batch
) -> pl.DataFrame:
    """Those `rows` of `batch` in which at least so many of `columns` are blank."""
    if rows.is_empty():
        return rows
    blanks = (_is_blank(rows[str(at)], trimmed=batch.trimmed) for at in columns)
    return rows.filter(pl.sum_horizontal(blanks) >= least)


def _is_blank(column: pl.Series, *, trimmed: bool) -> pl.Series:
    if column.dtype == pl.String or isinstance(column.dtype, pl.Categorical | pl.Enum):
        return (column if trimmed else column_text(column)).is_in(_BLANKS)
    return column.is_null() | column.is_nan() if column.dtype.is_float() else column.is_null()
