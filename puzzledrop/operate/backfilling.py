"""Finds the uploads whose result is missing or outdated, and queues them."""

from collections.abc import Container, Iterator
from functools import partial

from handlers import events
from handlers.events import Cause, Upload
from handlers.freshness import Freshness, freshness
from handlers.result_store import result_key
from puzzledrop.stack import buckets, queues
from puzzledrop.stack.buckets import Listed
from puzzledrop.stack.resources import Stack
from puzzledrop.stack.threads import in_order


def outdated(stack: Stack, prefix: str, version: str) -> Iterator[Upload | None]:
    """For each upload, what to queue, if anything. A key with no result costs no request."""
    answered = buckets.keys(stack, stack.results_bucket, prefix)
    return in_order(partial(_work_for, stack, version, answered), buckets.uploads(stack, prefix))


def _work_for(
    stack: Stack, version: str, answered: Container[str], listed: Listed
) -> Upload | None:
    source = listed.source
    has_result = result_key(source.name) in answered
    stamp = stack.results.head(source.name).stamp if has_result else None
    state = freshness(stamp, source, version)
    if state.is_of_this_upload and not _can_be_improved(stack, listed, state):
        return None
    # Told that there is a result, the function looks first, and no PUT is refused.
    cause = Cause.OUTDATED if stamp else Cause.CREATED
    return Upload(stack.puzzle_bucket, source.name, source.size or 0, cause)


def _can_be_improved(stack: Stack, listed: Listed, state: Freshness) -> bool:
    if listed.is_archived:  # until it is restored, the result that it has is the best there is
        return state is not Freshness.CURRENT and buckets.is_restored(stack, listed.source.name)
    return state is Freshness.OTHER_SOLVER


def enqueue(stack: Stack, uploads: list[Upload]) -> Iterator[tuple[str, str]]:
    """The key of each upload that the queue did not take, and why."""
    batches = [uploads[at : at + queues.BATCH] for at in range(0, len(uploads), queues.BATCH)]
    bodies = (list(map(events.body_for, batch)) for batch in batches)
    for batch, sent in zip(batches, in_order(partial(queues.send, stack), bodies), strict=True):
        yield from ((batch[index].key, reason) for index, reason in sent.refused.items())
