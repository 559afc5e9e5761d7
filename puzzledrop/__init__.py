"""The Python client, and every feature beyond the pipeline. Each has a folder of its own."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any


def _check_that_it_is_ours(package: str) -> None:
    """Python looks beside a script first, so a user's own `solver.py` would hide our package."""
    spec = find_spec(package)
    if not spec or not spec.origin:
        return
    found = Path(spec.origin).resolve()
    if found.parent != Path(__file__).resolve().parents[1] / package:
        theirs = found.parent if found.name == "__init__.py" else found
        raise ImportError(f"{theirs} hides puzzledrop's own package `{package}`. Rename it.")


_check_that_it_is_ours("solver")

from puzzledrop.errors import InputError, PuzzledropError, ResultTimeout, StackError  # noqa: E402
from solver.results import Archive, Rejected, Solved  # noqa: E402

__all__ = [
    "Archive",
    "Client",
    "InputError",
    "PuzzledropError",
    "Rejected",
    "ResultTimeout",
    "Solved",
    "StackError",
]

if TYPE_CHECKING:
    from puzzledrop.client import Client
else:

    def __getattr__(name: str) -> Any:
        """Loads the client on first use, since the page's bundle has this file and no client."""
        if name != "Client":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from puzzledrop.client import Client

        return Client
