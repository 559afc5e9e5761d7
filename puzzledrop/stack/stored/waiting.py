"""Waits for the result of an upload that someone else may have made."""

from functools import partial

from puzzledrop.stack.access import Deadline, Stack, TimeIsUp, within
from puzzledrop.stack.stored import buckets
from puzzledrop.store import Freshness, Stamp, clash_advice, freshness_of, result_key
from solver.results import Document, NoResult


class Clash(NoResult):
    """No result will come, however long one waits."""


def wait_for_result(stack: Stack, key: str, deadline: Deadline) -> Document | NoResult:
    """Gives the result of the key's current upload or, after the deadline, why there is none."""
    full_key = stack.below_prefix(key)
    for _ in deadline.polls():
        try:
            found = within(deadline, partial(_current_result, stack, full_key))
        except TimeIsUp:
            return NoResult(full_key, "the stack did not reply in time.")
        if not isinstance(found, NoResult) or isinstance(found, Clash):
            break
    return found


def _current_result(stack: Stack, key: str) -> Document | NoResult:
    head = buckets.result_head(stack, key)
    upload = buckets.upload(stack, key)
    if not upload:
        return NoResult(key, "there is no such upload.")
    state = head.compared_with(upload.source)
    if state is Freshness.MISSING:
        return NoResult(key, "it has no result yet.")
    if state is Freshness.CLASH:
        return Clash(key, clash_advice(key))
    if state.is_of_this_upload:
        document = buckets.result(stack, result_key(key))
        # The result may have changed since the HEAD.
        if document and freshness_of(Stamp.of_document(document), upload.source).is_of_this_upload:
            return document
    return NoResult(key, "its result is of an older upload.")
