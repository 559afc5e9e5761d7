"""The page's requests to S3. A bucket is given by the environment variable that names it."""

import json
import os
import random
import re
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from botocore.exceptions import ClientError

from handlers import clients
from puzzledrop.classroom.page.web import Fields, Refusal
from puzzledrop.store import error_code, put_if_unchanged

BucketVariable = Literal["PUZZLE_BUCKET", "RESULTS_BUCKET", "LINK_BUCKET"]

_MAX_ATTEMPTS = 6
_UPDATING = threading.Lock()  # in `serve`, threads that raced each other would only waste attempts
# The role may list nothing, so for a missing key S3 answers AccessDenied.
_NOTHING_TO_READ = ("NoSuchKey", "AccessDenied", "InvalidRange")
_OPERATORS_TO_MEND = re.compile("kms|explicit deny", re.IGNORECASE)


@dataclass(frozen=True)
class Found:
    body: bytes = b""
    etag: str | None = None  # None if there is no such object


def prefix() -> str:
    """Gives what all of the stack's keys start with."""
    return os.environ.get("PUZZLE_PREFIX", "")


def read(bucket: BucketVariable, key: str, byte_range: range | None = None) -> Found:
    request: dict[str, Any] = {"Bucket": os.environ[bucket], "Key": key}
    if byte_range:
        request["Range"] = f"bytes={byte_range.start}-{byte_range.stop - 1}"
    try:
        reply = clients.s3().get_object(**request)
    except ClientError as error:
        if error_code(error) not in _NOTHING_TO_READ:
            raise
        if _OPERATORS_TO_MEND.search(str(error)):
            _log_error(error)
        return Found()
    return Found(reply["Body"].read(), reply["ETag"])


def write(key: str, body: str, etag: str | None) -> bool:
    """Writes a record in the link bucket if it still has this ETag, and says whether it did."""
    bucket = os.environ["LINK_BUCKET"]
    return put_if_unchanged(clients.s3(), etag, Bucket=bucket, Key=key, Body=body)


def update(key: str, change: Callable[[Fields], Fields]) -> None:
    """Changes a small record. Of visitors who race, one writes, and the others start again."""
    for attempt in range(_MAX_ATTEMPTS):
        with _UPDATING:
            found = read("LINK_BUCKET", key)
            record = json.loads(found.body or "{}")
            if write(key, json.dumps(change(record)), found.etag):
                return
        time.sleep(random.uniform(0, 0.03 * 2**attempt))
    raise Refusal(429, "Many people are using this link at once. Try again in a moment.")


def _log_error(error: Exception) -> None:
    """Writes to the function's log, which on Lambda is standard output."""
    print(json.dumps({"level": "ERROR", "exception": str(error)}))
