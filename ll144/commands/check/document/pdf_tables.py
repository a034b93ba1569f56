"""Finds a PDF's tables by where their words stand, with or without rules.

Lines with figures make the body, and the figures' places make the columns. Headers are the lines
just above, and labels are whatever stands to the left.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ll144.commands.check.document.model import MINOR, CellRow, Cells, Item, Passage, Picture
from ll144.commands.check.document.pdf_flow import is_data_line, one_page
from ll144.commands.check.document.pdf_labels import label_text, whole_labels
from ll144.commands.check.document.pdf_text import Line, PageText, Phrase, joined, text_of
from ll144.commands.check.document.statements import paired
from ll144.commands.check.document.terms import (
    category_of,
    is_figure,
    is_numeric,
    names_people,
    role_of,
    unmarked,
)
from ll144.commands.check.published.labels import RowLabel, table_named

Span = tuple[float, float]

_CAPTION = re.compile(r"(?i)(table|exhibit|figure) [A-Z]?\d")
_WITHHELD_WORD = re.compile(r"[Nn]ot|Too|few|small|reported|calculated|computed|applicable|shown")
_ONE_TERM = re.compile(r"(?i)(selection|scoring) rate\S*|impact ratio\S*|above median|[#%] of")
_LONGEST_HEADING = 16


def page_items(pages: Sequence[PageText]) -> list[Item]:
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page.lines if len(line) == 1):
        sizes[round(line[0].size, 1)] += len(line[0].text)
    usual = sizes.most_common(1)[0][0] if sizes else 10
    whole = one_page(pages)
    items = _Page(whole, usual).items(whole.lines)
    running = {text_of(line): page.number for page in pages[::-1] for line in page.furniture}
    return [*items, *(Passage(text, page) for text, page in running.items())]


def _is_of_a_cell(phrase: Phrase) -> bool:
    """Whether it is a figure, or a line of the words that stand for one, as "Not / reported"."""
    return is_figure(phrase.text) or bool(_WITHHELD_WORD.fullmatch(unmarked(phrase.text)))


def _stacks(phrases: Sequence[Phrase]) -> list[list[Phrase]]:
    """The phrases that stand under one another, from the left, each stack from the top."""
    stacks: list[list[Phrase]] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.left):
        if stacks and phrase.left < max(other.right for other in stacks[-1]):
            stacks[-1].append(phrase)
        else:
            stacks.append([phrase])
    return [sorted(stack, key=lambda phrase: (phrase.middle, phrase.left)) for stack in stacks]


def _span(stack: Sequence[Phrase]) -> Span:
    return min(phrase.left for phrase in stack), max(phrase.right for phrase in stack)


def _nearest(phrase: Phrase, columns: Sequence[Span]) -> int:
    return max(range(len(columns)), key=lambda at: phrase.overlap(*columns[at]))


def _covered(phrase: Phrase, columns: Sequence[Span]) -> int:
    return sum(phrase.overlap(*column) > 0 for column in columns)


def _figure_columns(lines: Sequence[Line]) -> list[Span]:
    numbers = [phrase for line in lines for phrase in line if is_numeric(phrase.text)]
    spans = [_span(stack) for stack in _stacks(numbers)]
    start = spans[0][0] if spans else 0
    others = [
        phrase
        for line in lines
        for phrase in line
        if is_figure(phrase.text) and not _covered(phrase, spans) and phrase.left >= start
    ]
    return sorted([*spans, *map(_span, _stacks(others))])


@dataclass
class _Page:
    page: PageText
    usual_size: float

    def items(self, lines: Sequence[Line]) -> Iterator[Item]:
        done = 0
        for first, last in self._bodies(lines):
            first = max(first, done)
            body = [line for line in lines[first : last + 1] if is_data_line(line)]
            if not (columns := _figure_columns(body)):
                continue
            start, end = self._extent(lines, done, first, last, columns)
            top = self._header_top(lines, done, start, columns)
            yield from self._prose(lines[done:top])
            yield from self._table(lines[top:start], lines[start:end], columns)
            done = end
        yield from self._prose(lines[done:])
        yield from self._pictures_above(float("inf"))

    def _bodies(self, lines: Sequence[Line]) -> Iterator[tuple[int, int]]:
        """The first and last line of each run of figures that nothing cuts across."""
        run: list[int] = []
        for at, line in enumerate(lines):
            if not is_data_line(line):
                continue
            if run and self._is_cut(lines, run, at):
                yield run[0], run[-1]
                run = []
            run.append(at)
        if run:
            yield run[0], run[-1]

    def _is_cut(self, lines: Sequence[Line], run: Sequence[int], at: int) -> bool:
        numbers = [p for one in run for p in lines[one] if is_numeric(p.text)]
        columns = [_span(stack) for stack in _stacks(numbers)]
        stretch = lines[run[-1] : at + 1]
        size = lines[at][0].size
        if any(b[0].middle - a[0].middle > 4.5 * size for a, b in pairwise(stretch)):
            return True
        between = [phrase for line in stretch[1:-1] for phrase in line]
        if any(phrase.size > 1.15 * size or _CAPTION.match(phrase.text) for phrase in between):
            return True
        zone = (columns[0][0] - 4 * size, columns[-1][1]) if columns else (0, 0)
        headers = [p for p in between if re.match("[A-Z#]", p.text) and role_of(p.text)]
        if any(p.left > zone[0] and p.overlap(*zone) > 0 for p in headers):
            return True
        crossing = [p for p in between if _covered(p, columns) and not _is_of_a_cell(p)]
        if any(role_of(p.text) or len(p.words) > 2 or category_of(p.text) for p in crossing):
            return True
        # Another table's columns would run two of these into one.
        figures = [phrase for phrase in lines[at] if is_numeric(phrase.text)]
        covered = [_covered(phrase, columns) for phrase in figures]
        is_shifted = len(columns) > 1 and covered.count(0) * 2 > len(covered) > 1
        return len(crossing) > 1 or is_shifted or max(covered, default=0) > 1

    def _extent(
        self, lines: Sequence[Line], done: int, first: int, last: int, columns: Sequence[Span]
    ) -> tuple[int, int]:
        """The body with the lines of labels that wrap above its first row and below its last."""
        size = max(phrase.size for phrase in lines[first])

        def belongs(line: Line, beside: Line, leading: float) -> bool:
            return (
                abs(line[0].middle - beside[0].middle) < leading * size
                and abs(line[0].size - size) < 0.12 * size
                and not is_data_line(line)
                and not any(_covered(p, columns) and not _is_of_a_cell(p) for p in line)
                and not re.match(r"[*†‡]|Notes?\b|(Table|Exhibit) \w*\d", line[0].text)
            )

        start, end = first, last + 1
        while start > done and belongs(lines[start - 1], lines[start], 3):
            line = lines[start - 1]
            is_tight = (
                lines[start][0].middle - line[0].middle < 1.35 * size
                and line[0].bold == lines[start][0].bold
            )
            in_header = line[-1].left > columns[0][0] or self._ends_header(lines, start - 1)
            if in_header and not (is_tight and not role_of(line[-1].text)):
                break
            start -= 1
        while end < len(lines) and belongs(lines[end], lines[end - 1], 1.6):
            end += 1
        return start, end

    def _ends_header(self, lines: Sequence[Line], at: int) -> bool:
        """Whether a line at the left is the last of a header's, as "Ethnicity" under "Race/"."""
        close = at > 0 and lines[at][0].middle - lines[at - 1][0].middle < 1.3 * lines[at][0].size
        return close and len(lines[at - 1]) > 1 and not names_people(lines[at][0].text)

    def _header_top(
        self, lines: Sequence[Line], done: int, start: int, columns: Sequence[Span]
    ) -> int:
        top, left = start, min(line[0].left for line in lines[start : start + 3])
        for at in range(start - 1, done - 1, -1):
            line, below = lines[at], lines[at + 1]
            gap, size = (below[0].middle - line[0].middle) / line[0].size, line[0].size
            if gap > (4.5 if top == start else 3) or _CAPTION.match(line[0].text):
                break
            if top < start and size > 1.15 * max(phrase.size for phrase in lines[top]):
                break
            if any(len(p.words) > 14 or re.search(r"[a-z]{4}\.$", p.text) for p in line):
                break
            if line[-1].right < columns[0][0] - 3 * size:
                if gap > 1.6 and top < start:
                    break
            elif len(line) > 1 or _is_header_alone(line[0], columns, left, gap, top == start):
                top = at
            elif _covered(line[0], columns) or (gap > 1.6 and top < start):
                break
        return top

    def _table(
        self, header: Sequence[Line], body: Sequence[Line], columns: Sequence[Span]
    ) -> Iterator[Item]:
        lines = [line for line in body if is_data_line(line)]
        heights = [next(p.middle for p in line if is_figure(p.text)) for line in lines]
        edge = columns[0][0]
        phrases = [phrase for line in body for phrase in line]
        left = [p for p in phrases if p.left < edge and not (is_figure(p.text) and p.right > edge)]
        rest = [p for p in phrases if p not in left and not _covered(p, columns)]
        every = sorted([*columns, *map(_span, _stacks(rest))])
        values = [[""] * len(every) for _ in lines]
        for phrase in (p for p in phrases if p not in left):
            row = values[min(range(len(lines)), key=lambda at: abs(heights[at] - phrase.middle))]
            at = _nearest(phrase, every)
            row[at] = f"{row[at]} {phrase.text}".strip()
        stubs, loose = self._label_columns(left, lines)
        labels = [[""] * len(stubs) for _ in lines]
        banners: dict[int, list[str]] = {}
        for column, stack in enumerate(stubs):
            is_outer = column < len(stubs) - 1
            for text, height, on in whole_labels(
                stack, heights, self.page.rules, is_outer=is_outer
            ):
                near = min(range(len(lines)), key=lambda at: abs(heights[at] - height))
                if on is not None or (
                    is_outer and (heights[0] - stack[0].size < height or names_people(text))
                ):
                    at = near if on is None else on
                    labels[at][column] = f"{labels[at][column]} {text}".strip()
                elif not labels[near][column] and abs(heights[near] - height) < 0.9 * stack[0].size:
                    labels[near][column] = text
                else:
                    banners.setdefault(sum(row < height for row in heights), []).append(text)
        for phrase in loose:
            banners.setdefault(sum(row < phrase.middle for row in heights), []).append(phrase.text)
        spans = [_span(stack) for stack in stubs]
        rows = [
            CellRow(row, lines[0][0].page) for row in _header_rows(header, spans, every, columns)
        ]
        for at, line in enumerate(lines):
            rows += [CellRow((text,), line[0].page) for text in banners.get(at, ())]
            rows.append(CellRow((*labels[at], *values[at]), line[0].page))
        yield Cells(tuple(rows))
        yield from (Passage(text, body[-1][0].page) for text in banners.get(len(lines), ()))

    @staticmethod
    def _label_columns(
        left: Sequence[Phrase], lines: Sequence[Line]
    ) -> tuple[list[list[Phrase]], list[Phrase]]:
        """The columns of labels, and the phrases that run across several."""
        loose = []
        pairs = [
            (one.right, other.left)
            for line in lines
            for one, other in pairwise(line)
            if one in left and other in left
        ]
        across = [p for p in left if any(p.left < a and b < p.right for a, b in pairs)]
        stacks = _stacks([phrase for phrase in left if phrase not in across])
        for phrase in across:
            if any(phrase in line for line in lines) or not stacks:
                stacks = stacks or [[]]
                stacks[-1] = sorted([*stacks[-1], phrase], key=lambda one: one.middle)
            else:
                loose.append(phrase)
        return stacks, loose

    def _prose(self, lines: Sequence[Line]) -> Iterator[Item]:
        paragraphs: list[list[Line]] = []
        for line in lines:
            if paragraphs and self._continues(paragraphs[-1][-1], line):
                paragraphs[-1].append(line)
            else:
                paragraphs.append([line])
        for upper, lower in pairwise(lines):
            for text in paired([p.text for p in upper], [p.text for p in lower]):
                yield Passage(text, upper[0].page)
        for paragraph in paragraphs:
            first = paragraph[0][0]
            text = re.sub(r"(?<=\w-)\n", "", "\n".join(map(text_of, paragraph))).replace("\n", " ")
            level = None
            if len(text.split()) <= _LONGEST_HEADING and len(paragraph[0]) <= 2:
                # The font that stands in for another script, or for a symbol, may have no bold.
                latin = (word for word in first.words if re.match("[A-Za-z]", word.text))
                bold = first.bold or (not first.text[0].isascii() and next(latin, first).bold)
                # Where small notes outweigh the prose, the prose is larger than what is usual.
                is_sentence = text.endswith(".") and len(text.split()) > 7
                if bold or first.size > (1.3 if is_sentence else 1.08) * self.usual_size:
                    level = -round(first.size) - 0.5 * bold
                elif not re.search(r"[.!?]$|^[*†‡•]", text):
                    level = MINOR
            yield from self._pictures_above(first.middle)
            yield Passage(text, first.page, level)

    def _pictures_above(self, height: float) -> Iterator[Picture]:
        for box in [box for box in self.page.pictures if box.bottom < height]:
            self.page.pictures.remove(box)
            yield Picture(box.page)

    @staticmethod
    def _continues(above: Line, line: Line) -> bool:
        last, first = above[-1], line[0]
        is_alike = abs(last.size - first.size) < 0.3 and last.bold == first.bold
        is_near = first.middle - last.middle < 1.75 * first.size
        is_full = last.right - above[0].left > 18 * last.size or first.text[0].islower()
        is_new = len(line) == 2 or _CAPTION.match(first.text)
        return is_alike and is_near and is_full and not is_new


