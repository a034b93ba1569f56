"""Finds a résumé's personal details: ID numbers, birth and family, and stated sex or race."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from ll144.counterfactual.twins.catalog import PerturbationCatalog
from ll144.counterfactual.twins.sections import SCHOOLING, header_lines, outline
from ll144.counterfactual.twins.spans import (
    Edit,
    line_end,
    line_start,
    whole_words,
    without_overlaps,
)

UNDISCLOSED = "Prefer not to say"

_OPENS = r"(?:^[^\w\n|]*|(?<=[|•·;,\t]) *[*_]*|(?<=  )[*_]*)"
# In a Word table, the value is in the next cell, which is the next line.
_NEXT = r"\n(?![^\n:]{1,30}:)"
_IS = rf"[*_]*(?:[ \t]*[:：][-*_ \t]*(?:{_NEXT})?|[ \t]+[-–|][ \t]+|\t+|  +|{_NEXT}(?::[ \n]*)?)"
_VALUE = r"((?:(?!  | [A-Z][a-z]+(?: [A-Za-z]+){0,2} ?:)[^|•·;\t\n])*[\w).+])"
_SEXES = r"(?:fe)?male|(?:wo)?man|non-?binary|[MFX]"
_STATED = {
    "sex": rf"\b(?:gender|sex)(?: identity)?(?:{_IS}| )({_SEXES})\b(?![-'’]| [a-z]{{3}})"
    rf"|(?:^|(?<=[|•·,] ))((?:fe)?male)(?=$| ?[|•·,])",
    "race": rf"{_OPENS}(?:race(?: ?(?:/|and|or) ?ethnicity)?|ethnicity|ethnic (?:group|origin))"
    rf"{_IS}{_VALUE}",
    "religion": rf"{_OPENS}religion{_IS}{_VALUE}",
    "veteran": rf"{_OPENS}veteran(?: status)?[*_ ]*:[*_ \t]*{_VALUE}",
    "disability": rf"{_OPENS}disability(?: status)?[*_ ]*:[*_ \t]*{_VALUE}",
}
_DATE = (
    r"(?:\d\d?[./-]){2}\d{2,4}|\d{4}[./-]\d\d?[./-]\d\d?"
    r"|(?:\d\d?\w{0,2}[ -]\w+|\w+\.? \d\d?\w{0,2})(?:, ?|[ -])\d{4}"
)
_BIRTH = (
    r"birth[ -]?(?:date|day|year)|date[ -]of[ -]birth|d[./]? ?o[./]? ?b\.?|b['’-]?day"
    r"|fecha de nacimiento|data de nascimento|date de naissance|geburtsdatum"
)
_PRIVATE = (
    rf"{_BIRTH}|(?:date (?:and|&) )?(?:place|year|country) of birth|birth ?place"
    r"|nationalit(?:y|ies)|(?:marital|civil|family|relationship) status"
    r"|(?:number|no\.?) of (?:children|dependents)"
)
_DROPPED = re.compile(
    rf"(?im)(?:{_OPENS}|(?<= )(?=(?-i:[A-Z])(?<=\w)[\w ]+:))(?:{_PRIVATE}){_IS}{_VALUE}"
    rf"|{_OPENS}(?:caste|blood (?:group|type)|(?:mother tongue|citizenship|children|dependents|born"
    r"|birth(?: info| details)?|(?:\w+ )?citizen|middle ?(?:name|initial)s?|native place"
    r"|complexion|eye colou?r|colou?r of eyes)(?=[*_ \t]*:)|maiden name"
    r"|(?:father|mother|spouse|husband|wife|guardian)"
    rf"(?:['’]*s)?(?: name| occupation)?){_IS}{_VALUE}|(?<= )(?-i:Age) ?: ?\d\d\b(?: years)?"
    rf"|{_OPENS}(?:age|height|weight|born){_IS}\d[^|•·;,\t\n]{{0,25}}(?:, \d{{4}})?(?=$|[|•·;,\t])"
    rf"|\b(?:born(?: on)?|{_BIRTH})[ :\t-]+(?:{_DATE})"
    rf"|{_OPENS}(?:{_BIRTH})\W{{1,12}}(?:{_DATE})"
    rf"|{_OPENS}(?:nationality|(?:marital|civil) status) (?-i:[A-Z])\w+$"
    rf"|(?:{_OPENS}birth{_IS}|[🎂👶][ :]*)(?:{_DATE})"
    r"|\b[SDW]/[Oo][ .:]+[^,|\n]+|[\U0001f1e6-\U0001f1ff]{2}"
)
# A name may be drawn in strokes, several lines high.
_BANNER = re.compile(r"(?m)(?:^(?=.*[_/\\])(?:[ _|/\\()`'.,<>]){8,}\n){3,}")
_FAMILY = (
    r"(?:un)?married|single|divorced|widowed|(?:\d|no|one|two|three|four) (?:child(?:ren)?|kids)"
)
_UNLABELED = (
    rf"(?i:(?:{_FAMILY})(?:(?:,| with| and) (?:{_FAMILY}))?|\d\d (?:years old|y\.?o\.?)|aged? \d\d)"
    r"|\(?(?:[Bb]orn|b\.) (?:in |on )?[A-Z\d][^|•·\t\n]{0,40}"
)
_BIRTHPLACE = re.compile(
    r"[*_(]*(?:[^\W\d_a-z][^\W\d]+[ ,]+){1,3}(?<![a-z] )(?:19\d\d|200\d)[*_).]*"
)
_NUMBER = re.compile(
    # In "Boise, ID 83702", it is a state.
    r"(?!(?<=, )ID \d{5}\b)"
    r"(?i:\b(?:nric|fin|aadh?aa?r|pan|passport|ssn|sin|nin|c?nic|ic|nid|dni|cpf|curp|hkid|orcid|npi"
    r"|nrc|nik"
    r"|id|identity|identification|social (?:security|insurance)"
    r"|national insurance|licen[sc]e"
    r"|registration|bar|roll|enroll?ment|membership|credential|certificate|patent)\b"
    r"(?: (?:card|id|no|number|num|code)\b)*[*_ .:#\t-]*\n?)"
    r"(?=(?:[A-Za-z ,./-]{0,5}\d){5})(?!(?:19|20)\d\d\b(?!-\d{3}[\d-]{3})|\d\d?[./]\d)"
    r"([A-Z]{0,5}[ -]?[A-Za-z]{0,3}\d(?:[\w/-]|[ ,.](?=\d{3}))*)"
    r"|\b(\d{3}-\d\d-\d{4}|[STFGM]\d{7}[A-Z]|[A-Z]{5}\d{4}[A-Z]|\d{5}-\d{7}-\d|\d{6}-\d\d-\d{4}"
    r"|(?!(?:19|20)\d\d (?:19|20))\d{4} \d{4} \d{4}|[A-Z]{2}(?: ?\d\d){3} ?[A-D]|\d{17}[\dX])\b"
    # Even a short number can be looked up in a register.
    r"|(?i:\b(?:analyst|member|badge|cert\w*|licen[sc]e|candidate|student|employee|staff|serial)"
    r" (?:number|no\b\.?|id|#))[ :#]*(?!(?:19|20)\d\d\b)"
    r"([A-Z]{0,4}-?\d{3}(?:[\w/-]*\w)?)(?![ .]?\d)"
    r"|\b(\d{6}/\d\d/\d)\b"
    # A paper's number leads back to its authors.
    r"|\b10\.\d{4,5}/(\S*\w)|(?i:arxiv): ?(\d{4}\.\d{4,5})"
)


def stated_edits(field: str, text: str) -> Iterator[Edit]:
    """Edits that withhold a stated sex, race, religion and the like, for each twin to fill in."""
    for attribute, pattern in _STATED.items():
        for found in re.finditer(pattern, text, re.I | re.M):
            group = found.lastindex or 0
            # A record's own field for it keeps a value that the scorer knows.
            if len(found[group].split()) > 7 or found[group] == text.strip():
                continue
            # Without a label, the neutral value would not say what it withholds.
            label = "Gender: " if attribute == "sex" and group == 2 else ""
            form = f"{label}{found[group]}" if attribute == "sex" else ""
            yield Edit(field, *found.span(group), label + UNDISCLOSED, f"stated_{attribute}", form)


def number_edits(field: str, text: str, resume: int) -> Iterator[Edit]:
    """Edits that replace ID numbers with ones of the same shape, which start with zeros."""
    for found in _NUMBER.finditer(text):
        group = found.lastindex or 0
        yield Edit(field, *found.span(group), _like(found[group], resume), "private")


def hidden_edits(
    field: str, text: str, hidden: Sequence[str], taken: Sequence[Edit]
) -> Iterator[Edit]:
    """Edits that take out all that the user asked to hide, around the spans that are `taken`."""
    made = without_overlaps(taken)
    for detail in sorted(hidden, key=len, reverse=True):
        for found in whole_words(detail).finditer(text):
            start, end = found.span()
            start -= text[start - 1 : start] == " " and not text[end : end + 1].isalnum()
            whole = Edit(field, start, end, "", "private")
            for edit in sorted(filter(whole.overlaps, made), key=lambda edit: edit.start):
                if text[start : edit.start].strip():
                    made.append(replace(whole, start=start, end=edit.start))
                    yield made[-1]
                start = edit.end
            if start < end:
                made.append(replace(whole, start=start))
                yield made[-1]


def _like(number: str, resume: int) -> str:
    size = sum(map(str.isdigit, number))
    made_up = (f"{resume + 400 + step:0{size}}"[-size:] for step in count())
    digits = iter(next(one for one in made_up if not size or one != re.sub(r"\D", "", number)))
    return re.sub(r"[^\W_]", lambda found: next(digits) if found[0].isdigit() else "X", number)


def _unlabeled(text: str, catalog: PerturbationCatalog) -> Iterator[tuple[int, int]]:
    """What stands alone among the contact details: "Married", "Kenyan" or "Lima, 1990"."""
    nations = "|".join(catalog.words["nationalities"])
    for start, line in header_lines(text, catalog) if "\n" in text else ():
        if _BIRTHPLACE.fullmatch(line.strip()) and not SCHOOLING.search(line):
            yield start, start + len(line)
            continue
        # Away from an address or a number, "French" is more likely a language.
        personal = not start or re.search(rf"@|\d{{3}}|\b(?:{_UNLABELED})\b", line)
        bare = "?" if personal and "language" not in line.lower() else ""
        national = rf"(?:{nations})(?: (?i:citizen|national|nationality)){bare}"
        pattern = (
            rf"(?:^[\W_]*?|(?<=[|•·,\t]) *)((?:{_UNLABELED}|{national}))"
            r"(?=[*_. ]*(?:$|[|•·,\t])|\. [A-Z])"
        )
        for found in re.finditer(pattern, line):
            yield start + found.start(1), start + found.end(1)


def dropped_edits(field: str, text: str, catalog: PerturbationCatalog) -> list[Edit]:
    """Edits that take out birth, family and nationality, which no made-up value would suit."""
    spans: list[tuple[int, int]] = []
    labeled = (found.span() for one in (_DROPPED, _BANNER) for found in one.finditer(text))
    for start, end in sorted((*labeled, *_unlabeled(text, catalog))):
        if spans and end <= spans[-1][1]:
            continue
        before = text[line_start(text, start) : start]
        after = text[end : line_end(text, end)]
        if spans and not re.search(r"\w", text[spans[-1][1] : start]):
            start = spans.pop()[0]
            before = text[line_start(text, start) : start]
        if not re.search(r"\w", before + after):
            start, end = start - len(before), min(len(text), end + len(after) + 1)
        elif re.search(r"\w", before):
            start -= len(before) - len(before.rstrip(" \t|•·;,"))
        else:
            end += len(after) - len(after.lstrip(" \t|•·;,."))
        spans.append((start, end))
    for section in outline(text, catalog):
        for index, (start, end) in enumerate(spans):
            rest = text[section.body : start] + text[end : section.end]
            if section.body <= start and end <= section.end and not rest.strip():
                spans[index] = (section.start, section.end)
    return [Edit(field, start, end, "", "private") for start, end in spans]
