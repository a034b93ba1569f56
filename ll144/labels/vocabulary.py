"""`Vocabulary`: the entry point for looking up what a label means."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Final, Protocol, TypeVar

from ll144 import eeo1
from ll144.labels.answers import Answers
from ll144.labels.hispanic import HispanicReader
from ll144.labels.lexicon import Lexicon, Term, Unclear
from ll144.labels.lists import UserLists, load_lists, user_lists
from ll144.labels.outcomes import OutcomeReader
from ll144.labels.race import RaceReader
from ll144.labels.repairs import Repairer, tidied
from ll144.labels.sex import SexReader
from ll144.labels.suggestions import suggest_hispanic, suggest_race, suggest_sex
from ll144.labels.text import key
from ll144.labels.typos import Speller

LONGEST_LABEL: Final = 2000
"""Room for every race with its definition. A longer label is `Unclear` without being read."""

_FEW_LABELS, _READINGS_KEPT = 30, 5_000

_Reading = TypeVar("_Reading", str, frozenset[str])
_Reading_co = TypeVar("_Reading_co", covariant=True)


@dataclass(frozen=True)
class Vocabulary:
    """Interprets labels by the spellings in `categories/`.

    Where a method takes `column`, that is the distinct labels of the same column.
    """

    _sexes: SexReader
    _races: RaceReader
    _hispanic: HispanicReader
    _outcomes: OutcomeReader
    _speller: Speller
    _readings: dict[tuple[object, ...], Any] = field(default_factory=dict, compare=False)

    @staticmethod
    def load(override: Path | None = None) -> "Vocabulary":
        """The built-in spellings plus those in the folder `override`, which come first."""
        return _load(user_lists(override))

    def sex(self, label: str, column: Collection[str] = ()) -> str | Unclear:
        """One of "male", "female", "non_binary" and "unknown"."""
        return self._read(label, column, self._sexes, self._sexes.lexicon, suggest_sex)

    def race(self, label: str, column: Collection[str] = ()) -> frozenset[str] | Unclear:
        """Every category named, of `eeo1.RACES` and "mena". Empty for a blank or a refusal."""
        return self._read(label, column, self._races, self._races.lexicon, suggest_race)

    def hispanic(self, label: str, column: Collection[str] = ()) -> str | Unclear:
        """One of "yes", "no" and "unknown". A 1 is read only in a column of 0s and 1s."""
        return self._read(label, column, self._hispanic, self._races.lexicon, suggest_hispanic)

    def yes_no(self, label: str, column: Collection[str] = ()) -> bool | Unclear | None:
        """The value of an outcome or a flag; None for a blank. A suggestion is "yes" or "no".

        "Offer" and "Qualified" are not read in a column with another word for yes, such as "Hired".
        """
        if _too_long(label):
            return Unclear()
        found = self._outcomes.read(label.strip(), column)
        if found == Unclear() and (respelled := self._outcomes.lexicon.guess_spelling(label)):
            guess = self._outcomes.read(respelled)
            return Unclear(("yes" if guess else "no") if isinstance(guess, bool) else None)
        return found

    def status_hint(self, label: str) -> str | None:
        """Whether a status looks "selected", "rejected" or "undecided". Never to be applied."""
        return None if _too_long(label) else self._outcomes.hint(label.strip())

    def race_flag(self, header: str) -> str | None:
        """The category that a yes/no column with this header stands for, if any."""
        return None if _too_long(header) else self._races.flag(header.strip())

    def _read(
        self,
        label: str,
        column: Collection[str],
        reader: "_LabelReader[_Reading]",
        names: Lexicon,
        suggest: Callable[[list[Term], Answers], str | None],
    ) -> _Reading | Unclear:
        """`_interpret`, remembered: headers and short columns are tried over and over."""
        if _too_long(label):
            return Unclear()
        if len(column) > _FEW_LABELS:
            return self._interpret(label, column, reader, names, suggest)
        asked = (type(reader), label, *column)
        found: _Reading | Unclear | None = self._readings.get(asked)
        if found is None:
            if len(self._readings) >= _READINGS_KEPT:
                self._readings.clear()
            found = self._readings[asked] = self._interpret(label, column, reader, names, suggest)
        return found

    def _interpret(
        self,
        label: str,
        column: Collection[str],
        reader: "_LabelReader[_Reading]",
        names: Lexicon,
        suggest: Callable[[list[Term], Answers], str | None],
    ) -> _Reading | Unclear:
        """Read a label as it stands, or else repaired, or else suggest what it means."""
        label, answers = label.strip(), self._races.answers

        @cache
        def meaning(text: str) -> str | None:
            return _one_category(reader.read(text, column))

        repairer = Repairer(meaning, reader.lexicon, answers, self._speller, column)
        found = reader.read(label, column)
        if not isinstance(found, Unclear) or key(label) in reader.lexicon.hints:
            return found
        if repaired := repairer.repaired(label):
            return reader.read(repaired, column)
        if found.suggestion or repairer.contradicts_itself(label):
            return found
        text = self._speller.correct(tidied(label))
        return Unclear(
            meaning(names.guess_spelling(text) or text) or suggest(names.scan(text), answers)
        )


class _LabelReader(Protocol[_Reading_co]):
    """What the readers of sex, race and the Hispanic question have in common."""

    @property
    def lexicon(self) -> Lexicon: ...

    def read(self, label: str, column: Collection[str]) -> _Reading_co | Unclear: ...


@lru_cache(maxsize=16)
def _load(own: UserLists) -> Vocabulary:
    lists = {
        name: load_lists(f"{name}.toml", own.folder)
        for name in ("answers", "sex", "race", "hispanic", "outcomes")
    }
    answers = Answers.build(lists["answers"])
    spanish = frozenset(map(key, lists["sex"].combined["context"]["spanish"]))
    races = RaceReader.build(lists["race"], answers)
    return Vocabulary(
        SexReader(Lexicon.build(lists["sex"]), answers, spanish),
        races,
        HispanicReader(Lexicon.build(lists["hispanic"]), races),
        OutcomeReader.build(lists["outcomes"], answers),
        Speller(
            targets=frozenset(map(key, lists["answers"].combined["typos"]["corrected"])),
            known=frozenset(word for file in lists.values() for word in file.all_words()),
        ),
    )


def _too_long(label: str) -> bool:
    return len(label.strip()) > LONGEST_LABEL


def _one_category(found: str | frozenset[str] | Unclear) -> str | None:
    """The category in which a reading puts a person."""
    if not isinstance(found, frozenset):
        return None if isinstance(found, Unclear) else found
    if eeo1.HISPANIC in found:
        return eeo1.HISPANIC
    return eeo1.TWO_OR_MORE if len(found) > 1 else min(found, default=eeo1.UNKNOWN)
