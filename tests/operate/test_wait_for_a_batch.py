"""`wait --prefix` and `Client.wait_all`. Each test says what happens between two polls."""

import json
import random
import sys

import pytest

from puzzledrop import Client, ResultTimeout
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.operate import dead_letters, queues
from puzzledrop.store import Upload, message_for
from tests.support.puzzles.generators import zip_of
from tests.support.samples import CYCLE, SAMURAI, SUSHI, TYPO
from tests.support.stack.intercepting import intercept, record_keys, refusal
from tests.support.tables import answers_in

ANSWERS = {SUSHI: "sushi", CYCLE: "cykel", SAMURAI: "samuraj"}


@pytest.fixture
def client(paused):
    return Client(endpoint_url=paused.url)


@pytest.mark.parametrize("options", [[], ["--json"], ["--csv=-"]], ids=str)
def test_it_ends_as_report_does(paused, operate, between_polls, options):
    files = {"a.in": SUSHI, "a.out": b"cykel", "b.in": TYPO, "c.zip": zip_of({"d.in": CYCLE})}
    for name, data in files.items():
        paused.upload(f"week/{name}", data)
    between_polls(paused.drain, lambda: paused.upload("other/e.in", SUSHI))

    waited = operate("wait", "--prefix=week/", *options)
    reported = operate("report", "--prefix=week/", *options)
    assert waited.stdout == reported.stdout
    assert "sushi" in waited.stdout
    assert waited.exit_code == 1


def test_it_waits_for_what_arrives_while_it_reads(paused, client, between_polls):
    paused.solve("a.in", SUSHI)
    between_polls(lambda: paused.upload("b.in", CYCLE), lambda: None, paused.drain)
    assert [result.answer for result in client.wait_all("", 30)] == ["sushi", "cykel"]


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 20))]
)
def test_it_never_ends_with_a_stale_or_a_missing_result(paused, client, between_polls, seed):
    chance = random.Random(seed)
    held = {}

    def put(key):
        data = chance.choice(list(ANSWERS))
        paused.upload(key, data)
        held[key] = ANSWERS[data]

    def change():
        key = f"{chance.randrange(4)}.in"
        if chance.random() < 0.3:
            paused.s3.delete_object(Bucket="puzzles", Key=key)
            held.pop(key, None)
        else:
            put(key)

    def step():
        """It ends with an upload, so there is always something left to wait for."""
        for action in chance.choices([change, paused.drain], k=3):
            action()
        put(chance.choice([*held, "new.in"]))

    for number in range(4):
        put(f"{number}.in")
    steps = [step, lambda: None] * 4 + [paused.drain]
    between_polls(*steps)
    results = client.wait_all("", 30)
    assert {result.source.key: result.answer for result in results} == held
    assert results.left_out == []


def test_a_poll_makes_no_request_for_a_key_that_is_unchanged(
    paused, client, between_polls, monkeypatch
):
    paused.solve("a.in", SUSHI)
    paused.solve("b.dat", SUSHI)
    paused.upload("late.in", SUSHI)
    between_polls(lambda: None, lambda: None, lambda: paused.solve("a.in", CYCLE), paused.drain)
    reads = record_keys(monkeypatch, "GetObject", bucket="results")
    heads = record_keys(monkeypatch, "HeadObject")
    client.wait_all("", 30)
    # `solve` has read a.in's new result once too.
    assert sorted(reads) == ["a.in.json"] * 3 + ["b.dat.json", "late.in.json"]
    assert "late.in.json" not in heads


def test_at_the_timeout_it_names_what_is_missing(paused, operate, client):
    paused.solve("a.in", SUSHI)
    paused.solve("stale.in", SUSHI)
    paused.upload("stale.in", CYCLE)
    paused.upload("late.in", CYCLE)
    run = operate("wait", "--prefix=", "--timeout=0")
    assert answers_in(run.stdout) == ["sushi"]
    assert "No result for late.in: none yet" in run.stderr
    assert "No result for stale.in: its result is of an older upload" in run.stderr
    assert run.exit_code == 2
    with pytest.raises(ResultTimeout, match=r"no result for late\.in, stale\.in"):
        client.wait_all("", 0)


def test_a_prefix_with_no_upload_is_no_success(paused, operate, client):
    paused.solve("week/a.in", SUSHI)
    paused.s3.delete_object(Bucket="puzzles", Key="week/a.in")
    paused.upload("week/_SUCCESS", b"")
    paused.s3.put_object(Bucket="puzzles", Key="week/b", ContentType="application/x-directory")
    paused.drain()
    run = operate("wait", "--prefix=week/", "--timeout=0")
    assert "There is no upload below 'week/'" in run.stderr
    assert run.exit_code == 2
    with pytest.raises(ResultTimeout, match="no upload"):
        client.wait_all("week/", 0)


def test_it_may_start_before_the_first_upload(paused, client, between_polls):
    between_polls(lambda: None, lambda: paused.solve("a.in", SUSHI))
    assert [result.answer for result in client.wait_all("", 30)] == ["sushi"]


