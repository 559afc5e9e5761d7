"""Threads and memory: small uploads side by side, and then the heavy ones one at a time.

That order bounds memory to one archive, and gets small uploads answered before an archive can
use up the time. All that is shared belongs to one invocation, so a thread that outlives it
blocks nothing.
"""

import os
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import replace

from handlers.deadline import Deadline, OutOfTime
from handlers.events import Upload
from handlers.outcome import Outcome, Status
from handlers.store import S3Object
from solver.files import archives
from solver.files.limits import MAX_PUZZLE_BYTES
from solver.judging import uploads
from solver.results import Rejected

_MOST_THREADS = 50


class Scheduler:
    """What the uploads that run together share."""

    def __init__(self, batch: list[Upload], deadline: Deadline) -> None:
        self.deadline = deadline
        self._worker = ThreadPoolExecutor(1)
        self._unfinished = list(batch)
        self._heavy: set[Upload] = set()
        self._changed = threading.Condition()

    def judge(self, upload: Upload, current: S3Object) -> uploads.Encoded:
        """Reads and judges the object, when there is room for it in memory."""
        write_id = os.urandom(16).hex()  # no two results have the same bytes, or the same ETag
        if current.error:
            return uploads.encode(Rejected(current.source, current.error), write_id)

        size = current.source.size or 0
        data = uploads.read(current.body, size) if size <= MAX_PUZZLE_BYTES else None
        if data is None or archives.is_archive(data):
            self.wait_until_alone(upload)

        def work() -> uploads.Encoded:
            content = uploads.read(current.body, size) if data is None else data
            document = uploads.judge(current.source, content, self.deadline.check)
            del content  # to make room for the JSON
            return uploads.encode(document, write_id)

        # A lock would not do: malloc keeps what a thread frees for that thread, so peaks add up.
        return self._worker.submit(work).result()

    def wait_until_alone(self, upload: Upload) -> None:
        """Returns once the small uploads, and the heavy ones before this one, are done."""

        def is_next() -> bool:
            return self._heavy.issuperset(self._unfinished) and self._unfinished[0] == upload

        with self._changed:
            self._heavy.add(upload)
            self._changed.notify_all()
            if not self._changed.wait_for(is_next, self.deadline.seconds_to_wait()):
                raise OutOfTime
        self.deadline.check()

    def finish(self, upload: Upload) -> None:
        with self._changed:
            self._unfinished.remove(upload)
            self._changed.notify_all()
            if not self._unfinished:
                self._worker.shutdown(wait=False)


Work = Callable[[Upload, Scheduler], Outcome]


def run(work: Work, batch: list[Upload], deadline: Deadline) -> Iterator[Outcome]:
    """One outcome for each upload, as it ends. What is unfinished at the deadline has failed."""
    for start in range(0, len(batch), _MOST_THREADS):
        group = batch[start : start + _MOST_THREADS]
        scheduler = Scheduler(group, deadline)
        pool = ThreadPoolExecutor(len(group))
        running = {pool.submit(_guarded, work, upload, scheduler): upload for upload in group}
        # A request that hangs is left behind. Its write is conditional, so it does no harm.
        pool.shutdown(wait=False)
        with suppress(TimeoutError):
            for future in as_completed(running, deadline.seconds_to_wait()):
                del running[future]
                yield future.result()
        yield from (Outcome(upload, Status.FAILED, OutOfTime()) for upload in running.values())


def _guarded(work: Work, upload: Upload, scheduler: Scheduler) -> Outcome:
    started = time.perf_counter()
    try:
        if upload.size_hint > MAX_PUZZLE_BYTES:
            scheduler.wait_until_alone(upload)  # before the GET, as S3 drops an idle download
        outcome = work(upload, scheduler)
    except Exception as error:
        # A traceback would keep an archive's bytes alive for the rest of the batch.
        traceback.clear_frames(error.__traceback__)
        outcome = Outcome(upload, Status.FAILED, error)
    finally:
        scheduler.finish(upload)
    return replace(outcome, seconds=time.perf_counter() - started)
