"""The core loads no add-on, and works without them."""

import shutil
import subprocess
import sys

import pytest

from tests.support.samples import EXAMPLES, ROOT

ADD_ONS = ("classroom", "practice")
MAP = str(EXAMPLES / "map-loop.in")
LIST_MODULES = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"


def add_ons_loaded_by(program, *arguments):
    command = [sys.executable, "-c", f"{LIST_MODULES}\n{program}", *arguments]
    loaded = subprocess.check_output(command, cwd=ROOT, text=True).split()
    return {name for name in ADD_ONS if f"puzzledrop.{name}" in loaded}


def add_ons_loaded_by_command(*arguments):
    return add_ons_loaded_by("from puzzledrop.cli import main; main()", *arguments)


@pytest.fixture
def core_alone(tmp_path):
    """Runs the command from a copy that has neither add-on."""
    left_out = shutil.ignore_patterns(*ADD_ONS)
    shutil.copytree(ROOT / "puzzledrop", tmp_path / "puzzledrop", ignore=left_out)
    for package in ("solver", "handlers"):
        shutil.copytree(ROOT / package, tmp_path / package)
    shutil.copy(ROOT / "template.yaml", tmp_path)

    def run(*arguments):
        command = [sys.executable, "-m", "puzzledrop", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)

    return run


@pytest.mark.parametrize("command", ["solve", "show"])
def test_a_command_that_writes_a_page_loads_no_add_on(command, tmp_path):
    assert not add_ons_loaded_by_command(command, MAP, "--html", tmp_path / "page.html")


def test_submit_and_report_load_no_add_on(live):
    assert not add_ons_loaded_by_command("submit", MAP, "--endpoint-url", live.url)
    assert not add_ons_loaded_by_command("report", "--endpoint-url", live.url)


def test_the_client_loads_no_add_on(live):
    program = f"""
from puzzledrop import Client
with Client(endpoint_url={live.url!r}) as client:
    client.solve({(EXAMPLES / "map-loop.in").read_bytes()!r})
"""
    assert not add_ons_loaded_by(program)


def test_an_add_ons_command_loads_it():
    assert add_ons_loaded_by_command("generate", "--help") == {"practice"}


def test_solve_works_without_the_add_ons(core_alone):
    assert core_alone("solve", MAP).stdout == "cykel\n"


def test_submit_works_without_the_add_ons(core_alone):
    assert core_alone("submit", MAP).stdout == "cykel\n"


def test_the_commands_of_an_absent_add_on_are_not_offered(core_alone):
    listed = core_alone("--help").stdout
    assert "Run a stack:" in listed
    assert "Teach a class:" not in listed
    assert "No such command 'generate'" in core_alone("generate").stderr
