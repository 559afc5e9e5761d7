"""Uploads files to a new folder of the bucket, and waits for their results."""

import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from functools import partial

from puzzledrop.batch import unreadable_file
from puzzledrop.console import Console
from puzzledrop.stack.access import Deadline, Stack, TimeIsUp, in_order, within
from puzzledrop.stack.stored import buckets
from puzzledrop.store import Stamp, freshness_of, result_key, source_of
from solver.results import Document, NoResult, Source

# A new bucket notification takes about five minutes to start, and drops the events until then.
FIRST_RESEND_SECONDS = 10.0
_RESEND_SECONDS_A_MEBIBYTE = 3  # a large archive is not late just because it takes long
_LONGEST_RESEND_PAUSE = 90
_NEW_STACK_SECONDS = 900
_RESENDING = "No result yet, so uploading again: a new stack's events can start 5 minutes late."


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
        return any(freshness_of(stamp, upload).is_of_this_upload for upload in self.uploads)


@dataclass(frozen=True)
class _Folder:
    """A new folder of the puzzle bucket, so that it holds no older result."""

    stack: Stack
    prefix: str
    packing_lock: AbstractContextManager[object]  # one archive is unpacked at a time

    @classmethod
    def new(cls, stack: Stack) -> "_Folder":
        now = time.strftime("%Y%m%d-%H%M%S", time.gmtime())
        prefix = f"{stack.prefix}submissions/{now}-{uuid.uuid4().hex[:8]}/"
        return cls(stack, prefix, threading.Lock())

    def send(self, file: Outgoing) -> _Sent | NoResult:
        try:
            with self.packing_lock:
                data = file.content()
        except OSError as error:
            return unreadable_file(file.description, error)
        bucket = self.stack.puzzle_bucket
        key = self.prefix + file.name
        reply = self.stack.s3.put_object(Bucket=bucket, Key=key, Body=data)
        upload = source_of(bucket, key, reply.get("VersionId"), reply["ETag"], len(data))
        return _Sent(file, len(data), (upload,))

    def resend(self, earlier: _Sent) -> _Sent:
        later = self.send(earlier.outgoing)
        if isinstance(later, NoResult):
            return earlier
        return replace(later, uploads=earlier.uploads + later.uploads)

    def result_key(self, file: Outgoing) -> str:
        return result_key(self.prefix + file.name)

    def result_keys(self) -> list[str]:
        """One listing covers a thousand results."""
        return list(buckets.keys(self.stack, self.stack.results_bucket, self.prefix))


def upload_and_wait(
    stack: Stack, files: list[Outgoing], deadline: Deadline, console: Console
) -> dict[str, Document | NoResult]:
    """Gives each file's document, or why it has none, by the file's name."""
    folder = _Folder.new(stack)
    # What is known of a file is noted at each step, so that the deadline may come at any of them.
    unsent = f"the stack had not taken it after {deadline.timeout:g} s."
    replies: dict[str, Document | NoResult] = {
        file.name: NoResult(file.description, unsent) for file in files
    }
    with suppress(TimeIsUp):
        sent = []
        sending = in_order(folder.send, files, lambda file: file.size, deadline)
        outcomes = console.progress("Uploading", sending, len(files))
        for file, outcome in zip(files, outcomes, strict=True):
            if isinstance(outcome, NoResult):
                replies[file.name] = outcome
            else:
                replies[file.name] = _late(folder, file, deadline)
                sent.append(outcome)

        arrivals = _arrivals(folder, sent, deadline, console)
        for name, document in console.progress("Solving", arrivals, len(sent)):
            replies[name] = document
    return replies


def _arrivals(
    folder: _Folder, sent: list[_Sent], deadline: Deadline, console: Console
) -> Iterator[tuple[str, Document]]:
    """Yields each file's name with its document, as that arrives."""
    awaited = {folder.result_key(item.outgoing): item for item in sent}
    last_news = time.monotonic()
    patience = FIRST_RESEND_SECONDS

    if not awaited:
        return
    for _ in deadline.polls():
        ready = [key for key in within(deadline, folder.result_keys) if key in awaited]
        documents = in_order(partial(buckets.result, folder.stack), ready, deadline=deadline)
        for key, document in zip(ready, documents, strict=True):
            if document and awaited[key].is_answered_by(document):
                last_news = time.monotonic()
                yield awaited.pop(key).outgoing.name, document

        if not awaited or not deadline.seconds_to_wait():
            return
        is_overdue = time.monotonic() > last_news + patience + _time_to_solve(awaited.values())
        if is_overdue and _is_newly_deployed(folder.stack):
            console.warn(_RESENDING)
            again = in_order(folder.resend, awaited.values(), lambda item: item.size, deadline)
            awaited = dict(zip(awaited, again, strict=True))
            last_news = time.monotonic()
            patience = min(2 * patience, _LONGEST_RESEND_PAUSE)


def _time_to_solve(sent: Iterable[_Sent]) -> float:
    return max(item.size >> 20 for item in sent) * _RESEND_SECONDS_A_MEBIBYTE


def _is_newly_deployed(stack: Stack) -> bool:
    """The sweep would answer such an upload too, but far too late for someone who is waiting."""
    if not stack.deployed_at:
        return False
    return time.time() - stack.deployed_at.timestamp() < _NEW_STACK_SECONDS


def _late(folder: _Folder, file: Outgoing, deadline: Deadline) -> NoResult:
    place = f"s3://{folder.stack.results_bucket}/{folder.result_key(file)}"
    reason = f"none after {deadline.timeout:g} s. It may yet come, as {place}"
    return NoResult(file.description, reason)
