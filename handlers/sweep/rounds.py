"""One round of the sweep: list a stretch of the bucket, look into what is in doubt, and queue.

A pass covers the bucket once, in one round or in several. S3 cannot say where a listing will end,
so a pass gives up once most of what it has met is newer than itself. The sweep is then behind.
"""

import math
from collections import Counter
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from botocore.exceptions import ClientError

from handlers.sweep.selection import LONGEST_UPLOAD, SETTLING_SECONDS, Selection
from handlers.sweep.spot_checks import RING, SpotChecks
from handlers.sweep.stretches import Stretch, stretches
from handlers.time_left import TimeLeft
from puzzledrop.store import (
    SQS_BATCH,
    Compared,
    Freshness,
    Pair,
    PassProgress,
    ResultStore,
    RoundFindings,
    SweepState,
    compare_pair,
    message_for,
    send_messages,
)

if TYPE_CHECKING:
    from types_boto3_sqs import SQSClient

MOST_UPLOADS = 100_000
MOST_LISTINGS = 300  # requests, which are most of a round's cost
THREADS = 10
_SECONDS_TO_FINISH = 120  # for one more page, and the spot checks


@dataclass(frozen=True)
class Pipeline:
    """The parts of the stack that a round works on."""

    results: ResultStore
    puzzle_bucket: str
    prefix: str
    sqs: "SQSClient"
    queue_url: str


def run_round(
    pipeline: Pipeline, stored: SweepState | None, now: float, time_left: TimeLeft
) -> SweepState:
    """Gives the state to store. If it raises, the next round covers the same keys again."""
    stack_began = _creation_time(pipeline)
    owner = f"{pipeline.queue_url} {stack_began} {pipeline.puzzle_bucket}"
    if not stored or stored.owner != owner:
        # An old stack may have years of results that their owner has removed.
        stored = SweepState(owner, since=now - LONGEST_UPLOAD)
    settled = math.floor(now - SETTLING_SECONDS)
    until = min(stored.until or settled, settled)  # a clock may have been far ahead
    before = replace(stored, since=min(stored.since, until), until=until)

    selection = Selection(before, until, stack_began, now)
    with ThreadPoolExecutor(THREADS) as threads:
        work = _Round(pipeline, before, selection, threads, until + SETTLING_SECONDS)
        listed = stretches(
            pipeline.results, pipeline.puzzle_bucket, pipeline.prefix, before.cursor, MOST_LISTINGS
        )
        for stretch in listed:
            work.cover(stretch)
            if work.checked >= MOST_UPLOADS or time_left.seconds_to_wait() < _SECONDS_TO_FINISH:
                break
        work.make_spot_checks()

    after = replace(before, progress=work.progress, last_round=work.findings(now, time_left))
    is_overtaken = work.progress.newer > work.progress.older + MOST_UPLOADS
    is_stuck = work.cursor == before.cursor
    if work.cursor is None or is_overtaken or is_stuck:
        selection.memory.end_pass()
        after = _next_pass(after, until, gave_up_after=work.cursor)
    else:
        after = replace(after, cursor=work.cursor)
    return replace(after, queued=selection.memory.times, unmet=sorted(selection.memory.unmet))


def _next_pass(state: SweepState, until: float, gave_up_after: str | None) -> SweepState:
    unreached_since = state.since if state.unreached_since is None else state.unreached_since
    return replace(
        state,
        since=until,
        until=None,
        cursor="",
        passes=state.passes + 1,
        progress=PassProgress(),
        turn=(state.turn + (state.progress.reach or 0)) % RING,
        crowded_passes=state.crowded_passes + 1 if state.progress.put_off else 0,
        unreached_after=gave_up_after,
        unreached_since=None if gave_up_after is None else unreached_since,
    )


class _Round:
    """Acts on the selection's choices, and counts."""

    def __init__(
        self,
        pipeline: Pipeline,
        before: SweepState,
        selection: Selection,
        threads: Executor,
        pass_began: float,
    ) -> None:
        self.checked = 0
        self.cursor: str | None = before.cursor
        self.progress = before.progress
        self._pipeline = pipeline
        self._selection = selection
        self._threads = threads
        self._pass_began = pass_began
        self._spot_checks = SpotChecks(before.turn)
        self._queued: Counter[Freshness] = Counter()

    def cover(self, stretch: Stretch) -> None:
        for deleted in stretch.deleted:
            self._selection.watch(deleted)
        piles = self._selection.sort(stretch.pairs)
        self._queue([(pair, _without_a_look(pair)) for pair in piles.unanswered])
        self._queue(self._look_at(piles.to_look_at))
        self._spot_checks.offer(piles.to_spot_check)

        newer = sum(1 for date in stretch.dates if date.timestamp() > self._pass_began)
        self.progress = replace(
            self.progress,
            newer=self.progress.newer + newer,
            older=self.progress.older + len(stretch.dates) - newer,
        )
        self.checked += len(stretch.pairs)
        self.cursor = stretch.cursor

    def make_spot_checks(self) -> None:
        """If one that they find is put off, the next pass checks the same keys."""
        put_off_before = self._selection.put_off
        self._queue(self._look_at(self._spot_checks.chosen))
        reach = self._spot_checks.reach if self._selection.put_off == put_off_before else 0
        if self.progress.reach is not None:
            reach = min(reach, self.progress.reach)
        put_off = self.progress.put_off + self._selection.put_off
        self.progress = replace(self.progress, reach=reach, put_off=put_off)

    def findings(self, began_at: float, time_left: TimeLeft) -> RoundFindings:
        return RoundFindings(
            finished_at=began_at + time_left.seconds_used(),
            checked=self.checked,
            missing=self._queued[Freshness.MISSING],
            stale=self._queued[Freshness.STALE] + self._queued[Freshness.UNPROVEN],
            clashes=self._queued[Freshness.CLASH],
            put_off=self._selection.put_off,
        )

    def _look_at(self, pairs: list[Pair]) -> list[tuple[Pair, Compared]]:
        """Gives those that are owed a result."""
        compared = self._threads.map(partial(_compare, self._pipeline.results), pairs)
        both = zip(pairs, compared, strict=True)
        return [(pair, found) for pair, found in both if self._selection.is_owed(found)]

    def _queue(self, unanswered: list[tuple[Pair, Compared]]) -> None:
        admitted = [found for pair, found in unanswered if self._selection.admit(pair)]
        bodies = [message_for(found.as_work()) for found in admitted]
        batches = [bodies[start : start + SQS_BATCH] for start in range(0, len(bodies), SQS_BATCH)]
        send = partial(send_messages, self._pipeline.sqs, self._pipeline.queue_url)
        for sent in self._threads.map(send, batches):
            if sent.refused:
                reason = next(iter(sent.refused.values()))
                raise RuntimeError(f"The queue refused an upload: {reason}")
        self._queued.update(found.state for found in admitted)


def _creation_time(pipeline: Pipeline) -> int:
    reply = pipeline.sqs.get_queue_attributes(
        QueueUrl=pipeline.queue_url, AttributeNames=["CreatedTimestamp"]
    )
    return int(float(reply["Attributes"]["CreatedTimestamp"]))


def _without_a_look(pair: Pair) -> Compared:
    state = Freshness.UNPROVEN if pair.result_written_at else Freshness.MISSING
    return Compared(pair.upload, state)


def _compare(results: ResultStore, pair: Pair) -> Compared:
    """One result that cannot be looked at must not stop the round. The solver will report it."""
    try:
        return compare_pair(pair, results.head)
    except ClientError:
        return Compared(pair.upload, Freshness.UNPROVEN)
