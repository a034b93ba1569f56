"""Reads a table of candidates and their demographics, with at most one row per person and query."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from ll144 import eeo1
from ll144.errors import InputError, counted, quoted
from ll144.intake import demographics
from ll144.intake.column_plan import ColumnPlan, demographic_plan
from ll144.intake.demographics import DEMOGRAPHICS, RACE, SEX
from ll144.intake.fields import Field, read_fields, text_field, yes_no_field
from ll144.intake.ledger import LedgerBuilder, refuse_rows
from ll144.intake.repeats import repeat_examples, repeated
from ll144.intake.sources import Source
from ll144.labels import fold
from ll144.retrieval.input_tracker import InputTracker
from ll144.retrieval.people import GROUPS, RankedPeople

QUERY, CANDIDATE, PERSON, QUALIFIED = "query", "candidate", "person", "qualified"
SCORE, RANK = "score", "rank"
# Some people answer differently from one application to the next, but not this many.
_MOST_CONFLICTS = 0.2


@dataclass(frozen=True)
class PoolRows:
    """A table's parsed rows, and the ledger that accounts for those left out."""

    frame: pl.DataFrame
    ledger: LedgerBuilder

    @property
    def source(self) -> Source:
        return self.ledger.data.source


def number_field(name: str, column: str) -> Field:
    return Field(name, (column,), lambda data, _: data.numbers(column))


def read_rows(
    tracker: InputTracker,
    source: Source,
    query: str | None,
    candidate: str | None,
    fields: Sequence[Field],
) -> PoolRows:
    """Read `fields` and the query and candidate keys, if any. Refuses blank or repeated keys."""
    keys = {name: column for name, column in ((QUERY, query), (CANDIDATE, candidate)) if column}
    fields = [*(text_field(name, column) for name, column in keys.items()), *fields]
    data = source.load([column for field in fields for column in field.columns])
    frame = data.places().with_columns(read_fields(fields, data, tracker.context))
    for name, column in keys.items():
        blank = frame.filter(pl.col(name).is_null())
        refuse_rows(
            blank, source, f"column {quoted(column)} is blank", f"Give each row its {name}."
        )
    if keys and len(twice := repeated(frame, list(keys))):
        ranks = not query and any(field.name in (SCORE, RANK) for field in fields)
        hint = " If they are of different queries, name that column with --query." * ranks
        raise InputError(
            f"{source.name}: the same {' and '.join(map(quoted, keys.values()))} stands in more "
            f"than one row.\n\n{repeat_examples(twice, list(keys), source)}\n\n"
            f"Keep one row for each.{hint}"
        )
    if query:
        _refuse_query_variants(frame, source, query)
    return PoolRows(frame, LedgerBuilder(data))


def _refuse_query_variants(frame: pl.DataFrame, source: Source, column: str) -> None:
    """Refuse two spellings of a query: a stray one's few people would all rank at its top."""
    seen: dict[str, str] = {}
    for name in frame[QUERY].unique(maintain_order=True):
        if (first := seen.setdefault(fold(name).rstrip("."), name)) != name:
            refuse_rows(
                frame.filter(pl.col(QUERY) == name),
                source,
                f"column {quoted(column)} has {quoted(name)}, and others have {quoted(first)}",
                "If they are one query, spell it one way. If not, name them further apart.",
            )


def person_fields(
    tracker: InputTracker, source: Source, qualified: str | None
) -> tuple[ColumnPlan, list[Field]]:
    """Sex and race/ethnicity as `ll144 audit` finds and reads them, and who is qualified."""
    config = tracker.config
    plan = demographic_plan(config, [source])
    tracker.uses += plan.uses
    tracker.context.warnings += plan.warnings
    fields = demographics.demographic_fields(plan, config.labels)
    if qualified and (column := tracker.column(source, QUALIFIED, qualified)):
        fields.append(yes_no_field(QUALIFIED, "attribute", column))
    return plan, fields


def people_in(
    tracker: InputTracker, rows: PoolRows, plan: ColumnPlan
) -> tuple[RankedPeople, pl.DataFrame]:
    """The distinct people, in order of first appearance, and the rows with each person's index."""
    method = tracker.config.method
    frame = demographics.with_all_answers(rows.frame)
    each = frame.select(CANDIDATE, *DEMOGRAPHICS, rows=pl.lit(1))
    if QUERY in frame.columns:
        answers = (
            demographics.merge_row_answers(name, several_races=False) for name in DEMOGRAPHICS
        )
        distinct = frame.group_by(CANDIDATE, *DEMOGRAPHICS, maintain_order=True).len("rows")
        each = distinct.group_by(CANDIDATE, maintain_order=True).agg(*answers, pl.col("rows").sum())
    _note_conflicts(tracker, each, rows.source)
    tracker.middle_eastern = len(each.filter(demographics.answered(RACE, eeo1.MENA)))
    named = each.select(demographics.categories(method.middle_eastern))
    index = {tuple(group): at for at, group in enumerate(GROUPS)}
    groups = np.array([index[row] for row in named.select(SEX, RACE).iter_rows()], np.int64)
    people = RankedPeople(each[CANDIDATE], groups, plan.tables, method)
    if QUALIFIED in frame.columns:
        frame = _fill_blank_qualified(tracker, frame, rows.source)
    return people, with_persons(frame, people)


def with_persons(frame: pl.DataFrame, people: RankedPeople) -> pl.DataFrame:
    """`frame` with each candidate's index, or null for one who is not among `people`."""
    index = pl.DataFrame({CANDIDATE: people.ids, PERSON: np.arange(len(people))})
    return frame.join(index, on=CANDIDATE, how="left", maintain_order="left")


def _fill_blank_qualified(
    tracker: InputTracker, frame: pl.DataFrame, source: Source
) -> pl.DataFrame:
    if not frame[QUALIFIED].any():
        raise InputError(
            f"{source.name}: nobody is marked as qualified. Check the column in --qualified."
        )
    if blank := frame[QUALIFIED].null_count():
        tracker.warn("qualified_blank", count=blank)
        marked = frame.filter(pl.col(QUALIFIED).is_not_null())
        tracker.unmarked = frame[CANDIDATE].n_unique() - marked[CANDIDATE].n_unique()
    return frame.with_columns(pl.col(QUALIFIED).fill_null(False))


def _note_conflicts(tracker: InputTracker, each: pl.DataFrame, source: Source) -> None:
    conflicts = demographics.conflicts()
    several = each.filter(pl.col("rows") > 1)
    differing = len(several.filter(pl.any_horizontal(conflicts.values())))
    if differing > max(1, _MOST_CONFLICTS * len(several)):
        raise InputError(
            f"{source.name}: {counted(differing, 'candidate')} of the {len(several):,} who stand "
            "under several queries change sex or race/ethnicity from one to another.\n"
            "If the IDs start again in each query, give each person one ID of their own."
        )
    for name, condition in conflicts.items():
        if count := len(each.filter(condition)):
            tracker.warn(f"conflicting_{name}", count=count)
