"""Extracts the text of a résumé file: plain text, Word or PDF, detected by content."""

import io
import logging
import re
import unicodedata
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from ll144.resources import read_text

_MAX_BYTES = 30_000_000
_MAX_CHARACTERS = 100_000
_FEWEST_LETTERS = 20
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u2060\ufeff]")
_LIGATURES = re.compile(r"[\ufb00-\ufb06]")


class UnusableError(Exception):
    """A résumé must be left out; the others go on. The message is the reason's wording key."""


def document_text(path: Path) -> str:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise UnusableError("too_large")
        raw = path.read_bytes()
    except OSError:
        raise UnusableError("unreadable") from None
    if raw.lstrip().startswith(b"%PDF-"):
        text = _pdf_text(raw)
    elif raw.startswith(b"PK\x03\x04"):
        text = _word_text(raw)
    elif raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnusableError("old_word")
    else:
        text = read_text(path)
        if "\x00" in text or re.match(r"(?i)\s*(\{\\rtf|<!doctype|<html|<\?xml)", text):
            raise UnusableError("other_format")
    if len(text) > _MAX_CHARACTERS:
        raise UnusableError("too_large")
    if not (text := normalize_text(text).strip("\n")):
        raise UnusableError("empty")
    return text + "\n"


def normalize_text(text: str) -> str:
    """`text` without the invisible differences that would hide a name from a search."""
    text = _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = re.sub(r"[\u00a0\u2007\u2009\u202f]", " ", _INVISIBLE.sub("", text))
    lines = unicodedata.normalize("NFC", text).encode(errors="replace").decode().splitlines()
    return "\n".join(line.rstrip() for line in lines)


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


def _word_text(raw: bytes) -> str:
    """The text of a .docx file, with headers first and footers last, as a page shows them."""
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            parts = [
                info
                for kind in ("header", "document", "footnotes", "footer")
                for info in sorted(archive.infolist(), key=lambda info: info.filename)
                if re.fullmatch(rf"word/{kind}\d*\.xml", info.filename)
            ]
            if not parts:
                raise UnusableError("other_format")
            if sum(info.file_size for info in parts) > _MAX_BYTES:
                raise UnusableError("too_large")
            texts = ["".join(_runs(ElementTree.fromstring(archive.read(info)))) for info in parts]
    except (zipfile.BadZipFile, zlib.error, ElementTree.ParseError, RuntimeError, EOFError):
        raise UnusableError("damaged") from None
    # First, odd and even pages often have the same header.
    return "".join(dict.fromkeys(text for text in texts if text.strip()))


def _runs(element: ElementTree.Element) -> Iterator[str]:
    tag = _tag(element)
    if tag == "pPr":
        styles = [value for child in element for value in child.attrib.values()]
        if any(_tag(child) == "numPr" for child in element) or "ListBullet" in styles:
            yield "- "
    # Word stores a text box twice, the second time as a fallback for older programs.
    elif tag not in ("Fallback", "del", "moveFrom"):
        if tag == "t":
            yield element.text or ""
        yield {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}.get(tag, "")
        if tag == "txbxContent":
            yield "\n"
        for child in element:
            yield from _runs(child)
        if tag == "p":
            yield "\n"


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]
