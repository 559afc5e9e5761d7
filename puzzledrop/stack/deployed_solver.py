"""Asks a stack's function for its version and its types, as nothing else is sure to know."""

import json
from dataclasses import dataclass

from botocore.exceptions import BotoCoreError, ClientError

from handlers.events import VERSION_REQUEST
from puzzledrop.stack.resources import Stack


@dataclass(frozen=True)
class DeployedSolver:
    version: str  # as its results have it
    added_types: dict[str, str]  # the package and version of each
    left_out: list[str]  # a sentence for each type that did not load

    @property
    def release(self) -> str:
        """Gives the version without the digest of the added types."""
        return self.version.partition("+")[0]


def ask(stack: Stack) -> DeployedSolver | None:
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
