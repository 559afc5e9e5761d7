"""The three S3 requests: read an upload, look at its result, and write that conditionally."""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from botocore.exceptions import ClientError

import solver
from handlers.documents import Document, Source
from handlers.events import Upload
from handlers.keys import result_key

if TYPE_CHECKING:
    from botocore.response import StreamingBody
    from types_boto3_s3 import S3Client

_NOT_FOUND = {"404", "NoSuchKey", "NotFound"}
_LOST_THE_RACE = {"PreconditionFailed", "ConditionalRequestConflict", "412", "409", *_NOT_FOUND}


@dataclass(frozen=True)
class StoredResult:
    etag: str
    metadata: dict[str, str]

    def is_for(self, version_id: str | None) -> bool:
        """Whether this solver made it from that version. With no version, none can tell."""
        stamp = _stamp(version_id)
        return _real(version_id) is not None and stamp.items() <= self.metadata.items()


@dataclass(frozen=True)
class Store:
    s3: "S3Client"
    results_bucket: str

    def open(self, upload: Upload) -> "tuple[Source, StreamingBody] | None":
        """The key's current version, or None if it is gone."""
        try:
            response = self.s3.get_object(Bucket=upload.bucket, Key=upload.key)
        except ClientError as error:
            if _code(error) in _NOT_FOUND:
                return None
            raise
        source = Source(
            name=upload.key,
            bucket=upload.bucket,
            key=upload.key,
            version_id=_real(response.get("VersionId")),
            size=response["ContentLength"],
        )
        return source, response["Body"]

    def stored_result(self, key: str) -> StoredResult | None:
        try:
            response = self.s3.head_object(Bucket=self.results_bucket, Key=result_key(key))
        except ClientError as error:
            if _code(error) in _NOT_FOUND:
                return None
            raise
        return StoredResult(response["ETag"], response["Metadata"])

    def write(self, key: str, document: Document, replacing: StoredResult | None) -> bool:
        """Write unless the result is no longer `replacing`, and say whether it was written."""
        condition: dict[str, Any] = (
            {"IfMatch": replacing.etag} if replacing else {"IfNoneMatch": "*"}
        )
        # People read single results. Indenting an archive's would triple the time to encode it.
        indent = None if document["status"] == "archive" else 2
        try:
            self.s3.put_object(
                Bucket=self.results_bucket,
                Key=result_key(key),
                Body=(json.dumps(document, indent=indent) + "\n").encode(),
                ContentType="application/json",
                Metadata=_stamp(document["source"]["version_id"]),
                **condition,
            )
        except ClientError as error:
            if _code(error) in _LOST_THE_RACE:
                return False
            raise
        return True


def _stamp(version_id: str | None) -> dict[str, str]:
    return {"source-version-id": version_id or "null", "solver-version": solver.__version__}


def _real(version_id: str | None) -> str | None:
    return None if version_id == "null" else version_id


def _code(error: ClientError) -> str:
    return error.response.get("Error", {}).get("Code", "")
