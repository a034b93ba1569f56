"""Runs a call in a worker thread, to put a timeout on code that has none of its own."""

import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from time import monotonic
from typing import Any, TypeVar

from ll144.progress import report_progress

_REPORT_SECONDS = 0.5

Result = TypeVar("Result")
_Task = tuple[Callable[[], Any], Future[Any]]


class CallTimeoutError(Exception):
    """The work did not end in time."""


class CallThread:
    """One thread that does every call, since a user's code may keep state by thread.

    A thread cannot be killed. One that is overdue is left behind, and does not hold up the exit.
    """

    def __init__(self) -> None:
        self._tasks: queue.SimpleQueue[_Task | None] | None = None

    def call(self, work: Callable[[], Result], timeout: float) -> Result:
        if self._tasks is None:
            self._tasks = queue.SimpleQueue()
            threading.Thread(target=_serve, args=(self._tasks,), daemon=True).start()
        future: Future[Result] = Future()
        self._tasks.put((work, future))
        end = monotonic() + timeout
        while not wait([future], min(_REPORT_SECONDS, max(0, end - monotonic()))).done:
            if monotonic() >= end:
                self.close()
                raise CallTimeoutError
            report_progress("Waiting for the tool's answer")
        return future.result()

    def close(self) -> None:
        if self._tasks is not None:
            self._tasks.put(None)
        self._tasks = None


def _serve(tasks: queue.SimpleQueue[_Task | None]) -> None:
    while task := tasks.get():
        work, future = task
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)
