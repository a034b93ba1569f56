"""Telling the user how the calls to a scorer are going."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from ll144.counterfactual.pacing import failure_text
from ll144.counterfactual.runner import RunCallbacks
from ll144.counterfactual.scorers import Failed
from ll144.report.words import Words

Say = Callable[[str], None]

_STEPS = 10


@contextmanager
def watching(words: Words, say: Say) -> Iterator[RunCallbacks]:
    """A bar on a terminal; elsewhere, a line at each tenth of the way."""
    console = Console(file=sys.stderr)
    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=console, transient=True, redirect_stdout=False)
    task = bar.add_task("")
    told: set[object] = set()

    def once(key: object, text: str) -> None:
        if key not in told:
            told.add(key)
            say(text)

    def progress(done: int, planned: int) -> None:
        if done and not told:
            once("resumed", words("counterfactual.run.resumed", count=done))
        told.add("begun")
        bar.update(task, completed=done, total=planned)
        if not console.is_terminal and done:
            line = words("counterfactual.run.progress", done=done, planned=planned)
            once(done * _STEPS // planned, line)

    def failure(failed: Failed) -> None:
        once(failed.reason, words("counterfactual.run.failure", failure=failure_text(failed)))

    def wait(failed: Failed, seconds: float) -> None:
        text = words("counterfactual.run.wait", count=math.ceil(seconds), reason=failed.reason)
        once(text, text)

    if console.is_terminal:
        bar.start()
    try:
        yield RunCallbacks(progress, failure, wait)
    finally:
        if console.is_terminal:
            bar.stop()
