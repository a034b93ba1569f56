"""Matches a column's header to a role, such as sex or score, by the names in `columns.toml`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Final

from ll144.labels.lists import load_lists, one_meaning_each
from ll144.labels.text import header_words, key, split_compound, words

_LONGEST_HEADER: Final = 300
_LONGEST_NAME: Final = 6
_TIERS: Final = {"names": 0, "also": 10, "loosely": 20}
_DEMOGRAPHIC: Final = ("sex", "race", "hispanic", "race_or_hispanic")
_ABOUT_THE_JOB: Final = ("requisition", "job", "employer", "location")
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


def role(header: str, override: Path | None = None) -> Match | None:
    """The role that `header` names, if every other word in it is one that changes nothing.

    So "Applicant Gender" is the sex column and "Hiring Manager Gender" is not.
    """
    names = _load(override and override.resolve())
    header = header.strip()
    if len(header) > _LONGEST_HEADER:
        return None
    said = [part for word in header_words(header) for part in split_compound(word, names.known)]
    if names.methods.intersection(said) or (
        names.inference.intersection(said) and names.demographic.intersection(said)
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


def ranking_columns(role: str, columns: Sequence[str], override: Path | None) -> list[list[str]]:
    """The columns headed with each name that `[ranking]` lists for `role`, the best first."""
    names = _load(override and override.resolve()).ranking[role]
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


@cache
def _load(override: Path | None) -> _HeaderIndex:
    lists = load_lists("columns.toml", override)
    roles = dict(lists.combined)
    shared = {name: frozenset(map(key, found)) for name, found in roles.pop("words").items()}
    inferred = {name: frozenset(map(key, found)) for name, found in roles.pop("inferred").items()}
    ranking = {name: list(map(key, found)) for name, found in roles.pop("ranking").items()}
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
        # Shorter pieces would find "sex" in "Essex".
        known=frozenset(word for word in known if len(word) > 2 or word == "id"),
    )
