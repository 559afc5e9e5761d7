"""What is in a stack's queues."""

from collections.abc import Iterator
from dataclasses import dataclass

from handlers import events
from puzzledrop.errors import StackError
from puzzledrop.operate import diagnosis
from puzzledrop.operate.diagnosis import Finding, State
from puzzledrop.stack import queues
from puzzledrop.stack.queues import Message
from puzzledrop.stack.resources import Stack

_HIDE_SECONDS = 60
_EMPTY_REPLIES_TO_BELIEVE = 3


@dataclass(frozen=True)
class Counts:
    waiting: int
    in_flight: int
    dead: int
    dead_keys: list[str]
    held: int  # dead letters that another command has taken, by a count that may lag


def count(stack: Stack, most_keys: int) -> Counts:
    uploads = queues.depth(stack, stack.queue_url)
    letters = queues.depth(stack, stack.dead_letter_url)
    # SQS has no way to look at messages but to take them and give them back.
    seen: list[queues.Message] = []
    try:
        for messages in _take(stack):
            seen += messages
            if len(seen) > most_keys:
                break
    finally:
        queues.release(stack, stack.dead_letter_url, seen)
    # The count may lag either way. It is needed only for those that were not looked at.
    dead = max(letters.waiting, len(seen)) if len(seen) > most_keys else len(seen)
    keys = {key for message in seen[:most_keys] for key in _keys(message)}
    return Counts(uploads.waiting, uploads.in_flight, dead, sorted(keys), letters.in_flight)


def _keys(message: queues.Message) -> list[str]:
    keys = [upload.key for upload in events.parse(message["Body"]) or ()]
    return keys or [f"(message {message['MessageId']}, with no key)"]


def finding(counts: Counts | None) -> Finding:
    if not counts:
        return diagnosis.unknown("dead_letters", "the queues hold messages", "the queues")
    if counts.held and not counts.dead:
        sentence = f"Up to {counts.held} dead letters may be held by a command. Ask in a minute."
        return Finding("dead_letters", State.UNKNOWN, sentence)
    if not counts.dead:
        return Finding("dead_letters", State.OK, "There are no dead letters.")
    advice = "Find their keys in the function's log, fix the cause, and run `puzzledrop redrive`."
    return Finding("dead_letters", State.ATTENTION, f"There are dead letters. {advice}")


def _take(stack: Stack) -> Iterator[list[Message]]:
    """Takes each dead letter once, for a minute. Even a long poll can miss some, so it asks on."""
    seen: set[str] = set()
    empty_replies = 0
    while empty_replies < _EMPTY_REPLIES_TO_BELIEVE:
        messages = stack.sqs.receive_message(
            QueueUrl=stack.dead_letter_url,
            MaxNumberOfMessages=queues.BATCH,
            VisibilityTimeout=_HIDE_SECONDS,
            WaitTimeSeconds=1,
        ).get("Messages", [])
        fresh = [message for message in messages if message["MessageId"] not in seen]
        seen.update(message["MessageId"] for message in fresh)
        empty_replies = 0 if fresh else empty_replies + 1
        if fresh:
            yield fresh


def redrive(stack: Stack) -> Iterator[Message]:
    """Moves the dead letters back. Each is deleted only once it is sent, so none can be lost."""
    # A message keeps its id when it dies, and one that dies again must not go round for ever.
    sent_ids: set[str] = set()
    held: dict[str, Message] = {}
    try:
        for messages in _take(stack):
            held |= {message["MessageId"]: message for message in messages}
            fresh = [message for message in messages if message["MessageId"] not in sent_ids]
            sent = queues.send(stack, [message["Body"] for message in fresh])
            sent_ids |= sent.message_ids
            moved = [message for index, message in enumerate(fresh) if index not in sent.refused]
            queues.delete(stack, stack.dead_letter_url, moved)
            yield from (held.pop(message["MessageId"]) for message in moved)
            for reason in sent.refused.values():
                raise StackError(
                    f"The queue refused a message, which stays a dead letter: {reason}"
                )
    finally:
        queues.release(stack, stack.dead_letter_url, list(held.values()))
