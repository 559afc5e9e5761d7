"""Has pip install the packages of requirements/puzzles.txt, and all they need, into a folder."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from infra.find_python import RUNTIME

LIST = "requirements/puzzles.txt"
_LAMBDAS_GLIBC = 34  # Amazon Linux 2023 has glibc 2.34


class BuildError(Exception):
    """The bundle would not work. The message says why."""


@dataclass(frozen=True)
class Package:
    name: str
    is_listed: bool  # and not only needed by one that is
    folder: Path
    distribution: metadata.Distribution

    @property
    def tags(self) -> list[str]:
        """Lists what its wheel runs on, such as py3-none-any."""
        return re.findall(r"(?m)^Tag: (\S+)", self.distribution.read_text("WHEEL") or "")

    @property
    def is_pure(self) -> bool:
        return any(tag.endswith("-none-any") for tag in self.tags)


def lists_any(checkout: Path) -> bool:
    lines = (checkout / LIST).read_text(encoding="utf-8-sig").splitlines()
    return any(line.partition("#")[0].strip() for line in lines)


def lambda_platforms(machine: str) -> list[str]:
    """Lists the wheels' platforms that Lambda runs on this processor, the newest first."""
    by_glibc = [f"manylinux_2_{minor}_{machine}" for minor in range(_LAMBDAS_GLIBC, 4, -1)]
    return [*by_glibc, f"manylinux2014_{machine}", f"manylinux1_{machine}"]


def install(checkout: Path, folder: Path, python: str, machine: str | None) -> list[Package]:
    """Installs for Lambda on that processor, or with None for this Python on this machine.

    It leaves out puzzledrop and the pinned libraries, which every bundle has already.
    """
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        # pip reads a dependency's conditions, such as its Python version, by the Python it runs on.
        command: list[str | Path] = [sys.executable, "-m", "pip", "--python", python, "install"]
        command += ["--no-compile", "--no-warn-conflicts", "--only-binary", ":all:"]
        command += ["--no-cache-dir"]  # a cached wheel may be from before the package's last edit
        command += ["--target", folder, "--report", report]
        command += ["--constraint", "requirements/lambda.txt", "--requirement", LIST]
        command += [_stand_in_for_puzzledrop(checkout, Path(scratch))]
        if machine:
            command += ["--python-version", RUNTIME]
            command += [f"--platform={platform}" for platform in lambda_platforms(machine)]
        build = Path("build", Path(scratch).name)
        environment = os.environ | _setuptools_builds_in(build, Path(scratch))
        # With --quiet, pip would not say which versions conflict.
        pip = subprocess.run(command, cwd=checkout, env=environment, capture_output=True)
        if pip.returncode:
            print((pip.stdout + pip.stderr).decode(errors="replace"), file=sys.stderr)
            target = f"Python {RUNTIME} on Lambda's {machine}" if machine else python
            raise BuildError(f"pip could not install {LIST} for {target}. Its reason is above.")
        installed = json.loads(report.read_bytes())["install"]

    provided = {"puzzledrop", *_pinned(checkout)}
    packages = []
    for entry in installed:
        _remove_build(build, entry["download_info"])
        name = entry["metadata"]["name"]
        if _normalised(name) in provided:
            continue
        if entry["download_info"].get("dir_info", {}).get("editable"):
            raise BuildError(f"{name} is listed with -e, which ships no code. Remove the -e.")
        (distribution,) = metadata.distributions(name=name, path=[str(folder)])
        packages.append(Package(name, entry["requested"], folder, distribution))
    return packages


def _stand_in_for_puzzledrop(checkout: Path, scratch: Path) -> Path:
    """Makes an empty wheel, so that a package can depend on puzzledrop and pip fetches none."""
    version = tomllib.loads((checkout / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    files = {
        "METADATA": f"Metadata-Version: 2.1\nName: puzzledrop\nVersion: {version}\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
    }
    path = scratch / f"puzzledrop-{version}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for name, text in files.items():
            wheel.writestr(f"puzzledrop-{version}.dist-info/{name}", text)
    return path


def _setuptools_builds_in(build: Path, scratch: Path) -> dict[str, str]:
    """In a package's usual build folder, setuptools keeps old copies of files, and ships them."""
    settings = scratch / "setuptools.cfg"
    settings.write_text(f"[build]\nbuild_base = {build.as_posix()}\n")
    return {"DIST_EXTRA_CONFIG": str(settings)}


def _remove_build(build: Path, origin: dict[str, Any]) -> None:
    if "dir_info" in origin:
        source = Path(url2pathname(urlsplit(origin["url"]).path))
        shutil.rmtree(source / build, ignore_errors=True)


def _pinned(checkout: Path) -> list[str]:
    pins = (checkout / "requirements/lambda.txt").read_text("utf-8")
    return [_normalised(name) for name in re.findall(r"(?m)^([\w.-]+)==", pins)]


def _normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
