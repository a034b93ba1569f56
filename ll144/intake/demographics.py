"""Derives each person's EEO-1 sex and race/ethnicity from self-reported answers alone.

Answers are held as bits, so that those from several columns, rows or files combine by OR.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from operator import and_, or_

import polars as pl

from ll144 import eeo1
from ll144.config.intake import Labels
from ll144.errors import InputError, advice, config_name, quoted
from ll144.intake.column_plan import ColumnPlan
from ll144.intake.fields import (
    Field,
    ReadContext,
    by_key,
    flag,
    map_labels,
    read_fields,
    unmapped_labels,
    value_key,
)
from ll144.intake.sources import ColumnData, Label
from ll144.labels import Unclear, Vocabulary
from ll144.questions import choice, question, set_key
from ll144.results.questions import QuestionItem

SEX, RACE, HISPANIC = "sex", "race", "hispanic"
DEMOGRAPHICS = (SEX, RACE, HISPANIC)

_ANSWERS = {
    SEX: (*eeo1.SEXES, eeo1.NON_BINARY),
    RACE: (*eeo1.RACES, eeo1.MENA),
    HISPANIC: ("yes", "no"),
}
_CONFLICT = 1 << len(_ANSWERS[RACE])
"""The bit above those of the races. It marks a person whose answers disagree."""
_SEX_TYPE = pl.Enum([*eeo1.SEXES, eeo1.NON_BINARY, eeo1.UNKNOWN])
_RACE_TYPE = pl.Enum([*eeo1.RACES, eeo1.UNKNOWN])

Answer = frozenset[str] | Unclear


def choices(role: str) -> tuple[str, ...]:
    """The categories to which a user may map a label in a column of this role."""
    return (*(answer for answer in _ANSWERS[role] if answer != eeo1.MENA), eeo1.UNKNOWN)


def answers(role: str, labels: Iterable[str], vocabulary: Vocabulary) -> dict[str, Answer]:
    """What each label of one column says, by the vocabulary alone. Unknown is the empty set."""
    column = frozenset(labels)

    def answer(label: str) -> Answer:
        if role == RACE:
            return vocabulary.race(label, column)
        found = (vocabulary.sex if role == SEX else vocabulary.hispanic)(label, column)
        return found if isinstance(found, Unclear) else frozenset({found}) - {eeo1.UNKNOWN}

    return {label: answer(label) for label in column}


def meaning(answer: frozenset[str]) -> str:
    """An answer as the appendix records it, such as "asian+white" or "unknown"."""
    return "+".join(sorted(answer)) or eeo1.UNKNOWN


def demographic_fields(plan: ColumnPlan, labels: Labels) -> list[Field]:
    """The fields that read the sex, race and Hispanic answers as bits."""
    fields = []
    if plan.sex:
        fields.append(_label_field(SEX, plan.sex, labels.sex))
    if plan.hispanic:
        fields.append(_label_field(HISPANIC, plan.hispanic, labels.hispanic))
    races = [_label_field(RACE, column, labels.race) for column in plan.race]
    races += [
        _race_flag_field(column, race, labels.race) for column, race in plan.race_flags.items()
    ]
    if races:
        columns = tuple(column for race in races for column in race.columns)
        races += [_unmarked_field(columns)] * plan.unmarked_white
        fields.append(Field(RACE, columns, lambda *how: reduce(or_, read_fields(races, *how))))
    return fields


def _bits(role: str, answer: Iterable[str]) -> int:
    return sum(1 << _ANSWERS[role].index(key) for key in answer if key != eeo1.UNKNOWN)


def _label_field(role: str, column: str, given: Mapping[str, str]) -> Field:
    def recognize(labels: list[str], vocabulary: Vocabulary) -> dict[str, Answer]:
        return answers(role, labels, vocabulary)

    return _answer_field(role, column, given, recognize)


def _race_flag_field(column: str, race: str, given: Mapping[str, str]) -> Field:
    """The field for a column that stands for one race: checked, or holding that race's name."""

    def answer(label: str, vocabulary: Vocabulary) -> Answer:
        checked = True if value_key(label) == "x" else vocabulary.yes_no(label)
        if isinstance(checked, Unclear):
            return vocabulary.race(label)
        return frozenset({race} if checked else ()) - {eeo1.UNKNOWN}

    return _answer_field(RACE, column, given, lambda texts, v: {t: answer(t, v) for t in texts})


