"""Matches a column's header to a role, such as sex or score, by the names in `columns.toml`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Final

from ll144.labels.lists import UserLists, load_lists, one_meaning_each, user_lists
from ll144.labels.text import header_words, key, split_compound, words

_LONGEST_HEADER: Final = 300
_LONGEST_NAME: Final = 6
_TIERS: Final = {"names": 0, "also": 10, "loosely": 20}
_DEMOGRAPHIC: Final = ("sex", "race", "hispanic", "race_or_hispanic")
_ABOUT_THE_JOB: Final = ("requisition", "job", "employer", "location")
_FROM_A_NAME: Final = {(word, "name") for word in ("from", "by", "first", "last")}
_FRAMING: Final = {"is", "flag", "ind", "indicator", "dummy", "yn", "sex", "gender", "applicant"}
_DISCLAIMED: Final = re.compile(r"\bin (\w+ )?confidence\b|\b(not|never) \w+", re.IGNORECASE)
"""A word of inference means none in "given in confidence" and "not estimated"."""
_OF_A_FORM: Final = {
    *("no", "not", "non", "whether", "tell", "define", "think", "my", "myself", "considered"),
    *("mexican", "puerto", "rican", "cuban", "south", "central", "american", "other", "cultural"),
}
_CODE_PENALTY: Final = 3
"""Added for "Race Code", so that "Race Description" comes before it."""


@dataclass(frozen=True)
class Match:
    """The role of a column. Of two columns with one role, the lower rank is the better match."""

    role: str
    rank: int

    @property
    def plain(self) -> bool:
        """Whether the header matched in the best tier, `names`."""
        return self.rank < _TIERS["also"]

    @property
    def loose(self) -> bool:
        """Whether the header matched only in the weakest tier, `loosely`."""
        return self.rank >= _TIERS["loosely"]


@dataclass(frozen=True)
class _HeaderIndex:
    """The lists of `columns.toml`, by their keys."""

    own: dict[str, str]
    names: dict[str, list[Match]]
    beside: dict[str, frozenset[str]]
    """For each role, the words that may stand around one of its names."""
    coded: frozenset[str]
    unfinished: frozenset[str]
    inference: frozenset[str]
    demographic: frozenset[str]
    methods: frozenset[str]
    known: frozenset[str]
    ranking: dict[str, list[str]]
    hints: dict[str, frozenset[str]]


def role(header: str, override: Path | None = None) -> Match | None:
    """The role that `header` names, if every other word in it is one that changes nothing.

    So "Applicant Gender" is the sex column and "Hiring Manager Gender" is not.
    """
    names = _load(user_lists(override))
    header = header.strip()
    if len(header) > _LONGEST_HEADER:
        return None
    said = _split(header, names.known)
    claimed = _split(_DISCLAIMED.sub(" ", header), names.known)
    if names.methods.intersection(claimed) or (
        names.inference.intersection(claimed) and names.demographic.intersection(said)
    ):
        return Match("inferred", 0)
    if own := names.own.get(key(header)):
        return Match(own, 0)
    if said and said[-1] in names.unfinished:
        return None
    found = sorted(_possible_matches(said, names), key=lambda pair: pair[0])
    if not found or any(fit == found[0][0] and other != found[0][1] for fit, other in found):
        return None
    return found[0][1]


def hints(header: str, override: Path | None = None) -> frozenset[str]:
    """The names of the lists under [hints] that have a word, or two running words, of `header`."""
    names = _load(user_lists(override))
    header = header[:_LONGEST_HEADER]
    said = _split(header, names.known)
    # Whole words too, so that a vendor's name is not lost to its parts.
    found = {*said, *header_words(header), *map("".join, pairwise(said))}
    for noun in filter(None, (_noun_of_id(word, names) for word in said)):
        found |= {noun, "id"}
    hinted = {name for name, listed in names.hints.items() if listed & found} - {"opaque"}
    if said[-1:] == ["by"]:
        hinted |= {"someone_else", "not_output"}
    if all(len(word) == 1 or word.isdigit() or word in names.hints["opaque"] for word in said):
        hinted.add("opaque")
    return frozenset(hinted)


def _noun_of_id(word: str, names: _HeaderIndex) -> str:
    """The "child" of "childid" or "idchild"; "" for any other word, such as "unpaid"."""
    if word.startswith("id") and word[2:] in names.hints["person"]:
        return word[2:]
    ordinary = word.endswith(tuple(names.hints["not_id"]))
    # With one letter before it, it is mostly a word: "bid", "aid", "mid".
    return word[:-2] if word.endswith("id") and len(word) > 3 and not ordinary else ""


def is_further_race(header: str, override: Path | None = None) -> bool:
    """Whether `header` is that of a second race, such as "Secondary Race" or "Race 2"."""
    names = _load(user_lists(override))
    said = _split(header[:_LONGEST_HEADER], names.known)
    rest = [word for word in said if word not in names.hints["further"]]
    match = role(" ".join(rest), override) if rest != said else None
    return match is not None and match.role in ("race", "race_or_hispanic")


def may_be_inferred(header: str, override: Path | None = None) -> bool:
    """Whether `header` hints at inference. "Name Ethnicity" does, and "Ethnicity Name" does not."""
    names = _load(user_lists(override))
    said = _split(header[:_LONGEST_HEADER], names.known)
    from_name = any(
        (first == "name" and second in names.demographic) or (first, second) in _FROM_A_NAME
        for first, second in pairwise(said)
    )
    return from_name or "derived" in hints(header, override)


def says_only_ethnicity(header: str, override: Path | None = None) -> bool:
    """Whether `header` has no word but those of a form's question on ethnicity, or of its number.

    Any other word may say whose answer it is, or where it came from, and no list has them all.
    """
    names = _load(user_lists(override))
    plain = names.hints["opaque"] | names.hints["hispanic"]
    plain = plain.union(*(names.beside[role] for role in _DEMOGRAPHIC if role != "sex"))
    said = _split(header[:_LONGEST_HEADER], names.known)
    return all(len(word) == 1 or word.isdigit() or word in plain | _OF_A_FORM for word in said)


def bare(header: str) -> str:
    """The header of a yes/no column without its framing: "Is Female?" is "female"."""
    return " ".join(word for word in header_words(header) if word not in _FRAMING)


def _split(header: str, known: frozenset[str]) -> list[str]:
    return [part for word in header_words(header) for part in split_compound(word, known)]


def ranking_columns(role: str, columns: Sequence[str], override: Path | None) -> list[list[str]]:
    """The columns headed with each name that `[ranking]` lists for `role`, the best first."""
    names = _load(user_lists(override)).ranking[role]
    tiers = ([column for column in columns if key(column) == name] for name in names)
    return list(filter(None, tiers))


def _possible_matches(
    said: list[str], names: _HeaderIndex
) -> Iterator[tuple[tuple[int, int], Match]]:
    """Each way to read a header as one name among neutral words, with a sort key for its fit."""
    for start in range(len(said)):
        for end in range(start + 1, min(len(said), start + _LONGEST_NAME) + 1):
            for match in names.names.get("".join(said[start:end]), ()):
                rest = said[:start] + said[end:]
                if all(word in names.beside[match.role] or word.isdigit() for word in rest):
                    coded = 0 if names.coded.isdisjoint(rest) else _CODE_PENALTY
                    rank = match.rank + min(len(rest), 5) + coded
                    yield (len(rest), rank), Match(match.role, rank)


@lru_cache(maxsize=16)
def _load(override: UserLists) -> _HeaderIndex:
    lists = load_lists("columns.toml", override.folder)
    roles = dict(lists.combined)
    shared = {name: frozenset(map(key, found)) for name, found in roles.pop("words").items()}
    inferred = {name: frozenset(map(key, found)) for name, found in roles.pop("inferred").items()}
    ranking = {name: list(map(key, found)) for name, found in roles.pop("ranking").items()}
    hinting = {name: frozenset(map(key, found)) for name, found in roles.pop("hints").items()}
    names: dict[str, list[Match]] = {}
    beside = {}
    known = set().union(*shared.values(), *inferred.values())
    for name, entry in roles.items():
        beside[name] = shared["any"] | frozenset(map(key, entry["beside"]))
        if name not in _ABOUT_THE_JOB:
            beside[name] |= shared["people"]
        if name in _DEMOGRAPHIC:
            beside[name] |= shared["questions"] | shared["coded"]
        known |= beside[name]
        for tier, rank in _TIERS.items():
            for spelling in entry[tier]:
                names.setdefault(key(spelling), []).append(Match(name, rank))
                known.update(words(spelling))
    own = [(text, name) for name in roles for tier in _TIERS for text in lists.own[name][tier]]
    return _HeaderIndex(
        own=one_meaning_each(own, lists.source),
        names=names,
        beside=beside,
        coded=shared["coded"],
        unfinished=shared["unfinished"],
        inference=inferred["words"],
        demographic=inferred["about"],
        methods=inferred["methods"],
        ranking=ranking,
        hints=hinting,
        # Shorter pieces would find "sex" in "Essex".
        known=frozenset(word for word in known if len(word) > 2 or word == "id"),
    )
