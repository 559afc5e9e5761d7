"""What S3 documents and moto never does: false 404s, broken downloads and archived files."""

import gzip
import io

import pytest
from botocore.exceptions import FlexibleChecksumError, ReadTimeoutError, ResponseStreamingError

from handlers import clients
from handlers.app import handler
from tests.support.samples import SUSHI
from tests.support.stack import events
from tests.support.stack.driver import error_reply, hooked, watching_s3


def on_get(status, code):
    return lambda operation, key: error_reply(status, code) if operation == "GetObject" else None


@pytest.fixture
def pauses(paused):
    """The visibility timeouts that the function asks for, a list for each request."""
    asked = []

    def record(params, **_):
        asked.append([entry["VisibilityTimeout"] for entry in params["Entries"]])

    hooks = clients.sqs().meta.events
    hooks.register("before-parameter-build", record)
    yield asked
    hooks.unregister("before-parameter-build", record)


def test_a_404_for_a_file_that_is_listed_is_retried(paused):
    paused.upload("a", SUSHI)
    with watching_s3(on_get(404, "NoSuchKey")):
        assert paused.notify("a") == ["a"]


def test_a_404_for_a_new_upload_is_retried_for_longer_than_s3_may_give_one(paused, pauses):
    event = events.s3("not there", is_new=True)
    replies = [handler(events.sqs(event, deliveries=n), None) for n in range(1, 11)]
    assert [bool(reply["batchItemFailures"]) for reply in replies] == [True] * 6 + [False] * 4
    assert sum(pause for (pause,) in pauses) > 15 * 60


@pytest.mark.parametrize("for_good", [False, True], ids=["a delete marker", "its only version"])
def test_a_deleted_file_never_ends_as_a_dead_letter(paused, for_good):
    version = {"VersionId": paused.upload("a", SUSHI)}
    paused.upload("ab", SUSHI)
    paused.s3.delete_object(Bucket="puzzles", Key="a", **version if for_good else {})
    assert paused.notify("a", is_new=True) == (["a"] if for_good else [])
    paused.drain()
    assert (paused.waiting(), paused.dead(), paused.result_keys()) == (0, 0, ["ab.json"])


def test_a_403_for_a_file_that_is_not_there_counts_as_a_404(paused):
    with watching_s3(on_get(403, "AccessDenied")):
        assert paused.notify("gone") == []


def test_a_message_comes_back_soon_and_then_later_for_hours(paused, pauses):
    paused.upload("a", SUSHI)
    with watching_s3(on_get(503, "SlowDown")):
        paused.drain()
    seconds = [pause for (pause,) in pauses]
    assert (seconds[:3], seconds) == ([30, 60, 120], sorted(seconds))
    assert 2 * 3600 < sum(seconds) < 12 * 3600


def test_the_pause_reaches_the_queue(paused):
    paused.upload("a", SUSHI)
    replies = []
    clients.sqs().meta.events.register("after-call", lambda parsed, **_: replies.append(parsed))
    with watching_s3(on_get(503, "SlowDown")):
        paused.poller.deliver_batch()
    assert [len(reply["Successful"]) for reply in replies] == [1]


def test_a_batch_that_succeeds_makes_no_request_to_the_queue(paused, pauses):
    paused.upload("a", SUSHI)
    paused.drain()
    assert (pauses, paused.result_keys()) == ([], ["a.json"])


@pytest.mark.parametrize(
    "error",
    [
        ResponseStreamingError(error="reset"),
        ReadTimeoutError(endpoint_url=""),
        FlexibleChecksumError(error_msg="differs"),
    ],
    ids=lambda error: type(error).__name__,
)
def test_a_download_that_breaks_is_tried_again_at_once(paused, error):
    class Breaking(io.BytesIO):
        def read(self, size):
            raise error

    bodies = [Breaking(), Breaking()]
    with hooked("after-call.s3.GetObject", lambda parsed, **_: bodies and swap(parsed, bodies)):
        assert paused.solve("a", SUSHI)["answer"] == "sushi"
    assert bodies == []


def swap(reply, bodies):
    reply["Body"] = bodies.pop()


@pytest.mark.parametrize("storage_class", ["GLACIER", "DEEP_ARCHIVE"])
def test_an_archived_file_is_refused_once_and_solved_after_a_restore(paused, storage_class):
    paused.s3.put_object(Bucket="puzzles", Key="a", Body=SUSHI, StorageClass=storage_class)
    paused.poller.deliver_batch()
    error = paused.result("a")["error"]
    assert (error["code"], storage_class in error["message"]) == ("unreadable", True)
    assert paused.waiting() == 0

    paused.restore("a")
    assert paused.notify("a", name="ObjectRestore:Completed") == []
    assert paused.result("a")["answer"] == "sushi"


def test_a_file_that_is_archived_after_it_was_solved_keeps_its_result(paused):
    before = paused.solve("a", SUSHI)
    with watching_s3(on_get(403, "InvalidObjectState")):
        assert paused.notify("a") == []
    assert paused.result("a") == before


def test_a_file_under_its_owners_own_key_is_refused_once(paused):
    def locked(operation, key):
        reply = error_reply(400, "InvalidRequest")
        reply[1]["Error"]["Message"] = "The object was stored using Server Side Encryption."
        return reply if operation == "GetObject" else None

    with watching_s3(locked):
        assert "SSE-C" in paused.solve("a", SUSHI)["error"]["message"]


def test_a_file_stored_with_a_gzip_encoding_is_solved(paused):
    body = gzip.compress(SUSHI)
    paused.s3.put_object(Bucket="puzzles", Key="a.in", Body=body, ContentEncoding="gzip")
    paused.drain()
    assert paused.result("a.in")["answer"] == "sushi"
