"""The stack that `submit` and `Client()` start."""

import shutil
import subprocess
import sys

from tests.support.samples import ROOT, SUSHI

SOLVE = f"""
from puzzledrop import Client

with Client() as client:
    print(client.solve({SUSHI!r}).answer)
"""


def test_it_works_with_the_add_ons_deleted(tmp_path):
    without_add_ons = shutil.ignore_patterns("classroom", "practice")
    for package in ("handlers", "puzzledrop", "solver"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=without_add_ons)
    shutil.copy(ROOT / "template.yaml", tmp_path)
    output = subprocess.check_output([sys.executable, "-c", SOLVE], cwd=tmp_path, text=True)
    assert output == "sushi\n"
