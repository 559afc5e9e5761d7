import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import boto3
import pytest
import requests

from puzzledrop.local import address_warnings
from puzzledrop.local.storage import locations, open_data_folder
from tests.support.page.classroom import Coach
from tests.support.page.visitor import Visitor
from tests.support.samples import SNAKE, SUSHI, posix_only, snake_that_eats, write
from tests.support.stack.driver import eventually
from tests.support.stack.serving import serve


@contextmanager
def serve_a_class(*options):
    """Yields the process with its `class_url`, for which the welcome has two more lines."""
    with serve("--page-host=127.0.0.1", "--page-port=0", *options) as server:
        server.welcome += server.stdout.readline() + server.stdout.readline()
        server.class_url = server.welcome.splitlines()[2].split()[-1]
        yield server


def test_it_answers_any_s3_client_and_stops_cleanly(puzzledrop):
    with serve() as server:
        assert server.url.startswith("http://127.0.0.1:")
        assert "They are temporary" in server.welcome

        s3 = boto3.Session().client("s3", endpoint_url=server.url)
        s3.put_object(Bucket="puzzles", Key="my\x1b snake", Body=SNAKE)
        assert server.stdout.readline() == "solved    my\\x1b snake  pet_snake  7\n"
        stored = s3.get_object(Bucket="results", Key="my\x1b snake.json")
        assert json.load(stored["Body"])["answer"] == "7"

        submitted = puzzledrop("submit", "--endpoint-url", server.url, "-", input=SUSHI)
        assert submitted.stdout == "sushi\n"
    if sys.platform != "win32":  # where a test cannot press Ctrl-C
        assert server.farewell.splitlines()[-1] == "Stopped."
        assert server.returncode == 0


@pytest.mark.slow
def test_the_owners_link_is_on_loopback_and_the_classs_address_refuses_it(puzzledrop):
    for _start in range(2):
        with serve_a_class("--data=data") as server:
            assert server.link.startswith(f"{server.url}/_drop/#")
            assert server.url.startswith("http://127.0.0.1:")
            assert not server.class_url.startswith(f"{server.url}/")
            assert "links that `exercise` and `invite` print" in server.welcome.splitlines()[2]
            owner = Visitor(server.link)
            assert owner.ask("link").ok

            borrower = Visitor(f"{server.class_url}#{owner.token}")
            for action in ("link", "sign", "result", "drawing", "download"):
                reply = borrower.ask(action, files=[{"name": "a.in", "size": 1}])
                assert reply.status_code == 401
                assert "works only at" in reply.json()["message"]
            fields = json.dumps({"link": owner.token, "visitor": owner.secret})
            for body in (fields.encode("utf-16"), fields.replace("local", "\\u006cocal")):
                assert requests.post(f"{owner.page}api/link", body, timeout=30).ok
                assert (
                    requests.post(f"{borrower.page}api/link", body, timeout=30).status_code == 401
                )

            guest = Visitor(puzzledrop("invite", "local", "--endpoint-url", server.url).stdout)
            assert guest.page == server.class_url
            assert guest.ask("link").ok


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.mark.slow
def test_a_plain_serve_keeps_its_class_in_the_users_data_folder(puzzledrop, tmp_path):
    port = free_port()
    folder = locations.default_folder(port)
    (tmp_path / "roster.csv").write_text("Ann\n")
    with serve(f"--port={port}") as server:
        assert f"kept in {folder}, which holds no exercises, uploads or results" in server.welcome
        at = ("--endpoint-url", server.url)
        run = puzzledrop("exercise", "w1", "pet_snake", "--roster=roster.csv", *at)
        assert "links end" not in run.stderr
        assert requests.put(f"{server.url}/puzzles/a", SUSHI, timeout=30).ok
        eventually(lambda: requests.get(f"{server.url}/results/a.json", timeout=30).ok)
        assert "another `puzzledrop serve` is using" in puzzledrop("serve", "--port", port).stderr
    with serve(f"--port={port}", cwd=tmp_path.parent) as server:
        assert f"kept in {folder}, which holds 1 exercise, 1 upload and 1 result" in server.welcome
        assert "Ann" in puzzledrop("board", "w1", *at).stdout
    assert folder.name == f"port-{port}"
    if sys.platform != "win32":
        assert folder.stat().st_mode & 0o777 == 0o700


@posix_only
def test_in_a_folder_that_others_can_enter_they_can_read_no_data(tmp_path):
    bodies = tmp_path / "puzzledrop-bodies"
    bodies.mkdir(0o755)
    with open_data_folder(tmp_path, pytest.fail):
        assert bodies.stat().st_mode & 0o777 == 0o700
        assert (tmp_path / "puzzledrop.sqlite").stat().st_mode & 0o777 == 0o600


@pytest.mark.skipif(sys.platform == "win32", reason="it closes a POSIX terminal")
@pytest.mark.slow
def test_a_temporary_serve_says_so_and_leaves_nothing(puzzledrop, tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    hears_hangups = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)  # even under nohup
    options = (f"--port={free_port()}", "--temporary")
    with serve(*options, env=environment, preexec_fn=hears_hangups) as server:
        assert requests.put(f"{server.url}/puzzles/a", SUSHI, timeout=30).ok
        run = puzzledrop("invite", "guests", "--endpoint-url", server.url)
        assert "is temporary, so its links end when it stops" in run.stderr
        assert list(tmp_path.iterdir())
        server.send_signal(signal.SIGHUP)
        server.wait(30)
    assert list(tmp_path.iterdir()) == []


