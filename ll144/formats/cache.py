"""Keeps what was parsed from files, for a process that reads the same ones again and again.

Each reader stores its costly steps under the file's hash and the arguments of the step, so
nothing has to be told that a file or a setting has changed.
"""

import hashlib
import os
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, fields, is_dataclass, replace
from itertools import chain, islice
from pathlib import Path
from sys import getsizeof
from threading import RLock
from typing import Any, NamedTuple, TypeVar

import polars as pl

from ll144.errors import config_name, in_app
from ll144.formats.model import Batch, LoadedBatch, RawTable, ReadOptions
from ll144.progress import report_progress

Value = TypeVar("Value")

MAX_BYTES = 150 << 20
_ENTRY_BYTES = 2_000
"""Roughly what a key and its bookkeeping take."""
_HASH_BLOCK_BYTES = 1 << 20
_MOST_MALFORMED_ROWS = 1_000
_TIMESTAMP_STEP_NS = 3_000_000_000
"""Above the coarsest step of a file system's clock. Two writes within one step look alike."""

_current: ContextVar["TableCache | None"] = ContextVar("table_cache", default=None)


class FileHash(NamedTuple):
    sha256: str
    size: int


@dataclass
class _Entry:
    value: Any
    size: int
    run: int
    """The last run that used it."""


class TableCache:
    """Parsed files, up to `max_bytes` in all. Threads may share one.

    What a run has used is not dropped to make room in that run. Otherwise, files that do not all
    fit would push each other out in turn, and none would ever be found.
    """

    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        self.max_bytes = max_bytes
        self._entries = OrderedDict[Hashable, _Entry]()
        self._held = self._run = 0
        self._lock = RLock()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """One run, in which this thread reads files through the cache."""
        with self._lock:
            self._run += 1
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    @property
    def held_bytes(self) -> int:
        return self._held

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self._held = 0

    def get(self, key: Hashable) -> Any:
        """The value under `key`, or None."""
        with self._lock:
            if (entry := self._entries.get(key)) is None:
                return None
            self._entries.move_to_end(key)
            entry.run = self._run
            return entry.value

    def put(self, key: Hashable, value: object) -> None:
        """Keep `value`, if there is room."""
        size = _ENTRY_BYTES + memory_size(value)
        with self._lock:
            self._drop(key)
            if self.make_room(size):
                self._entries[key] = _Entry(value, size, self._run)
                self._held += size

    def make_room(self, size: int) -> bool:
        """Drop the longest unused values until `size` bytes fit. False if they cannot."""
        with self._lock:
            if self._held + size <= self.max_bytes:
                return True
            in_use = sum(one.size for one in self._entries.values() if one.run == self._run)
            if in_use + size > self.max_bytes:
                return False
            while self._held + size > self.max_bytes:
                self._drop(next(iter(self._entries)))
            return True

    def drop_unused(self) -> None:
        """Drop all that this run has not used."""
        with self._lock:
            for key in [key for key, one in self._entries.items() if one.run != self._run]:
                self._drop(key)

    def _drop(self, key: Hashable) -> None:
        if entry := self._entries.pop(key, None):
            self._held -= entry.size


