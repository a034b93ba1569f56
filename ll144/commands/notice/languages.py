"""The wording of what candidates read, which may be all that a language's catalog holds."""

from collections.abc import Callable
from pathlib import Path

from babel import Locale, UnknownLocaleError

from ll144.config.method import Method
from ll144.report.catalog import for_candidates, untranslated
from ll144.report.wording import ENGLISH
from ll144.report.words import Words, load_words


def candidate_words(language: str, templates: Path | None) -> Words:
    return load_words(Method(), templates, None, language, for_candidates)


def language_name(code: str, locale: Locale | str = ENGLISH) -> str:
    """What speakers of `locale` call the language."""
    try:
        return Locale.parse(code.replace("-", "_")).get_display_name(locale) or code
    except (UnknownLocaleError, ValueError):
        return code


def base_language(tag: str) -> str:
    """Such as es for es-US. Empty for what is no language's tag."""
    code = tag.replace("_", "-").partition("-")[0].lower()
    return code if code.isascii() and code.isalpha() and len(code) in (2, 3) else ""


def left_in_english(language: str, templates: Path | None, used: Callable[[str], bool]) -> int:
    """How many of the sentences that are `used` the language's catalog does not have yet."""
    if language.lower() == ENGLISH:
        return 0
    return sum(for_candidates(key) and used(key) for key in untranslated(language, templates))
