"""Uploads files to a new folder of the bucket, and waits for their results."""

import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from handlers.freshness import Stamp, freshness, source_of
from handlers.result_store import result_key
from puzzledrop.batch import disk
from puzzledrop.console import Console
from puzzledrop.stack import buckets
from puzzledrop.stack.resources import Stack
from puzzledrop.stack.threads import in_order
from solver.results import Document, NoResult, Source

# A new bucket notification takes about five minutes to start, and drops the events until then.
FIRST_RESEND_SECONDS = 10.0
_RESEND_SECONDS_A_MEBIBYTE = 3  # a large archive is not late just because it takes long
_LONGEST_RESEND_PAUSE = 90
_LAST_RESEND_SECONDS = 480
_NEW_STACK_SECONDS = 900
_RESENDING = "No result yet, so uploading again: a new stack's events can start 5 minutes late."
_FIRST_PAUSE = 0.02
_LONGEST_PAUSE = 2

_PACKING_LOCK = threading.Lock()  # one archive is unpacked at a time


@dataclass(frozen=True)
class Outgoing:
    name: str  # its key, below the new folder
    description: str
    size: int  # about how much memory it takes to send
    content: Callable[[], bytes]


@dataclass(frozen=True)
class _Sent:
    outgoing: Outgoing
    size: int
    uploads: tuple[Source, ...]  # one for each time that it was sent

    def is_answered_by(self, document: Document) -> bool:
        stamp = Stamp.of_document(document)
        return any(freshness(stamp, upload).is_of_this_upload for upload in self.uploads)


def upload_and_wait(
    stack: Stack, files: list[Outgoing], timeout: float, console: Console
) -> dict[str, Document | NoResult]:
    """Gives each file's document, or why it has none, by the file's name."""
    folder = _new_folder(stack)
    replies: dict[str, Document | NoResult] = {}
    sent = []
    sending = in_order(partial(_send, stack, folder), files, lambda file: file.size)
    for file, outcome in zip(
        files, console.progress("Uploading", sending, len(files)), strict=True
    ):
        if isinstance(outcome, NoResult):
            replies[file.name] = outcome
        else:
            replies[file.name] = _late(stack, folder, file, timeout)
            sent.append(outcome)

    arrivals = _arrivals(stack, folder, sent, timeout, console)
    replies.update(console.progress("Solving", arrivals, len(sent)))
    return replies


def _new_folder(stack: Stack) -> str:
    """Names a folder that holds no older result."""
    now = time.strftime("%Y%m%d-%H%M%S", time.gmtime())
    return f"{stack.prefix}submissions/{now}-{uuid.uuid4().hex[:8]}/"


def _send(stack: Stack, folder: str, file: Outgoing) -> _Sent | NoResult:
    try:
        with _PACKING_LOCK:
            data = file.content()
    except OSError as error:
        return disk.no_result(file.description, error)
    key = folder + file.name
    reply = stack.s3.put_object(Bucket=stack.puzzle_bucket, Key=key, Body=data)
    upload = source_of(stack.puzzle_bucket, key, reply.get("VersionId"), reply["ETag"], len(data))
    return _Sent(file, len(data), (upload,))


def _arrivals(
    stack: Stack, folder: str, sent: list[_Sent], timeout: float, console: Console
) -> Iterator[tuple[str, Document]]:
    """Yields each file's name with its document, as that arrives."""
    awaited = {result_key(folder + item.outgoing.name): item for item in sent}
    started = time.monotonic()
    give_up_at = started + timeout
    resend_until = started + _LAST_RESEND_SECONDS if _is_newly_deployed(stack) else started
    last_news = started
    pause = _FIRST_PAUSE
    patience = FIRST_RESEND_SECONDS

    while awaited:
        # One listing covers a thousand results.
        ready = [key for key in buckets.keys(stack, stack.results_bucket, folder) if key in awaited]
        documents = in_order(partial(buckets.result, stack), ready)
        for key, document in zip(ready, documents, strict=True):
            if document and awaited[key].is_answered_by(document):
                last_news = time.monotonic()
                yield awaited.pop(key).outgoing.name, document

        now = time.monotonic()
        if not awaited or now >= give_up_at:
            return
        is_overdue = now > last_news + patience + _time_to_solve(awaited.values())
        if is_overdue and now < resend_until:
            console.warn(_RESENDING)
            again = in_order(partial(_resend, stack, folder), awaited.values(), lambda s: s.size)
            awaited = dict(zip(awaited, again, strict=True))
            last_news = time.monotonic()
            patience = min(2 * patience, _LONGEST_RESEND_PAUSE)
        time.sleep(min(pause, give_up_at - now))
        pause = min(pause * 1.5, _LONGEST_PAUSE)


def _time_to_solve(sent: Iterable[_Sent]) -> float:
    return max(item.size >> 20 for item in sent) * _RESEND_SECONDS_A_MEBIBYTE


def _is_newly_deployed(stack: Stack) -> bool:
    """The sweep would answer such an upload too, but far too late for someone who is waiting."""
    if not stack.deployed_at:
        return False
    return time.time() - stack.deployed_at.timestamp() < _NEW_STACK_SECONDS


def _resend(stack: Stack, folder: str, earlier: _Sent) -> _Sent:
    later = _send(stack, folder, earlier.outgoing)
    if isinstance(later, NoResult):
        return earlier
    return replace(later, uploads=earlier.uploads + later.uploads)


def _late(stack: Stack, folder: str, file: Outgoing, timeout: float) -> NoResult:
    place = f"s3://{stack.results_bucket}/{result_key(folder + file.name)}"
    return NoResult(file.description, f"none after {timeout:g} s. It may yet come, as {place}")
