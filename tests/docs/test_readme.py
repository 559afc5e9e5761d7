"""The README's commands, as typed. `.ci/run` types those with make, and `test_sam.py` SAM's."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import manual
from tests.support.samples import EXAMPLES, ROOT, posix_only

# `serve` takes its default port, so it gets a network of its own.
BESIDE_SERVE = """
{serve} > serve.log &
trap 'kill $!; wait' EXIT
until grep -q Serving serve.log; do kill -0 $!; sleep 0.1; done
{commands}
"""


def typed_beside_serve(page, commands, folder):
    shutil.copytree(EXAMPLES, folder / "examples")
    serve = manual.block(page, "puzzledrop serve").strip()
    script = BESIDE_SERVE.format(serve=serve, commands="\n".join(commands))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    variables = os.environ | {"PATH": path, "HOME": str(folder), "XDG_DATA_HOME": str(folder)}
    shell = [ROOT / "infra/loopback-only.sh", "bash", "-ec", script]
    return subprocess.check_output(shell, cwd=folder, env=variables, text=True)


def test_the_first_puzzle_gets_the_result_that_is_shown(paused):
    paused.solve("map.txt", manual.block("README", "B<A").encode())
    shown = json.loads(manual.block("README", '"status"'))
    assert paused.result("map.txt").items() >= shown.items()


def test_the_plain_test_is_shown_as_it_is():
    plain_test = (ROOT / "tests/test_start_here.py").read_text(encoding="utf-8")
    assert manual.block("README", "@mock_aws") == plain_test


def test_the_puzzle_type_is_the_one_that_the_guide_installs():
    assert manual.block("README", "PuzzleType") == manual.block("own-puzzle", "PuzzleType")


@pytest.mark.slow
@posix_only
def test_a_new_clone_installs_and_runs_without_make(tmp_path):
    subprocess.run(["git", "clone", "--quiet", ROOT, tmp_path], check=True)
    variables = os.environ | {"PYTEST_ADDOPTS": "-k test_start_here"}  # all are still collected
    variables.pop("PYTHONPATH", None)
    shell = ["bash", "-ec", manual.block("README", "python3 -m venv")]
    printed = subprocess.check_output(shell, cwd=tmp_path, env=variables, text=True)
    assert f"{len(list(EXAMPLES.glob('*.ans')))} correct" in printed
    assert " 1 passed" in printed


@pytest.mark.slow
@posix_only
def test_a_batch_is_dropped_and_waited_for(tmp_path):
    commands, shown = manual.session("README", "puzzledrop wait")
    assert typed_beside_serve("README", commands, tmp_path) == shown


@pytest.mark.slow
@posix_only
def test_the_guide_that_it_leads_to_does_the_same_with_the_aws_cli(tmp_path):
    waiting, shown = manual.session("batch", "puzzledrop wait")
    commands = [manual.block("batch", "mkdir"), *waiting]
    commands += [manual.block("batch", "puzzledrop report"), manual.block("batch", "--force")]
    printed = typed_beside_serve("batch", commands, tmp_path)
    assert printed.startswith(shown)
    assert '"answer": "cykel"' in printed
    assert "week-1/snake-sample.in" in (tmp_path / "week-1.csv").read_text(encoding="utf-8")
