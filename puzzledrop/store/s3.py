"""What all who talk to S3 share: its errors, downloads, the conditional write, quick listings."""

from contextlib import closing, suppress
from datetime import datetime
from typing import TYPE_CHECKING, Any

from botocore import exceptions
from botocore.exceptions import ClientError

if TYPE_CHECKING:
    from botocore.session import Session
    from types_boto3_s3 import S3Client

NOT_FOUND = {"404", "NoSuchKey", "NotFound"}
_LOST_THE_RACE = {"PreconditionFailed", "ConditionalRequestConflict", "412", "409", *NOT_FOUND}

if TYPE_CHECKING:
    from types_boto3_s3 import S3Client

_DOWNLOAD_TRIES = 5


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


def parse_times_quickly(session: "Session") -> None:
    """botocore's own way to read a time takes half of the processor time of a listing."""
    from email.utils import parsedate_to_datetime  # slow to import, and `solve` needs neither

    from botocore.utils import parse_timestamp

    def parse(text: Any) -> datetime:
        if isinstance(text, str) and text.endswith("Z"):  # in a listing
            return datetime.fromisoformat(text)
        if isinstance(text, str) and text.endswith(" GMT"):  # in a header
            with suppress(ValueError):
                return parsedate_to_datetime(text)
        return parse_timestamp(text)

    session.get_component("response_parser_factory").set_parser_defaults(timestamp_parser=parse)


def is_locked(error: ClientError) -> bool:
    """Says whether a GET was refused because the object has a key of its owner's (SSE-C)."""
    return error_code(error) == "InvalidRequest" and "Server Side Encryption" in str(error)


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
    """Gives an object's bytes. botocore's own retries end when the headers are in."""
    cause = None
    for _ in range(_DOWNLOAD_TRIES):
        with closing(s3.get_object(**request)["Body"]) as body:
            try:
                return body.read()
            except errors_of_a_broken_download() as error:
                cause = error
    raise BrokenDownload(key=request["Key"], cause=cause)
