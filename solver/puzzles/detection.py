"""Finds the type of puzzle that a file holds, and has that type solve it.

The first type in the registry that recognises a file and can solve it gets the file. So a type
that is added at the end takes no solved file from another. If none can solve it, the most
confident type says what is wrong.
"""

import re
from dataclasses import dataclass

from solver.model import PuzzleError, Solution
from solver.puzzles import registry
from solver.puzzles.bugs import bugs_as_errors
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
    """Solves one puzzle file, of the type that `puzzle` names or else the one detected.

    Raises PuzzleError for bad input, and ValueError if `puzzle` is no known type.
    """
    outcome = attempt(data, puzzle).outcome
    if isinstance(outcome, PuzzleError):
        raise PuzzleError(*outcome.args)
    return outcome


def attempt(data: bytes | str, puzzle: str | None) -> Attempt:
    """Tries the named type, or else each that may fit. Raises PuzzleError if none may."""
    if puzzle is not None:
        puzzle_type = registry.named(puzzle)
        return _attempt_as(puzzle_type, read(data))
    return _detect(read(data))


def read(data: bytes | str) -> Text:
    source = decode(data)
    if is_blank(source):
        raise PuzzleError("empty", "The file is empty. Paste the puzzle into it and save it.")
    return Text(source)


def confidence_in(puzzle_type: PuzzleType, text: Text) -> Confidence | PuzzleError:
    try:
        with bugs_as_errors(puzzle_type):
            return puzzle_type.confidence(text)
    except PuzzleError as error:
        return error


def _detect(text: Text) -> Attempt:
    best_failure = None
    best_confidence = Confidence.NONE
    for puzzle_type in registry.types():
        confidence = confidence_in(puzzle_type, text)
        if isinstance(confidence, PuzzleError):  # it counts only if no other type knows the file
            best_failure = best_failure or Attempt(puzzle_type, text, confidence)
            continue
        if confidence == Confidence.NONE:
            continue
        tried = _attempt_as(puzzle_type, text)
        if isinstance(tried.outcome, Solution):
            return tried
        if confidence > best_confidence:
            best_failure = tried
            best_confidence = confidence
    if best_failure is None:
        raise _unknown_puzzle(text)
    return best_failure


def _attempt_as(puzzle_type: PuzzleType, text: Text) -> Attempt:
    try:
        with bugs_as_errors(puzzle_type):
            answer, details, notes = puzzle_type.solve(text)
            notes = [without_surrogates(note) for note in notes]
    except PuzzleError as error:
        message = without_surrogates(error.message)
        failure = PuzzleError(error.code, message, error.line, error.column)
        return Attempt(puzzle_type, text, failure)
    return Attempt(puzzle_type, text, Solution(puzzle_type.name, answer, details, notes))


def _unknown_puzzle(text: Text) -> PuzzleError:
    looks_like = "an answer file" if _is_answer(text.source) else text_format(text.source)
    if looks_like:
        finding = f"This looks like {looks_like}, not a puzzle."
    else:
        finding = "This does not look like a puzzle."
    expected = " or ".join(puzzle_type.expected for puzzle_type in registry.types())
    return PuzzleError("unknown_puzzle", f"{finding} Expected {expected}.")


def _is_answer(source: str) -> bool:
    """Says whether the text is one to three values that could answer some puzzle."""
    value = "|".join(puzzle_type.value for puzzle_type in registry.types())
    start = source.strip()[:100]
    return bool(re.fullmatch(rf"(?i)(?:(?:{value})(?:\s+|\Z)){{1,3}}", start))
