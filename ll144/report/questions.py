"""Presents intake's questions: on a draft's first page, and with their answers in the appendix."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ll144.questions.private_values import printable_header
from ll144.render.blocks import Block, Bullets, Callout, Column, Heading, Paragraph, Table, Text
from ll144.report.words import Words
from ll144.results.audit import Results
from ll144.results.questions import WHOSE_DECISION, Choice, OpenQuestion, Question, Values

_ASKED_ON_A_DRAFT = 4
_ITEMS_LISTED = 8
# Each sentence that says that the tool made the selection, and the one that does not.
_UNATTRIBUTED = {
    "common.overall.selection": "questions.unattributed.overall",
    "common.overall_repeated.selection": "findings.unattributed.overall",
    "findings.gap.selection": "findings.unattributed.gap",
    "summary.guide.selection": "questions.unattributed.guide",
}


def without_attribution(words: Words, still_open: Iterable[Question | OpenQuestion]) -> Words:
    """`words`, which do not credit the selection to the tool if that is an open question."""
    if all(question.kind != WHOSE_DECISION for question in still_open):
        return words
    neutral = {key: words.sentences[other] for key, other in _UNATTRIBUTED.items()}
    return replace(words, sentences={**words.sentences, **neutral})


def draft_box(still_open: tuple[OpenQuestion, ...], words: Words) -> Iterator[Block]:
    """The open questions, naming no file and no value, since a draft may get about."""
    asked = [
        words(f"questions.{q.kind}.ask", column=printable_header(q.column)) for q in still_open
    ]
    asked = list(dict.fromkeys(asked))
    if more := asked[_ASKED_ON_A_DRAFT:]:
        asked[_ASKED_ON_A_DRAFT:] = [words("questions.section.more", count=len(more))]
    if asked:
        title = words("questions.section.draft_title", count=len(still_open))
        yield Callout(title, (" ".join(asked),), "caution")


def verdicts(results: Results, words: Words) -> Iterator[tuple[str, Text]]:
    if count := len(results.open_questions):
        yield words("questions.section.heading"), words("questions.section.open", count=count)


def section(results: Results, words: Words) -> Iterator[Block]:
    if not results.questions:
        return
    yield Heading(words("questions.section.heading"))
    for question in results.open_questions:
        yield Heading(_sentence(question, "ask", words), 2)
        yield Paragraph(_evidence(question, words))
        yield Bullets(tuple(_choice(question, one, words) for one in question.choices))
    answered = [(question, question.answer) for question in results.questions if question.answer]
    if answered:
        yield Heading(words("questions.section.answered"), 2)
        yield Table(
            tuple(
                Column(words(f"questions.section.{key}"), width)
                for key, width in (("question", 3), ("answer", 2))
            ),
            tuple(
                (f"{_evidence(q, words)} {_sentence(q, 'ask', words)}", _choice(q, answer, words))
                for q, answer in answered
            ),
        )


def _evidence(question: Question, words: Words) -> str:
    seen = _sentence(question, "seen", words)
    items = [
        words("questions.section.item", label=item.label, count=item.rows)
        for item in question.items[:_ITEMS_LISTED]
    ]
    if not question.file:
        return seen
    text = words("common.labelled", label=question.file, text=seen)
    return f"{text} {'; '.join(items)}." if items else text


def _choice(question: Question, choice: Choice, words: Words) -> str:
    return _sentence(question, f"choices.{choice.key}", words, choice.values)


def _sentence(question: Question, part: str, words: Words, more: Values | None = None) -> str:
    values = {"file": question.file, "column": question.column, **question.values, **(more or {})}
    return words(f"questions.{question.kind}.{part}", **values)
