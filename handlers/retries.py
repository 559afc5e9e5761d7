"""Brings a failed message back soon at first, and then more and more patiently.

Left alone, it would stay hidden for the queue's whole visibility timeout, which is 30 minutes.
Waiting behind a long upload uses up a delivery too. Messages that came back together would wait
for one another again, so those that ran out of time are scattered, more widely each time.
"""

import zlib
from collections.abc import Set

from botocore.exceptions import BotoCoreError, ClientError

from handlers import clients, telemetry
from handlers.events import Message
from puzzledrop.store import SQS_BATCH, Upload

LAST_DELIVERY = 10  # the queue's maxReceiveCount

_FIRST_PAUSE = 30
_LONGEST_PAUSE = 3600
_FIRST_SCATTER = 30  # for each other upload that ran out of time
_WIDEST_SCATTER = 10 * 3600  # SQS hides a message for 12 hours at most


def deliveries_of(uploads: list[Upload], messages: list[Message]) -> dict[Upload, int]:
    """Keeps the uploads' order. Of several messages for one, the most delivered counts."""
    by_age = sorted(messages, key=lambda message: message.deliveries)
    found = {upload: message.deliveries for message in by_age for upload in message.uploads}
    return {upload: found[upload] for upload in uploads}


def pause_after(deliveries: int) -> int:
    return min(_FIRST_PAUSE << max(deliveries - 1, 0), _LONGEST_PAUSE)


def _pause(message: Message, crowded_out: Set[Upload]) -> int:
    pause = pause_after(message.deliveries)
    if crowded_out.isdisjoint(message.uploads):
        return pause
    scatter = _FIRST_SCATTER * (len(crowded_out) - 1) << max(message.deliveries - 1, 0)
    lot = zlib.crc32(message.receipt.encode())  # each delivery has a new receipt
    return pause + lot % (min(scatter, _WIDEST_SCATTER) + 1)


def retry_later(failed: list[Message], crowded_out: Set[Upload]) -> None:
    """Never fails: at worst, the messages come back later."""
    messages = [message for message in failed if message.receipt and message.queue_arn]
    try:
        for start in range(0, len(messages), SQS_BATCH):
            _shorten_the_wait(messages[start : start + SQS_BATCH], crowded_out)
    except (BotoCoreError, ClientError) as error:
        telemetry.warn_of_late_retry(str(error))


def _shorten_the_wait(messages: list[Message], crowded_out: Set[Upload]) -> None:
    sqs = clients.sqs()
    account, queue = messages[0].queue_arn.split(":")[-2:]
    reply = sqs.change_message_visibility_batch(
        QueueUrl=f"{sqs.meta.endpoint_url}/{account}/{queue}",
        Entries=[
            {
                "Id": str(index),
                "ReceiptHandle": message.receipt,
                "VisibilityTimeout": _pause(message, crowded_out),
            }
            for index, message in enumerate(messages)
        ],
    )
    for refusal in reply.get("Failed", [])[:1]:
        telemetry.warn_of_late_retry(refusal["Code"])
