"""What a build makes of requirements/puzzles.txt."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from hungry_penguin import PUZZLE
from infra import build_bundle, find_python, puzzle_packages
from infra.puzzle_downloads import BuildError
from infra.sam_local import environment
from tests.support.samples import PENGUIN_PACKAGE, ROOT, write

pytestmark = pytest.mark.slow

PYTHON = find_python.find() or sys.executable
GROUP = "puzzledrop.puzzles"
ENTRY_POINT = f"[{GROUP}]\ntoy = toy:PUZZLE\n"
TOY = """
from solver import Confidence, PuzzleType
PUZZLE = PuzzleType("toy", "a toy", lambda text: Confidence.CERTAIN, lambda text: ("1", {}, []))
"""


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    build_bundle.build(folder)
    return folder


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "a checkout"
    for name in ("handlers", "infra", "puzzledrop", "requirements", "solver"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("Makefile", "pyproject.toml", "samconfig.toml", "template.yaml"):
        shutil.copy(ROOT / name, folder)
    return folder


@pytest.fixture
def build(plain, checkout, tmp_path_factory):
    """Gives a function that lists these lines, and returns a new bundle."""

    def with_lines(*lines):
        bundle = shutil.copytree(plain, tmp_path_factory.mktemp("built") / "bundle")
        (checkout / "requirements/puzzles.txt").write_text("\n".join(lines))
        puzzle_packages.add(bundle, checkout, PYTHON)
        return bundle

    return with_lines


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Gives a function that puts a wheel into a folder, which is then all that pip can see."""
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", tmp_path.as_uri())

    def wheel(name, files, needs=(), entry_points="", tag="py3-none-any"):
        about = f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n"
        records = {
            "METADATA": about + "".join(f"Requires-Dist: {each}\n" for each in needs),
            "WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
            "entry_points.txt": entry_points,
        }
        files = files | {f"{name}-1.0.dist-info/{key}": text for key, text in records.items()}
        files[f"{name}-1.0.dist-info/RECORD"] = "".join(f"{path},,\n" for path in files)
        with zipfile.ZipFile(tmp_path / f"{name}-1.0-{tag}.whl", "w") as archive:
            for path, text in files.items():
                archive.writestr(path, text)

    return wheel


def printed_in(bundle, program):
    command = [PYTHON, "-BSE", "-c", program]
    return subprocess.check_output(command, cwd=bundle, text=True).strip()


def answer_in(bundle, puzzle):
    return printed_in(bundle, f"import solver; print(solver.solve({puzzle!r}).answer)")


def sam_build(checkout):
    """Builds the sweep in a copy, with SAM's cache. `tests/deploy` builds the other functions."""
    command = ["sam", "build", "SweepFunction", "--cached", "--no-build-in-source"]
    return subprocess.run(command, cwd=checkout, env=environment(), capture_output=True, text=True)


def test_the_list_as_shipped_needs_no_pip_and_the_bundle_searches_for_nothing(plain):
    puzzle_packages.add(plain, ROOT, "no such Python")
    program = """
import sys
from solver.puzzles import bundled, registry
print(bundled.ENTRY_POINTS, registry.added(), "importlib.metadata" in sys.modules)
"""
    assert printed_in(plain, program) == "() () False"


def test_sam_builds_a_path_outside_the_checkout_and_never_from_a_cache(checkout, tmp_path):
    package = shutil.copytree(PENGUIN_PACKAGE, tmp_path / "hungry-penguin")
    (checkout / "requirements/puzzles.txt").write_text("../hungry-penguin\n")
    built = sam_build(checkout)
    assert built.returncode == 0, built.stderr
    assert answer_in(checkout / ".aws-sam/build/SweepFunction", PUZZLE.example) == "10"

    (package / "hungry_penguin/game.py").write_text("import a_forgotten_library")
    built = sam_build(checkout)
    assert built.returncode
    assert "hungry-penguin 1.0" in built.stderr
    assert "No module named 'a_forgotten_library'" in built.stderr


def test_a_git_url_is_bundled_without_a_trace_of_where_it_came_from(build, tmp_path):
    package = shutil.copytree(PENGUIN_PACKAGE, tmp_path / "repository")
    commit = "git init -q && git add . && git -c user.name=A -c user.email=a@b commit -qm First"
    subprocess.run(commit, shell=True, cwd=package, check=True)
    bundle = build(f"git+{package.as_uri()}")
    assert answer_in(bundle, PUZZLE.example) == "10"
    for path in bundle.glob("hungry_penguin*/*"):
        assert str(package) not in path.read_text()


