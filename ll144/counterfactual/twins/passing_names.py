"""Finds the names of people that no title or role announces, by their words and their setting.

Firms, places and products are often named like people. So a name is either sure enough to replace,
or left for the user to judge.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ll144.counterfactual.twins.candidate import PARTICLES
from ll144.counterfactual.twins.catalog import PerturbationCatalog
from ll144.counterfactual.twins.places import location_pattern
from ll144.counterfactual.twins.sections import section_at, section_lines
from ll144.counterfactual.twins.spans import line_start
from ll144.lexicon import is_given_name, is_only_a_given_name, is_ordinary, is_surname

_WORD = r"(?!Ph\b)(?:[OD]['’]|Ma?c)?[A-ZÀ-Ž][a-zß-ž]+(?:-[A-Z]?[a-zß-ž]+)?"
_INITIALS = r"(?:(?:[A-Z]\. ?){1,3}|[A-Z] )"
_PARTICLE = rf"(?:(?:{'|'.join(PARTICLES)}) )"
_RUN = re.compile(
    rf"(?<![\w.'’/@-])(?:{_INITIALS}|[A-Z]{{2}} (?!{_WORD} [A-Z]))?{_WORD}"
    rf"(?: {_INITIALS}?{_PARTICLE}*{_WORD})*(?![\w@])"
)
_HANDLE = re.compile(r"\b(?:by|thanks to) ([a-z][a-z\d_]{4,})(?=[),.]?(?:\s*\n|$)|\))")
_CREDIT = re.compile(rf"(?m)[a-z] [-–—] ({_WORD} {_WORD}), (?:19|20)\d\d$")
_SUBJECT = re.compile(rf"(?m)(?:^|\. |\bI am |\bI['’]m )({_WORD})(?= (?:is|has|was) |, an? )")
_PERSON_BEFORE = re.compile(
    r"(?i)\b(?:with|by|under|alongside|featuring|thanks to|(?:assistant|aide|secretary) to"
    r"|(?:lab|laboratory|group|office|estate|works?) of|ceo|c[tfo]o|(?:co-?)?founders?"
    r"|(?-i:PI)"
    r"|(?-i:(?:sister|brother|[mf][oa]ther|wife|husband|son|daughter|friend|colleague|intern)s?)"
    r"|(?:author|photographer|designer|producer|chef|coach|architect|director|writer)s?"
    r"|(?:prof|dr|mrs?|ms)\.?),? +[*_\[]*$"
)
_THING_BEFORE = re.compile(
    r"(?i)(?:\b(?:at|in|on|the|an?|using|via|near|(?:university|college|city|church) of)|@"
    r"|\b(?:company|employer|organi[sz]ation|client)(?: name)?[*_]*:[*_]*)"
    r" +[*_\[]*$"
)
_THING_AFTER = re.compile(
    r" (?:[A-Z]{2,}|&(?! [A-Z][a-z]+ [A-Z])|\d+(?:\.\d+)?\b(?<!\d{4}))|\.(?:js|com|io|ai)\b"
)
_LISTED = re.compile(r"[*_]*(?:,? (?:and|&)|,) [*_]*")
_NOBODY_IN = ("skills", "technologies", "languages", "competencies", "expertise")


class PassingName(NamedTuple):
    """Words that may be someone's name. `sure` says that they are replaced without asking."""

    start: int
    end: int
    sure: bool


def passing_names(text: str, catalog: PerturbationCatalog) -> list[PassingName]:
    """Every run of capitalized words in `text` that may name a person."""
    skills = " ".join(line for _, line in section_lines(text, _NOBODY_IN, catalog))
    tools = set(re.findall(r"\w+", skills))
    places = list(location_pattern(catalog).finditer(text))
    names: list[PassingName] = []
    for run in _RUN.finditer(text):
        words = _without_opening(list(re.finditer(r"\S+", run[0])), catalog)
        if not words:
            continue
        start, parts = run.start() + words[0].start(), [word[0] for word in words]
        known = len(parts) > 1 and is_only_a_given_name(parts[0])
        if not _may_be_a_name(parts, catalog) or (not known and tools.intersection(parts)):
            continue
        place = next((one for one in places if one.start() < run.end() and start < one.end()), None)
        # "Hilton Tulsa" is in the town that the résumé names elsewhere.
        if not place and not any(one[0].startswith(f"{parts[-1]},") for one in places):
            names += _judged(text, start, run.end(), parts, catalog)
        # "Alyce Quorn, London School of Tides" is no town in a region.
        elif place and known and re.match(r" [A-Z][a-z]", text[place.end() :]):
            names.append(PassingName(start, run.end(), False))
    handles = (found for found in _HANDLE.finditer(text) if not is_ordinary(found[1]))
    lowercase = {tool.lower() for tool in tools}
    names += (PassingName(*found.span(1), False) for found in handles if found[1] not in lowercase)
    credits = (found for found in _CREDIT.finditer(text) if not is_ordinary(found[1].split()[0]))
    judged = {name.start for name in names}
    names += (
        PassingName(*found.span(1), False) for found in credits if found.start(1) not in judged
    )
    subjects = (found for found in _SUBJECT.finditer(text) if not is_ordinary(found[1]))
    names += (
        PassingName(*found.span(1), False)
        for found in subjects
        if section_at(text, found.start(), catalog) in ("", "summary", "profile")
    )
    return _with_companions(text, names)


