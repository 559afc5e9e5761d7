"""The puzzle types: the built-in ones, and then those of installed packages, by name.

Packages are loaded on first use, since they import `solver` themselves.
"""

import hashlib
import re
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import solver
from solver.model import NotOffered
from solver.puzzles import pet_snake, treasure_map
from solver.puzzles.plugins import EntryPoint, Failure, fault_in, find_entry_points
from solver.puzzles.puzzle_type import AnswerForm, PuzzleType

BUILT_IN: tuple[PuzzleType, ...] = (treasure_map.PUZZLE, pet_snake.PUZZLE)


class UnknownType(NotOffered, ValueError):
    """No puzzle type of this name is installed."""


@dataclass
class _Packages:
    types: list[PuzzleType] = field(default_factory=list)
    origins: dict[str, str] = field(default_factory=dict)  # each type's package and its version
    code_digests: list[str] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)


_loaded: _Packages | None = None
_loading = threading.RLock()  # a package may call the solver while it is imported


def types() -> tuple[PuzzleType, ...]:
    return (*BUILT_IN, *added())


def added() -> tuple[PuzzleType, ...]:
    return tuple(_packages().types)


def failures() -> tuple[Failure, ...]:
    """Lists the packages whose types are left out, with the causes. Each prints as one line."""
    return tuple(_packages().failures)


def origins() -> dict[str, str]:
    """Gives the package and version of each added type, by the type's name."""
    return dict(_packages().origins)


def version() -> str:
    """Gives the version that results carry: the solver's, and a digest of any added code."""
    packages = _packages()
    if not packages.origins:
        return solver.__version__
    identity = repr((sorted(packages.origins.items()), packages.code_digests))
    digest = hashlib.sha256(identity.encode()).hexdigest()
    return f"{solver.__version__}+{digest[:12]}"


def has_our_types(other_version: str) -> bool:
    """Says whether that version has the added types that are installed here, and no others."""
    return have_same_types(other_version, version())


def have_same_types(one_version: str, other_version: str) -> bool:
    return one_version.partition("+")[2] == other_version.partition("+")[2]


def find(name: str) -> PuzzleType | None:
    for puzzle_type in types():
        if puzzle_type.name == name:
            return puzzle_type
    return None


def named(name: str) -> PuzzleType:
    puzzle_type = find(name)
    if puzzle_type is None:
        known = ", ".join(each.name for each in types())
        sentences = [f"There is no puzzle type {name!r}. The types are {known}."]
        raise UnknownType(" ".join(sentences + [str(failure) for failure in failures()]))
    return puzzle_type


def largest_input() -> int:
    return max(kind.max_bytes for kind in types())


def parts_of(puzzle: str, answer: str, details: Mapping[str, Any]) -> tuple[str, ...]:
    """Gives a solution's answers, in the order that an answer file lists them."""
    return named(puzzle).answer_form.parts_of(answer, details)


def form_to_store(puzzle: str) -> AnswerForm | None:
    """A result of an added type says how its answers are read, since its reader may lack it."""
    return named(puzzle).answer_form if puzzle in _packages().origins else None


def with_telling_answers() -> list[PuzzleType]:
    """Lists the types whose answers can be told from prose, which those of any word cannot."""
    return [kind for kind in types() if not re.fullmatch(f"(?i:{kind.value})", "readme")]


def owners_of(name: str) -> list[PuzzleType]:
    """Lists the types whose own extension this file has."""
    return [kind for kind in types() if name.lower().endswith(kind.extensions)]


def forget_packages() -> None:
    """Makes the next use look for packages again."""
    global _loaded
    with _loading:
        _loaded = None


def _packages() -> _Packages:
    global _loaded
    with _loading:
        if _loaded is None:
            _loaded = _Packages()
            try:
                _load_into(_loaded)
            except BaseException:  # such as Ctrl-C. Half of the types must not pass for all
                _loaded = None
                raise
        return _loaded


def _load_into(packages: _Packages) -> None:
    found = find_entry_points()
    packages.failures += [each for each in found if isinstance(each, Failure)]
    entries = [each for each in found if isinstance(each, EntryPoint)]
    for entry in sorted(entries, key=lambda entry: (entry.name, entry.distribution)):
        origin = f"{entry.distribution} {entry.version}"
        loaded = _load(entry, packages.origins)
        if isinstance(loaded, PuzzleType):
            from solver.puzzles.plugins import (
                guarded,  # a cold start with no added type is spared it
            )

            packages.types.append(guarded(loaded))
            packages.origins[loaded.name] = origin
            packages.code_digests.append(entry.code_digest)
        else:
            packages.failures.append(Failure(origin, loaded))


def _load(entry: EntryPoint, taken: Mapping[str, str]) -> PuzzleType | str:
    """Gives the type, or a sentence on why it is left out."""
    try:
        loaded = entry.load()
    except (Exception, SystemExit) as error:
        message = " ".join(str(error).split())
        return f"Importing {entry.target} raised {type(error).__name__}: {message}"
    if not isinstance(loaded, PuzzleType):
        return f"{entry.target} is a {type(loaded).__name__}, and no PuzzleType."
    fault = fault_in(loaded)
    if fault:
        return fault
    if any(loaded.name == kind.name for kind in BUILT_IN):
        return f"The name {loaded.name} is that of a built-in type."
    if loaded.name in taken:
        return f"The name {loaded.name} is in use by {taken[loaded.name]}."
    return loaded
