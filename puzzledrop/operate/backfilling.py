"""Finds the uploads whose result is missing or outdated, and queues them."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

import solver
from handlers import events
from handlers.events import Cause, Upload
from handlers.freshness import Freshness, freshness
from handlers.result_store import result_key
from puzzledrop.console import Console
from puzzledrop.operate import diagnosis
from puzzledrop.stack import buckets, queues
from puzzledrop.stack.buckets import Listed
from puzzledrop.stack.resources import Stack
from puzzledrop.stack.threads import in_order
from puzzledrop.text import printable

_CHECKED_BETWEEN_SENDS = 5000


@dataclass(frozen=True)
class Backfilled:
    checked: int
    queued: int  # in a dry run, those that would have been
    refused: int


def backfill(stack: Stack, prefix: str, dry_run: bool, console: Console) -> Backfilled:
    """Queues the outdated uploads below the prefix. A dry run prints their keys instead."""
    version = _version_to_reach(stack, console)
    work = _check_uploads(stack, stack.below_prefix(prefix), version)
    checks = console.progress("Checking uploads", work)
    checked = outdated = refused = 0
    while page := list(islice(checks, _CHECKED_BETWEEN_SENDS)):
        uploads = [upload for upload in page if upload]
        checked += len(page)
        outdated += len(uploads)
        if dry_run:
            for upload in uploads:
                console.print(printable(upload.key))
        else:
            refused += _enqueue(stack, uploads, console)
    return Backfilled(checked=checked, queued=outdated - refused, refused=refused)


def _version_to_reach(stack: Stack, console: Console) -> str:
    deployed = diagnosis.deployed_version(stack)
    if deployed:
        return deployed
    console.warn(
        f"The deployed solver's version is unknown, so this compares with {solver.__version__}."
    )
    return solver.__version__


def _check_uploads(stack: Stack, prefix: str, version: str) -> Iterator[Upload | None]:
    """Gives what to queue for each upload, or None. A key with no result costs no request."""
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


def _enqueue(stack: Stack, uploads: list[Upload], console: Console) -> int:
    """Queues the uploads, warns of each one that the queue refuses, and counts those."""
    batches = [uploads[at : at + queues.BATCH] for at in range(0, len(uploads), queues.BATCH)]
    replies = in_order(partial(_send, stack), batches)
    refused = 0
    for batch, sent in zip(batches, replies, strict=True):
        for index, reason in sent.refused.items():
            console.warn(f"Not queued: {batch[index].key}: {reason}")
            refused += 1
    return refused


def _send(stack: Stack, batch: list[Upload]) -> queues.Sent:
    return queues.send(stack, [events.body_for(upload) for upload in batch])
