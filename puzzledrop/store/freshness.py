"""Whether a result is current. The function, the commands and the client all ask here."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import Enum, auto

from solver.puzzles import registry
from solver.results import Document, Source

TYPE_METADATA = "puzzle"
UNREADABLE = "unreadable"  # the error code for an upload that S3 will not give out


class Freshness(Enum):
    MISSING = auto()
    CLASH = auto()  # the result's key holds an object that the function did not write there
    STALE = auto()  # it is another upload's
    UNPROVEN = auto()  # it may be this upload's, as when solver 0.1.0 stored only a size
    DENIED = auto()  # S3 refuses to show the caller what lies at the result's key
    OTHER_SOLVER = auto()  # it is this upload's, from another version of the solver
    UNREADABLE = auto()  # it says that S3 would not give out this upload
    CURRENT = auto()

    @property
    def is_of_this_upload(self) -> bool:
        return self in (Freshness.OTHER_SOLVER, Freshness.UNREADABLE, Freshness.CURRENT)


@dataclass(frozen=True)
class Stamp:
    """What a result says of its origin. It is in the metadata too, where a HEAD shows it."""

    upload: Source
    solver_version: str | None
    is_unreadable: bool

    @classmethod
    def of_document(cls, document: Document) -> "Stamp":
        is_unreadable = document.error is not None and document.error.code == UNREADABLE
        return cls(document.source, document.solver_version, is_unreadable)

    @classmethod
    def of_metadata(cls, metadata: Mapping[str, str]) -> "Stamp":
        version_id = metadata.get("source-version-id")
        etag = metadata.get("source-etag", "")
        upload = source_of("", "", version_id, etag, size=None)
        upload = replace(upload, uploaded_at=metadata.get("source-time"))
        return cls(upload, metadata.get("solver-version"), UNREADABLE in metadata)

    def as_metadata(self) -> dict[str, str]:
        metadata = {
            "source-version-id": self.upload.version_id or "null",
            "solver-version": self.solver_version or "",
        }
        if self.upload.etag:
            metadata["source-etag"] = self.upload.etag
        if self.upload.uploaded_at:
            metadata["source-time"] = self.upload.uploaded_at
        if self.is_unreadable:
            metadata[UNREADABLE] = "true"
        return metadata


def naming_type(puzzle: str | None) -> dict[str, str]:
    """Gives the metadata by which an upload names its puzzle type."""
    return {TYPE_METADATA: puzzle} if puzzle else {}


def source_of(
    bucket: str,
    key: str,
    version_id: str | None,
    etag: str,
    size: int | None,
    modified: datetime | None = None,
) -> Source:
    """An upload is known by its version id or, where it has none, by its ETag and its time."""
    if version_id in (None, "", "null"):
        when = as_upload_time(modified) if modified else None
        return Source(
            key, bucket=bucket, key=key, size=size, etag=etag.strip('"'), uploaded_at=when
        )
    return Source(key, bucket=bucket, key=key, size=size, version_id=version_id)


def as_upload_time(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def freshness_of(
    result: Stamp | None, upload: Source, solver_version: str | None = None
) -> Freshness:
    """Compares a result with a key's current upload, and with this solver or the one named."""
    if result is None:
        return Freshness.MISSING
    if result.upload.version_id != upload.version_id:
        return Freshness.STALE
    if not upload.version_id:
        if not result.upload.etag:
            return Freshness.UNPROVEN if result.upload.size == upload.size else Freshness.STALE
        if result.upload.etag != upload.etag:
            return Freshness.STALE
        # The same bytes may have come again, with metadata that names another type.
        if result.upload.uploaded_at and result.upload.uploaded_at < (upload.uploaded_at or ""):
            return Freshness.STALE

    if result.solver_version != (solver_version or registry.version()):
        return Freshness.OTHER_SOLVER
    if result.is_unreadable:
        return Freshness.UNREADABLE
    return Freshness.CURRENT
