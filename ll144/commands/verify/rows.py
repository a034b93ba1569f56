"""Finds the rows of impact tables in a PDF's text, by the pattern of their figures.

No word is looked for, so any wording in any language reads alike.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations

from ll144.commands.verify.posted_pdf import normalized_text
from ll144.report.figures import NO_FIGURE

RATIO = r"\d{1,9}[.,]\d{2,20}"
PERCENT = r"\d{1,3}[.,]\d{1,20} ?%"
_COUNT = r"\d{1,12}(?:[.,'’ ]\d{3}){0,3}"
ROW = re.compile(
    rf"(?<!\S)(?P<counts>(?:0 )?0 {NO_FIGURE}|{_COUNT} {_COUNT})\s(?P<rate>{PERCENT}|{NO_FIGURE})"
    rf"\s(?P<impact_ratio>{RATIO}|{NO_FIGURE})(?:\s(?P<ratio_to_large>{RATIO}|{NO_FIGURE}))?"
    rf"\s(?:(?P<ci_low>{RATIO})–(?P<ci_high>{RATIO})|{NO_FIGURE})(?!\S)"
)
_AXIS = re.compile(r"(?<!\S)0[.,][04](?: [01][.,]\d+){1,3}(?!\S)")
_SLACK = Fraction(1, 10**9)

FIGURES = ("rate", "impact_ratio", "ratio_to_large", "ci_low", "ci_high")


@dataclass(frozen=True)
class PrintedRow:
    """One row of an impact table as it is printed, with the text around it."""

    page: int
    before: str
    """The text since the row before, which ends with this row's category."""
    after: str
    """The text up to the next row's figures, which starts with this row's reading."""
    applicants: int
    selected: int
    figures: dict[str, str]
    """By their names in `FIGURES`, as printed."""
    counts: str
    """All the numbers before the rate, as printed."""

    def split_at(self, applicants: int) -> "PrintedRow":
        """The row as it reads if one way of parting its `counts` gives `applicants`.

        Only the rate tells a number before them from their thousands, and a rate of 0 cannot.
        """
        own_lead = _counts(self.counts, self.figures["rate"])[0]
        for lead, people, selected in _ways(self.counts):
            if people == applicants and people != self.applicants and selected == self.selected:
                before = self.before.removesuffix(own_lead) + lead
                return replace(self, before=before, applicants=people)
        return self

    @property
    def starts_table(self) -> bool:
        """Whether a table's header is above it, which is recognized by its axis ticks."""
        return bool(_AXIS.search(self.before))


def printed_rows(pages: Sequence[str]) -> list[PrintedRow]:
    texts = ["".join(f"{normalized_text(line)}\n" for line in page.splitlines()) for page in pages]
    text, starts = "".join(texts), [0]
    for page in texts:
        starts.append(starts[-1] + len(page))
    matches = list(ROW.finditer(text))
    ends = [0, *(match.end() for match in matches)]
    nexts = [*(match.start() for match in matches[1:]), len(text)]
    rows = []
    for match, previous, following in zip(matches, ends, nexts, strict=False):
        lead, applicants, selected = _counts(match["counts"], match["rate"])
        rows.append(
            PrintedRow(
                page=sum(start <= match.start() for start in starts),
                before=text[previous : match.start()] + lead,
                after=text[match.end() : following],
                applicants=applicants,
                selected=selected,
                figures={name: match[name] or NO_FIGURE for name in FIGURES},
                counts=match["counts"],
            )
        )
    return rows


def matches_printed(printed: str, value: float | None, threshold: float | None = None) -> bool:
    """Whether `printed` is `value` rounded, and on the same side of the threshold."""
    if printed == NO_FIGURE or value is None:
        return printed == NO_FIGURE and value is None
    whole, decimals = re.findall(r"\d+", printed)
    unit = Fraction(1, 10 ** (len(decimals) + 2 * ("%" in printed)))
    shown = int(whole + decimals) * unit
    if threshold is not None and (float(shown) < threshold) != (value < threshold):
        return False
    return abs(shown - Fraction(value)) <= unit / 2 + _SLACK


def numbers_in(text: str) -> Iterator[int]:
    """Every whole number that `text` could hold, whatever the thousands separator."""
    for match in re.finditer(r"(?<!\d)(?=(\d{1,12}(?:[.,'’\s]\d{3}(?!\d)){0,3}))", text):
        groups = re.findall(r"\d+", match[1])
        yield from (int("".join(groups[:end])) for end in range(1, len(groups) + 1))


def _counts(text: str, rate: str) -> tuple[str, int, int]:
    """The end of the category's name, if that is a number, and the two counts.

    Where a space also separates thousands, only the rate tells where each of them ends.
    """
    counts = _ways(text)
    return next(
        ((lead, n, k) for lead, n, k in counts if n and matches_printed(rate, k / n)), counts[-1]
    )


def _ways(text: str) -> list[tuple[str, int, int]]:
    parts = text.split(" ")
    ways = [
        (" ".join(parts[:start]), " ".join(parts[start:at]), " ".join(parts[at:]))
        for start, at in combinations(range(len(parts)), 2)
    ]
    return [
        (lead, _whole(first), _whole(second))
        for lead, first, second in ways
        if re.fullmatch(_COUNT, first) and re.fullmatch(f"{_COUNT}|{NO_FIGURE}", second)
    ]


def _whole(text: str) -> int:
    return int(re.sub(r"\D", "", text) or 0)
