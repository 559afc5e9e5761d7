"""Wraps the functions of a package's type, so that no caller need doubt what they give.

A bug in `confidence`, `solve` or `accepts` is left to the caller, and costs that one file. A bug in
any other function raises BrokenFeature.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from solver.model import BrokenFeature, NotOffered, PuzzleError
from solver.pictures import Picture, TraceRow
from solver.puzzles.bugs import cause_of
from solver.puzzles.plugins import return_values
from solver.puzzles.plugins.isolation import isolatable
from solver.puzzles.puzzle_type import PuzzleType

_CHECKS: dict[str, Callable[[Any], Any]] = {
    "jumps": return_values.jumps,
    "narrate": return_values.narration,
    "hard_cases": return_values.hard_cases,
    "random_case": return_values.case,
    "unlike_real_inputs": return_values.sentences,
    "judges_objection": return_values.objection,
}
_MAY_REJECT_THE_FILE = ("draw", "trace")


def guarded(kind: PuzzleType) -> PuzzleType:
    functions: dict[str, Any] = {
        "solve": partial(_on_a_file, kind.solve, partial(return_values.solution, parts=kind.parts)),
    }
    if kind.confidence:
        functions["confidence"] = partial(_on_a_file, kind.confidence, return_values.confidence)
    if kind.accepts:
        functions["accepts"] = partial(_on_a_file, kind.accepts, return_values.acceptance)
    functions = {name: isolatable(kind, name, function) for name, function in functions.items()}
    for name in _CHECKS:
        if getattr(kind, name):
            functions[name] = partial(_feature, kind, name)
    if kind.draw:
        functions["draw"] = partial(_draw, kind, kind.draw)
    if kind.trace:
        functions["trace"] = partial(_trace, kind, kind.trace)
    return replace(kind, **functions)


def _on_a_file(
    function: Callable[..., Any], check: Callable[[Any], Any], *arguments: object
) -> Any:
    try:
        return check(function(*arguments))
    except PuzzleError as error:
        return_values.error(error)
        raise


def _feature(kind: PuzzleType, name: str, *arguments: object) -> Any:
    with _bugs_in(kind, name):
        return _CHECKS[name](getattr(kind, name)(*arguments))


def _draw(
    kind: PuzzleType, draw: Callable[..., Any], *arguments: object
) -> tuple[Picture, list[str]]:
    with _bugs_in(kind, "draw"):
        picture, notes = return_values.drawing(draw(*arguments))

    def symbol(cell: tuple[int, int]) -> str:
        try:  # a `with` for each cell would be slow
            return return_values.symbol(picture.symbol(cell))
        except (Exception, SystemExit) as error:
            raise _broken(kind, "draw", error) from error

    layers = [layer for layer in picture.layers if layer.cells]
    caption = picture.caption or [kind.heading]
    return replace(picture, symbol=symbol, layers=layers, caption=caption), notes


def _trace(kind: PuzzleType, trace: Callable[..., Any], *arguments: object) -> Iterator[TraceRow]:
    with _bugs_in(kind, "trace"):
        yield from return_values.trace(trace(*arguments))


@contextmanager
def _bugs_in(kind: PuzzleType, name: str) -> Iterator[None]:
    try:
        yield
    except (NotOffered, MemoryError):
        raise
    except PuzzleError as error:
        if name in _MAY_REJECT_THE_FILE and return_values.is_fit_error(error):
            raise
        raise _broken(kind, name, error) from error
    except (Exception, SystemExit) as error:
        raise _broken(kind, name, error) from error


def _broken(kind: PuzzleType, name: str, error: BaseException) -> BrokenFeature:
    return BrokenFeature(f"The `{name}` of {kind.name} has a bug: {cause_of(error)}.")
