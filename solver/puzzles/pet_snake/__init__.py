"""Ross's Pet Snake: count the sushi it eats, then let it grow and run into itself."""

from solver.puzzles.pet_snake import (
    drawing,
    generating,
    reader,
    real_inputs,
    rules,
    solving,
    tracing,
)
from solver.puzzles.puzzle_type import PuzzleType

PUZZLE: PuzzleType = PuzzleType(
    name="pet_snake",
    expected="a pet snake (a line of moves < > ^ v, then one x,y a line)",
    confidence=reader.confidence,
    solve=solving.solve,
    parts=("part1", "part2", "part3"),
    draw=drawing.draw,
    trace=tracing.trace,
    jumps=tracing.jumps,
    hard_cases=generating.hard_cases,
    random_case=generating.random_case,
    unlike_real_inputs=real_inputs.differences,
    title=rules.TITLE,
    rules=rules.PARAGRAPHS,
    example=rules.EXAMPLE,
    narrate=tracing.narrate,
)
