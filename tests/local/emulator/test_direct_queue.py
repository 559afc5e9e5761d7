"""The poller and S3 reach moto's queues by its private parts. Clients must see the same queues."""

import json
import time
from unittest.mock import PropertyMock, patch

import pytest
from moto.sqs.models import Queue

from puzzledrop.local.emulator import DirectQueue
from tests.support.samples import SUSHI

UPLOADS = DirectQueue("uploads")


def test_the_function_gets_a_message_as_a_client_of_sqs_would(paused):
    events = []

    def fail(event):
        events.append(event)
        return {"batchItemFailures": [{"itemIdentifier": event["Records"][0]["messageId"]}]}

    paused.upload("å", SUSHI)
    paused.poller.invoke = fail
    paused.poller.deliver_batch()
    (record,) = events[0]["Records"]
    (message,) = paused.stack.sqs.receive_message(
        QueueUrl=paused.stack.queue_url, MessageSystemAttributeNames=["All"]
    )["Messages"]
    assert record["messageId"] == message["MessageId"]
    assert record["body"] == message["Body"]
    assert record["md5OfBody"] == message["MD5OfBody"]
    assert record["attributes"] == message["Attributes"] | {"ApproximateReceiveCount": "1"}
    assert message["Attributes"]["ApproximateReceiveCount"] == "2"


def test_the_length_leaves_out_what_is_in_flight(paused):
    for body in "abc":
        UPLOADS.send(body)
    first, second = UPLOADS.receive(2)
    assert UPLOADS.length() == 1
    UPLOADS.delete(first)
    UPLOADS.release(second, 0)
    assert paused.waiting() == 2
    assert len(UPLOADS.receive(10)) == 2
    assert UPLOADS.length() == 0


def test_an_upload_is_answered_without_a_count_of_the_whole_queue(paused):
    with patch.object(Queue, "attributes", new_callable=PropertyMock) as attributes:
        paused.upload("a", SUSHI)
        paused.drain()
    assert paused.result_keys() == ["a.json"]
    attributes.assert_not_called()


@pytest.mark.parametrize(("days", "results"), [(6, ["a.json"]), (8, [])])
def test_a_message_is_kept_for_a_week(paused, days, results):
    paused.upload("a", SUSHI)
    with patch("puzzledrop.local.emulator.direct_queue.time") as clock:
        clock.time.return_value = time.time() + days * 24 * 3600
        paused.drain()
    assert paused.result_keys() == results


@pytest.mark.parametrize("call", ["purge_queue", "delete_queue"])
@pytest.mark.parametrize("reply", [None, {"batchItemFailures": [{"itemIdentifier": "all"}]}])
def test_a_client_may_take_away_a_batch_that_is_in_flight(paused, call, reply):
    def take_away(event):
        getattr(paused.stack.sqs, call)(QueueUrl=paused.stack.queue_url)
        return reply

    paused.upload("a", SUSHI)
    paused.poller.invoke = take_away
    assert paused.poller.deliver_batch()
    assert not paused.poller.deliver_batch()
    assert UPLOADS.length() == 0


def test_a_queue_of_the_users_hears_of_results(paused):
    sqs = paused.stack.sqs
    url = sqs.create_queue(QueueName="mine")["QueueUrl"]
    rule = {"QueueArn": "arn:aws:sqs:us-east-1:123456789012:mine", "Events": ["s3:ObjectCreated:*"]}
    paused.s3.put_bucket_notification_configuration(
        Bucket="results", NotificationConfiguration={"QueueConfigurations": [rule]}
    )
    paused.solve("a", SUSHI)
    last = sqs.receive_message(QueueUrl=url, MaxNumberOfMessages=10)["Messages"][-1]
    assert json.loads(last["Body"])["Records"][0]["s3"]["object"]["key"] == "a.json"
