"""Reads a column of scores, and asks about codes for "no score" and about mixed scales."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from ll144.config.fields import column_key
from ll144.config.outcomes import Score
from ll144.errors import InputError, advice, config_name, listed, quoted
from ll144.formats.model import ROWS
from ll144.intake.fields import ReadContext
from ll144.intake.missing_values import among, blank_choice, real_choice
from ll144.intake.question_items import label_items, rows_item
from ll144.intake.score_codes import far_scores, number_text
from ll144.intake.score_scales import (
    FileScale,
    file_scale,
    inner_scale,
    mismatched_scales,
    usual_top,
)
from ll144.intake.single_files import parsed
from ll144.intake.sources import FILE, ColumnData
from ll144.intake.value_settings import names_of
from ll144.intake.values import unreadable_numbers
from ll144.questions import choice, confirm, question, set_key
from ll144.results.questions import Choice, QuestionItem

_SCORE = "score"
_MOST_WORDS = 20
_FEW_ROWS = 8
_PLAINLY_ENOUGH_ROWS = 10


@dataclass(eq=False)
class ScoreReader:
    """Reads one score from each source that has it, and compares the scales of all their files."""

    score: Score
    missing: Sequence[str]
    multiply: Mapping[str, Mapping[str, float]]
    _scales: dict[tuple[str, str], FileScale] = field(default_factory=dict)

    def __call__(self, data: ColumnData, context: ReadContext) -> pl.Series:
        # Adding zero makes −0 the same score as 0.
        numbers = self._numbers(data, context).rechunk() + 0.0
        frame = data.places().with_columns(numbers.alias(_SCORE))
        frame, codes = self._without_codes(frame, data, context)
        parts, start = [], 0
        for index, rows in enumerate(data.parts):
            part = frame.slice(start, len(rows.frame))
            parts.append(self._on_one_scale(part, codes, data, index, context))
            start += len(part)
        self._compare_scales(context)
        return pl.concat(parts, rechunk=False)

    def _numbers(self, data: ColumnData, context: ReadContext) -> pl.Series:
        """The column as numbers. Words that the config lists, or that are in question, are null."""
        column = self.score.column
        if words := [value for value in self.missing if _number(value) is None]:
            for word in words:
                if items := _items(data, column, [word]):
                    choices = [blank_choice(column, word)]
                    asked = question("score_word", data.source.name, column, choices, items=items)
                    context.questions.ask(asked)
            data = _blanked(data, column, words)
        try:
            return parsed(data, lambda own: own.numbers(column))
        except InputError as error:
            words = unreadable_numbers(data.text(column)).sort().to_list()
            if not 0 < len(words) <= _MOST_WORDS:
                raise
            choices = [blank_choice(column, *words), choice("correct")]
            items = _items(data, column, words)
            asked = question(
                "score_word", data.source.name, column, choices, blocking=True, items=items
            )
            fix = "If they mean that there is no score, " + advice(
                terminal=f"say so in {config_name()} under [labels.missing]: {quoted(column)} = "
                f"[{listed([*self.missing, *words], 100)}]",
                app="say so on the Questions page.",
            )
            context.questions.fail(
                InputError(f"{error}\n{fix}", questions=[*error.questions, asked])
            )
        return parsed(_blanked(data, column, words), lambda own: own.numbers(column))

    def _without_codes(
        self, frame: pl.DataFrame, data: ColumnData, context: ReadContext
    ) -> tuple[pl.DataFrame, list[float]]:
        """`frame` without the numbers that the config lists, and others that look like codes."""
        column, scores = self.score.column, frame[_SCORE]
        given = [number for value in self.missing if (number := _number(value)) is not None]
        kept = (
            frame.with_columns(scores.set(scores.is_in(given).fill_null(False), None))
            if given
            else frame
        )
        far = _far_scores(kept)
        for value in sorted({*given, *far}):
            text = number_text(value)
            if len(rows := frame.filter(scores == value)):
                context.questions.ask(
                    question(
                        "score_code",
                        data.source.name,
                        column,
                        [blank_choice(column, text), real_choice("score_code", column, text)],
                        items=[rows_item(text, rows, data.source)],
                        value=text,
                        count=int(rows[ROWS].sum()),
                    )
                )
        return kept, far

    def _on_one_scale(
        self,
        part: pl.DataFrame,
        codes: Sequence[float],
        data: ColumnData,
        index: int,
        context: ReadContext,
    ) -> pl.Series:
        """One file's scores, multiplied as the config says."""
        table, column, scores = data.source.tables[index], self.score.column, part[_SCORE]
        is_code = scores.is_in(codes).fill_null(False)
        name, factor = self._factor(table.name)
        if factor:
            scores = _times(scores, factor)
            choices = [_multiply_choice(name, column, factor)]
            context.questions.ask(question("scale_given", table.name, column, choices))
        if top := inner_scale(scores.set(is_code, None) if codes else scores, part[ROWS]):
            scores = self._ask_about_inner_scale(
                part.with_columns(scores), is_code, top, data, context
            )
        plain = scores.set(is_code, None) if codes else scores
        if scale := file_scale(table.name, plain, part[ROWS]):
            self._scales[table.name, table.sha256] = scale
        return scores

    def _factor(self, table: str) -> tuple[str, float | None]:
        """The name under which the config gives `table` a factor, and that factor."""
        given = {
            column_key(name): factor
            for name, factors in self.multiply.items()
            for column, factor in factors.items()
            if column_key(column) == column_key(self.score.column)
        }
        name = next((one for one in names_of(table) if column_key(one) in given), table)
        return name, given.get(column_key(name))

    def _ask_about_inner_scale(
        self,
        part: pl.DataFrame,
        is_code: pl.Series,
        top: int,
        data: ColumnData,
        context: ReadContext,
    ) -> pl.Series:
        scores = part[_SCORE]
        is_low = ((scores <= top) & ~is_code).fill_null(False)
        low, high = part.filter(is_low), scores.filter(~is_low & ~is_code).drop_nulls().to_numpy()
        factor = usual_top(high.max()) // top
        # Where the two scales overlap, a score could be on either, and only the data can be fixed.
        apart = factor and high.min() > 1.5 * top
        file = data.source.tables[low[FILE][0]].name
        answer = context.questions.ask(
            question(
                "two_scales",
                file,
                self.score.column,
                [
                    *([confirm("multiply", factor=factor)] if apart else []),
                    confirm("one_scale"),
                    choice("correct"),
                ],
                items=[rows_item(f"0–{top}", low, data.source)],
                count=int(low[ROWS].sum()),
                about=file,
                top=top,
                most=number_text(high.max()),
            )
        )
        return _times(scores, factor).zip_with(is_low, scores) if answer == "multiply" else scores

    def _compare_scales(self, context: ReadContext) -> None:
        column, cutoff = self.score.column, self.score.cutoff
        names = [name for name, _ in self._scales]
        for small, large in mismatched_scales(list(self._scales.values())):
            # A cutoff shows which of the scales the user has in mind.
            downward = cutoff is not None and cutoff <= small.top
            moved, target = (large, small) if downward else (small, large)
            choices = [confirm("one_scale"), choice("correct")]
            _, given = self._factor(moved.file)
            if large.top and names.count(moved.file) == 1:
                factor = target.top / moved.top * (given or 1)
                choices.insert(0, _multiply_choice(moved.file, column, factor))
            plainly = (
                small.most <= 1 < large.least
                and large.top == 100
                and min(small.rows, large.rows) >= _PLAINLY_ENOUGH_ROWS
            )
            context.questions.ask(
                question(
                    "file_scales",
                    moved.file,
                    column,
                    choices,
                    blocking=plainly and not given,
                    about=small.file,
                    own_range=_range(moved),
                    other=target.file,
                    other_range=_range(target),
                )
            )


