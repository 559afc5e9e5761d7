"""Starts moto and mends it, by way of its private parts.

`tests/local/test_moto_backend.py` fails if a new version of moto moves any of them.
"""

import mmap
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch
from urllib.parse import quote
from wsgiref.types import WSGIApplication

from moto.core.models import DEFAULT_ACCOUNT_ID
from moto.moto_server import werkzeug_app
from moto.moto_server.utilities import RegexConverter
from moto.s3 import notifications
from moto.s3.models import FakeKey, S3Backend, s3_backends
from moto.s3.responses import S3Response
from moto.sqs.models import Queue, sqs_backends

from puzzledrop.stack.served import LOCAL_REGION

ACCOUNT = DEFAULT_ACCOUNT_ID
# moto is not thread-safe: at once, requests lose messages and pass the same condition.
TURN = threading.Lock()
changed: set[tuple[str, str]] = set()  # the buckets and keys that this turn has written

_put_object, _delete_object = S3Backend.put_object, S3Backend.delete_object
_get_object, _value = S3Response.get_object, FakeKey.value
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_serialize = S3Response.serialized


@contextmanager
def services() -> Iterator[dict[str, WSGIApplication]]:
    """S3 and SQS. Afterwards, all that was stored is forgotten."""
    with (
        patch.object(RegexConverter, "__init__", _match_line_ends_too),
        patch.object(S3Backend, "put_object", _put_and_note),
        patch.object(S3Backend, "delete_object", _delete_and_notify),
        patch.object(S3Response, "get_object", _get_only_the_range),
        # For each page of a listing, moto would copy the whole bucket, and keep the copy.
        patch.object(FakeKey, "__deepcopy__", lambda key, memo: key, create=True),
        patch.object(S3Response, "serialized", _serialize_with_encoded_keys),
    ):
        try:
            yield {name: werkzeug_app.create_backend_app(name) for name in ("s3", "sqs")}
        finally:
            s3_backends[ACCOUNT]["aws"].reset()
            sqs_backends[ACCOUNT][LOCAL_REGION].reset()


def queue_length(name: str) -> int:
    queue: Queue | None = sqs_backends[ACCOUNT][LOCAL_REGION].queues.get(name)
    return queue.approximate_number_of_messages if queue else 0


def _match_line_ends_too(converter: Any, url_map: Any, pattern: str) -> None:
    """Without this, no request reaches a key with a line end in it."""
    converter.map, converter.regex = url_map, f"(?s:{pattern})"


def _put_and_note(
    backend: S3Backend, bucket_name: str, key_name: str, *more: Any, **rest: Any
) -> FakeKey:
    """A copy and a multipart upload end here too."""
    stored = _put_object(backend, bucket_name, key_name, *more, **rest)
    changed.add((bucket_name, key_name))
    return stored


def _get_only_the_range(response: S3Response) -> Any:
    """moto would read all of a large object from its temporary file, and then cut it."""

    def mapped(key: Any) -> Any:
        if key.size <= 16 << 20:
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
    changed.add((bucket_name, key_name))
    left = bucket.keys.getlist(key_name) or []
    if 0 < len(left) < before and isinstance(left[-1], FakeKey):
        event = notifications.S3NotificationEvent.OBJECT_REMOVED_DELETE_EVENT
        notifications.send_event(ACCOUNT, event, bucket, left[-1])
    return reply


def _serialize_with_encoded_keys(response: S3Response, reply: Any) -> Any:
    """XML cannot hold control characters, so most clients ask for encoded keys.

    moto ignores that for versions, and fails if a client does not ask.
    """
    action, is_asked = str(response.data.get("Action")), "encoding-type" in response.data
    if action == "ListObjectVersions" or (action.startswith("ListObjects") and not is_asked):
        listing = reply.result
        if is_asked:
            listing["EncodingType"] = "url"
        kinds = ("Contents", "Versions", "DeleteMarkers", "CommonPrefixes")
        for entry in [listing, *(entry for kind in kinds for entry in listing.get(kind) or ())]:
            for field in entry.keys() & {"Key", "Prefix", "KeyMarker", "NextKeyMarker"}:
                text = entry[field] or ""
                entry[field] = quote(text) if is_asked else _NOT_IN_XML.sub("\ufffd", text)
    return _serialize(response, reply)
