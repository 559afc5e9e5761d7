"""Finds the uploads whose result is missing or outdated, and queues them."""

from collections.abc import Container, Iterator
from functools import partial

from handlers import events
from handlers.events import Cause, Upload
from handlers.keys import UNREADABLE, head_result, result_key
from puzzledrop.remote import buckets, queues
from puzzledrop.remote.buckets import Listed
from puzzledrop.remote.stack import Stack
from puzzledrop.remote.threads import in_order


def outdated(stack: Stack, prefix: str, version: str) -> Iterator[Upload | None]:
    """For each upload, what to queue, if anything. A key with no result costs no request."""
    answered = buckets.keys(stack, stack.results_bucket, prefix)
    return in_order(partial(_work_for, stack, version, answered), buckets.uploads(stack, prefix))


def _work_for(
    stack: Stack, version: str, answered: Container[str], listed: Listed
) -> Upload | None:
    source = listed.source
    has_result = result_key(source.name) in answered
    stored = head_result(stack.s3, stack.results_bucket, source.name) if has_result else None
    if stored and stored.is_of(source):
        is_outdated = stored.solver_version != version
        if listed.is_archived:  # until it is restored, the result that it has is the best there is
            is_outdated = is_outdated or UNREADABLE in stored.metadata
            is_outdated = is_outdated and buckets.is_restored(stack, source.name)
        if not is_outdated:
            return None
    # Told that there is a result, the function looks first, and no PUT is refused.
    cause = Cause.OUTDATED if stored else Cause.CREATED
    return Upload(stack.puzzle_bucket, source.name, source.size or 0, cause)


def enqueue(stack: Stack, uploads: list[Upload]) -> Iterator[tuple[str, str]]:
    """The key of each upload that the queue did not take, and why."""
    batches = [uploads[at : at + queues.BATCH] for at in range(0, len(uploads), queues.BATCH)]
    bodies = (list(map(events.body_for, batch)) for batch in batches)
    for batch, sent in zip(batches, in_order(partial(queues.send, stack), bodies), strict=True):
        yield from ((batch[index].key, reason) for index, reason in sent.refused.items())
