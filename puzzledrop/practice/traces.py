"""Finds the first move at which someone's trace differs from the solver's."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import BinaryIO

from puzzledrop.errors import CommandError
from puzzledrop.practice import drawings
from puzzledrop.text import clipped
from solver.model import NotOffered
from solver.pictures import HALF_WAY, TraceRow
from solver.puzzles import detection

_MAX_TRACE_BYTES = 64 << 20
_VALUE = re.compile(r"""[^\s,;|"'()\[\]]+""")
_NOTHING = ("none", "null", "nil", "-1")  # as programs print the trace's `-`


@dataclass(frozen=True)
class Comparison:
    lines: tuple[str, ...]  # what was found, in words
    move: int | None = None  # the one to look at, if the traces differ


@dataclass(frozen=True)
class _Columns:
    """The columns of the solver's trace, and those of them that the user's trace has."""

    ours: list[str]
    theirs: list[str]

    @property
    def unit(self) -> str:
        """It is what the puzzle calls a move, such as "step"."""
        return self.ours[0]

    def can_tell_the_start(self) -> bool:
        """Only its number or its place tells the start from a first move."""
        place = self.ours[drawings.PLACE_COLUMNS]
        return self.unit in self.theirs or all(name in self.theirs for name in place)

    def select(self, row: TraceRow) -> list[str]:
        """Gives the solver's row as the user's trace should have it."""
        return [str(row[self.ours.index(name)]) for name in self.theirs]

    def describe(self, values: list[str]) -> str:
        if len(values) != len(self.theirs):
            return clipped(" ".join(values))
        pairs = zip(self.theirs, values, strict=True)
        return clipped(", ".join(f"{name} {value}" for name, value in pairs))


def read_lines(file: BinaryIO) -> list[str]:
    """Reads a trace in UTF-8, or in UTF-16 as PowerShell saves it."""
    data = file.read(_MAX_TRACE_BYTES + 1)
    if len(data) > _MAX_TRACE_BYTES:
        raise CommandError(f"The trace is over the limit of {_MAX_TRACE_BYTES >> 20} MiB.")
    return data.decode(json.detect_encoding(data), "replace").splitlines()


def compare(data: bytes, puzzle: str | None, part: int, trace: Iterable[str]) -> Comparison:
    """The trace starts with a header that names any of the solver's columns."""
    our_rows = drawings.states(data, puzzle, part)
    their_rows = _split_into_values(trace)
    columns = _read_headers(next(our_rows), next(their_rows, []))

    start = next(our_rows)
    theirs = next(their_rows, None)
    if theirs and columns.can_tell_the_start() and _agree(theirs, columns.select(start)):
        theirs = next(their_rows, None)

    agreed = [start]
    for move, row in enumerate(our_rows, 1):
        if theirs is None:
            all_rows = [*agreed, row, *our_rows]
            if _is_half_way(data, puzzle, part, all_rows, move - 1):
                line = f"The traces agree up to {columns.unit} {move - 1}, which is half-way."
                return Comparison((line,))
            return _ends_early(columns, all_rows, move)
        if not _agree(theirs, columns.select(row)):
            return _differs(columns, theirs, row, move)
        agreed.append(row)
        theirs = next(their_rows, None)

    last = len(agreed) - 1
    if theirs:
        return _runs_on(columns, theirs, last)
    return Comparison((f"The traces agree on all {last} {columns.unit}s.",))


def _split_into_values(lines: Iterable[str]) -> Iterator[list[str]]:
    for line in lines:
        values = _VALUE.findall(line)
        if values:
            yield values


def _read_headers(our_header: TraceRow, their_header: list[str]) -> _Columns:
    ours = [str(name) for name in our_header]
    theirs = [name.lower() for name in their_header]
    if not theirs or not set(theirs) <= set(ours):
        raise NotOffered(
            f"A trace starts with a header of any of these columns: {' '.join(ours)}. "
            f"Yours has: {clipped(' '.join(theirs), 80) or 'none'}. A later --part may have more."
        )
    return _Columns(ours, theirs)


def _agree(theirs: list[str], ours: list[str]) -> bool:
    return len(theirs) == len(ours) and all(map(_is_same_value, theirs, ours))


def _is_same_value(theirs: str, ours: str) -> bool:
    return theirs == ours or (ours == "-" and theirs.lower() in _NOTHING)


def _is_half_way(
    data: bytes, puzzle: str | None, part: int, rows: list[TraceRow], move: int
) -> bool:
    """A program may stop there, since it has its answer."""
    jumps = detection.attempt(data, puzzle).puzzle_type.jumps
    return jumps is not None and jumps(rows, part).get(HALF_WAY) == [move]


def _ends_early(columns: _Columns, rows: list[TraceRow], move: int) -> Comparison:
    unit = columns.unit
    lines = (
        f"Your trace ends too early, after {unit} {move - 1} of {len(rows) - 1}. "
        f"It lacks {unit} {move}.",
        f"right: {columns.describe(columns.select(rows[move]))}",
    )
    return Comparison(lines, move)


def _differs(columns: _Columns, theirs: list[str], ours: TraceRow, move: int) -> Comparison:
    lines = (
        f"The first difference is at {columns.unit} {move}.",
        f"yours: {columns.describe(theirs)}",
        f"right: {columns.describe(columns.select(ours))}",
    )
    return Comparison(lines, move)


def _runs_on(columns: _Columns, theirs: list[str], last: int) -> Comparison:
    unit = columns.unit
    lines = (
        f"Your trace runs on to {unit} {last + 1}, but the last is {unit} {last}.",
        f"yours: {columns.describe(theirs)}",
    )
    return Comparison(lines, last)
