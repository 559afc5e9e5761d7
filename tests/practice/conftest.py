import shutil
from pathlib import Path

import pytest

from tests.support.samples import EXAMPLES


@pytest.fixture
def project(tmp_path):
    """Fills the current folder with snake programs as people write them, and their own input."""
    for program in (Path(__file__).parent / "programs").glob("*.py"):
        shutil.copy(program, tmp_path)
    shutil.copy(EXAMPLES / "snake-full-size.in", tmp_path / "input.txt")
    shutil.copy(EXAMPLES / "snake-sample.in", tmp_path / "sample.in")
    return tmp_path
