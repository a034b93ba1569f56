"""Splits a résumé into lines, and finds its headings and sections."""

import re
from collections.abc import Collection, Iterator

from ll144.counterfactual.twins.catalog import PerturbationCatalog

BULLET = re.compile(r"[ \t]*([-•*–▪●◦])[ \t]+")


def lines(text: str) -> Iterator[tuple[int, str]]:
    """The offset and text of each line that is not empty."""
    return ((found.start(), found[0]) for found in re.finditer(r".+", text))


def heading(line: str, catalog: PerturbationCatalog) -> str:
    """The word that makes `line` a heading, such as "education"; empty if it is none."""
    words: list[str] = re.findall(r"[^\W\d_]+", line.lower())
    if len(words) > 4 or BULLET.match(line) or re.search(r"[\d,.]|:\s*\w", line):
        return ""
    known = catalog.words["headings"]
    if words and (
        words[-1] in known or (words[0] in known and re.search(r" (and|&) ", line, re.I))
    ):
        return next(word for word in words if word in known)
    return ""


def section_lines(
    text: str, names: Collection[str], catalog: PerturbationCatalog
) -> Iterator[tuple[int, str]]:
    """The lines under the headings called `names`."""
    inside = False
    for start, line in lines(text):
        if word := heading(line, catalog):
            inside = word in names
        elif inside:
            yield start, line
