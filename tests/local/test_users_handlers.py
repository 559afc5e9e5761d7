"""The local stack in a project that has a `handlers/` of its own, as SAM projects often do."""

import json
import subprocess
import sys

import pytest

from tests.support.files.packers import as_zip
from tests.support.samples import ROOT, SUSHI, write
from tests.support.stack.serving import PUZZLEDROP

LONG = as_zip({f"{n}.in": SUSHI + b"\n" * 600_000 for n in range(2)})
THEIRS_FIRST = b"""
import handlers.app
from puzzledrop import Client

with Client() as client:
    print(client.solve(open("map.in").read()).answer)
print(handlers.app.OWNER)
"""
THEIRS_LAST = b"""
from puzzledrop import Client

with Client() as client:
    print(client.solve(open("map.in").read()).answer)
import handlers.app
print(handlers.app.OWNER)
"""
BINDING = b"""
import handlers.app
from puzzledrop.local.runner import bind_our_handlers

bind_our_handlers()
import handlers.app
print(handlers.app.__file__)
"""


@pytest.fixture(params=[{}, {"handlers/__init__.py": b""}], ids=["plain-folder", "with-init"])
def project(request, tmp_path):
    files = {"handlers/app.py": b"OWNER = 'theirs'", "map.in": SUSHI}
    return write(tmp_path, files | request.param)


def output_of(project, *command):
    return subprocess.check_output(command, cwd=project, text=True)


@pytest.mark.parametrize("script", [THEIRS_FIRST, THEIRS_LAST], ids=["theirs-first", "theirs-last"])
def test_a_script_uses_the_client_and_its_own_handlers(project, script):
    write(project, {"main.py": script})
    assert output_of(project, sys.executable, "main.py").split() == ["sushi", "theirs"]


@pytest.mark.parametrize(
    "program", [[PUZZLEDROP], [sys.executable, "-m", "puzzledrop"]], ids=["command", "module"]
)
def test_submit_runs_our_function(project, program):
    output = output_of(project, *program, "submit", "--json", "map.in")
    assert json.loads(output)["answer"] == "sushi"


def test_long_work_runs_our_function(project):
    write(project, {"long.zip": LONG})
    output = output_of(project, sys.executable, "-m", "puzzledrop", "submit", "long.zip")
    assert output.endswith("2 solved\n")


def test_the_functions_process_gets_ours_even_after_it_imported_theirs(project):
    write(project, {"main.py": BINDING})
    assert output_of(project, sys.executable, "main.py").strip() == str(ROOT / "handlers/app.py")
