"""Checks a PDF's pages against the copy of their text in its metadata. Signing may only add."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from ll144.commands.verify.findings import VerifyFinding, finding
from ll144.commands.verify.posted_pdf import PostedSummary, normalized_text, without_spaces
from ll144.commands.verify.rows import PERCENT, RATIO, printed_rows

_MIN_SHARED_WORDS = 0.6
"""The share of its words that a page must keep, to count as changed rather than missing."""
_EXCERPT = 90
_NEVER_BROKEN = 12
"""A word of up to this many characters fits any cell."""
_FIGURE = re.compile(rf"(?<!\S)(?:{RATIO}|{PERCENT})(?!\S)|^(?:\d+(?:[.,]\d{{3}})* ?)+$")


def check_text(posted: PostedSummary) -> Iterator[VerifyFinding]:
    unmatched, at = set(range(len(posted.pages))), 0
    for number, original in enumerate(posted.original_pages, start=1):
        index = _find_page(original, posted.pages, at)
        if index is None:
            yield finding("differs.page_missing", posted.name, page=number)
            continue
        unmatched.remove(index)
        at = index + 1
        yield from _changes(original, posted.pages[index], posted.name, at)
    # A page with a table on it is no certificate, and shows up as rows too many.
    if added := [str(i + 1) for i in sorted(unmatched) if not printed_rows([posted.pages[i]])]:
        yield finding("note.pages_added", posted.name, pages=", ".join(added))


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
            figures = any(_FIGURE.search(line) for line in (found, *lines))
            code = "differs.figures_added" if figures else "note.text_added"
        yield finding(code, name, page=number, found=_short(found), expected=_short(expected))


def _stay_separate(left: str, right: str) -> bool:
    """Whether the two would not run together as one number."""
    return not (left[-1:].isdigit() and right[:1].isdigit())


def _short(text: str) -> str:
    return text if len(text) <= _EXCERPT else f"{text[:_EXCERPT]}…"
