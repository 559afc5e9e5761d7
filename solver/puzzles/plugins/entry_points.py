"""Finds the entry points that name puzzle types.

A function's bundle lists them in a generated module, so a cold start searches for nothing.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pkgutil import resolve_name

GROUP = "puzzledrop.puzzles"
_BUNDLED = "solver.puzzles.bundled"


@dataclass(frozen=True)
class EntryPoint:
    name: str
    target: str  # "module:attribute"
    distribution: str
    version: str
    code_digest: str = ""

    def load(self) -> object:
        return resolve_name("".join(self.target.partition("[")[0].split()))


@dataclass(frozen=True)
class Failure:
    """A package whose puzzle type is left out."""

    package: str
    cause: str

    def __str__(self) -> str:
        return f"A puzzle type of the package {self.package} is left out: {self.cause}"


def find_entry_points() -> list[EntryPoint | Failure]:
    try:
        bundled = import_module(_BUNDLED)
    except ModuleNotFoundError:
        return list(_installed())
    return [EntryPoint(*fields) for fields in bundled.ENTRY_POINTS]


def _installed() -> Iterator[EntryPoint | Failure]:
    """Goes package by package, so that damaged metadata costs only its own types."""
    from importlib.metadata import distributions  # slow to import, and a bundle needs none of it

    seen = set()
    for package in distributions():
        try:
            if GROUP not in (package.read_text("entry_points.txt") or "") or package.name in seen:
                continue
            seen.add(package.name)  # as with imports, the first on the path counts
            from solver.puzzles.plugins.code_digest import digest_of_code

            entries = package.entry_points.select(group=GROUP)
            digest = digest_of_code(package, [each.module for each in entries])
            for each in entries:
                yield EntryPoint(each.name, each.value, package.name, package.version, digest)
        except Exception as error:
            origin = f"{package.name} {package.version}"
            yield Failure(origin, f"Its metadata cannot be read ({error}).")
