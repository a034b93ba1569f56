"""Splits a résumé into lines, and finds its headings and sections."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from ll144.counterfactual.twins.catalog import PerturbationCatalog
from ll144.counterfactual.twins.spans import Edit

BULLET = re.compile(r"[ \t]*([-•*+·–▪●◦■❖➢➤✓\uf0a7\uf0b7\uf0d8])[ \t]+")
RULE = re.compile(r"[ \t]*([-=_.~*─━═])\1{2,}[ \t]*")
"""A line that underlines a heading."""
SCHOOLING = re.compile(
    r"(?i:universi|college|school|institut|academy|polytechnic|bachelor|master|diploma|degree"
    r"|graduat|class of|\bc?gpa\b|secondary|\b[bm]\.? ?(?:tech|sc|eng|com)\b|\bph\.? ?d)"
    r"|\b(?:[BMA]\.? ?[ASE]|[BM](?:BA|CA|FA|SN)|J\.?D|GED|[HS]SC|[IN]IT|MIT|NYU|UC[A-Z]{0,2})\b"
)

_HEADER_LINES = 12
_INLINE = re.compile(r"[ \t#*]*([A-Za-z][A-Za-z &]{3,30}?)\**(?: ?:\**|\t|  )\s*(?=\S)")
_RANGE = re.compile(
    r"(?i)\b(?:19|20)\d\d ?(?:[-–—]|to) ?(?:\w+[./ ]+){0,2}(?:(?:19|20)\d\d\b|present|current|now)"
)
_REFEREE = re.compile(r"(?i)(?:\w@\w|\d{3}[ ).-]{0,2}\d{3}[ .-]?\d{3}|\bon request|upon request).*")
_NEVER_WITHIN = ("experience", "education", "volunteering", "personal", "declaration", "references")
_OPEN_ENDED = ("experience", "experiences", "skills", "projects", "activities")


@dataclass(frozen=True)
class ResumeSection:
    """A heading, which begins at `start`, and what is under it, from `body` to `end`."""

    kind: str
    start: int
    body: int
    end: int
    inline: bool = False
    """Whether the heading is a label on the line of its content."""


@dataclass(frozen=True)
class _Style:
    level: int
    """The number of # before a Markdown heading, or 9 for none."""
    capitals: bool
    underlined: bool
    colon: bool

    def outranks(self, other: "_Style") -> bool:
        return (-self.level, self.underlined, self.capitals, not self.colon) > (
            -other.level,
            other.underlined,
            other.capitals,
            not other.colon,
        )


def lines(text: str) -> Iterator[tuple[int, str]]:
    """The offset and text of each line that is not empty."""
    return ((found.start(), found[0]) for found in re.finditer(r".+", text))


def lines_around(text: str, place: int, above: int, below: int) -> list[str]:
    """The line at `place`, cut in two there, with so many lines that are not empty on each side."""
    before, after = re.split(r"\n+", text[:place]), re.split(r"\n+", text[place:])
    return [*before[-above - 1 :], *after[: below + 1]]


def heading(line: str, catalog: PerturbationCatalog) -> str:
    """The kind of section that `line` heads, such as "education"; empty if it is no heading."""
    title = re.sub(
        r"^\W*(?:(?:Section|Part) \w\w?[.:]|(?:\d\d?|[IVX]+|[A-H])[.)]) |</?\w+>|[-=_.]{3,}",
        "",
        line,
    ).strip()
    if re.fullmatch(r"(?:\S {1,3}){4,}\S", title):
        title = re.sub(r"(?<=\S) (?=\S)", "", title)
    words: list[str] = re.findall(r"[^\W\d_]+", title.lower())
    # A heading may be given in a second script too.
    words = [word for word in words if word[0] < "\u0250"]
    if not 0 < len(words) <= 5 or re.search(r"[\d.@|]|:\W*\w", title):
        return ""
    if BULLET.match(line) and not title.isupper():
        return ""
    known, qualifiers = catalog.words["headings"], catalog.words["heading_qualifiers"]
    kind = next((k for k, rule in catalog.sections.items() if re.search(rule, " ".join(words))), "")
    if all(word in known or word in qualifiers for word in words):
        return kind or next((word for word in words if word in known), "")
    # "Nursing Experience" is a heading, but "Board of Education" and "User Experience" are not.
    if len(words) > 4 or "," in title or {"of", "in", "user", "customer"}.intersection(words):
        return ""
    styled = title.isupper() or title.startswith("#") or title.endswith((":", ":-"))
    last = words[-1] in known and (styled or (words[-1] in _OPEN_ENDED and title.istitle()))
    first = words[0] in known and re.search(r" (and|&) ", title, re.I)
    if not first and (not last or kind == "education"):
        return ""
    return kind or next(word for word in words if word in known)


