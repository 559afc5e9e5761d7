"""What tests do to the embedded stack."""

import json
import time
from contextlib import contextmanager

from botocore.awsrequest import AWSResponse

from handlers import clients
from handlers.app import handler
from puzzledrop.operate import queues
from puzzledrop.stack.stored import buckets
from puzzledrop.store import result_key
from tests.support.schema import checked
from tests.support.stack import events

# For `python -c`, with the event on standard input.
INVOKE = "import json, sys; from handlers.app import handler; handler(json.load(sys.stdin), None)"


class Driver:
    def __init__(self, local):
        self.url, self.stack, self.poller = local.url, local.stack, local.poller
        self.s3, self.page_url = local.stack.s3, local.page_url

    def upload(self, key, data):
        return self.s3.put_object(Bucket="puzzles", Key=key, Body=data).get("VersionId")

    def notify(self, *keys, context=None, **event):
        """Calls the handler with one message for each key. Returns the keys that it gave back."""
        reply = handler(events.sqs(*(events.s3(key, **event) for key in keys)), context)
        return [keys[int(failure["itemIdentifier"])] for failure in reply["batchItemFailures"]]

    def solve(self, key, data):
        self.upload(key, data)
        assert self.notify(key) == []
        return self.result(key)

    def result(self, key):
        body = buckets.content(self.stack, "results", result_key(key))
        return body and checked(json.loads(body))

    def result_keys(self):
        return list(buckets.keys(self.stack, "results", ""))

    def restore(self, key):
        self.s3.restore_object(Bucket="puzzles", Key=key, RestoreRequest={"Days": 1})

    def mute(self):
        """Stops the bucket's own notifications."""
        self.s3.put_bucket_notification_configuration(
            Bucket="puzzles", NotificationConfiguration={}
        )

    def drain(self):
        while self.poller.deliver_batch():
            pass

    def waiting(self):
        return queues.depth(self.stack, self.stack.queue_url).total

    def dead(self):
        return queues.depth(self.stack, self.stack.dead_letter_url).total


@contextmanager
def watching_s3(interfere=lambda operation, key: None):
    """Lists the function's S3 calls. `interfere` may raise, or return a reply in S3's place."""
    calls = []

    def remember_key(params, context, **_):
        context["key"] = params.get("Key") or params["Prefix"]

    def before_call(model, context, **_):
        calls.append((model.name, context["key"]))
        return interfere(*calls[-1])

    with hooked("before-parameter-build", remember_key), hooked("before-call", before_call):
        yield calls


@contextmanager
def hooked(event, hook):
    hooks = clients.s3().meta.events
    hooks.register(event, hook)
    try:
        yield
    finally:
        hooks.unregister(event, hook)


def error_reply(status, code):
    return AWSResponse("", status, {}, None), {"Error": {"Code": code, "Message": "Injected."}}


def eventually(find, seconds=60, pause=0.05):
    give_up_at = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < give_up_at, "it never happened"
        time.sleep(pause)
    return found
