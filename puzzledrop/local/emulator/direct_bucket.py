"""Reaches moto's objects without HTTP. Callers hold `MOTO_LOCK`."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from moto.s3.models import FakeKey
from moto.s3.utils import _VersionedKeyStore

from puzzledrop.local.emulator.backends import s3_backend
from puzzledrop.local.emulator.changes import note_change
from puzzledrop.local.emulator.versions import StoredVersion, Version, as_motos_version
from puzzledrop.stack import local_stack


@dataclass(frozen=True)
class DirectBucket:
    """One of moto's buckets. Once a client has deleted it, it counts as empty."""

    name: str

    def keys(self) -> list[str]:
        return list(self._store())

    def versions(self, key: str) -> list[Version]:
        """Lists the key's versions and delete markers, the oldest first."""
        return [Version(self.name, stored) for stored in self._store().getlist(key, [])]

    def current(self, key: str) -> Version | None:
        stored = self._store().get(key)
        return Version(self.name, stored) if isinstance(stored, FakeKey) else None

    def current_versions(self) -> list[Version]:
        """Gives the current version of each key that is not deleted."""
        found = map(self.current, self.keys())
        return [version for version in found if version]

    def restore(self, version: StoredVersion) -> Version:
        """Adds the key's newest version, without its body. A damaged one is a ValueError."""
        try:
            stored = as_motos_version(version)
            if self.name not in s3_backend().buckets:
                s3_backend().create_bucket(self.name, local_stack.LOCAL_REGION)
        except Exception as error:
            raise ValueError("its bucket or its properties cannot be read") from error
        self._store()[version.key] = stored
        return Version(self.name, stored)

    def expire(self, key: str, expired: list[Version]) -> None:
        """Removes these versions, and sends no event."""
        removed = [version._stored for version in expired]
        store = self._store()
        store.setlist(key, without(store.getlist(key), removed))
        if not store.getlist(key):
            store.pop(key)
        forget_tags(removed)
        note_change(self.name, key, added=[], removed=removed)

    def forget(self, key: str) -> None:
        """Removes all of the key's versions, and neither notes that nor sends an event."""
        store = self._store()
        if key in store:
            forget_tags(store.getlist(key))
            store.pop(key)

    def open_uploads(self) -> dict[str, datetime]:
        """Gives the time of each multipart upload's oldest part, as moto keeps no earlier one."""
        if self.name not in s3_backend().buckets:
            return {}
        started = {}
        for upload_id, upload in s3_backend().buckets[self.name].multiparts.items():
            if upload.parts:
                started[upload_id] = min(part.last_modified for part in upload.parts.values())
        return started

    def abort_upload(self, upload_id: str) -> None:
        s3_backend().abort_multipart_upload(self.name, upload_id)

    def _store(self) -> Any:
        found = s3_backend().buckets.get(self.name)
        return found.keys if found else _VersionedKeyStore()


def forget_all_objects() -> None:
    for bucket in map(DirectBucket, s3_backend().buckets):
        keys = bucket.keys()
        for key in keys:
            bucket.forget(key)
    s3_backend().reset()


def forget_tags(removed: list[Any]) -> None:
    for stored in removed:
        if isinstance(stored, FakeKey):
            s3_backend().tagger.delete_all_tags_for_resource(stored.arn)


def without(stored: list[Any], others: list[Any]) -> list[Any]:
    unwanted = set(others)
    return [each for each in stored if each not in unwanted]
