"""Builds a function's bundle from an allow-list: `python -m infra.build_bundle FUNCTION FOLDER`.

Needs only pip. Every dependency is pure Python, so one bundle fits both architectures.
"""

import gzip
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from infra.find_python import HOW_TO_GET_IT, RUNTIME, find

ROOT = Path(__file__).parents[1]
PIPELINE = ("handlers", "solver")
# `classroom/`, and what it may import.
PAGE = (
    *PIPELINE,
    "puzzledrop/__init__.py",
    "puzzledrop/console.py",
    "puzzledrop/errors.py",
    "puzzledrop/text.py",
    "puzzledrop/batch",
    "puzzledrop/classroom",
    "puzzledrop/practice",
    "puzzledrop/report",
    "puzzledrop/stack",
)
CONTENTS = {"SolverFunction": PIPELINE, "SweepFunction": PIPELINE, "DropFunction": PAGE}
SOURCES = (".py", ".html", ".css", ".js")
SERVICES = {"s3", "sqs"}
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


def precompile(bundle: Path, python: str) -> None:
    """Lambda cannot cache bytecode, so without this every cold start compiles botocore."""
    # Unchecked, because zipping changes the times that bytecode is otherwise checked against.
    options = ("-m", "compileall", "-q", "-f", "--invalidation-mode", "unchecked-hash")
    subprocess.run([python, *options, bundle], check=True)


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


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in CONTENTS or not sys.argv[2]:
        sys.exit("Usage: python -m infra.build_bundle FUNCTION FOLDER. `sam build` runs it.")
    folder = Path(sys.argv[2])
    try:
        build(folder, CONTENTS[sys.argv[1]])
    except subprocess.CalledProcessError:
        sys.exit("Error: pip could not install requirements/lambda.txt. Its reason is above.")
    if python := find():
        precompile(folder, python)
    else:
        print(NO_BYTECODE)  # SAM shows standard error only when the build fails
