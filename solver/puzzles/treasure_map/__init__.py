"""Treasure Map: follow the arrows from the top left to sushi, a samurai or a cycle."""

from solver.puzzles.puzzle_type import PuzzleType
from solver.puzzles.treasure_map import (
    drawing,
    generating,
    reader,
    real_judge,
    rules,
    solving,
    tracing,
)

PUZZLE: PuzzleType = PuzzleType(
    name="treasure_map",
    expected="a treasure map (the numbers of rows and columns, then rows of < > ^ v A B)",
    confidence=reader.confidence,
    solve=solving.solve,
    value="sushi|samuraj|cykel",
    draw=drawing.draw,
    trace=tracing.trace,
    jumps=tracing.jumps,
    hard_cases=generating.hard_cases,
    random_case=generating.random_case,
    cases_in_an_exercise=10,
    unlike_real_inputs=real_judge.differences,
    judges_objection=real_judge.objection,
    title=rules.TITLE,
    rules=rules.PARAGRAPHS,
    example=rules.EXAMPLE,
    narrate=tracing.narrate,
)
