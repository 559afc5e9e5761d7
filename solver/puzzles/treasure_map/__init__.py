"""Treasure Map: follow the arrows from the top left to sushi, a samurai or a cycle."""

from solver.model import Details
from solver.puzzles.puzzle_type import PuzzleType
from solver.puzzles.treasure_map import drawing, generating, reader, real_judge, tracing
from solver.puzzles.treasure_map.walk import Ending, walk
from solver.reading import Text

_TITLE = "Treasure Map"
_RULES = (
    "The file has the number of rows, the number of columns, and then the map. "
    "Start at the top left, and follow the arrows `< > ^ v`.",
    "The answer is `sushi` if you reach `A`, `samuraj` if you reach `B`, "
    "and `cykel` if you enter a cell for the second time.",
)
_EXAMPLE = """\
5
8
>>v<>>>v
^Bv^^<Av
v<>>^>v<
>^v^<<<^
^<>>^>>^
"""

_STATEMENT_SIZE = 100


def _solve(text: Text) -> tuple[str, Details, list[str]]:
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


PUZZLE: PuzzleType = PuzzleType(
    name="treasure_map",
    expected="a treasure map (the numbers of rows and columns, then rows of < > ^ v A B)",
    confidence=reader.confidence,
    solve=_solve,
    value="sushi|samuraj|cykel",
    draw=drawing.draw,
    trace=tracing.trace,
    jumps=tracing.jumps,
    hard_cases=generating.hard_cases,
    random_case=generating.random_case,
    cases_in_an_exercise=10,
    unlike_real_inputs=real_judge.differences,
    judges_objection=real_judge.objection,
    title=_TITLE,
    rules=_RULES,
    example=_EXAMPLE,
    narrate=tracing.narrate,
)
