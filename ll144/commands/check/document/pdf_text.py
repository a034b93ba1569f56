"""Reads a PDF's pages as lines of phrases, each with its place."""

import io
import logging
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from ll144.commands.check.document.terms import is_figure, names_people, split_run
from ll144.errors import InputError
from ll144.progress import report_progress

MOST_PAGES = 300
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_MARGIN = 0.1
_MOST_NEIGHBORS = 40
_PAGE_NUMBER = re.compile(r"(?i).*\bpage \d+( of \d+)?|[-–\s]*\d{1,3}( ?(/|of) ?\d+)?[-–\s]*")
_SMALLEST_TABLE = 250, 45
"""The width and height, in points, under which a picture holds no table."""


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    page: int | None = None


@dataclass(frozen=True, eq=False)
class Phrase:
    """Words that stand together: a cell's line, or a line of prose."""

    text: str
    left: float
    right: float
    middle: float
    """Its distance from the top of the page."""
    size: float
    bold: bool = False
    words: tuple["Phrase", ...] = ()
    space_end: float = 0
    """Where the space after a word ends, if the PDF has one."""
    page: int | None = None

    def overlap(self, left: float, right: float) -> float:
        """Negative by the distance between them, if they are apart."""
        return min(self.right, right) - max(self.left, left)


Line = list[Phrase]


@dataclass
class PageText:
    number: int | None
    lines: list[Line]
    height: float = 0
    rules: list[Box] = field(default_factory=list)
    """The horizontal ones."""
    pictures: list[Box] = field(default_factory=list)
    is_picture: bool = False
    """Whether one picture covers most of it."""
    furniture: list[Line] = field(default_factory=list)
    """Its running header and footer."""


def text_of(phrases: Iterable[Phrase]) -> str:
    return " ".join(phrase.text for phrase in phrases)


def joined(words: Sequence[Phrase]) -> Phrase:
    first, last = words[0], words[-1]
    bold = all(word.bold for word in words)
    size = max(word.size for word in words)
    return Phrase(text_of(words), first.left, last.right, first.middle, size, bold, tuple(words))


def pdf_pages(name: str, content: bytes) -> list[PageText]:
    import pdfplumber

    # It logs a line for each oddity of a font or a color.
    logging.getLogger("pdfminer").setLevel(logging.CRITICAL)
    pages = []
    try:
        with pdfplumber.open(_unrestricted(content)) as pdf:
            if len(pdf.pages) > MOST_PAGES:
                raise InputError(
                    f"{name} has over {MOST_PAGES} pages, too many for an audit's summary. "
                    "Print the pages with its tables and dates to a new PDF, and use that."
                )
            for page in pdf.pages:
                report_progress(f"Reading page {page.page_number} of {name}")
                pages.append(_page(page))
                page.close()
    except InputError:
        raise
    except Exception as error:  # pdfminer has no one class for a damaged file.
        if re.search("Password|Encryption", repr(error)):
            raise InputError(
                f"{name} is protected by a password. Open it, print it to a new PDF, and use that."
            ) from None
        pages = []
    if not pages:
        raise InputError(f"{name} is a PDF that is truncated or damaged. Download it again.")
    _set_furniture_apart(pages)
    return pages


def _unrestricted(content: bytes) -> io.BytesIO:
    """pdfminer fails on some PDFs that open with no password and only restrict their use."""
    import pypdfium2

    if b"/Encrypt" in content:
        # If it does need a password, or is damaged, pdfminer will say so.
        with suppress(pypdfium2.PdfiumError), pypdfium2.PdfDocument(content) as pdf:
            pdf.save(plain := io.BytesIO(), flags=pypdfium2.raw.FPDF_REMOVE_SECURITY)
            content = plain.getvalue()
    return io.BytesIO(content)


