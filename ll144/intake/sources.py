"""`Source`, files that are read as one, and `ColumnData`, some of their columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from ll144.config.fields import column_key
from ll144.config.intake import FileLayout, Join
from ll144.errors import InputError, advice, counted, quoted, together
from ll144.formats import LINE, InputTable, Rows
from ll144.formats.aggregation import RowKeys
from ll144.formats.limits import MAX_LABELS
from ll144.formats.model import ROWS
from ll144.intake import values
from ll144.intake.bad_values import NO_ID
from ll144.intake.column_matching import SAMPLE_ROWS, headers_question, propose_headers
from ll144.intake.count_tables.unpivot import CountTable
from ll144.intake.table_views import header_of, no_column, spellings, view_of
from ll144.questions import blocked
from ll144.results.questions import Question

FILE = f"{LINE}file"
AGGREGATE_FROM_BYTES = 10_000_000


@dataclass(frozen=True)
class Label:
    """One distinct value of a column."""

    text: str
    rows: int
    first: str
    """Where it first occurs, such as "line 12"."""

    def __str__(self) -> str:
        return f"{quoted(self.text):<28} {counted(self.rows, 'row')}, first on {self.first}"


@dataclass(frozen=True)
class Source:
    """Files with the same columns, read as one, or a single file that is joined."""

    tables: tuple[InputTable, ...]
    layout: FileLayout

    @property
    def count_columns(self) -> tuple[str, str]:
        """The columns of applicants and of the selected, where the table's shape shows them."""
        shown = (view_of(table).count_columns for table in self.tables)
        return next(filter(any, shown), ("", ""))

    @property
    def employers(self) -> tuple[str, ...]:
        """Each table's employer, or "" where the config names none."""
        return tuple(view_of(table).settings.employer for table in self.tables)

    @property
    def questions(self) -> tuple[Question, ...]:
        """What the tables' shapes and headers leave in doubt. Their rows carry these too."""
        return tuple(one for table in self.tables for one in view_of(table).doubts)

    def layout_of(self, table: InputTable) -> FileLayout:
        """The settings for reading one of the tables."""
        return view_of(table).settings.over(self.layout)

    @property
    def name(self) -> str:
        names = [table.name for table in self.tables]
        return ", ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1} more"

    @property
    def columns(self) -> tuple[str, ...]:
        """Every header, once, as the first file that has it spells it."""
        seen: dict[str, str] = {}
        for table in self.tables:
            own = {column_key(column): column for column in table.columns if column}
            seen = own | seen
        every = dict.fromkeys(column for table in self.tables for column in table.columns)
        first = set(self.tables[0].columns)
        ignored = set(map(column_key, self.layout.ignore))
        wanted = (c for c in every if c and column_key(c) not in ignored)
        return tuple(c for c in wanted if c in first or seen[column_key(c)] == c)

    def has(self, column: str) -> bool:
        return any(column_key(column) == column_key(own) for own in self.columns)

    def has_everywhere(self, column: str) -> bool:
        return all(replace(self, tables=(table,)).has(column) for table in self.tables)

    def place(self, file: int, line: int) -> str:
        """A row's position for a message, such as "line 12" or "line 12 of a.csv"."""
        table = self.tables[file]
        return f"{table.place} {line:,}" + (f" of {table.name}" if len(self.tables) > 1 else "")

    def sample(self) -> "ColumnData":
        """Every column that all the tables have: whole if they are small, and else thinned."""
        return self._sample

    @cached_property
    def _sample(self) -> "ColumnData":
        shared = [c for c in self.columns if all(spellings(table, c) for table in self.tables)]
        parts = []
        for table in self.tables:
            own = {column: spellings(table, column)[0] for column in shared}
            parts.append(_renamed(table.sample(SAMPLE_ROWS), own))
        return ColumnData(self, tuple(parts))

    def load(self, columns: Sequence[str]) -> "ColumnData":
        return ColumnData(self, tuple(_read(self, table, columns, None) for table in self.tables))

    def load_aggregated(
        self,
        columns: Sequence[str],
        key: Sequence[str] = (),
        person: str = "",
        is_listed: Callable[[pl.Expr], pl.Expr] | None = None,
    ) -> "ColumnData":
        """Load all these columns. In a large input, rows that differ only in IDs are merged.

        A row keeps its IDs if its `key` or its `person` stands in another row too, or if the
        key's first column is blank or `is_listed`.
        """
        wanted = [*key, *columns, *filter(None, [person])]
        large = sum(table.size for table in self.tables) >= AGGREGATE_FROM_BYTES
        # The copies of a repeated header are compared cell by cell, so they stay whole.
        if not large or any(table.has_repeated_headers for table in self.tables):
            return self.load(wanted)
        used = {column_key(column) for column in columns}
        if key and column_key(key[0]) in used:
            return self.load(wanted)
        keys = RowKeys(
            tuple(key),
            tuple(column for column in key if column_key(column) not in used),
            person="" if column_key(person) in used else person,
            blanks=NO_ID,
            is_listed=is_listed,
        )
        parts = tuple(_read(self, table, wanted, keys) for table in self.tables)
        if len(recurring := keys.repeated()):
            del parts
            keys = replace(keys, recurring=recurring)
            parts = tuple(_read(self, table, wanted, keys) for table in self.tables)
        return ColumnData(self, parts)


