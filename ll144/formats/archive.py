"""Opens the zip archive of a workbook, and streams its XML parts."""

import re
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from typing import NamedTuple
from xml.parsers import expat

from ll144.errors import InputError, advice
from ll144.formats.limits import MAX_WORKBOOK_BYTES
from ll144.formats.source import ByteSource, damaged_file_error

_CHUNK_BYTES = 1 << 18
RUN_BYTES = 1 << 21
LEAST_RUN_BYTES = 1 << 15
"""Under this, array operations cost more to set up than they save."""
# What zipfile and expat raise on bad bytes, and what a part that breaks its own rules leads to.
READ_FAULTS = (
    zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, OSError, LookupError, ValueError,
    OverflowError, RuntimeError, struct.error,
)  # fmt: skip


class LocalNames(dict[str, str]):
    """A cache of XML names without their prefix: writers differ between <row> and <x:row>."""

    def __missing__(self, tag: str) -> str:
        self[tag] = tag.rpartition(":")[2]
        return self[tag]


class BulkReader(NamedTuple):
    """A faster way to read a run of like elements, such as rows, than an event for each tag."""

    element: str
    take: Callable[[bytes, str], bool]
    """Given UTF-8 and the tags' prefix, reads all of it and returns True, or else none of it."""


@dataclass(frozen=True)
class Archive:
    """An open workbook archive. A part is one of the files inside it."""

    name: str
    zip: zipfile.ZipFile
    parts: dict[str, zipfile.ZipInfo]
    """By name in lower case."""

    def parse(
        self,
        part: str,
        start: Callable[[str, dict[str, str]], None],
        end: Callable[[str], None] | None = None,
        text: Callable[[str], None] | None = None,
        bulk: BulkReader | None = None,
    ) -> Iterator[float]:
        """Feed a part to the handlers, and yield the share that is done after each chunk.

        The pauses keep memory bounded. The handlers do not see what `bulk` takes.
        """
        info = self.parts[part.lower()]
        parser = xml_parser(self.name)
        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler = text
        feeder = _Feeder(parser)
        with self.zip.open(info) as stream:
            chunks = iter(partial(stream.read, RUN_BYTES if bulk else _CHUNK_BYTES), b"")
            for chunk, prefix in _runs(chunks, bulk.element) if bulk else zip(chunks, repeat(None)):
                offered = prefix is not None and len(chunk) >= LEAST_RUN_BYTES and feeder.is_idle
                if not (bulk and offered and bulk.take(chunk, prefix or "")):
                    feeder.feed(chunk)
                yield stream.tell() / max(info.file_size, 1)
        parser.Parse(b"", True)
        yield 1

    def elements(self, part: str) -> list[tuple[str, dict[str, str]]]:
        """A small part's tags and attributes, in order and with no prefixes."""
        found, local = [], LocalNames()

        def start(tag: str, attributes: dict[str, str]) -> None:
            found.append((local[tag], {local[key]: value for key, value in attributes.items()}))

        for _ in self.parse(part, start):
            pass
        return found


class _Feeder:
    """Feeds a parser, and knows when whole elements could be read without it."""

    def __init__(self, parser: expat.XMLParserType) -> None:
        self._parser, self._fed, self._is_utf8, self._in_cdata = parser, 0, True, False
        parser.XmlDeclHandler = self._declared
        parser.StartCdataSectionHandler = parser.EndCdataSectionHandler = self._cdata

    @property
    def is_idle(self) -> bool:
        """Whether it reads UTF-8, and is not in the middle of a tag, a comment or CDATA."""
        return self._is_utf8 and not self._in_cdata and self._parser.CurrentByteIndex == self._fed

    def feed(self, data: bytes) -> None:
        self._parser.Parse(data)
        self._fed += len(data)
        self._is_utf8 &= b"\0" not in data

    def _declared(self, _version: str, encoding: str | None, _standalone: int) -> None:
        self._is_utf8 = (encoding or "utf-8").lower() == "utf-8"

    def _cdata(self) -> None:
        self._in_cdata = not self._in_cdata


def _runs(chunks: Iterable[bytes], element: str) -> Iterator[tuple[bytes, str | None]]:
    """The same bytes, cut after end tags of `element`, each piece with that tag's prefix."""
    end_tag, held = None, b""
    for chunk in chunks:
        held += chunk
        if not end_tag and (end_tag := re.search(rf"</(\w{{1,9}}:)?{element}>".encode(), held)):
            yield held[: end_tag.end()], None
            held = held[end_tag.end() :]
        if end_tag and (at := held.rfind(end_tag[0])) >= 0:
            at += len(end_tag[0])
            yield held[:at], (end_tag[1] or b"").decode()
            held = held[at:]
        else:
            yield held, None
            held = b""
    yield held, None


def xml_parser(name: str, encoding: str | None = None) -> expat.XMLParserType:
    """A parser that refuses a DOCTYPE, and with it every entity, external or not."""

    def refuse_entities(*_: object) -> None:
        raise damaged_file_error(name, "a workbook")

    parser = expat.ParserCreate(encoding)
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = refuse_entities
    return parser


@contextmanager
def open_archive(source: ByteSource) -> Iterator[Archive]:
    """Open a zip archive. Low-level errors in the `with` block become an InputError too."""
    try:
        with source.seekable() as file, zipfile.ZipFile(file) as archive:
            parts = {
                part.filename.replace("\\", "/").lstrip("/").lower(): part
                for part in archive.infolist()
            }
            if any(part.flag_bits & 1 for part in parts.values()):
                raise password_protected(source.name)
            if any(part.compress_type not in (0, 8) for part in parts.values()):
                raise zip_archive(source.name)
            # zipfile never gives more than a part declares, so the declared sizes can be trusted.
            source.check_unpacked(sum(p.file_size for p in parts.values()), MAX_WORKBOOK_BYTES)
            yield Archive(source.name, archive, parts)
    except READ_FAULTS:
        raise damaged_file_error(source.name, "a workbook or zip archive") from None


def password_protected(name: str) -> InputError:
    return InputError(
        f"{name} is protected by a password. Open it, and save a copy with no password."
    )


def zip_archive(name: str) -> InputError:
    return InputError(
        f"{name} is a zip archive. Unpack it, and "
        + advice(
            terminal="name the data file that it holds.",
            app="add the data file that it holds on the Files page.",
        )
    )
