"""Keeps a bug in a puzzle type to the one file that met it."""

import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from solver.model import INTERNAL_ERROR, PuzzleError
from solver.puzzles.puzzle_type import PuzzleType


class Unfit(Exception):
    """A type's function gave something that it must not. The text is ours, and quotes no file."""


@contextmanager
def bugs_as_errors(puzzle_type: PuzzleType) -> Iterator[None]:
    try:
        yield
    except (PuzzleError, MemoryError):  # the second may pass, so it must not become a result
        raise
    except (Exception, SystemExit) as error:
        message = (
            f"The solver of {puzzle_type.name} has a bug: {cause_of(error)}. "
            "The file may well be right, and a later version will solve it again."
        )
        raise PuzzleError(INTERNAL_ERROR, message) from error


def cause_of(error: BaseException) -> str:
    """Names the exception and its place. Its text is left out, as that may quote the file."""
    if isinstance(error, Unfit):
        return str(error)
    *_, (frame, line) = traceback.walk_tb(error.__traceback__)
    file = re.split(r"[/\\]", frame.f_code.co_filename)[-1]
    return f"{type(error).__name__} at {file}:{line}"
