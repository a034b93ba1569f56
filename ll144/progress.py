"""Reports the progress of long work to a front end. The library itself prints nothing."""

from collections.abc import Callable
from contextvars import ContextVar

listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)
"""The front end's function that is told each step."""

show_bars: ContextVar[bool] = ContextVar("show_bars", default=False)
"""Whether the libraries that run a model may draw progress bars of their own."""

ROWS_A_REPORT = 2_000
"""How often a loop over rows reports: several times a second, even where rows are wide."""


def report_progress(step: str) -> None:
    """Tell the listener of a step. To cancel the work, the listener raises a BaseException."""
    if callback := listener.get():
        callback(step)
