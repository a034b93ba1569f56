"""Reads the dates of a résumé, and tells those of jobs from those of studies."""

import re
from dataclasses import dataclass
from functools import lru_cache

from ll144.counterfactual.twins.catalog import PerturbationCatalog
from ll144.counterfactual.twins.originals import Original
from ll144.counterfactual.twins.sections import BULLET, SCHOOLING, outline, section_at
from ll144.counterfactual.twins.spans import Edit, line_end, line_start
from ll144.months import SHORT_MONTHS

_SEASONS = {"win": 1, "spr": 3, "sum": 6, "fal": 9, "aut": 9}
_MONTH = (
    r"(?i:jan(?:uary)?|feb(?:r?uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|winter|spring|summer|fall|autumn)"
)
_YEAR = r"(?:19[5-9]\d|20[0-4]\d)"
DATE = re.compile(
    rf"""(?x)(?<![^\W_])(?<![$\#])(?:
      (?P<name>{_MONTH})[.,]?[ ]?(?:(?:\d\d?(?:st|nd|rd|th)?,[ ]?|[-/’'][ ]?)?(?P<a>{_YEAR})
                                  |[-’'‘][ ]?(?P<b>\d\d))
    | (?:\d\d?[./-])?(?P<number>0?[1-9]|1[0-2])[./-](?P<c>{_YEAR})
    | (?<![.])(?P<d>{_YEAR})(?:[./-](?P<after>0[1-9]|1[0-2])(?:[./-]\d\d)?(?!\d))?
    | (?P<short>0[1-9]|1[0-2])/(?P<e>\d\d)(?=[ ]?[-–—]|(?<=[-–—].{{5}})|(?<=[-–—][ ].{{5}}))
    )(?:(?![^\W_]|[%+]|[.,]\d)|(?<=[/ ]\d{{4}})(?=[A-Z][A-Za-z]{{3}}))"""
)
_TO = re.compile(r"(?i)[ \t]*(?:[-–—~→]+|to|until|through|till)\s*(?:\d\d?\w{0,2} )?")
_ONGOING = re.compile(
    r"(?i)[ \t]*(?:(?:[-–—~→]+|to|until|till)\s*(?:till |to )?(?:present|current|now|today|date"
    r"|ongoing)|[-–—](?=  |\t|\n|$)|onwards?)"
)
UNFINISHED = re.compile(
    r"(?i)expect|anticipat|\bexp\.|\best\.|projected|in progress|pursuing|ongoing|present\b"
    r"|current|candidate|graduating|\btill\b|incomplete|un(?:finish|complet)ed|discontinued"
    r"|not (?:complet|finish|graduat)|drop(?:ped)?[ -]?out|withdr[ae]w|on hold|paused|no degree"
)
DEGREE = re.compile(
    r"\b(?:[BM]\.?(?:A|S|Sc|Eng|BA|FA|SN)\b\.?,? (?:in\b|[A-Z][a-z]+,)|[BM]\.[AS]\.|Ph\.?D|MBA\b"
    r"|[BM]\.? ?(?:Sc|Tech|Eng)\b"
    r"|(?i:bachelor|master(?:['’]?s| of)|associate(?:['’]s| of)|diploma|graduated|class of))"
)
OPEN = 10**6


@dataclass(frozen=True)
class Date:
    year: Edit
    """The digits of its year, of which there may be two."""
    month: int
    """Counted from the year 0. A year alone stands for its middle."""
    exact: bool


@dataclass(frozen=True)
class Period:
    """A date, or a range of two, from `start` in the text."""

    field: str
    start: int
    dates: tuple[Date, ...]
    ongoing: bool
    kind: str
    """"job", "school" or "other"."""

    @property
    def first(self) -> int:
        return self.dates[0].month

    @property
    def last(self) -> int:
        return OPEN if self.ongoing else self.dates[-1].month


