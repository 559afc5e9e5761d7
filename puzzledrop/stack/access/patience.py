"""When a request is tried again, beyond the few tries that botocore makes. These are its hooks."""

import random
import time
from typing import Any

from botocore import exceptions

from puzzledrop.stack.access.deadline import CURRENT

LONGEST_OUTAGE = 600  # for a call that has no timeout
_TRIES_WHEN_SLOWED = 12
_NO_REPLY = (exceptions.ConnectionError, exceptions.HTTPClientError)


def pause_if_told_to_slow_down(response: Any, attempts: int, **_: Any) -> float | None:
    """botocore's own retries share one allowance, which so many requests use up in a moment."""
    if response and response[0].status_code in (429, 503) and attempts < _TRIES_WHEN_SLOWED:
        return _pause(attempts, longest=10)
    return None


def pause_during_an_outage(
    caught_exception: Exception | None, attempts: int, request_dict: dict[str, Any], **_: Any
) -> float | None:
    """Outlasts a restart or a dropped network. `refuse_a_late_request` ends it at the deadline."""
    is_misconfigured = isinstance(caught_exception, exceptions.SSLError)
    if not isinstance(caught_exception, _NO_REPLY) or is_misconfigured:
        return None
    began_at = request_dict["context"].setdefault("outage_began_at", time.monotonic())
    if not CURRENT.get() and time.monotonic() > began_at + LONGEST_OUTAGE:
        return None
    return _pause(attempts, longest=2)


def _pause(attempts: int, longest: float) -> float:
    return random.uniform(0.5, 1) * min(0.1 * (1 << min(attempts, 10)), longest)
