"""Builds a function's bundle from an allow-list. `sam build` runs it, through the Makefile.

Needs only pip. Every dependency is pure Python, so one bundle fits both architectures.
`puzzle_packages.py` adds the user's own puzzle types.
"""

import gzip
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from infra import puzzle_packages
from infra.find_python import HOW_TO_GET_IT, RUNTIME, find
from infra.puzzle_downloads import BuildError

ROOT = Path(__file__).parents[1]
PIPELINE = (
    "handlers",
    "solver",
    "puzzledrop/__init__.py",
    "puzzledrop/errors.py",
    "puzzledrop/store",
)
# `classroom/`, and what it may import.
PAGE = (
    *PIPELINE,
    "puzzledrop/console.py",
    "puzzledrop/text.py",
    "puzzledrop/classroom",
    "puzzledrop/pictures",
    "puzzledrop/practice",
    "puzzledrop/report",
    "puzzledrop/stack",
)
CONTENTS = {"SolverFunction": PIPELINE, "SweepFunction": PIPELINE, "DropFunction": PAGE}
SOURCES = (".py", ".pyi", ".html", ".css", ".js")  # a lazy `__init__.py` reads its `.pyi`
SERVICES = {"s3", "sqs"}
LARGEST_BUNDLE = 250 * 2**20  # Lambda's limit, unzipped
NO_BYTECODE = f"""
{"!" * 79}
WARNING: THE BUNDLE HAS NO BYTECODE, because no Python {RUNTIME} was found.
It works, but each cold start takes about twice as long.
{HOW_TO_GET_IT}
Then run `sam build` again.
{"!" * 79}
"""


def build(bundle: Path, contents: tuple[str, ...] = PIPELINE) -> None:
    subprocess.run(
        [
            *(sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--target", bundle),
            *("--no-deps", "--no-compile", "--only-binary", ":all:", "--no-warn-conflicts"),
            *("--platform", "any", "--python-version", RUNTIME),
            *("--requirement", ROOT / "requirements/lambda.txt"),
        ],
        check=True,
    )
    shutil.rmtree(bundle / "bin", ignore_errors=True)
    _keep_only_our_services(bundle / "botocore/data")
    for name in contents:
        for source in [ROOT / name, *(ROOT / name).rglob("*")]:
            if source.suffix not in SOURCES:
                continue
            target = bundle / source.relative_to(ROOT)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
    puzzle_packages.write_index(bundle)


def precompile(bundle: Path, python: str) -> None:
    """Lambda cannot cache bytecode, so without this every cold start compiles botocore."""
    # Unchecked, because zipping changes the times that bytecode is otherwise checked against.
    options = ("-m", "compileall", "-q", "-f", "--invalidation-mode", "unchecked-hash")
    if subprocess.run([python, *options, bundle], stdout=sys.stderr).returncode:
        raise BuildError(f"Python {RUNTIME} cannot compile the file that is named above.")


def _check_size(bundle: Path) -> None:
    size = sum(path.stat().st_size for path in bundle.rglob("*") if path.is_file())
    if size > LARGEST_BUNDLE:
        raise BuildError(
            f"with requirements/puzzles.txt the bundle has {size // 2**20} MiB, "
            f"and Lambda takes {LARGEST_BUNDLE // 2**20}."
        )


def _keep_only_our_services(data: Path) -> None:
    for service in data.iterdir():
        if service.is_dir() and service.name not in SERVICES:
            shutil.rmtree(service)

    # Both files are parsed on every cold start.
    endpoints = json.loads((data / "endpoints.json").read_bytes())
    for partition in endpoints["partitions"]:
        services = partition["services"]
        partition["services"] = {name: services[name] for name in services.keys() & SERVICES}
    (data / "endpoints.json").write_text(json.dumps(endpoints))
    for path in data.glob("*/*/service-2.json.gz"):
        model = json.loads(gzip.decompress(path.read_bytes()), object_hook=_without_prose)
        path.write_bytes(gzip.compress(json.dumps(model).encode(), mtime=0))


def _without_prose(node: dict[str, Any]) -> dict[str, Any]:
    return node | {"documentation": ""} if isinstance(node.get("documentation"), str) else node


def _build_function(function: str, bundle: Path, checkout: Path) -> None:
    try:
        build(bundle, CONTENTS[function])
    except subprocess.CalledProcessError:
        message = "pip could not install requirements/lambda.txt. Its reason is above."
        raise BuildError(message) from None
    python = find()
    puzzle_packages.add(bundle, checkout, python or sys.executable)
    if python:
        precompile(bundle, python)
    else:
        print(NO_BYTECODE)  # SAM shows standard error only when the build fails
    _check_size(bundle)


if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[1] not in CONTENTS or not sys.argv[2]:
        sys.exit("Usage: build_bundle FUNCTION FOLDER MAKEFILE. `sam build` runs it.")
    try:
        # SAM may run this in a copy, but it names the real Makefile, where relative paths start.
        _build_function(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]).absolute().parent)
    except BuildError as error:
        sys.exit(f"Error: {error}")
