import random
import re
from functools import cache
from itertools import pairwise

import pytest

import solver
from puzzledrop.pictures import drawings
from puzzledrop.practice import generated
from tests.support.puzzles import mutations, simulators, wrong_programs
from tests.support.puzzles.generators import map_file
from tests.support.samples import EXAMPLES

SEEDS = [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 12))]
PROGRAMS = {
    "treasure_map": (wrong_programs.treasure_map, wrong_programs.MAP_BUGS),
    "pet_snake": (wrong_programs.pet_snake, wrong_programs.SNAKE_BUGS),
}
hard_cases = cache(generated.hard_cases)


def all_cases(puzzle, seed):
    return hard_cases(puzzle, seed) + [generated.random_case(puzzle, seed, n) for n in range(3)]


def snake_of(data):
    moves, *lines = data.decode().split()
    return moves, [tuple(map(int, line.split(","))) for line in lines]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("puzzle", PROGRAMS)
def test_the_hard_cases_catch_every_wrong_program_and_no_right_one(puzzle, seed):
    program, bugs = PROGRAMS[puzzle]
    cases = sorted(hard_cases(puzzle, seed), key=lambda case: len(case.puzzle))
    answers = [case.answer().decode().split() for case in cases]

    def passes(bug):
        try:
            return all(program(c.puzzle, bug) == a for c, a in zip(cases, answers, strict=True))
        except (LookupError, RecursionError):
            return False

    assert [bug for bug in [None, *bugs] if passes(bug)] == [None]


@pytest.mark.parametrize("seed", SEEDS)
def test_maps_meet_the_judges_validator_and_agree_with_a_plain_walk(seed):
    for case in all_cases("treasure_map", seed):
        text = case.puzzle.decode()
        assert re.fullmatch(r"((100|[1-9]\d?)\n){2}([<>^vAB]+\n)+", text), case.name
        assert text.count("A") == 1
        assert text.count("B") == 1
        assert solver.solve(text).notes == []
        rows = text.split()[2:]
        steps = list(simulators.map_trace(rows))
        last = steps[-1][-1] if steps else rows[0][0]
        assert case.answer().decode() == {"A": "sushi\n", "B": "samuraj\n"}.get(last, "cykel\n")
        assert list(drawings.trace_rows(case.puzzle, None, 1))[1:] == steps


@pytest.mark.parametrize("seed", SEEDS)
def test_snakes_agree_with_a_plain_one_and_touch_no_open_corner(seed):
    for case in all_cases("pet_snake", seed):
        moves, sushi = snake_of(case.puzzle)
        details = simulators.pet_snake(moves, sushi)
        assert case.answer().decode() == "{part1}\n{part2}\n{part3}\n".format_map(details)
        assert solver.solve(case.puzzle).notes == []  # on the grid, and no meal on the body
        assert details["died_at"], case.name
        assert not len(moves) % 2
        assert not re.search(r"<>|><|\^v|v\^", moves)

        states = [(0, 0, 0, 0, *sushi[0], 1, 0), *simulators.snake_trace(moves, sushi, 3)]
        for before, now in pairwise([(-1,) * 4, *states]):
            if before[3] != now[3]:  # a sushi has just appeared
                body = [state[1:3] for state in states[now[0] - now[6] + 1 : now[0] + 1]]
                assert now[4:6] not in body, case.name


def test_a_trace_agrees_with_the_plain_rules_on_every_line():
    rng = random.Random(8)
    for _ in range(400):
        moves, sushi = mutations.random_snake(rng)
        for part in (1, 2, 3):
            _, *rows = drawings.trace_rows(mutations.snake_file(moves, sushi), None, part)
            assert rows == list(simulators.snake_trace(moves, sushi, part))
        rows = mutations.random_rows(rng)
        if simulators.treasure_map(rows)[0] != "leaves_grid":
            _, *steps = drawings.trace_rows(map_file(rows), None, 1)
            assert steps == list(simulators.map_trace(rows))


def test_the_examples_are_what_seed_1_gives_on_every_python():
    (loop,) = (c for c in hard_cases("treasure_map", 1) if c.name == "loop-away-from-start")
    made = {
        "map-loop.in": loop,
        "map-100x100.in": generated.random_case("treasure_map", 1, 1),
        "snake-full-size.in": generated.random_case("pet_snake", 1, 1),
    }
    for name, case in made.items():
        assert (EXAMPLES / name).read_bytes() == case.puzzle, "run `make examples`"
