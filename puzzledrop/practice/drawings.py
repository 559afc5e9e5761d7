"""A puzzle's picture, its trace and its replay."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from puzzledrop.practice.features import offered
from solver.pictures import HALF_WAY, Jumps, Picture, TraceRow
from solver.puzzles import detection

_WIDEST_REPLAY, _LONGEST_REPLAY = 100, 10_000


@dataclass(frozen=True)
class ReplayPart:
    last: int
    opens_at: int  # the move that decides its answer
    changes: list[TraceRow]  # the rows of its trace in which more than the head's place is new
    jumps: Jumps


@dataclass(frozen=True)
class Replay:
    """A puzzle's traces, as `player.js` takes them."""

    puzzle: str
    width: int
    height: int
    symbols: list[str]  # a map's rows
    path: list[TraceRow]  # the head's place after each move, which all parts share
    parts: list[ReplayPart]


def draw(
    data: bytes, puzzle: str | None = None, step: int | None = None, part: int = 1
) -> tuple[Picture, list[str]]:
    """The picture, and the notes on reading the file."""
    found = detection.attempt(data, puzzle)
    found.puzzle_type.check_part(part)
    draw = offered(found.puzzle_type.draw, "pictures", found.puzzle_type.name)
    return draw(found.text, step, part)


def states(data: bytes, puzzle: str | None, part: int) -> Iterator[TraceRow]:
    """A header, the start, and each move. A walk that leaves the grid ends in a PuzzleError."""
    found = detection.attempt(data, puzzle)
    found.puzzle_type.check_part(part)
    return offered(found.puzzle_type.trace, "traces", found.puzzle_type.name)(found.text, part)


def trace(data: bytes, puzzle: str | None, part: int) -> Iterator[TraceRow]:
    """The states without the start."""
    return (row for row in states(data, puzzle, part) if row[0] != 0)


def replay(data: bytes, puzzle: str | None = None) -> Replay | Picture:
    """A puzzle that is too large for a replay, or that leaves its grid, gets a still picture."""
    found = detection.attempt(data, puzzle)
    kind = found.puzzle_type
    picture, _ = offered(kind.draw, "pictures", kind.name)(found.text, None, 1)
    width, height = picture.width, picture.height
    if not kind.trace or not kind.jumps or picture.error or max(width, height) > _WIDEST_REPLAY:
        return picture
    parts, path = [], list[TraceRow]()
    for part in kind.part_numbers:
        rows = list(islice(kind.trace(found.text, part), 1, _LONGEST_REPLAY + 3))
        if (last := len(rows) - 1) > _LONGEST_REPLAY:
            return picture
        path = path or [row[1:3] for row in rows]
        changes = [rows[0], *(row for before, row in pairwise(rows) if row[3:] != before[3:])]
        jumps = {event: moves for event, moves in kind.jumps(rows, part).items() if moves}
        parts.append(ReplayPart(last, jumps.get(HALF_WAY, [last])[0], changes, jumps))
    lines = () if picture.is_board else range(height)
    symbols = ["".join(picture.symbol((x, y)) for x in range(width)) for y in lines]
    return Replay(kind.name, width, height, symbols, path, parts)
