"""The boto3 clients through which a stack is reached."""

import os
import threading
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from botocore.exceptions import ClientError

from puzzledrop.errors import StackError
from puzzledrop.stack.access.deadline import refuse_a_late_request
from puzzledrop.stack.access.patience import pause_during_an_outage, pause_if_told_to_slow_down
from puzzledrop.stack.access.threads import AT_ONCE
from puzzledrop.store import BrokenDownload, error_code

Reply = TypeVar("Reply")

TRIES = 8  # botocore's standard mode makes them, after a lost connection or a 5xx
READ_SECONDS = 30
_CONNECT_SECONDS = 10
# By process id. A forked child must share neither its parent's sockets nor a lock that was held.
_LOCKS: dict[int, threading.Lock] = {}


def clients_of(
    session: Any,
    endpoint_url: str | None,
    tries: int = TRIES,
    read_timeout: int = READ_SECONDS,
    is_patient: bool = False,
    **config: Any,
) -> Callable[[str], Any]:
    """Each is made once in a process: that is slow, and not safe for two threads at once.

    Patient ones outlast an outage. They are for a stack that is known to have been there.
    """
    from botocore.config import Config  # slow to import

    @cache
    def create(service: str, process_id: int) -> Any:
        settings = Config(
            max_pool_connections=AT_ONCE,
            connect_timeout=_CONNECT_SECONDS,
            read_timeout=read_timeout,
            retries={"mode": "standard", "total_max_attempts": tries},
            **config,
        )
        made = session.client(service, endpoint_url=endpoint_url, config=settings)
        made.meta.events.register_first("before-send", refuse_a_late_request)
        made.meta.events.register("needs-retry", pause_if_told_to_slow_down)
        if is_patient:  # it goes before botocore's own pauses, which grow to 20 seconds
            event = f"needs-retry.{made.meta.service_model.service_id.hyphenize()}"
            made.meta.events.register_first(event, pause_during_an_outage)
        return made

    def client(service: str) -> Any:
        process_id = os.getpid()
        try:
            with _LOCKS.setdefault(process_id, threading.Lock()):
                return create(service, process_id)
        except ValueError as error:
            raise StackError(f"{error}. It should look like http://127.0.0.1:4566.") from error

    return client


def unless_denied(read: Callable[[], Reply]) -> Reply | None:
    """Gives what `read` returns, or None if the caller may not read it."""
    try:
        return read()
    except ClientError as error:
        if not is_denied(error):
            raise
        return None


def is_denied(error: ClientError) -> bool:
    code = error_code(error)
    return code == "403" or "AccessDenied" in code  # the reply to a HEAD has only a number


def is_one_keys_fault(error: Exception) -> bool:
    """Says whether S3 answered, but kept failing on this object. Other keys may well be fine."""
    if isinstance(error, ClientError):
        return error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0) >= 500
    return isinstance(error, BrokenDownload)
