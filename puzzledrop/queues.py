"""SQS's batch calls. Each can fail for single entries and still answer 200."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

from puzzledrop.stack import Stack

if TYPE_CHECKING:
    from types_boto3_sqs.type_defs import MessageTypeDef

Message: TypeAlias = "MessageTypeDef"

BATCH = 10
_SEND_TRIES = 3


def depth(stack: Stack, url: str) -> tuple[int, int]:
    """About how many messages are waiting, and how many are in flight."""
    counts = stack.sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]
    return (
        int(counts["ApproximateNumberOfMessages"]),
        int(counts["ApproximateNumberOfMessagesNotVisible"]),
    )


def receive(stack: Stack, url: str, hide_seconds: int) -> list[Message]:
    # Without a wait, SQS asks only some of its servers and may find none.
    return stack.sqs.receive_message(
        QueueUrl=url, MaxNumberOfMessages=BATCH, VisibilityTimeout=hide_seconds, WaitTimeSeconds=2
    ).get("Messages", [])


def send(stack: Stack, bodies: Sequence[str]) -> dict[int, str]:
    """Queue up to ten messages. Returns why, by its index, for each that was not taken."""
    unsent = dict.fromkeys(range(len(bodies)), "")
    for _ in range(_SEND_TRIES):
        if not unsent:
            break
        reply = stack.sqs.send_message_batch(
            QueueUrl=stack.queue_url,
            Entries=[{"Id": str(index), "MessageBody": bodies[index]} for index in unsent],
        )
        unsent = {
            int(entry["Id"]): entry.get("Message") or entry["Code"]
            for entry in reply.get("Failed", [])
        }
    return unsent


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


def give_back(stack: Stack, url: str, messages: Sequence[Message], seconds: int = 0) -> None:
    for start in range(0, len(messages), BATCH):
        stack.sqs.change_message_visibility_batch(
            QueueUrl=url,
            Entries=[
                {"Id": str(i), "ReceiptHandle": item["ReceiptHandle"], "VisibilityTimeout": seconds}
                for i, item in enumerate(messages[start : start + BATCH])
            ],
        )
