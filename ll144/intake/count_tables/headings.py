"""Reads the header of a column of counts, such as "Men - Applied": whom it counts, and as what."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

from ll144 import eeo1
from ll144.intake import headers
from ll144.labels import Vocabulary
from ll144.labels.lists import UserLists, user_lists

Kind = Literal["applicants", "selected", "rejected", "percent", "plain", "other"]
"""A "plain" header, such as "Men" or "Total", does not say what it counts."""

_WORD = re.compile(r"[A-Z]?[a-z]+(?![^\W\dA-Z_])|[A-Z]+(?![^\W\d_])|[^\W_]+|#")
_PERCENT = re.compile(r"%|(?<![a-z])(percent(age)?|pct|rates?|ratio|share)(?![a-z])", re.IGNORECASE)
# What a pivot table calls its count of rows.
_COUNT_OF_PEOPLE = re.compile(
    r"(?i)\bcount of (\w+ )?(id|name|e-?mail|candidate|applicant|gender|sex|race|ethnicity)$"
)
_FILLER = {
    "#",
    "n",
    "num",
    "number",
    "of",
    "sum",
    "count",
    "cnt",
    "total",
    "totals",
    "grand",
    "who",
}
_EVERYONE = {"", "all", "overall", "everyone", "both", "combined"}
_APPLICANTS = {
    "applied",
    "apps",
    "applicant",
    "assessed",
    "screened",
    "tested",
    "considered",
    "pool",
}
_SELECTED = {"offers", "passes", "passing", "promotions", "interviews"}
_REJECTED = {"rejections", "rejects", "fails", "failures", "failing"}
_UNKNOWN = {"unknown", "undisclosed", "unspecified", "not specified", "other", "race unknown"}
ANSWERS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
"""The words that say nothing without a header above them."""
_MOST_WORDS = 20


@dataclass(frozen=True)
class Heading:
    """What a column of counts holds. Its texts are as the header writes them."""

    kind: Kind
    measure: str = ""
    sex: str = ""
    race: str = ""
    other: str = ""
    """A group that is neither plainly a sex nor a race, such as "Unknown"."""

    @property
    def group(self) -> tuple[str, str, str]:
        return self.sex, self.race, self.other


def read_heading(header: str, folder: Path | None = None) -> Heading | None:
    """None if `header` names neither a group nor something that is counted."""
    return _read_heading(header, user_lists(folder))


@lru_cache(maxsize=1024)
def _read_heading(header: str, own: UserLists) -> Heading | None:
    folder = own.folder
    if _PERCENT.search(header):
        return Heading("percent")
    header = re.sub(r"(?i)\bno(\.|(?= of\b))", "#", header)
    every = list(_WORD.finditer(header))
    if not 0 < len(every) <= _MOST_WORDS:
        return None
    words = [word for word in every if word[0].casefold() not in _FILLER]
    vocabulary = Vocabulary.load(folder)
    unclear = further = None
    for length in range(len(words), 0, -1):
        for said, rest in ((words[-length:], words[:-length]), (words[:length], words[length:])):
            if kind := _kind([word[0].casefold() for word in said], vocabulary, folder):
                if group := _group(rest, vocabulary):
                    return Heading(kind, _text(said), *group)
                unclear = unclear or Heading(kind, _text(said), other=_text(rest))
            elif (group := _group(rest, vocabulary)) and any(group[:2]):
                further = further or Heading("other", _text(said), *group)
    if group := _group(words, vocabulary):
        return Heading("plain", "", *group)
    match = headers.role(header, folder)
    if match and match.role == "count" and not _COUNT_OF_PEOPLE.search(header):
        return Heading("applicants", header)
    if people := _COUNT_OF_PEOPLE.search(header):
        before = [word for word in words if word.end() <= people.start()]
        if group := _group(before, vocabulary):
            return Heading("applicants", people[0], *group)
    return unclear or further


def _text(words: list[re.Match[str]]) -> str:
    if not words:
        return ""
    text = words[0].string[words[0].start() : words[-1].end()].replace("_", " ")
    return text + ")" * (text.count("(") - text.count(")"))


def _kind(words: list[str], vocabulary: Vocabulary, folder: Path | None) -> Kind | None:
    text = " ".join(words)
    if len(text) <= 1:
        return None
    if len(words) > 1 and words[-1] in ANSWERS:
        outcome = _kind(words[:-1], vocabulary, folder)
        if outcome not in ("selected", "rejected"):
            return None
        return "selected" if (outcome == "selected") == ANSWERS[words[-1]] else "rejected"
    if words[0] in ("not", "non") and _kind(words[1:], vocabulary, folder) == "selected":
        return "rejected"
    match, answer = headers.role(text, folder), vocabulary.yes_no(text)
    role = match.role if match else ""
    if answer is False or text in _REJECTED:
        return "rejected"
    if answer is True or role in ("selected", "selected_count") or text in _SELECTED:
        return "selected"
    is_count = role == "count" and match is not None and not match.loose
    return "applicants" if is_count or text in _APPLICANTS else None


def _group(words: list[re.Match[str]], vocabulary: Vocabulary) -> tuple[str, str, str] | None:
    """The sex, race and other group that `words` name, which are all "" for everyone."""

    def is_sex(text: str) -> bool:
        return vocabulary.sex(text, ("M", "F")) in (*eeo1.SEXES, eeo1.NON_BINARY)

    def is_race(text: str) -> bool:
        return isinstance(race := vocabulary.race(text), frozenset) and bool(race)

    text = _text(words)
    if text.casefold() in _EVERYONE:
        return "", "", ""
    if text.casefold() in ("other", "others"):
        return "", "", text
    if is_sex(text):
        return text, "", ""
    for at in range(1, len(words)):
        first, second = _text(words[:at]), _text(words[at:])
        for sex, race in ((first, second), (second, first)):
            if is_sex(sex) and race.casefold() in _EVERYONE:
                return sex, "", ""
            if is_sex(sex) and (is_race(race) or race.casefold() in _UNKNOWN):
                return sex, race, ""
            if is_race(race) and sex.casefold() in _UNKNOWN:
                return sex, race, ""
    if is_race(text):
        return "", text, ""
    unknown = vocabulary.sex(text) == eeo1.UNKNOWN or vocabulary.race(text) == frozenset()
    return ("", "", text) if unknown and vocabulary.yes_no(text) is not False else None
