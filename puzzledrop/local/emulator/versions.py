"""One version of an object: as moto holds it, and as plain data that can be stored."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from moto.s3 import models
from moto.s3.models import FakeDeleteMarker, FakeKey

from puzzledrop.local.emulator.backends import s3_backend
from puzzledrop.stack import local_stack

# What a client can store with an object: our name for it, and moto's.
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
_motos_value: Any = FakeKey.value  # taken before `s3/patches.py` replaces it


@dataclass(frozen=True)
class StoredVersion:
    """All that is kept of one version, apart from its body."""

    bucket: str
    key: str
    version_id: str
    modified: datetime
    etag: str | None  # a delete marker has none
    headers: dict[str, str]
    size: int
    properties: dict[str, Any]  # the checksum, storage class, tags and so on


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
        return read_body(self._stored)

    def as_stored(self) -> StoredVersion:
        properties = {} if self.is_marker else _properties_of(self._stored)
        return StoredVersion(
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


def read_body(key: Any) -> bytes:
    """moto would keep each body in memory, or in a temporary file that stays open."""
    path: Path | None = getattr(key, "body_path", None)
    if path is None:
        return bytes(_motos_value.fget(key))
    return path.read_bytes() if key.size else b""


def as_motos_version(version: StoredVersion) -> Any:
    """Makes moto's version or delete marker, without a body."""
    stored: Any = FakeKey(
        version.key,
        b"",
        local_stack.LOCAL_ACCOUNT,
        local_stack.LOCAL_REGION,
        bucket_name=version.bucket,
    )
    stored.dispose()
    if not version.etag:
        stored = FakeDeleteMarker(stored)
    stored._version_id = version.version_id
    stored.last_modified = version.modified
    if version.etag:
        _describe(stored, version)
    return stored


def _properties_of(stored: Any) -> dict[str, Any]:
    properties = {name: getattr(stored, attribute) for name, attribute in _PROPERTIES.items()}
    properties["tags"] = s3_backend().tagger.get_tag_dict_for_resource(stored.arn)
    is_unverified = getattr(stored, "has_unverified_checksum", False)
    properties["checksum_verified"] = bool(stored.checksum_value) and not is_unverified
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


def _describe(stored: Any, version: StoredVersion) -> None:
    """Gives one of moto's versions all that was stored about it."""
    stored._etag = version.etag
    stored._is_versioned = version.version_id != "null"
    stored.contentsize = version.size
    stored.set_metadata(version.headers)
    properties = version.properties
    for name, attribute in _PROPERTIES.items():
        if name in properties:
            setattr(stored, attribute, properties[name])
    stored.has_unverified_checksum = not properties.get("checksum_verified")  # up to release 0.4.0
    if "grants" in properties:
        stored.acl = models.FakeAcl([_as_motos_grant(grant) for grant in properties["grants"]])
    if "restored_until" in properties:
        stored._expiry = datetime.fromisoformat(properties["restored_until"])
        stored.status = "RESTORED"
    if "multipart" in properties:
        stored.multipart = models.FakeMultipart(
            version.key, stored.metadata, local_stack.LOCAL_ACCOUNT, local_stack.LOCAL_REGION
        )
        stored.multipart.id = properties["multipart"]["id"]
        stored.multipart.completed_part_sizes = properties["multipart"]["part_sizes"]
    if "tags" in properties:
        tagger = s3_backend().tagger
        tagger.tag_resource(stored.arn, tagger.convert_dict_to_tags_input(properties["tags"]))
