"""Looks at a stack's dead letters, and moves them back to its queue."""

from collections.abc import Iterator
from dataclasses import dataclass

from puzzledrop.console import Console
from puzzledrop.errors import StackError
from puzzledrop.operate import queues
from puzzledrop.operate.queues import Message
from puzzledrop.stack import Deadline, Stack, unless_denied, within
from puzzledrop.store import Cause, ListedUpload, Upload, parse_message

DEAD_LETTER = "it failed every try. See `puzzledrop status`, mend the cause, and run `redrive`."

_HIDE_SECONDS = 60
_MOST_WATCHED = 1000
_SECONDS_TO_PEEK = 5  # a peek that is cut off leaves the letters hidden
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


class DeadLetterWatch:
    """Tells someone who waits which uploads the stack has given up on, if they may see that."""

    def __init__(self, stack: Stack) -> None:
        self._stack = stack
        self._may_look = True
        self._letters: list[Message] = []
        self._earlier_ids: set[str] | None = None  # of the letters that the first look found

    def among(self, uploads: list[ListedUpload], deadline: Deadline) -> frozenset[str]:
        if not uploads or not self._may_look or deadline.seconds_to_wait() < _SECONDS_TO_PEEK:
            return frozenset()
        letters = within(deadline, lambda: unless_denied(self._final_letters))
        self._may_look = letters is not None
        by_key = {upload.key: upload for upload in uploads}
        return frozenset(
            named.key
            for letter in letters or ()
            for named in parse_message(letter["Body"]) or ()
            if named.key in by_key and _is_about(by_key[named.key], named, letter)
        )

    def _final_letters(self) -> list[Message]:
        """An old letter's upload may be queued again, so it counts once the queue is empty."""
        count = queues.depth(self._stack, self._stack.dead_letter_url).total
        if min(count, _MOST_WATCHED) != min(len(self._letters), _MOST_WATCHED):
            self._letters = peek(self._stack, _MOST_WATCHED) if count else []
        if self._earlier_ids is None:
            self._earlier_ids = {letter["MessageId"] for letter in self._letters}
        if self._letters and queues.depth(self._stack, self._stack.queue_url).total:
            return [each for each in self._letters if each["MessageId"] not in self._earlier_ids]
        return self._letters


def _is_about(current: ListedUpload, named: Upload, letter: Message) -> bool:
    """A letter about an upload that has since been replaced says nothing of the new one."""
    if named.version_hint and current.source.version_id and named.cause is not Cause.REMOVED:
        return named.version_hint == current.source.version_id
    sent_at = int(letter["Attributes"]["SentTimestamp"]) / 1000
    return sent_at >= current.uploaded_at.timestamp()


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
            MessageSystemAttributeNames=["SentTimestamp"],
        )
        messages = reply.get("Messages", [])
        fresh = [message for message in messages if message["MessageId"] not in seen_ids]
        if fresh:
            empty_replies = 0
            seen_ids.update(message["MessageId"] for message in fresh)
            yield fresh
        else:
            empty_replies += 1
