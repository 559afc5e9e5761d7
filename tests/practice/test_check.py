"""`check` on the hard cases, and the manual's way from there to the first wrong move."""

import os
import re
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.support.puzzles import wrong_programs
from tests.support.samples import ROOT, posix_only
from tests.support.stack.driver import eventually

PROGRAMS = [("treasure_map", bug) for bug in (None, *wrong_programs.MAP_BUGS)]
PROGRAMS += [("pet_snake", bug) for bug in (None, *wrong_programs.SNAKE_BUGS)]
QUICK = (None, "recurses", "tail collides")


def slow_unless_quick(puzzle, bug):
    marks = () if bug in QUICK else pytest.mark.slow
    return pytest.param(puzzle, bug, marks=marks)


def python(code):
    return "--", sys.executable, "-S", "-c", code


def program(puzzle, bug, shown="*parts"):
    return python(
        f"import sys; sys.path.append({str(ROOT)!r});"
        "from tests.support.puzzles.wrong_programs import *;"
        f"parts = {puzzle}(sys.stdin.buffer.read(), {bug!r}); print({shown})"
    )


@pytest.mark.parametrize(("puzzle", "bug"), [slow_unless_quick(*each) for each in PROGRAMS])
def test_every_wrong_program_fails_and_a_right_one_passes(puzzledrop, tmp_path, puzzle, bug):
    run = puzzledrop("check", puzzle, *program(puzzle, bug))
    saved = list(tmp_path.glob("*.in"))
    assert run.exit_code == (1 if bug else 0)
    assert len(saved) == (1 if bug else 0)


@pytest.mark.slow
def test_one_part_can_be_checked_alone(puzzledrop):
    all_parts = program("pet_snake", "tail collides")
    run = puzzledrop("check", "pet_snake", "--part=1", *all_parts)
    assert run.stdout.startswith("All")

    part_2_alone = program("pet_snake", "tail collides", "parts[1]")
    run = puzzledrop("check", "pet_snake", "--part=2", *part_2_alone)
    assert re.search(r"tail-just-left: part 2 is \d+, and it says 4\n", run.stdout)


def test_a_part_that_was_answered_once_may_not_be_left_out(puzzledrop):
    all_parts_only_once = "*parts[: 3 if open('runs', 'a').tell() == 0 else 1]"
    *command, code = program("pet_snake", None, all_parts_only_once)
    run = puzzledrop("check", "pet_snake", *command, f"{code}; print(file=open('runs', 'a'))")
    assert run.stdout.startswith("1 of ")
    assert "it printed no part 2; it printed no part 3" in run.stdout
    assert run.exit_code == 1


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("print('sushi'); 1 / 0", "(?s)crashed .exit status 1.*ZeroDivisionError"),
        ("while True: print('y' * 999)", "printed without end"),
        ("print('\\x1b]0;hi')", r'unchecked. The line "\\x1b]0;hi"'),
        ("print('y\\n' * 999)", "too long for an answer"),
        ("pass", "it printed nothing"),
    ],
)
def test_a_failure_has_its_cause(puzzledrop, code, cause):
    run = puzzledrop("check", "treasure_map", *python(code))
    assert re.search(cause, run.stdout)
    assert run.exit_code == 1


APART = (
    "import subprocess, sys, time; nap = [sys.executable, '-c', 'import time; time.sleep(99)'];"
    "child = subprocess.Popen(nap, start_new_session=True);"
    "print(child.pid, file=open('pid', 'w'), flush=True); time.sleep(99)"
)
ORPHAN = "import os; os.system('sleep 99 & echo $! > pid'); raise SystemExit(3)"


@pytest.mark.parametrize(
    ("code", "timeout", "cause"),
    [(APART, 1, "timed out after 1 s"), pytest.param(ORPHAN, 60, "crashed", marks=posix_only)],
    ids=["apart", "orphan"],
)
def test_no_process_is_left_behind(puzzledrop, tmp_path, code, timeout, cause):
    run = puzzledrop("check", "treasure_map", f"--timeout={timeout}", *python(code))
    assert cause in run.stdout

    def has_ended():
        try:
            return psutil.Process(int((tmp_path / "pid").read_text("utf-8"))).status() == "zombie"
        except psutil.NoSuchProcess:
            return True

    assert eventually(has_ended, seconds=5)


def test_the_saved_case_replaces_no_file(puzzledrop, tmp_path):
    puzzledrop("check", "treasure_map", *python("pass"))
    (saved,) = tmp_path.iterdir()
    saved.write_text("mine")
    assert f"{saved.stem}-2.in" in puzzledrop("check", "treasure_map", *python("pass")).stdout
    assert saved.read_text("utf-8") == "mine"
    assert puzzledrop("check", "treasure_map", "--", "no-such-program").exit_code == 2


@posix_only
def test_the_manual_leads_from_a_wrong_answer_to_the_very_move(tmp_path):
    manual = (ROOT / "docs/add-ons/practice.md").read_text("utf-8")
    (tmp_path / "snake.py").write_text(re.search(r"(?s)```python\n(.*?)```", manual)[1])
    steps = re.findall(r"(?s)```sh\n(.*?)```\s+```text\n(.*?)```", manual)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for commands, shown in steps:
        settings = {"cwd": tmp_path, "env": os.environ | {"PATH": path}, "text": True}
        printed = subprocess.run(commands, shell=True, capture_output=True, **settings).stdout
        assert printed.startswith(shown.removesuffix("...\n"))
    assert "difference is at move 6" in printed
