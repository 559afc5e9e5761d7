"""Finds the uploads whose result is missing or outdated, and queues them."""

from collections.abc import Iterator

from handlers import events
from handlers.events import Cause, Upload
from handlers.keys import UNREADABLE, head_result
from puzzledrop.remote import buckets, queues
from puzzledrop.remote.buckets import Listed
from puzzledrop.remote.stack import Stack


def work_for(stack: Stack, version: str, listed: Listed) -> Upload | None:
    source = listed.source
    stored = head_result(stack.s3, stack.results_bucket, source.name)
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
    for start in range(0, len(uploads), queues.BATCH):
        batch = uploads[start : start + queues.BATCH]
        sent = queues.send(stack, [events.body_for(upload) for upload in batch])
        yield from ((batch[index].key, reason) for index, reason in sent.refused.items())
