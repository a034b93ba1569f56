"""Normalizes and tokenizes users' text, ignoring case, accents, punctuation and encoding damage."""

import re
import unicodedata
from collections.abc import Container
from functools import lru_cache
from typing import Final, Literal

MARKS: Final = frozenset(",/()-")
"""The punctuation that carries meaning. "-" stands for a spaced dash, a colon or an equals sign."""

_LONGEST_WORD: Final = 48

# Normalizing a long run of accents takes quadratic time, so it is done a piece at a time.
_PIECE = re.compile(r"\s|\S{1,256}")
_MOJIBAKE = re.compile("[ÂÃ].|â€.|ï[»¿].")
_LOST_APOSTROPHE = re.compile(r"(?<=n)[?\ufffd]{1,3}(?=t\b)|&#0?39;|&apos;|&#x27;", re.IGNORECASE)
_BOTH_ENDINGS = re.compile(r"(?<=[a-z]{3}[oax])(?:/[aoex]\b|\([aoex]\))+", re.IGNORECASE)
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_DASH = re.compile(r"\s-|-\s|--|!!|\s>\s|[–—:=]")
_BACKSLASH = re.compile(r"(?<=.)\\")  # A leading one stays: \N is a database's null, and N is "no".
_YES_OR_NO = re.compile(r"(?<![a-z])y(?:es)? ?(?:[/_]|or)? ?no?(?![a-z])", re.IGNORECASE)
_TOKEN = re.compile(r"[^\W\d_]+|\d+|[^\s_.\"*?#\-“”]")
_SAME_AS = {"&": "and", "+": "and", "[": "(", "]": ")", "{": "(", "}": ")", "–": "-"}


def fold(text: str) -> str:
    """A key for comparing users' values: normalized, case-folded, with spaces collapsed."""
    if not text.isascii():
        text = _normalized("NFKC", _normalized("NFKC", text).casefold())
    return " ".join(text.casefold().split())


def _normalized(form: Literal["NFKC", "NFKD"], text: str) -> str:
    return "".join(unicodedata.normalize(form, piece) for piece in _PIECE.findall(text))


def plain(text: str) -> str:
    """`text` with its encoding repaired, and with no accents, apostrophes or invisible marks."""
    text = _LOST_APOSTROPHE.sub("", _MOJIBAKE.sub(_repaired, text)).replace("&amp;", "&")
    text = re.sub("['’‘`´ʻʼ\x92]", "", text)
    if not text.isascii():
        text = "".join(
            "-" if char in "‐−" else char
            for char in _normalized("NFKD", text)
            if unicodedata.category(char) not in ("Mn", "Cf")
        )
    return text.strip()


def _repaired(match: re.Match[str]) -> str:
    """Undo the damage of reading UTF-8 as Windows-1252."""
    try:
        raw = b"".join(char.encode("latin-1" if char <= "ÿ" else "cp1252") for char in match[0])
        return raw.decode("utf-8")
    except UnicodeError:
        return match[0]


def tokens(text: str) -> list[str]:
    """The words and `MARKS` of a text, in lower case. Any other symbol stands as a word."""
    text = _DASH.sub(" – ", _CAMEL.sub(" ", _BOTH_ENDINGS.sub("", plain(text))))
    text = _BACKSLASH.sub("/", text)
    return [_SAME_AS.get(token, token) for token in _TOKEN.findall(text.casefold())]


def words(text: str) -> list[str]:
    """The words of a text, in lower case."""
    return [token for token in tokens(text) if token not in MARKS]


def header_words(header: str) -> list[str]:
    """The words of a header. "(Y/N)" is the one word "yn", since a lone "no" negates it."""
    return words(_YES_OR_NO.sub(" yn ", header.replace("#", " number ")))


@lru_cache(maxsize=4096)
def key(text: str) -> str:
    """One key for "Two or More", "two_or_more" and "TwoOrMore". Numbers keep their signs."""
    if any(char.isalpha() for char in text):
        return "".join(words(text))
    return "".join(plain(text).split())


def abbreviates(code: str, word: str) -> bool:
    """Whether `code` is `word` with letters left out after the first, as "blk" is "black"."""
    remaining = iter(word)
    return code[:1] == word[:1] and all(letter in remaining for letter in code)


def split_compound(word: str, known: Container[str]) -> list[str]:
    """Split "applicantgender" into the fewest known words; `[word]` if that cannot be done."""
    if word in known or len(word) > _LONGEST_WORD:
        return [word]
    best: dict[int, list[str]] = {0: []}
    for end in range(1, len(word) + 1):
        ways = [[*way, word[start:end]] for start, way in best.items() if word[start:end] in known]
        if ways:
            best[end] = min(ways, key=len)
    return best.get(len(word), [word])
