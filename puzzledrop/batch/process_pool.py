"""Solves cases in order: in this process, or if there is enough work, on every core."""

import math
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import TYPE_CHECKING

from puzzledrop.batch import disk
from puzzledrop.errors import CommandError
from solver.files import File, loaded_file
from solver.judging import Case, solve_file
from solver.puzzles import isolated
from solver.results import NoResult, Result

if TYPE_CHECKING:
    from multiprocessing.synchronize import Event

_MIN_BYTES_FOR_A_POOL = 2 << 20  # so many take about a quarter of a second
_MAX_WORKERS = 8  # more would wait for the one process that reads and prints
_READ_AHEAD_BYTES = 16 << 20
_MIN_READ_AHEAD_FILES = 16
_CHUNK_BYTES = 128 << 10  # a worker gets small files several at a time

_is_over: "Event"  # in a worker, it says that the command wants no more results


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
    is_over = multiprocessing.Event()
    pool = ProcessPoolExecutor(workers, initializer=_follow_parent, initargs=(is_over,))
    try:
        for start in range(0, len(puzzle_files), group_size):
            group = puzzle_files[start : start + group_size]
            yield from pool.map(_solve_while_wanted, map(_loaded, group), chunksize=chunk_size)
    except BrokenExecutor:
        raise CommandError("A worker process was killed. Is the machine out of memory?") from None
    finally:
        is_over.set()
        pool.shutdown(wait=False, cancel_futures=True)


def _solve_while_wanted(file: File | NoResult) -> Result | NoResult:
    """After Ctrl-C, Python waits for the pool, and so it would for a type that hangs."""
    with isolated(seconds_left=lambda: 0 if _is_over.is_set() else math.inf):
        return _solve(file)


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


def _follow_parent(is_over: "Event") -> None:
    """A worker leaves Ctrl-C to the command, and ends if that is killed."""
    global _is_over
    _is_over = is_over
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    if parent:
        parent.join()
        os._exit(1)
