"""`--help`, its examples, and the page of the manual that is made from it."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from infra import option_reference
from puzzledrop.cli import main
from puzzledrop.stack.access import local_stack
from tests.support.samples import EXAMPLES, ROOT, SUSHI
from tests.support.stack.serving import serve

SOLUTION = """
grid = open(0).read().split()[2:]
row, column, seen = 0, 0, set()
while grid[row][column] in "<>^v" and (row, column) not in seen:
    seen.add((row, column))
    cell = grid[row][column]
    row, column = row + (cell == "v") - (cell == "^"), column + (cell == ">") - (cell == "<")
print({"A": "sushi", "B": "samuraj"}.get(grid[row][column], "cykel"))
"""


def examples_of(puzzledrop, name):
    """Gives the arguments of each example in the command's help."""
    _, _, examples = puzzledrop(name, "--help").stdout.partition("Example")
    found = [shlex.split(line) for line in re.findall(r"(?m)^ +puzzledrop (.*)$", examples)]
    assert found
    assert {words[0] for words in found} == {name}
    return found


def test_the_commands_are_grouped_with_whole_summaries(puzzledrop):
    text = puzzledrop("--help", terminal_width=78).stdout
    assert "Teach a class:\n  exercise " in text
    for name, command in main.commands.items():
        assert re.search(rf"(?m)^  {name} +{re.escape(command.short_help)}$", text)
        assert command.short_help.endswith(".")


def test_the_examples_work(live, puzzledrop, monkeypatch):
    monkeypatch.setattr(local_stack, "DEFAULT_PORT", urlsplit(live.url).port)
    shutil.copytree(EXAMPLES, "examples")
    Path("solution.py").write_text(SOLUTION)
    Path("roster.csv").write_text("Ann\nBob\n")
    live.upload("week-1/map.in", SUSHI)
    puzzledrop("exercise", "week-1", "pet_snake", "--roster", "roster.csv")

    for name in main.commands:
        if name in ("serve", "submit"):  # which start stacks of their own
            continue
        for words in examples_of(puzzledrop, name):
            run = puzzledrop(*(sys.executable if word == "python3" else word for word in words))
            assert run.exit_code == 0, (words, run.output)
    written = ("results.csv", "replay.html", "cases", "links.csv", "grades.csv")
    assert all(Path(name).exists() for name in written)


@pytest.mark.slow
def test_the_examples_that_start_a_stack_work(puzzledrop):
    shutil.copytree(EXAMPLES, "examples")
    for words in examples_of(puzzledrop, "submit"):
        assert subprocess.check_output([sys.executable, "-m", "puzzledrop", *words]) == b"cykel\n"
    for _, *options in examples_of(puzzledrop, "serve"):
        with serve(*options) as server:
            assert puzzledrop("status", "--endpoint-url", server.url).exit_code == 0


def test_the_option_reference_is_current():
    written = (ROOT / "docs/reference/options.md").read_text(encoding="utf-8")
    assert written == option_reference.page(), "Run `make docs`."
