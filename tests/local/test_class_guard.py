"""What a client without the owner's secret can do on `serve`."""

import json
import shutil
import sys
from pathlib import Path

import pytest
import requests

from puzzledrop.local import start_stack
from puzzledrop.stack import local_stack, owners_secret
from tests.support.page.classroom import Coach, stored
from tests.support.samples import SUSHI
from tests.support.stack import events
from tests.support.stack.driver import Driver

ROSTER = "drops/.exercises/w1/roster"
COPY = "x-amz-copy-source"


@pytest.fixture
def coach(paused, puzzledrop):
    coach = Coach(puzzledrop, paused.url)
    (coach.pupil,) = coach.enrol("Zelda").values()
    return coach


@pytest.fixture
def other_account(coach, monkeypatch, tmp_path):
    """Gives the file of the owner's secret, which commands no longer find."""
    secret_file = owners_secret.file_for(int(coach.url.rpartition(":")[2]))
    monkeypatch.setattr(owners_secret, "file_for", lambda port: tmp_path / "none")
    return secret_file


def test_no_request_reaches_a_class_on_either_port(paused, coach, subtests):
    kept = stored(paused)
    attempts = [
        ("GET", f"/links/{ROSTER}", {}),
        ("HEAD", f"/links/{ROSTER}", {}),
        ("GET", f"/links/{ROSTER}?versionId=null", {}),
        ("GET", f"//links/{ROSTER}", {}),
        ("GET", f"/links%2F{ROSTER}", {}),
        ("GET", f"/links-{'0' * 40}/{ROSTER}", {}),
        ("GET", f"/{ROSTER}", {"Host": "links.localhost"}),
        ("GET", "/links", {}),
        ("GET", "/links;a", {}),
        ("GET", "/links/?versions", {}),
        ("PUT", f"/links/{ROSTER}", {}),
        ("PUT", "/links?notification", {}),
        ("POST", "/links?delete", {}),
        ("DELETE", f"/links/{ROSTER}", {}),
        ("PUT", "/puzzles/copy", {COPY: f"links/{ROSTER}"}),
        ("PUT", "/puzzles/copy", {COPY: f"/%6cinks/{ROSTER}"}),
        ("PUT", "/puzzles/copy", {COPY: f"//puzzles/links/{ROSTER}"}),
        ("PUT", "/puzzles/copy?partNumber=1&uploadId=1", {COPY: f"links/{ROSTER}"}),
    ]
    for url in (paused.url, paused.s3.meta.endpoint_url):
        for method, path, headers in attempts:
            with subtests.test(f"{method} {url}{path} {headers}"):
                assert requests.request(method, url + path, headers=headers).status_code == 403
    assert stored(paused) == kept


def test_the_function_reads_no_roster_for_whoever_queues_its_key(paused, coach):
    message = json.dumps(events.s3(ROSTER)).replace('"puzzles"', '"links"')
    assert '"links"' in message
    paused.stack.sqs.send_message(QueueUrl=paused.stack.queue_url, MessageBody=message)
    paused.drain()
    assert paused.result_keys() == []


def test_no_reply_gives_the_alias_away(paused):
    client = local_stack.served_at(paused.url).client
    function = client("lambda").get_function_configuration(FunctionName=paused.stack.function)
    assert paused.stack.link_bucket not in str([function, client("s3").list_buckets()])


def test_another_account_is_told_what_it_needs(coach, other_account):
    for command in (["board", "w1"], ["exercise", "--list"], ["invite", "guests"]):
        run = coach.run(*command)
        assert "set PUZZLEDROP_SECRET" in run.stderr
        assert run.exit_code == 2


def test_the_secret_works_from_another_account(coach, other_account):
    def board_with(secret):
        return coach.run("board", "w1", env={"PUZZLEDROP_SECRET": secret})

    assert "Zelda" in board_with(other_account.read_text()).stdout
    assert "set PUZZLEDROP_SECRET" in board_with("a guess").stderr


def test_pupils_and_uploads_need_no_secret(paused, coach, other_account):
    assert coach.pupil.ask("link").json()["pupil"] == "Zelda"
    assert requests.put(f"{paused.url}/puzzles/links/a.in", SUSHI).ok
    paused.drain()
    assert requests.get(f"{paused.url}/results/links/a.in.json").json()["answer"] == "sushi"


def test_the_secret_is_not_offered_to_another_machine(paused):
    elsewhere = paused.url.replace("127.0.0.1", "192.0.2.7")  # nothing is sent there
    assert owners_secret.link_bucket_at(elsewhere) == "links"


@pytest.mark.skipif(sys.platform == "win32", reason="there, the user's folder is what is private")
def test_the_secrets_file_is_private_and_ends_with_the_stack():
    with start_stack(trigger=False) as local:
        secret_file = owners_secret.file_for(int(local.url.rpartition(":")[2]))
        assert secret_file.stat().st_mode & 0o077 == 0
    assert not secret_file.exists()


def test_the_tries_of_an_old_release_move_out_of_the_open_buckets(tmp_path, puzzledrop):
    released = Path(__file__).parents[1] / "release" / "dd9f43e" / "data"
    with start_stack(data=shutil.copytree(released, tmp_path / "data"), trigger=False) as local:
        driver = Driver(local)
        driver.drain()
        for bucket in ("puzzles", "results"):
            assert "/tries/" not in requests.get(f"{local.url}/{bucket}?versions").text
        assert driver.dead() == 0
        assert sum("/tries/" in key for key, _ in stored(driver)) == 5

        Coach(puzzledrop, local.url).run("exercise", "week-1", "--remove=Ann", "--yes")
        assert sum("/tries/" in key for key, _ in stored(driver)) == 3
