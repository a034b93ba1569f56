"""Tells whether a column's values look as if they name people, or plainly cannot."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache

from ll144.lexicon import is_only_a_given_name, is_ordinary, is_surname
from ll144.resources import load

_CONTACT = re.compile(
    r"\w@[\w-]+\.\w"  # An email address.
    r"|(?<!\d)(\d{3}-\d\d-|\d{3}\)?[-. ] ?\d{3}[-. ])\d{4}(?!\d)"  # An SSN or a phone number.
    r"|(?i:linkedin\.com/)"
    r"|\b(Mrs?|Ms|Mx|Miss|Dr)\.? [A-Z][a-z]"
)
ROWS_OF_ONE_PERSON, _MANY_VALUES = 4, 15
_NUMBER = re.compile(r"\d{1,3}|(19|20)\d\d")
_LONGEST_SURNAMELESS = 2
"""After a city's name, a word this short is its state."""


@cache
def _list(name: str) -> frozenset[str]:
    return frozenset(_lists()[name].split())


@cache
def _lists() -> dict[str, str]:
    return load("categories", "private_values.toml")


def _words(text: str) -> list[str]:
    """Runs of letters or of digits, in any script, without accents."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W\d_]+|\d+", bare)


def names_someone(text: str) -> bool:
    """Whether `text` holds a common given name, a title such as "Ms.", or contact details."""
    if _CONTACT.search(text):
        return True
    words = ["", *(word.casefold() for word in _words(text)), "", ""]
    for before, word, after, beyond in zip(words, words[1:], words[2:], words[3:], strict=False):
        if before in _list("before_places") or after in _list("after_places"):
            continue
        has_surname = len(after) > _LONGEST_SURNAMELESS and not _is_plain_word(after)
        if word in _list("given_names") or (word in _list("uncertain_names") and has_surname):
            return True
        if has_surname and _is_full_name(word, after) and beyond not in _list("after_places"):
            return True
    return False


def _is_full_name(first: str, last: str) -> bool:
    plain = is_ordinary(last) or last in _list("ends_of_places")
    return is_only_a_given_name(first) and is_surname(last) and not plain


def printable_header(header: str) -> str:
    """`header` as a public file may print it."""
    return "…" if names_someone(header) else header


def _is_of_people(header: str) -> bool:
    words = [word.casefold() for word in _words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header))]
    words = [word for word in words if not word.isdigit()]
    is_name = bool({"name", "names"} & set(words))
    while words and words[-1] in _list("header_endings"):
        words.pop()
    if not words:
        return is_name
    if words[-1] in _list("headers_before_name"):
        return "job" not in words and (is_name or len(words) == 1)
    return words[-1] in _list("headers")


def _is_plain_word(word: str) -> bool:
    return word in _list("plain") or word in _list("answers") or bool(_NUMBER.fullmatch(word))


def look_personal(header: str, values: Iterable[str]) -> bool:
    """A guess, which misses a rare name in a column whose header gives no hint."""
    if _is_of_people(header):
        # "Manager" may head a yes or a no.
        words = (word.casefold() for value in values for word in _words(value))
        return any(word not in _list("answers") and word not in ("0", "1") for word in words)
    return any(map(names_someone, values))


def mostly_rare(sizes: Sequence[int]) -> bool:
    """Whether values with so many rows each are IDs or names, rather than categories."""
    rare = sum(size <= ROWS_OF_ONE_PERSON for size in sizes)
    return rare >= max(_MANY_VALUES, len(sizes) / 2)


def are_plain(values: Iterable[str]) -> bool:
    """Whether every value is such as "Tier 1", "B+" or "New York City"."""
    for words in map(_words, values):
        if " ".join(words).casefold() in _list("plain_alone"):
            continue
        unlisted = [word for word in words if not _is_plain_word(word.casefold())]
        # One letter is a grade, two may be initials, and several numbers a date of birth.
        is_grade = len(unlisted) == 1 and len(unlisted[0]) == 1 and unlisted[0].isascii()
        if (unlisted and not is_grade) or sum(map(str.isdigit, words)) > 2:
            return False
    return True
