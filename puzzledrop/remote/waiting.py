"""Waits for the result of an upload that someone else may have made."""

import time

from handlers.keys import head_result, result_key
from puzzledrop.errors import ResultTimeout
from puzzledrop.remote import buckets
from puzzledrop.remote.buckets import Listed
from puzzledrop.remote.stack import Stack
from solver.results import Document


def wait(stack: Stack, key: str, timeout: float) -> Document:
    key, give_up_at, pause = stack.below_prefix(key), time.monotonic() + timeout, 0.02
    while True:
        stored = head_result(stack.s3, stack.results_bucket, key)
        upload = buckets.upload(stack, key)
        if upload and stored and stored.is_of(upload.source):
            document = buckets.result(stack, result_key(key))
            if document and _is_surely_of(upload, document):
                return document
        if not (left := give_up_at - time.monotonic()) > 0:
            cause = "its result is of an older upload" if stored else "it has no result yet"
            cause = cause if upload else "there is no such upload"
            raise ResultTimeout(f"Gave up on {key}: {cause}.")
        time.sleep(min(pause, left))
        pause = min(pause * 1.5, 2)


def _is_surely_of(upload: Listed, document: Document) -> bool:
    """The result may have changed since the HEAD, and an equal size proves nothing."""
    source = document.source
    return bool(source.version_id or source.etag) and upload.source.is_same_upload(source)
