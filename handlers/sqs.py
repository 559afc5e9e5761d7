"""Sends a batch of messages. SQS can refuse single entries and still answer 200."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from types_boto3_sqs import SQSClient

BATCH = 10
_SEND_TRIES = 3


@dataclass(frozen=True)
class Sent:
    message_ids: frozenset[str]
    refused: dict[int, str]  # why, by the message's index


def send(sqs: "SQSClient", queue_url: str, bodies: Sequence[str]) -> Sent:
    """Queues up to ten messages."""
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
