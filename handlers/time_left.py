"""When to stop, so that Lambda never has to: a timeout would fail the whole batch."""

import time
from dataclasses import dataclass
from typing import Protocol

_SECONDS_TO_REPLY = 4  # enough to give messages back, too
_SECONDS_TO_WRITE = 8
_LONGEST_INVOCATION = 900
_SHARE_FOR_STARTING = 0.02


class Context(Protocol):
    def get_remaining_time_in_millis(self) -> int: ...


class OutOfTime(Exception):
    def __init__(self) -> None:
        super().__init__("The function was near its timeout, so the upload was given back.")


@dataclass(frozen=True)
class TimeLeft:
    context: Context | None
    started_at: float
    timeout_at: float

    @classmethod
    def of(cls, context: Context | None) -> "TimeLeft":
        seconds = context.get_remaining_time_in_millis() / 1000 if context else _LONGEST_INVOCATION
        now = time.monotonic()
        return cls(context, now, now + seconds)

    def check(self) -> None:
        """Raise OutOfTime if it is too late to start on anything."""
        if self.seconds_to_solve() < 0:
            raise OutOfTime

    def is_nearly_all_left(self) -> bool:
        """Says whether work that starts now has as much time as any invocation could give it."""
        whole = self.timeout_at - self.started_at
        used = whole - _SECONDS_TO_REPLY - self.seconds_to_wait()
        return used <= max(whole * _SHARE_FOR_STARTING, 1)

    def seconds_to_solve(self) -> float:
        return self.seconds_to_wait() - _SECONDS_TO_WRITE

    def seconds_used(self) -> float:
        return time.monotonic() - self.started_at

    def seconds_to_wait(self) -> float:
        # The clock counts as well because a thread can outlive its invocation.
        left = self.timeout_at - time.monotonic()
        if self.context:
            left = min(left, self.context.get_remaining_time_in_millis() / 1000)
        return max(left - _SECONDS_TO_REPLY, 0)