def test_a_named_folder_is_given_by_its_whole_path_and_port_0_is_temporary(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with locations.choose_data_location(Path("class-data"), 0, is_temporary=False) as named:
        assert named == locations.DataLocation(tmp_path.resolve() / "class-data")
    with locations.choose_data_location(None, 0, is_temporary=False) as unnamed:
        assert unnamed.is_temporary
    assert not unnamed.path.exists()


def test_data_with_temporary_is_refused(puzzledrop):
    run = puzzledrop("serve", "--port=0", "--data=data", "--temporary")
    assert run.exit_code == 2
    assert "Choose one" in run.stderr
    assert not Path("data").exists()


def test_a_busy_port_gives_a_clear_error(puzzledrop):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        run = puzzledrop("serve", "--temporary", "--port", port)
    cause = "" if sys.platform == "win32" else "Address already in use"
    assert f"Cannot listen on 127.0.0.1 port {port}: {cause}" in run.stderr
    assert run.exit_code == 2


@pytest.mark.slow
@pytest.mark.parametrize("count", [200, 2000])
def test_the_aws_cli_syncs_a_folder(puzzledrop, tmp_path, count):
    answers = {f"{number}.in": number % 25 + 1 for number in range(count)}
    write(tmp_path, {name: snake_that_eats(answer) for name, answer in answers.items()})

    with serve() as server:
        started = time.monotonic()
        command = [shutil.which("aws"), "s3", "sync", "--quiet", tmp_path, "s3://puzzles/"]
        with subprocess.Popen(command, env=os.environ | {"AWS_ENDPOINT_URL": server.url}) as sync:
            announced = {server.stdout.readline().split()[1] for _ in range(count)}
        print(f"{count} files synced and answered in {time.monotonic() - started:.1f} s")
        report = puzzledrop("report", "--json", "--endpoint-url", server.url)

    assert sync.returncode == 0
    assert announced == answers.keys()
    stored = map(json.loads, report.stdout.splitlines())
    assert {item["source"]["name"]: int(item["answer"]) for item in stored} == answers


@pytest.mark.slow
def test_the_very_first_upload_is_answered_and_a_client_may_hang_up(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def put(key, missing=0):
        with (
            suppress(ConnectionRefusedError),
            socket.create_connection(("127.0.0.1", port)) as link,
        ):
            size = len(SUSHI) + missing
            head = f"PUT /puzzles/{key} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {size}"
            link.sendall(f"{head}\r\n\r\n".encode() + SUSHI)
            if not missing:
                return link.recv(12)
        return None

    with ThreadPoolExecutor() as pool, (tmp_path / "log").open("w") as log:
        first = pool.submit(eventually, lambda: put("first"), pause=0.001)
        with serve(f"--port={port}", "--temporary", stderr=log) as server:
            assert first.result() == b"HTTP/1.1 200"
            assert server.stdout.readline().split()[:2] == ["solved", "first"]
            put("cut-off", missing=5)
            put("last")
            assert server.stdout.readline().split()[:2] == ["solved", "last"]
    assert (tmp_path / "log").read_text("utf-8") == ""


@pytest.mark.skipif(sys.platform != "linux", reason="it sets a Linux limit")
@pytest.mark.slow
def test_a_crowd_at_the_page_leaves_the_buckets_their_port():
    import resource

    resource.setrlimit(resource.RLIMIT_NOFILE, [resource.getrlimit(resource.RLIMIT_NOFILE)[1]] * 2)
    with serve_a_class() as server, ExitStack() as crowd:
        port = urlsplit(server.class_url).port
        resource.prlimit(server.pid, resource.RLIMIT_NOFILE, (1024, 1024))
        for _ in range(1050):
            crowd.enter_context(socket.create_connection(("127.0.0.1", port)))
        assert requests.put(f"{server.url}/puzzles/a", SUSHI, timeout=30).ok
        assert server.stdout.readline().startswith("solved")


@pytest.mark.parametrize(
    ("host", "is_open"), [("0.0.0.0", True), ("192.0.2.7", True), ("::1", False)]
)
def test_it_says_who_can_reach_the_buckets(host, is_open):
    url = "http://127.0.0.1:4566"
    said = " ".join(address_warnings(host, None, url, f"{url}/_drop/", {}))
    assert ("Anyone who can reach port 4566" in said) == is_open


@pytest.mark.parametrize(
    ("page_host", "is_dead"),
    [(None, True), ("192.0.2.8", True), ("192.0.2.7", False), ("0.0.0.0", False)],
)
def test_links_are_dead_only_if_their_address_is_not_served(page_host, is_dead):
    links = {"http://192.0.2.7:8080/_drop/": ["w1"]}
    page_url = f"http://{page_host}:8080/_drop/"
    said = " ".join(
        address_warnings("127.0.0.1", page_host, "http://127.0.0.1:4566", page_url, links)
    )
    assert ("--page-host 192.0.2.7 --page-port 8080" in said) == is_dead


@pytest.mark.slow
def test_it_says_that_stored_links_are_dead_without_their_page_host(puzzledrop):
    with serve_a_class("--data=data") as server:
        coach = Coach(puzzledrop, server.url)
        coach.enrol("Ann")
        coach.run("invite", "guests")
    with serve("--data=data", stderr=subprocess.STDOUT) as again:
        said = again.stdout.readline()
    assert f"The links of w1, guests are dead: they lead to {server.class_url}" in said
