"""Normalizes text for output, and detects scripts that the PDF cannot draw."""

import re
import unicodedata

NO_BREAK_SPACE = "\u00a0"
MISSING_MARK = "\ufffd"
"""What a PDF shows for a character that it cannot draw."""

_JOINERS = "\u200c\u200d"
_LINE_BREAK = re.compile("\r\n|[\r\x0b\x0c\x85\u2028\u2029]")
_VARIATION_SELECTOR = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]")
# The scripts of India, Tibet, Myanmar, Cambodia and Mongolia, whose letters join or change places,
# and the vowel signs of Hebrew and Arabic.
_COMPLEX_SCRIPT = re.compile(
    "[\u0590-\u05ff\u064b-\u065f\u0670\u0900-\u0dff\u0f00-\u109f\u1780-\u18af]"
)


def cleaned(text: str) -> str:
    """`text` composed (NFC), with "\\n" for each line break and no other invisible character."""
    if text.isascii() and text.isprintable():
        return text
    if text.isprintable() and not _VARIATION_SELECTOR.search(text):
        return unicodedata.normalize("NFC", text)
    text = _VARIATION_SELECTOR.sub("", _LINE_BREAK.sub("\n", text))
    # Persian, Urdu and the scripts of India are misspelled without their joiners.
    kept = (
        char if char in _JOINERS and needs_shaping(before) else _visible(char)
        for before, char in zip(f" {text}", text, strict=False)
    )
    return unicodedata.normalize("NFC", "".join(kept))


def metadata_text(text: str, limit: int = 4000) -> str:
    """`text` for a bookmark, a description or metadata: one line, within PDF/A's string limit."""
    line = re.sub("[\ud800-\udfff\ufffe\uffff]", "\ufffd", " ".join(cleaned(text).split()))
    return line if len(line) <= limit else line[: limit - 1] + "…"


def needs_shaping(char: str) -> bool:
    """Whether drawing this script letter by letter, left to right, would misspell it."""
    return unicodedata.bidirectional(char) in ("R", "AL") or bool(_COMPLEX_SCRIPT.match(char))


def _visible(char: str) -> str:
    if char == "\n":
        return char
    if char in "\u00a0\u2007\u202f":
        return NO_BREAK_SPACE
    category = unicodedata.category(char)
    if category == "Cf":
        return ""
    return " " if category in ("Cc", "Zs") else char
