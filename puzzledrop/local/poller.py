"""Does what Lambda's event source mapping does. moto's own ignores partial failures."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from botocore.exceptions import BotoCoreError, ClientError

from puzzledrop.local.addresses import LOCAL_REGION
from puzzledrop.local.function import Invoke
from puzzledrop.output.safe_text import warn
from puzzledrop.remote import queues
from puzzledrop.remote.stack import Stack


@dataclass
class Poller:
    stack: Stack
    mapping: dict[str, Any]  # the properties of the function's SQS event in the template
    invoke: Invoke
    retry_seconds: int = 1  # in place of the pauses that the function asks for

    def deliver_batch(self) -> bool:
        """Says whether there was one. After its last try, SQS makes a message a dead letter."""
        messages = self.stack.sqs.receive_message(
            QueueUrl=self.stack.queue_url,
            MaxNumberOfMessages=self.mapping["BatchSize"],
            MessageSystemAttributeNames=["All"],
        ).get("Messages", [])
        if not messages:
            return False
        failed = self._failed_ids(messages)
        done = [message for message in messages if message["MessageId"] not in failed]
        again = [message for message in messages if message["MessageId"] in failed]
        queues.delete(self.stack, self.stack.queue_url, done)
        queues.release(self.stack, self.stack.queue_url, again, self.retry_seconds)
        return True

    @contextmanager
    def running(self, queued: threading.Event) -> Iterator[None]:
        stopping = threading.Event()

        def poll() -> None:
            while not stopping.is_set():
                queued.clear()
                try:
                    if self.deliver_batch():
                        continue
                except (BotoCoreError, ClientError) as error:
                    warn(f"The queue could not be read: {error}")
                queued.wait(timeout=0.5)

        thread = threading.Thread(target=poll, daemon=True)
        thread.start()
        try:
            yield
        finally:
            stopping.set()
            queued.set()
            thread.join(timeout=5)

    def _failed_ids(self, messages: list[queues.Message]) -> set[str]:
        everything = {message["MessageId"] for message in messages}
        try:
            reply = self.invoke({"Records": [self._record(message) for message in messages]})
        except Exception as error:
            warn(f"The function failed, so its batch goes back to the queue: {error}")
            return everything
        if "ReportBatchItemFailures" not in self.mapping.get("FunctionResponseTypes", []):
            return set()
        failures = (reply or {}).get("batchItemFailures") or []
        failed = {failure.get("itemIdentifier") for failure in failures}
        return failed if failed <= everything else everything

    def _record(self, message: queues.Message) -> dict[str, Any]:
        return {
            "messageId": message["MessageId"],
            "receiptHandle": message["ReceiptHandle"],
            "body": message["Body"],
            "attributes": message["Attributes"],
            "messageAttributes": {},
            "md5OfBody": message["MD5OfBody"],
            "eventSource": "aws:sqs",
            "eventSourceARN": self.mapping["Queue"],
            "awsRegion": LOCAL_REGION,
        }
