"""Looks at a stack's dead letters, and moves them back to its queue."""

from collections.abc import Iterator
from dataclasses import dataclass

from puzzledrop.console import Console
from puzzledrop.errors import StackError
from puzzledrop.operate import queues
from puzzledrop.operate.queues import Message
from puzzledrop.stack import Stack
from puzzledrop.store import parse_message

_HIDE_SECONDS = 60
_EMPTY_REPLIES_TO_BELIEVE = 3


@dataclass(frozen=True)
class Redriven:
    moved: int
    held: int  # dead letters that another command has taken, by a count that may lag


def peek(stack: Stack, most: int) -> list[Message]:
    """Gives the dead letters, and leaves them in place. It stops once it has more than `most`."""
    # SQS has no way to look at messages but to take them and give them back.
    seen: list[Message] = []
    try:
        for messages in _take(stack):
            seen += messages
            if len(seen) > most:
                break
    finally:
        queues.release(stack, stack.dead_letter_url, seen)
    return seen


def keys_in(messages: list[Message]) -> list[str]:
    """Lists the keys that the messages are about. A message with no key is listed by its id."""
    keys = set()
    for message in messages:
        uploads = parse_message(message["Body"])
        if uploads:
            keys.update({upload.key for upload in uploads})
        else:
            keys.add(f"(message {message['MessageId']}, with no key)")
    return sorted(keys)


def redrive_dead_letters(stack: Stack, console: Console) -> Redriven:
    """Moves the dead letters back. Each is deleted only once it is sent, so none can be lost."""
    held = queues.depth(stack, stack.dead_letter_url).in_flight
    moved = sum(1 for _ in console.progress("Moving", _move_back(stack)))
    return Redriven(moved=moved, held=held)


def _move_back(stack: Stack) -> Iterator[Message]:
    """Yields each message once it has been moved, and releases the others at the end."""
    # A message keeps its id when it dies, and one that dies again must not go round for ever.
    sent_ids: set[str] = set()
    unmoved: dict[str, Message] = {}
    try:
        for messages in _take(stack):
            for message in messages:
                unmoved[message["MessageId"]] = message

            to_send = [message for message in messages if message["MessageId"] not in sent_ids]
            sent = queues.send(stack, [message["Body"] for message in to_send])
            sent_ids |= sent.message_ids

            moved = [message for index, message in enumerate(to_send) if index not in sent.refused]
            queues.delete(stack, stack.dead_letter_url, moved)
            for message in moved:
                del unmoved[message["MessageId"]]
                yield message

            if sent.refused:
                reason = next(iter(sent.refused.values()))
                raise StackError(
                    f"The queue refused a message, which stays a dead letter: {reason}"
                )
    finally:
        queues.release(stack, stack.dead_letter_url, list(unmoved.values()))


def _take(stack: Stack) -> Iterator[list[Message]]:
    """Takes each dead letter once, for a minute. Even a long poll can miss some, so it asks on."""
    seen_ids: set[str] = set()
    empty_replies = 0
    while empty_replies < _EMPTY_REPLIES_TO_BELIEVE:
        reply = stack.sqs.receive_message(
            QueueUrl=stack.dead_letter_url,
            MaxNumberOfMessages=queues.BATCH,
            VisibilityTimeout=_HIDE_SECONDS,
            WaitTimeSeconds=1,
        )
        messages = reply.get("Messages", [])
        fresh = [message for message in messages if message["MessageId"] not in seen_ids]
        if fresh:
            empty_replies = 0
            seen_ids.update(message["MessageId"] for message in fresh)
            yield fresh
        else:
            empty_replies += 1
