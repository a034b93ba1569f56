"""Produces an iterator's next items in a background thread while the caller uses this one."""

from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

Item = TypeVar("Item")

_ITEMS_AHEAD = 3


def prefetch(items: Iterator[Item]) -> Iterator[Item]:
    """Yield `items`, none of which may be None, in order. An error is raised in its turn."""
    # In the caller's context, where errors find the config's name and progress its listener.
    context = copy_context()

    def fetch() -> Item | None:
        return context.run(next, items, None)

    worker = ThreadPoolExecutor(1)
    try:
        # Many callers want only the first item, so the rest wait until the second is asked for.
        coming = deque([worker.submit(fetch)])
        while (item := coming.popleft().result()) is not None:
            yield item
            coming.extend(worker.submit(fetch) for _ in range(_ITEMS_AHEAD + 1 - len(coming)))
    finally:
        worker.shutdown(cancel_futures=True)
        if isinstance(items, Generator):
            items.close()
