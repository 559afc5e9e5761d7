"""What a puzzle's module provides."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum

from solver.model import Details, NotOffered
from solver.pictures import Picture
from solver.puzzles.rng import Rng
from solver.reading.text import Text

TraceRow = tuple[int | str, ...]


class Confidence(IntEnum):
    """How much a text looks like one type of puzzle, mistakes and all."""

    NONE = 0
    FAINT = 1
    FAIR = 2
    STRONG = 3
    CERTAIN = 4


@dataclass(frozen=True)
class PuzzleType:
    name: str
    expected: str  # ends the sentence "Expected ..."
    confidence: Callable[[Text], Confidence]
    # The answer, details and notes. It raises PuzzleError, with any code, for a bad file.
    solve: Callable[[Text], tuple[str, Details, list[str]]]
    extensions: tuple[str, ...] = ()  # besides .in and .txt
    value: str = r"-?\d+(?:\.\d+)?"  # a pattern for one part's answer, right or wrong
    parts: tuple[str, ...] = ()  # the details that an answer file lists, if there are several
    draw: Callable[[Text, int | None, int], tuple[Picture, list[str]]] | None = None
    trace: Callable[[Text, int], Iterator[TraceRow]] | None = None
    hard_cases: Callable[[Rng], Iterator[tuple[str, bytes]]] | None = None
    random_case: Callable[[Rng], bytes] | None = None

    def check_part(self, part: int) -> None:
        if part > max(len(self.parts), 1):
            raise NotOffered(f"A {self.name} has no part {part}.")
