"""Solves cases in order: in this process, or if there is enough work, on every core."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial

from puzzledrop.batch import disk
from puzzledrop.errors import CommandError
from solver import files
from solver.files import File
from solver.judging import verdicts
from solver.judging.pairing import Case
from solver.results import NoResult, Result

_WORTH_A_POOL = 2 << 20  # bytes of puzzles, which take about a quarter of a second
_MOST_WORKERS = 8  # more would wait for the one process that reads and prints
_READ_AHEAD = 16 << 20
_CHUNK = 128 << 10


def solve_all(cases: Sequence[Case], puzzle: str | None) -> Iterator[Result | NoResult]:
    solve, largest = partial(_solve, puzzle=puzzle), max((c.puzzle.size for c in cases), default=0)
    if sum(case.puzzle.size for case in cases) < _WORTH_A_POOL:
        yield from (solve(case.puzzle) for case in cases)
        return
    pool = ProcessPoolExecutor(min(os.cpu_count() or 1, _MOST_WORKERS), initializer=_follow_parent)
    at_once, chunk = max(_READ_AHEAD // largest, 16), max(_CHUNK // largest, 1)
    try:
        for start in range(0, len(cases), at_once):
            group = (_loaded(case.puzzle) for case in cases[start : start + at_once])
            yield from pool.map(solve, group, chunksize=chunk)
    except BrokenExecutor:
        raise CommandError("A worker process was killed. Is the machine out of memory?") from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _solve(file: File | NoResult, puzzle: str | None) -> Result | NoResult:
    if isinstance(file, NoResult):
        return file
    try:
        return verdicts.solve_file(file, puzzle)
    except OSError as error:
        return disk.no_result(file.path, error)


def _loaded(file: File) -> File | NoResult:
    try:
        return files.loaded(file)
    except OSError as error:
        return disk.no_result(file.path, error)


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to the command, and ends if that is killed."""

    def end_with_it() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_it, daemon=True).start()
