"""Runs long work on one thread of its own, one job at a time, with progress and Cancel.

One at a time bounds the memory, and the PDF libraries are not safe on several threads.
"""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from secrets import token_hex
from threading import Event, Lock, Thread
from typing import Any

from ll144.errors import Error, in_app
from ll144.notes import collecting_warnings
from ll144.progress import listener

JobKey = tuple[Path, Hashable]
"""The folder that a job is about, and what it does there."""

_JOBS_KEPT = 60
_SECONDS_TO_STOP = 10
_LIBRARIES = ("ll144.commands.workspace.review", "ll144.analysis.audit", "ll144.pipeline.outputs")


class _Cancelled(BaseException):
    """Unwinds a job from within its next report of progress."""


@dataclass(eq=False)
class Job:
    key: JobKey
    version: str | None
    """Stands for all that the outcome depends on. None once it is to be worked out again."""
    work: Callable[[], Any]
    id: str = field(default_factory=lambda: token_hex(8))
    step: str = "Getting ready"
    value: Any = None
    """The outcome. Until there is one, that of the last version that had one."""
    error: Exception | None = None
    cancelled: bool = False
    finished: Event = field(default_factory=Event)

    @property
    def succeeded(self) -> bool:
        return self.finished.is_set() and not (self.cancelled or self.error)

    def cancel(self) -> None:
        """Stop the job. One that is past its last report of progress goes on to succeed."""
        if not self.finished.is_set():
            self.cancelled, self.step = True, "Stopping"

    def expire(self) -> None:
        """Let the next request run the work again, unless it is still running."""
        if self.finished.is_set():
            self.version = None

    def outcome(self, seconds: float | None) -> Any:
        """What the work returned or raised. Raises `Unfinished` if `seconds` are not enough."""
        if not self.finished.wait(seconds) or self.cancelled:
            raise Unfinished(self)
        if self.error:
            raise self.error
        return self.value


class Unfinished(Exception):
    """A page needs a job that is still running, or was cancelled."""

    def __init__(self, job: Job) -> None:
        super().__init__(job.step)
        self.job = job


class Worker:
    """Keeps each job's outcome, so that asking again for the same version costs nothing."""

    def __init__(self) -> None:
        self._jobs: OrderedDict[JobKey, Job] = OrderedDict()
        self._queue: SimpleQueue[Job | None] = SimpleQueue()
        self._lock = Lock()
        self._thread: Thread | None = None
        self._warnings: list[str] = []

    def start(self) -> None:
        """Start loading the libraries, which takes about as long as reading the first page."""
        with self._lock:
            if not self._thread:
                self._thread = Thread(target=self._run, name="ll144 worker", daemon=True)
                self._thread.start()

    def submit(self, key: JobKey, version: str, work: Callable[[], Any]) -> Job:
        """The job for this version. It takes the place of one for another, and stops it."""
        self.start()
        with self._lock:
            earlier = self._jobs.get(key)
            if earlier and earlier.version == version:
                self._jobs.move_to_end(key)
                return earlier
            if earlier:
                earlier.cancel()
            job = self._jobs[key] = Job(key, version, work, value=earlier and earlier.value)
            self._jobs.move_to_end(key)
            while len(self._jobs) > _JOBS_KEPT:
                self._jobs.popitem(last=False)
        self._queue.put(job)
        return job

    def latest(self, key: JobKey) -> Job | None:
        return self._jobs.get(key)

    def find(self, id: str) -> Job | None:
        with self._lock:
            return next((job for job in self._jobs.values() if job.id == id), None)

    def take_warnings(self) -> list[str]:
        """The warnings about the files that jobs have made since this was last called."""
        with self._lock:
            taken, self._warnings = self._warnings, []
        return list(dict.fromkeys(taken))

    def _keep_warnings(self, warnings: list[str]) -> None:
        with self._lock:
            self._warnings += warnings

    def retry(self, job: Job) -> None:
        """Let the next request for a job that failed or was cancelled run it again."""
        if not job.succeeded:
            job.expire()

    def forget(self, folder: Path) -> None:
        with self._lock:
            for key in [key for key in self._jobs if key[0] == folder]:
                self._jobs.pop(key).cancel()

    def stop(self) -> None:
        """Cancel every job, and let one that is writing finish."""
        with self._lock:
            for job in self._jobs.values():
                job.cancel()
        self._queue.put(None)
        if self._thread:
            self._thread.join(_SECONDS_TO_STOP)

    def _run(self) -> None:
        from ll144.formats.cache import TableCache

        Thread(target=_load_libraries, daemon=True).start()
        in_app.set(True)
        cache = TableCache()
        while job := self._queue.get():
            with cache.in_use():
                _perform(job, self._keep_warnings)


def _load_libraries() -> None:
    # If one cannot be loaded, the job that needs it says why.
    with suppress(Exception):
        for module in _LIBRARIES:
            import_module(module)


def _perform(job: Job, warn: Callable[[list[str]], None]) -> None:
    def report(step: str) -> None:
        if job.cancelled:
            raise _Cancelled
        job.step = step

    token = listener.set(report)
    try:
        report("Starting")
        with collecting_warnings() as warnings:
            job.value, job.cancelled = job.work(), False
        warn(warnings)
    except _Cancelled:
        pass
    except BaseException as error:  # A panic in polars is no `Exception`.
        job.error = error if isinstance(error, Exception) else RuntimeError(repr(error))
        # Its frames would keep the rows that were being read.
        job.error.__context__ = job.error.__cause__ = None
        if isinstance(job.error, Error):
            job.error.__traceback__ = None
    finally:
        listener.reset(token)
        job.finished.set()