def test_setuptools_ships_no_file_from_an_earlier_build(build, tmp_path):
    project = f'[project]\nname = "toy"\nversion = "1"\n[project.entry-points."{GROUP}"]\n'
    files = {
        "pyproject.toml": f'{project}toy = "toy:PUZZLE"\n'.encode(),
        "src/toy/__init__.py": TOY.replace('"1"', '"2"').encode(),
        "build/lib/toy/__init__.py": TOY.encode(),
        "build/lib/toy/deleted.py": b"",
    }
    package = write(tmp_path / "my-toy", files)
    os.utime(package / "src/toy/__init__.py", (1e9, 1e9))
    bundle = build(f"toy @ {package.as_uri()}")
    assert answer_in(bundle, "anything") == "2"
    assert not (bundle / "toy/deleted.py").exists()
    assert [path.name for path in (package / "build").iterdir()] == ["lib"]


def test_a_name_brings_its_dependencies_but_no_second_puzzledrop(build, publish, plain):
    publish("helper", {"helper.py": ""})
    publish("toy", {"toy.py": f"import helper{TOY}"}, ["helper", "puzzledrop"], ENTRY_POINT)
    bundle = build("toy==1.0  # a comment")
    assert answer_in(bundle, "anything") == "1"
    added = {path.name for path in bundle.iterdir()} - {path.name for path in plain.iterdir()}
    assert added == {"toy.py", "toy-1.0.dist-info", "helper.py", "helper-1.0.dist-info"}


@pytest.mark.parametrize(
    ("files", "entry_points", "cause"),
    [
        ({"toy.py": TOY}, "", "has no entry point in the group puzzledrop.puzzles"),
        ({"toy.py": f"import click{TOY}"}, ENTRY_POINT, "No module named 'click'"),
        ({"toy.py": TOY.replace('"toy"', '"pet_snake"')}, ENTRY_POINT, "pet_snake"),
        ({"toy.py": TOY, "solver/extra.py": ""}, ENTRY_POINT, "has a module solver"),
        ({"toy.py": TOY, "queue.py": ""}, ENTRY_POINT, "has a module queue"),
    ],
)
def test_a_package_that_would_not_work_is_named(build, publish, files, entry_points, cause):
    publish("toy", files, entry_points=entry_points)
    with pytest.raises(BuildError, match=f"(?s)toy .*{cause}"):
        build("toy")


def test_a_dependency_cannot_move_the_functions_own_pins(build, publish, capfd):
    publish("boto3", {"boto3/__init__.py": ""})
    publish("toy", {"toy.py": TOY}, ["boto3==1.0"], ENTRY_POINT)
    with pytest.raises(BuildError, match="pip could not install"):
        build("toy")
    assert "toy 1.0 depends on boto3==1.0" in capfd.readouterr().err


def test_an_editable_path_is_refused(build):
    with pytest.raises(BuildError, match="hungry-penguin is listed with -e"):
        build(f"-e {PENGUIN_PACKAGE}")


@pytest.mark.skipif(sys.platform != "linux", reason="the made-up wheels are for Linux")
def test_compiled_parts_are_bundled_for_each_processor(build, publish, capfd):
    def publish_for(machine):
        tag = f"py3-none-manylinux2014_{machine}"
        publish("fast", {"fast.py": f"MACHINE = {machine!r}"}, tag=tag)

    source = "import fast" + TOY.replace('"1"', "fast.MACHINE")
    publish("toy", {"toy.py": source}, ["fast"], ENTRY_POINT)
    publish_for("x86_64")
    with pytest.raises(BuildError, match="on Lambda's aarch64"):
        build("toy")
    assert "fast" in capfd.readouterr().err

    publish_for("aarch64")
    bundle = build("toy")
    for machine in ("x86_64", "aarch64"):
        program = f"import platform, solver; platform.machine = lambda: {machine!r}\n"
        assert printed_in(bundle, f"{program}print(solver.solve('anything').answer)") == machine


@pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")
def test_a_path_that_is_compiled_for_this_machine_is_refused(build, tmp_path):
    setup = f"""
from setuptools import Extension, setup
setup(name="toy", version="1", ext_modules=[Extension("toy", ["toy.c"])],
      entry_points={{"{GROUP}": ["toy = toy:PUZZLE"]}})
"""
    files = {"setup.py": setup.encode(), "pyproject.toml": b"", "toy.c": b"int toy;"}
    with pytest.raises(BuildError, match=r"toy is compiled for .* and not for Python 3\.13"):
        build(str(write(tmp_path / "toy", files)))
