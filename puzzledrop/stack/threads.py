"""Many requests at once, with their replies in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.pool import AsyncResult, ThreadPool
from typing import TypeVar

Item = TypeVar("Item")
Reply = TypeVar("Reply")

AT_ONCE = 64
_AHEAD = 4 * AT_ONCE  # so that one slow reply leaves no thread idle
_MOST_BYTES = 128 << 20


def in_order(
    request: Callable[[Item], Reply],
    items: Iterable[Item],
    size: Callable[[Item], int] = lambda item: 0,
) -> Iterator[Reply]:
    """Large items go fewer at a time. Unlike an executor's, these threads never delay Ctrl-C."""
    running: deque[tuple[AsyncResult[Reply], int]] = deque()
    held = 0
    with ThreadPool(AT_ONCE) as pool:
        for item in items:
            running.append((pool.apply_async(request, (item,)), size(item)))
            held += size(item)
            while len(running) == _AHEAD or held > _MOST_BYTES:
                reply, freed = running.popleft()
                held -= freed
                yield reply.get()
        while running:
            yield running.popleft()[0].get()
