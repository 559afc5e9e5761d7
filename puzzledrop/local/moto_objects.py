"""moto's stored objects, by way of its private parts. Callers hold `moto_backend.TURN`."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple

from moto.s3.models import FakeDeleteMarker, FakeKey, s3_backends

from handlers.events import Upload
from handlers.freshness import Stamp, freshness, source_of
from handlers.result_store import result_key
from puzzledrop.local.moto_backend import ACCOUNT
from puzzledrop.stack.served import LOCAL_NAMES, LOCAL_REGION


class Version(NamedTuple):
    id: str
    modified: str
    etag: str | None  # a delete marker has none
    headers: dict[str, str]
    read: Callable[[], bytes]


def versions(bucket: str, key: str) -> Iterator[Version]:
    """The oldest first."""
    for each in _keys(bucket).getlist(key, []):
        identity = each.version_id, each.last_modified.isoformat()
        if isinstance(each, FakeKey):
            read = partial(getattr, each, "value")
            yield Version(*identity, each.etag.strip('"'), dict(each.metadata), read)
        else:
            yield Version(*identity, None, {}, bytes)


def restore(bucket: str, key: str, stored: Iterable[Version]) -> None:
    """Sends no event."""
    made = []
    for version in stored:
        each: Any = FakeKey(key, version.read(), ACCOUNT, LOCAL_REGION, bucket_name=bucket)
        each._etag, each._is_versioned = version.etag, version.id != "null"
        each.set_metadata(version.headers)
        each = each if version.etag else FakeDeleteMarker(each)
        each._version_id, each.last_modified = version.id, datetime.fromisoformat(version.modified)
        made.append(each)
    _keys(bucket).setlist(key, made)
    if not made:
        _keys(bucket).pop(key)


def content(bucket: str, key: str, largest: int) -> bytes | None:
    """None if it is larger than that."""
    current = _keys(bucket).get(key)
    if not isinstance(current, FakeKey):
        return b""
    return current.value if current.size <= largest else None


def unanswered() -> Iterator[Upload]:
    """What `backfill` would find, in a thousandth of the time."""
    bucket, results = LOCAL_NAMES["PuzzleBucket"], _keys(LOCAL_NAMES["ResultsBucket"])
    for key, current in _keys(bucket).items():
        if isinstance(current, FakeKey):
            headers = getattr(results.get(result_key(key)), "metadata", {})
            metadata = {name.removeprefix("x-amz-meta-"): headers[name] for name in headers}
            upload = source_of(bucket, key, current.version_id, current.etag, current.size)
            if not freshness(Stamp.of_metadata(metadata), upload).is_of_this_upload:
                yield Upload(bucket, key, current.size)


def _keys(bucket: str) -> Any:
    backend = s3_backends[ACCOUNT]["aws"]
    return (backend.buckets.get(bucket) or backend.create_bucket(bucket, LOCAL_REGION)).keys
