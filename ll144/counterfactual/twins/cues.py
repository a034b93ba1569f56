"""Adds a line to a résumé that has nothing to swap, where and how its writer would have."""

import re
from itertools import pairwise

from ll144.counterfactual.twins.catalog import PerturbationCatalog
from ll144.counterfactual.twins.originals import Original
from ll144.counterfactual.twins.places import has_title
from ll144.counterfactual.twins.sections import (
    BULLET,
    RULE,
    ResumeSection,
    header_lines,
    heading,
    lines,
    outline,
)
from ll144.counterfactual.twins.spans import TEXT_FIELD, Edit, line_end, line_start

_CLOSING = ("references", "declaration", "personal")
_SIGN_OFF = re.compile(
    r"(?i)\W*(?:references? .*request|I (?:do )?hereby|page \d|this (?:r[eé]sum[eé]|cv)"
    r"|last (?:updated?|modified|revised|edited)"
    r"|(?:updated|revised|generated)(?: on| in)?:? (?:\w+\.? )?\d"
    r"|copyright|(?<=©)|thank(?:s| you) for|(?:generated|typeset) (?:with|by|on|using|from)"
    r"|(?:download|go back|back to)\b|\d+(?: ?(?:/|of) ?\d+)?\W*$)"
)


def header_line_edits(original: Original, line: str, catalog: PerturbationCatalog) -> list[Edit]:
    """An edit that puts `line` under the contact details, or else under the name."""
    if (field := _document_field(original)) is None:
        return []
    text = original.texts[field]
    header = dict(header_lines(text, catalog))
    marks = [m for m in original.marks if m.field == field and m.end > m.start]
    contacts = [
        start
        for mark in marks
        if mark.kind in ("email", "phone", "place", "street")
        and len(header.get(start := line_start(text, mark.start), "." * 999)) < 200
    ]
    names = [line_start(text, mark.start) for mark in marks if mark.kind == "name"]
    # Details at the foot of the page are passed over for those at its top.
    near = [start for start in contacts if text.count("\n", min(contacts), start) < 8]
    above = max(near) if near else min(names, default=0)
    # A form gives the parts of the name on lines of their own, which stay together.
    parts = [m for m in marks if m.kind == "name" and m.form.lower() in ("{first}", "{last}")]
    split = [
        (line_start(text, one.start), line_start(text, other.start))
        for one, other in pairwise(parts[:2])
        if one.form != other.form and text.count("\n", one.start, other.start) < 5
    ]
    above = next((second for first, second in split if first <= above < second), above)
    # The name may stand below the contact details.
    below = [start for start in names if start in header and start > above]
    if near and below and min(names) == min(below):
        above, near = dict(split).get(min(below), min(below)), []
    end = line_end(text, above)
    if RULE.fullmatch(text[end + 1 : line_end(text, end + 1)]) and not near:
        end = line_end(text, end + 1)
    # It splits neither a list of links nor a name from its job's title.
    linked = {line_start(text, mark.start) for mark in marks if mark.kind == "link"}
    while (next_line := header.get(end + 1)) and len(next_line) < 200:
        titled = not near and len(next_line) < 60 and has_title(next_line, catalog)
        if not titled and end + 1 not in linked and not re.match(r" *\| [^|]*$", next_line):
            break
        end += len(next_line) + 1
    while text[above : above + 1] == text[end + 1 : end + 2] == "|":
        end = line_end(text, end + 1)
    if re.fullmatch(r"\|[^|]+\|[^|]+\|", text[line_start(text, end) : end]) and ": " in line:
        line = "| {} | {} |".format(*line.split(": ", 1))
    # A detail that is nested under its label is no model for a line with a label of its own.
    label = line_start(text, max(0, above - 1))
    above = label if text.startswith(" ", above) and re.match(r"[-+*] ", text[label:]) else above
    opening = BULLET.match(text, above) or re.compile(r"[ \t]*").match(text, above)
    return [_lines_at(field, text, end + 1, f"{opening[0] if opening else ''}{line}\n", "stated")]


