"""The walk, over the map as one flat array of bytes.

Line ends stay in the array as a wall to the left and right. One more row of them is the
wall below and, as negative indexes count from the end, above:

    v>>v|
    >^Av|
    |||||

Each visited cell is overwritten, so a goal, a wall and a second visit all stop the loop
with one test.
"""

from dataclasses import dataclass
from enum import Enum

_WALL = ord("\n")
_VISITED = 0


class Ending(Enum):
    SUSHI = "sushi"
    SAMURAI = "samuraj"
    CYCLE = "cykel"
    OFF_MAP = "off the map"


_ENDINGS = {
    ord("A"): Ending.SUSHI,
    ord("B"): Ending.SAMURAI,
    _VISITED: Ending.CYCLE,
    _WALL: Ending.OFF_MAP,
}


@dataclass(frozen=True)
class Route:
    cells: list[int]  # from the start to the goal, the cell met again, or the arrow that leaves
    ending: Ending
    stride: int

    @property
    def steps(self) -> int:
        return len(self.cells) - 1

    @property
    def loop_start(self) -> int:
        """The step on which the last cell was first entered."""
        return self.cells.index(self.cells[-1])

    def place(self, cell: int) -> tuple[int, int]:
        """The cell's row and column, from 0."""
        return divmod(cell, self.stride)


def walk(rows: list[str]) -> Route:
    stride = len(rows[0]) + 1
    grid = list(("\n".join(rows) + "\n" * (stride + 1)).encode())
    offsets = [0] * 128
    for arrow, offset in zip(b"<>^v", (-1, 1, -stride, stride), strict=True):
        offsets[arrow] = offset

    cells = []
    cell = 0
    while offset := offsets[grid[cell]]:
        cells.append(cell)
        grid[cell] = _VISITED
        cell += offset

    ending = _ENDINGS[grid[cell]]
    if ending is not Ending.OFF_MAP:
        cells.append(cell)
    return Route(cells, ending, stride)
