"""Downloads that break off. botocore's own retries end when the headers are in."""

from contextlib import closing
from typing import TYPE_CHECKING, Any

from botocore import exceptions

if TYPE_CHECKING:
    from types_boto3_s3 import S3Client

_TRIES = 5


class BrokenDownload(exceptions.BotoCoreError):
    fmt = "The download of {key} broke off each time: {cause}"


def errors_of_a_broken_download() -> tuple[type[Exception], ...]:
    from urllib3.exceptions import SSLError  # slow to import, and `solve` needs none of it

    return (
        exceptions.ResponseStreamingError,
        exceptions.ReadTimeoutError,
        exceptions.IncompleteReadError,
        exceptions.FlexibleChecksumError,
        SSLError,
    )


def download(s3: "S3Client", **request: Any) -> bytes:
    """Gives an object's bytes, and starts again if they stop coming."""
    cause = None
    for _ in range(_TRIES):
        with closing(s3.get_object(**request)["Body"]) as body:
            try:
                return body.read()
            except errors_of_a_broken_download() as error:
                cause = error
    raise BrokenDownload(key=request["Key"], cause=cause)
