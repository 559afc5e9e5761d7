"""What a puzzle type provides, whether it is built in or comes from a package."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from random import Random
from typing import Any, NoReturn, TypeVar

from solver.model import Details, NotOffered
from solver.pictures import Jumps, Narration, Picture, TraceRow
from solver.reading import MAX_PUZZLE_BYTES, Text

LARGEST_MAX_BYTES = 32 << 20

Item = TypeVar("Item")


class Confidence(IntEnum):
    """How much a text looks like one type of puzzle, mistakes and all."""

    NONE = 0
    FAINT = 1
    FAIR = 2
    STRONG = 3
    CERTAIN = 4


class Rng:
    """Random numbers for the generators. One seed gives the same ones on every Python."""

    def __init__(self, seed: str) -> None:
        # Python promises the same sequence only of `random()`, not of `choice` or `shuffle`.
        self._random = Random(seed).random

    def chance(self, probability: float) -> bool:
        return self._random() < probability

    def between(self, least: int, most: int) -> int:
        return least + int(self._random() * (most - least + 1))

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self._random() * len(items))]


@dataclass(frozen=True)
class AnswerForm:
    """All that it takes to judge an answer file: a type's `value`, `parts` and `tolerance`."""

    value: str
    parts: tuple[str, ...]
    tolerance: float | None = None
    has_checker: bool = False  # the type's `accepts` may take other answers too

    @property
    def part_numbers(self) -> range:
        return range(1, max(len(self.parts), 1) + 1)

    def parts_of(self, answer: str, details: Mapping[str, Any]) -> tuple[str, ...]:
        if self.parts:
            return tuple(str(details.get(name)) for name in self.parts)
        return (answer,)


def no_solver(text: Text) -> NoReturn:
    """Stands in for `solve`, which is required, but comes after fields that are not."""
    raise NotImplementedError


@dataclass(frozen=True)
class PuzzleType:
    """A kind of puzzle. A `name` and `solve` are enough, and each further field adds a feature.

    A package names one in an entry point of the group `puzzledrop.puzzles`. Its functions must
    give the same result for the same arguments, on any machine and in any thread.
    """

    name: str
    """Up to 40 of a-z, 0-9 and _, starting with a letter. Results and commands use it."""

    expected: str = ""
    """The end of the sentence "Expected ...", such as "a maze (rows of # . S E)"."""

    confidence: Callable[[Text], Confidence] | None = None
    """Says how much a file looks like this type. It may be asked about any text at all.

    A built-in type keeps each file that it solves, or of which it is more than faintly sure.
    Among added types, the most confident one that can solve the file gets it. Without this, the
    type is never detected, and gets only the files that name it.
    """

    solve: Callable[[Text], tuple[str, Details, list[str]]] = no_solver
    """Gives the answer, details that fit in JSON, and notes. A bad file raises PuzzleError."""

    extensions: tuple[str, ...] = ()
    """Endings such as ".maze" that count as puzzles in a folder, besides .in and .txt."""

    value: str = r"-?\d+(?:\.\d+)?"
    """A pattern for one part's answer, right or wrong, by which answer files are read.

    It matches up to 40 characters and no spaces, and captures no group. Letter case does not
    count. The default is a number. A part's answer that does not match cannot be checked.
    """

    parts: tuple[str, ...] = ()
    """The keys of the details that an answer file lists, if there are several answers."""

    draw: Callable[[Text, int | None, int], tuple[Picture, list[str]]] | None = None
    """Takes the text, a step (None for the end) and a part, and gives a picture and notes.

    It turns on `show`, and the pictures in reports and on the page. For a step that does not
    exist, it raises NotOffered.
    """

    trace: Callable[[Text, int], Iterator[TraceRow]] | None = None
    """Takes the text and a part, and yields a header, the start as move 0, and each move.

    A row has the move's number, a place in two values, and any further state. It turns on
    `show --trace` and `--compare`.
    """

    jumps: Callable[[list[TraceRow], int], Jumps] | None = None
    """Takes a trace's rows and its part, and gives the moves on which each event happens.

    With `draw` and `trace`, it turns on the replay, which has a button for each event. A row's
    place must then be its row and column from 1, or x and y from 0 if the picture is a board.
    """

    hard_cases: Callable[[Rng], Iterator[tuple[str, bytes]]] | None = None
    """Yields cases that catch mistakes, each with a name that suits a file, such as "one-row".

    It turns on `generate` and `check`, and the download of hard cases in an exercise.
    """

    random_case: Callable[[Rng], bytes] | None = None
    """Makes one input of real size. It turns on `generate --count` and exercises."""

    cases_in_an_exercise: int = 1
    """How many inputs each pupil gets. Choose more than one if an answer could be guessed."""

    unlike_real_inputs: Callable[[Text], list[str]] | None = None
    """Gives `check` a sentence for each way in which a valid puzzle differs from real inputs."""

    judges_objection: Callable[[str], str | None] | None = None
    """Gives `check` a sentence on why the real judge would refuse this output, or else None."""

    title: str = ""
    """The heading of its rules on the page. The default is the name."""

    rules: tuple[str, ...] = ()
    """The paragraphs of its rules on the page. They are plain text, with `code` in backticks."""

    example: str = ""
    """A small puzzle, which the drop page offers to solve, and an exercise shows as solved."""

    narrate: Callable[[Jumps, int], Narration] | None = None
    """Takes a part's jumps and its number, and gives the replay its own words.

    Without it, the replay uses the names in the trace's header and those of the events.
    """

    time_limit: float = 60
    """The seconds that a function may take on one file, which then gets the error `time_limit`."""

    max_bytes: int = MAX_PUZZLE_BYTES
    """The largest input that it takes, which may be up to 32 MiB."""

    tolerance: float | None = None
    """The absolute or relative error that a number in an answer may have."""

    accepts: Callable[[Text, str, str], bool] | None = None
    """Takes the puzzle, the solver's answer and another, and says whether that is right too."""

    @property
    def heading(self) -> str:
        return self.title or self.name.replace("_", " ").capitalize()

    @property
    def answer_form(self) -> AnswerForm:
        return AnswerForm(self.value, self.parts, self.tolerance, self.accepts is not None)

    @property
    def part_numbers(self) -> range:
        return self.answer_form.part_numbers

    def check_part(self, part: int) -> None:
        if part not in self.part_numbers:
            raise NotOffered(f"A {self.name} has no part {part}.")
