"""The queue's messages: the uploads that S3's or EventBridge's event names, and how to send one."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import TYPE_CHECKING, Any
from urllib.parse import quote_plus, unquote_plus

# `status` and `backfill` invoke the function with this, to learn the solver's version.
VERSION_REQUEST = {"Records": [], "puzzledrop": "version"}

# S3 may answer 404 for a new object for 15 minutes after versioning is turned on.
_404_MAY_BE_FALSE_FOR = timedelta(minutes=20)

if TYPE_CHECKING:
    from types_boto3_sqs import SQSClient

SQS_BATCH = 10
_SEND_TRIES = 3
_NO_EVENT = "Expected an S3 event or an EventBridge event from S3, by itself or from SQS or SNS."


class Cause(StrEnum):
    CREATED = "created"
    OUTDATED = "outdated"  # it has a result already: after a restore, or by a comparison
    REMOVED = "removed"  # a version was deleted, so an older one may be current again
    FORCED = "forced"  # it is to be solved and written again, even if its result is current


NOTIFICATIONS = ("s3:ObjectCreated:*", "s3:ObjectRemoved:Delete", "s3:ObjectRestore:Completed")
_CAUSES = {
    "ObjectCreated": Cause.CREATED,
    "ObjectRemoved:Delete": Cause.REMOVED,
    "ObjectRestore:Completed": Cause.OUTDATED,
    "Object Created": Cause.CREATED,
    "Object Deleted": Cause.REMOVED,
    "Object Restore Completed": Cause.OUTDATED,
}


@dataclass(frozen=True)
class Upload:
    """Says only that this key changed. What it holds now is for S3 to tell."""

    bucket: str
    key: str
    size_hint: int = field(default=0, compare=False)
    cause: Cause = Cause.CREATED
    may_yet_appear: bool = False  # a 404 is worth another delivery
    version_hint: str | None = field(default=None, compare=False)  # only for the log


def parse_message(body: str, can_wait: bool = False) -> tuple[Upload, ...] | None:
    """The uploads in a message's body, or None if that is no S3 event."""
    try:
        return uploads_in_event(json.loads(body), can_wait)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def message_for(upload: Upload) -> str:
    """A message for this upload, in the shape of S3's own."""
    key = quote_plus(upload.key, safe="/")
    subject = {
        "bucket": {"name": upload.bucket},
        "object": {"key": key, "size": upload.size_hint, "versionId": upload.version_hint},
    }
    record = {"eventSource": "aws:s3", "eventName": "ObjectCreated:Put", "s3": subject}
    return json.dumps({"Records": [record | {"puzzledropCause": upload.cause}]})


def uploads_in_event(event: dict[str, Any], can_wait: bool) -> tuple[Upload, ...]:
    if event.get("Type") == "Notification":  # SNS's envelope
        return uploads_in_event(json.loads(event["Message"]), can_wait)
    if "Records" in event:
        records = event["Records"]
        return tuple(upload for record in records for upload in _uploads_in(record, can_wait))
    cause = _CAUSES.get(event.get("detail-type", ""))
    if cause and event["detail"].get("deletion-type") != "Delete Marker Created":
        # Unlike S3, EventBridge does not encode the key.
        return (_upload(event["detail"], str, cause, can_wait and _is_new(event, "time")),)
    if event.get("Event") == "s3:TestEvent" or event.get("source") == "aws.s3":
        return ()
    raise ValueError(_NO_EVENT)


def _uploads_in(record: dict[str, Any], can_wait: bool) -> tuple[Upload, ...]:
    if "Sns" in record:  # a topic has invoked the function
        return uploads_in_event(json.loads(record["Sns"]["Message"]), can_wait)
    if "eventName" not in record:
        raise ValueError(_NO_EVENT)
    cause = _cause(record)
    if not cause:
        return ()
    is_new = can_wait and _is_new(record, "eventTime")
    return (_upload(record["s3"], unquote_plus, cause, is_new),)


def _upload(
    subject: dict[str, Any], decode: Callable[[str], str], cause: Cause, can_wait: bool
) -> Upload:
    fields = subject["object"]
    return Upload(
        bucket=str(subject["bucket"]["name"]),
        key=decode(fields["key"]),
        size_hint=int(fields.get("size") or 0),
        cause=cause,
        may_yet_appear=can_wait and cause is Cause.CREATED,
        version_hint=fields.get("versionId") or fields.get("version-id"),
    )


def _cause(record: dict[str, Any]) -> Cause | None:
    if "puzzledropCause" in record:
        return Cause(record["puzzledropCause"])
    name = record["eventName"].removeprefix("s3:")
    return _CAUSES.get(name) or _CAUSES.get(name.partition(":")[0])


def _is_new(event: dict[str, Any], time_field: str) -> bool:
    try:
        age = datetime.now(UTC) - datetime.fromisoformat(event[time_field])
    except (KeyError, ValueError, TypeError):
        return True
    return age < _404_MAY_BE_FALSE_FOR


@dataclass(frozen=True)
class Sent:
    message_ids: frozenset[str]
    refused: dict[int, str]  # why, by the message's index


def send_messages(sqs: "SQSClient", queue_url: str, bodies: Sequence[str]) -> Sent:
    """Queues up to ten messages. SQS can refuse single entries and still answer 200."""
    unsent = dict.fromkeys(range(len(bodies)), "")
    message_ids: set[str] = set()
    for _ in range(_SEND_TRIES):
        if not unsent:
            break
        reply = sqs.send_message_batch(
            QueueUrl=queue_url,
            Entries=[{"Id": str(index), "MessageBody": bodies[index]} for index in unsent],
        )
        message_ids.update(entry["MessageId"] for entry in reply.get("Successful", []))
        unsent = {
            int(entry["Id"]): entry.get("Message") or entry["Code"]
            for entry in reply.get("Failed", [])
        }
    return Sent(frozenset(message_ids), unsent)