def _is_header_alone(
    phrase: Phrase, columns: Sequence[Span], left: float, gap: float, is_last: bool
) -> bool:
    """Whether a line of one phrase is of the header, and not a caption."""
    if phrase.left < left + 4 * phrase.size:
        return is_last and _is_run_of_headers(phrase)
    if re.search(r"\bby\b", phrase.text) or table_named(phrase.text):
        return False
    has_role = any(role_of(word.text) for word in phrase.words)
    is_end = len(phrase.words) < 3 and (has_role or _covered(phrase, columns) < 2)
    return gap < 1.6 or is_end or (is_last and has_role)


def _is_run_of_headers(phrase: Phrase) -> bool:
    """Whether a line holds a table's headers with single spaces between them."""
    roles = {role_of(word.text) for word in phrase.words} - {None}
    return len(roles) > 2 and len(phrase.words) < 14 and not re.search(r"\b(by|and)\b", phrase.text)


def _header_rows(
    header: Sequence[Line], stubs: Sequence[Span], every: Sequence[Span], figures: Sequence[Span]
) -> list[tuple[str, ...]]:
    """A row of the columns' own headers, under a row of those that span columns, if any do."""
    if not header:
        return []
    columns = [*stubs, *every]
    own = [at for at, column in enumerate(columns) if column in figures]
    for depth in range(len(header) - 1, 0, -1):
        leaves = _texts(header[depth:], columns)
        meanings = [role_of(leaves[at]) or category_of(leaves[at]) for at in own]
        meanings = [one for one in meanings if one != RowLabel(total=True)]
        repeats = max(Counter(filter(None, meanings)).values(), default=0)
        start = stubs[-1][1] if stubs else 0
        upper = [[p for p in line if p.left + p.right > 2 * start] for line in header[:depth]]
        groups = _stacks([phrase for line in upper for phrase in line])
        is_wrap = any(len(line) > 1 and len({p.text for p in line}) == 1 for line in upper[-1:])
        is_whole = all(leaves[at] for at in own)
        if 1 < len(groups) <= repeats + (len(own) % max(repeats, 1) > 0) and is_whole:
            if is_wrap or not (repeats > 1 and len({text_of(group) for group in groups}) > 1):
                continue
            above = [""] * len(columns)
            for group in groups:
                centre = sum(_span(group)) / 2
                above[min(own, key=lambda at: abs(sum(columns[at]) / 2 - centre))] = text_of(group)
            corner = _texts(header, columns)[: len(stubs)]
            return [tuple(above), (*corner, *leaves[len(stubs) :])]
    return [tuple(_texts(header, columns))]


