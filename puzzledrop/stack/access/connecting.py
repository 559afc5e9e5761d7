"""Finds a stack: a deployed one by its outputs, and a `serve` by its address."""

import os
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from botocore import exceptions

from puzzledrop.errors import ResultTimeout, StackError
from puzzledrop.stack.access import local_stack
from puzzledrop.stack.access.aws_clients import clients_of, is_denied
from puzzledrop.stack.access.deadline import Deadline, TimeIsUp
from puzzledrop.stack.access.local_stack import served_at
from puzzledrop.stack.access.resources import Stack
from puzzledrop.stack.access.threads import within
from puzzledrop.store import error_code, parse_times_quickly

CONNECT_SECONDS = 60
_KNOCK_SECONDS = 3  # Windows takes two to refuse
_IS_IT_RUNNING = "Is the address right, and is `puzzledrop serve` running?"
_OUTPUTS = ("PuzzleBucketName", "ResultsBucketName", "QueueUrl", "DeadLetterQueueUrl")


class _Knock(Enum):
    ANSWERED = auto()
    SLOW = auto()  # that is left to the deadline of the call that needs the server
    REFUSED = auto()


@dataclass(frozen=True)
class Target:
    stack: str | None = None
    endpoint_url: str | None = None
    region: str | None = None
    profile: str | None = None


@contextmanager
def connect(
    target: Target, session: Any = None, deadline: Deadline | None = None, may_return: bool = True
) -> Iterator[Stack]:
    """With no stack and no address, it is the `serve` on the default port, and never AWS.

    Once found, a stack that falls silent is waited for, if it `may_return`. One in memory cannot.
    """
    with explained_errors():
        if target.stack:
            find = partial(_deployed, target.stack, target, session)
            yield within(deadline or Deadline.after(CONNECT_SECONDS), find)
        elif target.stack is not None:
            raise StackError("The stack's name is empty.")
        elif target.endpoint_url is not None:
            yield _served(target.endpoint_url, session, may_return)
        elif target.region or target.profile:
            raise StackError("A region or a profile needs a stack's name (--stack).")
        else:
            yield _served_by_default(session)


@contextmanager
def explained_errors() -> Iterator[None]:
    """Turns whatever AWS refuses into one clear line."""
    try:
        yield
    except (exceptions.BotoCoreError, exceptions.ClientError) as error:
        raise StackError(_explain(error)) from error
    except TimeIsUp:
        raise ResultTimeout("The stack did not reply in time.") from None


def _served(url: str, session: Any, may_return: bool = True) -> Stack:
    knock = _knock(url)
    stack = served_at(url, session, may_return and knock is _Knock.ANSWERED)
    stack.client("s3")  # which checks the address's form, and takes a moment
    if knock is _Knock.REFUSED:
        raise StackError(f"Nothing answers at {url}. {_IS_IT_RUNNING}")
    return stack


def _served_by_default(session: Any) -> Stack:
    url = f"http://{local_stack.DEFAULT_HOST}:{local_stack.DEFAULT_PORT}"
    if _knock(url) is _Knock.REFUSED:
        raise StackError(
            f"No `puzzledrop serve` is running at {url}. Start one, or name a deployed stack "
            "with --stack, or a `serve` at another address with --endpoint-url."
        )
    return _served(url, session)


def _knock(url: str) -> _Knock:
    try:
        address = urlsplit(url)
        if not address.hostname:
            return _Knock.REFUSED
        port = address.port or (443 if address.scheme == "https" else 80)
        socket.create_connection((address.hostname, port), _KNOCK_SECONDS).close()
    except TimeoutError:
        return _Knock.SLOW
    except (OSError, ValueError):
        return _Knock.REFUSED
    return _Knock.ANSWERED


def _deployed(name: str, target: Target, session: Any) -> Stack:
    clients = _clients_for(target, session)
    description = _describe(clients()("cloudformation"), name)
    outputs = {item["OutputKey"]: item["OutputValue"] for item in description.get("Outputs", [])}
    for output in _OUTPUTS:
        if output not in outputs:
            raise StackError(f"{name} is no finished puzzledrop stack: it lacks {output}.")
    parameters = {
        item["ParameterKey"]: item.get("ParameterValue", "")
        for item in description.get("Parameters", [])
    }
    return Stack(
        client=clients(is_patient=True),
        puzzle_bucket=outputs["PuzzleBucketName"],
        results_bucket=outputs["ResultsBucketName"],
        link_bucket=outputs["ResultsBucketName"],
        queue_url=outputs["QueueUrl"],
        dead_letter_url=outputs["DeadLetterQueueUrl"],
        function=outputs.get("FunctionName", ""),
        name=name,
        prefix=parameters.get("PuzzlePrefix", ""),
        has_own_bucket=not parameters.get("ExistingPuzzleBucket"),
        page_url=outputs.get("DropPageUrl"),
        most_solvers=int(parameters.get("MaximumConcurrency", 0)),
        deployed_at=description.get("LastUpdatedTime") or description.get("CreationTime"),
        sweep_schedule=parameters.get("SweepSchedule", ""),
        alarm_topic=outputs.get("AlarmTopicArn"),
    )


def _clients_for(target: Target, session: Any) -> Callable[..., Callable[[str], Any]]:
    import boto3  # slow to import, and `solve` needs none of it
    import botocore.session

    # The AWS CLI reads AWS_REGION, and boto3 does not.
    sessions_region = session.region_name if session else None
    region = target.region or sessions_region or os.environ.get("AWS_REGION") or None
    if not session:
        own = botocore.session.get_session()
        parse_times_quickly(own)
        session = boto3.Session(
            profile_name=target.profile, region_name=region, botocore_session=own
        )
    return partial(clients_of, session, target.endpoint_url, region_name=region)


def _describe(cloudformation: Any, name: str) -> Any:
    try:
        return cloudformation.describe_stacks(StackName=name)["Stacks"][0]
    except exceptions.ClientError as error:
        if error_code(error) != "ValidationError":
            raise
        region = cloudformation.meta.region_name
        raise StackError(f"There is no stack named {name} in {region}.") from error


def _explain(error: Exception) -> str:
    if isinstance(error, exceptions.NoCredentialsError):
        return (
            "No AWS credentials were found. Run `aws login` or `aws configure`, or pass --profile."
        )
    if isinstance(error, exceptions.NoRegionError):
        return "No AWS region is set. Pass --region, or set AWS_REGION."
    if isinstance(error, exceptions.EndpointConnectionError):
        return f"{error}. {_IS_IT_RUNNING}"
    if isinstance(error, exceptions.ClientError):
        details = error.response.get("Error", {})
        code, message = details.get("Code", ""), details.get("Message", "")
        problem = "Access was denied" if is_denied(error) else code
        return " ".join(f"{problem} in {error.operation_name}: {message}".split())
    return " ".join(str(error).split())
