import random
from collections import Counter

import pytest

from solver import PuzzleError, solve
from tests.support.properties import random_cases
from tests.support.puzzles import simulators
from tests.support.puzzles.generators import map_file, winding_map
from tests.support.puzzles.mutations import random_rows


@random_cases(5000)
def test_it_agrees_with_a_plain_walk(cases):
    rng = random.Random(1)
    endings = Counter()
    for _ in range(cases):
        rows = random_rows(rng)
        ending, facts = simulators.treasure_map(rows)
        endings[ending] += 1
        if ending == "leaves_grid":
            with pytest.raises(PuzzleError) as refusal:
                solve(map_file(rows))
            error = refusal.value
            assert error.code == ending
            assert error.line == facts[0] + 3
            assert error.column == facts[1] + 1
        else:
            solution = solve(map_file(rows))
            assert solution.answer == ending
            assert solution.details == facts
            assert solution.notes == []
    assert len(endings) == 4
    assert min(endings.values()) > 0.06 * cases


@pytest.mark.parametrize(
    ("rows", "answer", "steps"),
    [
        (["A"], "sushi", 0),
        (["B<", "^^"], "samuraj", 0),
        ([">>>B"], "samuraj", 3),
        (["v", "v", "A"], "sushi", 2),
        ([">A^", "<v>"], "sushi", 1),
        (["><"], "cykel", 2),
        ([">BA", "AAB"], "samuraj", 1),
    ],
)
def test_corners(rows, answer, steps):
    solution = solve(map_file(rows))
    assert solution.answer == answer
    assert solution.details["steps"] == steps


@pytest.mark.parametrize(
    ("rows", "line", "column"),
    [(["<A"], 3, 1), (["^", "A"], 3, 1), ([">>", "AA"], 3, 2), (["vA", "vA"], 4, 1)],
)
def test_no_side_wraps_around(rows, line, column):
    with pytest.raises(PuzzleError) as refusal:
        solve(map_file(rows))
    error = refusal.value
    assert error.code == "leaves_grid"
    assert error.line == line
    assert error.column == column


@pytest.mark.parametrize(("rows", "columns", "notes"), [(100, 100, 0), (101, 2, 1), (2, 101, 1)])
def test_a_map_above_the_statements_size_is_solved_with_a_note(rows, columns, notes):
    solution = solve(winding_map(rows, columns))
    assert solution.details["steps"] == rows * columns - 2
    assert len(solution.notes) == notes


@pytest.mark.slow
def test_a_million_cells_can_be_walked():
    assert solve(winding_map(1000, 1000)).details["steps"] == 999_998
