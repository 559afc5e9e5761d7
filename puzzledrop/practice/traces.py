"""Finds the first move at which someone's trace differs from the solver's."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from puzzledrop.practice import drawings
from puzzledrop.text import clipped
from solver.model import NotOffered
from solver.pictures import HALF_WAY, TraceRow
from solver.puzzles import detection

_VALUE = re.compile(r"""[^\s,;|"'()\[\]]+""")
_NOTHING = ("none", "null", "nil", "-1")  # as programs print the trace's `-`


@dataclass(frozen=True)
class Comparison:
    lines: tuple[str, ...]  # what was found, in words
    move: int | None = None  # the one to look at, if the traces differ


def compare(data: bytes, puzzle: str | None, part: int, trace: Iterable[str]) -> Comparison:
    """The trace starts with a header that names any of the solver's columns."""
    states = drawings.states(data, puzzle, part)
    header = list(map(str, next(states)))
    lines = filter(None, map(_VALUE.findall, trace))
    columns = [name.lower() for name in next(lines, [])]
    if not columns or not set(columns) <= set(header):
        raise NotOffered(
            f"A trace starts with a header of any of these columns: {' '.join(header)}. "
            f"Yours has: {clipped(' '.join(columns), 80) or 'none'}. A later --part may have more."
        )

    def ours(row: TraceRow) -> list[str]:
        return [str(row[header.index(name)]) for name in columns]

    def worded(values: list[str]) -> str:
        named = (f"{name} {value}" for name, value in zip(columns, values, strict=True))
        return clipped(", ".join(named) if len(values) == len(columns) else " ".join(values))

    unit, rows, theirs = header[0], [next(states)], next(lines, None)
    can_tell_the_start = unit in columns or {*header[1:3]} <= {*columns}
    if theirs and can_tell_the_start and _agree(theirs, ours(rows[0])):
        theirs = next(lines, None)
    for move, row in enumerate(states, 1):
        right = f"right: {worded(ours(row))}"
        if theirs is None:
            kind, whole = detection.attempt(data, puzzle).puzzle_type, [*rows, row, *states]
            if kind.jumps and kind.jumps(whole, part).get(HALF_WAY) == [move - 1]:
                return Comparison(
                    (f"The traces agree up to {unit} {move - 1}, which is half-way.",)
                )
            ending = f"Your trace ends too early, after {unit} {move - 1} of {len(whole) - 1}."
            return Comparison((f"{ending} It lacks {unit} {move}.", right), move)
        if not _agree(theirs, ours(row)):
            first = f"The first difference is at {unit} {move}."
            return Comparison((first, f"yours: {worded(theirs)}", right), move)
        rows.append(row)
        theirs = next(lines, None)
    last = len(rows) - 1
    if theirs:
        ending = f"Your trace runs on to {unit} {last + 1}, but the last is {unit} {last}."
        return Comparison((ending, f"yours: {worded(theirs)}"), last)
    return Comparison((f"The traces agree on all {last} {unit}s.",))


def _agree(theirs: list[str], ours: list[str]) -> bool:
    return len(theirs) == len(ours) and all(
        said == right or (right == "-" and said.lower() in _NOTHING)
        for said, right in zip(theirs, ours, strict=True)
    )
