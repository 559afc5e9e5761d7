"""A data folder outlasts damage, a full disk, and a kill during its upgrade."""

import os
import re
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest
import requests

from puzzledrop.local.storage import open_data_folder
from puzzledrop.operate import queues
from puzzledrop.stack.access.local_stack import served_at
from puzzledrop.stack.stored import buckets
from puzzledrop.store import Upload, message_for
from tests.local.storage.data_folders import delete_for_good, sql, stack_in
from tests.support.samples import CYCLE, SUSHI
from tests.support.stack.driver import eventually
from tests.support.stack.serving import PUZZLEDROP, serve

RELEASED = Path(__file__).parents[2] / "release/dd9f43e/data"
SHARED_COLUMNS = "bucket, key, version_id, modified, etag, headers"
DAMAGE = {
    "headers": "headers = '{'",
    "not-utf-8": "headers = CAST(x'ff' AS TEXT)",
    "time": "modified = 'soon'",
    "grants": """properties = '{"grants": 7}'""",
    "cut-off": "size = size + 1",
}


@pytest.fixture
def released(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "data")


def contents(folder):
    """Gives each record of an upgraded folder with its body, as format 1 has them."""
    found = []
    for number, size, *row in sql(folder, f"SELECT number, size, {SHARED_COLUMNS} FROM versions"):
        body = (folder / f"puzzledrop-bodies/{number}").read_bytes() if size else b""
        found.append((*row, body))
    return found


def test_a_damaged_record_is_named_and_the_rest_opens(tmp_path, capsys):
    with stack_in(tmp_path) as first:
        for key in ["whole", *DAMAGE]:
            first.upload(key, SUSHI)
    for key, damage in DAMAGE.items():
        sql(tmp_path, f"UPDATE versions SET {damage} WHERE key = ?", key)

    with stack_in(tmp_path) as second:
        assert list(buckets.keys(second.stack, "puzzles", "")) == ["whole"]
        second.upload("headers", SUSHI)
        second.s3.delete_object(Bucket="puzzles", Key="time")
    said = capsys.readouterr().err
    for key in DAMAGE:
        assert f"of puzzles/{key}, is damaged and left out: " in said
    assert "left out: its headers cannot be read" in said
    without_markers = "SELECT key FROM versions WHERE etag IS NOT NULL ORDER BY number"
    keys = [key for (key,) in sql(tmp_path, without_markers)]
    assert keys == ["whole", "not-utf-8", "grants", "cut-off", "headers"]


def test_an_older_upload_never_passes_for_a_damaged_newer_one(tmp_path):
    with stack_in(tmp_path) as first:
        first.upload("a", SUSHI)
        newer = first.upload("a", CYCLE)
        first.drain()
    sql(tmp_path, "UPDATE versions SET size = 1 WHERE version_id = ?", newer)

    with stack_in(tmp_path) as second:
        assert buckets.keys(second.stack, "puzzles", "") == {}
        assert second.result("a")["answer"] == "cykel"
        second.upload("a", CYCLE)
    with stack_in(tmp_path) as third:
        assert len(third.s3.list_object_versions(Bucket="puzzles")["Versions"]) == 2


def test_an_older_sqlite_file_costs_no_body_and_gives_no_key_anothers(tmp_path, capsys):
    file = tmp_path / "puzzledrop.sqlite"
    with stack_in(tmp_path) as first:
        first.s3.put_object(Bucket="results", Key="one", Body=b"first body")
    backup = file.read_bytes()
    with stack_in(tmp_path) as second:
        second.s3.delete_object(Bucket="results", Key="one")
    with stack_in(tmp_path) as third:
        third.s3.put_object(Bucket="results", Key="two", Body=b"later body")
    file.write_bytes(backup)

    with stack_in(tmp_path) as restored:
        assert restored.result_keys() == []
    (kept,) = (tmp_path / "puzzledrop-bodies/unlisted").iterdir()
    assert kept.read_bytes() == b"later body"
    assert "No record names 1 body" in capsys.readouterr().err


def test_a_damaged_record_of_the_released_format_is_named(released, capsys):
    sql(released, "UPDATE versions SET headers = '{' WHERE key = 'deleted.in.json'")
    with stack_in(released) as opened:
        assert opened.result("week 1/map.in")["answer"] == "cykel"
    (said,) = capsys.readouterr().err.splitlines()
    assert "of results/deleted.in.json, is damaged" in said


