"""What is in a stack's queues."""

from dataclasses import dataclass

from handlers import events
from puzzledrop.remote import diagnosis, queues
from puzzledrop.remote.diagnosis import Finding, State
from puzzledrop.remote.stack import Stack


@dataclass(frozen=True)
class Counts:
    waiting: int
    in_flight: int
    dead: int
    dead_keys: list[str]
    held: int  # dead letters that another command has taken, by a count that may lag


def count(stack: Stack, most_keys: int) -> Counts:
    waiting, in_flight = queues.depth(stack, stack.queue_url)
    visible, hidden = queues.depth(stack, stack.dead_letter_url)
    # SQS has no way to look at messages but to take them and give them back.
    seen: list[queues.Message] = []
    try:
        for messages in queues.dead_letters(stack):
            seen += messages
            if len(seen) > most_keys:
                break
    finally:
        queues.release(stack, stack.dead_letter_url, seen)
    # The count may lag either way. It is needed only for those that were not looked at.
    dead = max(visible, len(seen)) if len(seen) > most_keys else len(seen)
    keys = {key for message in seen[:most_keys] for key in _keys(message)}
    return Counts(waiting, in_flight, dead, sorted(keys), hidden)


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
