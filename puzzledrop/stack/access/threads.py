"""Many requests at once, with their replies in order.

The standard pools do not serve: `multiprocessing`'s needs POSIX semaphores, which Lambda lacks, and
an executor's threads delay Ctrl-C until their requests end.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import islice
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

from puzzledrop.stack.access.deadline import CURRENT, Deadline, TimeIsUp

Item = TypeVar("Item")
Reply = TypeVar("Reply")

# At 100 ms a request, fewer leave the processor idle. With more, the connections to S3 and SQS
# would not fit in the 256 open files that macOS allows.
AT_ONCE = 96
READ_AHEAD = 4 * AT_ONCE  # so that one slow reply leaves no thread idle
_MOST_BYTES = 128 << 20


@dataclass(frozen=True)
class _Task(Generic[Reply]):
    work: Callable[[], Reply]
    reply: Future[Reply]
    size: float

    def run(self) -> None:
        try:
            self.reply.set_result(self.work())
        except BaseException as error:
            self.reply.set_exception(error)


def in_order(
    request: Callable[[Item], Reply],
    items: Iterable[Item],
    size: Callable[[Item], float] = lambda item: 0,
    deadline: Deadline | None = None,
    room: float = _MOST_BYTES,
) -> Iterator[Reply]:
    """Takes items until their sizes fill the room. Raises TimeIsUp if a reply is too late."""
    running: deque[_Task[Reply]] = deque()
    held = 0.0
    with closing(_Workers(deadline or CURRENT.get())) as workers:
        for item in items:
            task = _Task(partial(request, item), Future(), size(item))
            workers.take(task)
            running.append(task)
            held += task.size
            while len(running) == READ_AHEAD or (running and held > room):
                held -= running[0].size
                yield _reply_of(running.popleft(), deadline)
        while running:
            yield _reply_of(running.popleft(), deadline)


def within(deadline: Deadline, work: Callable[[], Reply]) -> Reply:
    """Gives what the work returns, or raises TimeIsUp at the deadline and leaves it behind."""
    (reply,) = in_order(lambda _: work(), [None], deadline=deadline)
    return reply


def _reply_of(task: _Task[Reply], deadline: Deadline | None) -> Reply:
    if deadline:
        seconds = min(deadline.seconds_for_a_reply(), threading.TIMEOUT_MAX)
        if not wait([task.reply], seconds).done:
            raise TimeIsUp
    return task.reply.result()


class _Workers:
    """Starts a thread only when all are busy, and makes do if the system allows no more."""

    def __init__(self, deadline: Deadline | None) -> None:
        self._deadline = deadline
        self._tasks: SimpleQueue[_Task[Any] | None] = SimpleQueue()
        self._finished = threading.Semaphore(0)
        self._started = 0
        self._most = AT_ONCE
        self._is_closed = False

    def take(self, task: _Task[Any]) -> None:
        is_one_idle = self._finished.acquire(blocking=False)
        if not is_one_idle and self._started < self._most:
            self._start_one()
        if self._started:
            self._tasks.put(task)
        else:
            task.run()

    def close(self) -> None:
        self._is_closed = True
        for _ in range(self._started):
            self._tasks.put(None)

    def _start_one(self) -> None:
        try:
            threading.Thread(target=self._work, daemon=True).start()
            self._started += 1
        except RuntimeError:
            self._most = self._started

    def _work(self) -> None:
        CURRENT.set(self._deadline)
        for task in iter(self._tasks.get, None):
            if self._is_closed:
                return
            task.run()
            self._finished.release()


def each_within(deadline: Deadline | None, items: Iterator[Item]) -> Iterator[Item]:
    """Gives the same items, or raises TimeIsUp if the deadline comes first."""
    if not deadline:
        yield from items
        return
    while step := within(deadline, lambda: list(islice(items, 1))):
        yield from step
