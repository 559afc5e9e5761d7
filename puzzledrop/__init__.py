"""The Python client, and every feature beyond the pipeline. Each has a folder of its own."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any


def _check_that_solver_is_ours() -> None:
    """Python looks beside a script first, so a user's own `solver.py` would hide our package."""
    spec = find_spec("solver")
    if not spec or not spec.origin:
        return
    found = Path(spec.origin).resolve()
    if found.parent != Path(__file__).resolve().parents[1] / "solver":
        theirs = found.parent if found.name == "__init__.py" else found
        raise ImportError(f"{theirs} hides puzzledrop's own package `solver`. Rename it.")


_check_that_solver_is_ours()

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
        """Loads the client on first use, since a bundle has this file and no client."""
        if name != "Client":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from puzzledrop.client import Client

        return Client
