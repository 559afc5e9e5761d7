"""For people who write their own solution: cases to try it on, pictures, and traces."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import TypeVar

from solver.model import NotOffered
from solver.pictures import HALF_WAY, Picture, Replay, ReplayPart, TraceRow
from solver.puzzles import detection, registry
from solver.puzzles.rng import Rng

Feature = TypeVar("Feature")

_WIDEST_REPLAY, _LONGEST_REPLAY = 100, 10_000


@dataclass(frozen=True)
class Generated:
    name: str
    puzzle: bytes

    def answer(self) -> bytes:
        """One part a line."""
        found = detection.solve(self.puzzle)
        parts = registry.parts_of(found.puzzle, found.answer, found.details)
        return "".join(f"{part}\n" for part in parts).encode()


def hard_cases(puzzle: str, seed: int) -> list[Generated]:
    generate = _offered(registry.named(puzzle).hard_cases, "hard cases", puzzle)
    return [Generated(name, data) for name, data in generate(Rng(f"{puzzle} {seed}"))]


def random_name(puzzle: str, seed: int, number: int) -> str:
    return f"{puzzle}-{seed}-{number:05}"


def random_case(puzzle: str, seed: int, number: int) -> Generated:
    """Each is seeded by its name, so it does not depend on how many are made."""
    name = random_name(puzzle, seed, number)
    generate = _offered(registry.named(puzzle).random_case, "random cases", puzzle)
    return Generated(name, generate(Rng(name)))


def draw(
    data: bytes, puzzle: str | None = None, step: int | None = None, part: int = 1
) -> tuple[Picture, list[str]]:
    """The picture, and the notes on reading the file."""
    found = detection.attempt(data, puzzle)
    found.puzzle_type.check_part(part)
    draw = _offered(found.puzzle_type.draw, "pictures", found.puzzle_type.name)
    return draw(found.text, step, part)


def states(data: bytes, puzzle: str | None, part: int) -> Iterator[TraceRow]:
    """A header, the start, and each move. A walk that leaves the grid ends in a PuzzleError."""
    found = detection.attempt(data, puzzle)
    found.puzzle_type.check_part(part)
    return _offered(found.puzzle_type.trace, "traces", found.puzzle_type.name)(found.text, part)


def trace(data: bytes, puzzle: str | None, part: int) -> Iterator[TraceRow]:
    """The states without the start."""
    return (row for row in states(data, puzzle, part) if row[0] != 0)


def replay(data: bytes, puzzle: str | None = None) -> Replay | Picture:
    """A puzzle that is too large for a replay, or that leaves its grid, gets a still picture."""
    found = detection.attempt(data, puzzle)
    kind = found.puzzle_type
    picture, _ = _offered(kind.draw, "pictures", kind.name)(found.text, None, 1)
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


def _offered(feature: Feature | None, what: str, puzzle: str) -> Feature:
    if feature is None:
        raise NotOffered(f"There are no {what} of {puzzle} puzzles.")
    return feature
