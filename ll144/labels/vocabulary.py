"""`Vocabulary`: the entry point for looking up what a label means."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Final

from ll144 import eeo1
from ll144.labels.answers import Answers
from ll144.labels.hispanic import HispanicReader
from ll144.labels.lexicon import Lexicon, Unclear
from ll144.labels.lists import load_lists
from ll144.labels.outcomes import OutcomeReader
from ll144.labels.race import RaceReader
from ll144.labels.sex import SexReader
from ll144.labels.text import key

LONGEST_LABEL: Final = 2000
"""Room for every race with its definition. A longer label is `Unclear` without being read."""


@dataclass(frozen=True)
class Vocabulary:
    """Interprets labels by the spellings in `categories/`.

    Where a method takes `column`, that is the distinct labels of the same column.
    """

    _sexes: SexReader
    _races: RaceReader
    _hispanic: HispanicReader
    _outcomes: OutcomeReader

    @staticmethod
    def load(override: Path | None = None) -> "Vocabulary":
        """The built-in spellings plus those in the folder `override`, which come first."""
        return _load(override and override.resolve())

    def sex(self, label: str, column: Collection[str] = ()) -> str | Unclear:
        """One of "male", "female", "non_binary" and "unknown"."""
        if _too_long(label):
            return Unclear()
        found = self._sexes.read(label.strip(), column)
        if found == Unclear():
            return _typo_suggestion(
                label, self._sexes.lexicon, lambda text: self._sexes.read(text, column)
            )
        return found

    def race(self, label: str, column: Collection[str] = ()) -> frozenset[str] | Unclear:
        """Every category named, of `eeo1.RACES` and "mena". Empty for a blank or a refusal."""
        if _too_long(label):
            return Unclear()
        found = self._races.read(label.strip(), column)
        if found == Unclear():
            return _typo_suggestion(label, self._races.lexicon, self._one_race)
        return found

    def hispanic(self, label: str, column: Collection[str] = ()) -> str | Unclear:
        """One of "yes", "no" and "unknown". A 1 is read only in a column of 0s and 1s."""
        if _too_long(label):
            return Unclear()
        found = self._hispanic.read(label.strip(), column)
        if found == Unclear():
            return _typo_suggestion(
                label, self._races.lexicon, lambda text: self._hispanic.read(text, ())
            )
        return found

    def yes_no(self, label: str) -> bool | Unclear | None:
        """The value of an outcome or a flag; None for a blank. A suggestion is "yes" or "no"."""
        if _too_long(label):
            return Unclear()
        found = self._outcomes.read(label.strip())
        if found == Unclear():
            return _typo_suggestion(label, self._outcomes.lexicon, self._yes_or_no)
        return found

    def status_hint(self, label: str) -> str | None:
        """Whether a status looks "selected", "rejected" or "undecided". Never to be applied."""
        return None if _too_long(label) else self._outcomes.hint(label.strip())

    def race_flag(self, header: str) -> str | None:
        """The category that a yes/no column with this header stands for, if any."""
        return None if _too_long(header) else self._races.flag(header.strip())

    def _one_race(self, label: str) -> str | None:
        found = self._races.read(label, ())
        if isinstance(found, Unclear) or len(found) > 1:
            return None
        return min(found, default=eeo1.UNKNOWN)

    def _yes_or_no(self, label: str) -> str | None:
        found = self._outcomes.read(label)
        return ("yes" if found else "no") if isinstance(found, bool) else None


@cache
def _load(override: Path | None) -> Vocabulary:
    answers = Answers.build(load_lists("answers.toml", override))
    sexes = load_lists("sex.toml", override)
    spanish = frozenset(map(key, sexes.combined["context"]["spanish"]))
    races = RaceReader.build(load_lists("race.toml", override), answers)
    return Vocabulary(
        SexReader(Lexicon.build(sexes), answers, spanish),
        races,
        HispanicReader(Lexicon.build(load_lists("hispanic.toml", override)), races),
        OutcomeReader.build(load_lists("outcomes.toml", override), answers),
    )


def _too_long(label: str) -> bool:
    return len(label.strip()) > LONGEST_LABEL


def _typo_suggestion(label: str, lexicon: Lexicon, read: Callable[[str], object]) -> Unclear:
    """An `Unclear` that suggests what the label would mean with its typos corrected."""
    respelt = lexicon.correct_typos(label)
    meaning = read(respelt) if respelt else None
    return Unclear(meaning if isinstance(meaning, str) else None)
