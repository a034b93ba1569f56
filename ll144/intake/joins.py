"""Joins other files to the applicants by key, without ever duplicating an applicant."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from ll144 import eeo1, law
from ll144.config.intake import Scope
from ll144.errors import InputError, advice, counted, listed, quoted
from ll144.intake.bad_values import for_table
from ll144.intake.date_fields import date_field
from ll144.intake.demographics import (
    DEMOGRAPHICS,
    RACE,
    SEX,
    categories,
    merge_file_answers,
    merge_row_answers,
    with_all_answers,
)
from ll144.intake.equal_rows import first_equal
from ll144.intake.fields import Field, ReadContext, read_fields, text_field
from ll144.intake.id_forms import loose_key
from ll144.intake.join_keys import KeySide, usable_keys
from ll144.intake.ledger import LedgerBuilder
from ll144.intake.outcomes import PEOPLE, people_in
from ll144.intake.question_items import rows_item
from ll144.intake.repeats import ROW, duplicate_rows, repeat_examples
from ll144.intake.scope import out_of_scope_conditions
from ll144.intake.sources import FILE, ColumnData, Source, join_of, require_column
from ll144.progress import report_progress
from ll144.questions import add_to, choice, confirm, question, set_key
from ll144.results.account import JoinAccount, UnmatchedCount
from ll144.results.questions import Choice, Question

_DATE = "join date"
_NUMBER = "key number"
"""Stands for a row's key, in either file: the index of the first joined row that has it.

