"""Finds a stack: a deployed one by its outputs, and a `serve` by its address."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from botocore import exceptions

from puzzledrop.errors import StackError
from puzzledrop.local.addresses import served_at
from puzzledrop.remote.stack import Stack, clients_of

_OUTPUTS = ("PuzzleBucketName", "ResultsBucketName", "QueueUrl", "DeadLetterQueueUrl")


@dataclass(frozen=True)
class Target:
    stack: str | None = None
    endpoint_url: str | None = None
    region: str | None = None
    profile: str | None = None


@contextmanager
def connect(target: Target, session: Any = None) -> Iterator[Stack]:
    with explained():
        if target.stack:
            yield _deployed(target.stack, target, session)
        elif target.endpoint_url:
            yield served_at(target.endpoint_url, session)
        else:
            raise StackError("Name a stack with --stack, or a `serve` with --endpoint-url.")


@contextmanager
def explained() -> Iterator[None]:
    """Turns whatever AWS refuses into one clear line."""
    try:
        yield
    except (exceptions.BotoCoreError, exceptions.ClientError) as error:
        raise StackError(_explain(error)) from error


def _deployed(name: str, target: Target, session: Any) -> Stack:
    import boto3  # slow to import, and `solve` needs none of it

    # The AWS CLI reads AWS_REGION, and boto3 does not.
    region = target.region or (session and session.region_name) or os.environ.get("AWS_REGION")
    session = session or boto3.Session(profile_name=target.profile, region_name=region or None)
    settings: dict[str, Any] = {"region_name": region or None, "retries": {"mode": "standard"}}
    client = clients_of(session, target.endpoint_url, **settings)
    cloudformation = client("cloudformation")
    try:
        description = cloudformation.describe_stacks(StackName=name)["Stacks"][0]
    except exceptions.ClientError as error:
        if error.response["Error"]["Code"] != "ValidationError":
            raise
        region = cloudformation.meta.region_name
        raise StackError(f"There is no stack named {name} in {region}.") from error

    outputs = {item["OutputKey"]: item["OutputValue"] for item in description.get("Outputs", [])}
    for output in _OUTPUTS:
        if output not in outputs:
            raise StackError(f"{name} is no finished puzzledrop stack: it lacks {output}.")
    settings = {
        item["ParameterKey"]: item.get("ParameterValue", "")
        for item in description.get("Parameters", [])
    }
    puzzles, results, queue_url, dead_letter_url = (outputs[output] for output in _OUTPUTS)
    return Stack(
        *(client, puzzles, results, results, queue_url, dead_letter_url),
        function=outputs.get("FunctionName", ""),
        name=name,
        prefix=settings.get("PuzzlePrefix", ""),
        has_own_bucket=not settings.get("ExistingPuzzleBucket"),
        page_url=outputs.get("DropPageUrl"),
        most_solvers=int(settings.get("MaximumConcurrency", 0)),
        deployed_at=description.get("LastUpdatedTime") or description.get("CreationTime"),
    )


def _explain(error: Exception) -> str:
    if isinstance(error, exceptions.NoCredentialsError):
        return (
            "No AWS credentials were found. Run `aws login` or `aws configure`, or pass --profile."
        )
    if isinstance(error, exceptions.NoRegionError):
        return "No AWS region is set. Pass --region, or set AWS_REGION."
    if isinstance(error, exceptions.EndpointConnectionError):
        return f"{error}. Is the address right, and is `puzzledrop serve` running?"
    if isinstance(error, exceptions.ClientError):
        details = error.response.get("Error", {})
        code, message = details.get("Code", ""), details.get("Message", "")
        problem = "Access was denied" if code == "403" or "AccessDenied" in code else code
        return " ".join(f"{problem} in {error.operation_name}: {message}".split())
    return " ".join(str(error).split())
