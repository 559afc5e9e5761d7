"""Reaches moto's objects without HTTP. Callers hold `MOTO_LOCK`."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from moto.s3.exceptions import InvalidBucketName
from moto.s3.models import FakeKey

from puzzledrop.local.emulator.backends import s3_backend
from puzzledrop.local.emulator.changes import note_change
from puzzledrop.local.emulator.key_store import KeyStore
from puzzledrop.local.emulator.versions import StoredVersion, Version, as_motos_version
from puzzledrop.stack import local_stack


@dataclass(frozen=True)
class DirectBucket:
    """One of moto's buckets. Once a client has deleted it, it counts as empty."""

    name: str

    def create(self) -> None:
        """Makes the bucket, unless it exists. A name that no bucket may have is a ValueError."""
        if self.name not in s3_backend().buckets:
            try:
                s3_backend().create_bucket(self.name, local_stack.LOCAL_REGION)
            except InvalidBucketName as error:
                raise ValueError("no bucket may have that name") from error

    def delete(self) -> None:
        """Deletes the bucket, which must be empty."""
        s3_backend().delete_bucket(self.name)

    def set_versioning(self, status: str | None) -> None:
        s3_backend().buckets[self.name].versioning_status = status

    def keys(self) -> list[str]:
        return list(self._store())

    def versions(self, key: str) -> list[Version]:
        """Lists the key's versions and delete markers, the oldest first."""
        return [Version(self.name, stored) for stored in self._store().history(key)]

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
            self.create()
        except Exception as error:
            raise ValueError("its bucket or its properties cannot be read") from error
        bucket = s3_backend().buckets[self.name]
        if version.version_id != "null" and not bucket.versioning_status:
            bucket.versioning_status = "Enabled"  # release 0.4.0 did not store that
        self._store().add(stored)
        return Version(self.name, stored)

    def expire(self, key: str, expired: list[Version]) -> None:
        """Removes these versions, and sends no event."""
        removed = [version._stored for version in expired]
        self._store().remove(key, removed)
        forget_tags(removed)
        note_change(self.name, key, added=[], removed=removed)

    def forget(self, key: str) -> None:
        """Removes all of the key's versions, and neither notes that nor sends an event."""
        store = self._store()
        forget_tags(store.history(key))
        store.forget(key)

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

    def _store(self) -> KeyStore:
        found: Any = s3_backend().buckets.get(self.name)
        return found.keys if found else KeyStore()


def versioning_by_bucket() -> dict[str, str | None]:
    """Gives each bucket's name with "Enabled", "Suspended" or, if it never had versions, None."""
    return {name: bucket.versioning_status for name, bucket in s3_backend().buckets.items()}


def forget_all_objects() -> None:
    for bucket in map(DirectBucket, s3_backend().buckets):
        for key in sorted(bucket.keys(), reverse=True):  # the index then never shifts
            bucket.forget(key)
    s3_backend().reset()


def forget_tags(removed: list[Any]) -> None:
    for stored in removed:
        if isinstance(stored, FakeKey):
            s3_backend().tagger.delete_all_tags_for_resource(stored.arn)
