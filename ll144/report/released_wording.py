"""Recognizes the sentences of earlier releases, which users' own wording files may still hold."""

import hashlib
from functools import cache

from ll144.resources import load

FIRST_RELEASE = "0.1.0"
_RESPELLED = "0.1.0 in American spelling"


def digest(sentence: str) -> str:
    return hashlib.sha256(sentence.encode()).hexdigest()[:10]


@cache
def releases() -> dict[str, dict[str, str]]:
    """For each release, the digest of each sentence that was new or changed in it, by its key."""
    return load("report_templates", "released_wording.toml")


def had_key(key: str) -> bool:
    return any(key in sentences for sentences in releases().values())


def was_released(key: str, sentence: str) -> bool:
    """Whether `sentence` is ll144's own, from some release, and so not a user's."""
    return any(sentences.get(key) == digest(sentence) for sentences in releases().values())


def is_respelling(key: str, sentence: str) -> bool:
    """Whether `sentence` differs from the first release's only in its spelling."""
    return releases()[_RESPELLED].get(key) == digest(sentence)
