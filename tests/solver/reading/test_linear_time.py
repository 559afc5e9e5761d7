"""No file makes the solver slow. Nothing here is timed."""

import subprocess
import sys

import pytest

from puzzledrop.pictures.drawings import draw_puzzle
from solver import solve
from tests.support.puzzles import simulators
from tests.support.puzzles.mutations import snake_file
from tests.support.samples import ROOT

FAR = [sys.hash_info.modulus - 1, 2**32 - 1, 10**30 - 1]


@pytest.mark.parametrize("far", FAR)
def test_a_sushi_out_of_reach_is_never_eaten_and_is_drawn_in_its_place(far):
    for point in [(far, 0), (0, far), (far, far)]:
        moves = ">^<^>>v"
        sushi = [(1, 0), point, (0, 2)]
        assert solve(snake_file(moves, sushi)).details == simulators.pet_snake(moves, sushi)
        picture, _ = draw_puzzle(snake_file(moves, sushi))
        assert picture.symbol((point[0], picture.height - 1 - point[1])) == "@"


# Each is one run that a pattern or a loop might go over again from every start.
LONG_RUNS = """
import contextlib
from solver import PuzzleError
from solver import solve

for run in [" ", "1 ", "0", "#", "# a", "a", "> ", "<br ", "(", "1\\n", "xx\\n", "1\\nxx\\n"]:
    for before, after in [("1.", "?"), ("> 1", "?\\n1\\n1\\nA")]:
        with contextlib.suppress(PuzzleError):
            solve(before + run * (300_000 // len(run)) + after)

# Were the last sushi to set the width of a row, each column's cells would share a hash.
solve("^" * 400_000 + "\\n\\n" + "1,0\\n" * 100_000 + f"{2**61 - 2},0")
"""


@pytest.mark.slow
def test_long_runs_are_read_in_one_pass():
    # A quadratic step would take many minutes. The limit only keeps it from hanging the suite.
    subprocess.run([sys.executable, "-c", LONG_RUNS], cwd=ROOT, check=True, timeout=60)
