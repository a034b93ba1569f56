"""Runs a call in a worker thread, to put a timeout on code that has none of its own."""

import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

Result = TypeVar("Result")
_Task = tuple[Callable[[], Any], Future[Any]]


class CallTimeoutError(Exception):
    """The work did not end in time."""


class Worker:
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
        try:
            future.exception(timeout)
        except TimeoutError:
            self.close()
            raise CallTimeoutError from None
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
