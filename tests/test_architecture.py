import ast
import re
import subprocess
import sys
from functools import cache

import pytest

from tests.support.samples import EXAMPLES, ROOT, SUSHI, write

SOLVER_LAYERS = ["judging", "files", "results", "puzzles", "reading"]
# Each may import only those after it.
FEATURES = [
    *("cli", "classroom", "practice", "commands", "client", "local", "operate"),
    *("report", "stack", "pictures", "batch", "console", "text", "errors"),
]
MAY_IMPORT = {
    "solver": {"solver", "cattrs", "filetype"},
    "handlers": {"handlers", "solver", "boto3", "botocore", "aws_lambda_powertools", "urllib3"}
    | {"types_boto3_s3", "types_boto3_sqs"},
}


def imported_by(package):
    return {name.partition(".")[0] for name in modules_imported_by(package)}


@cache
def modules_imported_by(package):
    names = set()
    top = ROOT / package
    for path in top.rglob("*.py") if top.is_dir() else [top.with_suffix(".py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                module = node.module if not node.level else "a relative import"
                names |= {f"{module}.{alias.name}" for alias in node.names}
    return names


def loaded_by(program):
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"
    output = subprocess.check_output([sys.executable, "-c", f"{report}\n{program}"], cwd=ROOT)
    return set(output.decode().split())


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_a_layer_imports_only_what_is_below_it(package):
    assert imported_by(package) - sys.stdlib_module_names == MAY_IMPORT[package]


@pytest.mark.parametrize("feature", FEATURES)
def test_imports_between_the_features_run_one_way(feature):
    modules = modules_imported_by(f"puzzledrop/{feature}")
    used = {name.split(".")[1] for name in modules if name.startswith("puzzledrop.")}
    mounted = {"classroom"} if feature in ("commands", "local") else set()  # by `serve`
    assert used - mounted <= set(FEATURES[FEATURES.index(feature) :])


def test_every_feature_has_its_place_in_that_order_and_in_the_manual():
    found = {path.stem for path in (ROOT / "puzzledrop").glob("[a-z]*")}
    assert found - {"py"} == set(FEATURES)
    manual = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    assert re.findall(r"(?m)^\| `puzzledrop/(\w+)(?:/|\.py)` \|", manual) == FEATURES


@pytest.mark.parametrize(
    ("library", "users"),
    [("click", {"cli", "commands", "classroom", "practice"}), ("moto", {"local"})],
)
def test_a_heavy_library_stays_in_its_own_folder(library, users):
    assert {name for name in FEATURES if library in imported_by(f"puzzledrop/{name}")} == users


def test_an_uploads_path_runs_forward():
    path = ["app", "scheduler", "process", "solving"]
    for module in (ROOT / "handlers").glob("*.py"):
        position = path.index(module.stem) if module.stem in path else len(path)
        imported = modules_imported_by(f"handlers/{module.stem}")
        used = {name.split(".")[1] for name in imported if name.startswith("handlers.")}
        assert not used & set(path[:position]), module.name


def test_the_client_loads_no_click():
    loaded = loaded_by("from puzzledrop import Client")
    assert "puzzledrop.client" in loaded
    assert "click" not in loaded


@pytest.mark.parametrize(
    ("file", "to_rename"),
    [
        ("solver.py", "solver.py"),
        ("handlers.py", "handlers.py"),
        ("handlers/__init__.py", "handlers"),
    ],
)
def test_a_users_file_that_hides_one_of_our_packages_is_named(tmp_path, file, to_rename):
    write(tmp_path, {file: b"print('theirs ran')", "main.py": b"from puzzledrop import Client"})
    run = subprocess.run([sys.executable, tmp_path / "main.py"], capture_output=True, text=True)
    assert f"ImportError: {tmp_path.resolve() / to_rename} hides" in run.stderr
    assert run.stderr.endswith("Rename it.\n")
    assert not run.stdout


def test_the_command_line_imports_nothing_that_is_not_installed_with_it():
    assert not imported_by("puzzledrop") & {"infra", "benchmarks", "tests"}


def test_the_solver_has_no_io_clock_or_environment():
    for path in (ROOT / "solver").rglob("*.py"):
        used = imported_by(path) & {"os", "sys", "pathlib", "time", "datetime", "socket"}
        finds_packages = path.name == "entry_points.py"
        assert used == ({"os", "sys", "pathlib"} if finds_packages else set()), path
    sources = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "solver").rglob("*.py"))
    assert not re.search(r"(?<![\w.])(open|print|input)\(", sources)


def test_solve_loads_neither_aws_nor_the_report_engine():
    file = str(EXAMPLES / "snake-sample.in")
    loaded = loaded_by(f"from puzzledrop.cli import main; main(['solve', {file!r}])")
    assert "solver.puzzles.pet_snake.game" in loaded
    assert not loaded & {"boto3", "urllib3", "moto", "aws_lambda_powertools", "jinja2", "psutil"}


def test_a_cold_start_loads_nothing_that_only_archives_refusals_and_added_types_need():
    loaded = loaded_by(f"import handlers.app, solver; solver.solve({SUSHI!r})")
    assert "solver.reading.formats" in loaded
    assert not loaded & {"solver.judging.roles", "filetype", "solver.puzzles.guarding"}


@pytest.mark.parametrize("index", range(len(SOLVER_LAYERS)), ids=SOLVER_LAYERS)
def test_the_solvers_folders_import_only_downwards(index):
    paths = (ROOT / "solver" / SOLVER_LAYERS[index]).rglob("*.py")
    sources = "".join(path.read_text(encoding="utf-8") for path in paths)
    used = set(re.findall(r"from solver(?:\.| import )(\w+)", sources))
    assert not used & set(SOLVER_LAYERS[:index])