def _unmarked_field(columns: tuple[str, ...]) -> Field:
    """The field that gives White to those who said no in each of the race `columns`."""

    def says_no(column: str, data: ColumnData, context: ReadContext) -> pl.Series:
        said = {x.text: context.vocabulary.yes_no(x.text) for x in data.labels(column)}
        no = {text: yes is False for text, yes in said.items()}
        # A blank is a no in a column of check marks. Beside a real no, it is no answer.
        if "" in no and not any(no.values()):
            no[""] = True
        return map_labels(data, column, no, pl.Boolean)

    def read(data: ColumnData, context: ReadContext) -> pl.Series:
        unmarked = reduce(and_, (says_no(column, data, context) for column in columns))
        return (unmarked.cast(pl.UInt16) * _bits(RACE, [eeo1.WHITE])).cast(pl.UInt16)

    return Field(RACE, columns, read)


def _answer_field(
    role: str,
    column: str,
    given: Mapping[str, str],
    recognize: Callable[[list[str], Vocabulary], dict[str, Answer]],
) -> Field:
    def read(data: ColumnData, context: ReadContext) -> pl.Series:
        labels, own = data.labels(column), by_key(given)
        found = recognize([label.text for label in labels], context.vocabulary)
        bits, unclear = {}, []
        for label in labels:
            said = own.get(value_key(label.text))
            answer = frozenset({said}) if said else found[label.text]
            if said not in (None, eeo1.UNKNOWN, "no") and _is_declined(label, context.vocabulary):
                raise InputError(
                    f"{data.source.name}: {quoted(label.text)} in column {quoted(column)} is no "
                    f"answer, so it cannot count as {said}. A bias audit may not impute sex or "
                    "race (DCWP FAQ III.6). "
                    + advice(
                        terminal="Remove that mapping.",
                        app="Count it as unknown on the Questions page.",
                    )
                )
            if role == RACE and isinstance(answer, Unclear):
                answer = _multi_select_answer(label.text, own, context.vocabulary) or answer
            if isinstance(answer, Unclear):
                unclear.append((label, answer))
            else:
                bits[label.text] = _bits(role, answer)
                context.record(role, column, label, meaning(answer), given=bool(said))
        if unclear:
            _refuse_two_tables(role, data, column, [x.text for x, _ in unclear], context.vocabulary)
            raise _unclear_labels_error(role, data, column, unclear)
        return map_labels(data, column, bits, pl.UInt16)

    return Field(role, (column,), read)


def _refuse_two_tables(
    role: str, data: ColumnData, column: str, unclear: list[str], vocabulary: Vocabulary
) -> None:
    """Raise if a column has both sexes and races. No mapping of its labels would be right."""
    other = SEX if role == RACE else RACE
    found = answers(other, (label for label in unclear if len(label) > 2), vocabulary).values()
    if len({answer for answer in found if isinstance(answer, frozenset) and answer}) > 1:
        raise InputError(
            f"{data.source.name}: column {quoted(column)} has both sexes and races, as if two "
            "tables of the same people stood one above the other.\nGive a row for each sex and "
            "race together, which the law requires, or audit each table in a file of its own."
        )


def _is_declined(label: Label, vocabulary: Vocabulary) -> bool:
    """Whether a label is blank or a refusal in words. A code such as U or NA may be a category."""
    return not 0 < len(label.text) <= 4 and vocabulary.sex(label.text) == eeo1.UNKNOWN


def _multi_select_answer(
    label: str, own: Mapping[str, str], vocabulary: Vocabulary
) -> frozenset[str] | None:
    """A multi-select answer such as "B;W", once the user has said what its parts mean."""
    for mark in ";|,":
        parts = [part.strip() for part in label.split(mark)]
        said = [own.get(value_key(part)) for part in parts]
        found = [{s} if s else vocabulary.race(part) for s, part in zip(said, parts, strict=True)]
        clear = [answer for answer in found if not isinstance(answer, Unclear)]
        if any(said) and len(clear) == len(parts):
            keys = frozenset(key for answer in clear for key in answer)
            return keys - {eeo1.UNKNOWN} or keys
    return None


