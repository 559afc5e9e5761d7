"""One round of the sweep: list a stretch of the bucket, look into what is in doubt, and queue."""

import math
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from botocore.exceptions import ClientError

from handlers.sweep.selection import LONGEST_UPLOAD, Queued, Window
from handlers.time_left import TimeLeft
from puzzledrop.store import (
    SQS_BATCH,
    Compared,
    Freshness,
    Pair,
    ResultListing,
    ResultStore,
    RoundFindings,
    SweepState,
    compare_pair,
    message_for,
    send_messages,
    upload_pages,
)

if TYPE_CHECKING:
    from types_boto3_sqs import SQSClient

MOST_UPLOADS = 100_000
MOST_LISTINGS = 300  # requests, which are most of a round's cost
GRACE_SECONDS = 30  # a newer upload's event is probably on its way
THREADS = 10
_SECONDS_FOR_A_PAGE = 60


@dataclass(frozen=True)
class Pipeline:
    """The parts of the stack that a round works on."""

    results: ResultStore
    puzzle_bucket: str
    prefix: str
    sqs: "SQSClient"
    queue_url: str


@dataclass(frozen=True)
class _Stretch:
    """Some neighbouring keys."""

    pairs: list[Pair]
    cursor: str  # where to go on after them, or "" at the bucket's end


def run_round(
    pipeline: Pipeline, before: SweepState | None, now: float, time_left: TimeLeft
) -> SweepState:
    """Gives the state to store. If it raises, the next round covers the same keys again."""
    stack_began = _creation_time(pipeline)
    owner = f"{pipeline.queue_url} {stack_began} {pipeline.puzzle_bucket}"
    if not before or before.owner != owner:
        # An old stack may have years of results that their owner has removed.
        before = SweepState(owner, since=max(stack_began, now - LONGEST_UPLOAD))
    until = before.until or max(math.floor(now - GRACE_SECONDS), before.since)
    window = Window(stack_began, before.since, until, before.passes, before.results_in_a_round)
    queued = Queued(before.queued, now)

    checked = 0
    results_met = 0
    put_off = 0
    found: Counter[Freshness] = Counter()
    cursor = before.cursor
    with ThreadPoolExecutor(THREADS) as threads:
        for stretch in _stretches(pipeline, before.cursor):
            unanswered = _unanswered(pipeline, stretch.pairs, window, queued, threads)
            owed = [item for item in unanswered if queued.admit(item, window)]
            put_off += len(unanswered) - len(owed)
            _queue(pipeline, owed, threads)
            found.update(item.state for item in owed)
            checked += len(stretch.pairs)
            results_met += sum(1 for pair in stretch.pairs if pair.result_written_at)
            cursor = stretch.cursor
            if checked >= MOST_UPLOADS or time_left.seconds_to_wait() < _SECONDS_FOR_A_PAGE:
                break

    findings = RoundFindings(
        finished_at=now + time_left.seconds_used(),
        checked=checked,
        missing=found[Freshness.MISSING],
        stale=found[Freshness.STALE] + found[Freshness.UNPROVEN],
        clashes=found[Freshness.CLASH],
        put_off=put_off,
    )
    results_so_far = max(before.results_so_far, results_met)
    after = replace(before, cursor=cursor, queued=queued.times, last_round=findings)
    if cursor:
        return replace(after, until=until, results_so_far=results_so_far)
    return replace(
        after,
        since=until,
        until=None,
        passes=before.passes + 1,
        results_in_a_round=results_so_far,
        results_so_far=0,
    )


def _creation_time(pipeline: Pipeline) -> int:
    reply = pipeline.sqs.get_queue_attributes(
        QueueUrl=pipeline.queue_url, AttributeNames=["CreatedTimestamp"]
    )
    return int(float(reply["Attributes"]["CreatedTimestamp"]))


def _stretches(pipeline: Pipeline, cursor: str) -> Iterator[_Stretch]:
    """Pairs the two listings a page at a time, until the round has used up its requests."""
    results = ResultListing(pipeline.results, pipeline.prefix)
    pages = upload_pages(pipeline.results.s3, pipeline.puzzle_bucket, pipeline.prefix, after=cursor)
    for page_count, page in enumerate(pages, 1):
        pairs = []
        for upload in page.uploads:
            pairs.append(Pair(upload, results.written_at(upload.key)))
            if page_count + results.requests >= MOST_LISTINGS:
                yield _Stretch(pairs, cursor=upload.key)
                return
        yield _Stretch(pairs, cursor=page.more_after or "")
        if page_count + results.requests >= MOST_LISTINGS:
            return


def _unanswered(
    pipeline: Pipeline, pairs: list[Pair], window: Window, queued: Queued, threads: Executor
) -> list[Compared]:
    in_doubt = [pair for pair in pairs if window.wants_a_look_at(pair)]
    unqueued = [pair for pair in in_doubt if pair.upload not in queued]
    compared = threads.map(partial(_compare, pipeline.results), unqueued)
    return [item for item in compared if item.is_unanswered]


def _compare(results: ResultStore, pair: Pair) -> Compared:
    """One result that cannot be looked at must not stop the round. The solver will report it."""
    try:
        return compare_pair(pair, results.head)
    except ClientError:
        return Compared(pair.upload, Freshness.UNPROVEN)


def _queue(pipeline: Pipeline, owed: list[Compared], threads: Executor) -> None:
    bodies = [message_for(item.as_work()) for item in owed]
    batches = [bodies[start : start + SQS_BATCH] for start in range(0, len(bodies), SQS_BATCH)]
    for sent in threads.map(partial(send_messages, pipeline.sqs, pipeline.queue_url), batches):
        if sent.refused:
            reason = next(iter(sent.refused.values()))
            raise RuntimeError(f"The queue refused an upload: {reason}")
