"""Reads and restores moto's objects, by way of its private parts. Callers hold `MOTO_LOCK`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

from moto.s3.models import FakeDeleteMarker, FakeKey, s3_backends

from handlers.events import Upload
from handlers.freshness import Freshness, Stamp, source_of
from handlers.result_store import ResultHead, result_key
from handlers.sweep.comparison import Compared, Pair, compare
from handlers.sweep.listings import ListedUpload
from puzzledrop.local.moto_backend import ACCOUNT
from puzzledrop.stack.served import LOCAL_NAMES, LOCAL_REGION
from solver.puzzles import registry


@dataclass(frozen=True)
class Version:
    id: str
    modified: str
    etag: str | None  # a delete marker has none
    headers: dict[str, str]
    read: Callable[[], bytes]


def versions(bucket: str, key: str) -> Iterator[Version]:
    """Lists the key's versions and delete markers, the oldest first."""
    for stored in _keys(bucket).getlist(key, []):
        modified = stored.last_modified.isoformat()
        if isinstance(stored, FakeKey):
            etag = stored.etag.strip('"')
            read = partial(getattr, stored, "value")
            yield Version(stored.version_id, modified, etag, dict(stored.metadata), read)
        else:
            yield Version(stored.version_id, modified, etag=None, headers={}, read=bytes)


def restore(bucket: str, key: str, stored: Iterable[Version]) -> None:
    """Replaces the key's versions with these, and sends no event."""
    restored = [_as_moto_keeps_it(bucket, key, version) for version in stored]
    _keys(bucket).setlist(key, restored)
    if not restored:
        _keys(bucket).pop(key)


def content(bucket: str, key: str, largest: int) -> bytes | None:
    """Gives the key's bytes, which are empty if it is deleted, or None if there are too many."""
    current = _keys(bucket).get(key)
    if not isinstance(current, FakeKey):
        return b""
    return current.value if current.size <= largest else None


def unanswered() -> Iterator[Upload]:
    """Makes the sweep's comparison on every upload. Through moto's API it would take minutes."""
    for pair in _pairs():
        compared = compare(pair, _head_of_result)
        if compared.is_unanswered or _had_other_types(compared):
            yield compared.as_work()


def _had_other_types(compared: Compared) -> bool:
    """Says whether a puzzle type has been added, removed or upgraded since the result."""
    if compared.state is not Freshness.OTHER_SOLVER:
        return False
    stamp = _head_of_result(compared.upload.key).stamp
    return stamp is not None and not registry.has_our_types(stamp.solver_version or "")


def _pairs() -> Iterator[Pair]:
    bucket = LOCAL_NAMES["PuzzleBucket"]
    for key, current in _keys(bucket).items():
        if isinstance(current, FakeKey):
            source = source_of(bucket, key, current.version_id, current.etag, current.size)
            result = _result_of(key)
            written_at = result.last_modified if result else None
            yield Pair(ListedUpload(source, current.last_modified), written_at)


def _head_of_result(upload_key: str) -> ResultHead:
    result = _result_of(upload_key)
    headers = result.metadata.items() if result else []
    metadata = {name.removeprefix("x-amz-meta-"): value for name, value in headers}
    return ResultHead(stamp=Stamp.of_metadata(metadata))


def _result_of(upload_key: str) -> FakeKey | None:
    result = _keys(LOCAL_NAMES["ResultsBucket"]).get(result_key(upload_key))
    return result if isinstance(result, FakeKey) else None


def _as_moto_keeps_it(bucket: str, key: str, version: Version) -> Any:
    stored: Any = FakeKey(key, version.read(), ACCOUNT, LOCAL_REGION, bucket_name=bucket)
    stored._etag = version.etag
    stored._is_versioned = version.id != "null"
    stored.set_metadata(version.headers)
    if not version.etag:
        stored = FakeDeleteMarker(stored)
    stored._version_id = version.id
    stored.last_modified = datetime.fromisoformat(version.modified)
    return stored


def _keys(bucket: str) -> Any:
    backend = s3_backends[ACCOUNT]["aws"]
    if bucket not in backend.buckets:
        backend.create_bucket(bucket, LOCAL_REGION)
    return backend.buckets[bucket].keys
