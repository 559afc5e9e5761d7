"""A penguin slides over the ice, and eats the fish in its way."""

from hungry_penguin.cases import hard_cases, random_case, unlike_real_inputs
from hungry_penguin.drawing import draw, jumps, narrate, trace
from hungry_penguin.game import confidence, solve
from solver import PuzzleType

PUZZLE = PuzzleType(
    name="hungry_penguin",
    expected="a hungry penguin (the word penguin and its pushes, then rows of . # f)",
    confidence=confidence,
    solve=solve,
    parts=("distance", "fish"),
    extensions=(".ice",),
    draw=draw,
    trace=trace,
    jumps=jumps,
    narrate=narrate,
    hard_cases=hard_cases,
    unlike_real_inputs=unlike_real_inputs,
    random_case=random_case,
    title="The Hungry Penguin",
    rules=(
        "A penguin stands at the top left of the ice, where `#` is a rock and `f` is a fish.",
        "The first line lists its pushes: `N` is up, `E` right, `S` down and `W` left.",
        "After each push it slides until the next cell is a rock or lies beyond the edge.",
        "Part 1: how many steps does it slide in all? A step takes it to the next cell.",
        "Part 2: how many fish does it eat? It eats each fish that it reaches, and only once.",
    ),
    example="penguin ESWE\n.f.#.\n....f\nf.f..\n",
)
