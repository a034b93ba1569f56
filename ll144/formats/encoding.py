"""Detects a text file's encoding, and converts the text to UTF-8 with LF line endings."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import polars as pl

from ll144.errors import InputError, advice, config_name, quoted
from ll144.formats import bitmaps
from ll144.formats.source import ByteSource
from ll144.progress import report_progress

_CODEC_BY_BOM = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# An accented Latin letter or a typographic sign in UTF-8: in Windows-1252, "Ã©" or "â€™".
_UTF8_LETTER = re.compile(rb"\xc3[\x80-\xbf]|\xe2\x80[\x80-\xbf]")
_DECLARED = re.compile(rb"""(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)


def find_encoding(source: ByteSource, named: str | None) -> str:
    """The codec's name. A byte-order mark outranks the setting, which may be for another file."""
    codec = None if named is None else _codec(source.name, named)
    start = source.start()[:4096]
    for mark, marked in _CODEC_BY_BOM:
        if start.startswith(mark):
            return marked
    even, odd = start[::2].count(0), start[1::2].count(0)
    if codec is not None and codec != "utf-16":
        return codec
    if codec or (max(even, odd) > len(start) / 4 and min(even, odd) < len(start) / 20):
        return "utf-16-be" if even > odd else "utf-16-le"
    if _is_utf8(source):
        return "utf-8"
    # In a mix of the two, one label would be read as two; reading as UTF-8 names the line.
    for block in source.blocks():
        report_progress(f"Opening {source.name}")
        if _UTF8_LETTER.search(block):
            return "utf-8"
    return "cp1252"


def markup_text(source: ByteSource, codec: str) -> str:
    """All of an HTML or XML file. One that is not Unicode may declare its own encoding."""
    if codec == "cp1252" and (declared := _DECLARED.search(source.start()[:4096])):
        with suppress(InputError):
            named = _codec(source.name, declared[1].decode())
            # As browsers do, take Latin-1 for Windows-1252, and doubt a claim to be Unicode.
            codec = codec if named.startswith(("utf", "ascii", "iso8859-1")) else named
    return b"".join(text_blocks(source, codec)).decode()


def encoding_name(codec: str) -> str:
    """A codec's name as users know it: "Windows-1252" for "cp1252"."""
    return re.sub(r"^CP(?=125)", "Windows-", re.sub("-[LB]E$", "", codec.upper()))


def text_blocks(source: ByteSource, codec: str) -> Iterator[bytes]:
    """The text as UTF-8 with no byte-order mark, in which every line ends in a line feed."""
    held, last = b"", b"\n"
    for block in _as_utf8(source, codec):
        # A CR at the end may be half of a CRLF, and Ctrl-Z ends files from old systems.
        block = held + block
        held = block[-1:] if block.endswith((b"\r", b"\x1a")) else b""
        if block := _line_feeds(block[:-1] if held else block):
            last = block[-1:]
            yield block
    if held == b"\r" or last != b"\n":
        yield b"\n"


def _line_feeds(block: bytes) -> bytes:
    if b"\r" not in block:
        return block
    # Removing one byte is many times faster than replacing two.
    returns, feeds = bitmaps.where_equal(np.frombuffer(block, np.uint8), *b"\r\n")
    if not (returns & ~bitmaps.just_before(feeds)).any():
        return block.replace(b"\r", b"")
    return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _as_utf8(source: ByteSource, codec: str) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(codec)()
    try:
        for block in source.blocks():
            if codec == "utf-8":
                block = _whole_characters(block, decoder)
                block = block.replace(codecs.BOM_UTF8, b"") if b"\xef" in block else block
            elif codec != "cp1252" or not block.isascii():
                block = decoder.decode(block).replace("\ufeff", "").encode()
            if b"\0" in block:
                raise _undecodable(source, codec)
            yield block
    except UnicodeError:
        raise _undecodable(source, codec) from None
    if decoder.getstate()[0]:
        raise InputError(
            f"{source.name} is truncated: it ends in the middle of a character. "
            "Download or export it again."
        )


def _whole_characters(block: bytes, decoder: codecs.IncrementalDecoder) -> bytes:
    """What a UTF-8 `decoder` makes of `block`, as UTF-8 again, with no decoding where possible."""
    # After an ASCII byte, no character is left unfinished. polars checks far faster than Python.
    if not decoder.getstate()[0] and block[-1:].isascii():
        with suppress(pl.exceptions.PolarsError):
            if block.isascii() or len(pl.Series([block]).cast(pl.String)):
                return block
    return decoder.decode(block).encode()


def _is_utf8(source: ByteSource) -> bool:
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for block in source.blocks():
            report_progress(f"Opening {source.name}")
            _whole_characters(block, decoder)
    except UnicodeDecodeError:
        return False
    return not decoder.getstate()[0]


def _codec(name: str, named: str) -> str:
    try:
        "a".encode(named)  # refuses codecs such as "hex", which are not for text
        return codecs.lookup(named).name.removesuffix("-sig")
    except (LookupError, ValueError):
        raise InputError(
            f"{name}: "
            + advice(
                terminal=f"encoding = {quoted(named)} under [input] is not a known encoding. Usual "
                'ones are "utf-8", "utf-16", "windows-1252" and "mac-roman".',
                app=f"{quoted(named)} is not a known encoding. Choose another on the Files page.",
            )
        ) from None


def _undecodable(source: ByteSource, codec: str) -> InputError:
    decoder = codecs.getincrementaldecoder(codec)("replace")
    line, after_return, fault = 1, False, None
    for block in source.blocks():
        try:
            text = decoder.decode(block)
        except UnicodeError:
            break
        fault = re.search("[\0\ufffd]", text)
        text = text[: fault.start()] if fault else text
        line += len(re.findall("\r\n?|\n", text)) - (after_return and text.startswith("\n"))
        after_return = text.endswith("\r")
        if fault:
            break
    if fault and fault[0] == "\0":
        return InputError(
            f"{source.name}, line {line:,}: there are zero bytes here, so the file is damaged or "
            "is not a table. Export it again as CSV or as an Excel workbook."
        )
    return InputError(
        f"{source.name}, line {line:,}: this is not {encoding_name(codec)} text. The file is in "
        'another encoding, or in a mix of two. Save it as "CSV UTF-8", or '
        + advice(
            terminal=f'name its encoding in {config_name()} under [input]: encoding = "…"',
            app="choose its encoding on the Files page.",
        )
    )
