"""Says whether a word is ordinary English, a given name or a surname. It may be all three."""

import gzip
import unicodedata
from functools import cache

from ll144.resources import bundled


def unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


def letters(text: str) -> str:
    """The letters of `text` as an email address would spell them: lowercase, without accents."""
    return "".join(filter(str.isalpha, unaccented(text).lower()))


@cache
def _listed(name: str) -> frozenset[str]:
    packed = (bundled("categories") / "lexicon" / f"{name}.txt.gz").read_bytes()
    return frozenset(gzip.decompress(packed).decode().split())


def is_ordinary(word: str) -> bool:
    return all(letters(part) in _listed("words") for part in word.split("-"))


def is_given_name(word: str) -> bool:
    return letters(word.partition("-")[0]) in _listed("given_names")


def is_only_a_given_name(word: str) -> bool:
    """Whether `word` is a given name and no ordinary word: "Laura", but not "Mark"."""
    return is_given_name(word) and not is_ordinary(word)


def is_surname(word: str) -> bool:
    return any(letters(part) in _listed("surnames") for part in word.split("-"))


def is_plain_english(words: str) -> bool:
    """Whether several words are ordinary ones, as in "Data Modeling" or "KPI Development"."""
    first, *rest = words.split()
    if not rest or is_given_name(first) or is_surname(first) or len(first) < 3:
        return False
    acronym = first.isupper() and not rest[-1].isupper() and not is_surname(rest[-1])
    return all(map(is_ordinary, rest)) and (acronym or is_ordinary(first))
