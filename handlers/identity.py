"""What the function says of itself when `status` or `backfill` asks."""

from typing import Any

from solver.puzzles import registry


def describe() -> dict[str, Any]:
    reply: dict[str, Any] = {"solver_version": registry.version()}
    if registry.added():
        reply["added_types"] = registry.origins()
    if registry.failures():
        reply["left_out"] = [str(failure) for failure in registry.failures()]
    return reply
