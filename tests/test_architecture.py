"""What import-linter cannot see. The rules for imports are in `pyproject.toml`."""

import re
import subprocess
import sys
from importlib import import_module

import pytest

from tests.support.samples import EXAMPLES, ROOT, SUSHI, write

PACKAGES = [ROOT / name for name in ("handlers", "solver", "puzzledrop")]
FOLDERS = sorted({path.parent for package in PACKAGES for path in package.rglob("*.py")})
MANUAL = (ROOT / "docs/reference/architecture.md").read_text(encoding="utf-8")


def loaded_by(program):
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"
    output = subprocess.check_output([sys.executable, "-c", f"{report}\n{program}"], cwd=ROOT)
    return set(output.decode().split())


def test_the_manual_has_every_folder_and_no_other():
    listed = re.findall(r"(?m)^\| `((?:handlers|solver|puzzledrop)/[\w/]*)` \|", MANUAL)
    assert sorted(listed) == sorted(f"{each.relative_to(ROOT).as_posix()}/" for each in FOLDERS)


def test_each_name_that_the_manual_gives_a_folder_is_exported():
    rows = re.findall(r"(?m)^\| `((?:solver|puzzledrop)/[\w/]*)` \|.*\| (`.*) \|$", MANUAL)
    assert rows
    for folder, names in rows:
        exported = import_module(folder.strip("/").replace("/", ".")).__all__
        assert set(re.findall(r"`(\w+)`", names)) <= set(exported), folder


def test_no_folder_is_wide():
    widths = {folder.name: len(list(folder.glob("[a-z]*.py"))) for folder in FOLDERS}
    assert {name: width for name, width in widths.items() if width > 12} == {}


def test_the_client_loads_no_click():
    loaded = loaded_by("from puzzledrop import Client")
    assert "puzzledrop.client" in loaded
    assert "click" not in loaded


@pytest.mark.parametrize(
    ("file", "to_rename"), [("solver.py", "solver.py"), ("solver/__init__.py", "solver")]
)
def test_a_users_file_that_hides_one_of_our_packages_is_named(tmp_path, file, to_rename):
    write(tmp_path, {file: b"print('theirs ran')", "main.py": b"from puzzledrop import Client"})
    run = subprocess.run([sys.executable, tmp_path / "main.py"], capture_output=True, text=True)
    assert f"ImportError: {tmp_path.resolve() / to_rename} hides" in run.stderr
    assert run.stderr.endswith("Rename it.\n")
    assert not run.stdout


def test_the_solver_opens_no_file_and_prints_nothing():
    sources = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "solver").rglob("*.py"))
    assert not re.search(r"(?<![\w.])(open|print|input)\(", sources)


def test_solve_loads_neither_aws_nor_the_report_engine():
    file = str(EXAMPLES / "snake-sample.in")
    loaded = loaded_by(f"from puzzledrop.cli import main; main(['solve', {file!r}])")
    assert "solver.puzzles.pet_snake.game" in loaded
    assert not loaded & {"boto3", "urllib3", "moto", "aws_lambda_powertools", "jinja2", "psutil"}


def test_a_cold_start_loads_nothing_that_only_archives_refusals_and_added_types_need():
    loaded = loaded_by(f"import handlers.app, solver; solver.solve({SUSHI!r})")
    assert "solver.reading.decoding" in loaded
    assert not loaded & {"solver.judging.pairing", "filetype", "solver.puzzles.plugins.guarding"}
