"""Brings a failed message back soon at first, and then more and more patiently.

Left alone, it would stay hidden for the queue's whole visibility timeout, which is 30 minutes.
"""

from botocore.exceptions import BotoCoreError, ClientError

from handlers import clients, telemetry
from handlers.events import Message
from puzzledrop.store import SQS_BATCH

_FIRST_PAUSE = 30
_LONGEST_PAUSE = 3600


def pause_after(deliveries: int) -> int:
    return min(_FIRST_PAUSE << max(deliveries - 1, 0), _LONGEST_PAUSE)


def retry_later(failed: list[Message]) -> None:
    """Never fails: at worst, the messages come back later."""
    messages = [message for message in failed if message.receipt and message.queue_arn]
    try:
        for start in range(0, len(messages), SQS_BATCH):
            _shorten_the_wait(messages[start : start + SQS_BATCH])
    except (BotoCoreError, ClientError) as error:
        telemetry.warn_of_late_retry(str(error))


def _shorten_the_wait(messages: list[Message]) -> None:
    sqs = clients.sqs()
    account, queue = messages[0].queue_arn.split(":")[-2:]
    reply = sqs.change_message_visibility_batch(
        QueueUrl=f"{sqs.meta.endpoint_url}/{account}/{queue}",
        Entries=[
            {
                "Id": str(index),
                "ReceiptHandle": message.receipt,
                "VisibilityTimeout": pause_after(message.deliveries),
            }
            for index, message in enumerate(messages)
        ],
    )
    for refusal in reply.get("Failed", [])[:1]:
        telemetry.warn_of_late_retry(refusal["Code"])
