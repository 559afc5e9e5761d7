"""Tells from a file's content which type of puzzle it holds."""

from solver import registry
from solver.model import PuzzleError
from solver.puzzle_type import PuzzleType
from solver.reading.formats import text_format
from solver.reading.text import Text


def identify(data: bytes | str, puzzle: str | None) -> tuple[PuzzleType, Text]:
    chosen = None if puzzle is None else registry.named(puzzle)
    text = Text(data)
    return chosen or _detect(text), text


def _detect(text: Text) -> PuzzleType:
    for puzzle_type in registry.PUZZLES:
        if puzzle_type.opening and puzzle_type.opening.match(text.source):
            return puzzle_type

    likeness, best = max(
        ((puzzle_type.likeness(text), puzzle_type) for puzzle_type in registry.PUZZLES),
        key=lambda candidate: candidate[0],
    )
    if likeness:
        return best

    looks_like = text_format(text.source)
    verdict = f"This looks like {looks_like}, not" if looks_like else "This does not look like"
    expected = " or ".join(puzzle_type.expected for puzzle_type in registry.PUZZLES)
    raise PuzzleError("unknown_puzzle", f"{verdict} a puzzle. Expected {expected}.")
