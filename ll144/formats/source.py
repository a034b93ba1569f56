"""Opens a file or standard input as bytes, hashes them as given, and decompresses gzip."""

import gzip
import hashlib
import io
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from ll144.errors import InputError, advice, did_you_mean
from ll144.formats import limits
from ll144.formats.cache import NO_CACHE, FileCache, file_cache, hash_file

BLOCK_BYTES = 1 << 23


@dataclass(frozen=True)
class ByteSource:
    """Bytes that can be read more than once."""

    name: str
    sha256: str
    size: int
    gzipped: bool
    """Whether the bytes are compressed with gzip."""
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    """Opens the bytes as given, still compressed."""
    zip_size: int | None = None
    """The size of the zip archive that holds these bytes, if one does."""
    cache: FileCache = NO_CACHE

    @property
    def is_packed(self) -> bool:
        return self.gzipped or self.zip_size is not None

    def blocks(self) -> Iterator[bytes]:
        """The decompressed content, a block at a time."""
        unpacked = 0
        try:
            with self.open() as file:
                stream = gzip.GzipFile(fileobj=file) if self.gzipped else file
                while block := stream.read(BLOCK_BYTES):
                    unpacked += len(block)
                    if self.gzipped:
                        self.check_unpacked(unpacked, limits.MAX_GZIP_BYTES)
                    yield block
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise damaged_file_error(self.name, "a gzip file") from None
        except OSError as error:
            raise _unreadable(self.name, error) from None
        if not self.gzipped and unpacked != self.size:
            raise InputError(
                f"{self.name} changed while it was being read. "
                + advice(terminal="Run again.", app="Try again.")
            )

    def start(self) -> bytes:
        """The first block of the decompressed content."""
        return next(self.blocks(), b"")

    def seekable(self) -> AbstractContextManager[IO[bytes]]:
        """The decompressed content, for formats that need random access."""
        return io.BytesIO(b"".join(self.blocks())) if self.is_packed else self.open()

    def check_unpacked(self, size: int, limit: int) -> None:
        """Refuse a decompressed `size` that is over `limit` or out of proportion to the file."""
        given = self.zip_size or self.size
        by_ratio = max(limits.PACKING_RATIO_FROM_BYTES, limits.MAX_PACKING_RATIO * given)
        allowed = min(limit, by_ratio)
        if size > allowed:
            raise InputError(
                f"{self.name} unpacks to more than {allowed // 1_000_000:,} MB, which is the limit "
                "for a file of its size. If it is a real export, give it as a plain CSV file."
            )


def from_path(path: Path) -> ByteSource:
    # A name may hold bytes that are no text, as when a zip from Windows is unpacked on Linux.
    name = (path.name or str(path)).encode(errors="replace").decode()
    try:
        if path.is_dir():
            raise InputError(
                f"{name} is a folder, not a file. "
                + advice(
                    terminal="Name the data file inside it.",
                    app="Remove it on the Files page, and add the data file inside it.",
                )
            )
        if not path.is_file():
            return from_bytes(name, path.read_bytes())  # a pipe can be read only once
        with path.open("rb") as file:
            packed = is_gzip(file.read(2))
        digest, size = hash_file(path)
        # A cached table may be read after the working folder has changed.
        whole, cache = path.absolute(), file_cache(path, digest)
        return ByteSource(name, digest, size, packed, lambda: whole.open("rb"), cache=cache)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise InputError(f"{name}: there is no such file{_missing_file_hint(path)}") from None
    except OSError as error:
        raise _unreadable(name, error) from None


def from_standard_input() -> ByteSource:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError('"-" means standard input, but nothing is piped in. Name a file.')
    return from_bytes("standard input", sys.stdin.buffer.read())


def from_bytes(name: str, data: bytes) -> ByteSource:
    digest = hashlib.sha256(data).hexdigest()
    return ByteSource(name, digest, len(data), is_gzip(data), lambda: io.BytesIO(data))


def damaged_file_error(name: str, kind: str) -> InputError:
    return InputError(
        f"{name} is {kind} that is truncated or damaged. Download or export it again."
    )


def is_gzip(start: bytes) -> bool:
    return start.startswith(b"\x1f\x8b")


def _missing_file_hint(path: Path) -> str:
    try:
        near = did_you_mean(path.name, (other.name for other in path.parent.iterdir()))
    except (OSError, ValueError):
        return f", nor a folder {path.parent}. " + advice(
            terminal="Check the path.", app="Remove it on the Files page, and add it again."
        )
    return advice(
        terminal=f" in {path.parent.absolute()}.{near or ' Check the name.'}",
        app=" in the audit's folder. Remove it on the Files page, and add it again.",
    )


def _unreadable(name: str, error: OSError) -> InputError:
    return InputError(
        f"{name} cannot be read: {error.strerror or error}. "
        "Close it in any other program, and check that you may read it."
    )
