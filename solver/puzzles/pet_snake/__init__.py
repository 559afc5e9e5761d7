"""Ross's Pet Snake: count the sushi it eats, then let it grow and run into itself."""

from solver.puzzles.pet_snake import drawing, generating, reader, real_inputs, solving, tracing
from solver.puzzles.puzzle_type import PuzzleType

_TITLE = "Ross's Pet Snake"
_RULES = (
    "The file has a line of moves, and then one `x,y` for each sushi. "
    "The snake starts at (0, 0), and `^` raises y. "
    "The sushi appear one at a time, in order, and the head eats one by moving onto it.",
    "Part 1. How many does it eat in the first half of the moves?",
    "Part 2. It starts with length 1, and its tail stays put on a move that eats. "
    "It dies when its head enters its body, but the cell that the tail is leaving is safe. "
    "How long is it then?",
    "Part 3. Instead of dying, it loses the segment that it bites and all behind it, "
    "and then makes the move. What is its final length times the number of bites?",
)
_EXAMPLE = """\
>^<v>^^^<vv>^>>^>^^^<<<<v>v>>v<<<^^^^^^>>vv<^^<vv>^^<vvv>v<v

0,1
1,2
0,3
0,2
4,4
3,6
2,6
0,6
2,3
1,3
0,4
1,8
1,6
1,5
0,5
"""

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
    title=_TITLE,
    rules=_RULES,
    example=_EXAMPLE,
    narrate=tracing.narrate,
)
