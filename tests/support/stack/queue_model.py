"""The template's queue and function on a clock of their own, around the real handler.

S3 is a dict, and a solver takes time only by calling `spend`. So hours pass in a moment.
"""

import hashlib
import io
import json
import random
from dataclasses import dataclass
from types import SimpleNamespace

from botocore.exceptions import ClientError

from handlers.app import handler
from handlers.retries import LAST_DELIVERY
from tests.support.stack import events

TIMEOUT = 300
BATCH_SIZE = 10
VISIBILITY_TIMEOUT = 1800
LONGEST_VISIBILITY = 12 * 3600


@dataclass
class _Message:
    key: str
    deliveries: int = 0
    visible_at: float = 0


class QueueModel:
    """It is also the handler's context, and its clients for S3 and SQS."""

    meta = SimpleNamespace(endpoint_url="http://127.0.0.1")

    def __init__(self, seed=0):
        self.uploads, self.results, self.dead_letters = {}, {}, []
        self.now = self._timeout_at = 0
        self._messages, self._metadata, self._in_flight = [], {}, {}
        self._random = random.Random(seed)

    def upload(self, key, data, deliveries=0):
        self.uploads[key] = data
        self._messages.append(_Message(key, deliveries))

    def spend(self, seconds):
        self.now += seconds
        assert self.now < self._timeout_at, "Lambda would have ended the function"

    def skip_to_the_deadline(self):
        """Leaves the running invocation time to write, and none to solve."""
        self.now = max(self.now, self._timeout_at - 11)

    def drain(self, copies):
        """Each copy of the function takes a batch as soon as it is free, in no set order."""
        free_at = [0] * copies
        while self._messages:
            free_at.sort()
            self.now = max(free_at[0], min(message.visible_at for message in self._messages))
            visible = [message for message in self._messages if message.visible_at <= self.now]
            self._deliver(self._random.sample(visible, min(len(visible), BATCH_SIZE)))
            free_at[0] = self.now

    def _deliver(self, messages):
        self._in_flight, records = {}, []
        for message in messages:
            if message.deliveries == LAST_DELIVERY:
                self._messages.remove(message)
                self.dead_letters.append(message.key)
                continue
            message.deliveries += 1
            message.visible_at = self.now + VISIBILITY_TIMEOUT
            receipt = self._random.randbytes(16).hex()
            self._in_flight[receipt] = message
            event = events.s3(message.key, size=len(self.uploads[message.key]))
            (record,) = events.sqs(event, deliveries=message.deliveries)["Records"]
            records.append(record | {"messageId": receipt, "receiptHandle": receipt})
        if not records:
            return
        self._timeout_at = self.now + TIMEOUT
        for failure in handler({"Records": records}, self)["batchItemFailures"]:
            del self._in_flight[failure["itemIdentifier"]]
        for message in self._in_flight.values():
            self._messages.remove(message)

    def get_remaining_time_in_millis(self):
        return int((self._timeout_at - self.now) * 1000)

    def change_message_visibility_batch(self, QueueUrl, Entries):
        for entry in Entries:
            assert entry["VisibilityTimeout"] + TIMEOUT <= LONGEST_VISIBILITY
            message = self._in_flight[entry["ReceiptHandle"]]
            message.visible_at = self.now + entry["VisibilityTimeout"]
        return {}

    def get_object(self, Bucket, Key):
        data = self.uploads[Key]
        version = hashlib.md5(data).hexdigest()
        reply = {"VersionId": version, "ETag": version}
        return reply | {"ContentLength": len(data), "Body": io.BytesIO(data)}

    def head_object(self, Bucket, Key):
        if Key not in self._metadata:
            raise ClientError({"Error": {"Code": "404"}}, "HeadObject")
        return {"ETag": "an ETag", "Metadata": self._metadata[Key]}

    def put_object(self, Key, Body, Metadata, IfNoneMatch=None, **_):
        if IfNoneMatch and Key in self._metadata:
            raise ClientError({"Error": {"Code": "412"}}, "PutObject")
        self._metadata[Key] = Metadata
        self.results[Key.removesuffix(".json")] = json.loads(Body)
