"""Reads the filters of an audit's scope, which match a cell's whole value or part of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from ll144.config.intake import Filter, Scope
from ll144.errors import InputError, advice, config_name, did_you_mean, listed, quoted
from ll144.formats.limits import MAX_FILTER_VALUES
from ll144.intake.fields import Field, ReadContext, map_labels, value_key
from ll144.intake.sources import ColumnData, Label
from ll144.questions import choice, question, set_key
from ll144.questions.private_values import ROWS_OF_ONE_PERSON, mostly_rare
from ll144.results.account import PERSONAL_FILTER
from ll144.results.base import audit_warning
from ll144.results.questions import Question, QuestionItem

COMMON_ROWS = 20
"""A value in this many rows is no one person's."""
_LISTED_VALUES, _LISTED_LENGTH = 100, 60

# The + and # of C++ and C# belong to the word.
_WORD = re.compile(r"[^\W_]+(?:[+#]+(?![+#]|[^\W_]))?")
NEGATIONS = ("no", "non", "not", "never", "outside", "except", "excluding")


def words_of(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(value_key(text)))


@dataclass(frozen=True)
class FilterMatcher:
    """Tells which of a filter's values a cell has."""

    filter: Filter

    @property
    def wanted(self) -> tuple[str, ...]:
        return self.filter.keep or self.filter.drop

    @cached_property
    def _keys(self) -> frozenset[str]:
        return frozenset(map(value_key, self.wanted))

    @cached_property
    def phrases(self) -> dict[tuple[str, ...], set[str]]:
        """The keys of the values, by their words."""
        phrases: dict[tuple[str, ...], set[str]] = {}
        for key in filter(words_of, sorted(self._keys)):
            phrases.setdefault(words_of(key), set()).add(key)
        return phrases

    @cached_property
    def _lengths(self) -> set[int]:
        return set(map(len, self.phrases))

    def whole(self, text: str) -> set[str]:
        return {key} if (key := value_key(text)) in self._keys else set()

    def part(self, text: str) -> set[str]:
        """The keys of the values whose words stand together in `text`, whatever is between them."""
        words = words_of(text)
        runs = (words[at : at + n] for n in self._lengths for at in range(len(words) - n + 1))
        return self.whole(text).union(*(self.phrases.get(run, ()) for run in runs))

    def matches(self, text: str) -> set[str]:
        return self.part(text) if self.filter.match == "part" else self.whole(text)

    def nearly_matches(self, text: str) -> bool:
        """Whether `text` holds a value without being it. Neither "Not X" nor 1.5 is a kind of X."""
        if not any(map(str.isalpha, text)) or not self.part(text) or self.whole(text):
            return False
        words = words_of(text)
        denied = (words[at + 1 :] for at, word in enumerate(words) if word in NEGATIONS)
        return not any(rest[:n] in self.phrases for rest in denied for n in self._lengths)


@dataclass(frozen=True)
class FilterValues:
    """What a filter's column holds. A warehouse returns only some of its values."""

    file: str
    labels: Sequence[Label]
    sizes: Sequence[int]
    """The number of rows of each value, in `labels` or not."""
    fix: str
    """What to do if the filter would keep nobody."""
    near_rows: int | None = None
    """How many rows nearly match, where `labels` cannot show it."""


def filter_fields(scope: Scope) -> Iterator[Field]:
    for index, one in enumerate(scope.filters):
        yield _filter_field(index, one)


def _filter_field(index: int, one: Filter) -> Field:
    """True where the cell holds one of the filter's values."""

    def read(data: ColumnData, context: ReadContext) -> pl.Series:
        labels = data.labels(one.column, MAX_FILTER_VALUES)
        fix = (
            advice(
                terminal="Choose among its values",
                app="On the “Who is counted” page, choose among its values",
            )
            + f": {listed(label.text for label in labels)}."
        )
        values = FilterValues(data.source.name, labels, [label.rows for label in labels], fix)
        return map_labels(data, one.column, check_filter(index, one, values, context), pl.Boolean)

    return Field(f"filter {index}", (one.column,), read)


