"""The poller acts as Lambda does, and the server keeps browsers out."""

import gzip
import http.client
import json
import threading
import tracemalloc

import pytest
from botocore.exceptions import ClientError

from puzzledrop.local import gateway
from puzzledrop.stack.served import local_clients
from tests.support.driver import error_reply, eventually, hooked, watching_s3
from tests.support.packers import as_zip
from tests.support.samples import CYCLE, SUSHI


def test_only_the_failing_message_is_redelivered_and_it_ends_as_a_dead_letter(paused):
    for number in range(12):
        paused.upload(str(number), SUSHI)
    with watching_s3(lambda _, key: error_reply(503, "SlowDown") if key == "3" else None) as calls:
        paused.drain()
    assert calls.count(("GetObject", "3")) == 10
    assert calls.count(("GetObject", "4")) == 1
    assert len(paused.result_keys()) == 11
    assert paused.waiting() == 0
    assert paused.dead() == 1


@pytest.mark.parametrize(
    ("reply", "left"),
    [
        (lambda: None, 4),
        (lambda: {"batchItemFailures": []}, 4),
        (lambda: {"batchItemFailures": [{"itemIdentifier": "unknown"}]}, 14),
        (lambda: 1 / 0, 14),
    ],
    ids=["no reply", "no failures", "an unknown id", "a crash"],
)
def test_a_batch_of_ten_is_deleted_or_kept_as_lambda_would(paused, reply, left):
    for _ in range(14):
        paused.upload("a", SUSHI)
    paused.poller.invoke = lambda event: reply()
    paused.poller.deliver_batch()
    assert paused.waiting() == left


def test_the_function_neither_signs_nor_asks_before_it_sends_a_body(paused):
    sent = []
    paused.upload("a", SUSHI)
    with hooked("before-send", lambda request, **_: sent.append(request)):
        paused.drain()
    assert [request.method for request in sent] == ["GET", "PUT"]
    assert not any("Authorization" in request.headers for request in sent)
    assert not any("Expect" in request.headers for request in sent)


def test_a_crash_is_reported_once_on_standard_error(paused, capsys):
    def crash(event):
        raise RuntimeError("out of \x1b memory")

    paused.upload("a", SUSHI)
    paused.poller.invoke = crash
    paused.poller.deliver_batch()
    printed = capsys.readouterr()
    warning = "The function failed, so its batch goes back to the queue: out of \\x1b memory\n"
    assert printed.err == warning
    assert printed.out == ""


@pytest.mark.slow
def test_a_burst_waits_while_the_queue_is_deep(live, monkeypatch):
    monkeypatch.setattr(gateway, "MAX_QUEUE_DEPTH", 3)
    go_on = threading.Event()

    def stall(event):
        go_on.wait(60)

    def upload_many():
        for number in range(50):
            live.upload(str(number), SUSHI)

    live.poller.invoke = stall
    burst = threading.Thread(target=upload_many)
    burst.start()
    burst.join(timeout=1.5)
    depth = live.waiting()
    go_on.set()
    burst.join()
    assert depth <= 3 + 1 + 20  # the limit, the upload that passed it, and two batches in flight


def request(driver, method, path, headers, body=None):
    connection = http.client.HTTPConnection(driver.url.removeprefix("http://"))
    connection.request(method, path, body, headers)
    return connection.getresponse()


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://page.example"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "page.example"},
    ],
    ids=json.dumps,
)
def test_a_web_page_can_neither_read_nor_write(paused, headers):
    paused.upload("a", SUSHI)
    for method, path in (("GET", "/puzzles"), ("OPTIONS", "/puzzles/b"), ("PUT", "/puzzles/b")):
        response = request(paused, method, path, headers)
        assert response.status == 403
        assert response.getheader("Access-Control-Allow-Origin") is None
    assert request(paused, "GET", "/puzzles", {}).read().count(b"<Key>") == 1


def test_an_unsigned_request_reaches_the_queue(paused):
    headers = {"X-Amz-Target": "AmazonSQS.ListQueues", "Content-Type": "application/x-amz-json-1.0"}
    assert b"dead-letters" in request(paused, "POST", "/", headers, "{}").read()


def test_another_service_is_refused_in_words(paused):
    with pytest.raises(ClientError, match="only S3 and SQS"):
        local_clients(paused.url)("sts").get_caller_identity()


def test_motos_control_api_is_not_served(paused):
    paused.upload("a", SUSHI)
    request(paused, "POST", "/moto-api/reset", {})
    assert paused.s3.get_object(Bucket="puzzles", Key="a")["Body"].read() == SUSHI


def test_plain_http_works_as_curl_sends_it(paused):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    for data in (CYCLE, SUSHI):
        assert request(paused, "PUT", "/puzzles/a", form, data).status == 200
    paused.drain()
    assert json.load(request(paused, "GET", "/results/a.json", {}))["answer"] == "sushi"


def test_a_bucket_may_be_named_in_the_host(paused):
    assert request(paused, "PUT", "/week/a", {"Host": "puzzles.localhost:1"}, SUSHI).status == 200
    paused.drain()
    assert b"week/a.json" in request(paused, "GET", "/", {"Host": "results.localhost"}).read()


LONG = as_zip({f"{n}.in": SUSHI + b"\n" * 600_000 for n in range(2)})


@pytest.mark.slow
def test_long_work_holds_up_no_small_file(live):
    go_on = threading.Event()
    invoke_long = live.poller.invoke_long

    def stall_and_invoke(event):
        go_on.wait(60)
        return invoke_long(event)

    live.poller.invoke_long = stall_and_invoke
    for key, data in (("1", LONG), ("2", LONG), ("3", as_zip({"a.gz": gzip.compress(SUSHI)}))):
        live.upload(key, data)
    live.upload("small", as_zip({"a.in": SUSHI}))
    assert eventually(live.result_keys) == ["small.json"]
    go_on.set()
    eventually(lambda: not live.waiting())
    assert live.result("1")["summary"]["solved"] == 2


def test_a_range_of_a_large_object_is_read_alone(paused):
    paused.s3.put_object(Bucket="results", Key="a", Body=bytes(range(256)) * 80_000)
    tracemalloc.start()
    reply = paused.s3.get_object(Bucket="results", Key="a", Range="bytes=257-259")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert reply["Body"].read() == b"\1\2\3"
    assert peak < 5_000_000
