import gzip
import itertools
import re
import subprocess
import sys
import threading
from datetime import date, timedelta

import boto3
import pytest
from botocore.awsrequest import AWSResponse

from puzzledrop import Client, InputError, PuzzledropError, ResultTimeout, StackError
from tests.support import manual
from tests.support.puzzles.generators import zip_of
from tests.support.samples import CYCLE, SNAKE, SUSHI, TYPO, snake_that_eats

WATCHED = """
import logging, os, signal, sys
def settings():
    root = logging.getLogger()
    return dict(os.environ), root.level, root.handlers[:], list(map(signal.getsignal, (2, 15)))
before = settings()
{}
assert settings() == before and "moto" not in sys.modules
"""


@pytest.fixture
def client(live):
    return Client(endpoint_url=live.url)


def test_the_first_example_prints_its_result_and_changes_no_setting():
    program = WATCHED.format(manual.block("programs", "client.solve"))
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("solved sushi\n", "")


@pytest.mark.slow
@pytest.mark.parametrize("call", ["client.solve", "client.map", "client.upload"])
def test_the_examples_pass_mypy_and_run(call):
    example = manual.block("programs", call)
    subprocess.run(
        [sys.executable, "-m", "mypy", "--config-file=", "--strict", "-c", example], check=True
    )
    assert "sushi" in subprocess.check_output([sys.executable, "-c", example], text=True)


def test_it_says_where_a_served_stack_is(client, live):
    assert client.endpoint_url == live.url
    assert client.puzzle_bucket == "puzzles"
    assert client.results_bucket == "results"


def test_map_gives_each_kind_of_input_what_solve_gives_it(puzzle_stack, tmp_path):
    (tmp_path / "notes.md").write_bytes(SNAKE)
    inputs = [SUSHI, CYCLE.decode(), tmp_path / "notes.md", SUSHI, TYPO, b"", b"\0\1", "\ud800"]
    inputs += [zip_of({"a.in": SUSHI}), gzip.compress(SNAKE), b">" * (2 << 20), b"PK\3\4 cut"]
    inputs.append(gzip.compress(SNAKE)[:-9])

    def gist(result):
        return result.status, result.answer, result.error, result.source.sha256

    together = list(puzzle_stack.map(inputs))
    assert list(map(gist, together)) == [gist(puzzle_stack.solve(each)) for each in inputs]
    assert [result.answer for result in together[:5]] == ["sushi", "cykel", "7", "sushi", None]
    assert together[2].source.name.endswith("notes.md")
    assert together[-1].source.sha256


@pytest.mark.slow
def test_map_keeps_the_order_packs_zips_and_reads_only_so_far_ahead(client, live):
    counts = itertools.count()
    results = client.map(snake_that_eats(count % 9 + 1) for count in counts)
    assert [int(next(results).answer) for _ in range(900)] == list(range(1, 10)) * 100
    assert 2000 < next(counts) <= 900 + 2200
    assert 5 <= len(live.result_keys()) <= 15


def test_map_gives_the_results_before_a_bad_input_and_then_its_error(client):
    results = client.map([SUSHI, CYCLE, 7, SUSHI])
    assert [next(results).answer, next(results).answer] == ["sushi", "cykel"]
    with pytest.raises(InputError, match="not int"):
        next(results)


def test_map_answers_a_refused_file_each_time_that_it_is_given(client, tmp_path):
    large = tmp_path / "large.in"
    large.write_bytes(b">" * (2 << 20))
    results = client.map([SUSHI, large, large, CYCLE])
    assert [result.answer for result in results] == ["sushi", None, None, "cykel"]


def test_map_yields_from_an_endless_stream_of_refused_inputs(client):
    results = client.map(itertools.repeat(b">" * (2 << 20)))
    assert next(results).error.code == "too_large"


def test_results_flattens_archives_and_keeps_to_its_prefix(paused):
    paused.solve("w/z.zip", zip_of({"a.in": SUSHI, "b.in": CYCLE}))
    paused.solve("other.in", SNAKE)
    stored = Client(endpoint_url=paused.url).results(prefix="w/")
    assert [result.answer for result in stored] == ["sushi", "cykel"]