def _far_scores(frame: pl.DataFrame) -> list[float]:
    scores, sizes = frame[_SCORE], frame[ROWS]
    if sizes.filter(scores.is_not_null()).sum() < _FEW_ROWS:
        return []
    with np.errstate(over="ignore"):
        distinct = np.unique(scores.drop_nulls().to_numpy())
        return far_scores(distinct, lambda value: int(sizes.filter(scores == value).sum()))


def _number(text: str) -> float | None:
    with suppress(ValueError):
        return float(text) + 0.0 if np.isfinite(float(text)) else None
    return None


def _times(scores: pl.Series, factor: float) -> pl.Series:
    # Rounding makes 0.634 times 100 the same score as another file's 63.4.
    return (scores * factor).round(10).clip(-sys.float_info.max, sys.float_info.max)


def _range(scale: FileScale) -> str:
    return f"{scale.least:g}–{scale.most:g}"


def _multiply_choice(file: str, column: str, factor: float) -> Choice:
    change = set_key(
        ("input", "multiply", file), column, int(factor) if factor % 1 == 0 else factor
    )
    return choice("multiply", change, factor=number_text(factor))


def _items(data: ColumnData, column: str, words: Sequence[str]) -> list[QuestionItem]:
    found = data.text(column).to_frame("text").select(among(pl.col("text"), words)).to_series()
    return label_items(data.where(found).labels(column))


def _blanked(data: ColumnData, column: str, words: Sequence[str]) -> ColumnData:
    text = pl.col(column).cast(pl.String)
    blanked = pl.when(among(text, words)).then(pl.lit("")).otherwise(text).alias(column)
    parts = (replace(rows, frame=rows.frame.with_columns(blanked)) for rows in data.parts)
    return replace(data, parts=tuple(parts))
