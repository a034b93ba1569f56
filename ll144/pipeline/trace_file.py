"""Writes `rows.csv`: each input row in the report's words, to filter and add up in Excel."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from io import BytesIO

import polars as pl

from ll144 import eeo1
from ll144.analysis.categories import category_of
from ll144.config.model import Config
from ll144.formats import LINE
from ll144.intake.demographics import RACE, SEX
from ll144.intake.groupings import SEGMENT, attribute_field
from ll144.intake.ledger import DETAIL, REASON
from ll144.intake.outcomes import CLASS, OUTCOME, PEOPLE
from ll144.intake.trace import FILE_NAME, RowTrace, TracedMeasure
from ll144.months import SHORT_MONTHS
from ll144.report.appendix.ledger import reason_text
from ll144.report.csv_files import csv_text, escape_formula
from ll144.report.words import Words, variant
from ll144.results.account import LeftOut
from ll144.results.tally import Group

TitledColumn = tuple[str, pl.Expr]

_MATCHED = "matched"
_MONTH = rf"({'|'.join(SHORT_MONTHS)})(t|[a-z]*(ary|ch|il|ust|ber)|e|y)?"
# What Excel would run as a formula, or turn into another number or a date.
_ALTERED = (
    r"(?i)^\s*[=+@]|^\s*-.*[^0-9.]|^(0[0-9]+|[0-9]{12,}|[0-9]+\.[0-9]*0|[0-9.]+e[-+]?[0-9]+"
    rf"|[0-9]+( ?[-/:] ?[0-9]+){{1,2}}|{_MONTH}[- ]?[0-9]+|[0-9]+[- ]?{_MONTH})$"
)


def trace_csv(trace: RowTrace, config: Config, words: Words) -> bytes:
    """The file's content. It starts with the mark by which Excel knows UTF-8."""
    joined = (rows.with_columns(pl.col(REASON).fill_null(_MATCHED)) for rows in trace.joined)
    rows = pl.concat([trace.applicants, *joined], how="diagonal_relaxed")
    columns = [
        (words("trace.file"), _as_text(rows, FILE_NAME)),
        (words("trace.line"), pl.col(LINE)),
        (words("trace.use"), _worded(rows, (REASON, DETAIL), partial(_use, words))),
        (words("appendix.ledger.people"), pl.col(PEOPLE)),
        *_categories(rows, trace.tables, config, words),
        *_outcomes(rows, trace, words),
        *(column for traced in trace.measures for column in _measure(rows, traced, words)),
    ]
    content = BytesIO()
    content.write(
        csv_text([str(escape_formula(title)) for title, _ in columns], ()).encode("utf-8-sig")
    )
    cells = rows.lazy().select(column.alias(str(at)) for at, (_, column) in enumerate(columns))
    cells.collect().write_csv(content, include_header=False)
    return content.getvalue()


def _use(words: Words, reason: str | None, detail: str | None) -> str:
    if reason in (None, _MATCHED):
        return words("trace.matched" if reason else "appendix.ledger.used")
    return reason_text(LeftOut(reason=reason, detail=detail or "", rows=1), words)


def _categories(
    rows: pl.DataFrame, tables: Sequence[str], config: Config, words: Words
) -> Iterator[TitledColumn]:
    """A column for each of the report's tables, with the category that the row counts in there."""

    def name(table: str, sex: str | None, race: str | None) -> str | None:
        if not (sex and race):
            return None
        return words.category(category_of(Group(sex, race), table, config.method.known_on_both))

    for table in tables:
        yield words.table(table), _worded(rows, (SEX, RACE), partial(name, table))
    if (rows[SEX] == eeo1.NON_BINARY).any():
        yes = pl.when(pl.col(SEX) == eeo1.NON_BINARY).then(pl.lit(words("common.yes")))
        yield words("trace.non_binary"), yes
    unknown = pl.when(pl.col(SEX).is_not_null()).then(pl.lit(words.category(eeo1.UNKNOWN)))
    for index, attribute in enumerate(config.attributes):
        yield attribute.title, _as_text(rows, attribute_field(index)).fill_null(unknown)
    if SEGMENT in rows.columns:
        yield words("common.column.segment"), _as_text(rows, SEGMENT)


def _outcomes(rows: pl.DataFrame, trace: RowTrace, words: Words) -> Iterator[TitledColumn]:
    """What the tool gave each row, also where the row was then left out."""

    def meaning(outcome: str | None) -> str | None:
        return outcome and words(f"appendix.labels.meanings.{outcome}")

    if OUTCOME in rows.columns:
        yield words("trace.outcome"), _worded(rows, (OUTCOME,), meaning)
    for field, column in trace.scores.items():
        yield words("trace.score", column=column), pl.col(field)
    if CLASS in rows.columns:
        yield words("appendix.labels.roles.class"), _as_text(rows, CLASS)


def _measure(rows: pl.DataFrame, traced: TracedMeasure, words: Words) -> Iterator[TitledColumn]:
    """The numbers whose sums are a table's two counts, and why a row that was used adds none."""

    def titled(part: str) -> str:
        return words("trace.of_measure", measure=words.measure(traced.measure), part=part)

    def gap(reason: str | None) -> str | None:
        return reason and words(f"common.left_out.{reason}")

    selected = words(f"common.selected.{variant(traced.measure)}")
    yield titled(words("common.column.applicants")), pl.col(traced.applicants).fill_null(0)
    yield titled(selected), pl.col(traced.selected).fill_null(0)
    if traced.selected_in_segment in rows.columns:
        in_segment = words("trace.in_segment", selected=selected)
        yield titled(in_segment), pl.col(traced.selected_in_segment).fill_null(0)
    unreached = pl.when(pl.col(traced.applicants) == 0).then(pl.lit(words("trace.unreached")))
    yield titled(words("trace.why_not")), _worded(rows, (traced.gap,), gap).fill_null(unreached)


def _worded(rows: pl.DataFrame, keys: Sequence[str], text: Callable[..., str | None]) -> pl.Expr:
    """`text` of each row's `keys`, worked out once for each combination."""
    distinct = rows.select(keys).unique()
    texts = distinct.with_columns(
        text=pl.Series([text(*k) for k in distinct.rows()], dtype=pl.String)
    )
    found = rows.select(keys).join(
        texts, on=keys, how="left", nulls_equal=True, maintain_order="left"
    )
    return pl.lit(found["text"])


def _as_text(rows: pl.DataFrame, name: str) -> pl.Expr:
    """Users' text, with an apostrophe before any that a spreadsheet would not leave as it is."""
    distinct = rows[name].drop_nulls().unique()
    altered = distinct.filter(distinct.str.contains(_ALTERED))
    return pl.col(name).replace(altered, "'" + altered) if len(altered) else pl.col(name)
