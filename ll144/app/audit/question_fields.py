"""Draws an audit's questions as fields, and saves their answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from flask import request, url_for

from ll144.app.audit.current import Audit
from ll144.app.audit.steps import ASKED_FIRST, STATEMENTS, step_of_question
from ll144.app.forms import Field, Form, Option, digest, posted_names
from ll144.commands.workspace.answering import AskedQuestion
from ll144.commands.workspace.data_files import used_files
from ll144.commands.workspace.review import Review
from ll144.config.editing import Settings
from ll144.config.fields import as_list
from ll144.config.intake import NONE
from ll144.results.questions import PUBLISH_VALUES, Choice, ConfigChange, Question, QuestionItem


class ShownQuestion(NamedTuple):
    name: str
    question: Question
    items: list[tuple[QuestionItem, str, str]]
    """Each with the address of its rows, and the name of its own field if it has one."""
    others: list[str]
    """The choices that are made somewhere else than in a setting."""
    values: str
    """The address of the column's values, if it is about one."""
    contents: str
    advice: str
    file: str
    """The address at which its file, or the statement, is corrected."""


def question_name(question: Question) -> str:
    choices = [choice.changes for choice in question.choices]
    return (
        f"question-{digest(question.kind, question.file, question.column, question.text, choices)}"
    )


@dataclass(frozen=True)
class PageQuestions:
    """The open questions that belong to the audit's present step."""

    audit: Audit
    review: Review
    asked: dict[str, AskedQuestion]

    @classmethod
    def of(cls, audit: Audit) -> "PageQuestions":
        review, known = audit.review(), audit.memory.asked
        if request.method == "POST":
            sent = posted_names(request.form)
            names = [name for name in list(known) if any(x.startswith(name) for x in sent)]
            return cls(audit, review, {name: known[name] for name in names})
        settings = audit.file.settings()
        own = [one for one in review.open_questions if step_of_question(one) == audit.step]
        own.sort(key=lambda one: one.kind not in ASKED_FIRST)
        asked = {question_name(one): AskedQuestion(one, settings) for one in own}
        known.update(asked)
        return cls(audit, review, asked)

    def fields(self) -> Iterator[Field]:
        settings = self.audit.file.settings()
        for name, asked in self.asked.items():
            question = asked.question
            options = [
                Option(str(at), *self._worded(choice, question))
                for at, choice in enumerate(question.choices)
                if choice.changes
            ]
            for label in asked.labels if options else ():
                saved = "" if (at := asked.given(settings, label)) is None else str(at)
                if question.per_item:
                    choosing = [Option("", "Choose"), *options]
                    shown = f"“{label}”" if label else "A blank"
                    yield Field(_item_name(name, label), shown, "select", saved, choosing)
                else:
                    yield Field(name, question.text, "radios", saved, options)

    def _worded(self, choice: Choice, question: Question) -> tuple[str, str]:
        """A choice's label and its hint."""
        if question.kind == "differing_columns" and choice.key != "race_flags":
            return "Read it like this:", "".join(f"\n{_matching(one)}" for one in choice.changes)
        name = str(choice.values.get("name", question.column))
        return choice.text, "" if name == question.column else self.audit.contents().get(name, "")

    def apply(self, settings: Settings, form: Form) -> None:
        for name, asked in self.asked.items():
            per_item = asked.question.per_item
            names = {x: _item_name(name, x) if per_item else name for x in asked.labels}
            typed = {label: form.text(own) for label, own in names.items() if own in form.typed}
            if typed:
                asked.answer(settings, {x: int(at) if at else None for x, at in typed.items()})

    def shown(self) -> Sequence[ShownQuestion]:
        return [self._shown(name, asked.question) for name, asked in self.asked.items()]

    def _shown(self, name: str, question: Question) -> ShownQuestion:
        has_column, printed = question.column in self.review.columns, _to_approve(question)

        def rows(at: int, item: QuestionItem) -> str:
            if item in self.review.item_rows:
                return url_for("audit.rows.rows", question=name, item=at)
            return url_for("audit.rows.rows", column=question.column, value=item.label) * has_column

        return ShownQuestion(
            name,
            question,
            [
                (item, rows(at, item), _item_name(name, item.label) * question.per_item)
                for at, item in enumerate(question.items)
            ],
            [_ELSEWHERE.get(one.key, one.text) for one in question.choices if not one.changes],
            url_for("audit.rows.values", column=question.column) * has_column,
            "" if question.items or printed else self.audit.contents().get(question.column, ""),
            printed or _ADVICE.get(question.kind, ""),
            self._file_address(question),
        )

    def _file_address(self, question: Question) -> str:
        if not question.file:
            return url_for(STATEMENTS.view)
        file = self.audit.file
        own = [
            x for x in used_files(file.config) if question.file.partition(", sheet")[0] == x.name
        ]
        if len(own) != 1:
            return url_for("audit.files.files")
        in_settings = question.kind in ("differing_columns", "unmatched_file")
        view = "audit.file_settings.settings" if in_settings else "audit.files.replace"
        return url_for(view, name=file.relative(own[0]))


def _to_approve(question: Question) -> str:
    """Every value that a yes would publish."""
    if question.kind != PUBLISH_VALUES:
        return ""
    values = as_list(question.choices[0].changes[0].value)
    return "It would print " + ", ".join(f"“{value}”" for value in values) + "."


def _matching(change: ConfigChange) -> str:
    if change.value == NONE:
        return f"“{change.key}” is missing, and is left blank for everyone in this file"
    return f"“{change.key}” is its “{change.value}”"


BY_THE_TOOL = (
    "Go by what the tool did. Whoever reached an interview was moved forward, whatever happened "
    "later. If one value covers both those and others, choose a column that tells them apart."
)
_ADVICE = {"decisions": BY_THE_TOOL}
_ELSEWHERE = {
    "otherwise": "No, let me match its columns myself",
}


def _item_name(name: str, label: str) -> str:
    return f"{name}-{digest(label)}"
