"""Finds the entry points that name puzzle types. Nothing else in the solver reads a file.

A function's bundle lists them in a generated module, so a cold start searches for nothing.
"""

import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

GROUP = "puzzledrop.puzzles"
_BUNDLED = "solver.puzzles.bundled"


@dataclass(frozen=True)
class EntryPoint:
    name: str
    target: str  # "module:attribute"
    distribution: str
    version: str

    def load(self) -> object:
        module, _, attributes = self.target.partition("[")[0].partition(":")
        found = import_module(module.strip())
        for attribute in re.findall(r"[^.\s]+", attributes):
            found = getattr(found, attribute)
        return found


@dataclass(frozen=True)
class Failure:
    """A package whose puzzle type is left out."""

    package: str
    cause: str

    def __str__(self) -> str:
        return f"A puzzle type of the package {self.package} is left out: {self.cause}"


def find_entry_points() -> Iterator[EntryPoint | Failure]:
    try:
        bundled = import_module(_BUNDLED)
    except ModuleNotFoundError:
        for folder in _metadata_folders():
            if _mentions_the_group(folder):
                yield from _declared_in(folder)
    else:
        for fields in bundled.ENTRY_POINTS:
            yield EntryPoint(*fields)


def _metadata_folders() -> list[str]:
    """Lists each installed package's metadata. As with imports, the first on the path counts."""
    folders: dict[str, str] = {}
    for place in sys.path:
        try:
            names = os.listdir(place or ".")  # noqa: PTH208 (a Path for each file is slow)
        except OSError:
            continue
        for name in names:
            if name.endswith((".dist-info", ".egg-info")):
                package = name.rpartition(".")[0].partition("-")[0].lower().replace(".", "_")
                folders.setdefault(package, f"{place or '.'}/{name}")
    return list(folders.values())


def _mentions_the_group(folder: str) -> bool:
    """This is far faster than importlib.metadata, which most installations then never load."""
    try:
        return GROUP.encode() in Path(folder, "entry_points.txt").read_bytes()
    except OSError:
        return False


def _declared_in(folder: str) -> list[EntryPoint | Failure]:
    from importlib.metadata import Distribution

    try:
        package = Distribution.at(folder)
        entries = package.entry_points.select(group=GROUP)
        return [
            EntryPoint(each.name, each.value, package.name, package.version) for each in entries
        ]
    except Exception as error:
        return [Failure(Path(folder).stem, f"Its metadata cannot be read ({error}).")]
