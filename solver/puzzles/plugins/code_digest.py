"""A digest of an installed type's code, so that any edit makes its stored results out of date.

It covers the type's own package, and whatever that imports from outside Python's own folders.
"""

import ast
import hashlib
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from importlib.metadata import Distribution
from importlib.util import find_spec
from pathlib import Path

_NEVER_THE_AUTHORS = {"solver", "puzzledrop", *sys.stdlib_module_names}
_FOLDERS_OF_LIBRARIES = {"site-packages", "dist-packages"}


def digest_of_code(package: Distribution, modules: Iterable[str]) -> str:
    own = {module.partition(".")[0] for module in modules}
    own |= {file.parts[0].removesuffix(".py") for file in package.files or ()}
    digests: dict[str, list[bytes]] = {}
    names = list(own)
    while names:
        name = names.pop()
        if name in digests or name in _NEVER_THE_AUTHORS or not name.isidentifier():
            continue
        digests[name] = []
        for file in _files_of(name, is_own=name in own):
            content = file.read_bytes()
            digests[name].append(hashlib.sha256(content).digest())
            if file.suffix == ".py":
                names += _imported_by(content)
    return hashlib.sha256(repr(sorted(digests.items())).encode()).hexdigest()


def _files_of(name: str, is_own: bool) -> Iterator[Path]:
    """Finds a top-level module's files, and imports nothing."""
    try:
        spec = find_spec(name)
    except (ImportError, ValueError):
        return
    places = (spec.submodule_search_locations or [spec.origin or ""]) if spec else []
    for place in map(Path, filter(None, places)):
        if not is_own and _FOLDERS_OF_LIBRARIES.intersection(place.parts):
            continue
        if place.is_dir():
            files = (file for file in sorted(place.rglob("*")) if file.is_file())
            yield from (file for file in files if _is_code_or_data(file.relative_to(place)))
        else:  # a module in a zip counts by the whole zip
            yield from (each for each in (place, *place.parents) if each.is_file())


def _is_code_or_data(file: Path) -> bool:
    return not any(part == "__pycache__" or part.startswith(".") for part in file.parts)


@lru_cache(maxsize=1024)  # a local stack looks for edits before each invocation
def _imported_by(source: bytes) -> tuple[str, ...]:
    modules = []
    with suppress(SyntaxError, ValueError):  # the import will say what is wrong
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                modules += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                modules.append(node.module)
    return tuple(module.partition(".")[0] for module in modules)
