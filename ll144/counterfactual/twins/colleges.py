"""Finds the college to swap: the whole of its name, and the other places that mean it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ll144.counterfactual.twins.catalog import PerturbationCatalog
from ll144.counterfactual.twins.periods import UNFINISHED
from ll144.counterfactual.twins.places import is_subject, location_pattern
from ll144.counterfactual.twins.sections import (
    lines_around,
    outline,
    section_at,
    section_holding,
    section_lines,
)
from ll144.counterfactual.twins.spans import (
    Edit,
    Texts,
    blanked,
    line_end,
    line_start,
    whole_words,
    without_overlaps,
)
from ll144.lexicon import is_ordinary

_NO_PART = (
    r"(?i:jan|feb|mar|apr|may|june?|july?|aug|sept?|oct|nov|dec|(?:janu|febru)ary|march|april|august"
    r"|\w+ember|october|spring|summer|fall|winter|expected|present|graduat\w+|class|c?gpa|dean|major"
    r"|minor|bachelors?|masters?|doctor|associates?|diploma|degree|honou?rs|ph\.?d|magna|summa|cum"
    r"|library|chapter|campus)\b"
    r"|[BMA](?:\.|[A-Z]|Sc|Tech|Eng)"
)
_WORD = rf"(?!{_NO_PART})[A-ZÀ-Ý][^\W\d_]+(?:[’'-][^\W\d_]+)*"
_REST = re.compile(rf"(?:(?: (?:of|for|and|the|de|&))* {_WORD})+")
_GOES_ON = re.compile(r" (?:of|for|and|&|de|College|Technology|Sciences?|Arts|Studies)\b")
_UNIT = rf"(?:(?:{_WORD} ){{1,3}}(?:School|College)|Faculty) of(?: (?:(?:and|&) )?{_WORD})+"
_UNIT_BEFORE = re.compile(rf"(?<!\w){_UNIT}(?:,| [-–—]| at) $")
_UNIT_AFTER = re.compile(rf"(?:,| [-–—]) {_UNIT}")
_DEGREE = re.compile(
    r"(?<![^\W_])(?:(?P<first>(?i:bachelor|undergrad|associate(?:['’]?s| of| degree| in))"
    r"|A\.A?\.?[AS]\b"
    r"|B\.? ?(?:[ASE]|S[cCEN]|BA|CA|FA|(?i:tech|eng|com))\b)"
    r"|(?i:master|doctor|ph\.? ?d|m\.?phil)|J\.?D\b|LL\.?[BM]\b"
    r"|(?<!, )M\.? ?(?:[ASE]|S[cCNW]|BA|CA|FA|P[AH]|(?i:tech|eng|ed))\b)"
)
_NOT_OURS = re.compile(
    r"(?i)\bb\.? ?(?:tech|com|ca)\b|\b(?-i:B\.?E)\b|bachelors? of technology|\bhons\b|honours"
    r"|(?:first|second|2nd|1st)[ -]class|\b2:[12]\b|\bcgpa\b|\b1[02]th\b"
    r"|\bg\.?c\.?s?\.?e\b|(?:advanced|ordinary|\b[ao])[ /-]levels?\b|certificate of ed"
    r"|high school|secondary|exchange|boot ?camp|diploma|tripos|surgery|community college"
)
# The rest of a college's sentence and its next two lines, up to any other school.
_ENTRY = re.compile(
    r"(?:(?!(?i:universi|college|school|institut)|;|[a-z]{3}\. )[^\n])*"
    r"(?:\n{1,2}(?![-•#] |.*(?i:universi|college|school|institut|academy|experience))"
    r"[^\n]{0,90}$){0,2}",
    re.M,
)
_GOES_WITH_A_COLLEGE = re.compile(
    r"-\w|,? [A-Z]{2}(?![\w.])(?<![BM][AS])|.{0,12}\b(?i:affiliated|university|academy|institute)\b"
)
_WHILE_WORKING = re.compile(r"(?i)\bwhile\b|(?:full|part).time")
_AS_STUDENT = re.compile(
    r"(?i)\b(?:undergrad|graduate|student|doctoral|(?:research|teaching|resident|lab) assistant"
    r"|tutor|intern\b|team\b|club|society|member|volunteer|pursuing|studying|institution)"
)


def whole_names(texts: Texts, spans: Sequence[Edit], catalog: PerturbationCatalog) -> list[Edit]:
    """`spans`, each with the rest of its name and with any school of it that stands beside it."""
    # "Lane School of Design, Tarn University" is one college.
    ordered = sorted(spans, key=lambda span: "School of" in span.after)
    whole = without_overlaps(_whole(texts[span.field], span, catalog) for span in ordered)
    return sorted(whole, key=lambda span: (list(texts).index(span.field), span.start))


def _whole(text: str, span: Edit, catalog: PerturbationCatalog) -> Edit:
    start, end, stop = span.start, span.end, line_end(text, span.end)
    towns = location_pattern(catalog).finditer(text, end, stop)
    limit = next((town.start() for town in towns if re.search(r",| [A-Z]{2}$", town[0])), stop)
    if (rest := _REST.match(text, end, limit)) and (
        _GOES_ON.match(rest[0]) or not is_subject(rest[0])
    ):
        end = rest.end()
    name = text[start:end]
    if unit := _UNIT_BEFORE.search(text, line_start(text, start), start):
        start = unit.start()
    if unit := _UNIT_AFTER.match(text, end, stop):
        end = unit.end()
    return replace(span, start=start, end=end, after=name)


def student_mentions(text: str, college: Edit, catalog: PerturbationCatalog) -> Iterator[Edit]:
    """Each mention of `college`, by its name or its initials, if one is of a student's life there.

    A college that is only a later employer stays.
    """
    name = college.after.removeprefix("The ")
    forms = [f"(?i:{re.escape(name)})"]
    initials = "".join(
        word[0] for word in name.split() if word.lower() not in ("of", "for", "and", "the", "&")
    )
    # With and without the campus: "BYUI" and "BYU Idaho".
    if len(initials) > 3:
        forms.append(f"{re.escape(initials[:-1])}(?:[ -]{re.escape(name.split()[-1])})?")
    if len(initials) > 1 and initials not in ("UI", "UK", "US", "UX", "UN", "EU", "PC"):
        forms.append(re.escape(initials) + ("" if len(initials) > 2 else "(?= [A-Z][a-z])"))
    found = list(re.finditer(rf"(?<![^\W_])(?<![.@])(?:{'|'.join(forms)})(?![^\W_])", text))

    def as_student(place: int) -> bool:
        section = section_at(text, place, catalog)
        if section not in ("", "experience"):
            return section != "education" or not text.startswith(name, place)
        return any(map(_AS_STUDENT.search, lines_around(text, place, 1, 3)))

    if any(as_student(one.start()) for one in found):
        yield from (Edit(college.field, *one.span(), one[0], "term") for one in found)


def undergraduate(
    texts: Texts, colleges: Sequence[Edit], catalog: PerturbationCatalog
) -> list[Edit]:
    """Those of `colleges` that an American undergraduate college could stand in for.

    Few of ours award a later degree, and none a B.Tech or second-class honors.
    """
    text = texts[colleges[0].field]
    colleges = [college for college in colleges if college.field == colleges[0].field]
    sections = [one for one in outline(text, catalog) if one.kind == "education"]
    start = min((one.body for one in sections), default=max(0, colleges[0].start - 150))
    end = max((one.end for one in sections), default=colleges[-1].end + 200)
    held: dict[Edit, list[re.Match[str]]] = {college: [] for college in colleges}
    degrees = list(_DEGREE.finditer(text, start, end))
    # The first entry shows whether a degree is written before its college or after it.
    leads = bool(degrees) and degrees[0].start() < colleges[0].start
    for degree in degrees:
        line = line_start(text, degree.start())
        beside = [one for one in colleges if line_start(text, one.start) == line] or colleges
        later = [one for one in beside if one.start > degree.start()]
        earlier = [one for one in beside if one.start <= degree.start()]
        if near := (later[:1] if leads else earlier[-1:]) or (beside if len(beside) == 1 else []):
            held[near[0]].append(degree)

    def fits(college: Edit) -> bool:
        starts = (college.start, *(degree.start() for degree in held[college]))
        entry = "\n".join(text[line_start(text, at) : line_end(text, at)] for at in starts)
        grades = re.match(
            r"(?i)(?:\n.*(?:gpa|grade|class).*)*", text[line_end(text, max(starts)) :]
        )
        entry += grades[0] if grades else ""
        if _NOT_OURS.search(entry) or (
            degrees and not held[college] and not _repeats(college, held)
        ):
            return False
        return all(degree["first"] for degree in held[college])

    return list(filter(fits, colleges))


def _repeats(college: Edit, held: Mapping[Edit, Sequence[re.Match[str]]]) -> bool:
    """Whether `college` is named again within an entry that is only of a first degree."""
    own = [one for other in held if other.after == college.after for one in held[other]]
    return bool(own) and all(one["first"] and not _NOT_OURS.search(one[0]) for one in own)


def leaves_a_trace(
    text: str, edits: Sequence[Edit], college: Edit, catalog: PerturbationCatalog
) -> bool:
    """Whether the old town, or some of the old name, would still show once `edits` are made."""
    left = blanked(text, edits)
    towns = [town for town in location_pattern(catalog).finditer(left) if not is_subject(town[0])]
    section = section_holding(text, college.start, catalog)
    start, end = (section.start, section.end) if section else (0, len(text))
    rest = _ENTRY.match(left, college.end, end)
    if rest and any(rest.start() <= town.start() < rest.end() for town in towns):
        return True
    words = re.findall(r"[A-Z][a-zß-ž][^\W\d_]+", college.after)
    telling = [word for word in words if not is_ordinary(word)]
    telling += [college.after] * (" " in college.after)
    for found in (found for one in telling for found in whole_words(one).finditer(left)):
        in_a_town = any(town.start() <= found.start() < town.end() for town in towns)
        if not in_a_town and not _gave_a_later_degree(left, found.start(), catalog):
            return True
    if any(_has_more_of_a_name(left, edit) for edit in edits):
        return True
    # A student's jobs are near the old college.
    entry = "\n".join(lines_around(text[start:end], college.start - start, 1, 2))
    working = any(section_lines(left, ("experience",), catalog))
    return bool(working and (UNFINISHED.search(entry) or _WHILE_WORKING.search(entry)))


def _has_more_of_a_name(left: str, edit: Edit) -> bool:
    """Whether what is `left` beside `edit` is a college's second name, district or state."""
    start, end = line_start(left, edit.start), line_end(left, edit.end)
    if _GOES_WITH_A_COLLEGE.match(left, edit.end):
        return True
    # Its name may be wrapped from the line above.
    wrapped = re.search(r"\|[^\n|,]{0,30}[a-z]\n\Z", left[:start]) if start == edit.start else None
    before = wrapped[0] if wrapped else left[start : edit.start]
    near = " ".join((*before.split()[-4:], *left[edit.end : end].split()[:4]))
    words = re.findall(r"(?<![^\W_])[A-ZÀ-Ý][a-zß-ž]{2,}(?![^\W_])", near)
    return bool(re.search(r"[\u4e00-\u9fff]", near)) or any(map(_is_a_place, words))


def _gave_a_later_degree(text: str, place: int, catalog: PerturbationCatalog) -> bool:
    return section_at(text, place, catalog) == "education" and any(
        not degree["first"] for degree in _DEGREE.finditer(text, max(0, place - 120), place + 160)
    )


def _is_a_place(word: str) -> bool:
    return not (is_ordinary(word) or is_subject(word) or re.match(_NO_PART, word))
