"""Numbers as contracts write them: "thirty (30)", "eighty-five percent", "four-fifths"."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from ll144.warranty.contract.sentences import lowered

_ONES = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_VALUES = {w: n for n, w in enumerate(_ONES)} | {w: 10 * n for n, w in enumerate(_TENS, 2)}
_PARTS = {"third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_PARTS |= {"twentieth": 20, "hundredth": 100}
_GLYPHS = {"⅘": Fraction(4, 5), "¾": Fraction(3, 4), "⅞": Fraction(7, 8), "⅚": Fraction(5, 6)}

_DIGIT = "|".join(_ONES[:10])
_SMALL = rf"(?:(?:{'|'.join(_TENS)})(?:[- ](?:{_DIGIT}))?|{'|'.join(_ONES)})\b"
_WORDS = rf"\b(?:(?:{_DIGIT}|a)[- ](?:hundred|thousand)\b(?:[- ](?:and )?{_SMALL})?|{_SMALL})"
_DIGITS = r"(?<![\d.,])\d{1,3}(?:,\d{3})?(?![.,]?\d)"
COUNT = rf"(?:{_WORDS}(?: ?\(\d{{1,4}}\))?|\[?{_DIGITS}\]?(?: \({_WORDS}\))?)"
"""A whole number, in words, in digits or in both."""

_PERCENT = r"\]?\)? ?(?:%|per ?cent(?:um)?\b|percentage points?)"
_SHARE = re.compile(
    rf"(?P<percent>(?<![\d.,])\d{{1,3}}(?:\.\d{{1,4}})?){_PERCENT}"
    rf"|(?P<spelled>{_WORDS})(?P<half> and (?:a|one)[- ]half)?(?: \(\d+\))?{_PERCENT}"
    r"|(?P<decimal>(?<![\w.,])(?:0[.,]|\.)\d{1,6})(?!\.?\d)"
    rf"|(?:\bzero[- ])?\bpoint(?P<digits>(?:[- ]{_SMALL}){{1,3}})"
    rf"|(?P<over>{_WORDS})[- ](?:one-)?(?P<part>{'|'.join(_PARTS)})s\b"
    r"|(?<![\d/.])(?P<top>\d{1,2})[/⁄](?P<bottom>[1-9]\d?)(?:ths?)?(?![\d/])"
    rf"|(?P<glyph>[{''.join(_GLYPHS)}])",
    re.IGNORECASE,
)


class Share(NamedTuple):
    value: Fraction
    start: int
    end: int


def _spelled(text: str) -> int:
    total = 0
    for word in re.findall("[a-z]+", lowered(text)):
        scale = {"hundred": 100, "thousand": 1000}.get(word)
        total = (total or 1) * scale if scale else total + _VALUES.get(word, 0)
    return total


def counts(text: str) -> list[int]:
    """The values of a match of `COUNT`: two where its words and its digits disagree."""
    found = [_spelled(text)] if re.search("[a-z]", text, re.IGNORECASE) else []
    found += map(int, re.findall(r"\d+", text.replace(",", "")))
    return list(dict.fromkeys(found))


def shares(text: str) -> Iterator[Share]:
    """Each decimal under 1, percentage and fraction in `text`."""
    for match in _SHARE.finditer(text):
        yield Share(_share(match), *match.span())


def _share(match: re.Match[str]) -> Fraction:
    if match["percent"]:
        return Fraction(match["percent"]) / 100
    if match["spelled"]:
        return (_spelled(match["spelled"]) + Fraction(bool(match["half"]), 2)) / 100
    if match["decimal"]:
        return Fraction(match["decimal"].replace(",", "."))
    if match["digits"]:
        parts = re.findall(_SMALL, lowered(match["digits"]))
        return Fraction("0." + "".join(str(_spelled(part)) for part in parts))
    if match["over"]:
        return Fraction(_spelled(match["over"]), _PARTS[lowered(match["part"])])
    if match["top"]:
        return Fraction(int(match["top"]), int(match["bottom"]))
    return _GLYPHS[match["glyph"]]
