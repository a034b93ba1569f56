"""Checks a PDF's pages against the copy of their text in its metadata. Signing may only add."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher

from ll144.commands.verify.findings import VerifyFinding, finding
from ll144.commands.verify.posted_pdf import PostedSummary, normalized_text, without_spaces
from ll144.commands.verify.rows import PERCENT, RATIO, printed_rows

_MIN_SHARED_WORDS = 0.6
"""The share of its words that a page must keep, to count as changed rather than missing."""
_EXCERPT = 90
_NEVER_BROKEN = 12
"""A word of up to this many characters fits any cell."""
_COUNTS = re.compile(r"\d+(?:(?:[.,]\d{3}| \d)\d*)* ?")

FIGURE = re.compile(rf"(?<![^\s(])(?:{RATIO}|{PERCENT})(?=[.,;)]*(?!\S))")
"""A rate or a ratio."""


def match_pages(posted: PostedSummary) -> dict[int, int]:
    """For each page of the PDF that ll144 wrote, its index in the summary."""
    places, at = {}, 0
    for place, original in enumerate(posted.original_pages):
        if (index := _find_page(original, posted.pages, at)) is not None:
            places[index], at = place, index + 1
    return places


def check_text(posted: PostedSummary, places: Mapping[int, int]) -> Iterator[VerifyFinding]:
    """`places` is what `match_pages` gives."""
    name = posted.name
    for place in range(len(posted.original_pages)):
        if place not in places.values():
            yield finding("differs.page_missing", name, page=place + 1)
    added = []
    for index, page in enumerate(posted.pages):
        number = index + 1
        if index in places:
            yield from _changes(posted.original_pages[places[index]], page, name, number)
        elif printed_rows([page]):
            pass  # A page with a table on it is no certificate, and shows up as rows too many.
        elif lines := [x for x in map(normalized_text, page.splitlines()) if FIGURE.search(x)]:
            yield finding("differs.figures_added", name, page=number, found=excerpt(lines[0]))
        elif index < max(places, default=0) and page.strip():
            yield finding("unchecked.page_inserted", name, page=number)
        else:
            added.append(str(number))
        for note in posted.annotations[index]:
            if text := normalized_text(note.text):
                # A signature may show a serial number or a year on a line of its own.
                lines = [] if note.kind == "signature" else note.text.splitlines()
                code = _addition(text, map(normalized_text, lines))
                yield finding(code, name, page=number, found=excerpt(text))
    if added:
        yield finding("note.pages_added", name, pages=", ".join(added))


def appears_in_lines(text: str, lines: Sequence[str]) -> bool:
    """Whether `text` is in `lines`, even if it wraps and other cells' words come between."""
    pieces = [
        piece
        for word in normalized_text(text).split()
        for piece in (word if len(word) > _NEVER_BROKEN else [word])
    ]
    # How many pieces have been found, for each line on which the text may have begun.
    begun: set[int] = set()
    for line in map(without_spaces, lines):
        begun = {end for at in {0, *begun} if (end := _reach(pieces, at, line)) > at}
        if len(pieces) in begun:
            return True
    return not pieces


def _reach(pieces: Sequence[str], start: int, line: str) -> int:
    end = start
    while end < len(pieces) and "".join(pieces[start : end + 1]) in line:
        end += 1
    return end


def _find_page(original: str, pages: Sequence[str], start: int) -> int | None:
    """The page that is `original`, with or without additions, or else the one most like it."""
    whole, words = without_spaces(original), set(normalized_text(original).split())
    later = range(start, len(pages))
    if (same := next((i for i in later if whole in without_spaces(pages[i])), None)) is not None:
        return same
    shared = {index: len(words & set(normalized_text(pages[index]).split())) for index in later}
    best = max(shared, key=shared.__getitem__, default=None)
    return best if best is not None and shared[best] >= _MIN_SHARED_WORDS * len(words) else None


def _changes(original: str, page: str, name: str, number: int) -> Iterator[VerifyFinding]:
    if without_spaces(original) == without_spaces(page):
        return
    then, now = normalized_text(original).split(), normalized_text(page).split()
    for _, start, end, first, last in SequenceMatcher(None, then, now, False).get_opcodes():
        expected, found = " ".join(then[start:end]), " ".join(now[first:last])
        if without_spaces(expected) == without_spaces(found):
            continue
        # What is stamped on a page may be read as running on from its first or last word.
        ahead, behind = found.removesuffix(expected), found.removeprefix(expected)
        if start == 0 and ahead != found and _stay_separate(ahead, expected):
            expected, found = "", ahead
        elif end == len(then) and behind != found and _stay_separate(expected, behind):
            expected, found = "", behind
        if expected:
            code = "differs.text" if found else "differs.text_removed"
        elif start > 0 and end < len(then):
            # Stamps are drawn before or after a page's own text. This is in the midst of it.
            code = "differs.text_inserted"
        else:
            lines = [
                line
                for line in map(normalized_text, page.splitlines())
                if f" {line} " in f" {found} "
            ]
            code = _addition(found, (found, *lines))
        yield finding(code, name, page=number, found=excerpt(found), expected=excerpt(expected))


def _addition(text: str, lines: Iterable[str]) -> str:
    """The key of the finding for `text` that was added in `lines`."""
    has_figures = FIGURE.search(text) or any(map(_COUNTS.fullmatch, lines))
    return "differs.figures_added" if has_figures else "note.text_added"


def _stay_separate(left: str, right: str) -> bool:
    """Whether the two would not run together as one number."""
    return not (left[-1:].isdigit() and right[:1].isdigit())


def excerpt(text: str) -> str:
    return text if len(text) <= _EXCERPT else f"{text[:_EXCERPT]}…"
