"""Every kind of event, and the bugs that other S3 functions have shipped."""

import hashlib
import json

import pytest
from botocore.exceptions import ClientError

import solver
from handlers.app import handler
from puzzledrop.store import Cause, Upload, message_for
from tests.support.samples import CYCLE, ROOT, SNAKE, SUSHI, TYPO
from tests.support.stack import events
from tests.support.stack.driver import error_reply, watching_s3

ALL_DONE = {"batchItemFailures": []}


def test_an_upload_goes_through_the_queue_to_its_document(paused):
    version_id = paused.upload("week 1/snake.txt", SNAKE)
    paused.drain()

    document = paused.result("week 1/snake.txt")
    assert len(document.pop("write_id")) == 32
    assert document == {
        "schema_version": 1,
        "status": "solved",
        "puzzle": "pet_snake",
        "answer": "7",
        "details": solver.solve(SNAKE).details,
        "notes": [],
        "source": {
            "name": "week 1/snake.txt",
            "archive": None,
            "bucket": "puzzles",
            "key": "week 1/snake.txt",
            "version_id": version_id,
            "size": len(SNAKE),
            "sha256": hashlib.sha256(SNAKE).hexdigest(),
        },
        "solver_version": solver.__version__,
    }
    stored = paused.s3.head_object(Bucket="results", Key="week 1/snake.txt.json")
    assert stored["ContentType"] == "application/json"
    assert paused.waiting() == 0


@pytest.mark.parametrize(
    "wrap",
    [
        events.s3,
        events.eventbridge,
        lambda key: events.sqs(events.s3(key)),
        lambda key: events.from_topic(events.s3(key)),
        lambda key: events.sqs(events.sns(events.s3(key))),
        lambda key: events.sqs(events.sns(events.eventbridge(key))),
    ],
    ids=["direct", "eventbridge", "sqs", "sns", "sns-in-sqs", "eventbridge-in-sns"],
)
def test_spaces_and_pluses_in_keys_survive(paused, wrap):
    keys = ["a b", "a+b", "a%2Bb", "a%20b", "vecka 1/räksmörgås & 寿司?.txt"]
    for key in keys:
        paused.upload(key, SUSHI)
        handler(wrap(key), None)
        assert paused.result(key)["source"]["key"] == key
    assert len(paused.result_keys()) == len(keys)


@pytest.mark.parametrize("name", ["s3", "sqs", "eventbridge"])
def test_the_sample_events_work(paused, name):
    paused.upload("snake-sample.in", SNAKE)
    handler(json.loads((ROOT / f"infra/events/{name}.json").read_bytes()), None)
    assert paused.result("snake-sample.in")["answer"] == "7"


def test_the_type_comes_from_the_content_and_a_loose_file_has_no_verdict(paused):
    paused.upload("snake.ans", b"cykel")
    document = paused.solve("snake.in", SUSHI)
    assert (document["puzzle"], document.get("verdict")) == ("treasure_map", None)
    assert paused.solve("map.zip", SNAKE)["puzzle"] == "pet_snake"


def test_one_event_may_hold_several_records(paused):
    for key in "ab":
        paused.upload(key, SUSHI)
    event = {"Records": events.s3("a")["Records"] + events.s3("b")["Records"]}
    assert handler(events.sqs(event), None) == ALL_DONE
    assert paused.result_keys() == ["a.json", "b.json"]


def test_a_test_event_is_acknowledged_and_the_rest_is_done(paused):
    paused.upload("a", SUSHI)
    assert handler(events.sqs(events.TEST_EVENT, events.s3("a")), None) == ALL_DONE
    assert paused.result_keys() == ["a.json"]


def test_a_console_folder_is_skipped_but_an_empty_file_is_answered(paused):
    assert paused.solve("week 1/", b"") is None
    assert paused.solve("week 1/a", b"")["error"]["code"] == "empty"


def test_multipart_uploads_and_copies_are_solved(paused):
    upload = {"Bucket": "puzzles", "Key": "multipart"}
    upload["UploadId"] = paused.s3.create_multipart_upload(**upload)["UploadId"]
    etag = paused.s3.upload_part(**upload, PartNumber=1, Body=SUSHI)["ETag"]
    parts = {"Parts": [{"PartNumber": 1, "ETag": etag}]}
    paused.s3.complete_multipart_upload(**upload, MultipartUpload=parts)
    paused.s3.copy_object(Bucket="puzzles", Key="copy", CopySource="puzzles/multipart")

    multipart = events.s3("multipart", "ObjectCreated:CompleteMultipartUpload")
    handler(events.sqs(multipart, events.s3("copy", "ObjectCreated:Copy")), None)
    assert [paused.result(key)["answer"] for key in ("multipart", "copy")] == ["sushi", "sushi"]


