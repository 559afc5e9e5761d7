"""S3 Batch Operations invokes the function for each key of a job, and reports the replies."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote_plus

from botocore.exceptions import ClientError

from handlers.events import Message
from handlers.outcome import Outcome, Status
from puzzledrop.store import Cause, Upload, error_code

_FINAL = {"AccessDenied", "403", "NoSuchBucket"}  # no retry within the job would help
_LONGEST_RESULT = 200


def is_its_event(event: dict[str, Any]) -> bool:
    return "invocationSchemaVersion" in event


def messages(event: dict[str, Any]) -> list[Message]:
    """A task's version id is ignored: as always, the key's current upload gets the result."""
    return [Message(task["taskId"], (_upload(task),)) for task in event["tasks"]]


def reply(event: dict[str, Any], outcomes: Mapping[Upload, Outcome]) -> dict[str, Any]:
    results = []
    for task in event["tasks"]:
        code, text = _result(outcomes.get(_upload(task)))
        results.append(
            {"taskId": task["taskId"], "resultCode": code, "resultString": text[:_LONGEST_RESULT]}
        )
    echoed = {name: event[name] for name in ("invocationSchemaVersion", "invocationId")}
    return echoed | {"treatMissingKeysAs": "PermanentFailure", "results": results}


def _upload(task: dict[str, Any]) -> Upload:
    bucket = task.get("s3Bucket") or task["s3BucketArn"]  # schema 2.0, or 1.0
    return Upload(
        bucket=bucket.rpartition(":")[2],
        key=unquote_plus(task["s3Key"]),
        cause=Cause.OUTDATED,
        version_hint=task.get("s3VersionId"),
    )


def _result(outcome: Outcome | None) -> tuple[str, str]:
    if not outcome:
        return "PermanentFailure", "The key is in the results bucket."
    if error := outcome.error:
        is_final = isinstance(error, ClientError) and error_code(error) in _FINAL
        return "PermanentFailure" if is_final else "TemporaryFailure", f"failed: {error}"
    if outcome.status is Status.CLASH:
        return "PermanentFailure", "clash: another object lies at the result's key."
    # A rejected puzzle has its result too. Many failures would stop the whole job.
    return "Succeeded", ": ".join(filter(None, (outcome.status, outcome.gist)))
