"""Finds a stack's buckets and queues: a deployed one's by its outputs, a local one's by name."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import botocore.session
from botocore import exceptions
from botocore.config import Config

from puzzledrop.errors import CommandError

if TYPE_CHECKING:
    from types_boto3_s3 import S3Client
    from types_boto3_sqs import SQSClient

THREADS = 8
LOCAL_REGION = "us-east-1"
LOCAL_SECRET = "local"
# By the template's logical ids, in the order of Stack's fields.
LOCAL_NAMES = {
    "PuzzleBucket": "puzzles",
    "ResultsBucket": "results",
    "UploadQueue": "uploads",
    "DeadLetterQueue": "dead-letters",
}
_OUTPUTS = ("PuzzleBucketName", "ResultsBucketName", "QueueUrl", "DeadLetterQueueUrl")


@dataclass(frozen=True)
class Stack:
    s3: "S3Client"
    sqs: "SQSClient"
    puzzle_bucket: str
    results_bucket: str
    queue_url: str
    dead_letter_url: str


@dataclass(frozen=True)
class Target:
    """Which stack the user asked for."""

    stack: str | None = None
    endpoint_url: str | None = None
    region: str | None = None
    profile: str | None = None


@contextmanager
def connect(target: Target) -> Iterator[Stack]:
    """The stack, with whatever AWS refuses turned into one clear line."""
    try:
        if target.stack:
            yield _deployed(target.stack, target)
        elif target.endpoint_url:
            yield served_at(target.endpoint_url)
        else:
            raise CommandError("Name a stack with --stack, or a `serve` with --endpoint-url.")
    except (exceptions.BotoCoreError, exceptions.ClientError) as error:
        raise CommandError(_explain(error)) from error


def served_at(endpoint_url: str) -> Stack:
    s3, sqs = local_client("s3", endpoint_url), local_client("sqs", endpoint_url)
    puzzles, results, *queues = LOCAL_NAMES.values()
    queue_url, dead_letter_url = (sqs.get_queue_url(QueueName=name)["QueueUrl"] for name in queues)
    return Stack(s3, sqs, puzzles, results, queue_url, dead_letter_url)


def local_client(service: str, endpoint_url: str, read_timeout: int = 60) -> Any:
    """A client with dummy keys, which no profile, proxy or setting can send elsewhere."""
    config = Config(
        region_name=LOCAL_REGION,
        proxies={},
        use_fips_endpoint=False,
        use_dualstack_endpoint=False,
        read_timeout=read_timeout,
        retries={"mode": "standard", "total_max_attempts": 2},
    )
    return _client(_local_session(), service, endpoint_url, config)


@cache
def _local_session() -> botocore.session.Session:
    """Shared, as each session parses the service models anew."""
    session = botocore.session.Session(
        {
            "profile": (None, None, None, None),
            "config_file": (None, None, os.devnull, None),
            "credentials_file": (None, None, os.devnull, None),
            "defaults_mode": (None, None, "legacy", None),  # "auto" asks the EC2 metadata service
        }
    )
    session.set_credentials(LOCAL_SECRET, LOCAL_SECRET)
    return session


def _deployed(name: str, target: Target) -> Stack:
    session = botocore.session.Session(profile=target.profile)
    config = Config(region_name=target.region, retries={"mode": "standard"})
    cloudformation, s3, sqs = (
        _client(session, service, target.endpoint_url, config)
        for service in ("cloudformation", "s3", "sqs")
    )
    try:
        description = cloudformation.describe_stacks(StackName=name)["Stacks"][0]
    except exceptions.ClientError as error:
        if error.response["Error"]["Code"] != "ValidationError":
            raise
        region = cloudformation.meta.region_name
        raise CommandError(f"There is no stack named {name} in {region}.") from error

    outputs = {item["OutputKey"]: item["OutputValue"] for item in description.get("Outputs", [])}
    for output in _OUTPUTS:
        if output not in outputs:
            raise CommandError(f"{name} is no finished puzzledrop stack: it lacks {output}.")
    return Stack(s3, sqs, *(outputs[output] for output in _OUTPUTS))


def _client(
    session: botocore.session.Session, service: str, endpoint_url: str | None, config: Config
) -> Any:
    try:
        return session.create_client(service, endpoint_url=endpoint_url, config=config)
    except ValueError as error:
        raise CommandError(f"{error}. It should look like http://127.0.0.1:4566.") from error


def _explain(error: Exception) -> str:
    if isinstance(error, exceptions.NoCredentialsError):
        return "No AWS credentials were found. Run `aws configure`, or pass --profile."
    if isinstance(error, exceptions.NoRegionError):
        return "No AWS region is set. Pass --region, or run `aws configure`."
    if isinstance(error, exceptions.EndpointConnectionError):
        return f"{error}. Is the address right, and is `puzzledrop serve` running?"
    if isinstance(error, exceptions.ClientError):
        details = error.response.get("Error", {})
        code, message = details.get("Code", ""), details.get("Message", "")
        problem = "Access was denied" if code == "403" or "AccessDenied" in code else code
        return " ".join(f"{problem} in {error.operation_name}: {message}".split())
    return " ".join(str(error).split())
