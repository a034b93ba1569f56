"""Imports slow modules in the background while the data is being read."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from threading import Thread


@contextmanager
def preloading(*modules: str) -> Iterator[None]:
    """Import `modules` in another thread. If that fails, the caller's own import says why."""

    def load() -> None:
        with suppress(Exception):
            for module in modules:
                import_module(module)

    thread = Thread(target=load)
    thread.start()
    try:
        yield
    finally:
        thread.join()
