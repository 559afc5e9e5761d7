"""From the text to the answer, its details and its notes."""

from solver.model import Details
from solver.puzzles.treasure_map import reader
from solver.puzzles.treasure_map.walk import Ending, walk
from solver.reading.text import Text

_STATEMENT_SIZE = 100


def solve(text: Text) -> tuple[str, Details, list[str]]:
    rows, notes = reader.read(text)
    route = walk(rows)
    if route.ending is Ending.OFF_MAP:
        raise reader.leaves_grid(text, *route.place(route.cells[-1]))

    details = {"rows": len(rows), "columns": len(rows[0]), "steps": route.steps}
    if route.ending is Ending.CYCLE:
        details["cycle_length"] = route.steps - route.loop_start
    if max(len(rows), len(rows[0])) > _STATEMENT_SIZE:
        notes.append(f"The map is {len(rows)} by {len(rows[0])}; the statement allows 100.")
    return route.ending.value, details, notes
