"""A puzzle's picture, its trace and its replay."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import TypeVar

from solver.model import SOLVERS_FAULTS, BrokenFeature, NotOffered, PuzzleError
from solver.pictures import HALF_WAY, Event, Fact, Jumps, Narration, Picture, TraceRow
from solver.puzzles import Attempt, PuzzleType, attempt_puzzle, isolated

Feature = TypeVar("Feature")

_MAX_REPLAY_SIDE = 100
_MAX_REPLAY_MOVES = 10_000

# A row of a trace holds the move, the head's place, and any further state.
PLACE_COLUMNS = slice(1, 3)
_STATE_COLUMNS = slice(3, None)


@dataclass(frozen=True)
class ReplayPart:
    header: TraceRow
    last: int  # the number of its last move
    opens_at: int  # the move that decides its answer
    changes: list[TraceRow]  # the rows of its trace in which more than the head's place is new
    jumps: Jumps
    narration: Narration


@dataclass(frozen=True)
class Replay:
    """A puzzle's traces, as `player.js` takes them."""

    is_board: bool
    width: int
    height: int
    symbols: list[str]  # a grid's rows. A board has none
    path: list[TraceRow]  # the head's place after each move, which all parts share
    parts: list[ReplayPart]


def require_feature(feature: Feature | None, what: str, puzzle: str) -> Feature:
    """Returns the feature, or raises NotOffered if this puzzle type lacks it."""
    if feature is None:
        raise NotOffered(f"There are no {what} of {puzzle} puzzles.")
    return feature


def _attempt(data: bytes, puzzle: str | None) -> Attempt:
    """Drawing runs in this process, so it is not tried on a file that broke the solver."""
    with isolated():
        attempt = attempt_puzzle(data, puzzle)
    if isinstance(attempt.outcome, PuzzleError) and attempt.outcome.code in SOLVERS_FAULTS:
        raise attempt.outcome
    return attempt


def has_pictures(data: bytes, puzzle: str | None) -> bool:
    return _attempt(data, puzzle).puzzle_type.draw is not None


def draw_puzzle(
    data: bytes, puzzle: str | None = None, step: int | None = None, part: int = 1
) -> tuple[Picture, list[str]]:
    """Returns the picture, and the notes on reading the file."""
    attempt = _attempt(data, puzzle)
    puzzle_type = attempt.puzzle_type
    puzzle_type.check_part(part)
    return _picture(attempt, step, part)


def _picture(attempt: Attempt, step: int | None, part: int) -> tuple[Picture, list[str]]:
    puzzle_type = attempt.puzzle_type
    outcome = attempt.outcome
    if isinstance(outcome, PuzzleError) and not puzzle_type.draw:
        raise outcome  # a mistake can be marked without a picture
    draw_text = require_feature(puzzle_type.draw, "pictures", puzzle_type.name)
    try:
        return draw_text(attempt.text, step, part)
    except BrokenFeature:
        if isinstance(outcome, PuzzleError):  # a type need not draw what it rejects
            raise outcome from None
        raise


def states(data: bytes, puzzle: str | None, part: int) -> Iterator[TraceRow]:
    """Yields a header, the start, and each move. Leaving the grid raises PuzzleError."""
    attempt = _attempt(data, puzzle)
    puzzle_type = attempt.puzzle_type
    puzzle_type.check_part(part)
    trace_text = require_feature(puzzle_type.trace, "traces", puzzle_type.name)
    return trace_text(attempt.text, part)


def trace_rows(data: bytes, puzzle: str | None, part: int) -> Iterator[TraceRow]:
    """Yields the states without the start, which is move 0."""
    return (row for row in states(data, puzzle, part) if row[0] != 0)


def replay_or_picture(data: bytes, puzzle: str | None = None) -> Replay | Picture:
    """A puzzle that is too large for a replay, or that leaves its grid, gets a still picture."""
    attempt = _attempt(data, puzzle)
    puzzle_type = attempt.puzzle_type
    picture, _ = _picture(attempt, None, 1)
    if not puzzle_type.trace or not puzzle_type.jumps:
        return picture
    if picture.error or max(picture.width, picture.height) > _MAX_REPLAY_SIDE:
        return picture

    parts = []
    path: list[TraceRow] = []
    for part in puzzle_type.part_numbers:
        header, *rows = islice(puzzle_type.trace(attempt.text, part), _MAX_REPLAY_MOVES + 3)
        places = [row[PLACE_COLUMNS] for row in rows]
        takes_the_same_path = places[: len(path)] == path[: len(places)]
        if len(rows) > 1 + _MAX_REPLAY_MOVES or not takes_the_same_path:
            return picture
        path = max(path, places, key=len)
        jumps = puzzle_type.jumps(rows, part)
        parts.append(_replay_part(puzzle_type, part, header, rows, jumps))
    if not _lies_in(picture, path):
        return picture
    return Replay(picture.is_board, picture.width, picture.height, _symbols(picture), path, parts)


def _lies_in(picture: Picture, path: list[TraceRow]) -> bool:
    if picture.is_board:
        return all(x in range(picture.width) and y in range(picture.height) for x, y in path)
    rows = range(1, picture.height + 1)
    columns = range(1, picture.width + 1)
    return all(row in rows and column in columns for row, column in path)


def _replay_part(
    puzzle_type: PuzzleType, part: int, header: TraceRow, rows: list[TraceRow], all_jumps: Jumps
) -> ReplayPart:
    changes = [rows[0]]
    for before, row in pairwise(rows):
        if row[_STATE_COLUMNS] != before[_STATE_COLUMNS]:
            changes.append(row)
    jumps = {event: moves for event, moves in all_jumps.items() if moves}
    last = len(rows) - 1
    opens_at = jumps[HALF_WAY][0] if HALF_WAY in jumps else last

    if puzzle_type.narrate:
        narration = puzzle_type.narrate(jumps, part)
    else:
        narration = Narration(tuple(Fact(f"{name} {{{name}}}") for name in header[1:]))
    events = {name: event for name, event in narration.events.items() if name in jumps}
    for name in jumps:
        events.setdefault(name, Event(name.capitalize()))
    narration = replace(narration, events=events, legend=dict(narration.legend))
    return ReplayPart(header, last, opens_at, changes, jumps, narration)


def _symbols(picture: Picture) -> list[str]:
    if picture.is_board:
        return []
    columns = range(picture.width)
    return ["".join(picture.symbol((x, y)) for x in columns) for y in range(picture.height)]
