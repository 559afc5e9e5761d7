"""Starts moto and mends it, by way of its private parts.

`tests/local/test_moto_backend.py` fails if a new version of moto moves any of them.
"""

import json
import mmap
import re
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal
from unittest.mock import patch
from urllib.parse import quote
from wsgiref.types import WSGIApplication

from moto.core.models import DEFAULT_ACCOUNT_ID
from moto.moto_server import werkzeug_app
from moto.moto_server.utilities import RegexConverter
from moto.s3 import notifications
from moto.s3.models import FakeKey, S3Backend, s3_backends
from moto.s3.responses import S3Response
from moto.sqs import models as sqs_models
from moto.sqs.exceptions import InvalidParameterValue, QueueDoesNotExist, ReceiptHandleIsInvalid
from moto.sqs.models import SQSBackend, sqs_backends

from puzzledrop.stack.served import LOCAL_REGION


@dataclass(frozen=True)
class Place:
    bucket: str
    key: str


ACCOUNT = DEFAULT_ACCOUNT_ID
# moto is not thread-safe: at once, requests lose messages and pass the same condition.
MOTO_LOCK = threading.Lock()
changed: set[Place] = set()  # what the request that holds the lock has written

_LARGEST_IN_MEMORY = 16 << 20  # moto keeps a larger object in a temporary file
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

# These are moto's own, which the patches below call.
_put_object = S3Backend.put_object
_delete_object = S3Backend.delete_object
_get_object = S3Response.get_object
_serialize = S3Response.serialized
_value = FakeKey.value


@contextmanager
def services() -> Iterator[dict[str, WSGIApplication]]:
    """Yields the applications of S3 and SQS. Afterwards, all that was stored is forgotten."""
    with (
        patch.object(RegexConverter, "__init__", _match_line_ends_too),
        patch.object(S3Backend, "put_object", _put_and_note),
        patch.object(S3Backend, "delete_object", _delete_and_notify),
        patch.object(S3Response, "get_object", _get_only_the_range),
        # For each page of a listing, moto would copy the whole bucket, and keep the copy.
        patch.object(FakeKey, "__deepcopy__", lambda key, memo: key, create=True),
        patch.object(S3Response, "serialized", _serialize_with_encoded_keys),
        patch.object(notifications, "_send_sqs_message", _queue_event),
        patch.object(SQSBackend, "is_message_valid_based_on_retention_period", _is_retained),
    ):
        try:
            yield {"s3": _application("s3"), "sqs": _application("sqs")}
        finally:
            s3_backends[ACCOUNT]["aws"].reset()
            sqs_backends[ACCOUNT][LOCAL_REGION].reset()


@cache
def _application(service: Literal["s3", "sqs"]) -> WSGIApplication:
    """It holds no data, so one serves each stack that this process starts."""
    with patch.object(werkzeug_app, "DISABLE_GLOBAL_CORS", True):  # browsers never get this far
        return werkzeug_app.create_backend_app(service)


@dataclass(frozen=True)
class Message:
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

    def length(self) -> int:
        """Counts the messages that nobody has received. moto's own count walks the queue."""
        with MOTO_LOCK:
            queue = _sqs().queues.get(self.name)
            return len(queue._messages) - len(queue.pending_messages) if queue else 0

    def send(self, body: str) -> None:
        with MOTO_LOCK:
            _add_message(_sqs().queues.get(self.name), body)

    def receive(self, most: int) -> list[Message]:
        """Hides and gives some messages. Those with no tries left become dead letters."""
        with MOTO_LOCK:
            queue: Any = _sqs().queues.get(self.name)
            if not queue:
                return []
            received = _sqs().receive_message(self.name, most, 0, queue.visibility_timeout)
        return [_as_message(message) for message in received]

    def delete(self, message: Message) -> None:
        with MOTO_LOCK, suppress(QueueDoesNotExist, ReceiptHandleIsInvalid):  # it was purged
            _sqs().delete_message(self.name, message.receipt)

    def release(self, message: Message, seconds: int) -> None:
        """Shows the message again after so long. If SQS refuses, it comes back in its own time."""
        with MOTO_LOCK, suppress(QueueDoesNotExist, ReceiptHandleIsInvalid, InvalidParameterValue):
            _sqs().change_message_visibility(self.name, message.receipt, seconds)


