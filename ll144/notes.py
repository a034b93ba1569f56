"""Hands the user's front end what is no error: a note at once, or a warning at the end."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ll144.errors import in_app, printable

note_listener: ContextVar[Callable[[str], None] | None] = ContextVar("notes", default=None)
"""Where the command line takes the notes."""

_warnings: ContextVar[list[str] | None] = ContextVar("warnings", default=None)


def note(text: str) -> None:
    """Say what must be known even if the job then fails. The app's pages say it in their words."""
    if not in_app.get():
        (note_listener.get() or _log)(printable(text))


def report_warning(text: str) -> None:
    """Warn of a flaw in a file that is written all the same."""
    if (warnings := _warnings.get()) is None:
        _log(text)
    elif text not in warnings:
        warnings.append(text)


@contextmanager
def collecting_warnings() -> Iterator[list[str]]:
    """Gather what `report_warning` is told within the block, each warning once."""
    warnings: list[str] = []
    token = _warnings.set(warnings)
    try:
        yield warnings
    finally:
        _warnings.reset(token)


def _log(text: str) -> None:
    """With no front end, the library speaks through the logger `ll144`."""
    import logging

    logging.getLogger("ll144").warning(text)
