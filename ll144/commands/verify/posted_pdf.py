"""Reads a posted summary PDF: the text of its pages, and the figures in its metadata."""

import json
import logging
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Any, Literal
from xml.etree import ElementTree

from pypdf import PdfReader
from pypdf.errors import DependencyError, FileNotDecryptedError

from ll144.commands.verify.annotations import Annotation, annotations_of, has_scripts
from ll144.errors import InputError
from ll144.render.characters import MISSING_MARK, cleaned, metadata_text
from ll144.render.pdf.metadata import NAMESPACE
from ll144.results.summary import SUMMARY_FORMAT, SUMMARY_VERSION, SummaryRecord

_PACKET = re.compile(rb"<x:xmpmeta\b.*?</x:xmpmeta>", re.DOTALL)
_CREATOR = re.compile(rb"""CreatorTool(>|=["'])ll144[<"']""")

NoRecordReason = Literal["absent", "damaged", "newer"]


@dataclass(frozen=True)
class PostedSummary:
    """What could be read from a summary PDF."""

    name: str
    pages: tuple[str, ...]
    """The text of each page."""
    record: SummaryRecord | None
    no_record_reason: NoRecordReason | None
    """Why there is no record."""
    original_pages: tuple[str, ...]
    """The text of each page as ll144 printed it."""
    language: str
    """As the PDF states it, or empty."""
    is_ours: bool
    """Whether its metadata says that ll144 made it, as that of each kind of document does."""
    annotations: tuple[tuple[Annotation, ...], ...]
    """Those of each page."""
    has_layers: bool
    has_scripts: bool
    content: bytes = field(repr=False)

    @property
    def has_text(self) -> bool:
        return any(page.strip() for page in self.pages)

    def as_printed(self, text: str) -> str:
        """`text` with the mark that ll144 printed for each character that it could not draw."""
        if MISSING_MARK not in (printed := "".join(self.original_pages)):
            return text
        return "".join(
            char if char.isascii() or char.isspace() or char in printed else MISSING_MARK
            for char in cleaned(text)
        )


def normalized_text(text: str) -> str:
    """Normalize `text` to one line, in the form on which the PDF and its readers agree."""
    return unicodedata.normalize("NFKC", metadata_text(text, len(text) + 1))


def without_spaces(text: str) -> str:
    """Normalize `text` and remove its spaces, since PDF readers only guess where they are."""
    return "".join(normalized_text(text).split())


def read_posted(path: Path, name: str = "") -> PostedSummary:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the name.") from None
    return posted_from(content, str(path), name)


def posted_from(content: bytes, path: str, name: str = "") -> PostedSummary:
    """`path` names the file in an error, and `name` in the findings."""
    try:
        with _quiet():
            reader = PdfReader(BytesIO(content))
            pages = tuple(page.extract_text() for page in reader.pages)
            annotations = tuple(map(annotations_of, reader.pages))
            root = reader.root_object
            is_scripted = has_scripts(root, list(reader.pages))
            language = str(root["/Lang"]) if "/Lang" in root else ""
            metadata: Any = root.get("/Metadata")
            current = metadata.get_object().get_data() if metadata else b""
            creator = reader.metadata.creator if reader.metadata else None
    except (FileNotDecryptedError, DependencyError):
        raise InputError(f"{path}: is encrypted. Ask for a copy without a password.") from None
    except Exception:  # A damaged PDF fails in whichever way its parser trips.
        raise InputError(
            f"{path}: is not a PDF, or is damaged or cut short. Download it again."
        ) from None
    # A signer that appends metadata of its own leaves ours in the file, behind it.
    packets = (current, *reversed(_PACKET.findall(content)))
    figures, original = next(filter(None, map(_embedded_data, packets)), (None, ()))
    record, lack = _record(figures)
    is_ours = creator == "ll144" or any(map(_CREATOR.search, packets))
    return PostedSummary(
        *(name or path, pages, record, lack, original, language, is_ours),
        annotations=annotations,
        has_layers="/OCProperties" in root,
        has_scripts=is_scripted,
        content=content,
    )


@contextmanager
def _quiet() -> Iterator[None]:
    """Silence pypdf, which logs each flaw that it works around. That tells a user nothing."""
    logger = logging.getLogger("pypdf")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)


def _embedded_data(packet: bytes) -> tuple[str, tuple[str, ...]] | None:
    """The figures and the pages' text that ll144 embedded in an XMP packet, if it has them."""
    if NAMESPACE.encode() not in packet:
        return None
    try:
        root = ElementTree.fromstring(packet.strip(b"\0 \r\n"))
    except (ElementTree.ParseError, LookupError, ValueError):
        return None
    key = f"{{{NAMESPACE}}}figures"
    pages = tuple(item.text or "" for item in root.iterfind(f".//{{{NAMESPACE}}}pages/*/*"))
    for node in root.iter():
        # XMP lets a program that saves the file turn an element into an attribute.
        if node.tag == key or key in node.attrib:
            return node.attrib.get(key, node.text or ""), pages
    return None


def _record(text: str | None) -> tuple[SummaryRecord | None, NoRecordReason | None]:
    if text is None:
        return None, "absent"
    try:
        content = json.loads(text)
        if content["format"] == SUMMARY_FORMAT and content["version"] > SUMMARY_VERSION:
            return None, "newer"
        return SummaryRecord.model_validate(content), None
    except (ValueError, KeyError, TypeError, RecursionError):
        return None, "damaged"