A key that only applicants have gets a number past the joined rows, and a blank one gets none.
"""
_FEWEST_TO_DOUBT = 10


@dataclass
class Joiner:
    """Joins one file to the applicants. Call `match`, then `attach`, then `close`."""

    index: int
    source: Source
    fields: Sequence[Field]
    """The fields that this file supplies."""
    scope: Scope

    def __post_init__(self) -> None:
        self.join = join_of(self.source)
        self.key = [f"join {self.index} key {i}" for i in range(len(self.join.on))]
        self.matched = f"join {self.index} matched"
        own = [require_column(column, [self.source]) for column in self.join.on.values()]
        date = [require_column(self.join.date, [self.source])] if self.join.date else []
        supplied = [column for field in self.fields for column in field.columns]
        self.data = self.source.load([*own, *date, *supplied])
        self.ledger = LedgerBuilder(self.data)
        self._values_by_key: pl.DataFrame | None = None
        self._keys = [text_field(name, column) for name, column in zip(self.key, own, strict=True)]
        self._dates = [date_field(column, _DATE) for column in date]

    def key_fields(self) -> list[Field]:
        """The applicants' side of the key."""
        return [text_field(name, c) for name, c in zip(self.key, self.join.on, strict=True)]

    def match(self, frame: pl.DataFrame, context: ReadContext, applicants: Source) -> pl.DataFrame:
        """Mark the applicants that this file has a row for, before any is left out."""
        report_progress(f"Matching {self.source.name} to the applicants")
        self._applicants, questions = applicants, context.questions
        rows = self.data.places().with_row_index(ROW)
        rows = rows.with_columns(self._read(self._keys, self.data, context))
        with questions.deferring():
            rows = rows.with_columns(self._read(self._dates, self.data, context))
        for name, (theirs, own) in zip(self.key, self.join.on.items(), strict=True):
            frame, rows = usable_keys(
                KeySide(frame, name, theirs, applicants),
                KeySide(rows, name, own, self.source),
                questions,
            )
        frame = self._mark_matches(frame, rows, loosely=self.join.match == "loose")
        if self.join.match is None and (error := self._near_misses_error(frame)):
            questions.fail(error)
            # They are most likely the same people, whose values may raise questions too.
            frame = self._mark_matches(frame, rows, loosely=True)
        if not frame[self.matched].any():
            raise InputError(
                f"{self.source.name}: no value of {listed(self.join.on.values())} matches "
                f"{listed(self.join.on)} in {applicants.name}.\n"
                + advice(
                    terminal="Check the key columns in on, under [[joins]].",
                    app="Check the key columns on the Files page.",
                )
            )
        for asked in self._unmatched_files(frame, applicants):
            questions.ask(asked)
        return frame

    def match_again(self, frame: pl.DataFrame) -> pl.DataFrame:
        """Mark the applicants anew, once blank keys have been filled in from their other rows."""
        return self._mark_matches(frame, self.rows, loosely=False)

    def _unmatched_files(self, frame: pl.DataFrame, applicants: Source) -> Iterator[Question]:
        """One of several pooled files that matches nothing may lack its key, and so drop out."""
        if len(applicants.tables) < 2:
            return
        files = frame.group_by(FILE).agg(pl.len(), pl.col(self.matched).any()).sort(FILE)
        for file, rows, matched in files.iter_rows():
            if not matched and rows >= _FEWEST_TO_DOUBT:
                name, other = applicants.tables[file].name, self.source.name
                yield question(
                    "unmatched_file",
                    name,
                    next(iter(self.join.on)),
                    [confirm("right"), choice("correct")],
                    about=f"{name}, {other}",
                    rows=rows,
                    other=other,
                )

    def _read(
        self, fields: Sequence[Field], data: ColumnData, context: ReadContext
    ) -> list[pl.Series]:
        try:
            return read_fields(fields, data, context)
        except InputError as error:
            raise for_table(error, ("joins", self.index - 1)) from None

    def _mark_matches(
        self, frame: pl.DataFrame, rows: pl.DataFrame, *, loosely: bool
    ) -> pl.DataFrame:
        if loosely:
            frame, rows = (side.with_columns(map(loose_key, self.key)) for side in (frame, rows))
        own, self._applicants_numbers = _key_numbers(rows, frame, self.key)
        self.rows = rows.with_columns(own)
        self.rows = self.rows.with_columns(
            self._rows_with(self._applicants_numbers).alias(self.matched)
        )
        matched = (self._applicants_numbers < len(rows)).fill_null(False)
        return frame.with_columns(matched.alias(self.matched))

    def _numbers_of(self, frame: pl.DataFrame) -> pl.Series:
        """The key number of each applicant in `frame`, or null if no joined row has the key."""
        numbers = self._applicants_numbers.gather(frame[ROW])
        return numbers.set(numbers >= len(self.rows), None)

    def _rows_with(self, numbers: pl.Series) -> pl.Series:
        """For each joined row, whether its key is among `numbers`."""
        # The last two places stand for a key that no joined row has, and for a blank one.
        found = np.zeros(len(self.rows) + 2, bool)
        found[numbers.drop_nulls().clip(upper_bound=len(self.rows)).to_numpy()] = True
        return pl.Series(found[self.rows[_NUMBER].fill_null(len(self.rows) + 1).to_numpy()])

    def matched_counts(self) -> tuple[int, int]:
        """How many of this file's rows match an applicant, and how many keys they have."""
        matched = self.rows[self.matched]
        return int(matched.sum()), int((matched & (self.rows[_NUMBER] == self.rows[ROW])).sum())

    def _setting(self, key: str, name: str, value: str) -> Choice:
        """The choice `key`, which gives a setting of this join."""
        return choice(key, set_key(("joins", self.index - 1), name, value))

    def _near_misses_error(self, frame: pl.DataFrame) -> InputError | None:
        loose = [loose_key(name) for name in self.key]
        applicants, rows = (side.filter(~pl.col(self.matched)) for side in (frame, self.rows))
        if applicants.is_empty() or rows.is_empty():
            return None
        theirs, own = _key_numbers(applicants.select(loose), rows.select(loose), self.key)
        near = rows.filter(own < len(theirs))
        if near.is_empty():
            return None
        column = self._keys[0].columns[0]
        asked = question(
            "near_keys",
            self.source.name,
            column,
            [self._setting(way, "match", way) for way in ("loose", "exact")],
            blocking=True,
            items=[rows_item(column, near, self.source)],
        )
        return InputError(
            f"{self.source.name}: {counted(len(near), 'key')} would match an applicant but for "
            "letter case, leading zeros or a final "
            f".0.\n\n{repeat_examples(near, self.key, self.source)}\n\n"
            + advice(
                terminal='If they are the same people, set match = "loose" under [[joins]]; if '
                'not, match = "exact".',
                app="On the Files page, choose loose matching if they are the same people, and "
                "exact matching if not.",
            ),
            questions=[asked],
        )

    def attach(
        self,
        frame: pl.DataFrame,
        wanted: Sequence[Field],
        context: ReadContext,
        tie_break_order: Mapping[str, pl.Expr],
    ) -> pl.DataFrame:
        """`frame` with those of the `wanted` fields that this file supplies."""
        fields = [field for field in wanted if field in self.fields]
        if not fields:
            return frame
        report_progress(f"Adding the columns of {self.source.name}")
        numbers = self._numbers_of(frame)
        if self._values_by_key is None:
            self._values_by_key = self._one_row_a_key(numbers, context, tie_break_order)
        values = self._values_by_key
        places = numbers.clear(len(self.rows))
        places.scatter(values[_NUMBER], pl.int_range(len(values), dtype=pl.UInt32, eager=True))
        places = places.gather(numbers)
        for field in fields:
            name = f"{field.name} too" if field.name in frame.columns else field.name
            frame = frame.with_columns(values[field.name].gather(places).alias(name))
            frame = self._combined(frame, field)
        return frame

    def _one_row_a_key(
        self, numbers: pl.Series, context: ReadContext, tie_break_order: Mapping[str, pl.Expr]
    ) -> pl.DataFrame:
        """One row for each key, with every field, so a date, filter and score come from one row."""
        names = [field.name for field in self.fields]
        personal = [name for name in names if name in DEMOGRAPHICS]
        needed = self._rows_with(numbers)
        # The unmatched are counted by category, so their answers are read too.
        read = needed | ~self.rows[self.matched] if personal else needed
        further = self.rows[_NUMBER].filter(self.rows[_NUMBER] != self.rows[ROW])
        shared = self._rows_with(further).filter(read)
        rows = self.rows.filter(read).with_columns(
            self._read(self.fields, self.data.where(read), context)
        )
        matched = rows[self.matched]
        # Most keys have one row, which leaves nothing to choose or to merge.
        values = rows.select(_NUMBER, *names)
        if personal:
            merged = self._collapsed(rows.filter(~matched & shared), personal)
            alone = values.select(merged.columns).filter(~matched & ~shared)
            self._unmatched_answers = pl.concat([alone.drop_nulls(_NUMBER), merged])
        single = values.filter(matched & ~shared)
        if (rows := rows.filter(matched & shared)).is_empty():
            return single
        eligible = rows
        if conditions := [
            condition for condition, _, _ in out_of_scope_conditions(self.scope, names)
        ]:
            out = pl.any_horizontal(conditions).fill_null(False)
            # Of an applicant with no row in scope, one is enough to say why.
            unwanted = rows.filter(out.all().over(_NUMBER)).sort(names, nulls_last=True)
            eligible = pl.concat([rows.filter(~out), unwanted.unique(_NUMBER, keep="first")])
        chosen = self._resolve_repeats(eligible, self.fields, tie_break_order)
        return pl.concat([single, self._collapsed(chosen, names, rows).select(single.columns)])

    def _combined(self, frame: pl.DataFrame, field: Field) -> pl.DataFrame:
        """`frame` with one column for `field`, where an earlier file supplied it too."""
        name, duplicate = field.name, f"{field.name} too"
        if name in DEMOGRAPHICS:
            both = (
                merge_file_answers(name, duplicate)
                if duplicate in frame.columns
                else pl.col(name).fill_null(0)
            )
            return frame.with_columns(both).drop(duplicate, strict=False)
        if duplicate not in frame.columns:
            return frame
        if len(differ := frame.filter(pl.col(name) != pl.col(duplicate))):
            header = field.columns[0]
            choices = [choice("other", add_to(("joins", self.index - 1), "ignore", header))]
            if self._applicants.has(header):
                choices.append(choice("this", add_to("input", "ignore", header)))
            asked = question("column_twice", self.source.name, header, choices, blocking=True)
            column = quoted(header)
            raise InputError(
                f"{self.source.name}: column {column} stands in another file too, and they differ "
                f"for {counted(len(differ), 'applicant')}.\n"
                + advice(
                    terminal=f"Say which one not to use, with ignore = [{column}] under that "
                    "file's [input] or [[joins]].",
                    app="Say which to use on the Questions page.",
                ),
                questions=[asked],
            )
        return frame.with_columns(pl.coalesce(name, duplicate)).drop(duplicate)

    def _resolve_repeats(
        self, rows: pl.DataFrame, fields: Sequence[Field], tie_break_order: Mapping[str, pl.Expr]
    ) -> pl.DataFrame:
        """Apply the join's repeat rule. With none, a key's rows may differ only in sex and race."""
        if self.join.repeats:
            return rows.filter(
                ~duplicate_rows(rows, self.key, self.join.repeats, _DATE, tie_break_order)
            )
        for field in (field for field in fields if field.name not in DEMOGRAPHICS):
            differ = rows.filter(pl.col(field.name).drop_nulls().n_unique().over(_NUMBER) > 1)
            if len(differ):
                rules = ("best", "first", "latest") if self.join.date else ("best",)
                asked = question(
                    "joined_repeats",
                    self.source.name,
                    field.columns[0],
                    [*(self._setting(rule, "repeats", rule) for rule in rules), choice("correct")],
                    blocking=True,
                    items=[rows_item(field.columns[0], differ, self.source)],
                )
                raise InputError(
                    f"{self.source.name}: column {quoted(field.columns[0])} has conflicting values "
                    f"for {counted(differ.n_unique(self.key), 'key')}.\n\n"
                    f"{repeat_examples(differ, self.key, self.source)}\n\n"
                    "If they belong to different positions, add the position's column "
                    + advice(
                        terminal="to on, under [[joins]]. Otherwise choose which row counts there: "
                        'repeats = "best", or "first" or "latest" with date = "COLUMN".',
                        app="to the key columns on the Files page. Otherwise choose there which "
                        "row counts.",
                    ),
                    questions=[asked],
                )
        return rows

    def _collapsed(
        self, rows: pl.DataFrame, names: Sequence[str], every: pl.DataFrame | None = None
    ) -> pl.DataFrame:
        """One row a key. Sex and race come from `every` row, whichever the repeat rule chose."""
        every = rows if every is None else every
        answers = [
            merge_row_answers(name, self.join.row_per_race)
            for name in names
            if name in DEMOGRAPHICS
        ]
        others = [pl.col(name).drop_nulls().first() for name in names if name not in DEMOGRAPHICS]
        return (
            every.group_by(_NUMBER)
            .agg(answers)
            .join(rows.group_by(_NUMBER).agg(others), on=_NUMBER, how="left")
        )

    def close(self, frame: pl.DataFrame, tables: Sequence[str], middle_eastern: str) -> JoinAccount:
        """The account of both sides, given the applicants in scope with their categories."""
        rows, ledger = self.rows, self.ledger
        rows = rows.with_columns(in_scope=self._rows_with(self._numbers_of(frame)))
        rows = ledger.leave_out(rows, pl.col(_NUMBER).is_null(), "no_id")
        rows = ledger.leave_out(rows, ~pl.col(self.matched), "no_applicant")
        rows = ledger.leave_out(rows, ~pl.col("in_scope"), "applicant_left_out")
        rows = ledger.leave_out(rows, pl.col(_NUMBER) != pl.col(ROW), "merged")
        unmatched_applicants = frame.filter(~pl.col(self.matched))
        supplied = {field.name for field in self.fields}
        unmatched = []
        for table in (table for table in (SEX, RACE) if table in tables):
            applicants, unmatched_rows = _by_category(unmatched_applicants, table), None
            if table in supplied:
                keyed = with_all_answers(self._unmatched_answers)
                unmatched_rows = _by_category(
                    keyed.select(*categories(middle_eastern), people=1), table
                )
            unmatched += [
                UnmatchedCount(
                    table=table,
                    category=category,
                    applicants=applicants[category],
                    rows=unmatched_rows[category] if unmatched_rows else None,
                )
                for category in applicants
            ]
        return JoinAccount(
            file=self.source.name,
            on=self.join.on,
            ledger=ledger.close(len(rows)),
            applicants_matched=people_in(frame, pl.col(self.matched)),
            applicants_unmatched=int(unmatched_applicants[PEOPLE].sum()),
            unmatched=tuple(unmatched),
        )


def _key_numbers(
    first: pl.DataFrame, second: pl.DataFrame, key: Sequence[str]
) -> tuple[pl.Series, pl.Series]:
    """For each side, the index of the first row with the same key, counting through both."""
    numbers = first_equal(pl.concat([first.select(key), second.select(key)], rechunk=True))
    return numbers[: len(first)].alias(_NUMBER), numbers[len(first) :]


def _by_category(frame: pl.DataFrame, table: str) -> dict[str, int]:
    counts = dict.fromkeys((*law.TABLES[table], eeo1.UNKNOWN), 0)
    for category, people in frame.group_by(table).agg(pl.col(PEOPLE).sum()).iter_rows():
        counts[category if category in counts else eeo1.UNKNOWN] += people
    return counts
