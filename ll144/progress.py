"""Reports progress and warnings to a front end. The library itself prints nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)
"""The front end's function that is told each step."""

show_bars: ContextVar[bool] = ContextVar("show_bars", default=False)
"""Whether the libraries that run a model may draw progress bars of their own."""

_warnings: ContextVar[list[str] | None] = ContextVar("warnings", default=None)

ROWS_A_REPORT = 2_000
"""How often a loop over rows reports: several times a second, even where rows are wide."""


def report_progress(step: str) -> None:
    """Tell the listener of a step. To cancel the work, the listener raises a BaseException."""
    if callback := listener.get():
        callback(step)


def report_warning(text: str) -> None:
    """Warn of a flaw in a file being written: to the front end, or else to the logger `ll144`."""
    if (warnings := _warnings.get()) is None:
        import logging

        logging.getLogger("ll144").warning(text)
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
