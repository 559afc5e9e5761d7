"""Once a stack has been reached, a call outlasts its absence."""

import itertools
import threading

import pytest
from botocore.exceptions import EndpointConnectionError
from botocore.httpsession import URLLib3Session

from puzzledrop import Client, ResultTimeout, StackError
from puzzledrop.stack.access import patience
from tests.support.samples import SUSHI
from tests.support.stack.driver import eventually
from tests.support.stack.serving import serve


@pytest.fixture
def outage(paused, no_pauses, monkeypatch):
    """`outage(n)` makes the next n requests find nobody there. That is far beyond boto3's tries."""
    send = URLLib3Session.send

    def begin(requests):
        count = itertools.count()

        def refuse(session, request):
            if next(count) < requests:
                raise EndpointConnectionError(endpoint_url=request.url)
            return send(session, request)

        monkeypatch.setattr(URLLib3Session, "send", refuse)

    paused.solve("a.in", SUSHI)
    return begin


@pytest.mark.parametrize("line", ["report", "backfill", "wait a.in", "wait --prefix=a"])
def test_a_command_goes_on(paused, puzzledrop, outage, line):
    outage(50)
    run = puzzledrop(*line.split(), "--endpoint-url", paused.url)
    assert run.stderr == ""
    assert run.exit_code == 0


def test_an_upload_goes_on(paused, outage):
    client = Client(endpoint_url=paused.url)
    outage(50)
    client.upload("b.in", SUSHI)
    paused.drain()
    assert client.wait("b.in").answer == "sushi"


def test_the_timeout_still_ends_a_call(paused, outage):
    client = Client(endpoint_url=paused.url)
    outage(float("inf"))
    with pytest.raises(ResultTimeout):
        client.wait_all("", timeout=0.01)


def test_a_call_with_no_timeout_gives_up_in_the_end(paused, outage, monkeypatch):
    monkeypatch.setattr(patience, "LONGEST_OUTAGE", 0.05)
    client = Client(endpoint_url=paused.url)
    outage(float("inf"))
    with pytest.raises(StackError, match="Could not connect"):
        list(client.results())


@pytest.mark.slow
def test_map_outlasts_a_restart_of_serve(tmp_path):
    answers = []
    with serve("--data", tmp_path / "data") as first:
        client = Client(endpoint_url=first.url)
    results = client.map([SUSHI] * 3, timeout=120)
    caller = threading.Thread(target=lambda: answers.extend(each.answer for each in results))
    caller.start()
    caller.join(timeout=10)
    with serve("--data", tmp_path / "data", "--port", first.url.rpartition(":")[2]):
        eventually(lambda: not caller.is_alive())
    assert answers == ["sushi"] * 3
