"""Locks files and folders against a second run.

The locks are the operating system's, which lifts them when a process ends, however it ends. So a
lock's file that a killed run left behind holds nobody up.
"""

import errno
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ll144.errors import OutputError, advice
from ll144.progress import report_progress

LOCK_FILE = ".ll144-lock"
WAIT_SECONDS = 60.0

_POLL_SECONDS = 0.05
_held: set[tuple[int, str]] = set()
"""Each locked folder with its thread, which may lock it again."""


def try_lock(descriptor: int) -> bool:
    """Lock an open file until it is closed. Returns False if another run has it."""
    from filelock import lock_descriptor

    try:
        return lock_descriptor(descriptor, blocking=False)
    except OSError:
        # Some network drives have no locks, and their users still need a report.
        return True


@contextmanager
def folder_lock(folder: Path) -> Iterator[None]:
    """Keep other runs and threads out of `folder`, which is made if it is not there.

    Raises:
        OutputError: if another run keeps it for `WAIT_SECONDS`.
        OSError: if nothing can be written there.
    """
    if (key := (threading.get_ident(), os.path.realpath(folder))) in _held:
        yield
        return
    created = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        descriptor = _wait_for(folder)
        _held.add(key)
        try:
            yield
        finally:
            _held.discard(key)
            _release(folder / LOCK_FILE, descriptor)
    except BaseException:
        for path in created:
            with suppress(OSError):
                path.rmdir()
        raise


def _wait_for(folder: Path) -> int:
    deadline = time.monotonic() + WAIT_SECONDS
    while (descriptor := _acquire(folder / LOCK_FILE)) is None:
        if time.monotonic() >= deadline:
            raise OutputError(
                f"{folder}: another run of ll144 is writing there, so nothing was written.\n"
                "Wait until it has finished, or stop it, and "
                + advice(terminal="run this again.", app="try again.")
            )
        report_progress("Waiting for another run that is writing to the same folder")
        time.sleep(_POLL_SECONDS)
    return descriptor


def _acquire(path: Path) -> int | None:
    """The locked file's descriptor, or None if it has to be tried again."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_symlink():
        raise OSError(errno.ELOOP, "it is a link, which ll144 did not make", str(path))
    try:
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
    except OSError as refusal:
        if isinstance(refusal, FileNotFoundError) and not path.parent.exists():
            return None  # A run that failed has just removed the empty folder.
        # The file may be a colleague's, in a shared folder. Reading it is enough to lock it.
        try:
            descriptor = os.open(path, os.O_RDONLY)
        except OSError:
            raise OSError(refusal.errno, refusal.strerror) from None
    with suppress(FileNotFoundError):
        # The last holder may have removed the file after it was opened here.
        if try_lock(descriptor) and os.path.samestat(os.fstat(descriptor), path.stat()):
            return descriptor
    os.close(descriptor)
    return None


def _release(path: Path, descriptor: int) -> None:
    """Remove the file at a time when no other run can hold it."""
    if sys.platform == "win32":
        # Windows removes no file that anyone has open.
        os.close(descriptor)
    with suppress(OSError):
        path.unlink()
    if sys.platform != "win32":
        os.close(descriptor)
