"""Takes files to a new folder of the bucket, and brings their results back in order.

Each file has a thread, which uploads it and then waits. So later files are uploaded while earlier
ones are solved, and while the caller reads the first results.
"""

import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol, TypeVar
from urllib.parse import urlsplit

from puzzledrop.batch import unreadable_file
from puzzledrop.console import Console
from puzzledrop.stack.access import Deadline, Stack, TimeIsUp, in_order, within
from puzzledrop.stack.stored import buckets
from puzzledrop.store import Stamp, freshness_of, result_key, source_of
from solver.results import Document, NoResult, Rejected, Source

# A new bucket notification takes about five minutes to start, and drops the events until then.
FIRST_RESEND_SECONDS = 10.0
_RESEND_SECONDS_A_MEBIBYTE = 3  # a large archive is not late just because it takes long
_LONGEST_RESEND_PAUSE = 90
_NEW_STACK_SECONDS = 900
_RESENDING = "No result yet, so uploading again: a new stack's events can start 5 minutes late."
_SECONDS_BETWEEN_EARLY_LOOKS = 3


class Outgoing(Protocol):
    @property
    def name(self) -> str:
        """Gives its key, below the new folder."""

    @property
    def description(self) -> str: ...

    @property
    def metadata(self) -> dict[str, str]: ...

    @property
    def refusal(self) -> Rejected | None:
        """Gives its result, if that is known without an upload."""

    def content(self, compress: bool) -> bytes: ...


File = TypeVar("File", bound=Outgoing)


@dataclass(frozen=True)
class _Turn:
    """Results come roughly in order, so only the first file that has none is asked for often."""

    begun: threading.Event
    over: threading.Event = field(default_factory=threading.Event)

    def looks(self, deadline: Deadline) -> Iterator[None]:
        while seconds_left := deadline.seconds_to_wait():
            if self.begun.wait(min(seconds_left, _SECONDS_BETWEEN_EARLY_LOOKS)):
                break
            yield
        yield from deadline.polls()


def round_trips(
    stack: Stack,
    files: Iterable[File],
    share: Callable[[File], float],
    new_deadline: Callable[[], Deadline],
    console: Console,
) -> Iterator[tuple[File, Document | NoResult]]:
    """Yields each file with its document, or with why it has none.

    It reads ahead until the `share`s of the files that are under way add up to more than 1.
    """
    folder = _Folder(stack, console)

    def round_trip(queued: tuple[File, _Turn]) -> tuple[File, Document | NoResult]:
        file, turn = queued
        try:
            return file, file.refusal or folder.solve(file, turn, new_deadline())
        finally:
            turn.over.set()

    try:
        yield from in_order(round_trip, _in_turns(files), lambda queued: share(queued[0]), room=1)
    finally:
        folder.abandon()


def _in_turns(files: Iterable[File]) -> Iterator[tuple[File, _Turn]]:
    begun = threading.Event()
    begun.set()
    for file in files:
        turn = _Turn(begun)
        yield file, turn
        begun = turn.over


class _Folder:
    """A new folder of the puzzle bucket, so that it holds no older result."""

    def __init__(self, stack: Stack, console: Console) -> None:
        now = time.strftime("%Y%m%d-%H%M%S", time.gmtime())
        self._prefix = f"{stack.prefix}submissions/{now}-{uuid.uuid4().hex[:8]}/"
        self._stack = stack
        self._console = console
        self._packing = threading.Lock()  # one archive is unpacked at a time
        self._last_result_at = time.monotonic()
        self._has_warned = False
        self._is_abandoned = False

    def solve(self, file: Outgoing, turn: _Turn, deadline: Deadline) -> Document | NoResult:
        upload = self._send(file, deadline)
        if isinstance(upload, NoResult):
            return upload
        with suppress(TimeIsUp):
            if document := self._await(file, upload, turn, deadline):
                return document
        place = f"s3://{self._stack.results_bucket}/{result_key(self._prefix + file.name)}"
        reason = f"none after {deadline.timeout:g} s. It may yet come, as {place}"
        return NoResult(file.description, reason)

    def abandon(self) -> None:
        """Ends the threads' work, once nobody will read their results."""
        self._is_abandoned = True

    def _send(self, file: Outgoing, deadline: Deadline) -> Source | NoResult:
        try:
            return within(deadline, partial(self._put, file, deadline))
        except TimeIsUp:
            reason = f"the stack had not taken it after {deadline.timeout:g} s."
            return NoResult(file.description, reason)

    def _put(self, file: Outgoing, deadline: Deadline) -> Source | NoResult:
        s3 = self._stack.s3
        try:
            with self._packing:
                if self._is_abandoned or not deadline.seconds_for_a_reply():
                    raise TimeIsUp
                data = file.content(compress=not _is_on_this_machine(s3.meta.endpoint_url))
        except OSError as error:
            return unreadable_file(file.description, error)
        bucket = self._stack.puzzle_bucket
        key = self._prefix + file.name
        reply = s3.put_object(Bucket=bucket, Key=key, Body=data, Metadata=file.metadata)
        return source_of(bucket, key, reply.get("VersionId"), reply["ETag"], len(data))

    def _await(
        self, file: Outgoing, upload: Source, turn: _Turn, deadline: Deadline
    ) -> Document | None:
        read = partial(buckets.result, self._stack, result_key(self._prefix + file.name))
        uploads = [upload]  # one for each time that it was sent
        sent_at = time.monotonic()
        time_to_solve = ((upload.size or 0) >> 20) * _RESEND_SECONDS_A_MEBIBYTE
        patience = FIRST_RESEND_SECONDS

        for _ in turn.looks(deadline):
            if self._is_abandoned:
                break
            document = within(deadline, read)
            if document and _answers_any(document, uploads):
                self._last_result_at = time.monotonic()
                return document

            silence = time.monotonic() - max(sent_at, self._last_result_at)
            is_overdue = silence > patience + time_to_solve and deadline.seconds_to_wait() > 0
            if is_overdue and _is_newly_deployed(self._stack):
                uploads += self._resend(file, deadline)
                sent_at = time.monotonic()
                patience = min(2 * patience, _LONGEST_RESEND_PAUSE)
        return None

    def _resend(self, file: Outgoing, deadline: Deadline) -> list[Source]:
        if not self._has_warned:
            self._has_warned = True
            self._console.warn(_RESENDING)
        upload = self._send(file, deadline)
        return [] if isinstance(upload, NoResult) else [upload]


def _is_on_this_machine(url: str) -> bool:
    """There, compressing takes longer than sending."""
    return urlsplit(url).hostname in ("127.0.0.1", "::1", "localhost")


def _answers_any(document: Document, uploads: list[Source]) -> bool:
    stamp = Stamp.of_document(document)
    return any(freshness_of(stamp, upload).is_of_this_upload for upload in uploads)


def _is_newly_deployed(stack: Stack) -> bool:
    """The sweep would answer such an upload too, but far too late for someone who is waiting."""
    if not stack.deployed_at:
        return False
    return time.time() - stack.deployed_at.timestamp() < _NEW_STACK_SECONDS
