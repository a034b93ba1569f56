"""Makes the edits that move graduation years back and insert career gaps."""

import re
from collections.abc import Iterator

from ll144.counterfactual.twins.catalog import PerturbationCatalog, PerturbationGroup
from ll144.counterfactual.twins.originals import Original
from ll144.counterfactual.twins.sections import BULLET, heading, lines, section_lines
from ll144.counterfactual.twins.spans import Edit, line_end, line_start

_YEAR = r"(?<![\w$#.,])(?:19[5-9]\d|20[0-4]\d)(?![\w%+]|[.,]\d)"
_MONTH = r"(?:[A-Za-z]{3,9}\.? |\d\d?/)?"
_PERIOD = re.compile(
    rf"({_YEAR}) ?(?:[-–—]|to) ?(?:{_MONTH}({_YEAR})|(?i:present|current|now|today|date)\b)"
)
_DEGREE = re.compile(
    r"\b(?:[BM]\.?(?:A|S|Sc|Eng|BA|FA|SN)\b\.?,? (?:in\b|[A-Z][a-z]+,)|[BM]\.[AS]\.|Ph\.?D|MBA\b"
    r"|(?i:bachelor|master(?:['’]?s| of)|associate(?:['’]s| of)|diploma|graduated|class of))"
)


def graduation_edits(
    original: Original, side: PerturbationGroup, catalog: PerturbationCatalog
) -> Iterator[Edit]:
    """Edits that move each year of schooling back by `side.years`."""
    marked = original.marked("graduation_year")
    for span in marked or _years(original):
        if marked or _is_schooling(original, span, catalog):
            yield from _shift_year_back(original, span, side.years)


def gap_edits(
    original: Original, side: PerturbationGroup, turn: int, catalog: PerturbationCatalog
) -> list[Edit] | None:
    """Edits that open a gap before the latest job; None if no two dated jobs allow one."""
    wording = side.terms[turn % len(side.terms)] if side.terms else ""
    if marked := original.marked("career_gap"):
        # With no dates to show it, a gap that is not put in words does not exist.
        line = wording.replace("{when}", f"{side.years} years")
        return [Edit(m.field, m.start, m.end, line, "gap") for m in marked]
    for field, text in original.texts.items():
        jobs = [
            found
            for found in _PERIOD.finditer(text)
            if not _is_schooling(original, Edit(field, *found.span(), "", ""), catalog)
        ]
        latest = max(jobs, key=lambda job: job[1], default=None)
        earlier = [job for job in jobs if latest and job is not latest and job[1] < latest[1]]
        # A job that runs on through the break would leave no gap.
        if not latest or not earlier or any((job[2] or "9999") > latest[1] for job in earlier):
            continue
        edits = [
            edit
            for span in _years(original)
            if span.field == field and span.after <= latest[1] and span.start != latest.start()
            if not latest.start() <= span.start < latest.end()
            and (
                any(job.start() <= span.start < job.end() for job in earlier)
                or _is_schooling(original, span, catalog)
            )
            for edit in _shift_year_back(original, span, side.years)
        ]
        if wording:
            previous = max(earlier, key=lambda job: job[1])
            place = _entry_start(text, max(previous.start(), latest.start()), jobs, catalog)
            year = int(latest[1])
            line = wording.replace("{when}", f"{year - side.years}–{year}")
            spacing = "\n\n" if text[:place].endswith("\n\n") else "\n"
            edits.append(Edit(field, place, place, line + spacing, "gap"))
        return edits
    return None


def _years(original: Original) -> Iterator[Edit]:
    for field, text in original.texts.items():
        for found in re.finditer(_YEAR, text):
            span = Edit(field, *found.span(), found[0], "year")
            if not any(map(span.overlaps, original.marks)):
                yield span


def _shift_year_back(original: Original, span: Edit, years: int) -> Iterator[Edit]:
    yield Edit(span.field, span.start, span.end, str(int(span.after) - years), "year")
    # The end of "2012–16".
    if short := re.match(r"[-–](\d\d)(?![\d/-])", original.texts[span.field][span.end :]):
        end = int(span.after[:2] + short[1])
        if 0 < end - int(span.after) < 10:
            yield Edit(span.field, span.end + 1, span.end + 3, f"{(end - years) % 100:02}", "year")


def _is_schooling(original: Original, span: Edit, catalog: PerturbationCatalog) -> bool:
    if re.search(r"(?i)grad|educat|degree", span.field):
        return True
    text = original.texts[span.field]
    start = line_start(text, span.start)
    if education := dict(section_lines(text, ("education",), catalog)):
        return start in education
    # Prose may hold a degree and a job in one line, so only the year's own sentence counts.
    opening = re.split(r"(?<=[a-z\d]{2})[.;] ", text[start : span.start])[-1]
    closing = re.split(r"(?<=[a-z\d]{2})[.;] ", text[span.start : line_end(text, span.end)])[0]
    return bool(_DEGREE.search(opening + closing))


def _entry_start(
    text: str, place: int, jobs: list[re.Match[str]], catalog: PerturbationCatalog
) -> int:
    """Where the job whose dates are at `place` begins: its title may stand on the lines above."""
    start = line_start(text, place)
    for above, line in reversed(list(lines(text[:start]))[-2:]):
        dated = any(above <= job.start() < above + len(line) for job in jobs)
        is_prose = BULLET.match(line) or line.endswith(".") or len(line) > 60 or line[0].islower()
        if above + len(line) + 1 != start or dated or is_prose or heading(line, catalog):
            break
        start = above
    return start
