"""Several requests at once, with their replies in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from multiprocessing.pool import ThreadPool
from typing import TypeVar

Item = TypeVar("Item")
Reply = TypeVar("Reply")

AT_ONCE = 10


def in_order(request: Callable[[Item], Reply], items: Iterable[Item]) -> Iterator[Reply]:
    """It holds only a few replies. Unlike an executor's, this pool's threads never delay Ctrl-C."""
    with ThreadPool(AT_ONCE) as pool:
        started = (pool.apply_async(request, (item,)) for item in items)
        running = deque(islice(started, AT_ONCE))
        while running:
            reply = running.popleft().get()
            running.extend(islice(started, 1))
            yield reply
