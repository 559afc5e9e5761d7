"""Does what Lambda's event source mapping does. moto's own ignores partial failures."""

import hashlib
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import Any

from puzzledrop.local.emulator import DirectQueue, ReceivedMessage
from puzzledrop.local.runner.function import Invoke
from puzzledrop.stack import local_stack

QUEUE = DirectQueue(local_stack.LOCAL_NAMES["UploadQueue"])


@dataclass
class Poller:
    mapping: dict[str, Any]  # the properties of the function's SQS event in the template
    invoke: Invoke
    warn: Callable[[str], None]
    retry_seconds: int = 1  # in place of the pauses that the function asks for

    def deliver_batch(self) -> bool:
        """Delivers one batch from the queue, and says whether there was one."""
        messages = self.receive()
        self.deliver(messages)
        return bool(messages)

    def receive(self) -> list[ReceivedMessage]:
        return QUEUE.receive(self.mapping["BatchSize"])

    def deliver(self, messages: list[ReceivedMessage]) -> None:
        """Failed messages go back to the queue, which makes dead letters of them in the end."""
        if not messages:
            return
        failed = self._failed_ids(messages)
        for message in messages:
            if message.id in failed:
                QUEUE.release(message, self.retry_seconds)
            else:
                QUEUE.delete(message)

    def _failed_ids(self, messages: list[ReceivedMessage]) -> set[str]:
        everything = {message.id for message in messages}
        try:
            reply = self.invoke({"Records": [self._record(message) for message in messages]})
        except CancelledError:  # the stack is stopping
            raise
        except Exception as error:
            self.warn(f"The function failed, so its batch goes back to the queue: {error}")
            return everything
        if "ReportBatchItemFailures" not in self.mapping.get("FunctionResponseTypes", []):
            return set()
        failures = (reply or {}).get("batchItemFailures") or []
        failed = {failure.get("itemIdentifier") for failure in failures}
        # Lambda fails the whole batch if the reply names an unknown message.
        return failed if failed <= everything else everything

    def _record(self, message: ReceivedMessage) -> dict[str, Any]:
        return {
            "messageId": message.id,
            "receiptHandle": message.receipt,
            "body": message.body,
            "attributes": message.attributes,
            "messageAttributes": {},
            "md5OfBody": hashlib.md5(message.body.encode(), usedforsecurity=False).hexdigest(),
            "eventSource": "aws:sqs",
            "eventSourceARN": self.mapping["Queue"],
            "awsRegion": local_stack.LOCAL_REGION,
        }
