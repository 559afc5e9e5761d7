"""Whole runs of pytest in a user's project. `test_packages.py` has those with only the wheel."""

import sys

import pytest

from tests.support.samples import ROOT
from tests.support.users_project import AS_IN_THE_MANUAL, WITHOUT_THE_FIXTURE, run_tests

PLAIN_TEST = (ROOT / "tests/test_start_here.py").read_text(encoding="utf-8")
MANY_TESTS = """
import pathlib
import pytest
from handlers.upload import handler

@pytest.mark.parametrize("number", range(20))
def test_only_its_own_upload_is_there(puzzle_stack, monkeypatch, number):
    monkeypatch.setenv("PUZZLE_BUCKET", puzzle_stack.puzzle_bucket)
    key = handler({"id": number, "puzzle": "2\\n3\\n>>v\\nB<A\\n"}, None)["key"]
    puzzle_stack.wait(key)
    assert [result.source.key for result in puzzle_stack.results()] == [key]
    pathlib.Path(puzzle_stack.endpoint_url.rpartition(":")[2] + ".port").touch()
"""


def pytest_in(folder, files, *options):
    command = (sys.executable, "-m", "pytest", "-p", "pytest_puzzledrop", *options)
    variables = {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return run_tests(folder, files, *command, **variables)


def test_a_project_that_does_not_ask_loads_nothing_and_keeps_its_own_solver(tmp_path):
    assert "1 passed" in pytest_in(tmp_path, WITHOUT_THE_FIXTURE)


@pytest.mark.slow
def test_under_xdist_each_worker_keeps_a_stack_beside_mock_aws(tmp_path):
    files = AS_IN_THE_MANUAL | {"test_many.py": MANY_TESTS, "test_plain.py": PLAIN_TEST}
    assert "22 passed" in pytest_in(tmp_path, files, "-p", "xdist", "-n", "2")
    # On a loaded machine, a stack may be slow to come to rest, and is then replaced.
    assert 2 <= len(list(tmp_path.glob("*.port"))) < 10
