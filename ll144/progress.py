"""Word of long work, for whoever is listening. The library itself prints nothing."""

from collections.abc import Callable
from contextvars import ContextVar

listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


def report_progress(doing: str) -> None:
    if hear := listener.get():
        hear(doing)
