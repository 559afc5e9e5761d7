"""A data folder loses nothing that it has acknowledged."""

import json
import os
import random
import sqlite3
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count
from subprocess import PIPE

import pytest
import requests
from playwright.sync_api import expect

from puzzledrop.stack.access.local_stack import served_at
from puzzledrop.stack.stored import buckets
from tests.local.storage.data_folders import stack_in
from tests.support.page.browser import needs_chromium
from tests.support.page.visitor import Visitor
from tests.support.samples import CYCLE, SNAKE, SUSHI
from tests.support.stack.driver import eventually
from tests.support.stack.serving import serve


def everything(driver):
    found = []
    for bucket in ("puzzles", "results"):
        listing = driver.s3.list_object_versions(Bucket=bucket)
        found.append(listing.get("DeleteMarkers"))
        for item in listing["Versions"]:
            reply = driver.s3.get_object(
                Bucket=bucket, Key=item["Key"], VersionId=item["VersionId"]
            )
            found.append((item, reply["Body"].read(), reply["Metadata"], reply["ContentType"]))
    return found


def test_any_key_and_every_version_comes_back_as_it_was(tmp_path):
    keys = ["../x", "a", "a/b", "A", "a\0b", "é\n", "CON", "x" * 1024, "gone", "back"]
    with stack_in(tmp_path / "data") as first:
        for key in keys:
            first.upload(key, SUSHI)
        first.upload("a", CYCLE)
        first.s3.delete_object(Bucket="puzzles", Key="back", VersionId=first.upload("back", SNAKE))
        first.s3.delete_objects(Bucket="puzzles", Delete={"Objects": [{"Key": "gone"}]})
        first.s3.copy_object(Bucket="puzzles", Key="copy", CopySource="puzzles/a")
        place = {"Bucket": "puzzles", "Key": "parts"}
        place["UploadId"] = first.s3.create_multipart_upload(**place)["UploadId"]
        part = {"ETag": first.s3.upload_part(**place, PartNumber=1, Body=SNAKE)["ETag"]}
        first.s3.complete_multipart_upload(
            **place, MultipartUpload={"Parts": [part | {"PartNumber": 1}]}
        )
        first.drain()
        before = everything(first)
    with stack_in(tmp_path / "data") as second:
        assert everything(second) == before
        assert len(second.result_keys()) == len(keys) + 1
    assert [path.name for path in tmp_path.iterdir()] == ["data"]


def test_a_restart_answers_what_was_new_or_changed_and_nothing_else(tmp_path):
    with stack_in(tmp_path) as first:
        kept = first.solve("kept", SUSHI)
        first.solve("changed", SUSHI)
        for key in ["changed", *map(str, range(12))]:
            first.upload(key, CYCLE)
    with stack_in(tmp_path, trigger=True) as second:
        eventually(lambda: len(second.result_keys()) == 14)
        eventually(lambda: second.result("changed")["answer"] == "cykel")
        assert second.result("kept") == kept


def test_a_folder_that_cannot_be_used_is_refused_with_the_cause(tmp_path, puzzledrop):
    def refusal():
        run = puzzledrop("serve", "--port=0", "--data", tmp_path)
        assert run.exit_code == 2
        return run.stderr

    with stack_in(tmp_path) as running:
        running.upload("a", SUSHI)
        assert "another `puzzledrop serve` is using it" in refusal()
    with closing(sqlite3.connect(tmp_path / "puzzledrop.sqlite")) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (2,)
        database.execute("PRAGMA user_version = 3")
    assert "A newer puzzledrop" in refusal()
    (tmp_path / "puzzledrop.sqlite").write_bytes(SNAKE * 9)
    assert "not a database" in refusal()
    (tmp_path / "puzzledrop.sqlite").unlink()
    assert "though its bodies are there" in refusal()


@pytest.mark.skipif(sys.platform != "linux", reason="it fills the disk by a Linux limit")
@pytest.mark.slow
def test_a_full_disk_fails_that_upload_and_harms_nothing(tmp_path):
    with serve("--data", tmp_path, stderr=PIPE) as server:
        import resource

        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (200_000, 200_000))
        for data, status in ((SUSHI, 200), (SNAKE + b"\n" * 300_000, 507)):
            assert requests.put(f"{server.url}/puzzles/a", data, timeout=30).status_code == status
        warning = server.stderr.readline()
        assert warning.startswith("A write was refused, as the data folder cannot take it")
        assert requests.get(f"{server.url}/puzzles/a", timeout=30).content == SUSHI
        assert requests.put(f"{server.url}/puzzles/b", CYCLE, timeout=30).ok
        server.terminate()
        assert "cannot take it" not in server.stderr.read()  # it was said once
    with stack_in(tmp_path, trigger=True) as again:
        eventually(lambda: len(again.result_keys()) == 2)
        assert [again.result(key)["answer"] for key in "ab"] == ["sushi", "cykel"]


def burst(server, round_, kill_after, delay=0):
    """Uploads until it kills the server, and gives the keys that were acknowledged."""
    acknowledged = []
    numbers = count()
    enough = threading.Event()

    def upload_on():
        with suppress(requests.RequestException):
            while True:
                key = f"{round_}-{next(numbers)}"
                requests.put(f"{server.url}/puzzles/{key}", SNAKE, timeout=30).raise_for_status()
                acknowledged.append(key)
                if len(acknowledged) >= kill_after:
                    enough.set()

    with ThreadPoolExecutor(4) as pool:
        for _ in range(4):
            pool.submit(upload_on)
        enough.wait(60)
        time.sleep(delay)
        server.kill()
    assert len(acknowledged) >= kill_after
    return acknowledged


@pytest.mark.slow
def test_kills_at_random_moments_lose_nothing_and_leave_nothing_unanswered(tmp_path):
    """PUZZLEDROP_KILLS says how many."""
    acknowledged = []
    for round_ in range(int(os.environ.get("PUZZLEDROP_KILLS", "3"))):
        with serve("--data", tmp_path) as server:
            acknowledged += burst(server, round_, 1, delay=random.uniform(0, 0.2))
    print(f"{len(acknowledged)} uploads were acknowledged.")

    with stack_in(tmp_path, trigger=True) as last:
        for key in acknowledged:
            assert buckets.content(last.stack, "puzzles", key) == SNAKE
            assert eventually(lambda key=key: last.result(key))["answer"] == "7"


@needs_chromium
def test_after_sigkill_all_is_answered_and_the_browser_has_its_link_and_list(tmp_path, browser):
    page = browser.new_page()
    acknowledged = []
    links = set()
    port = 0
    for kill_after in (1, 12, 40):
        with serve("--data", tmp_path, f"--port={port}") as server:
            links.add(server.link)
            if not port:
                page.goto(server.link)
                page.set_input_files("#files", {"name": "a", "mimeType": "", "buffer": SUSHI})
                expect(page.locator(".answer")).to_have_text("sushi")
                port = server.url.rpartition(":")[2]
            acknowledged += burst(server, kill_after, kill_after)

    with serve("--data", tmp_path, f"--port={port}") as server:
        page.reload()
        expect(page.locator(".answer")).to_have_text("sushi", timeout=30_000)
        assert links == {server.link}
        assert Visitor(server.link).ask("link").json()["expires"]
        stack = served_at(server.url)
        for key in acknowledged:
            stored = eventually(lambda key=key: buckets.content(stack, "results", f"{key}.json"))
            assert json.loads(stored)["answer"] == "7"
