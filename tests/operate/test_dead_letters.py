import itertools
import json

import pytest
from botocore.client import BaseClient

from tests.support.samples import SUSHI
from tests.support.stack import events
from tests.support.stack.intercepting import intercept, refusing


@pytest.fixture
def dead_keys(paused):
    """Twelve uploads whose events are dead letters."""
    paused.mute()
    keys = [f"week 1/{number:02}+.in" for number in range(12)]
    for key in keys:
        paused.upload(key, SUSHI)
        body = json.dumps(events.s3(key))
        paused.stack.sqs.send_message(QueueUrl=paused.stack.dead_letter_url, MessageBody=body)
    return keys


def test_status_counts_and_lists_without_consuming(paused, operate, dead_keys):
    for _ in range(3):
        paused.stack.sqs.send_message(QueueUrl=paused.stack.queue_url, MessageBody="{}")
    paused.stack.sqs.receive_message(QueueUrl=paused.stack.queue_url)

    listed = "".join(f"  {key}\n" for key in dead_keys)
    for _ in range(2):
        counts = operate("status").stdout.partition("\n\n")[0]
        assert f"{counts}\n" == f"waiting    2\nin flight  1\ndead       12\n{listed}"


def test_redrive_replays_every_dead_letter(paused, operate, dead_keys):
    assert operate("redrive").stdout == "Moved 12 dead letters back to the queue.\n"
    paused.drain()
    assert paused.result_keys() == [f"{key}.json" for key in dead_keys]
    assert paused.dead() == 0


@pytest.mark.parametrize("operation", ["SendMessageBatch", "DeleteMessageBatch"])
def test_an_interrupted_redrive_loses_none(paused, operate, dead_keys, monkeypatch, operation):
    def interrupt(send, parameters):
        raise KeyboardInterrupt

    with monkeypatch.context() as patches:
        intercept(patches, operation, interrupt)
        assert operate("redrive").exit_code == 2
    assert operate("redrive").exit_code == 0
    paused.drain()
    assert len(paused.result_keys()) == len(dead_keys)


def test_a_dead_letter_that_the_queue_refuses_stays(paused, operate, dead_keys, monkeypatch):
    intercept(monkeypatch, "SendMessageBatch", refusing("/03"))
    assert operate("redrive").exit_code == 2
    assert dead_keys[3] in operate("status").stdout
    assert paused.waiting() + paused.dead() == len(dead_keys)


@pytest.mark.parametrize("count", ["0", "3", "500"])
def test_a_lagging_count_and_an_empty_poll_fool_neither_command(
    paused, operate, dead_keys, monkeypatch, count
):
    polls = itertools.count()

    def lagging(client, operation, parameters, real=BaseClient._make_api_call):
        if operation == "ReceiveMessage" and next(polls) % 2 == 0:
            return {}
        reply = real(client, operation, parameters)
        reply.get("Attributes", {})["ApproximateNumberOfMessages"] = count
        return reply

    monkeypatch.setattr(BaseClient, "_make_api_call", lagging)
    status = json.loads(operate("status", "--json").stdout)
    assert status["dead"] == 12
    assert status["dead_keys"] == dead_keys
    assert operate("redrive").stdout.startswith("Moved 12 ")


def test_redrive_ends_although_its_messages_die_again(paused, operate, dead_keys, monkeypatch):
    def die_again(send, parameters):
        reply = send(parameters)
        paused.drain()
        return reply

    paused.poller.invoke = lambda event: {"batchItemFailures": [{"itemIdentifier": "all"}]}
    intercept(monkeypatch, "SendMessageBatch", die_again)
    assert operate("redrive").stdout.startswith("Moved 12 ")
    assert json.loads(operate("status", "--json").stdout)["dead_keys"] == dead_keys


def test_dead_letters_that_only_a_count_speaks_of_are_unknown(paused, operate, dead_keys):
    for _ in range(2):
        paused.stack.sqs.receive_message(
            QueueUrl=paused.stack.dead_letter_url, MaxNumberOfMessages=10
        )
    status = json.loads(operate("status", "--json").stdout)
    assert status["dead"] == 0
    assert status["checks"][0]["state"] == "unknown"
