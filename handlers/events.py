"""Finds the uploads in an event: S3's own, EventBridge's, or either inside SQS messages."""

import json
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote_plus


@dataclass(frozen=True, order=True)
class Upload:
    """Says only that this key changed. What it holds now is for S3 to tell."""

    bucket: str
    key: str
    size_hint: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Message:
    id: str
    uploads: list[Upload]
    error: str | None = None


def is_from_queue(event: dict[str, Any]) -> bool:
    return any(record.get("eventSource") == "aws:sqs" for record in event.get("Records", []))


def messages(event: dict[str, Any]) -> list[Message]:
    if is_from_queue(event):
        return [message(record["messageId"], record["body"]) for record in event["Records"]]
    return [Message("direct", _uploads(event))]


def message(message_id: str, body: str) -> Message:
    try:
        return Message(message_id, _uploads(json.loads(body)))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        # It fails, so that it ends where a person will see it: among the dead letters.
        return Message(message_id, [], "The message is not an S3 event.")


def _uploads(event: dict[str, Any]) -> list[Upload]:
    if "Records" in event:
        return [
            _upload(record["s3"], unquote_plus(record["s3"]["object"]["key"]))
            for record in event["Records"]
            if record["eventName"].removeprefix("s3:").startswith("ObjectCreated")
        ]
    if event.get("detail-type") == "Object Created":
        # Unlike S3, EventBridge does not encode the key.
        return [_upload(event["detail"], event["detail"]["object"]["key"])]
    if event.get("Event") == "s3:TestEvent" or event.get("source") == "aws.s3":
        return []
    raise ValueError("Expected an S3 event, an EventBridge event from S3, or a batch from SQS.")


def _upload(subject: dict[str, Any], key: str) -> Upload:
    return Upload(str(subject["bucket"]["name"]), str(key), int(subject["object"].get("size") or 0))
