"""Finds the passages that amend, replace or delete others. It never works out the result."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from ll144.results.contract import Place
from ll144.warranty.contract.document import AMENDED
from ll144.warranty.contract.provisions import OMISSION, PART, Provision
from ll144.warranty.contract.sentences import has, pattern

_ORDERS = (
    r"(?:^|\bhereby |\bagrees? to |^In [^,]*, |\] )"
    r"(?:amend|replace|delete|strike|remove|restate|substitute|insert|add|change)s?\b"
    r"|\bthis (?:\w+ ){1,3}(?:amends|replaces|deletes|supersedes|modifies|overrides)\b"
)
_CONDITION = r"\b(?:if|where|when|unless|until|to the extent|which|that)\b[^,;]*$"
_OVERRIDES = (
    r"notwithstanding|\bdespite|instead of|in (?:place|lieu) of|not apply|\bwaive|supersede"
    r"|\b(?:amend|replac|delet|modif|overrid)|\bnow\b"
)
_LATER_PAPER = r"amend|addend|side letter|variation|change order|order form|\brider"
_NUMBER = r"(?:\d+(?:\.\d+)*|(?-i:[IVX]+)\b)(?:\(\w+\))*"
_CITATION = (
    r"(?:\b(?:(?:sub-?)?(?:sections?|clauses?|paragraphs?)|articles?|secs?\.)|§+) ?"
    rf"((?:{_NUMBER}(?: \([^)]*\))?(?:,? (?:and|or|through|to) |, | ?[-–] ?)?)+)"
    r"(?! of (?:the )?(?:\w+ ){1,5}(?:Act|Code)\b)"
)
_RANGE = rf"({_NUMBER})(?: through | to | ?[-–] ?)({_NUMBER})"


@dataclass(frozen=True)
class Amendment:
    provision: Provision
    """With the new words, where they follow in a paragraph of their own."""
    changed: frozenset[Place]
    """Empty if what it changes is not in the files."""


def amending_provisions(every: Sequence[Provision]) -> list[Provision]:
    """Those that say in so many words that they change another."""
    return [one for one in every if any(map(_amends, one.sentences))]


def amendments(every: Sequence[Provision]) -> dict[Place, Amendment]:
    """Each amending passage, by its own place."""
    stated = {one.place for one in amending_provisions(every)}
    found = {}
    for one, following in zip(every, [*every[1:], None], strict=False):
        place = one.place
        if place in stated:
            others = [o for o in every if o.place not in stated or not _is_beside(o.place, place)]
        elif has(f"{place.file} {place.part} {one.headings}", _LATER_PAPER) and has(
            one.text, _OVERRIDES
        ):
            # A section that a later paper has itself is taken to be the one that it means.
            own = [o for o in every if _is_beside(o.place, place)]
            is_inward = any(_cited(one.text, own)) and not has(one.text, "of the (?:\\w+ )*Agree")
            others = [] if is_inward else [o for o in every if not _is_beside(o.place, place)]
        else:
            continue
        changed = frozenset(_changed(one, others))
        if changed or (place in stated and has(one.text, f"{_CITATION}|{PART}")):
            has_more = one.text.endswith(":") and following and OMISSION not in following.text
            text = f"{one.text} {following.text}" if has_more and following else one.text
            found[place] = Amendment(replace(one, text=text), changed)
    return found


def _amends(sentence: str) -> bool:
    """Not so "if the Tool is modified", which is a condition, or "may be amended"."""
    return has(sentence, _ORDERS) or any(
        not has(re.sub(r"(?i)agrees? that", "", sentence[: verb.start()]), _CONDITION)
        for verb in pattern(AMENDED).finditer(sentence)
    )


def _is_beside(one: Place, other: Place) -> bool:
    return (one.file, one.part) == (other.file, other.part)


def _changed(amendment: Provision, others: Sequence[Provision]) -> Iterator[Place]:
    """What it names by number or, failing that, by a heading, a defined term or the very words."""
    text = amendment.text
    if not has(text, f"{_CITATION}|{PART}"):
        text = f"{amendment.place.heading}: {text}"
    if has(text, f"{_CITATION}|{PART}"):
        yield from _cited(text, others)
        return
    quoted = [one.strip(".,") for one in re.findall(r"[“\"]([^”\"]{3,})[”\"]", text)]
    named = [
        one.place
        for one in others
        for name in filter(None, (*one.headings.split(" / "), *one.defines))
        if name in quoted
        or has(text, rf"(?:definition of |the (?=.* (?:section|clause))){re.escape(name)}\b")
    ]
    phrases = [words for words in quoted if has(words, r"\d| ")]
    yield from named or (one.place for one in others if any(p in one.text for p in phrases))


def _cited(text: str, others: Sequence[Provision]) -> Iterator[Place]:
    lists = " ; ".join(pattern(_CITATION).findall(text))
    spans = [(one, one) for one in pattern(_NUMBER).findall(lists)] + pattern(_RANGE).findall(lists)
    parts = {one.lower() for one in re.findall(PART, text)}
    for one in others:
        own = _levels(one.place.section)
        # "Section 7" takes in 7.1, and "Section 7.1(a)" may stand inside the paragraph 7.1.
        is_numbered = own and any(
            _levels(first)[: len(own)] <= own[: len(_levels(first))]
            and own[: len(_levels(last))] <= _levels(last)[: len(own)]
            for first, last in spans
        )
        in_part = one.place.part.lower() in parts
        if is_numbered or (in_part and not has(text, rf"{_CITATION} ?of {one.place.part}")):
            yield one.place


@lru_cache(maxsize=4096)
def _levels(section: str) -> tuple[str, ...]:
    """Padded, so that 7.10 sorts after 7.9."""
    return tuple(one.zfill(4) for one in re.findall(r"\w+", section))
