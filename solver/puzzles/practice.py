"""For people who write their own solution: cases to try it on, pictures, and a trace."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar

from solver.model import NotOffered
from solver.pictures import Picture
from solver.puzzles import detection, registry
from solver.puzzles.puzzle_type import TraceRow
from solver.puzzles.rng import Rng

Feature = TypeVar("Feature")


@dataclass(frozen=True)
class Generated:
    name: str
    puzzle: bytes

    def answer(self) -> bytes:
        """One part a line."""
        found = detection.solve(self.puzzle)
        parts = registry.parts_of(found.puzzle, found.answer, found.details)
        return "".join(f"{part}\n" for part in parts).encode()


def hard_cases(puzzle: str, seed: int) -> list[Generated]:
    generate = _offered(registry.named(puzzle).hard_cases, "hard cases", puzzle)
    return [Generated(name, data) for name, data in generate(Rng(f"{puzzle} {seed}"))]


def random_name(puzzle: str, seed: int, number: int) -> str:
    return f"{puzzle}-{seed}-{number:05}"


def random_case(puzzle: str, seed: int, number: int) -> Generated:
    """Each is seeded by its name, so it does not depend on how many are made."""
    name = random_name(puzzle, seed, number)
    generate = _offered(registry.named(puzzle).random_case, "random cases", puzzle)
    return Generated(name, generate(Rng(name)))


def draw(
    data: bytes, puzzle: str | None = None, step: int | None = None, part: int = 1
) -> tuple[Picture, list[str]]:
    """The picture, and the notes on reading the file."""
    found = detection.attempt(data, puzzle)
    found.puzzle_type.check_part(part)
    draw = _offered(found.puzzle_type.draw, "pictures", found.puzzle_type.name)
    return draw(found.text, step, part)


def trace(data: bytes, puzzle: str | None, part: int) -> Iterator[TraceRow]:
    """A header, and a row for each move. A walk that leaves the grid ends in a PuzzleError."""
    found = detection.attempt(data, puzzle)
    found.puzzle_type.check_part(part)
    return _offered(found.puzzle_type.trace, "traces", found.puzzle_type.name)(found.text, part)


def _offered(feature: Feature | None, what: str, puzzle: str) -> Feature:
    if feature is None:
        raise NotOffered(f"There are no {what} of {puzzle} puzzles.")
    return feature