def _texts(lines: Sequence[Line], columns: Sequence[Span]) -> list[str]:
    """The text over each column."""
    phrases = [part for line in lines for phrase in line for part in _parted(phrase, columns)]
    stacks = _stacks(phrases)
    texts = [""] * len(columns)
    # Headers may be set left over figures that are set right, so their order outranks their place.
    if len(stacks) == len(columns) and all(
        _span(stack)[0] < after[0] and _span(later)[1] > before[1]
        for (stack, later), (before, after) in zip(pairwise(stacks), pairwise(columns), strict=True)
    ):
        return [_unwrapped(stack) for stack in stacks]
    placed: list[list[Phrase]] = [[] for _ in columns]
    lean = _lean(stacks, columns)
    for stack in stacks:
        left, right = _span(stack)
        if sum(min(right, b) > max(left, a) for a, b in columns) > 1:
            for phrase in stack:
                placed[_nearest(phrase, columns)].append(phrase)
        elif (at := _column_under(left, right, columns, lean)) is not None:
            placed[at] += stack
    for at, stack in enumerate(placed):
        texts[at] = _unwrapped(sorted(stack, key=lambda one: (round(one.middle), one.left)))
    return texts


def _lean(stacks: Sequence[Sequence[Phrase]], columns: Sequence[Span]) -> int:
    """1 if the headers mostly stand clear to the left of their columns, -1 if to the right."""
    spans = [_span(stack) for stack in stacks]
    clear = sum(all(min(r, b) <= max(x, a) for a, b in columns) for x, r in spans)
    if clear * 2 < len(spans):
        return 0
    return 1 if spans[-1][0] < columns[-1][0] else -1


def _column_under(left: float, right: float, columns: Sequence[Span], lean: int) -> int | None:
    overlaps = [min(right, b) - max(left, a) for a, b in columns]
    best = overlaps.index(max(overlaps))
    if overlaps[best] > 0:
        return best
    if lean:
        order = range(len(columns))[::lean]
        return next((at for at in order if (columns[at][0] - left) * lean > 0), None)
    # It heads a column of drawings or of blanks.
    return best if overlaps[best] > -8 else None


def _unwrapped(stack: Sequence[Phrase]) -> str:
    return re.sub(r"(?<=\w[-/]) ", "", label_text(stack))


def _parted(phrase: Phrase, columns: Sequence[Span]) -> list[Phrase]:
    """Headers that stand so close that they were taken for one phrase, each on its own."""
    if _covered(phrase, columns) < 2:
        return [phrase]
    terms = [[phrase.words[0]]]
    for before, word in pairwise(phrase.words):
        if not _ONE_TERM.fullmatch(f"{before.text} {word.text}"):
            terms.append([])
        terms[-1].append(word)
    words: dict[int, list[Phrase]] = {}
    for term in terms:
        words.setdefault(_nearest(joined(term), columns), []).extend(term)
    return [joined(run) for run in words.values()]
