"""SQS's batch calls. Each can fail for single entries and still answer 200."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from puzzledrop.errors import StackError
from puzzledrop.remote.stack import Stack

if TYPE_CHECKING:
    from types_boto3_sqs.type_defs import MessageTypeDef

Message: TypeAlias = "MessageTypeDef"

BATCH = 10
_SEND_TRIES = 3
_HIDE_SECONDS = 60
_EMPTY_REPLIES_TO_BELIEVE = 3


@dataclass(frozen=True)
class Sent:
    message_ids: frozenset[str]
    refused: dict[int, str]  # why, by the message's index


def depth(stack: Stack, url: str) -> tuple[int, int]:
    """About how many messages are waiting and in flight. SQS's counts can lag by a minute."""
    counts = stack.sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]
    return (
        int(counts["ApproximateNumberOfMessages"]),
        int(counts["ApproximateNumberOfMessagesNotVisible"]),
    )


def dead_letters(stack: Stack) -> Iterator[list[Message]]:
    """Takes each dead letter once, for a minute. Even a long poll can miss some, so it asks on."""
    seen: set[str] = set()
    empty_replies = 0
    while empty_replies < _EMPTY_REPLIES_TO_BELIEVE:
        messages = stack.sqs.receive_message(
            QueueUrl=stack.dead_letter_url,
            MaxNumberOfMessages=BATCH,
            VisibilityTimeout=_HIDE_SECONDS,
            WaitTimeSeconds=1,
        ).get("Messages", [])
        fresh = [message for message in messages if message["MessageId"] not in seen]
        seen.update(message["MessageId"] for message in fresh)
        empty_replies = 0 if fresh else empty_replies + 1
        if fresh:
            yield fresh


def send(stack: Stack, bodies: Sequence[str]) -> Sent:
    """Queues up to ten messages."""
    unsent = dict.fromkeys(range(len(bodies)), "")
    message_ids: set[str] = set()
    for _ in range(_SEND_TRIES):
        if not unsent:
            break
        reply = stack.sqs.send_message_batch(
            QueueUrl=stack.queue_url,
            Entries=[{"Id": str(index), "MessageBody": bodies[index]} for index in unsent],
        )
        message_ids.update(entry["MessageId"] for entry in reply.get("Successful", []))
        unsent = {
            int(entry["Id"]): entry.get("Message") or entry["Code"]
            for entry in reply.get("Failed", [])
        }
    return Sent(frozenset(message_ids), unsent)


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


def redrive(stack: Stack) -> Iterator[Message]:
    """Moves the dead letters back. Each is deleted only once it is sent, so none can be lost."""
    # A message keeps its id when it dies, and one that dies again must not go round for ever.
    sent_ids: set[str] = set()
    held: dict[str, Message] = {}
    try:
        for messages in dead_letters(stack):
            held |= {message["MessageId"]: message for message in messages}
            fresh = [message for message in messages if message["MessageId"] not in sent_ids]
            sent = send(stack, [message["Body"] for message in fresh])
            sent_ids |= sent.message_ids
            moved = [message for index, message in enumerate(fresh) if index not in sent.refused]
            delete(stack, stack.dead_letter_url, moved)
            yield from (held.pop(message["MessageId"]) for message in moved)
            for reason in sent.refused.values():
                raise StackError(
                    f"The queue refused a message, which stays a dead letter: {reason}"
                )
    finally:
        release(stack, stack.dead_letter_url, list(held.values()))
