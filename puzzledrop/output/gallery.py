"""Chooses and draws the pictures for a report."""

from collections.abc import Sequence
from contextlib import suppress

from solver import PuzzleError
from solver.judging.pairing import Case
from solver.model import NotOffered
from solver.pictures import svg
from solver.puzzles import practice
from solver.results import Result, Solved

MOST_PICTURES = 50
_MOST_CHARACTERS = 3_000_000


def pictures(results: Sequence[Result], cases: Sequence[Case]) -> dict[str, str]:
    """SVGs for the first results, by their hash, so that many hand-ins share one."""
    files = {case.puzzle.path: case.puzzle for case in cases}
    drawn: dict[str, str] = {}
    room = _MOST_CHARACTERS
    for result in results:
        digest, file = result.source.sha256 or "", files.get(result.source.path)
        if len(drawn) == MOST_PICTURES or room < 0:
            break
        if file and digest and digest not in drawn:
            with suppress(OSError, PuzzleError, NotOffered):  # changed, or has no drawing
                kind = result.puzzle if isinstance(result, Solved) else None
                drawn[digest] = svg.render(practice.draw(file.read(), kind)[0])
                room -= len(drawn[digest])
    return drawn
