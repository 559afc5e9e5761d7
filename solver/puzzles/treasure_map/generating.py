"""Makes maps that the judges' validator accepts: a walk first, and then chance all around it."""

from collections.abc import Iterator
from itertools import pairwise

from solver.puzzles.puzzle_type import Rng

Cell = tuple[int, int]  # row and column

SIZE = 100
_ARROWS = {(0, -1): "<", (0, 1): ">", (-1, 0): "^", (1, 0): "v"}


def hard_cases(rng: Rng) -> Iterator[tuple[str, bytes]]:
    def to_goal(height: int, width: int, walk: list[Cell], goal: str = "") -> bytes:
        return _map(rng, height, width, walk, goal or rng.pick("AB"))

    def to_loop(height: int, width: int, walk: list[Cell], back_to: int) -> bytes:
        return _map(rng, height, width, [*walk, walk[back_to]], None)

    # For limits on steps or recursion, and for keys that collide, these enter all cells but one.
    yield "longest-walk", winding_map(rng, SIZE, SIZE)
    yield "longest-spiral", to_goal(SIZE, SIZE, _spiral(SIZE, SIZE)[:-1], "B")
    yield "wider-than-tall", winding_map(rng, rng.between(11, 30), SIZE)
    width = rng.between(11, 30)
    by_columns = [(row, column) for column, row in _winding(width, SIZE)]
    yield "taller-than-wide", to_goal(SIZE, width, by_columns[:-1], "B")
    yield "one-row", to_goal(1, SIZE, _winding(1, SIZE)[:-1])
    yield "one-column", to_goal(SIZE, 1, _winding(SIZE, 1)[:-1])

    yield "starts-on-sushi", to_goal(3, 4, [(0, 0)], "A")
    yield "starts-on-samurai", to_goal(1, 2, [(0, 0)], "B")
    yield "one-step", to_goal(2, 2, [(0, 0), (1, 0)])
    yield "goal-at-far-corner", to_goal(5, 7, _winding(5, 7)[:7] + [(r, 6) for r in range(1, 5)])
    yield "up-and-left", to_goal(5, 6, _spiral(5, 6)[:18])
    yield "passes-the-other-goal", b"3\n4\n>>>v\n^BAv\n>>^<\n"
    yield "loop-that-is-never-reached", b"3\n4\nv>v<\nv^<A\n>>B^\n"
    yield "arrows-off-the-map-never-reached", b"3\n4\nv^^>\n>>A>\n<Bv>\n"

    ring = _spiral(SIZE - 1, SIZE)[: 2 * (2 * SIZE - 1) - 4]
    yield "loop-through-start", to_loop(SIZE, SIZE, ring, 0)
    yield "loop-of-two-at-start", to_loop(2, 3, [(0, 0), (0, 1)], 0)
    yield "loop-of-two-after-longest-walk", to_loop(SIZE, SIZE, _winding(SIZE, SIZE)[:-2], -2)
    # Down the rows to the right of the first column, and back up that column.
    comb = [(row, column + 1) for row, column in _winding(SIZE - 2, SIZE - 1)]
    comb += [(row, 0) for row in range(SIZE - 3, 0, -1)]
    yield "longest-loop", to_loop(SIZE, SIZE, [(0, 0), *comb], 0)
    yield "loop-away-from-start", _wandering_into_a_loop(rng, 12, 14, steps=40, least_loop=12)


def random_case(rng: Rng) -> bytes:
    steps = rng.between(100, 3000)
    if rng.chance(1 / 3):
        return _wandering_into_a_loop(rng, SIZE, SIZE, steps, least_loop=2)
    return _map(rng, SIZE, SIZE, _wander(rng, SIZE, SIZE, steps), rng.pick("AB"))


def winding_map(rng: Rng, height: int, width: int) -> bytes:
    """Its walk ends at the sushi, after every cell but the samurai's."""
    return _map(rng, height, width, _winding(height, width)[:-1], "A")


def _map(rng: Rng, height: int, width: int, walk: list[Cell], goal: str | None) -> bytes:
    """Without a goal, the walk ends on a cell that it has been on."""
    grid = [[""] * width for _ in range(height)]
    for (row, column), (next_row, next_column) in pairwise(walk):
        grid[row][column] = _ARROWS[next_row - row, next_column - column]
    if goal:
        grid[walk[-1][0]][walk[-1][1]] = goal
    for other in "AB".replace(goal or "", ""):
        free = [(row, at) for row in range(height) for at, cell in enumerate(grid[row]) if not cell]
        row, column = rng.pick(free)
        grid[row][column] = other
    rows = ("".join(cell or rng.pick("<>^v") for cell in cells) for cells in grid)
    return "\n".join([str(height), str(width), *rows, ""]).encode()


def _winding(height: int, width: int) -> list[Cell]:
    return [
        (row, width - 1 - column if row % 2 else column)
        for row in range(height)
        for column in range(width)
    ]


def _spiral(height: int, width: int) -> list[Cell]:
    walk = [(0, 0)]
    down, across = 0, 1
    sides = [width - 1]
    for turn in range(1, min(height, width) + 1):
        sides += [height - turn, width - turn]
    for length in sides[: sides.index(0, 1)]:
        row, column = walk[-1]
        walk += [(row + down * step, column + across * step) for step in range(1, length + 1)]
        down, across = across, -down
    return walk


def _wander(rng: Rng, height: int, width: int, steps: int) -> list[Cell]:
    """Makes a walk that never crosses itself, and backs out of dead ends. It may be cut short."""
    walk = [(0, 0)]
    seen = {(0, 0)}
    while len(walk) <= steps and len(seen) < height * width - 2:
        row, column = walk[-1]
        near = [(row + down, column + across) for down, across in _ARROWS]
        ways = [
            (r, c) for r, c in near if 0 <= r < height and 0 <= c < width and (r, c) not in seen
        ]
        if ways:
            walk.append(rng.pick(ways))
            seen.add(walk[-1])
        else:
            walk.pop()
    return walk


def _wandering_into_a_loop(rng: Rng, height: int, width: int, steps: int, least_loop: int) -> bytes:
    while True:
        walk = _wander(rng, height, width, steps)
        row, column = walk[-1]
        earlier = walk[1 : len(walk) - least_loop + 1]
        if beside := [(r, c) for r, c in earlier if abs(r - row) + abs(c - column) == 1]:
            return _map(rng, height, width, [*walk, beside[0]], None)
