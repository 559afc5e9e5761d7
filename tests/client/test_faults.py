"""The deadline, passing faults, and misuse."""

import io
import pickle
import socket
import threading
from collections import Counter
from contextlib import contextmanager

import boto3
import pytest
from botocore.awsrequest import AWSResponse
from botocore.client import BaseClient
from urllib3 import HTTPResponse

from puzzledrop import Client, InputError, ResultTimeout, StackError
from puzzledrop.commands import solve
from puzzledrop.stack.access import deadline, local_stack
from tests.support.samples import CYCLE, SUSHI, write
from tests.support.stack import sharing
from tests.support.stack.driver import eventually


@pytest.fixture
def silent(monkeypatch):
    """The address of a server that accepts connections, and never replies."""
    monkeypatch.setattr(deadline, "_LAST_LOOK_SECONDS", 0)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"


@pytest.mark.timeout(30)  # a request's retries would take minutes
def test_every_call_ends_at_its_deadline(silent):
    client = Client(endpoint_url=silent)
    for call in (
        lambda: client.solve(SUSHI, timeout=0.1),
        lambda: list(client.map([SUSHI, CYCLE], timeout=0.1)),
        lambda: client.upload("a", SUSHI, timeout=0.1),
        lambda: client.wait("a", timeout=0.1),
        lambda: list(client.pending(timeout=0.1)),
        lambda: list(client.results(timeout=0.1)),
        lambda: Client("puzzledrop", endpoint_url=silent, timeout=0.1),
    ):
        with pytest.raises(ResultTimeout):
            call()


@pytest.mark.timeout(30)
def test_so_do_the_commands(silent, puzzledrop):
    for words in (["submit", "-"], ["wait", "a"], ["wait", "a", "--stack=puzzledrop"]):
        run = puzzledrop(*words, "--timeout=0.1", "--endpoint-url", silent, input=SUSHI)
        assert "after 0.1 s" in run.stderr or "did not reply in time" in run.stderr
        assert run.exit_code == 2


def test_a_call_that_has_given_up_sends_nothing_more(paused, no_pauses, monkeypatch):
    monkeypatch.setattr(deadline, "_LAST_LOOK_SECONDS", 0)
    given_up = threading.Event()
    threads = []

    def fail_late(request, **_):
        if threads:
            return None
        threads.append(threading.current_thread())
        given_up.wait(30)
        return reply(request, 500)

    session = boto3.Session()
    session.events.register("before-send.s3.PutObject", fail_late)
    with pytest.raises(ResultTimeout):
        Client(endpoint_url=paused.url, session=session).upload("a", SUSHI, timeout=0.5)
    given_up.set()
    eventually(lambda: not any(thread.is_alive() for thread in threads))
    assert "Contents" not in paused.s3.list_objects_v2(Bucket="puzzles")


def reply(request, fault):
    if fault == "cut off":
        body = HTTPResponse(io.BytesIO(b"{"), preload_content=False)
        return AWSResponse(request.url, 200, {"content-length": "99"}, body)
    return AWSResponse(request.url, fault, {}, HTTPResponse(io.BytesIO(), preload_content=False))


@contextmanager
def failing(key, faults):
    """Makes each kind of request for this result meet these faults first."""
    counts = Counter()

    def interfere(request, **_):
        if not request.url.endswith(f"/{key}.json") or counts[request.method] >= len(faults):
            return None
        counts[request.method] += 1
        return reply(request, faults[counts[request.method] - 1])

    local_stack.local_session().events.register("before-send.s3", interfere)
    sharing.forget_clients()
    try:
        yield counts
    finally:
        local_stack.local_session().events.unregister("before-send.s3", interfere)
        sharing.forget_clients()


@pytest.fixture
def three_results(paused, puzzledrop, no_pauses):
    for key in "abc":
        paused.solve(key, SUSHI)
    return lambda *words: puzzledrop(*words, "--endpoint-url", paused.url)


@pytest.mark.parametrize("faults", [[503, 503, 500], ["cut off", "cut off"]], ids=str)
def test_a_passing_fault_is_retried_in_report(three_results, faults):
    with failing("b", faults) as counts:
        assert three_results("report").stdout.endswith("3 puzzles: 3 solved\n")
    assert counts["GET"] == len(faults)


def test_and_in_backfill(three_results):
    with failing("b", [503, 503, 500]) as counts:
        assert three_results("backfill").stdout == "Queued 0 of 3 uploads.\n"
    assert counts["HEAD"] == 3


@pytest.mark.parametrize("fault", [500, "cut off"])
def test_a_key_that_keeps_failing_is_named_and_ends_no_report(three_results, fault):
    with failing("b", [fault] * 99):
        run = three_results("report")
    assert run.stdout.endswith("2 puzzles: 2 solved, 1 with no result\n")
    assert run.stderr.startswith("No result for b: S3 kept failing")
    assert run.exit_code == 2


def test_and_backfill_queues_it(three_results):
    with failing("b", [500] * 99):
        assert three_results("backfill", "--dry-run").stdout == "b\nWould queue 1 of 3 uploads.\n"


def test_an_iterator_that_is_read_after_close_says_so():
    with Client() as client:
        iterators = [client.map([SUSHI]), client.results(), client.pending()]
    for iterator in iterators:
        with pytest.raises(StackError, match="The client is closed"):
            next(iterator)


def test_other_misuse_names_its_cause(silent):
    client = Client(endpoint_url=silent)
    with pytest.raises(StackError, match="cannot be pickled"):
        pickle.dumps(client.solve)
    with pytest.raises(InputError, match="number of seconds, not None"):
        client.solve(SUSHI, timeout=None)
    with pytest.raises(InputError, match="such as a list, not int"):
        next(client.map(7))


@pytest.mark.parametrize("error", [KeyError("\x1b[2J"), MemoryError(), EOFError()], ids=repr)
def test_no_crash_has_the_status_of_a_wrong_answer(puzzledrop, monkeypatch, error):
    def crash(*_):
        raise error

    monkeypatch.setattr(solve, "gather_inputs", crash)
    run = puzzledrop("solve", "-")
    assert run.exit_code == 2
    assert "\x1b" not in run.stderr


def test_a_command_with_no_stack_uses_the_serve_on_the_default_port(
    paused, puzzledrop, monkeypatch, tmp_path
):
    monkeypatch.setattr(local_stack, "DEFAULT_PORT", int(paused.url.rpartition(":")[2]))
    paused.solve("a", SUSHI)
    assert puzzledrop("wait", "a").stdout == "sushi\n"
    assert puzzledrop("report").stdout.splitlines()[1].split()[:2] == ["solved", "a"]

    write(tmp_path, {"b.in": CYCLE})
    assert puzzledrop("submit", "b.in").stdout == "cykel\n"
    assert paused.waiting() == 1  # which is a's own event


@pytest.mark.parametrize(
    "line", ["report", "status", "wait a", "backfill", "redrive", "attach", "invite a", "board a"]
)
def test_without_one_it_names_the_option_and_asks_aws_nothing(puzzledrop, monkeypatch, line):
    monkeypatch.setattr(BaseClient, "_make_api_call", None)
    run = puzzledrop(*line.split())
    assert "No `puzzledrop serve` is running" in run.stderr
    assert "--stack" in run.stderr
    assert run.exit_code == 2
