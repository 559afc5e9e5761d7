"""The S3 requests: open an upload, and write its result conditionally."""

import io
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from botocore import exceptions
from botocore.exceptions import ClientError
from urllib3.exceptions import SSLError

from handlers.events import Upload
from handlers.keys import (
    NOT_FOUND,
    UNREADABLE,
    StoredResult,
    error_code,
    put_if_unchanged,
    result_key,
    source_of,
)
from solver.judging.uploads import Encoded, Stream
from solver.results import Document, Error, Source

if TYPE_CHECKING:
    from types_boto3_s3 import S3Client

# botocore's own retries end when the headers are in.
BROKEN_DOWNLOAD = (
    exceptions.ResponseStreamingError,
    exceptions.ReadTimeoutError,
    exceptions.IncompleteReadError,
    exceptions.FlexibleChecksumError,
    SSLError,
)


@dataclass(frozen=True)
class S3Object:
    """What the key holds now."""

    source: Source
    body: Stream
    error: Error | None = None  # why S3 will not give out the body, however often we ask

    def is_read_in(self, document: Document) -> bool:
        """Whether the document is surely made from this very content."""
        was_read = not document.error or document.error.code != UNREADABLE
        return (
            was_read
            and bool(self.source.version_id)
            and self.source.is_same_upload(document.source)
        )


@dataclass(frozen=True)
class Absent:
    has_delete_marker: bool


@dataclass(frozen=True)
class Store:
    s3: "S3Client"
    results_bucket: str

    @contextmanager
    def open(self, upload: Upload) -> Iterator[S3Object | Absent]:
        try:
            response = self.s3.get_object(Bucket=upload.bucket, Key=upload.key)
        except ClientError as error:
            yield self._explain(upload, error)
            return
        with closing(response["Body"]) as body:
            version_id, size = response.get("VersionId"), response["ContentLength"]
            source = source_of(upload.bucket, upload.key, version_id, response["ETag"], size)
            yield S3Object(source, body)

    def write(self, key: str, result: Encoded, replacing: StoredResult | None) -> bool:
        """Write unless the result is no longer `replacing`, and say whether it was written."""
        return put_if_unchanged(
            self.s3,
            replacing.etag if replacing else None,
            Bucket=self.results_bucket,
            Key=result_key(key),
            Body=result.body,
            ContentType="application/json",
            Metadata=StoredResult.metadata_for(result.document),
        )

    def _explain(self, upload: Upload, error: ClientError) -> S3Object | Absent:
        """What a refused GET means, by the bucket's listing. Raises it if a retry may help."""
        headers = error.response.get("ResponseMetadata", {}).get("HTTPHeaders", {})
        if headers.get("x-amz-delete-marker") == "true":
            return Absent(has_delete_marker=True)
        code = error_code(error)
        is_locked = code == "InvalidRequest" and "Server Side Encryption" in str(error)
        # A role that may list only one prefix can get 403 in place of 404.
        if code not in {*NOT_FOUND, "AccessDenied", "InvalidObjectState"} and not is_locked:
            raise error
        try:
            listing = self.s3.list_object_versions(
                Bucket=upload.bucket, Prefix=upload.key, MaxKeys=1
            )
        except ClientError as refusal:
            if code in NOT_FOUND and error_code(refusal) == "AccessDenied":
                return Absent(has_delete_marker=False)
            raise error from None

        listed = next((v for v in listing.get("Versions", []) if v["Key"] == upload.key), None)
        if not listed:
            markers = listing.get("DeleteMarkers", [])
            return Absent(any(marker["Key"] == upload.key for marker in markers))
        if code == "InvalidObjectState":
            message = (
                f"The file is archived in the storage class {listed['StorageClass']}. "
                "Restore it, and it will be solved."
            )
        elif is_locked:
            message = "The file is encrypted with a key of your own (SSE-C). Upload it without."
        else:
            raise error
        source = source_of(
            upload.bucket, upload.key, listed.get("VersionId"), listed["ETag"], listed["Size"]
        )
        return S3Object(source, io.BytesIO(), Error(UNREADABLE, message))