def typed_page(text: str) -> PageText:
    """Text whose columns are lined up with spaces, as if it were set in a typewriter's font."""
    lines = []
    for row, line in enumerate(text.expandtabs().replace("|", " ").splitlines()):
        words = [
            Phrase(word[0], word.start() * 6, word.end() * 6, row * 12, 10)
            for word in re.finditer(r"\S+", line)
        ]
        if words and not re.fullmatch(r"[-=+_:\s]{8,}", line):
            lines.append(_phrases(words, 0.9, []))
    return PageText(None, lines)


def _page(page: Any) -> PageText:
    edges = [_box(edge) for edge in page.edges]
    uprights = [edge for edge in edges if edge.right - edge.left < 1 < edge.bottom - edge.top]
    chars = [char for char in page.chars if _is_level(char)]
    lines = [
        _phrases(words, 0.9 if _is_monospaced(row) else 0.48, uprights)
        for row in _rows(_without_marks(chars))
        if (words := _words(row))
    ]
    pictures = [
        box
        for box in map(_box, page.images)
        if box.right - box.left > _SMALLEST_TABLE[0] and box.bottom - box.top > _SMALLEST_TABLE[1]
    ]
    area = max(((box.right - box.left) * (box.bottom - box.top) for box in pictures), default=0)
    return PageText(
        page.page_number,
        lines,
        max(page.height, 1),
        [edge for edge in edges if edge.bottom - edge.top < 1],
        pictures,
        area > 0.6 * page.width * page.height,
    )


def _box(shape: dict[str, Any]) -> Box:
    return Box(shape["x0"], shape["top"], shape["x1"], shape["bottom"])


def _is_level(char: dict[str, Any]) -> bool:
    """Slanted and upended text is a watermark or a chart's label."""
    across, up = char["matrix"][:2]
    return bool(across > 0 and abs(up) < 0.05 * across and char["size"] > 0)


def _middle(char: dict[str, Any]) -> float:
    return float(char["top"] + char["bottom"]) / 2


def _rows(chars: Iterable[dict[str, Any]]) -> list[list[dict[str, Any]]]:
    """The characters of each line, from the left."""
    rows: list[list[dict[str, Any]]] = []
    for char in sorted(chars, key=_middle):
        first = rows[-1][0] if rows else None
        if first and _middle(char) - _middle(first) < 0.3 * max(char["size"], first["size"]):
            rows[-1].append(char)
        else:
            rows.append([char])
    return [sorted(row, key=lambda char: char["x0"]) for row in rows]


