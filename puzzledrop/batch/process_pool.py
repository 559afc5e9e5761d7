"""Solves cases in order: in this process, or if there is enough work, on every core."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

from puzzledrop.batch import disk
from puzzledrop.errors import CommandError
from solver.files import File, loaded_file
from solver.judging import Case, solve_file
from solver.results import NoResult, Result

_MIN_BYTES_FOR_A_POOL = 2 << 20  # so many take about a quarter of a second
_MAX_WORKERS = 8  # more would wait for the one process that reads and prints
_READ_AHEAD_BYTES = 16 << 20
_MIN_READ_AHEAD_FILES = 16
_CHUNK_BYTES = 128 << 10  # a worker gets small files several at a time


def solve_all(cases: Sequence[Case]) -> Iterator[Result | NoResult]:
    puzzle_files = [case.puzzle for case in cases]
    if sum(file.size for file in puzzle_files) < _MIN_BYTES_FOR_A_POOL:
        for file in puzzle_files:
            yield _solve(file)
    else:
        yield from _solve_in_a_pool(puzzle_files)


def _solve_in_a_pool(puzzle_files: list[File]) -> Iterator[Result | NoResult]:
    """Reads one group of files at a time, which bounds the memory that they take."""
    largest = max(file.size for file in puzzle_files)
    group_size = max(_READ_AHEAD_BYTES // largest, _MIN_READ_AHEAD_FILES)
    chunk_size = max(_CHUNK_BYTES // largest, 1)
    workers = min(os.cpu_count() or 1, _MAX_WORKERS)
    pool = ProcessPoolExecutor(workers, initializer=_follow_parent)
    try:
        for start in range(0, len(puzzle_files), group_size):
            group = puzzle_files[start : start + group_size]
            yield from pool.map(_solve, map(_loaded, group), chunksize=chunk_size)
    except BrokenExecutor:
        raise CommandError("A worker process was killed. Is the machine out of memory?") from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _solve(file: File | NoResult) -> Result | NoResult:
    if isinstance(file, NoResult):
        return file
    try:
        return solve_file(file)
    except OSError as error:
        return disk.unreadable_file(file.path, error)


def _loaded(file: File) -> File | NoResult:
    try:
        return loaded_file(file)
    except OSError as error:
        return disk.unreadable_file(file.path, error)


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to the command, and ends if that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    if parent:
        parent.join()
        os._exit(1)
