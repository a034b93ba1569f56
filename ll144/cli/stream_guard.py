"""Turns a full or closed standard output or error into a message and exit code 2.

A failed write raises nothing, so it cannot leave a job half done, or be taken by click or rich
for a reason to exit with 1. It is noted, and reported when the command ends.
"""

import errno
import io
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from ll144.cli.streams import BAD_INPUT, INTERRUPTED

_RETRY_SECONDS = 0.01


class _Outlet(io.RawIOBase):
    """Passes bytes on until that fails, and drops them from then on."""

    def __init__(self, raw: io.RawIOBase | None) -> None:
        self._raw = raw
        self.failure = ""

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return bool(self._raw and self._raw.isatty())

    def fileno(self) -> int:
        return self._raw.fileno() if self._raw else super().fileno()

    def write(self, data: Any) -> int:
        try:
            while len(data) and not self.failure:
                if self._raw is None:
                    raise OSError(errno.EBADF, "it is closed")
                if (written := self._raw.write(data)) is not None:
                    return written
                # The pipe does not block, and its reader is behind.
                time.sleep(_RETRY_SECONDS)
        except OSError as error:
            self.failure = error.strerror or str(error)
        return len(data)


def _guarded(stream: TextIO | None) -> tuple[TextIO, _Outlet]:
    """`stream` is None if the process was started with it closed."""
    buffer = stream.buffer if stream else None
    outlet = _Outlet(getattr(buffer, "raw", buffer))  # type: ignore[arg-type]
    encoding = stream.encoding if stream else "utf-8"
    text = io.TextIOWrapper(io.BufferedWriter(outlet), encoding, "replace", line_buffering=True)
    return text, outlet


def _fill_closed_descriptors() -> None:
    """Or the next file to be opened would take one, and get what a library prints."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(descriptor)


@contextmanager
def guarding_streams() -> Iterator[None]:
    """Run a command, and overrule its exit code if any of what it printed was lost."""
    _fill_closed_descriptors()
    (stdout, output), (stderr, error) = _guarded(sys.stdout), _guarded(sys.stderr)
    sys.stdout, sys.stderr = stdout, stderr
    code: str | int | None = 0
    try:
        yield
    except SystemExit as ending:
        code = ending.code
    stdout.flush()
    if output.failure:
        stderr.write(
            f"Error: standard output cannot be written ({output.failure}), so what was printed is "
            "incomplete. Files that the command wrote itself are whole.\nCheck that the disk has "
            "room and that the program reading the output stays open, and run it again.\n"
        )
    stderr.flush()
    # Standard output may be data for another program, so a lost standard error gets no message.
    is_lost = output.failure or error.failure
    sys.exit(BAD_INPUT if is_lost and code != INTERRUPTED else code)