@lru_cache(maxsize=2)
def periods_in(original: Original, catalog: PerturbationCatalog) -> tuple[Period, ...]:
    periods = []
    for field, text in original.texts.items():
        matches = [
            found
            for found in DATE.finditer(text)
            if not any(map(Edit(field, *found.span(), "", "").overlaps, original.marks))
        ]
        while matches:
            found = matches.pop(0)
            dates, end = [_date(field, found)], found.end()
            short = (
                re.compile(r" ?[-–] ?(\d\d)(?![\d/.-]| [A-Z][a-z]{2})").match(text, found.end("d"))
                if found["d"]
                else None
            )
            if matches and _TO.fullmatch(text, end, matches[0].start()):
                end = matches[0].end()
                dates.append(_date(field, matches.pop(0)))
            elif short and 0 < (years := (int(short[1]) - int(found["d"])) % 100) < (
                10 if 0 < int(short[1]) <= 12 else 20
            ):
                # "2012–16" is two years, and "2016-12" is a month.
                first = Date(dates[0].year, int(found["d"]) * 12 + 6, False)
                year = Edit(field, *short.span(1), short[1], "year")
                dates = [first, Date(year, first.month + 12 * years, False)]
            since = text[: found.start()][-6:].lower() == "since "
            ongoing = len(dates) == 1 and bool(since or _ONGOING.match(text, end))
            ranged = ongoing or len(dates) > 1
            if kind := _kind(field, text, found.start(), ranged, dates[0].exact, catalog):
                periods.append(Period(field, found.start(), tuple(dates), ongoing, kind))
    return tuple(periods)


def _date(field: str, found: re.Match[str]) -> Date:
    group = next(name for name in "abcde" if found[name])
    year = int(found[group])
    year += 0 if year > 99 else 1900 if year >= 50 else 2000
    name = (found["name"] or "")[:3].lower()
    month = SHORT_MONTHS.index(name) + 1 if name in SHORT_MONTHS else _SEASONS.get(name, 0)
    month = month or int(found["number"] or found["after"] or found["short"] or 0)
    digits = Edit(field, *found.span(group), found[group], "year")
    return Date(digits, year * 12 + (month - 1 if month else 6), bool(month))


def _kind(
    field: str, text: str, place: int, ranged: bool, exact: bool, catalog: PerturbationCatalog
) -> str:
    """What a date is of. Empty for a number in a sentence, such as "sold 2000 units"."""
    if re.search(r"(?i)grad|educat|degree", field):
        return "school"
    start = line_start(text, place)
    line, section = text[start : line_end(text, place)], section_at(text, place, catalog)
    words = set(re.findall(r"[a-z]+", line.lower()))
    if section == "education":
        # A job may be listed under a degree, or under a heading that was not recognized.
        if words.intersection(catalog.words["job_titles"]) and not DEGREE.search(line):
            return "other"
        entry = entry_at(text, place)
        titles = set(re.findall(r"[a-z]+", entry.lower())).intersection(catalog.words["job_titles"])
        return "other" if titles and not SCHOOLING.search(entry) else "school"
    if section == "experience":
        opens = not re.search(r"\w", text[start:place])
        sentence = not opens and (BULLET.match(line) or len(line.split()) > 14 or line[0].islower())
        alone = re.search(r"(?:^|[|(,\t–—*_-]|  ) ?$", text[start:place])
        if ranged and not (sentence and re.search(r"\b(?:in|during|for|FY) $", text[start:place])):
            return "job"
        counts = re.match(r"\d+ [a-z]+s\b", text[place:])
        named = re.search(r"(?i)\b(?:the|in|for|during|since) $", text[start:place])
        dated = exact or (named and not counts)
        return "job" if not sentence and (exact or alone) else "other" if dated else ""
    kinds = {one.kind for one in outline(text, catalog)}
    # Prose may hold a degree and a job in one line, so only the year's own sentence counts.
    opening = re.split(r"(?<=[a-z\d]{2})[.;] ", text[start:place])[-1]
    closing = re.split(r"(?<=[a-z\d]{2})[.;] ", text[place : line_end(text, place)])[0]
    if DEGREE.search(opening + closing):
        return "other" if "education" in kinds else "school"
    if ranged and "experience" not in kinds and section in ("", "other", "summary", "profile"):
        return "other" if SCHOOLING.search(entry_at(text, place)) else "job"
    # The year of a prize or a certificate stands apart from the words.
    apart = re.search(r"(?:^\W*|[|(,\t–—•-] ?|  )$", text[start:place])
    listed = apart and section in ("awards", "honors", "honours", "achievements", "activities")
    return "other" if ranged or exact or listed else ""


def entry_at(text: str, place: int) -> str:
    """The line at `place`, with the undated lines next to it that it may be the date of."""
    start, end = line_start(text, place), line_end(text, place)
    line = text[start:end]
    if DEGREE.search(line):
        return line
    above = text[:start].split("\n")[-2:-1]
    below = text[end:].split("\n")[1:2]
    return "\n".join((line, *(one for one in (*above, *below) if not DATE.search(one))))


def moved_back(year: Edit, years: int) -> Edit:
    size = len(year.after)
    after = f"{(int(year.after) - years) % 10**size:0{size}}"
    return Edit(year.field, year.start, year.end, after, "year")
