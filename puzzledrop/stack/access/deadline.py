"""One deadline for a whole call: connecting, uploading, retries and waiting."""

import time
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass

_LAST_LOOK_SECONDS = 1  # for the requests that begin just before the timeout
_ONE_LOOK_SECONDS = 10  # a timeout of 0 means to look once
_FIRST_PAUSE = 0.02
_LONGEST_PAUSE = 2


class TimeIsUp(Exception):
    """The stack did not reply before the deadline."""


@dataclass(frozen=True)
class Deadline:
    timeout: float
    started_at: float

    @classmethod
    def after(cls, timeout: float) -> "Deadline":
        return cls(timeout, time.monotonic())

    def seconds_to_wait(self) -> float:
        """Says for how long it is still worth asking again."""
        return max(self.started_at + self.timeout - time.monotonic(), 0)

    def polls(self) -> Iterator[None]:
        """Yields at once, then after ever longer pauses, and a last time at the deadline."""
        pause = _FIRST_PAUSE
        yield
        while seconds_left := self.seconds_to_wait():
            time.sleep(min(pause, seconds_left))
            pause = min(pause * 1.5, _LONGEST_PAUSE)
            yield

    def seconds_for_a_reply(self) -> float:
        allowed = self.timeout + _LAST_LOOK_SECONDS if self.timeout else _ONE_LOOK_SECONDS
        return max(self.started_at + allowed - time.monotonic(), 0)


# The deadline of the call that this thread works for.
CURRENT: ContextVar[Deadline | None] = ContextVar("deadline", default=None)


def refuse_a_late_request(**_: object) -> None:
    """As a botocore hook, this stops a thread whose caller has given up from trying again."""
    deadline = CURRENT.get()
    if deadline and not deadline.seconds_for_a_reply():
        raise TimeIsUp