def _without_marks(chars: Sequence[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Leave out raised footnote marks, whose digits would join a figure's, and note each."""
    rows = _rows(chars)
    for at, row in enumerate(rows):
        near = [
            char
            for other in rows[max(at - 1, 0) : at + 3]
            for char in other
            if char["text"].strip()
        ]
        largest = max((char["size"] for char in near), default=0)
        by_end = sorted(enumerate(near), key=lambda one: one[1]["x1"])
        marks: list[dict[str, Any]] = []
        for char in row:
            follows = marks and abs(char["x0"] - marks[-1]["x1"]) < 1
            small = char["size"] < 0.9 * largest
            if small and follows and char["size"] == marks[-1]["size"]:
                marks.append(char)
            elif small and (base := _base_of(char, by_end, largest)):
                marks.append(char)
                base["marked"] = True
            else:
                yield char


def _base_of(
    char: dict[str, Any], by_end: Sequence[tuple[int, dict[str, Any]]], largest: float
) -> dict[str, Any] | None:
    """The first that `char` is a raised mark of, among numbered characters sorted by their ends."""
    at = bisect_left(by_end, char["x0"] - 0.35 * largest, key=lambda one: one[1]["x1"])
    bases = (one for one in by_end[at : at + _MOST_NEIGHBORS] if _is_raised(char, one[1]))
    return min(bases, default=(0, None))[1]


def _is_raised(char: dict[str, Any], base: dict[str, Any]) -> bool:
    size = base["size"]
    return bool(
        char["size"] < 0.9 * size
        and -0.1 * size < char["x0"] - base["x1"] < 0.35 * size
        and 0.15 * size < base["bottom"] - char["bottom"] < 0.8 * size
    )


def _is_monospaced(row: Sequence[dict[str, Any]]) -> bool:
    widths = {round((char["x1"] - char["x0"]) / char["size"], 2) for char in row}
    return len(widths) == 1 and min(widths) > 0.58


def _words(row: Sequence[dict[str, Any]]) -> list[Phrase]:
    runs: list[list[dict[str, Any]]] = [[]]
    for char in row:
        last = runs[-1][-1] if runs[-1] else None
        if not char["text"].strip():
            # A space that a neighboring cell lays over a word does not break it.
            if not last or char["x0"] > last["x1"] - 0.1 * char["size"]:
                runs.append([])
                if last:
                    last["space_end"] = char["x1"]
        elif last and char["text"] == last["text"] and char["x0"] - last["x0"] < 0.1 * char["size"]:
            continue  # Some programs make bold by printing twice.
        elif last and char["x0"] - last["x1"] > 0.17 * char["size"]:
            runs.append([char])
        else:
            runs[-1].append(char)
    return [
        Phrase(
            "".join(char["text"] + "*" * ("marked" in char) for char in run).translate(_LIGATURES),
            run[0]["x0"],
            run[-1]["x1"],
            _middle(run[0]),
            run[0]["size"],
            bool(re.search("(?i)bold|medium|black|heavy", str(run[0]["fontname"]))),
            space_end=run[-1].get("space_end", 0),
        )
        for run in runs
        if run
    ]


def _phrases(words: Sequence[Phrase], widest_space: float, uprights: Sequence[Box]) -> Line:
    middle = words[0].middle
    walls = [edge.left for edge in uprights if edge.top < middle < edge.bottom]
    runs = [[words[0]]]
    for before, word in pairwise(words):
        apart = word.left - before.right > widest_space * min(word.size, before.size)
        # Letters that are set wide have wide spaces too.
        is_spaced = before.space_end - before.right < before.size
        apart &= not (is_spaced and word.left - before.space_end < 0.15 * word.size)
        walled = any(before.right - 0.5 <= wall <= word.left + 0.5 for wall in walls)
        # "1 234" is one number, and "45.2% 0.93" two.
        two = re.search(r"[.%]", before.text) and all(map(_is_number, (before.text, word.text)))
        if apart or walled or two:
            runs.append([])
        runs[-1].append(word)
    if len(runs) <= 3 and len(cells := split_run(text_of(words))) > len(runs):
        label = len(words) - len(cells) + 1
        runs = [list(words[:label]), *([word] for word in words[label:])]
    # A long label may come within a space of its first figure.
    for at, run in enumerate(runs[:-1]):
        is_tight = len(run) > 1 and _is_number(run[-1].text) and _is_number(runs[at + 1][0].text)
        if is_tight and names_people(text_of(run[:-1])):
            runs[at : at + 1] = run[:-1], run[-1:]
            break
    return [joined(run) for run in runs]


def _is_number(text: str) -> bool:
    return text[0].isdigit() and is_figure(text)


def _set_furniture_apart(pages: Sequence[PageText]) -> None:
    """Take out running headers and footers, which would cut a table that runs over a page."""

    def key(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "#", text_of(line)), round(line[0].middle / 4)

    def outer(page: PageText) -> list[Line]:
        return [
            line
            for line in (*page.lines[:2], *page.lines[2:][-2:])
            if not _MARGIN < line[0].middle / page.height < 1 - _MARGIN and len(line) <= 3
        ]

    seen: dict[tuple[str, int], set[int | None]] = defaultdict(set)
    for page in pages:
        for line in outer(page):
            seen[key(line)].add(page.number)
    for page in pages:
        for line in outer(page):
            repeats = len(seen[key(line)]) >= max(2, len(pages) - 1)
            is_row = sum(is_figure(phrase.text) for phrase in line) > 1
            is_edge = not 0.07 < line[0].middle / page.height < 1 - _MARGIN
            if not is_row and ((repeats and is_edge) or _PAGE_NUMBER.fullmatch(text_of(line))):
                page.furniture.append(line)
        page.lines = [line for line in page.lines if line not in page.furniture]
