"""What a puzzle's module provides."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum

from solver.model import Details, NotOffered
from solver.pictures import Jumps, Picture, TraceRow
from solver.puzzles.rng import Rng
from solver.reading.text import Text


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
    # A header, the start as move 0, and a row for each move.
    trace: Callable[[Text, int], Iterator[TraceRow]] | None = None
    jumps: Callable[[list[TraceRow], int], Jumps] | None = None  # in the trace's rows, for a replay
    hard_cases: Callable[[Rng], Iterator[tuple[str, bytes]]] | None = None
    random_case: Callable[[Rng], bytes] | None = None
    cases_in_an_exercise: int = 1  # more, if one answer could be guessed
    # A sentence for each way in which this valid puzzle differs from the real inputs.
    unlike_real_inputs: Callable[[Text], list[str]] | None = None
    # A sentence on why the real judge would refuse output of this form, or else None.
    judges_objection: Callable[[str], str | None] | None = None

    @property
    def part_numbers(self) -> range:
        return range(1, max(len(self.parts), 1) + 1)

    def check_part(self, part: int) -> None:
        if part not in self.part_numbers:
            raise NotOffered(f"A {self.name} has no part {part}.")