@pytest.mark.parametrize("versioning", ["Enabled", "Suspended"])
def test_wait_never_gives_an_older_uploads_result(paused, versioning):
    paused.s3.put_bucket_versioning(
        Bucket="puzzles", VersioningConfiguration={"Status": versioning}
    )
    client = Client(endpoint_url=paused.url)
    paused.solve("a", SUSHI)
    paused.solve("a-longer-key", SNAKE)
    assert client.wait("a", timeout=0).answer == "sushi"
    paused.upload("a", CYCLE)
    with pytest.raises(TimeoutError, match="of an older upload"):
        client.wait("a", timeout=0.1)
    (later := threading.Timer(0.1, paused.drain)).start()
    assert client.wait("a", timeout=30).answer == "cykel"
    later.join()
    paused.s3.delete_object(Bucket="puzzles", Key="a")
    with pytest.raises(ResultTimeout, match="no such upload"):
        client.wait("a", timeout=0)


def test_the_wait_command_prints_what_has_come_and_names_the_rest(paused, puzzledrop):
    paused.solve("a", SUSHI)
    paused.upload("b", CYCLE)
    wait = ("wait", "--endpoint-url", paused.url, "--timeout=0.1", "a")
    assert (puzzledrop(*wait).stdout, puzzledrop(*wait).exit_code) == ("sushi\n", 0)
    run = puzzledrop(*wait, "b")
    assert (run.stderr, run.exit_code) == ("No result for b: it has no result yet.\n", 2)


def test_every_failure_is_one_of_its_own_exceptions(paused, tmp_path):
    client = Client(endpoint_url=paused.url)
    for kind, cause, call in (
        (ResultTimeout, "may yet come", lambda: client.solve(SUSHI, timeout=0)),
        (InputError, "gone.in", lambda: client.solve(tmp_path / "gone.in")),
        (InputError, "not int", lambda: client.solve(7)),
        (InputError, "use `solve`", lambda: next(client.map("2 3"))),
        (InputError, "text in UTF-8", lambda: client.wait("\udc80")),
        (InputError, "text in UTF-8", lambda: next(client.results(tmp_path))),
        (InputError, "not str", lambda: next(client.results(since="2h"))),
        (StackError, "needs a stack", lambda: Client(profile="work")),
    ):
        with pytest.raises(kind, match=re.escape(cause)) as caught:
            call()
        assert isinstance(caught.value, PuzzledropError)


def test_since_may_be_a_date(paused):
    paused.solve("a", SUSHI)
    client = Client(endpoint_url=paused.url)
    days = (date.today() + timedelta(days=n) for n in (-1, 1))
    assert [len(list(client.results(since=day))) for day in days] == [1, 0]


def test_it_uses_the_callers_session_and_outlasts_s3s_slow_down(paused, no_pauses):
    paused.solve("a", SUSHI)
    session, refusals = boto3.Session(), [1, 2, 3]

    class Body:
        def stream(self):
            yield b"<Error><Code>SlowDown</Code></Error>"

    def slow_down(request, **_):
        return AWSResponse(request.url, 503, {}, Body()) if refusals and refusals.pop() else None

    session.events.register("before-send.s3.GetObject", slow_down)
    (result,) = Client(endpoint_url=paused.url, session=session).results()
    assert (result.answer, refusals) == ("sushi", [])


def test_one_slow_reply_holds_up_no_other_request(paused):
    for number in range(80):
        paused.stack.s3.put_object(Bucket="results", Key=f"{number:02}.json", Body=b"")
    session, last_was_sent, waits = boto3.Session(), threading.Event(), []

    def hold_the_first(request, **_):
        if request.url.endswith("/00.json"):
            waits.append(last_was_sent.wait(30))
        elif request.url.endswith("/79.json"):
            last_was_sent.set()

    session.events.register("before-send.s3.GetObject", hold_the_first)
    list(Client(endpoint_url=paused.url, session=session).results())
    assert waits == [True]
