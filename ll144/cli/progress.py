"""Shows the progress of long work on standard error."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread
from time import monotonic
from typing import TYPE_CHECKING

import click

from ll144.cli.streams import say
from ll144.errors import printable
from ll144.progress import listener

if TYPE_CHECKING:
    from ll144.counterfactual.runner import RunCallbacks
    from ll144.report.words import Words


_REDRAW_SECONDS, _LOG_SECONDS = 0.5, 10
_LOGGED_STEPS = 10


@contextmanager
def showing_progress() -> Iterator[None]:
    """Show the current step once work is slow: in place on a terminal, else line by line."""
    started, current_step, finished = monotonic(), ["Starting"], Event()
    on_terminal = sys.stderr.isatty()

    def keep_printing() -> None:
        width = 0
        while not finished.wait(_REDRAW_SECONDS if on_terminal else _LOG_SECONDS):
            line = f"{printable(current_step[0])[:65]} ({monotonic() - started:.0f} s)"
            click.echo(f"\r{line:<{width}}" if on_terminal else line, err=True, nl=not on_terminal)
            width = len(line)
        if on_terminal and width:
            click.echo(f"\r{'':<{width}}\r", err=True, nl=False)

    def on_progress(text: str) -> None:
        current_step[0] = text

    thread, token = Thread(target=keep_printing, daemon=True), listener.set(on_progress)
    thread.start()
    try:
        yield
    finally:
        listener.reset(token)
        finished.set()
        thread.join()


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and nothing elsewhere. Yields the function that takes (done, total)."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def showing_calls(words: "Words") -> Iterator["RunCallbacks"]:
    """Shows the calls to a scorer: a bar on a terminal; elsewhere, a line at each tenth."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    from ll144.counterfactual.pacing import failure_text
    from ll144.counterfactual.runner import RunCallbacks
    from ll144.counterfactual.scorers import Failed

    console = Console(file=sys.stderr)
    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=console, transient=True, redirect_stdout=False)
    task = bar.add_task("")
    reported: set[object] = set()

    def once(key: object, text: str) -> None:
        if key not in reported:
            reported.add(key)
            say(text)

    def progress(done: int, planned: int) -> None:
        if done and not reported:
            once("resumed", words("counterfactual.run.resumed", count=done))
        reported.add("begun")
        bar.update(task, completed=done, total=planned)
        if console.is_terminal:
            # Only now, since loading a model may draw a bar of its own.
            bar.start()
        elif done:
            line = words("counterfactual.run.progress", done=done, planned=planned)
            once(done * _LOGGED_STEPS // planned, line)

    def failure(failed: Failed) -> None:
        once(failed.reason, words("counterfactual.run.failure", failure=failure_text(failed)))

    def wait(failed: Failed, seconds: float) -> None:
        text = words("counterfactual.run.wait", count=math.ceil(seconds), reason=failed.reason)
        once(text, text)

    try:
        yield RunCallbacks(progress, failure, wait)
    finally:
        if console.is_terminal:
            bar.stop()
