"""A report is of what the puzzle bucket holds now."""

import json
import threading

import pytest

from puzzledrop import Client
from tests.support.samples import CYCLE, SUSHI, TYPO
from tests.support.stack.intercepting import intercept, record_keys
from tests.support.tables import answers_in


@pytest.fixture
def report(paused, puzzledrop):
    return lambda *options: puzzledrop("report", "--endpoint-url", paused.url, *options)


def solve_and_delete(paused, key, data):
    paused.solve(key, data)
    paused.s3.delete_object(Bucket="puzzles", Key=key)


def test_deleting_the_rejected_uploads_turns_a_batch_green(paused, report):
    paused.solve("a.in", SUSHI)
    solve_and_delete(paused, "b.in", TYPO)
    solve_and_delete(paused, "c.in", b"Hello")
    run = report()
    assert answers_in(run.stdout) == ["sushi"]
    assert run.stderr == "Left out 2 results whose upload is deleted. See `report --deleted`.\n"
    assert run.exit_code == 0
    assert len(paused.result_keys()) == 3


def test_deleted_shows_them_with_no_time_of_upload(paused, report):
    paused.solve("a.in", SUSHI)
    solve_and_delete(paused, "b.in", b"Hello")
    run = report("--deleted", "--json")
    sources = [json.loads(line)["source"] for line in run.stdout.splitlines()]
    assert {each["key"]: "uploaded_at" in each for each in sources} == {"a.in": True, "b.in": False}
    assert run.exit_code == 1


def test_a_renamed_upload_counts_once(paused):
    solve_and_delete(paused, "map.txt.filepart", SUSHI)
    paused.solve("map.txt", SUSHI)
    client = Client(endpoint_url=paused.url)
    assert [result.source.key for result in client.results()] == ["map.txt"]
    assert len(list(client.results(deleted=True))) == 2


def test_a_deleted_puzzle_takes_no_part_in_the_pairing(paused, report):
    solve_and_delete(paused, "1.txt", CYCLE)
    paused.solve("1.in", SUSHI)
    paused.solve("1.out", b"sushi")
    assert json.loads(report("--json").stdout)["verdict"] == "correct"


@pytest.mark.parametrize(
    ("key", "content_type"),
    [
        ("_SUCCESS", "text/plain"),
        ("job/_started_17", "text/plain"),
        ("week1.2_$folder$", "text/plain"),
        ("week1/", "text/plain"),
        ("a", "application/x-directory"),
        ("v1.in", "application/x-directory; charset=UTF-8"),
    ],
)
def test_an_empty_marker_is_no_puzzle_and_is_not_awaited(paused, report, key, content_type):
    paused.upload("a.in", SUSHI)
    paused.s3.put_object(Bucket="puzzles", Key=key, Body=b"", ContentType=content_type)
    paused.drain()
    run = report("--json")
    assert json.loads(run.stdout)["answer"] == "sushi"
    assert run.stderr == ""
    assert run.exit_code == 0
    assert list(Client(endpoint_url=paused.url).pending()) == []


@pytest.mark.parametrize(("key", "data"), [("map", b""), ("_1.in", b""), ("_SUCCESS", TYPO)])
def test_any_other_file_is_still_rejected(paused, report, key, data):
    paused.solve(key, data)
    assert json.loads(report("--json").stdout)["status"] == "rejected"


def test_a_result_that_holds_a_puzzle_spares_the_read_of_its_upload(paused, report, monkeypatch):
    keys = ["3.dat", "out/7.txt", "in/7.txt"]
    for key in keys:
        paused.solve(key, SUSHI)
    reads = record_keys(monkeypatch, "GetObject")
    report()
    assert sorted(reads) == sorted(f"{key}.json" for key in keys)


def test_files_that_the_pairing_opens_are_read_together(paused, report, monkeypatch):
    files = {"3.dat": b"Hello" * 20_000, "in/7.txt": b"Hello", "out/7.txt": b"sushi"}
    for key, data in files.items():
        paused.solve(key, data)
    all_at_once = threading.Barrier(len(files), timeout=20)

    def wait_for_the_others(send, parameters):
        if parameters["Bucket"] == "puzzles":
            all_at_once.wait()
        return send(parameters)

    intercept(monkeypatch, "GetObject", wait_for_the_others)
    assert "1 rejected, 1 skipped" in report().stdout