def activity_edits(
    original: Original, line: str, title: str, catalog: PerturbationCatalog
) -> list[Edit]:
    """An edit that lists `line` under a heading like `title`, which is added if there is none."""
    if (field := _document_field(original)) is None:
        return []
    text = original.texts[field]
    sections = [section for section in outline(text, catalog) if not section.inline]
    for kind in (heading(title, catalog), "activities"):
        for section in sections:
            content = list(lines(text[section.body : section.end]))
            named = kind in text[section.start : section.body].lower()
            if (section.kind == kind or (named and section.kind == "volunteering")) and content:
                place, first = section.body + content[0][0], content[0][1]
                if _has_entries([one for _, one in content]):
                    # A bare line would pass for part of an entry, so it gets its own heading.
                    taken = "membership" in text[section.start : section.body].lower()
                    if kind == heading(title, catalog):
                        title = "Affiliations" if taken else "Memberships"
                    continue
                spaced = not BULLET.match(first) and "\n\n" in text[place : section.end].strip()
                added = _opening(first) + line + ("\n\n" if spaced else "\n")
                return [Edit(field, place, place, added, "cue")]
    place = _closing_place(text, sections, original.resume.footer_lines)
    model = next((s for s in sections if s.kind in ("education", "experience")), None)
    model = model or next(iter(sections), None)
    if model is None:
        return [_lines_at(field, text, place, f"{title}: {line}\n", "cue")]
    bullets = (found[0] for _, one in lines(text[model.body :]) if (found := BULLET.match(one)))
    added = f"{_heading_like(text, model, title)}{next(bullets, '')}{line}\n"
    if any(text[: section.start].endswith("\n\n") for section in sections):
        added = f"{added}\n" if text[:place].endswith("\n\n") else f"\n{added}"
    return [_lines_at(field, text, place, added, "cue")]


def _has_entries(content: list[str]) -> bool:
    """Whether a section holds entries with titles of their own, and not a plain list."""
    first, *rest = content
    if re.match(r"\s*(?:#|\||\d\d?[.)] |(?:[-*+] +)?(?:\*\*|__))", first):
        return True
    detail = r"\W*(?:\w+\.? )?[\d/]*\d{4}\b"
    dated = rest and re.match(detail, rest[0]) and not re.match(detail, first)
    year = re.search(r"\b(?:19|20)\d\d\b", first)
    return not BULLET.match(first) and bool(dated or year or any(map(BULLET.match, rest)))


def _document_field(original: Original) -> str | None:
    """The field that holds a whole résumé. A record of short fields has no room for a line."""
    whole = (f for f, text in original.texts.items() if f == TEXT_FIELD or text.count("\n") > 1)
    return next(whole, None)


def _lines_at(field: str, text: str, place: int, added: str, kind: str) -> Edit:
    if place >= len(text) and not text.endswith("\n"):
        added = "\n" + added.removesuffix("\n")
    return Edit(field, min(place, len(text)), min(place, len(text)), added, kind)


def _opening(line: str) -> str:
    """The indent and bullet with which `line` begins."""
    return found[0] if (found := BULLET.match(line)) else line[: len(line) - len(line.lstrip())]


def _closing_place(text: str, sections: list[ResumeSection], footer_lines: int) -> int:
    """Where a new last section goes: before references, a declaration and the page's footer."""
    place = len(text) - sum(map(len, text.splitlines(keepends=True)[::-1][:footer_lines]))
    for section in reversed(sections[1:]):
        if section.kind not in _CLOSING:
            break
        place = min(place, section.start)
    # The rule above a framed heading is part of it.
    if place < len(text) and (framed := re.search(rf"(?m)^{RULE.pattern}\n\Z", text[:place])):
        place = framed.start()
    body = sections[-1].body if sections else 0
    # A line or two below a last rule are a footer, whatever they say.
    footer = re.search(rf"\n\n(?={RULE.pattern}(?:\n+.+){{0,2}}\s*\Z)", text[:place])
    if footer and footer.start() > body:
        place = footer.end()
    underlines = {line_start(text, section.body - 1) for section in sections}
    for start, line in reversed(list(lines(text[:place]))[1:]):
        if not _SIGN_OFF.match(line) and (not RULE.fullmatch(line) or start in underlines):
            break
        place = start
    return place


def _heading_like(text: str, model: ResumeSection, title: str) -> str:
    """`title` with the capitals, marks and underline of the heading of `model`."""
    line, _, rule = text[model.start : model.body].rstrip("\n").partition("\n")
    words = re.search(r"(?<![<\w/])[^\W\d_](?:[^<]*[^\W\d_])?", line)
    if words is None:
        return f"{title}\n"
    cased = title.upper() if words[0].isupper() else title.lower() if words[0].islower() else title
    # A number or an icon belongs to the model alone.
    before = re.sub(r"(?:\d+[.)]|[^\x00-\x7f]+) *", "", line[: words.start()])
    if rule and len(rule) == len(line):
        rule = rule[-1] * len(before + cased + line[words.end() :])
    blank = "\n" if text[model.body : model.body + 1] == "\n" else ""
    above = text[: model.start].removesuffix("\n").rpartition("\n")[2]
    before = f"{rule}\n{before}" if rule and above == rule else before
    return f"{before}{cased}{line[words.end() :]}\n{rule and rule + chr(10)}{blank}"
