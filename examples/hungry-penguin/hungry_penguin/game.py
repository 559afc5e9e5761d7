"""Reads the ice, and slides the penguin over it."""

import re
from dataclasses import dataclass

from solver import Cell, Confidence, Details, PuzzleError, Text

DIRECTIONS = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0)}
LONGEST_SIDE = 100


@dataclass(frozen=True)
class Ice:
    pushes: str
    rows: list[str]

    def at(self, cell: Cell) -> str:
        """Gives the cell's symbol. Beyond the edge there is only rock."""
        x, y = cell
        if 0 <= y < len(self.rows) and 0 <= x < len(self.rows[y]):
            return self.rows[y][x]
        return "#"


def confidence(text: Text) -> Confidence:
    return Confidence.CERTAIN if re.match(r"penguin\b", text.source) else Confidence.NONE


def solve(text: Text) -> tuple[str, Details, list[str]]:
    ice = read(text)
    cells = slide(ice)
    distance = len(cells) - 1
    fish = {cell for cell in cells if ice.at(cell) == "f"}
    return str(distance), {"distance": distance, "fish": len(fish)}, []


def read(text: Text) -> Ice:
    heading, *rows = [line.rstrip() for line in text.source.rstrip().split("\n")]
    if not re.fullmatch("penguin [NESW]{1,1000}", heading):
        raise PuzzleError("malformed", "Write penguin and 1 to 1,000 of N, E, S and W.", line=1)
    if not rows or not rows[0].startswith("."):
        raise PuzzleError("malformed", "The ice must start with a dot.", line=2)
    if max(len(rows), len(rows[0])) > LONGEST_SIDE:
        raise PuzzleError("malformed", f"A side may have at most {LONGEST_SIDE} cells.")
    for line, row in enumerate(rows, start=2):
        stray = re.search("[^.#f]", row)
        if stray:
            raise PuzzleError("malformed", "A cell must be . or # or f.", line, stray.start() + 1)
        if len(row) != len(rows[0]):
            raise PuzzleError("malformed", "Each row must be as long as the first.", line)
    return Ice(heading.split()[1], rows)


def slide(ice: Ice) -> list[Cell]:
    """Lists the start, and then every cell that the penguin enters."""
    cells = [(0, 0)]
    for push in ice.pushes:
        across, down = DIRECTIONS[push]
        x, y = cells[-1]
        while ice.at((x + across, y + down)) != "#":
            x += across
            y += down
            cells.append((x, y))
    return cells
