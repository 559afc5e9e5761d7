"""All three parts in one pass, with no body to move.

The head's path, and so every meal, is the same in each part, and part 2 is part 3 up to its
first bite. The body is the last `length` cells of that path. So it is enough to know the
move on which each cell was last entered: a cell entered `age` moves ago is segment
`age - 1`, counting from the head, if the snake is that long.

    entered on move   3 4       Move 7 goes up, into the cell of move 3. Its age is 4, so it
                      6 5       is segment 3: the departing tail of a snake of 4, which is
                                safe, and a bite for any longer one.

A cell is one integer. On the statement's grid the table is a short list, edged with cells
that seem to be entered in the far future, so that a wall costs no test of its own.
"""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, chain

Point = tuple[int, int]

GRID_SIZE = 30
_NEVER = -(1 << 29)
_WALL = 1 << 29
_OUT_OF_REACH = (-1, -1)
_STRIDES = 1 << 20
# The column on the right is also the wall on the left, and the row on top the one below.
_WALLED_GRID = ([_NEVER] * GRID_SIZE + [_WALL]) * GRID_SIZE + [_WALL] * (GRID_SIZE + 1)


class LeavesGrid(Exception):
    def __init__(self, move: int) -> None:
        self.move = move


@dataclass(frozen=True)
class Game:
    meals: list[int]  # the moves that ate, counted from 1
    length: int
    length_after_bite: dict[int, int]  # by the move that bit
    length_at_first_bite: int | None
    first_meal_on_body: int | None
    oversize: bool

    @property
    def bites(self) -> int:
        return len(self.length_after_bite)

    @property
    def first_bite(self) -> int | None:
        return next(iter(self.length_after_bite), None)

    def eaten_by(self, move: int) -> int:
        return bisect_right(self.meals, move)


class _OpenGrid(dict[int, int]):
    """A grid of any size. It forgets the cells that even the longest snake has left."""

    def __init__(self, longest_snake: int) -> None:
        self._room = max(longest_snake, 100)
        self._older: dict[int, int] = {}

    def __missing__(self, cell: int) -> int:
        if len(self) > self._room:
            self._older = dict(self)
            self.clear()
        return self._older.get(cell, _NEVER)


def play(moves: bytes, sushi: list[Point]) -> Game:
    """Play by part 3's rules. Raises LeavesGrid if x or y falls below 0."""
    if max(chain.from_iterable(sushi)) < GRID_SIZE:
        on_small_grid = _play(moves, sushi, _WALLED_GRID.copy(), GRID_SIZE + 1)
        if on_small_grid:
            return on_small_grid

    widest = 0
    for move, (x, y) in enumerate(path(moves)):
        if x < 0 or y < 0:
            raise LeavesGrid(move)
        widest = x if x > widest else widest
    # An integer is its own hash, so a file that chose the stride could make all cells collide
    # in the table. The hash of bytes is salted, which takes that choice away. No result
    # depends on the stride, as long as each row has room for the snake.
    stride = widest + 1 + hash(moves) % _STRIDES
    in_reach = [point if point[0] <= widest else _OUT_OF_REACH for point in sushi]
    game = _play(moves, in_reach, _OpenGrid(len(sushi) + 1), stride)
    assert game, "an open grid has no walls"
    return game


def head_after(moves: bytes, count: int) -> Point:
    left, right, up, down = (moves.count(arrow, 0, count) for arrow in b"<>^v")
    return right - left, up - down


def path(moves: bytes) -> Iterator[Point]:
    """Where the head is at the start, and after each move."""
    xs, ys = (
        accumulate(map(offsets.__getitem__, moves), initial=0)
        for offsets in (_offsets(across=1, up=0), _offsets(across=0, up=1))
    )
    return zip(xs, ys, strict=True)


def _offsets(across: int, up: int) -> list[int]:
    offsets = [0] * 128
    for arrow, offset in zip(b"<>^v", (-across, across, up, -up), strict=True):
        offsets[arrow] = offset
    return offsets


def _play(
    moves: bytes, sushi: list[Point], entered: list[int] | _OpenGrid, stride: int
) -> Game | None:
    """The game, or None if the snake meets a wall."""
    offsets = _offsets(across=1, up=stride)
    menu = iter([y * stride + x for x, y in sushi])
    food = next(menu)
    meals: list[int] = []
    bites: dict[int, int] = {}
    length_at_first_bite = first_meal_on_body = None
    head = move = entered[0] = 0
    length = 1

    for arrow in moves:
        move += 1  # noqa: SIM113 (enumerate is slower)
        head += offsets[arrow]
        if head == food:
            meals.append(move)
            food = next(menu, _NEVER)
            length += 1  # the tail stays, so now its cell collides too
        if move - entered[head] < length:
            if entered[head] == _WALL:
                return None
            ate = meals[-1:] == [move]
            if ate and not first_meal_on_body:
                first_meal_on_body = move
            if not bites:
                length_at_first_bite = length - ate
            length = bites[move] = move - entered[head] - 1 + ate
        entered[head] = move

    oversize = isinstance(entered, _OpenGrid)
    return Game(meals, length, bites, length_at_first_bite, first_meal_on_body, oversize)
