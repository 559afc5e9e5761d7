"""Uploads batches, and waits for their results."""

import threading
import time
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from handlers.keys import result_key, source_of
from puzzledrop import disk
from puzzledrop.output.progress import remark, with_progress
from puzzledrop.remote import buckets
from puzzledrop.remote.stack import Stack
from puzzledrop.remote.threads import in_order
from solver.results import Document, NoResult, Source

# A new bucket notification takes about five minutes to start, and drops the events until then.
FIRST_RESEND_SECONDS = 10.0
_RESEND_SECONDS_A_MEBIBYTE = 3  # a large archive is not late just because it takes long
_LONGEST_RESEND_PAUSE = 90
_LAST_RESEND_SECONDS = 480
_NEW_STACK_SECONDS = 900

_packing = threading.Lock()  # one archive is unpacked at a time


@dataclass(frozen=True)
class Outgoing:
    key: str  # FOLDER/NUMBER/NAME
    description: str
    size: int  # about how much memory it takes to send
    content: Callable[[], bytes]


@dataclass(frozen=True)
class _Sent:
    batch: Outgoing
    size: int
    uploads: tuple[Source, ...]  # one for each time that it was sent


def new_folder(stack: Stack) -> str:
    """It holds no older result."""
    now = time.strftime("%Y%m%d-%H%M%S", time.gmtime())
    return f"{stack.prefix}submissions/{now}-{uuid.uuid4().hex[:8]}/"


def send_and_wait(
    stack: Stack, batches: list[Outgoing], timeout: float
) -> dict[str, Document | NoResult]:
    """By each batch's key."""
    sending = in_order(partial(_send, stack), batches, lambda batch: batch.size)
    uploads = list(with_progress("Uploading", sending, len(batches)))
    sent = [item for item in uploads if isinstance(item, _Sent)]
    replies: dict[str, Document | NoResult] = {
        batch.key: item if isinstance(item, NoResult) else _late(stack, batch, timeout)
        for batch, item in zip(batches, uploads, strict=True)
    }
    return replies | dict(with_progress("Solving", _arrivals(stack, sent, timeout), len(sent)))


def _send(stack: Stack, batch: Outgoing) -> _Sent | NoResult:
    try:
        with _packing:
            data = batch.content()
    except OSError as error:
        return disk.no_result(batch.description, error)
    reply = stack.s3.put_object(Bucket=stack.puzzle_bucket, Key=batch.key, Body=data)
    upload = source_of("", batch.key, reply.get("VersionId"), reply["ETag"], len(data))
    return _Sent(batch, len(data), (upload,))


def _arrivals(stack: Stack, sent: list[_Sent], timeout: float) -> Iterator[tuple[str, Document]]:
    awaited = {result_key(item.batch.key): item for item in sent}
    folder = "".join(key.rsplit("/", 2)[0] + "/" for key in list(awaited)[:1])
    started = last_news = time.monotonic()
    pause, patience = 0.02, FIRST_RESEND_SECONDS
    resend_until = started + (_LAST_RESEND_SECONDS if _may_drop_events(stack) else 0)
    while awaited:
        # One listing covers a thousand results.
        ready = [key for key in buckets.keys(stack, stack.results_bucket, folder) if key in awaited]
        for key, found in zip(ready, in_order(partial(buckets.result, stack), ready), strict=True):
            if found and any(map(found.source.is_same_upload, awaited[key].uploads)):
                last_news = time.monotonic()
                yield awaited.pop(key).batch.key, found
        now = time.monotonic()
        if not awaited or now >= started + timeout:
            return
        allowance = max(item.size >> 20 for item in awaited.values()) * _RESEND_SECONDS_A_MEBIBYTE
        if now > last_news + patience + allowance and now < resend_until:
            remark(
                "No result yet, so uploading again: a new stack's events can start 5 minutes late."
            )
            again = in_order(partial(_resend, stack), awaited.values(), lambda item: item.size)
            awaited = dict(zip(awaited, again, strict=True))
            last_news, patience = time.monotonic(), min(2 * patience, _LONGEST_RESEND_PAUSE)
        time.sleep(min(pause, started + timeout - now))
        pause = min(pause * 1.5, 2)


def _may_drop_events(stack: Stack) -> bool:
    """When an existing bucket was attached, nothing tells."""
    if not stack.deployed_at or not stack.has_own_bucket:
        return True
    return time.time() - stack.deployed_at.timestamp() < _NEW_STACK_SECONDS


def _resend(stack: Stack, earlier: _Sent) -> _Sent:
    later = _send(stack, earlier.batch)
    if isinstance(later, NoResult):
        return earlier
    return _Sent(later.batch, later.size, earlier.uploads + later.uploads)


def _late(stack: Stack, batch: Outgoing, timeout: float) -> NoResult:
    place = f"s3://{stack.results_bucket}/{result_key(batch.key)}"
    return NoResult(batch.description, f"none after {timeout:g} s. It may yet come, as {place}")