def _read(source: Source, table: InputTable, columns: Sequence[str], keys: RowKeys | None) -> Rows:
    """`columns` of one table, under those names however its header spells them."""
    own = {column: _header(table, column, source) for column in columns}
    rows = table.read(list(dict.fromkeys(own.values())), keys and keys.renamed(own))
    return _renamed(rows, own)


def _renamed(rows: Rows, own: dict[str, str]) -> Rows:
    sizes = [rows.frame[ROWS]] if ROWS in rows.frame.columns else []
    named = (rows.frame[header].alias(column) for column, header in own.items())
    return replace(
        rows,
        frame=pl.DataFrame([rows.frame[LINE], *named, *sizes]),
        decimal={c: rows.decimal[header] for c, header in own.items() if header in rows.decimal},
    )


@dataclass(frozen=True)
class ColumnData:
    """Some columns of a source, as text. Each method gives one value a row, in order."""

    source: Source
    parts: tuple[Rows, ...]

    def where(self, keep: pl.Series) -> "ColumnData":
        parts, start = [], 0
        for rows in self.parts:
            parts.append(replace(rows, frame=rows.frame.filter(keep.slice(start, len(rows.frame)))))
            start += len(rows.frame)
        return replace(self, parts=tuple(parts))

    def places(self) -> pl.DataFrame:
        """Each row's FILE and LINE, and how many ROWS it stands for."""
        return pl.concat(
            pl.DataFrame([rows.frame[LINE], rows.sizes()]).with_columns(
                pl.lit(index, pl.UInt16).alias(FILE)
            )
            for index, rows in enumerate(self.parts)
        )

    def text(self, column: str) -> pl.Series:
        return self._each(column, lambda rows, _: rows.frame[column])

    def coded(self, column: str) -> pl.Series:
        """As `text`, but left categorical if it is stored that way, which is much faster."""
        held = [rows.frame[column] for rows in self.parts]
        alike = len({series.dtype for series in held}) == 1
        return pl.concat(held, rechunk=False) if alike else self.text(column)

    def numbers(self, column: str) -> pl.Series:
        return self._parsed(column, values.numbers, "decimal")

    def counts(self, column: str) -> pl.Series:
        return self._parsed(column, values.counts, "decimal")

    def dates(self, column: str) -> pl.Series:
        return self._parsed(column, values.dates, "date_order")

    def labels(self, column: str, limit: int = MAX_LABELS) -> list[Label]:
        """The distinct values of `column`, the commonest first."""
        places = self.places().with_columns(text=self.coded(column))
        if any(isinstance(view_of(table).table, CountTable) for table in self.source.tables):
            # A row with columns for men and for women is a row of each label.
            first = pl.struct(FILE, LINE, "text").is_first_distinct()
            places = places.with_columns(first.cast(pl.UInt32).alias(ROWS))
        distinct = (
            places.lazy()
            .group_by("text")
            .agg(pl.col(ROWS).sum().alias("len"), pl.col(FILE).first(), pl.col(LINE).first())
            .cast({"text": pl.String})
            .collect(engine="streaming")
        )
        if len(distinct) > limit:
            raise InputError(
                f"{self.source.name}: column {quoted(column)} has {len(distinct):,} different "
                f"values, and the limit for its use here is {limit:,}. "
                + advice(
                    terminal="Check that it is the right column.",
                    app="Check on the Columns page that it is the right column.",
                )
            )
        return [
            Label(text, rows, self.source.place(file, line))
            for text, rows, file, line in distinct.sort("len", "text", descending=[True, False])
            .select("text", "len", FILE, LINE)
            .iter_rows()
        ]

    def _parsed(self, column: str, parse: Callable[..., pl.Series], setting: str) -> pl.Series:
        def read(rows: Rows, table: InputTable) -> pl.Series:
            return parse(rows, column, table, getattr(self.source.layout_of(table), setting))

        return self._each(column, read)

    def _each(self, column: str, read: Callable[[Rows, InputTable], pl.Series]) -> pl.Series:
        texts = (
            replace(rows, frame=rows.frame.with_columns(rows.frame[column].cast(pl.String)))
            for rows in self.parts
        )
        return pl.concat(map(read, texts, self.source.tables), rechunk=False)


def join_of(source: Source) -> Join:
    """The [[joins]] settings of a joined source."""
    assert isinstance(source.layout, Join)
    return source.layout


def require_column(column: str, sources: Sequence[Source]) -> str:
    """The header that the user means by `column`, whatever its case or spacing. Raise if none."""
    every = [own for source in sources for own in source.columns]
    found = (
        column
        if column in every
        else next((c for c in every if column_key(c) == column_key(column)), "")
    )
    if not found:
        raise InputError(no_column(", ".join(source.name for source in sources), column, every))
    return found


def _header(table: InputTable, column: str, source: Source) -> str:
    if spellings(table, column):
        return header_of(table, column)
    views = list(map(view_of, source.tables))
    if source.has(column) and view_of(table).key:
        proposals = zip(views, propose_headers(views, [column]), strict=True)
        raise together([blocked(headers_question(view, own)) for view, own in proposals if own])
    raise InputError(no_column(table.name, column, table.columns))
