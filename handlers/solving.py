"""Reads an upload when there is room for it in memory, and hands its bytes to the solver."""

import os
from concurrent.futures import Executor
from dataclasses import dataclass

from handlers import chosen_files
from handlers.deadline import Deadline
from handlers.events import Upload
from handlers.turns import Turns
from handlers.upload_store import S3Object
from solver.files import archives
from solver.files.limits import MAX_PUZZLE_BYTES
from solver.judging import uploads
from solver.judging.uploads import Encoded
from solver.results import Rejected


@dataclass(frozen=True)
class Shared:
    """What the uploads that run together share.

    It belongs to one invocation, so a thread that outlives that invocation blocks no later one.
    """

    deadline: Deadline
    turns: Turns
    # A lock would not do: malloc keeps what a thread frees for that thread, so peaks add up.
    solver_thread: Executor


def solve(upload: Upload, current: S3Object, shared: Shared) -> Encoded:
    """Gives the upload's result, ready to be stored."""
    write_id = os.urandom(16).hex()  # no two results have the same bytes, or the same ETag
    if current.error:
        return uploads.encode(Rejected(current.source, current.error), write_id)

    size = current.source.size or 0
    small_data = uploads.read(current.body, size) if size <= MAX_PUZZLE_BYTES else None
    if small_data is None or archives.is_archive(small_data):
        shared.turns.wait_until_alone(upload)

    def judge() -> Encoded:
        data = uploads.read(current.body, size) if small_data is None else small_data
        is_wrapper = chosen_files.is_their_archive(current.source.name)
        document = uploads.judge(current.source, data, shared.deadline.check, is_wrapper)
        del data  # to make room for the JSON
        return uploads.encode(document, write_id)

    return shared.solver_thread.submit(judge).result()