def check_filter(
    index: int, one: Filter, values: FilterValues, context: ReadContext
) -> dict[str, bool]:
    """Whether the filter names each of the labels, with its warnings and its question."""
    matcher, column = FilterMatcher(one), one.column
    found = {label: matcher.matches(label.text) for label in values.labels}
    rows = dict.fromkeys(map(value_key, matcher.wanted), 0)
    for label, keys in found.items():
        for key in keys:
            rows[key] += label.rows
    of_people = mostly_rare(values.sizes)
    # A column of places has many rare values too, but a place is a part of many rows.
    broad = one.match == "part" and min(rows.values()) >= COMMON_ROWS
    if personal := any("@" in value for value in matcher.wanted) or (of_people and not broad):
        context.warnings.append(audit_warning(PERSONAL_FILTER, column=column))

    asked = _part_question(index, matcher, values)
    absent = [value for value in matcher.wanted if not rows[value_key(value)]]
    if absent and len(absent) == len(one.keep):
        raise _nobody_error(one, values, asked)
    if asked:
        context.questions.ask(asked)
    if absent:
        context.warnings.append(
            audit_warning("absent_values", column=column, labels=listed(absent))
        )
    if one.match == "part" and not personal:
        for label in _listable([label for label in found if found[label]]):
            context.record("filter", column, label, "yes", given=True)
    return {label.text: bool(keys) for label, keys in found.items()}


def _listable(labels: Sequence[Label]) -> list[Label]:
    """Those that a report may list. Nothing in a rare value's form shows that it names nobody."""
    return [
        label
        for label in labels
        if "@" not in label.text
        and label.rows > ROWS_OF_ONE_PERSON
        and (label.rows >= COMMON_ROWS or not _is_prose(label.text))
    ][:_LISTED_VALUES]


def _is_prose(text: str) -> bool:
    """Whether `text` may be a note or a street address, rather than the name of a category."""
    words = re.findall(r"[^\W_]+", text)
    in_lower_case = sum(word.islower() for word in words)
    sentence = len(words) > 4 and in_lower_case > 1
    return len(text) > _LISTED_LENGTH or sentence or bool(re.match(r"\d+ \w+ \w", text))


def _part_question(index: int, matcher: FilterMatcher, values: FilterValues) -> Question | None:
    """Whether cells that hold one of the filter's values among other words should match too."""
    one, known = matcher.filter, values.labels if values.near_rows is None else ()
    near = [label for label in known if matcher.nearly_matches(label.text)]
    if not (rows := values.near_rows or sum(label.rows for label in near)):
        return None
    table = ("scope", "filters", index)
    return question(
        "partly_kept" if one.keep else "partly_dropped",
        values.file,
        one.column,
        [choice(way, set_key(table, "match", way)) for way in ("part", "whole")],
        items=[
            QuestionItem(label=label.text, rows=label.rows, first=label.first)
            for label in _listable(near)
        ],
        count=rows,
    )


def _nobody_error(one: Filter, values: FilterValues, asked: Question | None) -> InputError:
    near = did_you_mean(one.keep[0], (label.text for label in values.labels))
    message = (
        f"{values.file}: no row has {listed(one.keep)} in column {quoted(one.column)}, so the "
        f"filter would keep nobody.{near}\n{values.fix}"
    )
    if not asked:
        return InputError(message)
    # Matching the whole value is no answer here.
    asked = asked.model_copy(update={"blocking": True, "choices": asked.choices[:1]})
    return InputError(
        f"{message}\n"
        + advice(
            terminal='Or, to keep the values that contain it, add match = "part" to this filter '
            f"in {config_name()}.",
            app="Or, to keep the values that contain it, answer on the Questions page.",
        ),
        questions=[asked],
    )
