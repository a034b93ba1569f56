"""Splits legal prose into sentences, and compiles the patterns that are matched against them."""

import re
import unicodedata
from functools import cache
from textwrap import wrap

_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u2060\ufeff"))
_PLAIN = {0x2010: "-", 0x2011: "-"} | {
    code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)
}
_SAME_LETTERS = str.maketrans("ıİſ", "iis")
_LONGEST_SENTENCE = 4_000
"""A longer one is cut up, since the time to read a sentence grows with the square of its length."""
_END = re.compile(r"[.!?][”\"’)]* (?=[“\"(\[]?[A-Z])")
_ABBREVIATION = re.compile(
    r"(?:\b(?:Inc|Corp|Co|Ltd|No|Sec|Art|Admin|seq|etc|vs?|Mr|Ms|Dr)|\.[A-Za-z])$"
)


@cache
def pattern(text: str) -> re.Pattern[str]:
    """Case is ignored, since disclaimers are in capitals. An apostrophe may be curly."""
    return re.compile(text.replace("'", "['’]"), re.IGNORECASE)


def has(text: str, *every: str) -> bool:
    """Whether `text` matches each of the patterns."""
    return all(pattern(words).search(text) for words in every)


def lowered(text: str) -> str:
    """`text` in lower case, with "ı" and the like as the plain letters that `pattern` sees."""
    return text.translate(_SAME_LETTERS).lower()


def one_line(text: str) -> str:
    """`text` with single spaces and plain letters, and nothing that cannot be seen."""
    shown = text.translate(_INVISIBLE | _PLAIN)
    return " ".join("".join(c if c.isprintable() else " " for c in shown).split())


def sentences(text: str) -> list[str]:
    found, start = [], 0
    for end in _END.finditer(text):
        if not _ABBREVIATION.search(text[max(start, end.start() - 8) : end.start()]):
            found.append(text[start : end.end() - 1])
            start = end.end()
    pieces = (
        wrap(one, _LONGEST_SENTENCE, break_on_hyphens=False) for one in (*found, text[start:])
    )
    return [piece for own in pieces for piece in own]
