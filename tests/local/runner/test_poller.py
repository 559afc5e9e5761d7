"""The poller acts as Lambda does."""

import gzip
import threading

import pytest

from tests.support.files.packers import as_zip
from tests.support.samples import SUSHI
from tests.support.stack.driver import error_reply, eventually, hooked, watching_s3

LONG = as_zip({f"{n}.in": SUSHI + b"\n" * 600_000 for n in range(2)})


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
