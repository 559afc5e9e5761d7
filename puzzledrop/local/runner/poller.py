"""Does what Lambda's event source mapping does. moto's own ignores partial failures.

Lambda would start more copies of the function for long work. Here long work has lanes of its own,
so that it holds up no small file.
"""

import hashlib
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any

from puzzledrop.local.emulator import MOTO_LOCK, DirectBucket, DirectQueue, ReceivedMessage
from puzzledrop.local.runner.function import (
    Invoke,
    invoke_in_own_process,
    invoke_in_process,
    invoke_in_sam,
)
from puzzledrop.stack import local_stack
from puzzledrop.store import Upload, message_for, parse_message
from solver import PuzzleError
from solver.files import File, is_archive, may_be_packed, unpack_archive
from solver.files.limits import MAX_PUZZLE_BYTES

_QUEUE = DirectQueue(local_stack.LOCAL_NAMES["UploadQueue"])
_LANES = 2  # of each kind
_BYTES_PER_ENTRY = 1024  # even an empty file takes time, so each counts as this much more


@dataclass
class Poller:
    mapping: dict[str, Any]  # the properties of the function's SQS event in the template
    invoke: Invoke
    invoke_long: Invoke
    warn: Callable[[str], None]
    retry_seconds: int = 1  # in place of the pauses that the function asks for

    @classmethod
    def of_function(
        cls, properties: dict[str, Any], lambda_url: str | None, warn: Callable[[str], None]
    ) -> "Poller":
        """Runs the template's function here, or in `sam local start-lambda` at `lambda_url`."""
        if lambda_url:
            invoke = invoke_long = invoke_in_sam(properties, lambda_url)
        else:
            invoke = invoke_in_process(properties)
            invoke_long = invoke_in_own_process(properties)
        return cls(properties["Events"]["Uploads"]["Properties"], invoke, invoke_long, warn)

    def deliver_batch(self) -> bool:
        """Delivers one batch from the queue, and says whether there was one."""
        messages = self.receive()
        self.deliver(messages, self.invoke)
        return bool(messages)

    @contextmanager
    def running(self, queued: threading.Event, backlog: list[Upload]) -> Iterator[None]:
        """Delivers in the background. The backlog is queued a batch at a time, when it is idle."""
        lanes = _Lanes(self, queued, backlog)
        lanes.start()
        try:
            yield
        finally:
            lanes.stop()

    def receive(self) -> list[ReceivedMessage]:
        return _QUEUE.receive(self.mapping["BatchSize"])

    def deliver(self, messages: list[ReceivedMessage], invoke: Invoke) -> None:
        """Failed messages go back to the queue, which makes dead letters of them in the end."""
        if not messages:
            return
        failed = self._failed_ids(messages, invoke)
        for message in messages:
            if message.id in failed:
                _QUEUE.release(message, self.retry_seconds)
            else:
                _QUEUE.delete(message)

    def _failed_ids(self, messages: list[ReceivedMessage], invoke: Invoke) -> set[str]:
        everything = {message.id for message in messages}
        try:
            reply = invoke({"Records": [self._record(message) for message in messages]})
        except Exception as error:
            self.warn(f"The function failed, so its batch goes back to the queue: {error}")
            return everything
        if "ReportBatchItemFailures" not in self.mapping.get("FunctionResponseTypes", []):
            return set()
        failures = (reply or {}).get("batchItemFailures") or []
        failed = {failure.get("itemIdentifier") for failure in failures}
        # Lambda fails the whole batch if the reply names an unknown message.
        return failed if failed <= everything else everything

    def _record(self, message: ReceivedMessage) -> dict[str, Any]:
        return {
            "messageId": message.id,
            "receiptHandle": message.receipt,
            "body": message.body,
            "attributes": message.attributes,
            "messageAttributes": {},
            "md5OfBody": hashlib.md5(message.body.encode(), usedforsecurity=False).hexdigest(),
            "eventSource": "aws:sqs",
            "eventSourceARN": self.mapping["Queue"],
            "awsRegion": local_stack.LOCAL_REGION,
        }


class _Lanes:
    """The short lanes read the queue, and pass what is long work on to the long lanes."""

    def __init__(self, poller: Poller, queued: threading.Event, backlog: list[Upload]) -> None:
        self._poller = poller
        self._queued = queued
        self._backlog = map(message_for, backlog)  # threads can share a map, but no generator
        self._long_messages: SimpleQueue[ReceivedMessage] = SimpleQueue()
        self._stopping = threading.Event()
        self._short_lanes = [self._lane(self._take_short) for _ in range(_LANES)]
        self._long_lanes = [self._lane(self._take_long) for _ in range(_LANES)]

    def start(self) -> None:
        for lane in self._short_lanes + self._long_lanes:
            lane.start()

    def stop(self) -> None:
        """Waits a moment for short work, and not at all for long work."""
        self._stopping.set()
        self._queued.set()
        for lane in self._short_lanes:
            lane.join(timeout=3)

    def _lane(self, take: Callable[[], None]) -> threading.Thread:
        return threading.Thread(target=self._repeat, args=(take,), daemon=True)

    def _repeat(self, take: Callable[[], None]) -> None:
        while not self._stopping.is_set():
            take()

    def _take_short(self) -> None:
        self._queued.clear()
        messages = self._poller.receive()
        if messages:
            self._deliver_or_pass_on(messages)
        elif not self._stopping.is_set():
            self._queue_some_of_the_backlog()
            self._queued.wait(timeout=0.5)

    def _deliver_or_pass_on(self, messages: list[ReceivedMessage]) -> None:
        short_messages = []
        for message in messages:
            if _is_long(message):
                self._long_messages.put(message)
            else:
                short_messages.append(message)
        self._poller.deliver(short_messages, self._poller.invoke)

    def _queue_some_of_the_backlog(self) -> None:
        for body in islice(self._backlog, self._poller.mapping["BatchSize"]):
            _QUEUE.send(body)
            self._queued.set()

    def _take_long(self) -> None:
        try:
            message = self._long_messages.get(timeout=0.5)
        except Empty:
            return
        self._poller.deliver([message], self._poller.invoke_long)


def _is_long(message: ReceivedMessage) -> bool:
    """Tells whether the message may take longer to judge than the largest puzzle does."""
    uploads = parse_message(message.body) or ()
    return any(_is_long_upload(upload) for upload in uploads)


def _is_long_upload(upload: Upload) -> bool:
    with MOTO_LOCK:
        version = DirectBucket(upload.bucket).current(upload.key)
        if not version:
            return False
        if version.size > MAX_PUZZLE_BYTES:
            return True
        try:
            data = version.read()
        except OSError:
            return True
    return is_archive(data) and _holds_more_than_a_puzzle(data)


def _holds_more_than_a_puzzle(archive: bytes) -> bool:
    try:
        entries = unpack_archive(archive)
    except PuzzleError:
        return False
    files = [entry for entry in entries if isinstance(entry, File)]
    size = sum(file.size for file in files) + _BYTES_PER_ENTRY * len(entries)
    return size > MAX_PUZZLE_BYTES or any(may_be_packed(file) for file in files)
