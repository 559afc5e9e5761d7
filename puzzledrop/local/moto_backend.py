"""Starts moto, mends it, and reads and restores its objects. No other module imports moto.

All of this goes by way of moto's private parts. If a new version of moto moves one, the patch fails
at the start. If it changes one, `test_moto_backend.py` or `test_storage.py` fails.
"""

import json
import mmap
import re
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any, Literal
from unittest.mock import patch
from urllib.parse import quote
from wsgiref.types import WSGIApplication

from moto.core.common_models import BaseModel
from moto.core.models import DEFAULT_ACCOUNT_ID
from moto.moto_server import werkzeug_app
from moto.moto_server.utilities import RegexConverter
from moto.s3 import models, notifications
from moto.s3.exceptions import NoSuchUpload
from moto.s3.models import FakeDeleteMarker, FakeKey, S3Backend, s3_backends
from moto.s3.responses import S3Response
from moto.s3.utils import CaseInsensitiveDict, _VersionedKeyStore  # type: ignore[attr-defined]
from moto.sqs import models as sqs_models
from moto.sqs.exceptions import InvalidParameterValue, QueueDoesNotExist, ReceiptHandleIsInvalid
from moto.sqs.models import SQSBackend, sqs_backends

from puzzledrop.local.records import Record
from puzzledrop.local.server import ESCAPED_UNDERSCORE
from puzzledrop.stack.served import LOCAL_REGION

ACCOUNT = DEFAULT_ACCOUNT_ID
# moto is not thread-safe: at once, requests lose messages and pass the same condition.
MOTO_LOCK = threading.Lock()

