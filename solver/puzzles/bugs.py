"""Keeps a bug in a puzzle type to the one file that met it."""

import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from solver.model import INTERNAL_ERROR, PuzzleError
from solver.puzzles.puzzle_type import PuzzleType


@contextmanager
def bugs_as_errors(puzzle_type: PuzzleType) -> Iterator[None]:
    """Names the exception and its place. Its text is left out, as that may quote the file."""
    try:
        yield
    except (PuzzleError, MemoryError):  # the second may pass, so it must not become a result
        raise
    except Exception as error:
        *_, (frame, line) = traceback.walk_tb(error.__traceback__)
        file = re.split(r"[/\\]", frame.f_code.co_filename)[-1]
        message = (
            f"The solver of {puzzle_type.name} has a bug: {type(error).__name__} at {file}:{line}. "
            "The file may well be right, and a later version will solve it again."
        )
        raise PuzzleError(INTERNAL_ERROR, message) from error
