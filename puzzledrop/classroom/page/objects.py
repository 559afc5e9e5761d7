"""The page's requests to S3."""

import json
import os
import random
import re
import threading
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from botocore.exceptions import ClientError

from handlers import clients
from handlers.s3 import error_code, put_if_unchanged
from puzzledrop.classroom.page.web import Refusal

_TRIES = 6
_UPDATING = threading.Lock()  # in `serve`, threads that raced each other would only waste tries


class Found(NamedTuple):
    body: bytes = b""
    etag: str | None = None  # None if there is no such object


def read(bucket_variable: str, key: str, part: range | None = None) -> Found:
    options: dict[str, Any] = {"Range": f"bytes={part.start}-{part.stop - 1}"} if part else {}
    try:
        reply = clients.s3().get_object(Bucket=os.environ[bucket_variable], Key=key, **options)
    except ClientError as error:
        # The role may list nothing, so for a missing key S3 answers AccessDenied.
        if error_code(error) not in ("NoSuchKey", "AccessDenied", "InvalidRange"):
            raise
        if re.search("(?i)kms|explicit deny", str(error)):  # this one is the operator's to mend
            print(json.dumps({"level": "ERROR", "exception": str(error)}))
        return Found()
    return Found(reply["Body"].read(), reply["ETag"])


def write(key: str, body: str, etag: str | None) -> bool:
    return put_if_unchanged(
        clients.s3(), etag, Bucket=os.environ["LINK_BUCKET"], Key=key, Body=body
    )


def update(key: str, change: Callable[[dict[str, Any]], dict[str, Any]]) -> dict[str, Any]:
    """Changes a small record. Of visitors who race, one writes, and the others start again."""
    for attempt in range(_TRIES):
        with _UPDATING:
            found = read("LINK_BUCKET", key)
            record = change(json.loads(found.body or "{}"))
            if write(key, json.dumps(record), found.etag):
                return record
        time.sleep(random.uniform(0, 0.03 * 2**attempt))
    raise Refusal(429, "Many people are using this link at once. Try again in a moment.")
