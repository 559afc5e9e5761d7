"""`check` says what really happened."""

import re
import sys
from pathlib import Path

import pytest

import solver
from tests.support.samples import EXAMPLES, SUSHI, posix_only, write

PYTHON = ("--", sys.executable, "-S", "-B")


def printing(output, then="pass"):
    code = f"import os, sys, time; sys.stdin.read(); print({output!r}, flush=True); {then}"
    return *PYTHON, "-c", code


@pytest.fixture
def check_map(puzzledrop, tmp_path):
    """Checks a program on a map whose answer is sushi."""
    write(tmp_path, {"a.in": SUSHI})
    return lambda *arguments: puzzledrop("check", "treasure_map", "--input=a.in", *arguments)


def test_a_case_of_another_length_says_where_half_way_is(puzzledrop, project):
    run = puzzledrop("check", "pet_snake", *PYTHON, "half_is_2500.py")
    saved = Path(re.search(r"saved as (\S+)\.\n", run.stdout)[1])
    moves = len(saved.read_text().split()[0])
    assert "differs from real inputs" in run.stdout
    assert f"It has {moves} moves, so half-way is move {moves // 2}. A real input" in run.stdout


def test_a_case_whose_sushi_run_out_before_death_says_so(puzzledrop, project):
    run = puzzledrop("check", "pet_snake", "--part=2", *PYTHON, "part2_sushi_never_ends.py")
    saved = Path(re.search(r"saved as (\S+)\.\n", run.stdout)[1])
    death = solver.solve(saved.read_bytes()).details["died_at"]
    assert re.search(rf"run out on move \d+, before the snake dies on move {death}\.", run.stdout)


def test_a_case_of_the_real_kind_has_no_differences():
    snake = solver.puzzles.registry.named("pet_snake")
    text = solver.puzzles.read_puzzle_text((EXAMPLES / "snake-full-size.in").read_bytes())
    assert snake.unlike_real_inputs(text) == []


def test_a_map_says_how_it_differs_only_if_that_may_be_the_cause(puzzledrop):
    assert "It has only one row" in puzzledrop("check", "treasure_map", *printing("cykel")).stdout
    assert "real inputs" not in puzzledrop("check", "treasure_map", *printing("samurai")).stdout


@pytest.mark.parametrize(
    ("part", "output", "status", "words"),
    [
        (2, "Part 1: 238", 1, "it printed no part 2"),
        (2, "Part 1: 16", 1, "it printed no part 2"),
        (3, "238 16", 1, "it printed no part 3"),
        (2, "16", 0, "passes, in part 2."),
        (2, "1 16 1", 0, "passes, in part 2."),
        (2, "17", 1, "part 2 is 16, and it says 17\n"),
        (1, "1248", 1, "say so with --part 3"),
        (1, "238 or 239", 1, 'unchecked. The line "238 or 239"'),
    ],
)
def test_a_part_is_right_wrong_or_not_printed(puzzledrop, project, part, output, status, words):
    run = puzzledrop("check", "pet_snake", "--input=input.txt", f"--part={part}", *printing(output))
    assert words in run.stdout
    assert run.exit_code == status


@pytest.mark.parametrize(
    ("output", "status", "words"),
    [
        ("sushi", 0, "The real judge would accept"),
        ("sushi \r\n", 0, "The real judge would accept"),
        ("Rows: Columns: sushi", 1, "(?s)is right, but the real judge.*one word alone"),
        ("\x1b[32msushi\x1b[0m", 1, "one word alone"),
        ("walking...\nsushi", 1, "one word alone"),
        ("Sushi", 1, "(?s)is right, but.*must be exact"),
        ("samurai", 1, "judge's spelling .*samuraj"),
        ("cycle", 1, "judge's spelling .*cykel"),
    ],
)
def test_a_map_says_whether_the_real_judge_accepts_the_output(check_map, output, status, words):
    run = check_map(*printing(output))
    assert re.search(words, run.stdout)
    assert run.exit_code == status


@pytest.mark.parametrize(
    ("output", "then", "words"),
    [
        ("sushi", "sys.exit(8)", "its answer was right, but it ended with exit status 8"),
        ("sushi", "time.sleep(99)", "its answer was right, but it timed out"),
        ("cykel", "sys.exit(8)", "it crashed (exit status 8)"),
    ],
)
def test_a_bad_ending_says_whether_the_answer_was_right(check_map, output, then, words):
    timeout = 1 if "sleep" in then else 60
    run = check_map(f"--timeout={timeout}", *printing(output, then))
    assert words in run.stdout
    assert run.exit_code == 1


@posix_only
@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["python right.py"], "Type: -- python right.py"),
        (["python reads_argv.py {}"], "Type: -- python reads_argv.py {}"),
        (["make && ./a.out"], "Type: -- sh -c 'make && ./a.out'"),
        (["right.py"], "Type: -- python3 right.py"),
        (["./reads_argv.py", "{}"], "Type: -- python3 ./reads_argv.py {}"),
        (["a.out"], "Type: -- ./a.out"),
        (["./a.out"], "check its #! line"),
        (["main.c"], "Compile it"),
        (["no-such-program"], "There is no program named no-such-program"),
    ],
)
def test_a_command_that_does_not_start_says_what_to_type(check_map, project, command, words):
    write(project, {"a.out": b"#!/no/such/interpreter\n", "main.c": b""})
    (project / "a.out").chmod(0o755)
    run = check_map("--", *command)
    assert words in run.stderr
    assert run.exit_code == 2
