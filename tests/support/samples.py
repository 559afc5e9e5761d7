"""Puzzles with known answers."""

import json
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
PENGUIN_PACKAGE = EXAMPLES / "hungry-penguin"
CASES = ROOT / "tests/cases"
EXPECTED = json.loads((CASES / "expected.json").read_bytes())

SNAKE = (EXAMPLES / "snake-sample.in").read_bytes()  # 7, 7 and 18
SUSHI = b"2\n3\n>>v\nB<A\n"
SAMURAI = b"2\n3\nv>v\nB<A\n"
CYCLE = b"2\n3\n>>v\nB^<\n"
TYPO = b"2\n3\n>>v\nB?A\n"  # at line 4, column 2

posix_only = pytest.mark.skipif(os.name == "nt", reason="it needs a POSIX shell, pipe or symlink")

JUDGE_DATA = Path(os.environ.get("PUZZLEDROP_JUDGE_DATA") or ROOT / "no judge data")
needs_judge_data = pytest.mark.skipif(
    not JUDGE_DATA.is_dir(), reason="PUZZLEDROP_JUDGE_DATA names no folder of the judges' inputs"
)
CONTEST = Path(os.environ.get("PUZZLEDROP_CONTEST") or ROOT / "no contest")
needs_contest = pytest.mark.skipif(
    not CONTEST.is_dir(), reason="PUZZLEDROP_CONTEST names no folder of the judges' packages"
)


def snake_that_eats(count):
    """Its answer is `count`, which tells many small puzzles apart."""
    row = min(count, 25)
    moves = ">" * row + "^" * (count - row)
    sushi = [(x + 1, 0) for x in range(row)] + [(row, y + 1) for y in range(count - row)]
    return (moves + "^" * count + "\n\n" + "".join(f"{x},{y}\n" for x, y in sushi)).encode()


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).mkdir() if name.endswith("/") else (folder / name).write_bytes(data)
    return folder