@dataclass(frozen=True)
class FileCache:
    """One version of one file in a `TableCache`. With no `store`, it keeps nothing."""

    store: TableCache | None = None
    path: Path = Path()
    sha256: str = ""
    scope: tuple[Hashable, ...] = ()

    def within(self, *part: Hashable) -> "FileCache":
        """The share for a part of the file, such as a sheet."""
        return replace(self, scope=(*self.scope, part)) if self.store else self

    def for_rows(self, file_size: int) -> "FileCache":
        """This cache, or none if the rows of so large a file could not fit in it."""
        # Parsed text takes about twice the room, or more.
        if not self.store or 2 * file_size <= self.store.max_bytes:
            return self
        # Reading it needs the memory. Only once, or the files joined to it would never be found.
        self.remember("too large", self.store.drop_unused)
        return NO_CACHE

    def get(self, step: Hashable) -> Any:
        return self.store.get(self._key(step)) if self.store else None

    def put(self, step: Hashable, value: object) -> None:
        # A file that was rewritten while it was read must not be kept under its earlier hash.
        if self.store and self._is_unchanged():
            self.store.put(self._key(step), value)

    def remember(self, step: Hashable, compute: Callable[[], Value]) -> Value:
        """The result of `compute`, which depends on nothing but the file and `step`."""
        found: tuple[Value] | None = self.get(step)
        if found is None:
            self.put(step, found := (compute(),))
        return found[0]

    def remember_for(
        self, step: Hashable, options: ReadOptions, compute: Callable[[ReadOptions], Value]
    ) -> Value:
        """As `remember`, for a step that also depends on `options.expected`.

        Functions cannot be compared, so the result stands if each cell gets the same answer again.
        """
        if not self.store:
            return compute(options)
        found: tuple[dict[str, bool], Value] | None = self.get(step)
        if found and all(options.expected(cell) == known for cell, known in found[0].items()):
            return found[1]
        answers: dict[str, bool] = {}

        def expected(cell: str) -> bool:
            answers[cell] = options.expected(cell)
            return answers[cell]

        value = compute(replace(options, expected=expected))
        self.put(step, (answers, value))
        return value

    def batches(self, read: Callable[[], Iterator[Batch]]) -> Iterator[Batch]:
        """The batches of `read`, which are kept once all of them have been read, if they fit."""
        if not self.store:
            return read()
        kept: list[Batch] | None = self.get("batches")
        return self._collecting(self.store, read()) if kept is None else iter(kept)

    def loaded(self, batch: Batch) -> LoadedBatch:
        """`batch` in the form to keep: compressed if it would crowd out other files."""
        large = self.store and 2 * memory_size(batch) > self.store.max_bytes
        return LoadedBatch(batch).compressed() if large else LoadedBatch(batch)

    def _collecting(self, store: TableCache, batches: Iterator[Batch]) -> Iterator[Batch]:
        kept, size = [], 0
        for batch in batches:
            # These are made on demand and can be read only once.
            rest = iter(batch.malformed_rows)
            malformed = tuple(islice(rest, _MOST_MALFORMED_ROWS))
            kept.append(replace(batch, malformed_rows=malformed))
            size += memory_size(kept[-1])
            if len(malformed) == _MOST_MALFORMED_ROWS or not store.make_room(size):
                kept.clear()
                yield replace(batch, malformed_rows=chain(malformed, rest))
                yield from batches
                return
            yield kept[-1]
        self.put("batches", kept)

    def _key(self, step: Hashable) -> Hashable:
        # A malformed row holds its message, whose wording may depend on the last two.
        return self.path, self.sha256, self.scope, step, config_name(), in_app.get()

    def _is_unchanged(self) -> bool:
        try:
            return hash_file(self.path).sha256 == self.sha256
        except OSError:
            return False


NO_CACHE = FileCache()


@dataclass(frozen=True, eq=False)
class KeyedBatches:
    """A table's `batches`, with the place in the cache for what is worked out from them.

    The place goes with the batches, so a table that is given other batches has none.
    """

    read: Callable[[], Iterator[Batch]]
    cache: FileCache
    unparsed: Callable[[], Iterator[Batch]] | None = None
    """The same batches, with the parsing left to whoever knows which columns it needs."""

    def __call__(self) -> Iterator[Batch]:
        return self.read()


def cache_of(table: RawTable) -> FileCache:
    """The place in the cache for what depends on nothing but the rows and layout of `table`."""
    if not isinstance(table.batches, KeyedBatches):
        return NO_CACHE
    layout = table.place, table.header, table.above, table.typed, table.separator, table.is_part
    return table.batches.cache.within(*layout)


def file_cache(path: Path, sha256: str) -> FileCache:
    """The file's share of the cache that is in use, if one is."""
    store = _current.get()
    return FileCache(store, path.absolute(), sha256) if store else NO_CACHE


def hash_file(path: Path) -> FileHash:
    """Hash a file, unless the cache in use has its hash and it cannot have been written since."""
    store, now = _current.get(), time.time_ns()
    # Opened in any case, so that a file that can no longer be read is refused.
    with path.open("rb") as file:
        stat = os.fstat(file.fileno())
        key = (path.absolute(), stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
        known: FileHash | None = store.get(key) if store else None
        if known:
            return known
        digest, size = hashlib.sha256(), 0
        while block := file.read(_HASH_BLOCK_BYTES):
            digest.update(block)
            size += len(block)
            if size % (32 * _HASH_BLOCK_BYTES) == 0:
                report_progress(f"Checking {path.name}: {size / max(size, stat.st_size):.0%}")
    found = FileHash(digest.hexdigest(), size)
    # Any write moves ctime, and no program can set it back. Windows has no such time.
    settled = now - max(stat.st_ctime_ns, stat.st_mtime_ns) > _TIMESTAMP_STEP_NS
    if store and settled and os.name == "posix":
        store.put(key, found)
    return found


def memory_size(value: object) -> int:
    """About how many bytes `value` keeps alive."""
    if isinstance(value, pl.DataFrame):
        return sum(map(_column_size, value))
    if isinstance(value, dict):
        return getsizeof(value) + sum(map(memory_size, (*value, *value.values())))
    if isinstance(value, tuple | list | frozenset):
        return getsizeof(value) + sum(map(memory_size, value))
    if isinstance(value, FileCache):
        return 0
    if is_dataclass(value):
        return 100 + sum(memory_size(getattr(value, one.name)) for one in fields(value))
    return getsizeof(value)


def _column_size(column: pl.Series) -> int:
    if column.dtype != pl.String:
        return int(column.estimated_size())
    # polars leaves out the 16 bytes that each text takes, which hold up to 12 of its own.
    lengths = column.str.len_bytes().cast(pl.Int64)
    return 16 * len(column) + int(lengths.filter(lengths > 12).sum())
