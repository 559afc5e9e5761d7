"""SQS's batch calls. Each can fail for single entries and still answer 200."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from puzzledrop.stack import Stack
from puzzledrop.store import SQS_BATCH, Sent, send_messages

if TYPE_CHECKING:
    from types_boto3_sqs.type_defs import MessageTypeDef

Message: TypeAlias = "MessageTypeDef"

BATCH = SQS_BATCH


@dataclass(frozen=True)
class Depth:
    """About how many messages a queue has. SQS's counts can lag by a minute."""

    waiting: int
    in_flight: int

    @property
    def total(self) -> int:
        return self.waiting + self.in_flight


def depth(stack: Stack, url: str) -> Depth:
    counts = stack.sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]
    delayed = int(counts.get("ApproximateNumberOfMessagesDelayed", 0))
    return Depth(
        waiting=int(counts["ApproximateNumberOfMessages"]) + delayed,
        in_flight=int(counts["ApproximateNumberOfMessagesNotVisible"]),
    )


def triggers(stack: Stack) -> list[dict[str, Any]]:
    """Lists the event source mappings from the queue to the solver."""
    paginator = stack.client("lambda").get_paginator("list_event_source_mappings")
    mappings = paginator.paginate(FunctionName=stack.function).search("EventSourceMappings")
    return [mapping for mapping in mappings if stack.is_its_queue(mapping["EventSourceArn"])]


def is_on(trigger: dict[str, Any]) -> bool:
    return trigger["State"] in ("Enabled", "Updating")


def send(stack: Stack, bodies: Sequence[str]) -> Sent:
    return send_messages(stack.sqs, stack.queue_url, bodies)


def delete(stack: Stack, url: str, messages: Sequence[Message]) -> None:
    """A message that stays is delivered again, and a duplicate changes nothing."""
    if messages:
        stack.sqs.delete_message_batch(
            QueueUrl=url,
            Entries=[
                {"Id": str(index), "ReceiptHandle": message["ReceiptHandle"]}
                for index, message in enumerate(messages)
            ],
        )


def release(stack: Stack, url: str, messages: Sequence[Message], seconds: int = 0) -> None:
    for start in range(0, len(messages), BATCH):
        stack.sqs.change_message_visibility_batch(
            QueueUrl=url,
            Entries=[
                {"Id": str(i), "ReceiptHandle": item["ReceiptHandle"], "VisibilityTimeout": seconds}
                for i, item in enumerate(messages[start : start + BATCH])
            ],
        )
