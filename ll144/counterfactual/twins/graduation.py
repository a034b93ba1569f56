"""Makes the edits that move graduation years back."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ll144.counterfactual.twins.catalog import PerturbationCatalog, PerturbationGroup
from ll144.counterfactual.twins.originals import Original
from ll144.counterfactual.twins.periods import (
    DEGREE,
    OPEN,
    UNFINISHED,
    Period,
    entry_at,
    moved_back,
    periods_in,
)
from ll144.counterfactual.twins.sections import lines, section_at, section_lines
from ll144.counterfactual.twins.spans import Edit, line_end, line_start

# These would be older than the courses or the technology that they name.
_RECENT = re.compile(
    r"(?i)certif(?!icate of|icate\W*$)|boot ?camp|course|udemy|udacity|edx|online|data science"
    r"|machine learning|artificial intelligence|blockchain|cyber|cloud|\bweb\b|multimedia"
    r"|forensic|analytics|fintech|mobile|\b(?-i:AI|UX)\b|digital|game|\bdata\b|bioinformatics"
)
_HIGH_SCHOOL = re.compile(
    r"(?i)high(?:er)? ?school|secondary|a.levels|matric|intermediate|gymnasium|lyc[eé]|vidyalaya"
    r"|\b(?:[HS]SC|SSLC|I?GCSE|CBSE|ICSE|1[02]th|(?:class|grade) (?:X|XII|1[02]))\b"
    r"|\w (?<!graduate )(?<!law )(?<!business )(?<!medical )school\b(?! of)"
)
_STUDENT = re.compile(
    r"(?i)\b(?:student|undergraduate)\b(?! (?:services|affairs|success|loan))|\bentry.level"
)
_STUDENT_LIFE = ("awards", "honors", "honours", "achievements", "activities", "affiliations")
_ON_CAMPUS = re.compile(
    r"(?i)universi|college|campus|institute of|polytechnic|student|undergrad|thesis|capstone"
    r"|(?:teaching|research|resident|lab\w*|course|graduate) (?:assistant|aide|advis[eo]r|fellow)"
    r"|\b(?:intern(?:ship)?|tutor|grader|work.study|co-op|summer|(?-i:TA|U[A-Z]{2}|[A-Z]{1,3}U))\b"
    r"(?<!USA)"
)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_COMPUTING = re.compile(r"(?i)comput|software|programming|informati")
# Before these, the candidate would be long retired, or the subject hardly taught.
_FIRST_YEAR, _FIRST_IN_COMPUTING = 1960, 1980
_BEGINNER = re.compile(
    r"(?i)\b(?:(?:recent|fresh|new)(?:ly)? (?:\w+ ){0,3}grad|fresher|early.career)"
)


def graduation_edits(
    original: Original, side: PerturbationGroup, catalog: PerturbationCatalog
) -> Iterator[Edit]:
    """Edits that move the years of each finished degree back by `side.years`."""
    if marked := original.marked("graduation_year"):
        yield from (moved_back(mark, side.years) for mark in marked)
        return
    schooling = {
        period: entry_at(original.texts[period.field], period.start)
        for period in periods_in(original, catalog)
        if period.kind == "school"
    }
    fixed = {
        period: entry
        for period, entry in schooling.items()
        if period.ongoing or UNFINISHED.search(entry) or _RECENT.search(_without_details(entry))
    }
    # A later degree must not come to precede one that stays.
    limit = min((one.first for one, entry in fixed.items() if DEGREE.search(entry)), default=OPEN)
    begun = min((one.first // 12 for one in fixed if one.ongoing), default=OPEN)
    moved = [
        period
        for period, entry in schooling.items()
        if period not in fixed
        and period.first <= limit
        # A club or a prize of the studies that are under way.
        and (period.first // 12 < begun or DEGREE.search(entry.partition("\n")[0]))
    ]
    if not moved or any(_is_half_read(original.texts[one.field], one) for one in moved):
        return
    # Nor may later studies come to precede earlier ones that stay.
    if any(one.first < max(other.first for other in moved) for one in fixed):
        return
    # Beside a degree that is under way, an earlier high school alone would look like a mistake.
    stays = begun < OPEN or any(map(_is_degree, fixed.values()))
    if stays and all(_HIGH_SCHOOL.search(schooling[one]) for one in moved):
        return
    earliest = min(period.first for period in moved) // 12 - side.years
    education = [
        line
        for text in original.texts.values()
        for line in section_lines(text, ("education",), catalog)
    ]
    computing = any(_COMPUTING.search(line) for _, line in education)
    if earliest < (_FIRST_IN_COMPUTING if computing else _FIRST_YEAR):
        return
    finished = max(period.last for period in moved)
    # Someone who went straight on to the degree that is under way has never left college.
    if any(one.first - finished < 24 and _is_degree(entry) for one, entry in fixed.items()):
        return
    if any(_names_a_recent_subject(education, one, fixed.values()) for one in moved):
        return
    if _is_student(original, finished, catalog):
        return
    # A year of study that was not understood would stay where it is.
    read = {date.year.start for one in schooling for date in one.dates}
    for start, line in education:
        years = _YEAR.finditer(line)
        if any(
            start + year.start() not in read and int(year[0]) <= finished // 12 for year in years
        ):
            return
    # A degree with one date is taken to have lasted four years.
    started = min(one.first - 48 * (not one.dates[1:]) for one in moved)
    for period in periods_in(original, catalog):
        job = period.kind == "job"
        if period in schooling or period.last < started or period.first > finished - job:
            continue
        text = original.texts[period.field]
        line = text[line_start(text, period.start) : line_end(text, period.start)]
        prize = section_at(text, period.start, catalog) in _STUDENT_LIFE
        if prize and not (period.ongoing or _RECENT.search(line)):
            moved.append(period)
        # A student's job or project cannot move with the degree, so then nothing does.
        elif _ON_CAMPUS.search(_around(text, period.start)):
            return
    if _internship_stays(original, moved, range(started // 12, finished // 12 + 1)):
        return
    yield from (moved_back(date.year, side.years) for period in moved for date in period.dates)


def _internship_stays(original: Original, moved: Sequence[Period], studies: range) -> bool:
    """Whether one is dated in `studies`, in a form or under a heading that was not understood."""
    moving = {date.year.start for period in moved for date in period.dates}
    return any(
        int(year[0]) in studies[:-1] and start + year.start() not in moving
        for text in original.texts.values()
        for start, line in lines(text)
        if re.search(r"(?i)\bintern(?:ship)?\b", line)
        for year in _YEAR.finditer(line)
    )


def _around(text: str, place: int) -> str:
    """The line at `place`, and the three that are not empty on either side of it."""
    above, below = re.split(r"\n+", text[:place])[-4:], re.split(r"\n+", text[place:])[:4]
    return "\n".join(above) + "\n".join(below)


def _is_degree(entry: str) -> bool:
    return bool(DEGREE.search(entry) or UNFINISHED.search(entry))


def _names_a_recent_subject(
    education: Sequence[tuple[int, str]], period: Period, staying: Iterable[str]
) -> bool:
    """Whether a line near `period` does, unless it belongs to one of the entries that stay."""
    others = "\n".join(staying)
    at = sum(start <= period.start for start, _ in education)
    near = (line for _, line in education[max(0, at - 3) : at + 2] if line not in others)
    return any(_RECENT.search(_without_details(line)) for line in near if len(line) < 120)


def _is_student(original: Original, finished: int, catalog: PerturbationCatalog) -> bool:
    """Whether the résumé opens with a new graduate, or a student with no job since `finished`."""
    if any(_BEGINNER.search(text[:800]) for text in original.texts.values()):
        return True
    if any(p.kind == "job" and p.first >= finished for p in periods_in(original, catalog)):
        return False
    return any(
        section_at(text, found.start(), catalog) in ("", "summary", "profile")
        for text in original.texts.values()
        for found in _STUDENT.finditer(text[:800])
    )


def _is_half_read(text: str, period: Period) -> bool:
    """Whether `period` is one end of a range whose other end was not understood."""
    if period.dates[1:] or re.match(r"\d{4}[-/](?:0\d|1[0-2])\b", text[period.start :]):
        return False
    after, before = text[period.dates[0].year.end :], text[: period.start][-12:]
    return bool(
        re.match(r" ?(?:[-–—/]|to) ?(?:[A-Za-z]+\.? )?['’]?\d", after)
        or re.search(r"\d ?(?:[-–—]|to) ?$", before)
    )


def _without_details(entry: str) -> str:
    return re.sub(
        r"(?im)^.*(?:course ?work|courses|(?:school|secondary) certificate).*$", "", entry
    )
