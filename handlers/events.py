"""Finds the uploads in an event: S3's own, EventBridge's, or either inside SQS or SNS messages."""

from dataclasses import dataclass
from typing import Any

from puzzledrop.store import Upload, parse_message, uploads_in_event

_MAX_DELIVERIES_AFTER_404 = (
    6  # with the pauses of `retries.py`, these span the 20 minutes of a false 404
)


@dataclass(frozen=True)
class Message:
    id: str
    uploads: tuple[Upload, ...]
    error: str | None = None
    queue_arn: str = ""
    receipt: str = ""
    deliveries: int = 1  # this one included


def is_from_queue(event: dict[str, Any]) -> bool:
    return any(record.get("eventSource") == "aws:sqs" for record in event.get("Records", []))


def messages(event: dict[str, Any]) -> list[Message]:
    if is_from_queue(event):
        return [_message(record) for record in event["Records"]]
    return [Message("direct", uploads_in_event(event, can_wait=False))]


def uploads_in(batch: list[Message], except_from: str) -> list[Upload]:
    """Each once, the smallest first."""
    found = {upload for item in batch for upload in item.uploads if upload.bucket != except_from}
    return sorted(found, key=lambda upload: (upload.size_hint, upload.key))


def _message(record: dict[str, Any]) -> Message:
    deliveries = int(record.get("attributes", {}).get("ApproximateReceiveCount", 1))
    # After a 404, only a message with deliveries to spare can wait for its upload to appear.
    uploads = parse_message(record["body"], can_wait=deliveries <= _MAX_DELIVERIES_AFTER_404)
    # It fails, so that it ends where a person will see it: among the dead letters.
    error = "The message is not an S3 event." if uploads is None else None
    queue_arn = record.get("eventSourceARN", "")
    receipt = record.get("receiptHandle", "")
    return Message(record["messageId"], uploads or (), error, queue_arn, receipt, deliveries)
