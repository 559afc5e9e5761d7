"""Reads an upload when there is room for it in memory, and hands its bytes to the solver."""

import os
import threading
from concurrent.futures import Executor
from dataclasses import dataclass

from handlers.time_left import OutOfTime, TimeLeft
from handlers.upload_store import S3Object
from puzzledrop.store import Upload, drop_keys
from solver.files import is_archive
from solver.files.limits import MAX_PUZZLE_BYTES
from solver.judging import Encoded, encode_result, judge_upload, read_upload
from solver.results import Rejected


class MemoryGate:
    """Lets heavy uploads go one at a time, after the small ones.

    That order bounds memory to one archive, and gets small uploads answered before an archive can
    use up the time.
    """

    def __init__(self, uploads: list[Upload], time_left: TimeLeft) -> None:
        self._time_left = time_left
        self._unfinished = list(uploads)
        self._heavy: set[Upload] = set()
        self._changed = threading.Condition()

    def wait_until_alone(self, upload: Upload) -> None:
        """Returns once the small uploads, and the heavy ones before this one, are done."""

        def is_next() -> bool:
            return self._heavy.issuperset(self._unfinished) and self._unfinished[0] == upload

        with self._changed:
            self._heavy.add(upload)
            self._changed.notify_all()
            if not self._changed.wait_for(is_next, self._time_left.seconds_to_wait()):
                raise OutOfTime
        self._time_left.check()

    def finish(self, upload: Upload) -> None:
        with self._changed:
            self._unfinished.remove(upload)
            self._changed.notify_all()


@dataclass(frozen=True)
class Shared:
    """What the uploads that run together share.

    It belongs to one invocation, so a thread that outlives that invocation blocks no later one.
    """

    time_left: TimeLeft
    memory_gate: MemoryGate
    # A lock would not do: malloc keeps what a thread frees for that thread, so peaks add up.
    solver_thread: Executor


def solve(upload: Upload, current: S3Object, shared: Shared) -> Encoded:
    """Gives the upload's result, ready to be stored."""
    write_id = os.urandom(16).hex()  # no two results have the same bytes, or the same ETag
    if current.error:
        return encode_result(Rejected(current.source, current.error), write_id)

    size = current.source.size or 0
    small_data = read_upload(current.body, size) if size <= MAX_PUZZLE_BYTES else None
    if small_data is None or is_archive(small_data):
        shared.memory_gate.wait_until_alone(upload)

    def judge() -> Encoded:
        data = read_upload(current.body, size) if small_data is None else small_data
        is_wrapper = drop_keys.is_chosen_files(current.source.name)
        document = judge_upload(
            current.source, data, shared.time_left.check, is_wrapper, current.puzzle
        )
        del data  # to make room for the JSON
        return encode_result(document, write_id)

    return shared.solver_thread.submit(judge).result()
