"""Puzzles with known answers."""

import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
CASES = ROOT / "tests/cases"
EXPECTED = json.loads((CASES / "expected.json").read_bytes())

SNAKE = (EXAMPLES / "snake-sample.in").read_bytes()  # 7, 7 and 18
SUSHI = b"2\n3\n>>v\nB<A\n"
SAMURAI = b"2\n3\nv>v\nB<A\n"
CYCLE = b"2\n3\n>>v\nB^<\n"
TYPO = b"2\n3\n>>v\nB?A\n"  # at line 4, column 2

SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(
    not (SHARED / "data").is_dir(), reason="other people's files are not in ../shared"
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
        (folder / name).write_bytes(data)
    return folder
