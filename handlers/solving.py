"""Reads an upload when there is room for it in memory, and hands its bytes to the solver."""

import os
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass

from handlers.retries import LAST_DELIVERY
from handlers.time_left import OutOfTime, TimeLeft
from handlers.upload_store import S3Object
from puzzledrop.store import Upload, drop_keys
from solver.files import is_archive
from solver.files.limits import MAX_PUZZLE_BYTES
from solver.judging import NOT_REACHED, Encoded, encode_result, judge_upload, read_upload
from solver.puzzles import NoTimeLeft, isolated
from solver.results import Archive, Document, Rejected

_SECONDS_FOR_A_RESULT = 10  # to read an archive, list its members and write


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

    def unfinished(self) -> list[Upload]:
        with self._changed:
            return list(self._unfinished)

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
    deliveries: Mapping[Upload, int]
    memory_gate: MemoryGate
    # A lock would not do: malloc keeps what a thread frees for that thread, so peaks add up.
    solver_thread: Executor
    added_types_thread: Executor  # it waits for their worker, so that no other file has to

    def is_on_last_delivery(self, upload: Upload) -> bool:
        return self.deliveries[upload] >= LAST_DELIVERY

    def seconds_kept_from(self, upload: Upload) -> float:
        """Each other upload that will not be delivered again needs the time to get a result."""
        others = [other for other in self.memory_gate.unfinished() if other != upload]
        return _SECONDS_FOR_A_RESULT * sum(map(self.is_on_last_delivery, others))


def read_if_small(current: S3Object) -> bytes | None:
    size = current.source.size or 0
    return read_upload(current.body, size) if size <= MAX_PUZZLE_BYTES else None


def is_heavy(small_data: bytes | None) -> bool:
    return small_data is None or is_archive(small_data)


def solve(upload: Upload, current: S3Object, small_data: bytes | None, shared: Shared) -> Encoded:
    """Gives the upload's result, ready to be stored. `small_data` is from `read_if_small`."""
    write_id = os.urandom(16).hex()  # no two results have the same bytes, or the same ETag
    if current.error:
        return encode_result(Rejected(current.source, current.error), write_id)

    def judge(seconds_left: Callable[[], float]) -> Document:
        def check_time() -> None:
            if seconds_left() <= 0:
                raise NoTimeLeft

        size = current.source.size or 0
        data = read_upload(current.body, size) if small_data is None else small_data
        is_wrapper = drop_keys.is_chosen_files(current.source.name)
        with isolated(seconds_left):
            return judge_upload(current.source, data, check_time, is_wrapper, current.puzzle)

    def judge_in_time() -> Encoded:
        return encode_result(_within_the_time(judge, upload, shared), write_id)

    if is_heavy(small_data):
        shared.memory_gate.wait_until_alone(upload)
        return shared.solver_thread.submit(judge_in_time).result()

    document = shared.solver_thread.submit(judge, lambda: 0).result()  # no time for added types
    if document.error == NOT_REACHED:
        return shared.added_types_thread.submit(judge_in_time).result()
    return encode_result(document, write_id)


def _within_the_time(
    judge: Callable[[Callable[[], float]], Document], upload: Upload, shared: Shared
) -> Document:
    """Gives an unfinished document only if another delivery would get no further."""
    kept = shared.seconds_kept_from(upload)
    has_whole_invocation = not kept and shared.time_left.is_nearly_all_left()
    is_best_chance = has_whole_invocation or shared.is_on_last_delivery(upload)

    def seconds_left() -> float:
        return shared.time_left.seconds_to_solve() - kept

    if not is_best_chance and seconds_left() <= 0:
        raise OutOfTime
    document = judge(seconds_left)
    results = document.members if isinstance(document, Archive) else (document,)
    if not is_best_chance and any(result.error == NOT_REACHED for result in results):
        raise OutOfTime
    return document
