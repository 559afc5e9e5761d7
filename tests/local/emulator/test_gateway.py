"""The server takes what S3's clients send, and keeps browsers out."""

import http.client
import json
import threading
import tracemalloc

import pytest
from botocore.exceptions import ClientError

from puzzledrop.local.emulator import gateway
from puzzledrop.stack.access.local_stack import local_clients
from tests.support.samples import CYCLE, SUSHI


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


@pytest.mark.slow
def test_a_browser_that_is_not_recognised_runs_no_object(live, browser):
    for key, body, kind in (
        ("a.js", "window.ran = true", "text/javascript"),
        ("a.html", "<p>Hello</p><script>window.ran = true</script>", "text/html"),
    ):
        live.s3.put_object(Bucket="results", Key=key, Body=body, ContentType=kind)
    # As with 0.0.0.0, a browser sends no Sec-Fetch-Site to this name.
    results = live.url.replace("127.0.0.1", "host.docker.internal") + "/results"
    page = browser.new_page()

    page.goto(f"{results}/a.html")
    assert page.inner_text("p") == "Hello"
    assert page.evaluate("window.ran") is None

    page.goto(f"{live.url}/results")  # the refusal stands in for another site's page
    page.set_content(f'<script src="{results}/a.js"></script>')
    assert page.evaluate("window.ran") is None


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


@pytest.mark.slow
def test_a_range_of_a_large_object_is_read_alone(paused):
    paused.s3.put_object(Bucket="results", Key="a", Body=bytes(range(256)) * 80_000)
    tracemalloc.start()
    reply = paused.s3.get_object(Bucket="results", Key="a", Range="bytes=257-259")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert reply["Body"].read() == b"\1\2\3"
    assert peak < 5_000_000
