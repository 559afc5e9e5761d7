"""Finds the uploads whose result is missing or outdated, and queues them."""

from dataclasses import dataclass
from functools import partial
from itertools import islice

import solver
from puzzledrop.console import Console
from puzzledrop.operate import queues
from puzzledrop.stack import Stack, ask_deployed_solver, buckets, in_order, unless_denied
from puzzledrop.store import Compared, Freshness, Sent, Upload, clash_advice, message_for
from puzzledrop.text import printable

_CHECKED_BETWEEN_SENDS = 2000


@dataclass(frozen=True)
class Backfilled:
    checked: int
    queued: int  # in a dry run, those that would have been
    refused: int


def backfill_results(stack: Stack, prefix: str, dry_run: bool, console: Console) -> Backfilled:
    """Queues the outdated uploads below the prefix. A dry run prints their keys instead."""
    version = _version_to_reach(stack, console)
    compared = buckets.compared(stack, stack.below_prefix(prefix), version)
    checks = console.progress("Checking uploads", compared)
    checked = outdated = refused = 0
    while page := list(islice(checks, _CHECKED_BETWEEN_SENDS)):
        uploads = _outdated(stack, page, console)
        checked += len(page)
        outdated += len(uploads)
        if dry_run:
            for upload in uploads:
                console.print(printable(upload.key))
        else:
            refused += enqueue(stack, uploads, console)
    return Backfilled(checked=checked, queued=outdated - refused, refused=refused)


def _version_to_reach(stack: Stack, console: Console) -> str:
    deployed = ask_deployed_solver(stack)
    if deployed:
        return deployed.version
    console.warn(
        f"The deployed solver's version is unknown, so this compares with {solver.__version__}."
    )
    return solver.__version__


def _outdated(stack: Stack, page: list[Compared], console: Console) -> list[Upload]:
    """A clash is queued too, so that it reaches the log, its alarm and `status`."""
    is_restored = restored_among(stack, [item for item in page if _awaits_a_restore(item)])

    uploads = []
    for item in page:
        key = item.upload.key
        if item.state is Freshness.CLASH:
            console.warn(f"{key}: {clash_advice(key)}")
        if item.state is Freshness.DENIED:
            console.warn(f"{key}: Access to its result was denied, so it counts as outdated.")
        if key in is_restored and is_restored[key] is None:
            console.warn(f"{key}: Access to this archived upload was denied, so it is left out.")
        is_outdated = item.is_unanswered or item.state is Freshness.OTHER_SOLVER
        if is_restored.get(key, is_outdated):
            uploads.append(item.as_work())
    return uploads


def restored_among(stack: Stack, archived: list[Compared]) -> dict[str, bool | None]:
    """Gives None for a key whose upload the caller may not look at."""
    keys = [item.upload.key for item in archived]
    states = in_order(lambda key: unless_denied(partial(buckets.is_restored, stack, key)), keys)
    return dict(zip(keys, states, strict=True))


def _awaits_a_restore(item: Compared) -> bool:
    """Until an archived upload is restored, the result that it has is the best there is."""
    return item.upload.is_archived and item.state in (Freshness.OTHER_SOLVER, Freshness.UNREADABLE)


def enqueue(stack: Stack, uploads: list[Upload], console: Console) -> int:
    """Queues the uploads, warns of each one that the queue refuses, and counts those."""
    batches = [uploads[at : at + queues.BATCH] for at in range(0, len(uploads), queues.BATCH)]
    replies = in_order(partial(_send, stack), batches)
    refused = 0
    for batch, sent in zip(batches, replies, strict=True):
        for index, reason in sent.refused.items():
            console.warn(f"Not queued: {batch[index].key}: {reason}")
            refused += 1
    return refused


def _send(stack: Stack, batch: list[Upload]) -> Sent:
    return queues.send(stack, [message_for(upload) for upload in batch])
