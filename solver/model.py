"""What a puzzle file comes to: a solution or an error."""

from dataclasses import dataclass
from typing import Any

Details = dict[str, Any]

INTERNAL_ERROR = "internal_error"  # the code of an error that is the solver's fault
TIME_LIMIT = "time_limit"  # the code for a file that was not solved in time
SOLVERS_FAULTS = (INTERNAL_ERROR, TIME_LIMIT)  # with these, the file may well be right


@dataclass(frozen=True)
class Solution:
    puzzle: str
    answer: str
    details: Details
    notes: list[str]


class PuzzleError(Exception):
    """Bad input. Lines and columns count from 1, in the file as its author sees it."""

    def __init__(
        self, code: str, message: str, line: int | None = None, column: int | None = None
    ) -> None:
        super().__init__(code, message, line, column)
        self.code = code
        self.message = message
        self.line = line
        self.column = column

    def __str__(self) -> str:
        if self.line is None:
            return self.message
        column = f", column {self.column}" if self.column else ""
        return f"line {self.line}{column}: {self.message}"


class NotOffered(Exception):
    """The puzzle has no such part, move, picture, trace or generator."""


class BrokenFeature(NotOffered):
    """The puzzle type has this feature, but it has a bug."""
