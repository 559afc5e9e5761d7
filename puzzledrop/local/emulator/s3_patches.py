"""Makes moto's S3 act as the real one does, and keeps it quick and small."""

import mmap
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch
from urllib.parse import quote

from moto.moto_server.utilities import RegexConverter
from moto.s3 import models, notifications
from moto.s3.exceptions import NoSuchUpload
from moto.s3.models import FakeDeleteMarker, FakeKey, S3Backend
from moto.s3.responses import S3Response
from moto.s3.utils import CaseInsensitiveDict, _VersionedKeyStore  # type: ignore[attr-defined]

from puzzledrop.local.emulator.changes import note_change, note_look_up
from puzzledrop.local.emulator.direct_bucket import forget_tags, without
from puzzledrop.local.emulator.http_server import ESCAPED_UNDERSCORE
from puzzledrop.local.emulator.versions import read_body
from puzzledrop.stack import local_stack

_LARGEST_IN_MEMORY = 16 << 20  # moto keeps a larger object in a temporary file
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
def patched_s3() -> Iterator[None]:
    with (
        patch.object(RegexConverter, "__init__", _match_line_ends_too),
        patch.object(S3Backend, "put_object", _put_and_note),
        patch.object(S3Backend, "delete_object", _delete_and_notify),
        patch.object(S3Backend, "get_object", _look_up_and_note),
        patch.object(FakeKey, "value", property(read_body, _value.fset)),
        patch.object(FakeKey, "set_metadata", _set_metadata_with_underscores),
        patch.object(_VersionedKeyStore, "setlist", _replace_versions),
        patch.object(models.MultipartDict, "__missing__", _no_such_upload, create=True),
        # To delete a key's last delete marker, moto needs these, which only an object has.
        patch.multiple(FakeDeleteMarker, dispose=lambda _: None, etag="", size=0, create=True),
        patch.object(S3Response, "get_object", _get_only_the_range),
        # For each page of a listing, moto would copy the whole bucket, and keep the copy.
        patch.object(FakeKey, "__deepcopy__", lambda key, memo: key, create=True),
        patch.object(S3Response, "serialized", _serialize_with_encoded_keys),
    ):
        yield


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
        note_change(bucket_name, key_name, added=[stored], removed=[])
    else:
        bucket.keys.setlist(key_name, [stored])
        note_change(bucket_name, key_name, added=[stored], removed=history)
    return stored


def _delete_and_notify(
    backend: S3Backend, bucket_name: str, key_name: str, version_id: str | None = None, **rest: Any
) -> Any:
    """Notes what went. S3 announces each deleted version, and moto only a key's last."""
    bucket = backend.get_bucket(bucket_name)
    before = list(bucket.keys.getlist(key_name, []))
    reply = _delete_object(backend, bucket_name, key_name, version_id, **rest)
    left = bucket.keys.getlist(key_name, [])
    removed = without(before, left)
    note_change(bucket_name, key_name, added=left[len(before) :], removed=removed)
    forget_tags(removed)
    if removed and left and isinstance(left[-1], FakeKey):
        event = notifications.S3NotificationEvent.OBJECT_REMOVED_DELETE_EVENT
        notifications.send_event(local_stack.LOCAL_ACCOUNT, event, bucket, left[-1])
    return reply


def _look_up_and_note(backend: S3Backend, bucket_name: str, *more: Any, **rest: Any) -> Any:
    """moto looks a version up before it changes its tags, grants, lock or restored copy."""
    stored = _look_up(backend, bucket_name, *more, **rest)
    if isinstance(stored, FakeKey):
        note_look_up(bucket_name, stored)
    return stored


def _replace_versions(store: Any, key: str, kept: list[Any]) -> None:
    """moto would compare each version with each other."""
    for stored in without(store.getlist(key, []), kept):
        stored.dispose()
    dict.__setitem__(store, key, kept)


def _no_such_upload(uploads: Any, upload_id: str) -> None:
    """moto would answer 500, which clients retry."""
    raise NoSuchUpload(upload_id)


def _set_metadata_with_underscores(key: FakeKey, metadata: Any, replace: bool = False) -> None:
    """Undoes what `http_server.py` did to get these names past waitress."""
    named = {name.replace(ESCAPED_UNDERSCORE, "_"): value for name, value in metadata.items()}
    _set_metadata(key, CaseInsensitiveDict(named), replace)


def _map_body(key: Any) -> Any:
    if key.size <= _LARGEST_IN_MEMORY:
        return read_body(key)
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
