"""Finds the type of puzzle that a file holds, and has that type solve it.

The caller's word decides, then a folder that is named for an added type, and then detection.

The built-in types are asked first, so that no package takes a file from them. Only a file that
they reject, and that is at most faintly like one of theirs, is offered to the added types. The most
confident type that can solve the file gets it. If none can, the most confident one says what is
wrong.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from solver.model import TIME_LIMIT, PuzzleError, Solution
from solver.puzzles import registry
from solver.puzzles.bugs import bugs_as_errors
from solver.puzzles.puzzle_type import Confidence, PuzzleType
from solver.reading import (
    MAX_PUZZLE_BYTES,
    Text,
    is_blank,
    text_format,
    too_large,
    without_surrogates,
)

_HOW_TO_NAME = (
    "Put the file in a folder with its type's name, or name the type with --puzzle or with the "
    "object's metadata `puzzle`."
)


@dataclass(frozen=True)
class TypeChoice:
    """What, beside its content, says which type a file is."""

    named: str | None = None
    folders: tuple[str, ...] = ()  # those around it, with the outermost first


@dataclass(frozen=True)
class Attempt:
    puzzle_type: PuzzleType
    text: Text
    outcome: Solution | PuzzleError
    confidence: Confidence

    @property
    def is_solved(self) -> bool:
        return isinstance(self.outcome, Solution)

    @property
    def ran_too_long(self) -> bool:
        return isinstance(self.outcome, PuzzleError) and self.outcome.code == TIME_LIMIT


@dataclass(frozen=True)
class _Claim:
    puzzle_type: PuzzleType
    confidence: Confidence
    error: PuzzleError | None = None  # if the type could not even look at the file


def solve(data: bytes | str, puzzle: str | None = None) -> Solution:
    """Solves one puzzle file, of the type that `puzzle` names or else the one detected.

    Raises PuzzleError for bad input, and ValueError if `puzzle` is no known type.
    """
    return solve_as(data, TypeChoice(puzzle))


def solve_as(data: bytes | str, choice: TypeChoice) -> Solution:
    outcome = attempt_puzzle(data, choice.named, choice.folders).outcome
    if isinstance(outcome, PuzzleError):
        error = PuzzleError(outcome.code, outcome.message, outcome.line, outcome.column)
        raise error from outcome.__cause__
    return outcome


def attempt_puzzle(data: bytes | str, puzzle: str | None, folders: Sequence[str] = ()) -> Attempt:
    """Tries the named type, or else each that may fit. Raises PuzzleError if none may."""
    named = None if puzzle is None else registry.named(puzzle)
    text = read_puzzle_text(data)
    chosen = named or _type_of_folder(folders, text)
    if not chosen:
        return _detect(text)
    if text.size > chosen.max_bytes:
        raise too_large(chosen.max_bytes)
    return Attempt(chosen, text, _outcome(chosen, text), Confidence.CERTAIN)


def read_puzzle_text(data: bytes | str) -> Text:
    text = Text.of(data, registry.largest_input())
    if is_blank(text.source):
        raise PuzzleError("empty", "The file is empty. Paste the puzzle into it and save it.")
    return text


def _type_of_folder(folders: Sequence[str], text: Text) -> PuzzleType | None:
    by_name = {kind.name: kind for kind in registry.added()}
    for folder in reversed(folders):
        kind = by_name.get(folder.lower().replace("-", "_"))
        if not kind:
            continue
        can_be_asked = kind.confidence is not None and text.size <= kind.max_bytes
        if not can_be_asked or confidence_in(kind, text) is not Confidence.NONE:
            return kind
    return None


def confidence_in(puzzle_type: PuzzleType, text: Text) -> Confidence | PuzzleError:
    if puzzle_type.confidence is None or text.size > puzzle_type.max_bytes:
        return Confidence.NONE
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
    best = built_in
    for _, equally_sure in groupby(claims, lambda claim: claim.confidence):
        attempts = [_try(claim, text) for claim in equally_sure]
        able = [each.puzzle_type.name for each in attempts if each.is_solved]
        if len(able) > 1:
            raise _ambiguous(able)
        if able:
            return next(each for each in attempts if each.is_solved)
        # Given more time it might be solved, so a less confident type must not answer instead.
        too_slow = [each for each in attempts if each.ran_too_long]
        if too_slow and too_slow[0].confidence > Confidence.NONE:
            return too_slow[0]
        if best is built_in:
            best = attempts[0]
    if best:
        return _with_undetectable_types(best)
    raise too_large(MAX_PUZZLE_BYTES) if text.size > MAX_PUZZLE_BYTES else _unknown_puzzle(text)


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
        tried = _try(claim, text)
        if tried.is_solved:
            return tried
        if best is None or tried.confidence > best.confidence:
            best = tried
    return best


def _try(claim: _Claim, text: Text) -> Attempt:
    outcome = claim.error or _outcome(claim.puzzle_type, text)
    return Attempt(claim.puzzle_type, text, outcome, claim.confidence)


def _outcome(puzzle_type: PuzzleType, text: Text) -> Solution | PuzzleError:
    try:
        with bugs_as_errors(puzzle_type):
            answer, details, notes = puzzle_type.solve(text)
            notes = [without_surrogates(note) for note in notes]
    except PuzzleError as error:
        return _reworded(error, without_surrogates(error.message))
    return Solution(puzzle_type.name, answer, details, notes)


def _reworded(error: PuzzleError, message: str) -> PuzzleError:
    reworded = PuzzleError(error.code, message, error.line, error.column)
    reworded.__cause__ = error.__cause__
    return reworded


def _ambiguous(names: Sequence[str]) -> PuzzleError:
    return PuzzleError("ambiguous", f"This fits {' and '.join(names)} equally well. {_HOW_TO_NAME}")


def _unknown_puzzle(text: Text) -> PuzzleError:
    looks_like = "an answer file" if _is_answer(text.source) else text_format(text.source)
    if looks_like:
        finding = f"This looks like {looks_like}, not a puzzle."
    else:
        finding = "This does not look like a puzzle."
    detectable = [kind for kind in registry.types() if kind.confidence]
    expected = " or ".join(kind.expected or f"a {kind.name}" for kind in detectable)
    message = f"{finding} Expected {expected}."
    return PuzzleError("unknown_puzzle", message + _on_undetectable_types())


def _with_undetectable_types(attempt: Attempt) -> Attempt:
    """A file that is only faintly like one type may well be of another, which must be named."""
    error = attempt.outcome
    if attempt.confidence is not Confidence.FAINT or not isinstance(error, PuzzleError):
        return attempt
    message = error.message + _on_undetectable_types()
    return replace(attempt, outcome=_reworded(error, message))


def _on_undetectable_types() -> str:
    names = ", ".join(kind.name for kind in registry.types() if not kind.confidence)
    return f" These types are never detected: {names}. {_HOW_TO_NAME}" if names else ""


def _is_answer(source: str) -> bool:
    """Says whether the text is one to three values that could answer some puzzle."""
    value = "|".join(puzzle_type.value for puzzle_type in registry.with_telling_answers())
    start = source.strip()[:100]
    return bool(re.fullmatch(rf"(?i)(?:(?:{value})(?:\s+|\Z)){{1,3}}", start))
