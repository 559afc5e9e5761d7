"""`results`, `pending` and `upload`: nothing that was solved is left out."""

import random
from datetime import UTC, datetime, timedelta

import boto3
import pytest
from botocore.awsrequest import AWSResponse
from moto.s3.models import s3_backends

from puzzledrop import Client, InputError, StackError
from puzzledrop.stack.stored import stored_keys
from tests.support.properties import random_cases
from tests.support.puzzles.generators import zip_of
from tests.support.samples import CYCLE, SNAKE, SUSHI, TYPO
from tests.support.stack.intercepting import denying, intercept

KNOWN_TO_HAVE_BEEN_LEFT_OUT = ["d.puzzle", "f.csv", "job-1.json", "2026.12.29", ".e.in"]
FOLDERS = [
    "",
    "",
    "x/",
    ".git/",
    "__MACOSX/",
    "output/",
    "drops/.exercises/",
    "drops/",
    ".puzzledrop/",
    "/",
    "é +%/",
]
STEMS = ["a", "1", "01", ".a", "output1", "input1", "answer", "README", "k" * 1000, "sweep"]
ENDINGS = ["", ".in", ".ans", ".out", ".txt", ".json", ".json.json", ".zip", ".py", ".gz", ".1"]


@pytest.fixture
def client(paused):
    return Client(endpoint_url=paused.url)


@pytest.mark.parametrize("seed", range(2))
@random_cases(40)
def test_results_holds_every_key_that_wait_calls_solved(paused, client, seed, cases):
    rng = random.Random(seed)
    contents = dict.fromkeys(KNOWN_TO_HAVE_BEEN_LEFT_OUT, SUSHI)
    for _ in range(cases):
        key = rng.choice(FOLDERS) + rng.choice(STEMS) + rng.choice(ENDINGS)
        contents[key] = rng.choice([SUSHI, SUSHI, SNAKE, b"sushi", b"\0"])
    for key, data in contents.items():
        client.upload(key, data)
    assert list(client.pending()) == sorted(contents)
    paused.drain()

    solved = {key for key in contents if client.wait(key, timeout=0).status == "solved"}
    listed = [result.source.key for result in client.results() if result.status == "solved"]
    assert solved >= set(KNOWN_TO_HAVE_BEEN_LEFT_OUT)
    assert listed == sorted(solved)
    assert list(client.pending()) == []


def test_a_name_decides_only_what_becomes_of_a_file_that_is_no_puzzle(paused, client):
    files = {"typo.csv": TYPO, "hello.in": b"Hello", "hello.md": b"Hello", ".DS_Store": b"\0"}
    for key, data in (files | {".packed.bin": zip_of({"a.in": SUSHI})}).items():
        paused.solve(key, data)
    paused.upload("late.csv", SUSHI)

    results = client.results(timeout=60)
    assert [result.source.key for result in results] == [".packed.bin", "hello.in", "typo.csv"]
    assert [entry.name for entry in results.left_out] == [".DS_Store", "hello.md", "late.csv"]
    assert results.left_out[2].reason.startswith("none yet")


@pytest.mark.parametrize(("puzzle", "answer"), [("a.in", "a.ans"), ("input1.txt", "output1.txt")])
def test_an_answer_that_the_caller_may_not_read_is_unchecked(paused, puzzle, answer):
    class Denied:
        def stream(self):
            yield b"<Error><Code>AccessDenied</Code></Error>"

    def deny_uploads(request, **_):
        return AWSResponse(request.url, 403, {}, Denied()) if "/puzzles/" in request.url else None

    paused.solve(puzzle, SUSHI)
    paused.solve(answer, b"cykel")
    session = boto3.Session()
    session.events.register("before-send.s3.GetObject", deny_uploads)
    (result,) = Client(endpoint_url=paused.url, session=session).results()
    assert result.verdict == "unchecked"
    assert result.reason.startswith(f"{answer}: It cannot be read. You may not read uploads.")


def test_since_finds_what_came_in_the_same_second(paused, client):
    for number in range(5):
        now = datetime.now(UTC)
        paused.solve(f"{number}/a", SUSHI)
        assert len(list(client.results(f"{number}/", since=now))) == 1


def test_since_allows_for_a_clock_that_runs_ahead_of_s3s(paused, client, monkeypatch):
    class Ahead(datetime):
        @classmethod
        def now(cls, tz):
            return datetime.now(tz) + timedelta(minutes=5)

    monkeypatch.setattr(stored_keys, "datetime", Ahead)
    now = Ahead.now(UTC)
    paused.solve("a", SUSHI)
    assert len(list(client.results(since=now))) == 1


def test_since_finds_a_result_that_came_long_after_its_upload(paused, client):
    paused.solve("a", SUSHI)
    upload = s3_backends["123456789012"]["aws"].get_object("puzzles", "a")
    upload.last_modified -= timedelta(hours=2)
    assert len(list(client.results(since=datetime.now(UTC) - timedelta(hours=1)))) == 1


def test_a_result_that_may_not_be_read_is_not_called_pending(paused, client, monkeypatch):
    paused.solve("secret", SUSHI)
    intercept(monkeypatch, "HeadObject", denying("secret.json"))
    with pytest.raises(StackError, match="denied to the result of secret"):
        list(client.pending())


def test_an_overwritten_key_is_pending_until_it_has_its_new_result(paused, client, tmp_path):
    (tmp_path / "map").write_bytes(CYCLE)
    paused.solve("jobs/1", SUSHI)
    paused.upload("other", SUSHI)
    assert client.upload("jobs/1", tmp_path / "map") == "jobs/1"
    assert list(client.pending("jobs/")) == ["jobs/1"]
    paused.drain()
    assert list(client.pending("jobs/")) == []
    assert client.wait("jobs/1").answer == "cykel"


@pytest.mark.parametrize(
    ("key", "data", "cause"),
    [
        ("", SUSHI, "names a file"),
        ("folder/", SUSHI, "names a file"),
        ("é" * 513, SUSHI, "at most 1,024 bytes"),
        (7, SUSHI, "A key is text"),
        ("a", None, "not NoneType"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_upload_names_what_is_wrong_with_its_arguments(client, key, data, cause):
    with pytest.raises(InputError, match=cause):
        client.upload(key, data)
