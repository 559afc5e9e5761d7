"""Finds the type of puzzle that a file holds, and has that type solve it.

The built-in types are asked first, so that no package takes a file from them. Only a file that
they reject, and that is at most faintly like one of theirs, is offered to the added types. In each
group, the first type that can solve the file gets it. If none can, the most confident one says
what is wrong.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from solver.model import PuzzleError, Solution
from solver.puzzles import registry
from solver.puzzles.bugs import bugs_as_errors
from solver.puzzles.puzzle_type import Confidence, PuzzleType
from solver.reading import Text, decode_text, is_blank, text_format, without_surrogates


@dataclass(frozen=True)
class Attempt:
    puzzle_type: PuzzleType
    text: Text
    outcome: Solution | PuzzleError
    confidence: Confidence

    @property
    def is_solved(self) -> bool:
        return isinstance(self.outcome, Solution)


@dataclass(frozen=True)
class _Claim:
    puzzle_type: PuzzleType
    confidence: Confidence
    error: PuzzleError | None = None  # if the type could not even look at the file


def solve(data: bytes | str, puzzle: str | None = None) -> Solution:
    """Solves one puzzle file, of the type that `puzzle` names or else the one detected.

    Raises PuzzleError for bad input, and ValueError if `puzzle` is no known type.
    """
    outcome = attempt_puzzle(data, puzzle).outcome
    if isinstance(outcome, PuzzleError):
        raise PuzzleError(outcome.code, outcome.message, outcome.line, outcome.column)
    return outcome


def attempt_puzzle(data: bytes | str, puzzle: str | None) -> Attempt:
    """Tries the named type, or else each that may fit. Raises PuzzleError if none may."""
    if puzzle is not None:
        puzzle_type = registry.named(puzzle)
        text = read_puzzle_text(data)
        return Attempt(puzzle_type, text, _outcome(puzzle_type, text), Confidence.CERTAIN)
    return _detect(read_puzzle_text(data))


def read_puzzle_text(data: bytes | str) -> Text:
    source = decode_text(data)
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
    built_in = _best_of(_claims(registry.BUILT_IN, text), text)
    if built_in and (built_in.is_solved or built_in.confidence > Confidence.FAINT):
        return built_in

    claims = list(_claims(registry.added(), text))
    if built_in:
        claims = [claim for claim in claims if claim.confidence > built_in.confidence]
    claims.sort(key=lambda claim: claim.confidence, reverse=True)
    best = _best_of(claims, text) or built_in
    if best is None:
        raise _unknown_puzzle(text)
    return best


def _claims(types: Iterable[PuzzleType], text: Text) -> Iterator[_Claim]:
    for puzzle_type in types:
        confidence = confidence_in(puzzle_type, text)
        if isinstance(confidence, PuzzleError):  # it counts only if no other type knows the file
            yield _Claim(puzzle_type, Confidence.NONE, confidence)
        elif confidence > Confidence.NONE:
            yield _Claim(puzzle_type, confidence)


def _best_of(claims: Iterable[_Claim], text: Text) -> Attempt | None:
    best = None
    for claim in claims:
        outcome = claim.error or _outcome(claim.puzzle_type, text)
        tried = Attempt(claim.puzzle_type, text, outcome, claim.confidence)
        if tried.is_solved:
            return tried
        if best is None or tried.confidence > best.confidence:
            best = tried
    return best


def _outcome(puzzle_type: PuzzleType, text: Text) -> Solution | PuzzleError:
    try:
        with bugs_as_errors(puzzle_type):
            answer, details, notes = puzzle_type.solve(text)
            notes = [without_surrogates(note) for note in notes]
    except PuzzleError as error:
        message = without_surrogates(error.message)
        return PuzzleError(error.code, message, error.line, error.column)
    return Solution(puzzle_type.name, answer, details, notes)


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
    value = "|".join(puzzle_type.value for puzzle_type in registry.with_telling_answers())
    start = source.strip()[:100]
    return bool(re.fullmatch(rf"(?i)(?:(?:{value})(?:\s+|\Z)){{1,3}}", start))
