"""Makes the edits that open a career gap between two jobs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ll144.counterfactual.twins.catalog import PerturbationCatalog, PerturbationGroup
from ll144.counterfactual.twins.originals import Original
from ll144.counterfactual.twins.periods import (
    UNFINISHED,
    Period,
    entry_at,
    moved_back,
    periods_in,
)
from ll144.counterfactual.twins.sections import BULLET, RULE, lines, section_holding
from ll144.counterfactual.twins.spans import Edit, line_end, line_start

_NUMBERED = re.compile(r"(?m)^([ \t#*]*)(\d\d?)([.)][ \t]+)")
_OPENING = re.compile(r"[ \t]*(?:#+ |[-*+•] )?")


def gap_edits(
    original: Original, side: PerturbationGroup, turn: int, catalog: PerturbationCatalog
) -> list[Edit]:
    """Edits that open a gap between two jobs, by moving all that came before it back."""
    wording = side.terms[turn % len(side.terms)] if side.terms else ""
    if marked := original.marked("career_gap"):
        # With no dates to show it, a gap that is not put in words does not exist.
        line = wording.replace("{when}", f"{side.years} years")
        return [Edit(m.field, m.start, m.end, line, "gap") for m in marked]
    for field, text in original.texts.items():
        periods = [period for period in periods_in(original, catalog) if period.field == field]
        jobs = [period for period in periods if period.kind == "job"]
        if not (resumed := _job_after_break(text, jobs, periods, catalog)):
            continue
        earlier = [job for job in jobs if job.first < resumed.first]
        cut = _start_of_break(resumed, jobs, periods)
        edits = [
            moved_back(date.year, side.years)
            for period in periods
            for date in period.dates
            if period in earlier or (period not in jobs and period.last <= cut)
        ]
        if wording:
            when = f"{cut // 12 - side.years}–{cut // 12}"
            (second,) = _after_the_break(text, resumed, jobs, catalog)
            line = wording.replace("{when}", when)
            edits += _numbered(_break_line(field, text, second, jobs, line, catalog), text)
        return edits
    return []


def _start_of_break(resumed: Period, jobs: Sequence[Period], periods: Sequence[Period]) -> int:
    ended = max(job.last for job in jobs if job.first < resumed.first)
    # Studies that were under way during the earlier jobs are finished before the break.
    schools = (p for p in periods if p.kind == "school" and (p.first < ended or not p.dates[1:]))
    return max([ended, *(one.last for one in schools if one.last <= resumed.first + 6)])


def _numbered(added: Edit, text: str) -> Iterator[Edit]:
    """`added`, which takes its number in a numbered list, where the later entries move down."""
    if not (entry := _NUMBERED.match(text, added.start)):
        yield added
        return
    line = added.after.lstrip(" \t#*").replace("**", "")
    words = line.rstrip("\n")
    if "**" in entry[1]:
        line = line.replace(words, f"{words}**")
    elif text.startswith("**", entry.end()):
        line = line.replace(words, f"**{words}**")
    yield replace(added, after=entry[0] + line)
    number = int(entry[2])
    for found in _NUMBERED.finditer(text, added.start):
        if found[1] == entry[1]:
            if int(found[2]) != number:
                break
            number += 1
            yield Edit(added.field, *found.span(2), str(number), "gap")


def _after_the_break(
    text: str, resumed: Period, jobs: Sequence[Period], catalog: PerturbationCatalog
) -> list[Period]:
    """Each job under the heading of `resumed` that is listed after one across the break."""
    section = section_holding(text, resumed.start, catalog)
    listed = [job for job in jobs if not section or section.start <= job.start < section.end]
    return [
        b for a, b in pairwise(listed) if (a.first < resumed.first) != (b.first < resumed.first)
    ]


def _job_after_break(
    text: str, jobs: Sequence[Period], periods: Sequence[Period], catalog: PerturbationCatalog
) -> Period | None:
    """The latest job that starts after all earlier ones end, outside any studies."""

    def follows(job: Period) -> bool:
        earlier = [other for other in jobs if other.first < job.first]
        # A month's overlap is a handover, and a year alone may mean any of its months.
        return bool(earlier) and all(
            other.last <= job.first + 1
            or (
                other.last // 12 == job.first // 12
                and not (other.dates[-1].exact and job.dates[0].exact)
            )
            for other in earlier
        )

    def studying(job: Period) -> bool:
        # A degree that spans the break would grow longer by it.
        cut = _start_of_break(job, jobs, periods)
        return any(
            p.first < cut < p.last or (p.last <= cut and UNFINISHED.search(entry_at(text, p.start)))
            for p in periods
            if p.kind == "school"
        )

    # Among jobs that are out of order, the break has no one place.
    possible = (
        job
        for job in jobs
        if follows(job) and not studying(job)
        if len(_after_the_break(text, job, jobs, catalog)) == 1
    )
    return max(possible, key=lambda job: job.first, default=None)


def _break_line(
    field: str,
    text: str,
    job: Period,
    jobs: Sequence[Period],
    line: str,
    catalog: PerturbationCatalog,
) -> Edit:
    """An edit that puts `line` above the entry of `job`, whose title may precede its dates."""
    section = section_holding(text, job.start, catalog)
    top = section.body if section else 0
    dated = [line_start(text, one.start) for one in jobs if one.start >= top]
    place = line_start(text, job.start)
    if section and place == dated[0] and not section.inline:
        place, opening = section.start, ""
    else:
        # The first entry shows how many lines stand above the dates.
        above = len(list(lines(text[top : dated[0]]))) if section else 2
        for start, one in list(lines(text[:place]))[::-1][: min(above, 3)]:
            prose = len(one) > 110 or (one.endswith(".") and len(one.split()) > 10)
            if start in dated or prose or one[0].islower() or RULE.fullmatch(one):
                break
            if _indent(one) > _indent(text[line_start(text, job.start) :]):
                break
            if BULLET.match(one) and not BULLET.match(text[top:].lstrip("\n")):
                break
            place = start
            if one.startswith("#") and text[top:].lstrip("\n").startswith(one.split()[0] + " "):
                break
        place = _start_of_entry(text, top, dated, place) if section else place
        found = BULLET.match(text, place) or re.compile(r"#+ |[ \t]*").match(text, place)
        opening = found[0] if found else ""
        if (cells := text[place : line_end(text, place)].count("|") - 1) > 0 and text[place] == "|":
            # Where each job is a table of its own, the break stands between the tables.
            own = re.compile(r".*\n\|[-:| ]+\n").match(text, place)
            line = line if own else f"| {line} " + "| " * (cells - 1) + "|"
        if text.startswith("**", place + len(opening)):
            line = f"**{line}**"
    spacing = "\n\n" if text[:place].endswith("\n\n") else "\n"
    return Edit(field, place, place, opening + line + spacing, "gap")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


def _start_of_entry(text: str, top: int, dated: Sequence[int], place: int) -> int:
    """`place`, or the line above it that opens an entry as the section's first line does."""
    first = _OPENING.match(text[top:].lstrip("\n"))
    if not first or not first[0].strip():
        return place
    previous = max((start for start in dated if start < place), default=place)
    for start, line in reversed(list(lines(text[: line_end(text, place)]))):
        if start <= previous and start != place:
            break
        if (found := _OPENING.match(line)) and found[0] == first[0]:
            return start
    return place
