"""Gathers the questions and errors of one pass over the data, to report them all at once."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ll144.config.model import Config
from ll144.errors import ANSWER_IN_APP, ConfigError, Error, InputError, advice, together
from ll144.questions.answers import given_answer
from ll144.questions.text import item_text, question_lines
from ll144.results.questions import Question

_assumed: ContextVar[Mapping[str, str] | None] = ContextVar("assumed", default=None)


@contextmanager
def assuming(answers: Mapping[str, str]) -> Iterator[None]:
    """Within this block, a question of one of these kinds stays open, and does not block.

    The data is read as by the choice that `answers` gives, which must need no other setting.
    """
    token = _assumed.set(answers)
    try:
        yield
    finally:
        _assumed.reset(token)


def assumed_answer(kind: str) -> str:
    """The choice that `assuming` gives for a question of this kind, or ""."""
    return (_assumed.get() or {}).get(kind, "")


def blocked(question: Question) -> InputError:
    """The error that stops an audit to ask `question`."""
    # The items tell apart two questions of one text, which `together` would take for the same.
    lines = [f"{question.file}: {question.text}", *(f"  {item_text(x)}" for x in question.items)]
    message = advice(
        terminal="\n".join(question_lines(question)), app="\n".join([*lines, ANSWER_IN_APP])
    )
    return InputError(message, questions=[question])


@dataclass
class QuestionCollector:
    """Takes each question that the data raises, and sets aside those that `config` answers.

    Within `one_pass`, errors wait for `raise_if_blocked`. Outside it they are raised at once.
    """

    config: Config = field(default_factory=Config)
    questions: list[Question] = field(default_factory=list)
    """Those that are open, and those that are answered."""
    errors: list[Error] = field(default_factory=list)
    _gathering: bool = False

    @cached_property
    def _settings(self) -> dict[str, Any]:
        return self.config.model_dump(mode="json")

    def ask(self, question: Question, *, settled: bool = False) -> str:
        """Record `question`. Returns the key of the choice that the config has made, or "".

        `settled` says that the user has dealt with the matter, if not by one of its choices.
        """
        answer = given_answer(question, self._settings)
        if settled and not answer:
            return ""
        if question.blocking and not answer:
            if assumed := assumed_answer(question.kind):
                self.questions += [question] * (question not in self.questions)
                return assumed
            self.fail(blocked(question))
        elif (question := question.model_copy(update={"answer": answer})) not in self.questions:
            self.questions.append(question)
        return answer.key if answer else ""

    def fail(self, error: Error) -> None:
        """Record an error after which the rest of the data can still be looked at."""
        if not self._gathering:
            raise error
        self.errors.append(error)

    @contextmanager
    def deferring(self) -> Iterator[None]:
        """Record an error that the block raises, and go on after the block."""
        try:
            yield
        except (InputError, ConfigError) as error:
            self.fail(error)

    def raise_if_blocked(self) -> None:
        if self.errors:
            raise self.errors.pop()

    @contextmanager
    def one_pass(self) -> Iterator[None]:
        """Raise all the errors of the block as one, which carries the open questions too."""
        self._gathering = True
        try:
            yield
            self.raise_if_blocked()
        except (InputError, ConfigError) as error:
            still_open = [one for one in self.questions if not one.answer]
            raise together([*self.errors, error], still_open) from None
        finally:
            self._gathering = False
