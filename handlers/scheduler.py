"""Gives each upload a thread, so that they wait for S3 side by side, and keeps the deadline."""

import time
import traceback
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import replace

from handlers.outcome import Outcome, Status
from handlers.process import process
from handlers.solving import MemoryGate, Shared
from handlers.time_left import OutOfTime, TimeLeft
from puzzledrop.store import ResultStore, Upload
from solver.files.limits import MAX_PUZZLE_BYTES

_MOST_THREADS = 50


def run(
    deliveries: Mapping[Upload, int], results: ResultStore, time_left: TimeLeft
) -> Iterator[Outcome]:
    """Yields each upload's outcome as it ends. What is unfinished at the deadline has failed.

    An upload that has been delivered more often has fewer tries left, and goes first.
    """
    uploads = sorted(deliveries, key=lambda upload: -deliveries[upload])
    for start in range(0, len(uploads), _MOST_THREADS):
        group = {upload: deliveries[upload] for upload in uploads[start : start + _MOST_THREADS]}
        yield from _run_together(group, results, time_left)


def _run_together(
    deliveries: Mapping[Upload, int], results: ResultStore, time_left: TimeLeft
) -> Iterator[Outcome]:
    uploads = list(deliveries)
    threads = ThreadPoolExecutor(len(uploads))
    solver_thread = ThreadPoolExecutor(1)
    added_types_thread = ThreadPoolExecutor(1)
    memory_gate = MemoryGate(uploads, time_left)
    shared = Shared(time_left, deliveries, memory_gate, solver_thread, added_types_thread)
    running = {threads.submit(_run_one, upload, results, shared): upload for upload in uploads}

    with suppress(TimeoutError):
        for future in as_completed(running, time_left.seconds_to_wait()):
            del running[future]
            yield future.result()

    # A request that hangs is left behind. Its write is conditional, so it does no harm.
    for executor in (threads, solver_thread, added_types_thread):
        executor.shutdown(wait=False)
    for upload in running.values():
        yield Outcome(upload, Status.FAILED, OutOfTime())


def _run_one(upload: Upload, results: ResultStore, shared: Shared) -> Outcome:
    started = time.perf_counter()
    try:
        if upload.size_hint > MAX_PUZZLE_BYTES:
            # Before the GET, as S3 drops an idle download.
            shared.memory_gate.wait_until_alone(upload)
        outcome = process(upload, results, shared)
    except Exception as error:
        # A traceback would keep an archive's bytes alive for the rest of the batch.
        traceback.clear_frames(error.__traceback__)
        outcome = Outcome(upload, Status.FAILED, error)
    finally:
        shared.memory_gate.finish(upload)
    return replace(outcome, seconds=time.perf_counter() - started)
