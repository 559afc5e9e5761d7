import random
from collections import Counter

import pytest

from solver import PuzzleError, solve
from tests.support.properties import random_cases
from tests.support.puzzles import generators, simulators
from tests.support.puzzles.mutations import random_snake, snake_file
from tests.support.samples import SNAKE


def test_the_statements_example():
    solution = solve(SNAKE)
    assert solution.puzzle == "pet_snake"
    assert solution.answer == "7"
    assert solution.notes == []
    assert solution.details == {
        "part1": 7,
        "part2": 7,
        "part3": 18,
        "half_way": {"x": 7, "y": 3},
        "died_at": 18,
        "bites": 3,
    }


@pytest.mark.parametrize("start", [(0, 0), (27, 27)], ids=["in a corner", "across the far edge"])
@random_cases(2500)
def test_it_agrees_with_a_plain_snake(start, cases):
    rng = random.Random(2)
    seen = Counter()
    for _ in range(cases):
        moves, sushi = random_snake(rng, may_leave=True)
        moves = ">" * start[0] + "^" * start[1] + moves
        sushi = [(x + start[0], y + start[1]) for x, y in sushi]
        expected = simulators.pet_snake(moves, sushi)
        if isinstance(expected, int):
            with pytest.raises(PuzzleError, match=f"Move {expected} ") as refusal:
                solve(snake_file(moves, sushi))
            error = refusal.value
            assert error.code == "leaves_grid"
            assert error.line == 1
            assert error.column == expected
        else:
            solution = solve(snake_file(moves, sushi))
            assert solution.details == expected, (moves, sushi)
            seen["survives" if expected["died_at"] is None else "dies"] += 1
            seen["sushi on the body"] += any("body" in note for note in solution.notes)
    assert min(seen.values()) > 0.08 * cases


@pytest.mark.parametrize(("size", "most_sushi"), [(30, 1000), (200, 1000), (200, 12)])
def test_it_agrees_on_long_games(size, most_sushi):
    moves, *lines = generators.snake(seed=3, size=size).decode().split()
    sushi = [tuple(map(int, line.split(","))) for line in lines[:most_sushi]]
    assert solve(snake_file(moves, sushi)).details == simulators.pet_snake(moves, sushi)


def test_a_long_snake_far_from_the_start_still_meets_its_last_segments():
    sushi = [(x, 0) for x in range(1, 41)]
    for distance in range(41, 400):
        moves = ">" * distance + "^" + "<" * 19 + "v"
        assert solve(snake_file(moves, sushi)).details["died_at"] == len(moves)


@pytest.mark.parametrize(
    ("moves", "sushi", "expected"),
    [
        pytest.param(">>", [(0, 0)], {"part1": 0, "part2": 1}, id="sushi under the start"),
        pytest.param(">>>>", [(1, 0), (1, 0)], {"part1": 1}, id="one sushi a move"),
        pytest.param(">>>", [(1, 0), (2, 0)], {"part1": 1}, id="half is rounded down"),
        pytest.param(
            ">>>>", [(1, 0)], {"part2": 2, "part3": 0, "died_at": None}, id="no more sushi"
        ),
        pytest.param(">^<v>^", [(1, 0), (1, 1), (0, 1)], {"bites": 0}, id="chasing the tail"),
        pytest.param("><>", [(1, 0)], {"bites": 0}, id="reversing at length 2"),
        pytest.param(">><", [(1, 0), (2, 0)], {"part2": 3, "part3": 1}, id="reversing at length 3"),
        pytest.param("><", [(1, 0), (0, 0)], {"part2": 2, "part3": 2}, id="sushi on the tail"),
    ],
)
def test_corners(moves, sushi, expected):
    assert expected.items() <= solve(snake_file(moves, sushi)).details.items()


@pytest.mark.parametrize(
    ("moves", "sushi", "notes"),
    [(">" * 29, (29, 29), 0), (">" * 30, (1, 0), 1), ("^" * 30, (1, 0), 1), (">", (0, 30), 1)],
)
def test_going_beyond_30_by_30_is_noted(moves, sushi, notes):
    assert len(solve(snake_file(moves, [sushi])).notes) == notes


def test_a_far_sushi_is_not_taken_for_a_cell_in_the_next_row():
    assert solve(snake_file("^^", [(31, 0)])).details["part2"] == 1


def test_leaving_the_grid_counts_after_half_way_and_after_death():
    with pytest.raises(PuzzleError, match=r"Move 5 .* x falls below 0"):
        solve(snake_file(">><<<", [(1, 0), (2, 0)]))
