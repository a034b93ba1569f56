"""Extracts the text of a résumé file: plain text, Word or PDF, detected by content."""

import html
import io
import logging
import re
import warnings
import zipfile
from pathlib import Path

from ll144.counterfactual.twins.spans import normalize_text
from ll144.counterfactual.twins.word_reading import TooLongError, WordResume, read_word
from ll144.formats.archive import READ_FAULTS
from ll144.resources import read_text

_MAX_BYTES = 30_000_000
_MAX_CHARACTERS = 100_000
_FEWEST_LETTERS = 20
_SHOWN_SETTING = r"(?m)^(?:name|title|author|email|phone): *[\"']?(.*?\w)[\"']?$"
_SETTINGS = re.compile(r"\A\s*(?:\Z|[a-z_][\w-]* ?:(?!//))|^(?:layout|title|permalink):", re.M)
_TARGET = r"(?:\((?:[^()]|\([^()]*\))*\)|\[[^\]\n]*\])"
_EMPTY_LINK = rf"\[[\s*_]*\](?=\(){_TARGET}"
_UNSEEN = re.compile(
    rf"(?is)<!--.*?-->|<(style|script)\b.*?</\1>|\{{[%:][^{{}}]*\}}|!\[[^\]]{{0,1000}}\]{_TARGET}"
    r"|\{\{ *(?:site|page)\.[^{}]*\}\}"
    r"|</?(?:a|b|i|u|p|em|strong|span|div|img|hr|ul|ol|li|h\d|center|font|small|sup|sub|section"
    r"|table|tbody|tr|td|th|link|details|summary|iframe|embed|button|dl|dt|dd|thead)(?:\s[^<>]*)?/?>"
)


class UnusableError(Exception):
    """A résumé must be left out; the others go on. The message is the reason's wording key."""


def document_text(path: Path) -> str:
    return read_document(path)[0]


def read_document(path: Path) -> tuple[str, WordResume | None]:
    """The file's text and, if it is a Word file, its layout."""
    word = None
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise UnusableError("too_large")
        raw = path.read_bytes()
    except OSError:
        raise UnusableError("unreadable") from None
    if raw.lstrip().startswith(b"%PDF-"):
        text = _pdf_text(raw)
    elif raw.startswith(b"PK\x03\x04"):
        word = _word(raw)
        text = word.text
    elif raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnusableError("old_word")
    else:
        text = read_text(path)
        if "\x00" in text or re.match(r"(?i)\s*(\{\\rtf|<!doctype|<html|<\?xml)", text):
            raise UnusableError("other_format")
    if len(text) > _MAX_CHARACTERS:
        raise UnusableError("too_large")
    if not word:
        # Text that was saved from Word may hold the codes of its links.
        text = re.sub(r' ?HYPERLINK "[^"\n]*" ?', "", text)
    if path.suffix.lower() in (".md", ".markdown") and not word:
        text = _as_shown(normalize_text(text))
    if not (text := (text if word else normalize_text(text)).strip("\n")):
        raise UnusableError("empty")
    return text + "\n", word


def _as_shown(markdown: str) -> str:
    """Markdown without what its reader never sees: settings, comments, pictures and HTML tags."""
    markdown = re.sub(r"(?s)\A\s*\+\+\+\n.*?\n\+\+\+\n", "", markdown)
    settings = re.match(r"(?s)\s*---\n(|.*?\n)---(?:\n|$)", markdown)
    # Two rules may also frame the name and the contact details.
    if settings and _SETTINGS.search(settings[1]):
        markdown = markdown[settings.end() :]
        # A site prints some of them above the text, and the name may be nowhere else.
        for value in re.findall(_SHOWN_SETTING, settings[1])[::-1]:
            generic = re.fullmatch(r"(?i)(?:my )?(?:r[eé]sum[eé]|cv|curriculum vitae|about)", value)
            generic = generic or re.fullmatch(r"[a-z ]+ (?:r[eé]sum[eé]|cv)", value)
            shown = re.sub(r"(?i)['’]s (?:r[eé]sum[eé]|cv)$", "", value) in markdown
            markdown = markdown if generic or shown else f"{value}\n{markdown}"
    # An empty tag may be all that keeps a grade apart from a date.
    markdown = re.sub(r"(?<=\S)<(span|div)\b[^<>]*></\1>(?=\w)", "  ", markdown)
    markdown = re.sub(r"(?i)</?br ?/?>\n?", "\n", _UNSEEN.sub("", _unclosed_as_text(markdown)))
    # A link that showed only a picture now shows nothing.
    row = rf"(?m)^(?:[-*+|•· \t]*{_EMPTY_LINK})+[|•· \t]*(?:\n|\Z)"
    markdown = re.sub(rf"{row}(?:\|[-:| ]+(?:\n|\Z)(?!\|))?", "", markdown)
    set_off = rf" {{0,40}}[|•·] *{_EMPTY_LINK}"
    markdown = re.sub(rf"{set_off}(?= *(?:[|•·]|\n))|{_EMPTY_LINK} ?", "", markdown)
    # So does a table that held only such links.
    markdown = re.sub(r"(?m)(?<![^\n]\n)^(?:\|[-:| ]*\n)+(?!\|)", "", markdown)
    markdown = re.sub(r"(?im)^##+ .*\b(?:connect|links|socials?)\b.*\n(?=[-\s]*\Z)", "", markdown)
    markdown = re.sub(r"\\([()|+.~&#-])|\\{1,2}$", r"\1", markdown, flags=re.M)
    markdown = re.sub(r" ?\\hfill(?:\{\})? ?", " | ", markdown)
    return re.sub(r"\n{3,}", "\n\n", normalize_text(html.unescape(markdown)))


def _unclosed_as_text(markdown: str) -> str:
    """Escape each comment or script that is never closed, lest its end be sought over and over."""
    for opening, closing in (("!--", "-->"), ("style", "</style>"), ("script", "</script>")):
        end = max((found.end() for found in re.finditer(closing, markdown, re.I)), default=0)
        markdown = markdown[:end] + re.sub(f"(?i)<(?={opening})", "&lt;", markdown[end:])
    return markdown


def _pdf_text(raw: bytes) -> str:
    from pypdf import PdfReader
    from pypdf.errors import DependencyError, FileNotDecryptedError

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            text = "\n".join(page.extract_text() for page in PdfReader(io.BytesIO(raw)).pages)
    except (FileNotDecryptedError, DependencyError):
        raise UnusableError("password") from None
    except Exception:  # A damaged PDF can raise nearly any error from inside the parser.
        raise UnusableError("damaged") from None
    if sum(map(str.isalpha, text)) < _FEWEST_LETTERS:
        raise UnusableError("scanned")
    return text


def _word(raw: bytes) -> WordResume:
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            parts = [
                info for info in archive.infolist() if info.filename.endswith((".xml", ".rels"))
            ]
            if not any(re.fullmatch(r"word/document\d*\.xml", part.filename) for part in parts):
                raise UnusableError("other_format")
            if sum(part.file_size for part in parts) > _MAX_BYTES:
                raise UnusableError("too_large")
            return read_word({part.filename: archive.read(part) for part in parts})
    except TooLongError:
        raise UnusableError("too_large") from None
    # A fault in the XML is a SyntaxError.
    except (*READ_FAULTS, SyntaxError):
        raise UnusableError("damaged") from None
