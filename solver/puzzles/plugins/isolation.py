"""Sends an added type's work on a file to a process that can be killed.

Python cannot stop a thread, and a crash in C ends the whole process. So inside `isolated()`,
such a function runs in a worker. Outside it, as in `solver.solve`, it is a plain call.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from solver.model import INTERNAL_ERROR, PuzzleError
from solver.puzzles.puzzle_type import PuzzleType

SecondsLeft = Callable[[], float]

_seconds_left: ContextVar[SecondsLeft | None] = ContextVar("seconds_left", default=None)


class NoTimeLeft(BaseException):
    """The caller's time ran out. That is no fault of the type, so no guard may catch it."""


@contextmanager
def isolated(seconds_left: SecondsLeft | None = None) -> Iterator[None]:
    """Once `seconds_left` gives 0, each call raises NoTimeLeft. An inner block inherits it."""
    token = _seconds_left.set(seconds_left or _seconds_left.get() or (lambda: math.inf))
    try:
        yield
    finally:
        _seconds_left.reset(token)


@contextmanager
def showing_bugs() -> Iterator[None]:
    """Shows the type's author the traceback behind an `internal_error` that ends this block."""
    try:
        yield
    except PuzzleError as error:
        if error.code == INTERNAL_ERROR:
            from solver.puzzles.plugins.worker_main import show_traceback  # slow to load

            show_traceback(error.__cause__)
        raise


def isolatable(kind: PuzzleType, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """Wraps what becomes the type's field `name`. Its arguments and result must be picklable.

    In a worker, a PuzzleError stays one, too long a call is the PuzzleError `time_limit`, and
    any other failure is a WorkerFault.
    """

    def call(*arguments: object) -> Any:
        seconds_left = _seconds_left.get()
        if seconds_left is None:
            return function(*arguments)
        if seconds_left() <= 0:
            raise NoTimeLeft
        from solver.puzzles.plugins.workers import call_in_worker  # slow to load

        return call_in_worker(kind, name, arguments, seconds_left)

    return call
