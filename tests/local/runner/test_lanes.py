"""Slow, hanging and heavy files hold up neither a small file nor the end of `serve`."""

import gzip
import signal
import subprocess
import threading
import time
from contextlib import contextmanager

import psutil
import pytest
import requests

from puzzledrop.local.runner import lanes
from tests.support.files.packers import as_zip
from tests.support.puzzles.packages import MAZE, MAZE_MODULE, UNRULY_MODULE, changed
from tests.support.samples import SUSHI, posix_only, write
from tests.support.stack.driver import eventually
from tests.support.stack.serving import PUZZLEDROP, serve

LONG = as_zip({f"{n}.in": SUSHI + b"\n" * 600_000 for n in range(2)})
MORE_THAN_ALL_LANES = 25


@contextmanager
def stalling(live):
    """Holds up each batch that has a key with `slow` in it."""
    go_on = threading.Event()
    invoke = live.poller.invoke

    def stall_and_invoke(event):
        if "slow" in str(event):
            go_on.wait(60)
            return None
        return invoke(event)

    live.poller.invoke = stall_and_invoke
    try:
        yield
    finally:
        go_on.set()


@pytest.mark.parametrize("slow", [LONG, as_zip({"a.gz": gzip.compress(SUSHI)})], ids=["big", "gz"])
def test_long_work_holds_up_neither_a_small_zip_nor_a_file_that_is_too_large(live, slow):
    with stalling(live):
        for number in range(MORE_THAN_ALL_LANES):
            live.upload(f"slow-{number}", slow)
        live.upload("large", b">" * (4 << 20))
        live.upload("small", as_zip({"a.in": SUSHI}))
        assert eventually(lambda: live.result("large"), 30)["error"]["code"] == "too_large"
        assert eventually(lambda: live.result("small"), 30)["summary"]["solved"] == 1


@pytest.mark.parametrize(("folder", "data"), [("", MAZE), ("maze/", SUSHI)], ids=["seen", "named"])
def test_files_of_an_added_type_hold_up_no_built_in_puzzle(packages, live, folder, data):
    packages.install("maze", MAZE_MODULE)
    with stalling(live):
        for number in range(MORE_THAN_ALL_LANES):
            live.upload(f"{folder}slow-{number}", data)
        live.upload("map", SUSHI)
        live.upload("zip", as_zip({"a.in": SUSHI, "a.ans": b"sushi"}))
        assert eventually(lambda: live.result("map"), 30)["answer"] == "sushi"
        assert eventually(lambda: live.result("zip"), 30)["summary"]["solved"] == 1


def test_a_fault_in_a_lane_does_not_end_it(quick_renewals, live, capsys):
    def fail_once(receive=live.poller.receive):
        live.poller.receive = receive
        raise OSError("no more files")

    live.poller.receive = fail_once
    live.upload("map", SUSHI)
    assert eventually(lambda: live.result("map"), 10)["answer"] == "sushi"
    live.upload("next", SUSHI)
    assert eventually(lambda: live.result("next"), 10)["answer"] == "sushi"
    assert "no more files" in capsys.readouterr().err


@pytest.fixture
def quick_renewals(monkeypatch):
    monkeypatch.setattr(lanes, "SECONDS_BETWEEN_RENEWALS", 1)
    monkeypatch.setattr(lanes, "_usable_cores", lambda: 1)


@pytest.mark.slow
def test_waiting_for_a_lane_uses_up_no_delivery(quick_renewals, live):
    def receive_and_note(receive=live.poller.receive):
        messages = receive()
        received.extend(messages)
        return messages

    received = []
    live.poller.receive = receive_and_note
    with stalling(live):
        live.upload("slow", LONG)
        eventually(lambda: received)
        live.stack.sqs.set_queue_attributes(
            QueueUrl=live.stack.queue_url, Attributes={"VisibilityTimeout": "4"}
        )
        live.upload("waiting", LONG)
        time.sleep(6)
        assert len(received) == 2


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@posix_only
@pytest.mark.slow
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_serve_answers_a_map_beside_files_that_hang_and_leaves_no_process(
    packages, monkeypatch, tmp_path, stop
):
    packages.install("unruly", changed(UNRULY_MODULE, "time_limit=600"))
    monkeypatch.setenv("PYTHONPATH", str(packages.folder), prepend=":")
    log = tmp_path / "log"
    with log.open("w") as stderr, serve("--data", tmp_path / "data", stderr=stderr) as server:
        for key in "ab":
            requests.put(f"{server.url}/puzzles/{key}", b"do hang", timeout=30)
        eventually(lambda: log.read_text().count("hanging") == 2)
        requests.put(f"{server.url}/puzzles/map", SUSHI, timeout=30)
        assert server.stdout.readline().split()[:2] == ["solved", "map"]

        family = psutil.Process(server.pid).children(recursive=True)
        server.send_signal(getattr(signal, stop))
        server.wait(60)
    eventually(lambda: all(map(is_gone, family)))
    assert log.read_text().replace("hanging", "").strip() == ""


@pytest.mark.slow
def test_submit_solves_many_files_of_the_users_own_type_and_shows_what_it_prints(
    packages, monkeypatch, tmp_path
):
    packages.install("unruly", UNRULY_MODULE)
    monkeypatch.setenv("PYTHONPATH", str(packages.folder), prepend=":")
    write(tmp_path, {f"{number}.in": b"do print" for number in range(401)})
    run = subprocess.run([PUZZLEDROP, "submit", tmp_path], capture_output=True, text=True)
    assert run.stdout.endswith("401 puzzles: 401 solved\n")
    assert run.stderr.count("noise") == 401