def test_a_damaged_page_costs_only_its_own_records(tmp_path, capsys):
    with stack_in(tmp_path) as first:
        for key in "abcdefgh":
            first.s3.put_object(Bucket="puzzles", Key=key, Body=SUSHI, Metadata={"m": key * 1500})
    file = tmp_path / "puzzledrop.sqlite"
    stored = bytearray(file.read_bytes())
    page = stored.index(b"d" * 1500) // 4096 * 4096
    stored[page : page + 4096] = bytes(4096)
    file.write_bytes(stored)

    with stack_in(tmp_path) as second:
        second.upload("new", SUSHI)
        left = "".join(buckets.keys(second.stack, "puzzles", ""))
    assert re.fullmatch("abc?e?fghnew", left)  # a page holds two of these records at most
    assert "of puzzles/d, is damaged" in capsys.readouterr().err
    assert (tmp_path / "puzzledrop.sqlite.damaged").read_bytes() == stored


def test_an_upgrade_keeps_all_and_starts_the_30_days_anew(released):
    sql(released, "UPDATE versions SET modified = '2001' || substr(modified, 5)")
    before = sql(released, f"SELECT {SHARED_COLUMNS}, body FROM versions ORDER BY rowid")
    with stack_in(released):
        pass
    after = contents(released)
    # Pupils' tries move to the bucket `links`, with the same keys and bodies.
    assert [row for row in after if "/tries/" not in row[1]] == [
        row for row in before if "/tries/" not in row[1]
    ]
    assert {(row[1], row[-1]) for row in after} == {(row[1], row[-1]) for row in before}


def upgrade_until_line(folder, last_line):
    """Upgrades in a fork, which dies without clearing up. Says whether it died."""
    lines = count()

    def trace(frame, event, _):
        if not frame.f_code.co_filename.endswith(("rebuilding.py", "bodies.py", "sqlite_file.py")):
            return None
        is_new = (frame.f_code, frame.f_lineno) not in seen
        seen.add((frame.f_code, frame.f_lineno))
        if is_new and next(lines) == last_line:
            os._exit(9)
        return trace

    seen = set()
    child = os.fork()
    if child == 0:
        try:
            sys.settrace(trace)
            with open_data_folder(folder, print, is_durable=False):
                os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, 9)
    return status == 9


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
@pytest.mark.slow
def test_an_upgrade_survives_a_kill_at_each_line(released, tmp_path):
    before = sql(released, f"SELECT {SHARED_COLUMNS}, body FROM versions ORDER BY rowid")
    for line in count():
        folder = shutil.copytree(RELEASED, tmp_path / str(line))
        was_killed = upgrade_until_line(folder, line)
        with open_data_folder(folder, print, is_durable=False):
            pass
        assert contents(folder) == before
        if not was_killed:
            break
    assert line > 60


def can_mount():
    if not shutil.which("unshare"):
        return False
    return subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode == 0


def fill(path):
    with pytest.raises(OSError, match="No space"), path.open("ab", buffering=0) as file:  # noqa: PT012
        while True:
            file.write(bytes(4096))


@pytest.mark.slow
def test_on_a_full_disk_deletes_work_and_uploads_are_answered_once_there_is_room(tmp_path):
    if not can_mount():
        pytest.skip("it needs a mount namespace, for a small disk of its own")
    script = 'mount -t tmpfs -o size=4m small "$0" && exec "$@"'
    program = ("unshare", "-rm", "sh", "-c", script, tmp_path, PUZZLEDROP)
    with serve("--data", tmp_path / "data", program=program) as server:
        filler = Path(f"/proc/{server.pid}/root{tmp_path}/filler")
        stack = served_at(server.url)
        stack.s3.put_bucket_notification_configuration(
            Bucket="puzzles", NotificationConfiguration={}
        )
        for key in ("early", "unwanted"):
            stack.s3.put_object(Bucket="puzzles", Key=key, Body=SUSHI)

        fill(filler)
        assert requests.put(f"{server.url}/puzzles/late", SUSHI, timeout=30).status_code == 507
        stack.s3.delete_object(Bucket="puzzles", Key="unwanted")
        fill(filler)
        delete_for_good(stack.s3, "unwanted")
        fill(filler)
        queues.send(stack, [message_for(Upload("puzzles", "early"))])
        eventually(lambda: queues.depth(stack, stack.dead_letter_url).total)

        filler.unlink()
        eventually(lambda: buckets.content(stack, "results", "early.json"))
        eventually(lambda: not queues.depth(stack, stack.dead_letter_url).total)
        listing = stack.s3.list_object_versions(Bucket="puzzles")
        assert [version["Key"] for version in listing["Versions"]] == ["early"]
