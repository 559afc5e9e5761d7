"""Waits for the result of an upload that someone else may have made."""

import time

from handlers.freshness import Stamp, freshness
from handlers.result_store import result_key
from puzzledrop.stack import buckets
from puzzledrop.stack.resources import Stack
from solver.results import Document, NoResult

_FIRST_PAUSE = 0.02
_LONGEST_PAUSE = 2


def wait(stack: Stack, key: str, timeout: float) -> Document | NoResult:
    """Gives the result of the key's current upload or, after the timeout, why there is none."""
    full_key = stack.below_prefix(key)
    give_up_at = time.monotonic() + timeout
    pause = _FIRST_PAUSE
    while True:
        found = _current_result(stack, full_key)
        seconds_left = give_up_at - time.monotonic()
        if not isinstance(found, NoResult) or not seconds_left > 0:
            return found
        time.sleep(min(pause, seconds_left))
        pause = min(pause * 1.5, _LONGEST_PAUSE)


def _current_result(stack: Stack, key: str) -> Document | NoResult:
    stamp = stack.results.head(key).stamp
    upload = buckets.upload(stack, key)
    if not upload:
        return NoResult(key, "there is no such upload.")
    if not stamp:
        return NoResult(key, "it has no result yet.")
    if freshness(stamp, upload.source).is_of_this_upload:
        document = buckets.result(stack, result_key(key))
        # The result may have changed since the HEAD.
        if document and freshness(Stamp.of_document(document), upload.source).is_of_this_upload:
            return document
    return NoResult(key, "its result is of an older upload.")
