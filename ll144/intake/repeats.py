"""Handles several rows for one application: either a row for each race, or true duplicates."""

from collections.abc import Mapping, Sequence

import polars as pl

from ll144.errors import InputError, advice, config_name, counted, listed
from ll144.formats import LINE
from ll144.formats.aggregation import UNIQUE_ID_PLACEHOLDER
from ll144.formats.model import ROWS
from ll144.intake.column_plan import ColumnPlan
from ll144.intake.demographics import (
    DEMOGRAPHICS,
    HISPANIC,
    RACE,
    SEX,
    conflicts,
    merge_row_answers,
    with_all_answers,
)
from ll144.intake.equal_rows import any_equal
from ll144.intake.ledger import LedgerBuilder, places
from ll144.intake.question_items import rows_item
from ll144.intake.sources import FILE, Source
from ll144.questions import QuestionCollector, choice, confirm, question, set_key

ROW = "row"
"""A row's index among those that were loaded."""
PERSON = "person"
"""Whose application a row is. Null where that cannot be told, or is nobody else's row."""


def facts(frame: pl.DataFrame, key: Sequence[str]) -> list[str]:
    """The columns of `frame` other than its IDs and the rows' positions and counts."""
    return [name for name in frame.columns if name not in (*key, PERSON, FILE, LINE, ROW, ROWS)]


def _facts_and_person(frame: pl.DataFrame, key: Sequence[str]) -> list[str]:
    return facts(frame, key) + [PERSON] * (PERSON in frame.columns)


def identified(key: Sequence[str]) -> pl.Expr:
    """True where an ID may recur. Rows with a blank ID are different people, not repeats of one."""
    return (pl.col(key[0]) != UNIQUE_ID_PLACEHOLDER).fill_null(False)


def repeated(frame: pl.DataFrame, key: Sequence[str]) -> pl.DataFrame:
    """The rows whose key stands in another row too."""
    frame = frame.filter(identified(key))
    if not any_equal(frame.select(key).hash_rows()):
        return frame.clear()
    return frame.filter(pl.struct(key).is_duplicated())


def fill_across_race_rows(frame: pl.DataFrame, key: Sequence[str]) -> pl.DataFrame:
    """With a row for each race, copy values that only some of a person's rows have to them all."""

    def shared(name: str) -> pl.Expr:
        if name in DEMOGRAPHICS:
            return merge_row_answers(name, several_races=True).over(key)
        given = pl.col(name).drop_nulls()
        return pl.col(name).fill_null(pl.when(given.n_unique() == 1).then(given.first()).over(key))

    return frame.with_columns(
        pl.when(identified(key)).then(shared(name)).otherwise(name).alias(name)
        for name in _facts_and_person(frame, key)
    )


def merge_race_rows(frame: pl.DataFrame, key: Sequence[str], ledger: LedgerBuilder) -> pl.DataFrame:
    """With a row for each race, merge a person's rows that agree in everything else."""
    frame = fill_across_race_rows(frame, key)
    further = ~pl.struct(*key, *facts(frame, key)).is_first_distinct() & identified(key)
    return ledger.leave_out(frame, further, "race_row")


def duplicate_rows(
    frame: pl.DataFrame,
    key: Sequence[str],
    rule: str,
    date: str,
    tie_break_order: Mapping[str, pl.Expr],
) -> pl.Series:
    """True for the rows that `rule` ("first", "latest" or "best") drops.

    Ties go to the better outcome and then by content, so that the order of rows decides only
    where first or latest is asked for and there is no date.
    """
    repeats = repeated(frame, key)
    order = [(expr, True) for name, expr in tie_break_order.items() if name in frame.columns]
    if rule != "best":
        order.insert(0, (pl.col(date if date in frame.columns else ROW), rule == "latest"))
    order += [(pl.col(name), True) for name in _facts_and_person(frame, key)]
    ranked = repeats.sort(
        [expr.alias(f"order {index}") for index, (expr, _) in enumerate(order)],
        descending=[descending for _, descending in order],
        nulls_last=True,
        maintain_order=True,
    )
    return frame[ROW].is_in(ranked.filter(~pl.struct(key).is_first_distinct())[ROW].implode())


def repeat_examples(repeats: pl.DataFrame, key: Sequence[str], source: Source) -> str:
    """The first few repeated keys and where their rows are, for a message."""
    first = repeats.select(key).unique(maintain_order=True).head(3)
    return "\n".join(
        f"  {listed(str(value) for value in one.row(0) if value is not None)}   "
        + places(repeats.join(one, on=key, nulls_equal=True, maintain_order="left"), source)
        for one in first.iter_slices(1)
    )


def refuse_repeats(
    frame: pl.DataFrame, key: Sequence[str], columns: Sequence[str], source: Source
) -> None:
    repeats = repeated(frame, key)
    if len(repeats):
        rules = ("first", "latest", "best", "keep_all")
        choices = [choice(x, set_key("input", "repeats", x), flags=f"--repeats {x}") for x in rules]
        asked = question(
            "repeats",
            source.name,
            columns[0],
            [*choices, choice("races", set_key("input", "row_per_race", True))],
            blocking=True,
            items=[rows_item(columns[0], repeats, source)],
            count=repeats.n_unique(key),
        )
        raise InputError(
            f"{source.name}: the same {' and '.join(listed([c]) for c in columns)} stands in "
            f"more than one row, for {counted(repeats.n_unique(key), 'application')} in "
            f"{len(repeats):,} rows.\n\n{repeat_examples(repeats, key, source)}\n\nIf they are "
            "applications to different positions, "
            + advice(
                terminal="add the position's column to the key: --id CANDIDATE --id "
                "REQUISITION.\nOtherwise choose which row counts: --repeats first, latest, best "
                "or keep_all.\nIf the file has one row for each race that a person gave, set "
                f"row_per_race = true under [input] in {config_name()}.",
                app="make the position's column a part of the ID on the Columns page.\nOtherwise "
                "choose which row counts on the “Who is counted” page.\nIf the file has one row "
                "for each race that a person gave, say so on the Files page.",
            ),
            questions=[asked],
        )


def settle_disagreements(
    frame: pl.DataFrame,
    key: Sequence[str],
    plan: ColumnPlan,
    source: Source,
    questions: QuestionCollector,
) -> pl.DataFrame:
    """Ask about repeats that disagree on sex or race. Where so answered, mark them as conflicts."""
    repeats = with_all_answers(repeated(frame, key))
    if repeats.is_empty():
        return frame
    merged = repeats.with_columns(merge_row_answers(name, False).over(key) for name in DEMOGRAPHICS)
    race_column = [*plan.race, *plan.race_flags, plan.hispanic][0]
    for role, column, names in ((SEX, plan.sex, [SEX]), (RACE, race_column, [RACE, HISPANIC])):
        # Those whose every row is in conflict by itself count as unknown already.
        unknown = repeats.select(conflicts()[role].all().over(key)).to_series()
        rows = merged.filter(conflicts()[role] & ~unknown)
        if rows.is_empty():
            continue
        answer = questions.ask(
            question(
                f"repeats_differ_in_{role}",
                source.name,
                column,
                [confirm("row_kept"), confirm("unknown"), choice("correct")],
                items=[rows_item(column, rows, source)],
                count=rows.n_unique(key),
            )
        )
        if answer == "unknown":
            held = [name for name in names if name in frame.columns]
            frame = frame.update(rows.select(ROW, *held), on=ROW)
    return frame
