"""Where an upload's result is stored, and how it says which upload it is of."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from botocore.exceptions import ClientError

import solver
from solver.results import Document, Source

if TYPE_CHECKING:
    from types_boto3_s3 import S3Client

NOT_FOUND = {"404", "NoSuchKey", "NotFound"}
UNREADABLE = "unreadable"  # the error code for an upload that S3 will not give out

DROPS = "drops/"  # what comes through the drop page
# In the results bucket. No record's key ends in `.json`, so no upload can forge one.
INVITATIONS = "drops/.links/"
USAGE = "drops/.usage/"  # apart, as the page's function may write here, but may make no link
EXERCISES = "drops/.exercises/"  # in the puzzle bucket, this has the tries
RECORDS = (INVITATIONS, USAGE, EXERCISES)

_LOST_THE_RACE = {"PreconditionFailed", "ConditionalRequestConflict", "412", "409", *NOT_FOUND}
_LONGEST_KEY = 1024
_KEPT_BYTES = 950


def result_key(key: str) -> str:
    """`KEY.json`, or if that is too long for S3, `START-OF-KEY~SHA256-OF-KEY.json`."""
    encoded = key.encode()
    if len(encoded) + len(".json") <= _LONGEST_KEY:
        return f"{key}.json"
    start = encoded[:_KEPT_BYTES].decode(errors="ignore")
    return f"{start}~{hashlib.sha256(encoded).hexdigest()}.json"


def source_of(bucket: str, key: str, version_id: str | None, etag: str, size: int | None) -> Source:
    """An upload is known by its version id or, where it has none, by its ETag."""
    if version_id in (None, "", "null"):
        return Source(key, None, bucket, key, None, size, etag=etag.strip('"'))
    return Source(key, None, bucket, key, version_id, size)


@dataclass(frozen=True)
class StoredResult:
    """What a HEAD request shows of a result."""

    etag: str
    metadata: Mapping[str, str]

    @staticmethod
    def metadata_for(document: Document) -> dict[str, str]:
        metadata = {
            "source-version-id": document.source.version_id or "null",
            "solver-version": document.solver_version,
        }
        if document.source.etag:
            metadata["source-etag"] = document.source.etag
        if document.error and document.error.code == UNREADABLE:
            metadata[UNREADABLE] = "true"
        return metadata

    @property
    def solver_version(self) -> str | None:
        return self.metadata.get("solver-version")

    def is_of(self, upload: Source) -> bool:
        version_id, etag = (self.metadata.get(f"source-{name}") for name in ("version-id", "etag"))
        return upload.is_same_upload(source_of("", "", version_id, etag or "", None))

    def is_final(self) -> bool:
        """Whether this solver, reading the same upload again, would say the same."""
        return self.solver_version == solver.__version__ and UNREADABLE not in self.metadata


def put_if_unchanged(s3: "S3Client", etag: str | None, **request: Any) -> bool:
    """Writes only if the object still has this ETag or, with none, is still absent."""
    condition: dict[str, Any] = {"IfMatch": etag} if etag else {"IfNoneMatch": "*"}
    try:
        s3.put_object(**request, **condition)
    except ClientError as error:
        if error_code(error) in _LOST_THE_RACE:
            return False
        raise
    return True


def head_result(s3: "S3Client", bucket: str, key: str) -> StoredResult | None:
    """The result of the upload at this key, if it has one."""
    try:
        response = s3.head_object(Bucket=bucket, Key=result_key(key))
    except ClientError as error:
        if error_code(error) in NOT_FOUND:
            return None
        raise
    return StoredResult(response["ETag"], response["Metadata"])


def error_code(error: ClientError) -> str:
    return error.response.get("Error", {}).get("Code", "")
