"""Draws the route that the solver walked."""

from solver.model import NotOffered
from solver.pictures import Cell, Layer, Picture
from solver.puzzles.treasure_map import reader
from solver.puzzles.treasure_map.walk import Ending, Route, walk
from solver.reading import Text


def draw(text: Text, step: int | None, part: int) -> tuple[Picture, list[str]]:
    rows, notes = reader.read(text)
    route = walk(rows)
    cells = [(column, row) for row, column in map(route.place, route.cells)]
    if step is not None and step > route.steps:
        raise NotOffered(f"The walk ends at step {route.steps}.")

    if step is not None and step < route.steps:
        cells = cells[: step + 1]
        layers = [Layer("way", "the walk", cells), Layer("head", f"step {step}", cells[-1:])]
        caption = f"After step {step} of {route.steps}: {_place(cells[-1])}"
    else:
        layers, caption = _whole_walk(route, cells)
    error = None
    if route.ending is Ending.OFF_MAP:
        error = reader.leaves_grid(text, *route.place(route.cells[-1]))
    picture = Picture(
        width=len(rows[0]),
        height=len(rows),
        symbol=lambda cell: rows[cell[1]][cell[0]],
        layers=layers,
        focus=cells[-1],
        caption=[f"Treasure map, {len(rows)} by {len(rows[0])}", caption],
        error=error,
    )
    return picture, notes


def _whole_walk(route: Route, cells: list[Cell]) -> tuple[list[Layer], str]:
    end = _place(cells[-1])
    if route.ending is Ending.CYCLE:
        start = route.loop_start
        way_in = [Layer("way", "the way in", cells[: start + 1])] if start else []
        caption = f"cykel: a loop of {route.steps - start} cells, entered at step {start} in {end}"
        return [*way_in, Layer("loop", "the loop", cells[start:])], caption

    way = Layer("way", "the walk", cells)
    if route.ending is Ending.OFF_MAP:
        fault = Layer("fault", "points off the map", cells[-1:])
        return [way, fault], f"The walk leaves the map from {end}"
    goal = Layer("goal", "the goal", cells[-1:])
    return [way, goal], f"{route.ending.value}: reached at step {route.steps} in {end}"


def _place(cell: Cell) -> str:
    return f"row {cell[1] + 1}, column {cell[0] + 1}"
