"""The puzzle types. A new one needs its module and one line here."""

from solver import pet_snake, treasure_map
from solver.puzzle_type import PuzzleType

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
