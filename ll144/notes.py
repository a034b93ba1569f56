"""Tells the user something before a job goes on, so that it is known even if the job then fails."""

from collections.abc import Callable
from contextvars import ContextVar

from ll144.errors import in_app, printable

note_listener: ContextVar[Callable[[str], None] | None] = ContextVar("notes", default=None)
"""Where the command line takes the notes. Without one, they are warnings of the logger `ll144`."""


def note(text: str) -> None:
    """The app takes no notes: its pages say the same in their own words."""
    if in_app.get():
        return
    if listener := note_listener.get():
        listener(printable(text))
    else:
        import logging

        logging.getLogger("ll144").warning(printable(text))
