"""The puzzle bucket: opens what a key holds now, or finds out why S3 will not give it out."""

import io
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from botocore.exceptions import ClientError

from puzzledrop.store import (
    MARKED_AS_A_FOLDER,
    NOT_FOUND,
    TYPE_METADATA,
    UNREADABLE,
    Upload,
    error_code,
    first_version_page,
    is_locked,
    is_marker,
    source_of,
)
from solver.judging import Stream
from solver.results import Error, Source

if TYPE_CHECKING:
    from types_boto3_s3 import S3Client


@dataclass(frozen=True)
class S3Object:
    source: Source
    body: Stream
    error: Error | None = None  # why there is no body to solve, however often we ask
    puzzle: str | None = None  # the type that its metadata names


@dataclass(frozen=True)
class Absent:
    has_delete_marker: bool


@contextmanager
def open_upload(s3: "S3Client", upload: Upload) -> Iterator[S3Object | Absent]:
    try:
        response = s3.get_object(Bucket=upload.bucket, Key=upload.key)
    except ClientError as error:
        yield _explain(s3, upload, error)
        return
    with closing(response["Body"]) as body:
        version_id = response.get("VersionId")
        size = response["ContentLength"]
        modified = response.get("LastModified")
        source = source_of(upload.bucket, upload.key, version_id, response["ETag"], size, modified)
        is_a_folder = is_marker(upload.key, size, response.get("ContentType", ""))
        puzzle = response.get("Metadata", {}).get(TYPE_METADATA) or None
        yield S3Object(source, body, MARKED_AS_A_FOLDER if is_a_folder else None, puzzle)


def _explain(s3: "S3Client", upload: Upload, error: ClientError) -> S3Object | Absent:
    """Finds what a refused GET means from the bucket's listing. Raises it if a retry may help."""
    headers = error.response.get("ResponseMetadata", {}).get("HTTPHeaders", {})
    if headers.get("x-amz-delete-marker") == "true":
        return Absent(has_delete_marker=True)

    code = error_code(error)
    is_archived = code == "InvalidObjectState"
    # A role that may list only one prefix can get 403 in place of 404.
    may_be_absent = code in NOT_FOUND or code == "AccessDenied"
    if not (is_archived or is_locked(error) or may_be_absent):
        raise error
    try:
        listing = first_version_page(s3, upload.bucket, upload.key)
    except ClientError as refusal:
        if code in NOT_FOUND and error_code(refusal) == "AccessDenied":
            return Absent(has_delete_marker=False)
        raise error from None

    versions = [item for item in listing.get("Versions", []) if item["Key"] == upload.key]
    if not versions:
        markers = listing.get("DeleteMarkers", [])
        return Absent(has_delete_marker=any(item["Key"] == upload.key for item in markers))
    listed = versions[0]
    if is_archived:
        message = (
            f"The file is archived in the storage class {listed['StorageClass']}. "
            "Restore it, and it will be solved."
        )
    elif is_locked(error):
        message = "The file is encrypted with a key of your own (SSE-C). Upload it without."
    else:
        raise error
    version_id = listed.get("VersionId")
    source = source_of(upload.bucket, upload.key, version_id, listed["ETag"], listed["Size"])
    return S3Object(source, io.BytesIO(), Error(UNREADABLE, message))
