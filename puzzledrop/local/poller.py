"""Does what Lambda's event source mapping does. moto's own ignores partial failures.

Lambda would start more copies of the function for long work. Here long work has lanes of its own,
so that it holds up no small file.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any

from botocore.exceptions import BotoCoreError, ClientError

from handlers import events
from handlers.events import Upload
from puzzledrop.local import moto_backend, moto_objects
from puzzledrop.local.function import Invoke
from puzzledrop.local.log import warn
from puzzledrop.stack import queues
from puzzledrop.stack.resources import Stack
from puzzledrop.stack.served import LOCAL_REGION
from solver import PuzzleError
from solver.files import File, archives
from solver.files.limits import MAX_PUZZLE_BYTES

_LANES = 2  # of each kind


@dataclass
class Poller:
    stack: Stack
    mapping: dict[str, Any]  # the properties of the function's SQS event in the template
    invoke: Invoke
    invoke_long: Invoke
    retry_seconds: int = 1  # in place of the pauses that the function asks for

    def deliver_batch(self) -> bool:
        """Says whether there was one. After its last try, SQS makes a message a dead letter."""
        messages = self._receive()
        self._deliver(messages, self.invoke)
        return bool(messages)

    @contextmanager
    def running(self, queued: threading.Event, backlog: list[Upload]) -> Iterator[None]:
        """The backlog is queued a little at a time, whenever the queue is empty."""
        stopping, bodies = threading.Event(), map(events.body_for, backlog)
        long: SimpleQueue[queues.Message] = SimpleQueue()

        def take_short() -> None:
            queued.clear()
            messages = self._receive()
            short: list[queues.Message] = []
            for message in messages:
                is_long = any(map(_is_long, events.parse(message["Body"]) or ()))
                (long.put if is_long else short.append)(message)
            self._deliver(short, self.invoke)
            if not messages and not stopping.is_set():
                queues.send(self.stack, list(islice(bodies, queues.BATCH)))
                queued.wait(timeout=0.5)

        def take_long() -> None:
            with suppress(Empty):
                self._deliver([long.get(timeout=0.5)], self.invoke_long)

        def repeat(take: Callable[[], None]) -> None:
            while not stopping.is_set():
                try:
                    take()
                except (BotoCoreError, ClientError) as error:
                    if not stopping.wait(0.5):
                        warn(f"The queue could not be read: {error}")

        lanes = [
            threading.Thread(target=repeat, args=(take,), daemon=True)
            for take in [take_short] * _LANES + [take_long] * _LANES
        ]
        for lane in lanes:
            lane.start()
        try:
            yield
        finally:
            stopping.set()
            queued.set()
            for lane in lanes[:_LANES]:
                lane.join(timeout=3)

    def _receive(self) -> list[queues.Message]:
        return self.stack.sqs.receive_message(
            QueueUrl=self.stack.queue_url,
            MaxNumberOfMessages=self.mapping["BatchSize"],
            MessageSystemAttributeNames=["All"],
        ).get("Messages", [])

    def _deliver(self, messages: list[queues.Message], invoke: Invoke) -> None:
        failed = self._failed_ids(messages, invoke) if messages else set()
        done = [message for message in messages if message["MessageId"] not in failed]
        again = [message for message in messages if message["MessageId"] in failed]
        queues.delete(self.stack, self.stack.queue_url, done)
        queues.release(self.stack, self.stack.queue_url, again, self.retry_seconds)

    def _failed_ids(self, messages: list[queues.Message], invoke: Invoke) -> set[str]:
        everything = {message["MessageId"] for message in messages}
        try:
            reply = invoke({"Records": [self._record(message) for message in messages]})
        except Exception as error:
            warn(f"The function failed, so its batch goes back to the queue: {error}")
            return everything
        if "ReportBatchItemFailures" not in self.mapping.get("FunctionResponseTypes", []):
            return set()
        failures = (reply or {}).get("batchItemFailures") or []
        failed = {failure.get("itemIdentifier") for failure in failures}
        return failed if failed <= everything else everything

    def _record(self, message: queues.Message) -> dict[str, Any]:
        return {
            "messageId": message["MessageId"],
            "receiptHandle": message["ReceiptHandle"],
            "body": message["Body"],
            "attributes": message["Attributes"],
            "messageAttributes": {},
            "md5OfBody": message["MD5OfBody"],
            "eventSource": "aws:sqs",
            "eventSourceARN": self.mapping["Queue"],
            "awsRegion": LOCAL_REGION,
        }


def _is_long(upload: Upload) -> bool:
    with moto_backend.TURN:
        data = moto_objects.content(upload.bucket, upload.key, MAX_PUZZLE_BYTES)
    return data is None or _holds_more_than_a_puzzle(data)


def _holds_more_than_a_puzzle(data: bytes) -> bool:
    """Whether judging it may take longer than the largest puzzle does."""
    try:
        entries = archives.unpack(data) if archives.is_archive(data) else []
    except PuzzleError:
        return False
    files = [entry for entry in entries if isinstance(entry, File)]
    size = sum(file.size for file in files) + 1024 * len(entries)
    return size > MAX_PUZZLE_BYTES or any(map(archives.may_be_packed, files))
