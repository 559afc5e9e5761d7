"""The place after each step of the solver's own walk. Rows and columns count from 1."""

from collections.abc import Iterator

from solver.pictures import Event, Fact, Jumps, Narration, Style, TraceRow
from solver.puzzles.treasure_map import reader
from solver.puzzles.treasure_map.walk import Ending, walk
from solver.reading import Text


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


def narrate(jumps: Jumps, part: int) -> Narration:
    facts = (Fact("row {row}"), Fact("column {column}"), Fact("cell {cell}"))
    legend: dict[Style, str] = {"head": "you", "way": "the walk"}
    if "loop" not in jumps:
        return Narration(facts, legend=legend, ending="The walk ends.")
    legend["loop"] = "the loop"
    events = {"loop": Event("Loop's start", "The loop starts here.", "loop")}
    return Narration(facts, events, legend, ending=f"It was here at step {jumps['loop'][0]}.")