def test_a_mounted_buckets_empty_first_write_never_wins(paused):
    assert paused.solve("a", b"")["status"] == "rejected"
    assert paused.solve("a", CYCLE)["answer"] == "cykel"
    assert handler(events.sqs(events.s3("a", size=0)), None) == ALL_DONE
    assert paused.result("a")["answer"] == "cykel"


def test_it_never_writes_where_it_listens_nor_listens_where_it_writes(paused):
    paused.solve("a", SUSHI)
    with watching_s3() as calls:
        assert handler(events.sqs(events.s3("a.json", bucket="results")), None) == ALL_DONE
    assert calls == []
    assert len(paused.s3.list_object_versions(Bucket="puzzles")["Versions"]) == 1


def test_an_object_that_is_gone_is_acknowledged(paused):
    assert paused.notify("never there") == []
    assert paused.result_keys() == []


def test_a_delete_event_is_never_an_error(paused):
    deletions = events.s3("a", "ObjectRemoved:Delete"), events.eventbridge("a", "Object Deleted")
    assert handler(events.sqs(*deletions), None) == ALL_DONE
    with watching_s3() as calls:
        assert paused.notify("a", name="ObjectRemoved:DeleteMarkerCreated") == []
    assert (calls, paused.result_keys()) == ([], [])


@pytest.mark.parametrize(
    ("data", "code"), [(b"\xff\x01\x80\x00\x01", "not_text"), (TYPO, "malformed")]
)
def test_a_bad_puzzle_gets_a_result_and_no_retry(paused, data, code):
    assert paused.solve("a", data)["error"]["code"] == code


@pytest.mark.parametrize("operation", ["GetObject", "PutObject"])
@pytest.mark.parametrize(
    "reply", [(503, "SlowDown"), (403, "AccessDenied"), (404, "NoSuchBucket")], ids=str
)
def test_a_fault_fails_its_own_message_alone(paused, operation, reply):
    for key in "abc":
        paused.upload(key, SUSHI)

    def fail_b(name, key):
        return error_reply(*reply) if name == operation and key.startswith("b") else None

    with watching_s3(fail_b):
        assert paused.notify("a", "b", "c") == ["b"]
    assert paused.result_keys() == ["a.json", "c.json"]


def test_without_a_queue_a_fault_is_raised_so_that_lambda_retries(paused):
    with (
        watching_s3(lambda *_: error_reply(503, "SlowDown")),
        pytest.raises(ClientError, match="SlowDown"),
    ):
        handler(events.s3("a"), None)


@pytest.mark.parametrize("body", ["hello", "[]", "{}", '{"Records": [{}]}'])
def test_a_message_that_is_no_event_fails_alone(paused, body):
    paused.upload("a", SUSHI)
    reply = handler(events.sqs(events.s3("a"), body), None)
    assert reply == {"batchItemFailures": [{"itemIdentifier": "1"}]}
    assert paused.result_keys() == ["a.json"]


def test_a_result_key_is_shortened_only_past_1024_bytes(paused):
    fits, *too_long = "k" * 1019, "k" * 1020, "k" + "é" * 510 + "1", "k" + "é" * 510 + "2"
    for key in (fits, *too_long):
        assert paused.solve(key, SUSHI)["source"]["key"] == key

    starts = [key.encode()[:950].decode(errors="ignore") for key in too_long]
    hashes = [hashlib.sha256(key.encode()).hexdigest() for key in too_long]
    shortened = [f"{start}~{digest}.json" for start, digest in zip(starts, hashes, strict=True)]
    assert paused.result_keys() == sorted([f"{fits}.json", *shortened])
    assert max(len(key.encode()) for key in paused.result_keys()) == 1024


def test_a_local_invocation_without_an_endpoint_stops_before_any_request(monkeypatch):
    monkeypatch.setenv("AWS_SAM_LOCAL", "true")
    monkeypatch.setenv("AWS_ENDPOINT_URL_S3", "")
    monkeypatch.setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:9")  # in case the guard is broken
    with pytest.raises(RuntimeError, match="would reach real AWS"):
        handler(events.s3("a"), None)


def test_a_test_event_from_a_topic_is_acknowledged(paused):
    assert handler(events.sqs(events.sns(events.TEST_EVENT)), None) == ALL_DONE


def test_a_record_of_another_service_is_refused_by_name(paused):
    with pytest.raises(ValueError, match="Expected an S3 event"):
        handler({"Records": [{"eventSource": "aws:ses", "ses": {}}]}, None)


def test_a_forced_message_rewrites_a_current_result(paused):
    before = paused.solve("map.in", SUSHI)
    handler(events.sqs(message_for(Upload("puzzles", "map.in", cause=Cause.FORCED))), None)
    assert paused.result("map.in")["write_id"] != before["write_id"]
