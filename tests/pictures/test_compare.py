"""`show --compare` finds the first wrong move, and passes over only what can be no move."""

import re
from pathlib import Path

import pytest

from tests.support.samples import CYCLE, SNAKE, write

NOTICES = ["Picked up JAVA_TOOL_OPTIONS: -Xmx1g", "Reading 40 moves", "Finished dev in 0.02s"]
TIMES = [
    *("Time: 3 ms", "12ms", "0.0031", "1.2e-05", "Elapsed: 0:00:00.001234", "Time (ms): 12"),
    *("40 moves in 120 µs", "Tid: 0,5 sekunder", "real\t0m0.012s", "user 0m0,008s"),
    "python3 a.py  0.01s user 0.00s system 95% cpu 0.012 total",
    "0.00user 0.00system 0:00.00elapsed 100%CPU (0avgtext+0avgdata 1920maxresident)k",
]
TWO_STEPS = b"2\n2\n>v\nBA\n"


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        (lambda lines: lines, 0, "agree on all 40 moves"),
        (lambda lines: [line.replace("\t", ", ") + "\r" for line in lines], 0, "agree on all"),
        (lambda lines: [" ".join(line.split()[2:0:-1]) for line in lines], 0, "agree on all"),
        (lambda lines: [lines[0], "0 0 0 0 3 0", *lines[1:]], 0, "agree on all"),
        (lambda lines: lines[:21], 0, "move 20, which is half-way"),
        (lambda lines: lines[:20], 1, "(?s)too early, after move 19.*After move 20"),
        (lambda lines: [*lines, "41 1 1 1 1 1"], 1, "(?s)runs on.*After move 40"),
        (
            lambda lines: [*lines[:3], "3 3 0 0 3 0", *lines[4:]],
            1,
            "(?s)at move 3.\nyours: move 3, x 3, y 0, eaten 0.*right: .*eaten 1.*After move 3",
        ),
        (lambda lines: [*lines[:5], "Traceback"], 1, "at move 5.\nyours: Traceback"),
        (lambda lines: [*NOTICES, *lines], 0, "(?s)agree on all 40.*passed over.*Picked up"),
        (lambda lines: [*lines, *TIMES, "Done."], 0, "agree on all 40 moves"),
        (lambda lines: [*lines[:21], *TIMES], 0, "move 20, which is half-way"),
        (lambda lines: [*lines[:20], *TIMES], 1, "too early, after move 19"),
        (lambda lines: [*lines, *TIMES, "41 1 1 1 1 1"], 1, "runs on to move 41"),
        (lambda lines: [*lines, "41 1 1 1 1 1 3ms"], 1, "runs on"),
        (lambda lines: [*lines, "41"], 1, "runs on"),
        (lambda lines: [*lines, "move=41 x=1 y=1"], 1, "runs on"),
        (lambda lines: [*lines[:21], "Time: 3 ms", "21 0 0 0 0 0"], 1, "at move 21"),
        (lambda lines: [*NOTICES, *lines[:3], *lines[4:], *TIMES], 1, "at move 3"),
        (lambda lines: ["1 9 9 0 3 0", *lines], 2, "above the header"),
        (lambda lines: [*NOTICES, "move x y z"], 2, "Yours has: move x y z"),
        (lambda lines: lines[1:], 2, "starts with a header"),
        (lambda lines: ["move length", "1 1"], 2, "later --part"),
    ],
)
def test_compare_names_the_first_move_that_differs(puzzledrop, tmp_path, change, status, words):
    write(tmp_path, {"a.in": SNAKE})
    lines = change(puzzledrop("show", "a.in", "--trace").stdout.splitlines())
    (tmp_path / "t").write_text("\n".join(lines), "utf-16")  # as PowerShell's `>` saves it
    run = puzzledrop("show", "a.in", "--compare=t")
    assert run.exit_code == status, run.output
    assert re.search(words, run.output)


def test_compare_takes_a_map(puzzledrop):
    trace = "row column\n1 2\n2 2\n"
    Path("a.in").write_bytes(CYCLE)
    assert "at step 2." in puzzledrop("show", "a.in", "--compare=-", input=trace).stdout


@pytest.mark.parametrize(
    ("trace", "hint"),
    [
        ("step row column\n1 0 1\n2 1 1", "Count row and column from 1"),
        ("row column cell\n0 0 >\n0 1 v\n1 1 A", "Count row and column from 1"),
        ("step row column\n0 1 2\n1 2 2", "Count step from 1"),
        ("step row column\n0 0 1\n1 1 1", "Count step and row and column from 1"),
        ("step row column\n1 2 1", None),
        ("step row column\n1 1 2\n2 1 1", None),
    ],
)
def test_a_trace_that_counts_from_0_differs_and_gets_a_hint(puzzledrop, trace, hint):
    Path("a.in").write_bytes(TWO_STEPS)
    run = puzzledrop("show", "a.in", "--compare=-", input=trace)
    assert run.exit_code == 1
    if hint:
        assert f"seems to count from 0. {hint}" in run.stdout
    else:
        assert "from 0" not in run.stdout


@pytest.mark.parametrize(("last", "status"), [("3 ms", 0), ("<", 1), ("None", 1)])
def test_a_further_move_need_not_hold_a_number(puzzledrop, last, status):
    Path("a.in").write_bytes(TWO_STEPS)
    run = puzzledrop("show", "a.in", "--compare=-", input=f"cell\nv\nA\n{last}")
    assert run.exit_code == status