@pytest.fixture
def outdated(paused, monkeypatch):
    """The result of `a.in` is wrong, and from when a type was installed that has changed since."""
    monkeypatch.setattr(queues, "is_on", lambda trigger: True)  # the test does its work
    paused.solve("a.in", SUSHI)
    paused.drain()
    place = {"Bucket": "results", "Key": "a.in.json"}
    stored = paused.s3.get_object(**place)
    version = stored["Metadata"]["solver-version"] + "+0123456789ab"
    document = json.load(stored["Body"]) | {"solver_version": version, "answer": "cykel"}
    metadata = stored["Metadata"] | {"solver-version": version}
    paused.s3.put_object(**place, Body=json.dumps(document), Metadata=metadata)


def test_it_waits_while_serve_solves_again_for_a_changed_type(
    paused, client, outdated, between_polls
):
    message = message_for(Upload("puzzles", "a.in"))
    paused.stack.sqs.send_message(QueueUrl=paused.stack.queue_url, MessageBody=message)
    between_polls(lambda: None, lambda: None, paused.drain)
    assert [result.answer for result in client.wait_all("", 30)] == ["sushi"]


def test_it_does_not_wait_for_a_result_that_serve_keeps(paused, client, outdated, between_polls):
    paused.upload("other.in", SUSHI)
    between_polls(lambda: None, paused.drain)
    assert [result.answer for result in client.wait_all("a", 30)] == ["cykel"]


def test_a_wait_for_one_key_gives_the_changed_types_result_too(
    paused, client, operate, outdated, between_polls
):
    message = message_for(Upload("puzzles", "a.in"))
    paused.stack.sqs.send_message(QueueUrl=paused.stack.queue_url, MessageBody=message)
    run = operate("wait", "a.in", "--timeout=0")
    assert "from before the puzzle types changed" in run.stderr
    assert run.exit_code == 2

    between_polls(lambda: None, paused.drain)
    assert client.wait("a.in", 30).answer == "sushi"


def test_a_wait_for_one_key_takes_a_result_that_serve_keeps(
    paused, client, outdated, between_polls
):
    paused.upload("other.in", SUSHI)
    between_polls(paused.drain)
    assert client.wait("a.in", 30).answer == "cykel"


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["wait", "--timeout=0", "--prefix=s3://puzzles/week/"], "Leave out s3://puzzles/"),
        (["wait", "--timeout=0", "s3://puzzles/week/a.in"], "Leave out s3://puzzles/"),
        (["report", "--prefix=s3://puzzles/week/"], "Leave out s3://puzzles/"),
        (["wait", "--timeout=0", "week/"], "--prefix"),
    ],
    ids=str,
)
def test_an_address_or_a_folder_in_place_of_a_key_is_refused(operate, arguments, advice):
    run = operate(*arguments)
    assert advice in run.stderr
    assert run.exit_code == 2


def test_it_does_not_wait_for_a_clash(paused, client):
    paused.s3.put_object(Bucket="results", Key="a.json", Body=b"{}")
    paused.upload("a", SUSHI)
    results = client.wait_all("", 30)
    assert list(results) == []
    assert "is not this upload's result" in results.left_out[0].reason


@pytest.fixture
def dead_letter(paused, monkeypatch):
    """The upload `a.in` has failed every try."""
    monkeypatch.setattr(dead_letters, "_EMPTY_REPLIES_TO_BELIEVE", 1)
    paused.mute()
    upload = Upload("puzzles", "a.in", version_hint=paused.upload("a.in", SUSHI))
    url = paused.stack.dead_letter_url
    paused.stack.sqs.send_message(QueueUrl=url, MessageBody=message_for(upload))


def test_it_does_not_wait_for_a_dead_letter(paused, operate, dead_letter):
    run = operate("wait", "--prefix=", "--timeout=30")
    assert "No result for a.in: it failed every try" in run.stderr
    assert run.exit_code == 2
    assert paused.dead() == 1


@pytest.mark.slow
@pytest.mark.parametrize("mend", ["upload again", "backfill"])
def test_an_old_dead_letter_ends_no_wait(paused, operate, dead_letter, between_polls, mend):
    if mend == "backfill":
        operate("backfill")
    else:
        paused.upload("a.in", SUSHI)
    between_polls(lambda: None, lambda: None, lambda: paused.notify("a.in"))
    assert operate("wait", "--prefix=", "--timeout=30").exit_code == 0


def test_it_needs_no_right_to_the_queues(paused, operate, between_polls, monkeypatch):
    paused.upload("a.in", SUSHI)
    intercept(monkeypatch, "GetQueueAttributes", refusal)
    between_polls(lambda: None, lambda: None, paused.drain)
    assert json.loads(operate("wait", "--prefix=", "--json").stdout)["answer"] == "sushi"


@pytest.mark.parametrize("words", [[], ["a.in", "--prefix=a"]], ids=str)
def test_it_takes_either_keys_or_a_prefix(puzzledrop, words):
    run = puzzledrop("wait", *words)
    assert "either keys or --prefix" in run.stderr
    assert run.exit_code == 2


def test_its_bar_shows_the_time_left_of_a_total_that_grows(capsys, monkeypatch):
    clock = iter(range(1000))
    monkeypatch.setattr("tqdm.std.time", lambda: next(clock))
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with TERMINAL.meter("Waiting") as show:
        show(1, 10)
        show(5, 20)
    last_bar = capsys.readouterr().err.partition("5/20")[2]
    assert "<00:" in last_bar
