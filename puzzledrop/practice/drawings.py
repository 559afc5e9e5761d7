"""A puzzle's picture, its trace and its replay."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from puzzledrop.practice.features import offered
from solver.pictures import HALF_WAY, Jumps, Picture, TraceRow
from solver.puzzles import detection

_MAX_REPLAY_SIDE = 100
_MAX_REPLAY_MOVES = 10_000

# A row of a trace holds the move, the head's place, and any further state.
PLACE_COLUMNS = slice(1, 3)
_STATE_COLUMNS = slice(3, None)


@dataclass(frozen=True)
class ReplayPart:
    last: int  # the number of its last move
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
    """Returns the picture, and the notes on reading the file."""
    attempt = detection.attempt(data, puzzle)
    puzzle_type = attempt.puzzle_type
    puzzle_type.check_part(part)
    draw_text = offered(puzzle_type.draw, "pictures", puzzle_type.name)
    return draw_text(attempt.text, step, part)


def states(data: bytes, puzzle: str | None, part: int) -> Iterator[TraceRow]:
    """Yields a header, the start, and each move. Leaving the grid raises PuzzleError."""
    attempt = detection.attempt(data, puzzle)
    puzzle_type = attempt.puzzle_type
    puzzle_type.check_part(part)
    trace_text = offered(puzzle_type.trace, "traces", puzzle_type.name)
    return trace_text(attempt.text, part)


def trace(data: bytes, puzzle: str | None, part: int) -> Iterator[TraceRow]:
    """Yields the states without the start, which is move 0."""
    return (row for row in states(data, puzzle, part) if row[0] != 0)


def replay(data: bytes, puzzle: str | None = None) -> Replay | Picture:
    """A puzzle that is too large for a replay, or that leaves its grid, gets a still picture."""
    attempt = detection.attempt(data, puzzle)
    puzzle_type = attempt.puzzle_type
    draw_text = offered(puzzle_type.draw, "pictures", puzzle_type.name)
    picture, _ = draw_text(attempt.text, None, 1)
    if not puzzle_type.trace or not puzzle_type.jumps:
        return picture
    if picture.error or max(picture.width, picture.height) > _MAX_REPLAY_SIDE:
        return picture

    parts = []
    path: list[TraceRow] = []
    for part in puzzle_type.part_numbers:
        rows = _rows_if_few(puzzle_type.trace(attempt.text, part))
        if rows is None:
            return picture
        if not path:
            path = [row[PLACE_COLUMNS] for row in rows]
        parts.append(_replay_part(rows, puzzle_type.jumps(rows, part)))
    return Replay(puzzle_type.name, picture.width, picture.height, _symbols(picture), path, parts)


def _rows_if_few(states: Iterator[TraceRow]) -> list[TraceRow] | None:
    """Returns the start and the moves, unless they are too many to replay."""
    next(states)  # the header
    max_rows = 1 + _MAX_REPLAY_MOVES
    rows = list(islice(states, max_rows + 1))
    return rows if len(rows) <= max_rows else None


def _replay_part(rows: list[TraceRow], all_jumps: Jumps) -> ReplayPart:
    changes = [rows[0]]
    for before, row in pairwise(rows):
        if row[_STATE_COLUMNS] != before[_STATE_COLUMNS]:
            changes.append(row)
    jumps = {event: moves for event, moves in all_jumps.items() if moves}
    last = len(rows) - 1
    opens_at = jumps[HALF_WAY][0] if HALF_WAY in jumps else last
    return ReplayPart(last, opens_at, changes, jumps)


def _symbols(picture: Picture) -> list[str]:
    if picture.is_board:
        return []
    columns = range(picture.width)
    return ["".join(picture.symbol((x, y)) for x in columns) for y in range(picture.height)]
