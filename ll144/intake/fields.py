"""Defines `Field`, which reads one value for each applicant from text columns, and its helpers."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

from ll144.errors import InputError, advice, counted, quoted, together
from ll144.intake.bad_values import NO_ID
from ll144.intake.sources import ColumnData, Label
from ll144.labels import Vocabulary, fold
from ll144.progress import report_progress
from ll144.questions import QuestionCollector
from ll144.results.account import LabelUse
from ll144.results.base import AuditWarning
from ll144.results.questions import Question

_LISTED_LABELS = 60


@dataclass
class ReadContext:
    """The vocabulary for reading fields, and the labels, warnings and questions met meanwhile."""

    vocabulary: Vocabulary
    labels: list[LabelUse] = field(default_factory=list)
    warnings: list[AuditWarning] = field(default_factory=list)
    questions: QuestionCollector = field(default_factory=QuestionCollector)

    def record(self, role: str, column: str, label: Label, meaning: str, given: bool) -> None:
        """Record how a label was interpreted. `given` means that the user mapped it."""
        self.labels.append(
            LabelUse(
                role=role,
                column=column,
                label=label.text,
                meaning=meaning,
                rows=label.rows,
                given=given,
            )
        )

    def is_blank(self, label: Label) -> bool:
        """Whether a label is empty, or one of the words that exports put for nothing."""
        return self.vocabulary.yes_no(label.text) is None


@dataclass(frozen=True)
class Field:
    """A column of the people frame: its name, its input columns and the function to read them."""

    name: str
    columns: tuple[str, ...]
    read: Callable[[ColumnData, ReadContext], pl.Series]


def read_fields(fields: Iterable[Field], data: ColumnData, context: ReadContext) -> list[pl.Series]:
    """Every field's values. Errors in several columns are raised together."""
    series, faults = [], []
    for one in fields:
        report_progress(f"Checking the values in {data.source.name}")
        try:
            series.append(one.read(data, context).alias(one.name))
        except InputError as error:
            faults.append(error)
    if faults:
        raise together(faults)
    return series


def value_key(text: str) -> str:
    """A key under which "Hired" is "HIRED", and a spreadsheet's 2.0 is 2."""
    return re.sub(r"^(-?\d+)[.,]0{1,2}$", r"\1", fold(text))


def by_key(meanings: Mapping[str, str]) -> dict[str, str]:
    """`meanings`, keyed by the `value_key` of each label."""
    return {value_key(label): meaning for label, meaning in meanings.items()}


def map_labels(
    data: ColumnData,
    column: str,
    meanings: Mapping[str, object],
    dtype: pl.DataType | type[pl.DataType],
) -> pl.Series:
    """`column` with each label replaced by its value in `meanings`."""
    text = data.coded(column)
    if not meanings:
        return pl.Series(dtype=dtype)
    labels, values = pl.Series(list(meanings)), pl.Series(list(meanings.values()), dtype=dtype)
    if text.dtype == pl.String:
        return text.replace_strict(labels, values)
    codes = labels.cast(text.dtype).to_physical()
    by_code = values.clear(int(codes.to_numpy().max()) + 1).scatter(codes, values)
    return by_code.gather(text.to_physical())


def canonical_spellings(labels: Iterable[Label]) -> dict[str, str]:
    """Map labels that differ only in case or spacing to one spelling, preferring mixed case."""
    tidy = {label.text: " ".join(label.text.split()) for label in labels}
    chosen: dict[str, str] = {}
    for text in sorted(tidy.values(), key=lambda text: (text.isupper(), text.islower(), text)):
        chosen.setdefault(value_key(text), text)
    return {label: chosen[value_key(text)] for label, text in tidy.items()}


def natural_order(text: str) -> tuple[str, str]:
    """A sort key under which "Job 2" comes before "Job 10"."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), fold(text)), text


def unmapped_labels(
    data: ColumnData,
    column: str,
    cause: str,
    lines: Sequence[object],
    fix: str,
    question: Question | None = None,
) -> InputError:
    """The error for labels that only the user can map."""
    shown = [f"  {line}" for line in lines[:_LISTED_LABELS]]
    if len(lines) > _LISTED_LABELS:
        shown.append(
            f"  and {len(lines) - _LISTED_LABELS:,} more"
            + advice(terminal="; ll144 init lists them all", app="")
        )
    return InputError(
        f"{data.source.name}: {counted(len(lines), 'value')} in column {quoted(column)} "
        f"{cause}.\n\n" + "\n".join(shown) + f"\n\n{fix}",
        questions=[question] if question else [],
    )


def flag(name: str, value: str) -> str:
    """A command-line flag to paste. Single quotes keep a shell from acting on $ or `."""
    shown = quoted(value, 2_000)  # A longer one is no label, and would fill the screen.
    if re.search(r'[$`"\\!]', value):
        return f"{name} '" + shown[1:-1].replace("'", "'\\''") + "'"
    return f"{name} {shown}"


def yes_no_field(name: str, role: str, column: str, blank: bool | None = None) -> Field:
    """A field that reads true or false, and gives `blank` for a blank cell."""

    def read(data: ColumnData, context: ReadContext) -> pl.Series:
        labels = data.labels(column)
        answers = {label.text: context.vocabulary.yes_no(label.text) for label in labels}
        if unclear := [x for x in labels if not isinstance(answers[x.text], bool | None)]:
            fix = "Check that it is the right column, and that it holds only yes, no or nothing."
            raise unmapped_labels(data, column, "cannot be read as yes or no", unclear, fix)
        answers = {text: blank if answer is None else answer for text, answer in answers.items()}
        for label in labels:
            answer = answers[label.text]
            meaning = "blank" if answer is None else "yes" if answer else "no"
            context.record(role, column, label, meaning, given=False)
        return map_labels(data, column, answers, pl.Boolean)

    return Field(name, (column,), read)


def text_field(name: str, column: str) -> Field:
    """A field of IDs as written; null for a blank, and for NULL or N/A, which identify nobody."""

    def read(data: ColumnData, _: ReadContext) -> pl.Series:
        text = data.coded(column)
        blank = text.is_in(NO_ID)
        return text.clone().scatter(blank.arg_true(), None) if blank.any() else text

    return Field(name, (column,), read)