def _unclear_labels_error(
    role: str, data: ColumnData, column: str, unclear: list[tuple[Label, Unclear]]
) -> InputError:
    hints = {label: hint.suggestion for label, hint in unclear if hint.suggestion in choices(role)}
    lines = [
        f"{label}{f'; perhaps {hints[label]}?' if label in hints else ''}" for label, _ in unclear
    ]
    # Pasted as it is, the placeholder stops the run, where any category would be a silent guess.
    flags = " ".join(
        flag("--map", f"{role}:{label.text}={hints.get(label) or 'CATEGORY'}")
        for label, _ in unclear[:12]
    )
    return unmapped_labels(
        data,
        column,
        "could mean more than one category",
        lines,
        advice(
            terminal="Say what each means and run again, with the right category after each =\n  "
            f"{flags}\nor do so under [labels.{role}] in {config_name()}.\nCategories: "
            f"{', '.join(choices(role))}",
            app="Say how each is counted on the Questions page.",
        ),
        question(
            f"unclear_{role}",
            data.source.name,
            column,
            (choice(key, set_key(f"labels.{role}", None, key)) for key in choices(role)),
            blocking=True,
            items=(
                QuestionItem(
                    label=x.text, rows=x.rows, first=x.first, suggestion=hints.get(x) or ""
                )
                for x, _ in unclear
            ),
            per_item=True,
        ),
    )


def merge_row_answers(name: str, several_races: bool) -> pl.Expr:
    """Combine one person's answers in several rows. Differing answers conflict; blanks do not."""
    bits = pl.col(name)
    if name != RACE or several_races:
        return bits.bitwise_or()
    differ = bits.filter(bits > 0).n_unique() > 1
    return (bits.bitwise_or() | differ.cast(pl.UInt16) * _CONFLICT).cast(pl.UInt16)


def merge_file_answers(name: str, other: str) -> pl.Expr:
    """Combine one person's answers from two files, held in the columns `name` and `other`."""
    first, second = pl.col(name), pl.col(other).fill_null(0)
    differ = (first > 0) & (second > 0) & (first != second) & (name == RACE)
    return (first | second | differ.cast(pl.UInt16) * _CONFLICT).cast(pl.UInt16).alias(name)


def with_all_answers(frame: pl.DataFrame) -> pl.DataFrame:
    """`frame` with the three answers, each 0 where it was not asked or not given."""
    return frame.with_columns(
        pl.col(name).fill_null(0) if name in frame.columns else pl.lit(0, pl.UInt16).alias(name)
        for name in DEMOGRAPHICS
    )


def conflicts() -> dict[str, pl.Expr]:
    """For sex and for race, an expression that is true where a person's answers disagree."""
    return {
        SEX: pl.col(SEX).bitwise_count_ones() > 1,
        RACE: (pl.col(HISPANIC) == 3) | ((pl.col(RACE) >= _CONFLICT) & (pl.col(HISPANIC) != 1)),
    }


def answered(role: str, answer: str) -> pl.Expr:
    """An expression that is true where a person's answers for `role` include `answer`."""
    return (pl.col(role) & _bits(role, [answer])) > 0


def categories(middle_eastern: str) -> list[pl.Expr]:
    """Expressions that turn the answer bits into the EEO-1 sex and race categories."""
    sexes = {_bits(SEX, [sex]): sex for sex in _ANSWERS[SEX]}
    by_sex = [sexes.get(bits, eeo1.UNKNOWN) for bits in range(1 << len(sexes))]
    by_race = [_race(bits, middle_eastern) for bits in range(_CONFLICT)]
    by_race += [eeo1.UNKNOWN] * _CONFLICT
    # For each Hispanic answer in turn: none, yes, no, and both, which is a conflict.
    by_both = [*by_race, *[eeo1.HISPANIC] * len(by_race), *by_race, *[eeo1.UNKNOWN] * len(by_race)]
    both = pl.col(HISPANIC) * len(by_race) + pl.col(RACE)
    return [
        pl.lit(pl.Series(by_sex, dtype=_SEX_TYPE)).gather(pl.col(SEX)).alias(SEX),
        pl.lit(pl.Series(by_both, dtype=_RACE_TYPE)).gather(both).alias(RACE),
    ]


def _race(bits: int, middle_eastern: str) -> str:
    named = {key for key in _ANSWERS[RACE] if bits & _bits(RACE, [key])}
    races = {middle_eastern if key == eeo1.MENA else key for key in named} - {eeo1.UNKNOWN}
    if eeo1.HISPANIC in races:
        return eeo1.HISPANIC
    return eeo1.TWO_OR_MORE if len(races) > 1 else next(iter(races), eeo1.UNKNOWN)
