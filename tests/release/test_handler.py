"""The handler's replies in release 0.1.0."""

import hashlib
import os
from pathlib import Path
from unittest.mock import patch

import pytest

from handlers.app import handler
from tests.support.samples import SUSHI, TYPO
from tests.support.stack import events

ARCHIVE = (Path(__file__).parent / "uploads/archive.zip").read_bytes()
UPLOADS = {"week 1/a+b.in": SUSHI, "typo.in": TYPO, "set.zip": ARCHIVE, "folder/": b""}


@pytest.fixture
def bucket(paused):
    paused.mute()
    for key, data in UPLOADS.items():
        paused.upload(key, data)
    return paused


@pytest.mark.parametrize("event", [events.s3, events.eventbridge])
def test_replies_without_a_queue(bucket, event):
    with (
        patch.dict(os.environ, RESULTS_BUCKET="no-such-bucket"),
        pytest.raises(Exception),  # noqa: B017, PT011 (the fault's type is not public)
    ):
        handler(event("typo.in"), None)

    for key, outcome, result_key in [
        ("week 1/a+b.in", "solved", "week 1/a+b.in.json"),
        ("week 1/a+b.in", "unchanged", "week 1/a+b.in.json"),
        ("typo.in", "rejected", "typo.in.json"),
        ("set.zip", "archive", "set.zip.json"),
        ("absent.in", "gone", None),
        ("folder/", "folder", None),
    ]:
        entry = {"key": key, "outcome": outcome, "result_key": result_key}
        assert handler(event(key), None) == {"results": [entry]}


def test_a_queue_gets_back_only_the_messages_that_failed(bucket):
    faulty = events.s3("a.in", bucket="no-such-bucket")
    batch = [events.TEST_EVENT, faulty, *map(events.s3, [*UPLOADS, "absent.in"])]
    assert handler(events.sqs(*batch), None) == {"batchItemFailures": [{"itemIdentifier": "1"}]}
    written = [entry["Key"] for entry in bucket.s3.list_objects_v2(Bucket="results")["Contents"]]
    assert written == ["set.zip.json", "typo.in.json", "week 1/a+b.in.json"]
    assert handler(events.sqs(events.s3("typo.in")), None) == {"batchItemFailures": []}


def test_a_result_key_is_shortened_only_past_1024_bytes(bucket):
    fits, too_long = "k" * 1019, "k" * 1020
    shortened = f"{'k' * 950}~{hashlib.sha256(too_long.encode()).hexdigest()}.json"
    for key, result_key in [(fits, f"{fits}.json"), (too_long, shortened)]:
        bucket.upload(key, SUSHI)
        assert handler(events.s3(key), None)["results"][0]["result_key"] == result_key
