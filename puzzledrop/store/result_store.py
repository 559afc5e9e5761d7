"""The results bucket: where an upload's result lies, how to look at it, and how to replace it.

The bucket may be one of the user's own, so an object is replaced only if it is provably the
result that the function wrote at that very key.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from botocore.exceptions import ClientError

from puzzledrop.store.freshness import Freshness, Stamp, freshness_of
from puzzledrop.store.s3 import NOT_FOUND, download, error_code, is_locked, put_if_unchanged
from solver.judging import Encoded
from solver.results import Source

if TYPE_CHECKING:
    from types_boto3_s3 import S3Client

LONGEST_KEY = 1024
_KEPT_BYTES = 950
_KEY_DIGEST = "source-key-sha256"  # a key itself may be too long for metadata, and not ASCII
_IN_EVERY_RELEASE = {"source-version-id", "solver-version"}
_START_OF_A_RESULT = "bytes=0-262143"


def result_key(key: str) -> str:
    """Gives `KEY.json` or, if that is too long for S3, `START-OF-KEY~SHA256-OF-KEY.json`."""
    encoded = key.encode()
    if len(encoded) + len(".json") <= LONGEST_KEY:
        return f"{key}.json"
    start = encoded[:_KEPT_BYTES].decode(errors="ignore")
    return f"{start}~{hashlib.sha256(encoded).hexdigest()}.json"


def prefix_of_results(prefix: str) -> str:
    """Gives what the results of all keys below this prefix start with."""
    return prefix.encode()[:_KEPT_BYTES].decode(errors="ignore")


def clash_advice(key: str) -> str:
    return (
        f"{result_key(key)} in the results bucket is not this upload's result, so it was left "
        "as it is. Rename the upload, or move that object and run `puzzledrop backfill`."
    )


@dataclass(frozen=True)
class ResultHead:
    """What lies at a result's key: nothing, a result with its stamp, or a foreign object."""

    etag: str | None = None
    stamp: Stamp | None = None
    is_foreign: bool = False

    def compared_with(self, upload: Source, solver_version: str | None = None) -> Freshness:
        if self.is_foreign:
            return Freshness.CLASH
        return freshness_of(self.stamp, upload, solver_version)


NO_RESULT = ResultHead()
FOREIGN = ResultHead(is_foreign=True)


@dataclass(frozen=True)
class ResultStore:
    s3: "S3Client"
    bucket: str

    def head(self, upload_key: str) -> ResultHead:
        try:
            response = self.s3.head_object(Bucket=self.bucket, Key=result_key(upload_key))
            is_ours = self._wrote(upload_key, response["Metadata"])
        except ClientError as error:
            if error_code(error) in NOT_FOUND:
                return NO_RESULT
            if error_code(error) == "400" and self._needs_a_key(upload_key):
                return FOREIGN
            raise
        if not is_ours:
            return FOREIGN
        return ResultHead(response["ETag"], Stamp.of_metadata(response["Metadata"]))

    def write(self, upload_key: str, result: Encoded, replacing: ResultHead) -> bool:
        """Writes unless the result is no longer `replacing`, and says whether it wrote."""
        metadata = Stamp.of_document(result.document).as_metadata()
        metadata[_KEY_DIGEST] = _digest(upload_key)
        return put_if_unchanged(
            self.s3,
            replacing.etag,
            Bucket=self.bucket,
            Key=result_key(upload_key),
            Body=result.body,
            ContentType="application/json",
            Metadata=metadata,
        )

    def _wrote(self, upload_key: str, metadata: Mapping[str, str]) -> bool:
        """A copy of a result has our metadata too, so the object must also name this upload."""
        if not metadata.keys() >= _IN_EVERY_RELEASE:
            return False
        if _KEY_DIGEST in metadata:
            return metadata[_KEY_DIGEST] == _digest(upload_key)
        # Up to release 0.3.0, only the document named it.
        return f'"key": {json.dumps(upload_key)}'.encode() in self._start_of(upload_key)

    def _needs_a_key(self, upload_key: str) -> bool:
        """No result is encrypted with SSE-C. Only a GET's refusal says if that is the cause."""
        try:
            self._start_of(upload_key)
        except ClientError as error:
            return is_locked(error)
        return False

    def _start_of(self, upload_key: str) -> bytes:
        key = result_key(upload_key)
        try:
            return download(self.s3, Bucket=self.bucket, Key=key, Range=_START_OF_A_RESULT)
        except ClientError as error:
            if error_code(error) in ("InvalidRange", "InvalidObjectState"):  # empty, or archived
                return b""
            raise


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()
