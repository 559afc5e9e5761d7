"""The place after each step of the solver's own walk. Rows and columns count from 1."""

from collections.abc import Iterator

from solver.pictures import Jumps, TraceRow
from solver.puzzles.treasure_map import reader
from solver.puzzles.treasure_map.walk import Ending, walk
from solver.reading.text import Text


def trace(text: Text, part: int) -> Iterator[TraceRow]:
    rows, _ = reader.read(text)
    route = walk(rows)
    yield "step", "row", "column", "cell"
    for step, (row, column) in enumerate(map(route.place, route.cells)):
        yield step, row + 1, column + 1, rows[row][column]
    if route.ending is Ending.OFF_MAP:
        raise reader.leaves_grid(text, *route.place(route.cells[-1]))


def jumps(rows: list[TraceRow], part: int) -> Jumps:
    return {"loop": [step for step, row in enumerate(rows[:-1]) if row[1:] == rows[-1][1:]]}