_LARGEST_IN_MEMORY = 16 << 20  # moto keeps a larger object in a temporary file
# What a client can store with an object: a record's name for it, and moto's.
_PROPERTIES = {
    "storage_class": "_storage_class",
    "checksum_algorithm": "checksum_algorithm",
    "checksum": "checksum_value",
    "checksum_type": "checksum_type",
    "checksum_parts": "checksum_parts",
    "encryption": "encryption",
    "kms_key_id": "kms_key_id",
    "bucket_key_enabled": "bucket_key_enabled",
    "redirect": "website_redirect_location",
    "lock_mode": "lock_mode",
    "lock_until": "lock_until",
    "legal_hold": "lock_legal_status",
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

# These are moto's own, which the patches below call.
_put_object = S3Backend.put_object
_delete_object = S3Backend.delete_object
_look_up = S3Backend.get_object
_set_metadata = FakeKey.set_metadata
_get_object = S3Response.get_object
_serialize = S3Response.serialized
_value: Any = FakeKey.value


@contextmanager
def services() -> Iterator[dict[str, WSGIApplication]]:
    """Yields the applications of S3 and SQS. Afterwards, all that was stored is forgotten."""
    with (
        patch.object(RegexConverter, "__init__", _match_line_ends_too),
        patch.object(S3Backend, "put_object", _put_and_note),
        patch.object(S3Backend, "delete_object", _delete_and_notify),
        patch.object(S3Backend, "get_object", _look_up_and_note),
        patch.object(FakeKey, "value", property(_read_body, _value.fset)),
        patch.object(FakeKey, "set_metadata", _set_metadata_with_underscores),
        patch.object(_VersionedKeyStore, "setlist", _replace_versions),
        patch.object(models.MultipartDict, "__missing__", _no_such_upload, create=True),
        # moto would list each object and message that it ever made, and so free none.
        patch.object(BaseModel, "__new__", lambda kind, *_, **__: object.__new__(kind)),
        # To delete a key's last delete marker, moto needs these, which only an object has.
        patch.multiple(FakeDeleteMarker, dispose=lambda _: None, etag="", size=0, create=True),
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
            with MOTO_LOCK:  # a request may still be under way
                _forget_all_objects()
            sqs_backends[ACCOUNT][LOCAL_REGION].reset()


@cache
def _application(service: Literal["s3", "sqs"]) -> WSGIApplication:
    """It holds no data, so one serves each stack that this process starts."""
    with patch.object(werkzeug_app, "DISABLE_GLOBAL_CORS", True):  # browsers never get this far
        application = werkzeug_app.create_backend_app(service)
    application.debug = False  # in debug mode, Flask defines a new class for each request
    return application


# Queues.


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


# Objects. Whoever uses these holds `MOTO_LOCK`.


@dataclass(frozen=True)
class Version:
    """One of moto's versions or delete markers."""

    bucket: str
    _stored: Any

    @property
    def key(self) -> str:
        return str(self._stored.name)

    @property
    def id(self) -> str:
        return str(self._stored.version_id)

    @property
    def modified(self) -> datetime:
        """The time is in UTC, and has no zone."""
        modified: datetime = self._stored.last_modified
        return modified

    @property
    def is_marker(self) -> bool:
        return isinstance(self._stored, FakeDeleteMarker)

    @property
    def etag(self) -> str:
        return "" if self.is_marker else str(self._stored.etag).strip('"')

    @property
    def size(self) -> int:
        return 0 if self.is_marker else int(self._stored.size)

    @property
    def headers(self) -> dict[str, str]:
        return {} if self.is_marker else dict(self._stored.metadata)

    @property
    def number(self) -> int:
        """This is its record's number in the data folder, or 0 until it has one."""
        return getattr(self._stored, "record_number", 0)

    def read(self) -> bytes:
        return _read_body(self._stored)

    def record(self) -> Record:
        properties = {} if self.is_marker else _properties_of(self._stored)
        return Record(
            self.bucket,
            self.key,
            self.id,
            self.modified,
            self.etag or None,
            self.headers,
            self.size,
            properties,
        )

    def move_to_disk(self, number: int, body_path: Path) -> None:
        """Frees moto's copy of the body. From now on, it is read from the file."""
        self._stored.record_number = number
        self._stored.body_path = body_path
        self._stored.dispose()


@dataclass(frozen=True)
class Changes:
    added: list[Version] = field(default_factory=list)
    removed: list[Version] = field(default_factory=list)
    looked_up: list[Version] = field(default_factory=list)  # their properties may have changed
    places: set[tuple[str, str]] = field(default_factory=set)  # each bucket and key written to


_recordings: list[Changes] = []


@contextmanager
def recording() -> Iterator[Changes]:
    """Notes all that happens to objects meanwhile."""
    _recordings.append(Changes())
    try:
        yield _recordings[-1]
    finally:
        _recordings.pop()


def keys(bucket: str) -> list[str]:
    return list(_store(bucket))


def versions(bucket: str, key: str) -> list[Version]:
    """Lists the key's versions and delete markers, the oldest first."""
    return [Version(bucket, stored) for stored in _store(bucket).getlist(key, [])]


def current(bucket: str, key: str) -> Version | None:
    stored = _store(bucket).get(key)
    return Version(bucket, stored) if isinstance(stored, FakeKey) else None


def content(bucket: str, key: str, largest: int) -> bytes | None:
    """Gives the key's bytes, which are empty if it is deleted, or None if it cannot give them."""
    version = current(bucket, key)
    if not version:
        return b""
    try:
        return version.read() if version.size <= largest else None
    except OSError:
        return None


def restore(record: Record) -> Version:
    """Adds the key's newest version, without its body. A damaged record is a ValueError."""
    stored: Any = FakeKey(record.key, b"", ACCOUNT, LOCAL_REGION, bucket_name=record.bucket)
    stored.dispose()
    if not record.etag:
        stored = FakeDeleteMarker(stored)
    stored._version_id = record.version_id
    stored.last_modified = record.modified
    try:
        if record.etag:
            _describe(stored, record)
        if record.bucket not in _s3().buckets:
            _s3().create_bucket(record.bucket, LOCAL_REGION)
    except Exception as error:
        raise ValueError("its bucket or its properties cannot be read") from error
    _store(record.bucket)[record.key] = stored
    return Version(record.bucket, stored)


def expire(bucket: str, key: str, expired: list[Version]) -> None:
    """Removes these versions, and sends no event."""
    removed = [version._stored for version in expired]
    store = _store(bucket)
    store.setlist(key, _without(store.getlist(key), removed))
    if not store.getlist(key):
        store.pop(key)
    _forget_tags(removed)
    for changes in _recordings:
        changes.removed.extend(expired)
        changes.places.add((bucket, key))


def forget(bucket: str, key: str) -> None:
    """Removes all of the key's versions, and neither notes that nor sends an event."""
    store = _store(bucket)
    if key in store:
        _forget_tags(store.getlist(key))
        store.pop(key)


def open_uploads(bucket: str) -> dict[str, datetime]:
    """Gives the time of each multipart upload's oldest part, as moto keeps no earlier one."""
    if bucket not in _s3().buckets:
        return {}
    started = {}
    for upload_id, upload in _s3().buckets[bucket].multiparts.items():
        if upload.parts:
            started[upload_id] = min(part.last_modified for part in upload.parts.values())
    return started


def abort_upload(bucket: str, upload_id: str) -> None:
    _s3().abort_multipart_upload(bucket, upload_id)


def _s3() -> S3Backend:
    return s3_backends[ACCOUNT]["aws"]


def _store(bucket: str) -> Any:
    """A bucket that a client has deleted counts as empty."""
    found = _s3().buckets.get(bucket)
    return found.keys if found else _VersionedKeyStore()


def _forget_tags(removed: list[Any]) -> None:
    for stored in removed:
        if isinstance(stored, FakeKey):
            _s3().tagger.delete_all_tags_for_resource(stored.arn)


def _forget_all_objects() -> None:
    for bucket in _s3().buckets:
        for key in keys(bucket):
            forget(bucket, key)
    _s3().reset()


def _properties_of(stored: Any) -> dict[str, Any]:
    properties = {name: getattr(stored, attribute) for name, attribute in _PROPERTIES.items()}
    properties["tags"] = _s3().tagger.get_tag_dict_for_resource(stored.arn)
    if stored.acl:
        properties["grants"] = [_as_plain_grant(grant) for grant in stored.acl.grants]
    if stored._expiry:
        properties["restored_until"] = stored._expiry.isoformat()
    if stored.multipart:
        part_sizes = getattr(stored.multipart, "completed_part_sizes", [])  # not in moto 5.2.0
        properties["multipart"] = {"id": stored.multipart.id, "part_sizes": part_sizes}
    return {name: value for name, value in properties.items() if value}


def _as_plain_grant(grant: models.FakeGrant) -> dict[str, Any]:
    grantees = [[each.id, each.uri, each.display_name] for each in grant.grantees]
    return {"grantees": grantees, "permissions": grant.permissions}


def _as_motos_grant(grant: dict[str, Any]) -> models.FakeGrant:
    grantees = [models.FakeGrantee(*each) for each in grant["grantees"]]
    return models.FakeGrant(grantees, grant["permissions"])


def _describe(stored: Any, record: Record) -> None:
    """Gives one of moto's versions all that the record says of it."""
    stored._etag = record.etag
    stored._is_versioned = record.version_id != "null"
    stored.contentsize = record.size
    stored.set_metadata(record.headers)
    properties = record.properties
    for name, attribute in _PROPERTIES.items():
        if name in properties:
            setattr(stored, attribute, properties[name])
    if "grants" in properties:
        stored.acl = models.FakeAcl([_as_motos_grant(grant) for grant in properties["grants"]])
    if "restored_until" in properties:
        stored._expiry = datetime.fromisoformat(properties["restored_until"])
        stored.status = "RESTORED"
    if "multipart" in properties:
        stored.multipart = models.FakeMultipart(record.key, stored.metadata, ACCOUNT, LOCAL_REGION)
        stored.multipart.id = properties["multipart"]["id"]
        stored.multipart.completed_part_sizes = properties["multipart"]["part_sizes"]
    if "tags" in properties:
        tagger = _s3().tagger
        tagger.tag_resource(stored.arn, tagger.convert_dict_to_tags_input(properties["tags"]))


# The patches of S3.


def _match_line_ends_too(converter: Any, url_map: Any, pattern: str) -> None:
    """Without this, no request reaches a key with a line end in it."""
    converter.map = url_map
    converter.regex = f"(?s:{pattern})"


def _put_and_note(
    backend: S3Backend, bucket_name: str, key_name: str, *more: Any, **rest: Any
) -> FakeKey:
    """Notes each new version. A copy and a multipart upload end here too.

    moto would go through all the earlier versions, so it is shown none.
    """
    bucket = backend.get_bucket(bucket_name)
    history = dict.pop(bucket.keys, key_name, [])
    try:
        stored = _put_object(backend, bucket_name, key_name, *more, **rest)
    finally:
        if history:
            dict.__setitem__(bucket.keys, key_name, history)

    if bucket.is_versioned:
        history.append(stored)
        dict.__setitem__(bucket.keys, key_name, history)
        _note(bucket_name, key_name, added=[stored], removed=[])
    else:
        bucket.keys.setlist(key_name, [stored])
        _note(bucket_name, key_name, added=[stored], removed=history)
    return stored


def _delete_and_notify(
    backend: S3Backend, bucket_name: str, key_name: str, version_id: str | None = None, **rest: Any
) -> Any:
    """Notes what went. S3 announces each deleted version, and moto only a key's last."""
    bucket = backend.get_bucket(bucket_name)
    before = list(bucket.keys.getlist(key_name, []))
    reply = _delete_object(backend, bucket_name, key_name, version_id, **rest)
    left = bucket.keys.getlist(key_name, [])
    removed = _without(before, left)
    _note(bucket_name, key_name, added=left[len(before) :], removed=removed)
    _forget_tags(removed)
    if removed and left and isinstance(left[-1], FakeKey):
        event = notifications.S3NotificationEvent.OBJECT_REMOVED_DELETE_EVENT
        notifications.send_event(ACCOUNT, event, bucket, left[-1])
    return reply


def _look_up_and_note(backend: S3Backend, bucket_name: str, *more: Any, **rest: Any) -> Any:
    """moto looks a version up before it changes its tags, grants, lock or restored copy."""
    stored = _look_up(backend, bucket_name, *more, **rest)
    if _recordings and isinstance(stored, FakeKey):
        _recordings[-1].looked_up.append(Version(bucket_name, stored))
    return stored


def _note(bucket: str, key: str, added: list[Any], removed: list[Any]) -> None:
    for changes in _recordings:
        changes.places.add((bucket, key))
        changes.added.extend(Version(bucket, stored) for stored in added)
        for stored in removed:
            version = Version(bucket, stored)
            if version in changes.added:  # one request made a delete marker, and deleted it
                changes.added.remove(version)
            else:
                changes.removed.append(version)


def _replace_versions(store: Any, key: str, kept: list[Any]) -> None:
    """moto would compare each version with each other."""
    for stored in _without(store.getlist(key, []), kept):
        stored.dispose()
    dict.__setitem__(store, key, kept)


def _without(stored: list[Any], others: list[Any]) -> list[Any]:
    unwanted = set(others)
    return [each for each in stored if each not in unwanted]


def _no_such_upload(uploads: Any, upload_id: str) -> None:
    """moto would answer 500, which clients retry."""
    raise NoSuchUpload(upload_id)


def _set_metadata_with_underscores(key: FakeKey, metadata: Any, replace: bool = False) -> None:
    """Undoes what `server.py` did to get these names past waitress."""
    named = {name.replace(ESCAPED_UNDERSCORE, "_"): value for name, value in metadata.items()}
    _set_metadata(key, CaseInsensitiveDict(named), replace)


def _read_body(key: Any) -> bytes:
    """moto would keep each body in memory, or in a temporary file that stays open."""
    path: Path | None = getattr(key, "body_path", None)
    if path is None:
        return bytes(_value.fget(key))
    return path.read_bytes() if key.size else b""


def _map_body(key: Any) -> Any:
    if key.size <= _LARGEST_IN_MEMORY:
        return _read_body(key)
    if hasattr(key, "body_path"):
        with key.body_path.open("rb") as file:
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    key._value_buffer.flush()
    return mmap.mmap(key._value_buffer.fileno(), 0, access=mmap.ACCESS_READ)


def _get_only_the_range(response: S3Response) -> Any:
    """moto would read all of a large object from its file, and then cut it."""
    if not re.fullmatch(r"bytes=\d+-\d+", response.headers.get("Range", "")):
        return _get_object(response)
    with patch.object(FakeKey, "value", property(_map_body)):
        return _get_object(response)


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
        for name in ("Key", "Prefix", "KeyMarker", "NextKeyMarker"):
            if name in entry:
                entry[name] = rewrite(entry[name] or "")


def _safe_in_xml(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)
