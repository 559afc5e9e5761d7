"""The puzzle types. A new one needs its module and one line at the end of this list."""

from collections.abc import Mapping
from typing import Any

from solver.puzzles import pet_snake, treasure_map
from solver.puzzles.puzzle_type import PuzzleType

PUZZLES: list[PuzzleType] = [
    treasure_map.PUZZLE,
    pet_snake.PUZZLE,
]


def named(name: str) -> PuzzleType:
    for puzzle_type in PUZZLES:
        if puzzle_type.name == name:
            return puzzle_type
    known = ", ".join(puzzle_type.name for puzzle_type in PUZZLES)
    raise ValueError(f"There is no puzzle type {name!r}. The types are {known}.")


def parts_of(puzzle: str, answer: str, details: Mapping[str, Any]) -> tuple[str, ...]:
    """Gives a solution's answers, in the order that an answer file lists them."""
    for puzzle_type in PUZZLES:
        if puzzle_type.name == puzzle and puzzle_type.parts:
            return tuple(str(details.get(name)) for name in puzzle_type.parts)
    return tuple(answer.split())


def owners_of(name: str) -> list[PuzzleType]:
    """Lists the types whose own extension this file has."""
    return [kind for kind in PUZZLES if name.lower().endswith(kind.extensions)]
