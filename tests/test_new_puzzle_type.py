"""A new puzzle type stands alone: the manual's maze, and a table that claims too much."""

import json
import re

import pytest

from solver import solve
from solver.puzzles import registry
from solver.puzzles.puzzle_type import Confidence, PuzzleType
from tests.support.judging import judge, outcomes, skipped
from tests.support.packers import as_zip
from tests.support.samples import CASES, EXPECTED, ROOT, SNAKE, SUSHI, write

MAZE = b"#####\n#S.E#\n#####\n"
OLD_FILES = {name: (CASES / name).read_bytes() for name in EXPECTED if "answer" in EXPECTED[name]}
OLD_FILES |= {"title": b"SAMPLE\n" + SUSHI, "ruled": b"#####\nSEE\n" + SNAKE, "clean": SNAKE}


@pytest.fixture
def add_types():
    manual, maze = (ROOT / "docs/architecture.md").read_text(encoding="utf-8"), {}
    exec(re.search(r"(?s)```python\n(# solver/puzzles/maze.py\n.*?)```", manual)[1], maze)
    table = PuzzleType(
        "table",
        "a table",
        lambda text: Confidence.CERTAIN if "," in text.source else Confidence.NONE,
        lambda text: (text.source.split(",")[1].strip(), {}, []),
        extensions=(".csv",),
    )
    before = list(registry.PUZZLES)
    yield lambda: registry.PUZZLES.extend([maze["PUZZLE"], table])
    registry.PUZZLES[:] = before


@pytest.mark.parametrize("name", OLD_FILES)
def test_adding_types_changes_no_other_types_result(add_types, name):
    before = solve(OLD_FILES[name])
    add_types()
    assert solve(OLD_FILES[name]) == before


def test_a_type_brings_its_own_extensions_and_error_codes(add_types):
    add_types()
    files = {
        "1.maze": MAZE,
        "1.ans": b"1",
        "2.maze": b"###\n#S#\n",
        "3.csv": b"a,b",
        "4.csv": SUSHI,
    }
    document = judge(as_zip(files))
    assert outcomes(document) == {"1.maze": "correct", "2.maze": "no_way", "3.csv": "b"}
    assert skipped(document).keys() == {"4.csv"}


def test_a_type_gets_the_text_as_it_was_written(add_types):
    add_types()
    assert solve("# a,&gt; → // b\r\n".encode("utf-16")).answer == "&gt; → // b"


def test_it_goes_through_the_bucket_into_every_report(add_types, live, puzzledrop, tmp_path):
    add_types()
    write(tmp_path, {"1.maze": MAZE})
    run = puzzledrop("submit", "--endpoint-url", live.url, "--json", "--html=r.html", "1.maze")
    document = json.loads(run.stdout)
    assert (document["puzzle"], document["source"]["bucket"]) == ("maze", "puzzles")
    assert "rows 3" in (tmp_path / "r.html").read_text(encoding="utf-8")
