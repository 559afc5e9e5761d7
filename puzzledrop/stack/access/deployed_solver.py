"""Asks a stack's function for its version and its types, as nothing else is sure to know."""

import json
import re
from dataclasses import dataclass
from functools import partial

from botocore.exceptions import BotoCoreError, ClientError

from puzzledrop.errors import CommandError, InputError
from puzzledrop.stack.access.deadline import Deadline
from puzzledrop.stack.access.resources import Stack
from puzzledrop.stack.access.threads import within
from puzzledrop.store import VERSION_REQUEST
from solver.puzzles import registry


@dataclass(frozen=True)
class DeployedSolver:
    version: str  # as its results have it
    added_types: dict[str, str]  # the package and version of each
    left_out: list[str]  # a sentence for each type that did not load

    @property
    def release(self) -> str:
        """Gives the version without the digest of the added types."""
        return self.version.partition("+")[0]


def ask_deployed_solver(stack: Stack) -> DeployedSolver | None:
    try:
        reply = stack.client("lambda").invoke(
            FunctionName=stack.function, Payload=json.dumps(VERSION_REQUEST)
        )
        answer = json.load(reply["Payload"])
    except (BotoCoreError, ClientError, ValueError):
        return None
    if not isinstance(answer, dict) or not answer.get("solver_version"):
        return None
    return DeployedSolver(
        answer["solver_version"], answer.get("added_types", {}), answer.get("left_out", [])
    )


def check_type_name(stack: Stack, puzzle: str | None, deadline: Deadline) -> None:
    """Refuses a name that no type has. If the stack may not be asked, its results will say so."""
    if puzzle is None or registry.find(puzzle):
        return
    deployed = within(deadline, partial(ask_deployed_solver, stack))
    if deployed is None and isinstance(puzzle, str) and re.fullmatch(r"(?a)\w{1,40}", puzzle):
        return
    names = [kind.name for kind in registry.BUILT_IN]
    names += deployed.added_types if deployed else registry.origins()
    if puzzle not in names:
        raise InputError(f"There is no puzzle type {puzzle!r}. The types are {', '.join(names)}.")


def require_type(stack: Stack, puzzle: str) -> None:
    """Refuses an added type that the stack is known to lack."""
    if puzzle not in registry.origins():
        return
    deployed = ask_deployed_solver(stack)
    if deployed is None or puzzle in deployed.added_types:
        return
    if stack.name:
        advice = "List its package in requirements/puzzles.txt, and deploy again."
    else:
        advice = "Install its package beside `serve`, and start that again."
    raise CommandError(f"The stack does not have the puzzle type {puzzle}. {advice}")
