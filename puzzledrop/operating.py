"""`status`, `backfill` and `redrive`."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from urllib.parse import quote_plus

from handlers import events
from handlers.events import Upload
from handlers.store import Store
from puzzledrop import queues
from puzzledrop.errors import CommandError
from puzzledrop.stack import THREADS, Stack

_HIDE_SECONDS = 60


@dataclass(frozen=True)
class Status:
    waiting: int
    in_flight: int
    dead: int
    dead_keys: list[str]


def status(stack: Stack, most_keys: int) -> Status:
    waiting, in_flight = queues.depth(stack, stack.queue_url)
    dead = sum(queues.depth(stack, stack.dead_letter_url))
    # SQS has no way to look at messages but to take them and give them back.
    seen: dict[str, queues.Message] = {}
    try:
        while len(seen) < min(dead, most_keys):
            messages = queues.receive(stack, stack.dead_letter_url, _HIDE_SECONDS)
            before = len(seen)
            seen |= {message["MessageId"]: message for message in messages}
            if len(seen) == before:
                break
    finally:
        queues.give_back(stack, stack.dead_letter_url, list(seen.values()))
    keys = {key for message in list(seen.values())[:most_keys] for key in _keys(message)}
    return Status(waiting, in_flight, dead, sorted(keys))


def _keys(message: queues.Message) -> list[str]:
    uploads = events.message(message["MessageId"], message["Body"]).uploads
    return [upload.key for upload in uploads] or [f"(message {message['MessageId']}, with no key)"]


def redrive(stack: Stack) -> Iterator[int]:
    """Moves the dead letters back, and yields how many as it goes.

    Each is deleted only after it was sent, so an interruption can at most make a duplicate.
    """
    # A message that dies again meanwhile must not keep this going for ever.
    left, _ = queues.depth(stack, stack.dead_letter_url)
    while messages := queues.receive(stack, stack.dead_letter_url, _HIDE_SECONDS):
        unmoved = messages
        try:
            refused = queues.send(stack, [message["Body"] for message in messages])
            sent = [message for index, message in enumerate(messages) if index not in refused]
            queues.delete(stack, stack.dead_letter_url, sent)
            unmoved = [messages[index] for index in refused]
        finally:
            queues.give_back(stack, stack.dead_letter_url, unmoved)
        yield len(sent)
        if refused:
            reason = next(iter(refused.values()))
            raise CommandError(f"The queue refused a message, which stays a dead letter: {reason}")
        left -= len(sent)
        if left <= 0:
            return


def outdated_uploads(stack: Stack, prefix: str) -> Iterator[tuple[int, list[Upload]]]:
    """Page by page: how many uploads were checked, and those with a missing or old result."""
    store = Store(stack.s3, stack.results_bucket)

    def is_current(key: str, version_id: str) -> bool:
        stored = store.stored_result(key)
        return stored is not None and stored.is_for(version_id)

    paginator = stack.s3.get_paginator("list_object_versions")
    with ThreadPoolExecutor(THREADS) as pool:
        for page in paginator.paginate(Bucket=stack.puzzle_bucket, Prefix=prefix):
            versions = [
                version
                for version in page.get("Versions", [])
                if version["IsLatest"] and (version["Size"] or not version["Key"].endswith("/"))
            ]
            current = pool.map(lambda item: is_current(item["Key"], item["VersionId"]), versions)
            outdated = [
                Upload(stack.puzzle_bucket, version["Key"], version["Size"])
                for version, fine in zip(versions, current, strict=True)
                if not fine
            ]
            yield len(versions), outdated


def enqueue(stack: Stack, uploads: list[Upload]) -> dict[str, str]:
    """Returns why, by its key, for each upload that the queue did not take."""
    refused: dict[str, str] = {}
    for start in range(0, len(uploads), queues.BATCH):
        batch = uploads[start : start + queues.BATCH]
        reasons = queues.send(stack, [_event(upload) for upload in batch])
        refused |= {batch[index].key: reason for index, reason in reasons.items()}
    return refused


def _event(upload: Upload) -> str:
    subject = {
        "bucket": {"name": upload.bucket},
        "object": {"key": quote_plus(upload.key, safe="/"), "size": upload.size_hint},
    }
    record = {"eventSource": "aws:s3", "eventName": "ObjectCreated:Put", "s3": subject}
    return json.dumps({"Records": [record]})
