"""Adds the packages of requirements/puzzles.txt to a bundle, and proves that they load there.

The template's `Architecture` is chosen at `sam deploy`, after the build. So where a package has
compiled parts, the bundle gets them for both processors, and the function picks its own:

    hungry_penguin/               pure Python
    compiled/x86_64/numpy/
    compiled/aarch64/numpy/
    solver/puzzles/bundled.py     the entry points, so that no cold start has to look for them
"""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from infra import puzzle_downloads
from infra.find_python import RUNTIME
from infra.puzzle_downloads import LIST, BuildError, Package

_GROUP = "puzzledrop.puzzles"
_MACHINES = ("x86_64", "aarch64")
_LONGEST_LOAD_SECONDS = 60
_USE_COMPILED_PARTS = """
import os
import platform
import sys

_BUNDLE = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
sys.path.insert(0, os.path.join(_BUNDLE, "compiled", platform.machine()))
"""
_LOAD = """
import sys
sys.path.insert(0, sys.argv[1])
from solver.puzzles import registry
failures = registry.failures()
for failure in failures:
    print(failure, file=sys.stderr)
sys.exit(bool(failures))
"""


def add(bundle: Path, checkout: Path, python: str) -> None:
    """Raises BuildError if the bundle would lack a listed type. `python` tries them out."""
    if not puzzle_downloads.lists_any(checkout):
        return
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        trial = shutil.copytree(bundle, scratch / "trial")

        def install(machine: str | None) -> list[Package]:
            return puzzle_downloads.install(checkout, scratch / str(machine), python, machine)

        packages = install(_MACHINES[0])
        _check_entry_points(packages)
        _check_names(packages, bundle)
        if all(package.is_pure for package in packages):
            _copy(packages, bundle)
            write_index(bundle, packages)
            _check_loading(bundle, python)
            return

        _add_compiled(bundle, {_MACHINES[0]: packages, _MACHINES[1]: install(_MACHINES[1])})
        # This machine may not run Lambda's binaries, so it tries its own build of each.
        _copy(install(None), trial)
        write_index(trial, packages)
        _check_loading(trial, python)


def write_index(bundle: Path, packages: Sequence[Package] = (), preamble: str = "") -> None:
    digest = _digest_of(packages)
    entry_points = sorted(
        (entry_point.name, entry_point.value, package.name, package.distribution.version, digest)
        for package in packages
        for entry_point in package.distribution.entry_points.select(group=_GROUP)
    )
    heading = f'"""The puzzle types of {LIST}. `sam build` wrote this file."""'
    source = f"{heading}\n{preamble}\nENTRY_POINTS = {tuple(entry_points)!r}\n"
    (bundle / "solver/puzzles/bundled.py").write_text(source, encoding="utf-8")


def _digest_of(packages: Sequence[Package]) -> str:
    """Any change to their code or data then makes the stored results out of date."""
    digest = hashlib.sha256()
    for package in sorted(packages, key=lambda package: package.name):
        for file in sorted(_files(package)):
            if file.suffix != ".pyc" and not file.parts[0].endswith(".dist-info"):
                digest.update(hashlib.sha256((package.folder / file).read_bytes()).digest())
    return digest.hexdigest()


def _add_compiled(bundle: Path, by_machine: dict[str, list[Package]]) -> None:
    for machine, packages in by_machine.items():
        _check_platform(packages, machine)
        _copy(packages, bundle / "compiled" / machine)
    write_index(bundle, by_machine[_MACHINES[0]], _USE_COMPILED_PARTS)


def _check_entry_points(packages: list[Package]) -> None:
    for package in packages:
        if package.is_listed and not package.distribution.entry_points.select(group=_GROUP):
            raise BuildError(
                f"{package.name} is in {LIST}, but has no entry point in the group {_GROUP}."
            )


def _check_names(packages: list[Package], bundle: Path) -> None:
    """On Lambda the bundle comes first on the path, so it can hide even Python's own modules."""
    taken = {path.stem for path in bundle.iterdir() if path.suffix != ".dist-info"}
    taken |= {"puzzledrop", *sys.stdlib_module_names}
    for package in packages:
        for file in _files(package):
            module = file.parts[0].removesuffix(".py")
            if module in taken:
                raise BuildError(
                    f"{package.name} has a module {module}, which would hide the function's own."
                )


def _check_platform(packages: list[Package], machine: str) -> None:
    """pip compiles a path or a git URL for this machine, whatever it was asked for."""
    platforms = puzzle_downloads.lambda_platforms(machine)
    for package in packages:
        fits = any(tag.rpartition("-")[2] in platforms for tag in package.tags)
        if not package.is_pure and not fits:
            raise BuildError(
                f"{package.name} is compiled for {', '.join(package.tags)}, and not for Python "
                f"{RUNTIME} on Lambda's {machine}. Give pip its manylinux wheels for "
                f"{' and '.join(_MACHINES)}, and list it by name."
            )


def _check_loading(bundle: Path, python: str) -> None:
    """Loads the types as the function will, with nothing but Python and the bundle."""
    try:
        loaded = subprocess.run(
            [python, "-BIS", "-c", _LOAD, bundle.resolve()],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=_LONGEST_LOAD_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise BuildError(f"{LIST} took over {_LONGEST_LOAD_SECONDS} seconds to load.") from None
    if loaded.returncode:
        raise BuildError(f"not all of {LIST} loads in the bundle.\n{loaded.stderr.strip()}")


def _copy(packages: list[Package], folder: Path) -> None:
    for package in packages:
        for file in _files(package):
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(package.folder / file, folder / file)


def _files(package: Package) -> list[Path]:
    """Leaves out its commands, and pip's note of the path or URL that it came from."""
    files = [Path(file) for file in package.distribution.files or []]
    return [file for file in files if file.parts[0] != ".." and file.name != "direct_url.json"]
