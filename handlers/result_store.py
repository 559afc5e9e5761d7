"""The results bucket: where an upload's result lies, how to look at it, and how to replace it."""

import hashlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

from botocore.exceptions import ClientError

from handlers.freshness import Stamp
from handlers.s3 import NOT_FOUND, error_code, put_if_unchanged
from solver.judging.uploads import Encoded

if TYPE_CHECKING:
    from types_boto3_s3 import S3Client

_LONGEST_KEY = 1024
_KEPT_BYTES = 950


def result_key(key: str) -> str:
    """Gives `KEY.json` or, if that is too long for S3, `START-OF-KEY~SHA256-OF-KEY.json`."""
    encoded = key.encode()
    if len(encoded) + len(".json") <= _LONGEST_KEY:
        return f"{key}.json"
    start = encoded[:_KEPT_BYTES].decode(errors="ignore")
    return f"{start}~{hashlib.sha256(encoded).hexdigest()}.json"


@dataclass(frozen=True)
class ResultHead:
    """What a HEAD request shows of a result. Where there is none, both fields are None."""

    etag: str | None = None
    stamp: Stamp | None = None


NO_RESULT = ResultHead()


@dataclass(frozen=True)
class ResultStore:
    s3: "S3Client"
    bucket: str

    def head(self, upload_key: str) -> ResultHead:
        try:
            response = self.s3.head_object(Bucket=self.bucket, Key=result_key(upload_key))
        except ClientError as error:
            if error_code(error) in NOT_FOUND:
                return NO_RESULT
            raise
        return ResultHead(response["ETag"], Stamp.of_metadata(response["Metadata"]))

    def write(self, upload_key: str, result: Encoded, replacing: ResultHead) -> bool:
        """Writes unless the result is no longer `replacing`, and says whether it wrote."""
        return put_if_unchanged(
            self.s3,
            replacing.etag,
            Bucket=self.bucket,
            Key=result_key(upload_key),
            Body=result.body,
            ContentType="application/json",
            Metadata=Stamp.of_document(result.document).as_metadata(),
        )
