"""The boto3 clients through which a stack is reached."""

import random
import threading
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from botocore.exceptions import ClientError

from handlers.s3 import error_code
from puzzledrop.errors import StackError
from puzzledrop.stack.threads import AT_ONCE

Reply = TypeVar("Reply")

_CREATING = threading.Lock()
_TRIES_WHEN_SLOWED = 12


def clients_of(session: Any, endpoint_url: str | None, **config: Any) -> Callable[[str], Any]:
    """Each is made once: making a client is slow, and not safe for two threads at once."""
    from botocore.config import Config  # slow to import

    @cache
    def create(service: str) -> Any:
        settings = Config(max_pool_connections=AT_ONCE, **config)
        made = session.client(service, endpoint_url=endpoint_url, config=settings)
        made.meta.events.register("needs-retry", _pause_if_told_to_slow_down)
        return made

    def client(service: str) -> Any:
        try:
            with _CREATING:
                return create(service)
        except ValueError as error:
            raise StackError(f"{error}. It should look like http://127.0.0.1:4566.") from error

    return client


def _pause_if_told_to_slow_down(response: Any, attempts: int, **_: Any) -> float | None:
    """botocore's own retries share one allowance, which so many requests use up in a moment."""
    if response and response[0].status_code in (429, 503) and attempts < _TRIES_WHEN_SLOWED:
        return random.uniform(0.5, 1) * min(0.1 * (1 << attempts), 10)
    return None


def unless_denied(read: Callable[[], Reply]) -> Reply | None:
    """Gives what `read` returns, or None if the caller may not read it."""
    try:
        return read()
    except ClientError as error:
        if "AccessDenied" not in error_code(error):
            raise
        return None
