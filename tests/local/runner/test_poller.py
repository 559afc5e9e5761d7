"""The poller acts as Lambda does."""

import pytest

from tests.support.samples import SUSHI
from tests.support.stack.driver import error_reply, hooked, watching_s3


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