def _without_opening(
    words: list[re.Match[str]], catalog: PerturbationCatalog
) -> list[re.Match[str]]:
    """A run without the verb or the job's title that opens it. After "Saint", none is left."""
    for index, word in enumerate(words):
        if word[0] in catalog.words["before_places"]:
            break
        ordinary = len(word[0]) > 2 and is_ordinary(word[0])
        if not ordinary or (is_given_name(word[0]) and len(words) - index < 3):
            return words[index:]
    return []


def _may_be_a_name(parts: Sequence[str], catalog: PerturbationCatalog) -> bool:
    spaced = f" {' '.join(parts)} "
    if len(parts) > 5 or any(f" {other} " in spaced for other in catalog.words["not_people"]):
        return False
    words = [part for part in parts if re.fullmatch(_WORD, part)]
    plain = [word for word in words if is_ordinary(word)]
    if any(word in catalog.words["institutions"] for word in words):
        return False
    if len(parts) == 1:
        return not plain and (is_given_name(parts[0]) or is_surname(parts[0]))
    # A surname may be any word.
    if len(words) == 2 and is_only_a_given_name(words[0]):
        return True
    return all(is_surname(word) or is_given_name(word) for word in plain) and (
        len(plain) < len(words) or (is_given_name(words[0]) and is_surname(words[-1]))
    )


def _judged(
    text: str, start: int, end: int, parts: Sequence[str], catalog: PerturbationCatalog
) -> Iterator[PassingName]:
    before = text[max(line_start(text, start), start - 60) : start]
    announced = bool(_PERSON_BEFORE.search(before))
    if _THING_AFTER.match(text, end) and not announced:
        return
    if len(parts) == 1:
        if (announced and not text.startswith(" on Rails", end)) or re.match(
            r"['’]s [a-z]", text[end:]
        ):
            yield PassingName(start, end, False)
        return
    first, last = parts[0], parts[-1]
    initialed = not re.fullmatch(_WORD, first)
    given = is_given_name(first) and not initialed
    if is_ordinary(last) and not (is_surname(last) or is_given_name(last)):
        if announced or (before.endswith("(") and text.startswith(")", end)):
            yield PassingName(start, end, False)
        return
    family = is_surname(last) and not is_ordinary(last)
    # Without periods, two capitals are more often a firm's or a state's.
    unknown = not is_ordinary(last) and (
        first.endswith(".") if initialed else not is_ordinary(first)
    )
    if _THING_BEFORE.search(before) or all(map(is_ordinary, parts)):
        if given and is_surname(last) and (announced or family):
            yield PassingName(start, end, False)
        return
    # An entry's first lines name its employer or its college.
    in_prose = bool(re.search(r"(?:\b[a-z]+,?|[a-z]ed) +[*_(\[]*$", before))
    section = section_at(text, start, catalog)
    entries, studies = section in ("experience", "education", ""), section == "education"
    if announced:
        yield PassingName(start, end, family or (given and not is_ordinary(first)))
    elif given:
        credited = (
            not entries and not is_ordinary(last) and re.search(r"\w(?: [-–—] | \()$", before)
        )
        whole = family or (not is_ordinary(first) and (is_surname(last) or bool(credited)))
        yield PassingName(
            start, end, whole and (in_prose or not entries or (family and not studies))
        )
    elif not studies and (family or unknown):
        yield PassingName(start, end, False)


def _with_companions(text: str, names: Sequence[PassingName]) -> list[PassingName]:
    """`names`, in which a full name that is listed with a person is a person too."""
    lists: list[list[PassingName]] = []
    for name in sorted(names):
        if lists and _LISTED.fullmatch(text, lists[-1][-1].end, name.start):
            lists[-1].append(name)
        else:
            lists.append([name])
    return [
        name._replace(sure=" " in text[name.start : name.end]) if any(o.sure for o in row) else name
        for row in lists
        for name in row
    ]
