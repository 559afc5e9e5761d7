"""What a write or a delete does to a key's versions.

A version goes only if a delete names its id. The exception is the version `null`, which any write
or delete replaces while the bucket's versioning is not enabled.
"""

from types import SimpleNamespace
from typing import Any

from moto.s3 import notifications
from moto.s3.exceptions import AccessDeniedByLock, MalformedXML
from moto.s3.models import FakeDeleteMarker, FakeKey, S3Backend
from moto.s3.utils import _VersionedKeyStore

from puzzledrop.local.emulator.changes import note_change
from puzzledrop.local.emulator.direct_bucket import forget_tags
from puzzledrop.local.emulator.s3.replies import bad_request

_NULL = "null"
_LONGEST_KEY = 1024
_MOST_DELETES = 1000

_motos_put_object = S3Backend.put_object


def put_bucket_versioning(backend: S3Backend, bucket_name: str, status: str) -> None:
    if status not in ("Enabled", "Suspended"):
        raise MalformedXML
    backend.get_bucket(bucket_name).versioning_status = status


def put_object(
    backend: S3Backend, bucket_name: str, key_name: str, *more: Any, **rest: Any
) -> FakeKey:
    """A copy and a multipart upload end here too."""
    if len(key_name.encode()) > _LONGEST_KEY:
        raise bad_request("KeyTooLongError", f"A key has at most {_LONGEST_KEY} bytes.")
    if rest.get("multipart"):
        rest["disable_notification"] = True  # moto sends another event when the upload is complete
    bucket: Any = backend.get_bucket(bucket_name)
    store = bucket.keys
    bucket.keys = _VersionedKeyStore()  # moto makes the version, and touches no earlier one
    try:
        stored = _motos_put_object(backend, bucket_name, key_name, *more, **rest)
    finally:
        bucket.keys = store
    _add(bucket, stored)
    return stored


def delete_object(
    backend: S3Backend,
    bucket_name: str,
    key_name: str,
    version_id: str | None = None,
    bypass: bool = False,
) -> tuple[bool, dict[str, str]]:
    """Gives the reply's headers as moto does, without their `x-amz-`."""
    bucket: Any = backend.get_bucket(bucket_name)
    if version_id is None and bucket.versioning_status:
        marker = _add_delete_marker(bucket, key_name)
        return True, {"version-id": marker.version_id, "delete-marker": "true"}

    headers = {"version-id": version_id} if version_id else {}
    for stored in _with_id(bucket, key_name, version_id or _NULL):
        if isinstance(stored, FakeDeleteMarker):
            headers["delete-marker"] = "true"
        elif stored.is_locked(governance_bypass=bypass):
            raise AccessDeniedByLock
        bucket.keys.remove(key_name, [stored])
        forget_tags([stored])
        note_change(bucket_name, key_name, added=[], removed=[stored])
        _announce_delete(bucket, bucket.keys.get(key_name, stored))
    note_change(bucket_name, key_name, added=[], removed=[])  # it may have a damaged record
    return True, headers


def delete_objects(
    backend: S3Backend, bucket_name: str, objects: list[Any], bypass: bool = False
) -> tuple[list[Any], list[str]]:
    """Gives each deleted key with its version's and its delete marker's id, and the locked keys."""
    has_only_names = all(isinstance(each["Key"], str) for each in objects)
    if len(objects) > _MOST_DELETES or not has_only_names:
        raise MalformedXML
    deleted = []
    locked = []
    for each in objects:
        key = each["Key"]
        version_id = each.get("VersionId")
        try:
            _, headers = delete_object(backend, bucket_name, key, version_id, bypass)
        except AccessDeniedByLock:
            locked.append(key)
        else:
            marker_id = headers["version-id"] if "delete-marker" in headers else None
            deleted.append((key, version_id, marker_id))
    return deleted, locked


def _add_delete_marker(bucket: Any, key: str) -> FakeDeleteMarker:
    named: Any = SimpleNamespace(name=key)
    marker = FakeDeleteMarker(named)
    if not bucket.is_versioned:
        marker._version_id = _NULL
    _add(bucket, marker)
    return marker


def _add(bucket: Any, stored: Any) -> None:
    replaced = _with_id(bucket, stored.name, _NULL) if stored.version_id == _NULL else []
    bucket.keys.add(stored)
    bucket.keys.remove(stored.name, replaced)
    forget_tags(replaced)
    note_change(bucket.name, stored.name, added=[stored], removed=replaced)


def _with_id(bucket: Any, key: str, version_id: str) -> list[Any]:
    return [stored for stored in bucket.keys.history(key) if stored.version_id == version_id]


def _announce_delete(bucket: Any, stored: Any) -> None:
    """A key that still ends in a delete marker has not changed."""
    if isinstance(stored, FakeKey) or stored.name not in bucket.keys:
        event = notifications.S3NotificationEvent.OBJECT_REMOVED_DELETE_EVENT
        notifications.send_event(bucket.account_id, event, bucket, stored)
