"""Finds the type of puzzle that a file holds, and has that type solve it.

The first type in the registry that recognises a file and can solve it gets the file. So a type
that is added at the end takes no solved file from another. If none can solve it, the most
confident type says what is wrong.
"""

import re
from dataclasses import dataclass

from solver.model import PuzzleError, Solution
from solver.puzzles import registry
from solver.puzzles.puzzle_type import Confidence, PuzzleType
from solver.reading.characters import is_blank
from solver.reading.decoding import decode, without_surrogates
from solver.reading.formats import text_format
from solver.reading.text import Text


@dataclass(frozen=True)
class Attempt:
    puzzle_type: PuzzleType
    text: Text
    outcome: Solution | PuzzleError


def solve(data: bytes | str, puzzle: str | None = None) -> Solution:
    """Solve one puzzle file, of the type that `puzzle` names or else the one detected.

    Raises PuzzleError for bad input, and ValueError if `puzzle` is no known type.
    """
    outcome = attempt(data, puzzle).outcome
    if isinstance(outcome, PuzzleError):
        raise PuzzleError(*outcome.args)
    return outcome


def attempt(data: bytes | str, puzzle: str | None) -> Attempt:
    """Raises PuzzleError if the file is of no type."""
    candidates = registry.PUZZLES if puzzle is None else [registry.named(puzzle)]
    text = read(data)
    refusals = []
    for puzzle_type in candidates:
        if confidence := Confidence.CERTAIN if puzzle else puzzle_type.confidence(text):
            found = Attempt(puzzle_type, text, _outcome(puzzle_type, text))
            if isinstance(found.outcome, Solution):
                return found
            refusals.append((confidence, found))
    if refusals:
        return max(refusals, key=lambda refusal: refusal[0])[1]

    looks_like = "an answer file" if _is_answer(text.source) else text_format(text.source)
    verdict = f"This looks like {looks_like}, not" if looks_like else "This does not look like"
    expected = " or ".join(puzzle_type.expected for puzzle_type in registry.PUZZLES)
    raise PuzzleError("unknown_puzzle", f"{verdict} a puzzle. Expected {expected}.")


def read(data: bytes | str) -> Text:
    source = decode(data)
    if is_blank(source):
        raise PuzzleError("empty", "The file is empty. Paste the puzzle into it and save it.")
    return Text(source)


def _is_answer(source: str) -> bool:
    values = "|".join(puzzle_type.value for puzzle_type in registry.PUZZLES)
    return bool(re.fullmatch(rf"(?i)(?:(?:{values})(?:\s+|\Z)){{1,3}}", source.strip()[:100]))


def _outcome(puzzle_type: PuzzleType, text: Text) -> Solution | PuzzleError:
    try:
        answer, details, notes = puzzle_type.solve(text)
    except PuzzleError as error:
        return PuzzleError(error.code, without_surrogates(error.message), error.line, error.column)
    return Solution(puzzle_type.name, answer, details, list(map(without_surrogates, notes)))
