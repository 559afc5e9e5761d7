"""What S3's errors mean, and the conditional write that every safe change is made with."""

from typing import TYPE_CHECKING, Any

from botocore.exceptions import ClientError

if TYPE_CHECKING:
    from types_boto3_s3 import S3Client

NOT_FOUND = {"404", "NoSuchKey", "NotFound"}
_LOST_THE_RACE = {"PreconditionFailed", "ConditionalRequestConflict", "412", "409", *NOT_FOUND}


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


def error_code(error: ClientError) -> str:
    return error.response.get("Error", {}).get("Code", "")