@lru_cache(maxsize=8)
def outline(text: str, catalog: PerturbationCatalog) -> tuple[ResumeSection, ...]:
    """The sections of `text`, in order."""
    sections: list[ResumeSection] = []
    current = _Style(9, False, False, False)
    every = list(lines(text))
    for index, (start, line) in enumerate(every):
        under, following = every[index + 1] if index + 1 < len(every) else (0, "")
        ruled = bool(RULE.fullmatch(following)) and under == start + len(line) + 1
        level = len(line) - len(line.lstrip("#")) or 9
        style = _Style(level, line.isupper(), ruled, line.rstrip("*- ").endswith(":"))
        body = min(len(text), under + len(following) + 1 if ruled else start + len(line) + 1)
        last = sections[-1] if sections else None
        kind, inline = heading(line, catalog), False
        main = kind in _NEVER_WITHIN
        if kind and not main and last and last.kind in ("experience", "education"):
            # "Achievements:" within a job does not end the work history.
            kind = "" if not last.inline and current.outranks(style) else kind
        elif not kind and (label := _INLINE.match(line)):
            kind, inline, body = heading(label[1], catalog), True, start + label.end()
            if kind not in ("experience", "education") and not (last and last.inline):
                kind = ""
        elif not kind and last and style == current and _heads_something(line, style, last.kind):
            kind = "other"
        if kind:
            if last:
                sections[-1] = replace(last, end=start)
            sections.append(ResumeSection(kind, start, body, len(text), inline))
            current = style
    return tuple(_with_resumed_jobs(text, sections))


def _with_resumed_jobs(text: str, sections: Sequence[ResumeSection]) -> Iterator[ResumeSection]:
    """`sections`, in which the jobs that follow one job's own references are work again."""
    working = False
    for section in sections:
        dated = _RANGE.search(text, section.body, section.end)
        if working and section.kind == "references" and dated:
            reached = list(_REFEREE.finditer(text, section.body, section.end))
            # Dates among the referees' details say when they knew the candidate.
            if reached and reached[-1].end() < dated.start():
                start = reached[-1].end() + 1
                yield replace(section, end=start)
                yield ResumeSection("experience", start, start, section.end, inline=True)
                continue
        working = section.kind == "experience"
        yield section


def _heads_something(line: str, style: _Style, after: str) -> bool:
    """Whether a line that looks like the last heading is one too, though its words are unknown."""
    if len(line.split()) > 6 or re.search(r"[\d,|]", line) or SCHOOLING.search(line):
        return False
    # Employers are often in capitals too.
    return style.level < 9 or style.underlined or (style.capitals and after == "education")


def section_holding(text: str, place: int, catalog: PerturbationCatalog) -> ResumeSection | None:
    return next((one for one in outline(text, catalog) if one.start <= place < one.end), None)


def section_at(text: str, place: int, catalog: PerturbationCatalog) -> str:
    """The kind of the section that holds `place`; empty before the first heading."""
    return section.kind if (section := section_holding(text, place, catalog)) else ""


def section_lines(
    text: str, names: Collection[str], catalog: PerturbationCatalog
) -> Iterator[tuple[int, str]]:
    """The lines under the headings called `names`."""
    kinds = {heading(name, catalog) or name for name in names}
    for section in outline(text, catalog):
        if section.kind in kinds:
            begin = section.start if section.inline else section.body
            yield from ((begin + at, line) for at, line in lines(text[begin : section.end]))


def header_lines(text: str, catalog: PerturbationCatalog) -> list[tuple[int, str]]:
    """The lines about the person: those at the top, and under a heading such as "Contact"."""
    sections = outline(text, catalog)
    top = []
    for start, line in list(lines(text[: sections[0].start] if sections else text))[:_HEADER_LINES]:
        # With no heading above it, a job's dates show that the history has begun.
        if re.search(r"(?i)\b(?:19|20)\d\d ?(?:[-–—]|to) ?(?:[a-z]+\.? )?(?:\d{4}\b|pres)", line):
            break
        top.append((start, line))
    return [*top, *list(section_lines(text, ("contact", "personal"), catalog))[: 2 * _HEADER_LINES]]


def emptied_headings(
    text: str, edits: Sequence[Edit], catalog: PerturbationCatalog
) -> Iterator[Edit]:
    """Edits that take out each heading under which `edits` leave nothing."""
    removals = [edit for edit in edits if not edit.after and not edit.form]
    kept = [(at, line) for at, line in lines(text) if not RULE.fullmatch(line)]
    gone = [
        next((e for e in removals if e.start <= at and at + len(line) <= e.end), None)
        for at, line in kept
    ]
    for index, (start, line) in enumerate(kept[:-1]):
        if gone[index] or not (removal := gone[index + 1]):
            continue
        after = next((kept[i][1] for i in range(index + 1, len(kept)) if not gone[i]), "")
        personal = re.fullmatch(r"(?i)\W*person[ae]l \w+\W*", line)
        titled = personal or heading(line, catalog) or line.startswith("##")
        level = len(line) - len(line.lstrip("#"))
        ends = not after or heading(after, catalog) or re.match(rf"#{{1,{level or 1}}} ", after)
        if titled and ends and not (level and after.startswith("#" * (level + 1))):
            yield Edit(removal.field, start, removal.start, "", "private")
