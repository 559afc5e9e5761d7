"""Reaches moto's queues without HTTP, for the poller and for S3's notifications."""

import json
import time
import uuid
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from moto.sqs import models as sqs_models
from moto.sqs.exceptions import InvalidParameterValue, QueueDoesNotExist, ReceiptHandleIsInvalid
from moto.sqs.models import sqs_backends

from puzzledrop.local.emulator.backends import MOTO_LOCK, sqs_backend

# By moto's queue, each of whose calls takes the longer the more messages it has.
_HELD_BACK: WeakKeyDictionary[Any, deque[str]] = WeakKeyDictionary()


@dataclass(frozen=True)
class ReceivedMessage:
    id: str
    receipt: str
    body: str
    attributes: dict[str, str]


@dataclass(frozen=True)
class DirectQueue:
    """One of moto's queues, without HTTP, which would cost more than all of the queue's work.

    Once a client has deleted the queue, it counts as empty and takes nothing.
    """

    name: str

    def create(self, attributes: dict[str, str]) -> None:
        with MOTO_LOCK:
            sqs_backend().create_queue(self.name, None, **attributes)

    def length(self) -> int:
        """Counts the messages that nobody has received. moto's own count walks the queue."""
        with MOTO_LOCK:
            queue = sqs_backend().queues.get(self.name)
            return len(queue._messages) - len(queue.pending_messages) if queue else 0

    def send(self, body: str) -> None:
        with MOTO_LOCK:
            _add_message(sqs_backend().queues.get(self.name), body)

    def hold_back(self, bodies: Iterable[str]) -> None:
        """These count as waiting, but can be received only after `admit`."""
        with MOTO_LOCK:
            if queue := sqs_backend().queues.get(self.name):
                _HELD_BACK[queue] = deque(bodies)

    def admit(self, most: int) -> bool:
        """Sends some of what is held back, and says whether there was any."""
        with MOTO_LOCK:
            queue = sqs_backend().queues.get(self.name)
            held = _HELD_BACK.get(queue) if queue else None
            if not held:
                return False
            for _ in range(min(most, len(held))):
                _add_message(queue, held.popleft())
            return True

    def receive(self, most: int) -> list[ReceivedMessage]:
        """Hides and gives some messages. Those with no tries left become dead letters."""
        with MOTO_LOCK:
            queue: Any = sqs_backend().queues.get(self.name)
            if not queue:
                return []
            received = sqs_backend().receive_message(self.name, most, 0, queue.visibility_timeout)
        return [_as_message(message) for message in received]

    def delete(self, message: ReceivedMessage) -> None:
        with MOTO_LOCK, suppress(QueueDoesNotExist, ReceiptHandleIsInvalid):  # it was purged
            sqs_backend().delete_message(self.name, message.receipt)

    def release(self, message: ReceivedMessage, seconds: int) -> None:
        """Shows the message again after so long. If SQS refuses, it comes back in its own time."""
        with MOTO_LOCK, suppress(QueueDoesNotExist, ReceiptHandleIsInvalid, InvalidParameterValue):
            sqs_backend().change_message_visibility(self.name, message.receipt, seconds)


def queue_notification(account: str, event: Any, queue_name: str, region: str) -> None:
    """Sends one of S3's notifications."""
    _add_message(sqs_backends[account][region].queues.get(queue_name), json.dumps(event))


def _add_message(queue: Any, body: str) -> None:
    """moto's `send_message` would walk the whole queue three times, to read one attribute."""
    if queue:
        message = sqs_models.Message(str(uuid.uuid4()), body)
        message.mark_sent(queue.delay_seconds)
        queue.add_message(message)


def count_waiting(queue: Any) -> int:
    """Gives `ApproximateNumberOfMessages`, with what is held back."""
    return len(queue.messages) + len(_HELD_BACK.get(queue, ()))


def is_retained(backend: Any, queue_name: str, message: Any) -> bool:
    """To read this one attribute, moto would walk the whole queue nine times for each message."""
    age = time.time() - message.sent_timestamp / 1000
    return bool(age < backend.get_queue(queue_name).message_retention_period)


def _as_message(received: Any) -> ReceivedMessage:
    attributes = {
        "ApproximateReceiveCount": str(received.approximate_receive_count),
        "SentTimestamp": str(received.sent_timestamp),
        "SenderId": received.sender_id,
        "ApproximateFirstReceiveTimestamp": str(received.approximate_first_receive_timestamp),
    }
    return ReceivedMessage(received.id, received.receipt_handle, received.body, attributes)