def _sqs() -> SQSBackend:
    return sqs_backends[ACCOUNT][LOCAL_REGION]


def _queue_event(account: str, event: Any, queue_name: str, region: str) -> None:
    """Sends one of S3's notifications."""
    _add_message(sqs_backends[account][region].queues.get(queue_name), json.dumps(event))


def _add_message(queue: Any, body: str) -> None:
    """moto's `send_message` would walk the whole queue three times, to read one attribute."""
    if queue:
        message = sqs_models.Message(str(uuid.uuid4()), body)
        message.mark_sent(queue.delay_seconds)
        queue.add_message(message)


def _is_retained(backend: Any, queue_name: str, message: Any) -> bool:
    """To read this one attribute, moto would walk the whole queue nine times for each message."""
    age = time.time() - message.sent_timestamp / 1000
    return bool(age < backend.get_queue(queue_name).message_retention_period)


def _as_message(received: Any) -> Message:
    attributes = {
        "ApproximateReceiveCount": str(received.approximate_receive_count),
        "SentTimestamp": str(received.sent_timestamp),
        "SenderId": received.sender_id,
        "ApproximateFirstReceiveTimestamp": str(received.approximate_first_receive_timestamp),
    }
    return Message(received.id, received.receipt_handle, received.body, attributes)


def _match_line_ends_too(converter: Any, url_map: Any, pattern: str) -> None:
    """Without this, no request reaches a key with a line end in it."""
    converter.map = url_map
    converter.regex = f"(?s:{pattern})"


def _put_and_note(
    backend: S3Backend, bucket_name: str, key_name: str, *more: Any, **rest: Any
) -> FakeKey:
    """Notes each written key. A copy and a multipart upload end here too."""
    stored = _put_object(backend, bucket_name, key_name, *more, **rest)
    changed.add(Place(bucket_name, key_name))
    return stored


def _get_only_the_range(response: S3Response) -> Any:
    """moto would read all of a large object from its temporary file, and then cut it."""

    def mapped(key: Any) -> Any:
        if key.size <= _LARGEST_IN_MEMORY:
            return _value.__get__(key)
        key._value_buffer.flush()
        return mmap.mmap(key._value_buffer.fileno(), 0, access=mmap.ACCESS_READ)

    if not re.fullmatch(r"bytes=\d+-\d+", response.headers.get("Range", "")):
        return _get_object(response)
    with patch.object(FakeKey, "value", property(mapped)):
        return _get_object(response)


def _delete_and_notify(
    backend: S3Backend, bucket_name: str, key_name: str, version_id: str | None = None, **rest: Any
) -> Any:
    """S3 announces each deleted version, and moto only a key's last."""
    bucket = backend.get_bucket(bucket_name)
    before = len(bucket.keys.getlist(key_name) or ())
    reply = _delete_object(backend, bucket_name, key_name, version_id, **rest)
    changed.add(Place(bucket_name, key_name))
    left = bucket.keys.getlist(key_name) or []
    if 0 < len(left) < before and isinstance(left[-1], FakeKey):
        event = notifications.S3NotificationEvent.OBJECT_REMOVED_DELETE_EVENT
        notifications.send_event(ACCOUNT, event, bucket, left[-1])
    return reply


def _serialize_with_encoded_keys(response: S3Response, reply: Any) -> Any:
    """XML cannot hold control characters, so most clients ask for encoded keys.

    moto ignores that for versions, and fails if a client does not ask.
    """
    action = str(response.data.get("Action"))
    wants_encoding = "encoding-type" in response.data
    if action == "ListObjectVersions" and wants_encoding:
        reply.result["EncodingType"] = "url"
        _rewrite_keys(reply.result, quote)
    elif action.startswith(("ListObjects", "ListObjectVersions")) and not wants_encoding:
        _rewrite_keys(reply.result, _safe_in_xml)
    return _serialize(response, reply)


def _rewrite_keys(listing: dict[str, Any], rewrite: Callable[[str], str]) -> None:
    entries = [listing]
    for kind in ("Contents", "Versions", "DeleteMarkers", "CommonPrefixes"):
        entries.extend(listing.get(kind) or ())
    for entry in entries:
        for field in ("Key", "Prefix", "KeyMarker", "NextKeyMarker"):
            if field in entry:
                entry[field] = rewrite(entry[field] or "")


def _safe_in_xml(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)
