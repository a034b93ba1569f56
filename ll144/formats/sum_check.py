"""Tests whether rows that are labeled as totals really are sums of a table's other rows."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import polars as pl

from ll144.formats.model import LINE

_ROWS_TO_TRY = 200
_PATTERNS_TO_TRY = 16
_RUN = "run"
_EVERY = "every"


class _Sum(NamedTuple):
    """A possible total's number in one column, with the sum and maximum of the rows it covers."""

    claimed: int
    total: int
    largest: int


def whole_number(text: pl.Expr) -> pl.Expr:
    """Parse text such as "1,234" or "12.0" as an integer; null for anything else."""
    grouped = text.str.contains(r"^\d{1,3}([,.'\s]\d{3})+$")
    digits = pl.when(grouped).then(text.str.replace_all(r"\D", "")).otherwise(text)
    return digits.str.extract(r"^([0-9]{1,12})([.,]0+)?$").cast(pl.Int64)


class Sums:
    """Sums of a table's other rows, in each way that the `marked` lines might subtotal them."""

    def __init__(
        self, table: pl.DataFrame, marked: pl.Series, no_counts: Collection[str], no_name: str
    ) -> None:
        """`no_counts` are columns not to add up; `no_name` matches cells that name no group."""
        self._marked, self._no_counts, self._no_name = marked.sort(), no_counts, no_name
        self._data = table.filter(~pl.col(LINE).is_in(marked.implode()))
        first = self._data.head(1000).drop(LINE)
        numeric = first.select(whole_number(pl.all()).count() * 2 > (pl.all() != "").sum())
        keys = [column.name for column in numeric if column[0]]
        self._figures = self._data.select(whole_number(pl.col(key)).alias(key) for key in keys)
        self.largest: dict[str, int] = {
            key: self._figures.select(pl.col(key).max()).item() for key in keys
        }
        """The largest value of each column that mostly holds whole numbers."""
        self._groups: dict[tuple[str, ...], pl.DataFrame] = {}

    def add_up(self, column: str, rows: pl.DataFrame, *, within: float) -> bool:
        """Whether `rows`, labeled in `column`, match sums of other rows too well to be chance.

        `within` is the relative tolerance.
        """
        return any(
            _convincing(sums, within, several=rows.height > 1)
            for sums in self._groupings(column, rows.head(_ROWS_TO_TRY))
        )

    def _groupings(self, column: str, rows: pl.DataFrame) -> Iterator[dict[str, list[_Sum]]]:
        """For each way to group the table, the rows' figures by column."""
        numeric = [key for key in self.largest if key != column]
        counts = [key for key in numeric if key not in self._no_counts]
        if not counts:
            return
        yield self._compare(rows, (_RUN,), counts)
        # A column of whole numbers may name a group, as a year or a requisition does.
        first = tuple(key for key in numeric if key != counts[-1])[:3]
        for naming in dict.fromkeys([(), *((key,) for key in first), first[:2], first]):
            found = defaultdict[str, list[_Sum]](list)
            figures = [key for key in counts if key not in naming]
            for keys, part in self._partition_by_group_columns(rows, (column, *naming)):
                for key, sums in self._compare(part, (_EVERY, *keys), figures).items():
                    found[key] += sums
            yield found

    def _partition_by_group_columns(
        self, rows: pl.DataFrame, naming: Sequence[str]
    ) -> Iterator[tuple[list[str], pl.DataFrame]]:
        """Partition the rows by the columns in which they name a group."""
        keys = rows.columns[1:]
        names = rows.select(
            pl.col(key) != "" if key in naming else ~pl.col(key).str.contains(self._no_name)
            for key in keys
        ).rows()
        for flags in list(dict.fromkeys(names))[:_PATTERNS_TO_TRY]:
            named = [key for key, flag in zip(keys, flags, strict=True) if flag]
            yield named, rows.filter(pl.Series([row == flags for row in names]))

    def _compare(
        self, rows: pl.DataFrame, keys: tuple[str, ...], figures: Sequence[str]
    ) -> dict[str, list[_Sum]]:
        if keys not in self._groups:
            self._groups[keys] = (
                self._group_keys(self._data, keys)
                .hstack(self._figures.select(pl.all().name.prefix("sum ")))
                .group_by(keys)
                .agg(pl.all().sum(), pl.all().max().name.prefix("max "))
            )
        found = self._group_keys(rows, keys).join(
            self._groups[keys], on=list(keys), how="left", maintain_order="left"
        )
        return {
            key: [
                _Sum(claimed, total or 0, largest or 0)
                for claimed, total, largest in zip(
                    rows.select(whole_number(pl.col(key))).to_series(),
                    found[f"sum {key}"],
                    found[f"max sum {key}"],
                    strict=True,
                )
                if claimed is not None
            ]
            for key in figures
        }

    def _group_keys(self, rows: pl.DataFrame, keys: Sequence[str]) -> pl.DataFrame:
        """The rows' group keys. A run is a marked row and the rows since the previous one."""
        run = self._marked.search_sorted(rows[LINE])
        return rows.with_columns(run.alias(_RUN), (pl.col(LINE) * 0).alias(_EVERY)).select(keys)


def _convincing(columns: dict[str, list[_Sum]], within: float, *, several: bool) -> bool:
    """Whether the claimed totals agree with the real sums too well to be chance."""

    def agrees(row: _Sum) -> bool:
        return abs(row.claimed - row.total) <= within * row.total

    def is_evidence(row: _Sum) -> bool:
        return agrees(row) and row.claimed > row.largest and row.total > row.largest

    for sums in columns.values():
        if sum(map(is_evidence, sums)) > 1 and sum(map(agrees, sums)) >= 0.8 * len(sums):
            return True
    every = [row for sums in columns.values() for row in sums]
    copies = several and not within and any(row.claimed > 1 for row in every)
    return all(map(agrees, every)) and (copies or any(map(is_evidence, every)))
