"""Keeps each kind of work to lanes of its own, so that a small file never waits behind long work.

Lambda would start more copies of the function instead, but here they would share the cores.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial

import psutil

from puzzledrop.local.emulator import ReceivedMessage
from puzzledrop.local.runner.poller import QUEUE, Poller
from puzzledrop.local.runner.work_kinds import Work, work_in
from puzzledrop.store import Upload, message_for

SECONDS_BETWEEN_RENEWALS = 60
_RENEWALS_AHEAD = 10
_PAUSE = 0.5


@contextmanager
def delivering(poller: Poller, queued: threading.Event, backlog: list[Upload]) -> Iterator[None]:
    """Delivers in the background. The backlog is queued a batch at a time, when it is idle."""
    QUEUE.hold_back(map(message_for, backlog))
    lanes = _Lanes(poller, queued)
    lanes.start()
    try:
        yield
    finally:
        lanes.stop()


class _Line:
    """Messages that have been received, and wait for a lane."""

    def __init__(self) -> None:
        self._messages: OrderedDict[str, ReceivedMessage] = OrderedDict()
        self._changed = threading.Condition()

    def add(self, message: ReceivedMessage) -> None:
        with self._changed:
            self._messages[message.id] = message
            self._changed.notify()

    def take(self) -> list[ReceivedMessage]:
        """Gives the first, or after a moment none."""
        with self._changed:
            if not self._changed.wait_for(lambda: self._messages, _PAUSE):
                return []
            return [self._messages.popitem(last=False)[1]]

    def keep_hidden(self) -> None:
        """Waiting here must use up no delivery, or it would end in a dead letter."""
        with self._changed:
            for message in self._messages.values():
                QUEUE.release(message, SECONDS_BETWEEN_RENEWALS * _RENEWALS_AHEAD)


class _Lanes:
    """The quick lanes read the queue, and pass all other work on, one message at a time."""

    def __init__(self, poller: Poller, queued: threading.Event) -> None:
        self._poller = poller
        self._queued = queued
        self._lines = {Work.LONG: _Line(), Work.OF_AN_ADDED_TYPE: _Line()}
        self._stopping = threading.Event()
        self._quick_lanes: list[threading.Thread] = []

    def start(self) -> None:
        cores = min(_usable_cores(), self._poller.mapping["ScalingConfig"]["MaximumConcurrency"])
        self._quick_lanes = self._start(cores, self._take_quick)
        self._start(cores, partial(self._take_one, Work.LONG))
        # There are more of these, since a file that hangs holds its lane until its time limit.
        self._start(2 * cores, partial(self._take_one, Work.OF_AN_ADDED_TYPE))
        self._start(1, self._renew)

    def stop(self) -> None:
        """Waits a moment for quick work, and not at all for other work."""
        self._stopping.set()
        self._queued.set()
        give_up_at = time.monotonic() + _PAUSE
        for lane in self._quick_lanes:
            lane.join(timeout=max(give_up_at - time.monotonic(), 0))

    def _start(self, count: int, step: Callable[[], None]) -> list[threading.Thread]:
        def repeat() -> None:
            while not self._stopping.is_set():
                try:
                    step()
                except CancelledError:
                    return
                except Exception as error:  # with a lane gone, uploads would wait in silence
                    self._poller.warn(f"A batch was not delivered, and stays queued: {error!r}")
                    self._stopping.wait(_PAUSE)

        threads = [threading.Thread(target=repeat, daemon=True) for _ in range(count)]
        for thread in threads:
            thread.start()
        return threads

    def _take_quick(self) -> None:
        self._queued.clear()
        messages = self._poller.receive()
        if messages:
            self._deliver_or_pass_on(messages)
        elif not self._stopping.is_set():
            self._queue_some_of_the_backlog()
            self._queued.wait(timeout=_PAUSE)

    def _deliver_or_pass_on(self, messages: list[ReceivedMessage]) -> None:
        quick = []
        for message in messages:
            work = work_in(message)
            if work is Work.QUICK:
                quick.append(message)
            else:
                self._lines[work].add(message)
        self._poller.deliver(quick)

    def _queue_some_of_the_backlog(self) -> None:
        if QUEUE.admit(self._poller.mapping["BatchSize"]):
            self._queued.set()

    def _take_one(self, work: Work) -> None:
        messages = self._lines[work].take()
        if not self._stopping.is_set():
            self._poller.deliver(messages)

    def _renew(self) -> None:
        if not self._stopping.wait(SECONDS_BETWEEN_RENEWALS):
            for line in self._lines.values():
                line.keep_hidden()


def _usable_cores() -> int:
    process = psutil.Process()
    if hasattr(process, "cpu_affinity"):  # macOS has none
        return len(process.cpu_affinity())
    return psutil.cpu_count() or 1
