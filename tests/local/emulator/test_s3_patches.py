"""Where the local stack is made to act as S3 does, by way of moto's private parts."""

import gc
import re
from pathlib import Path

import requests
from moto.s3.models import FakeKey

import puzzledrop as package
from tests.support.samples import SUSHI


def test_only_the_emulator_imports_moto():
    sources = Path(package.__file__).parent.rglob("*.py")
    imports_moto = re.compile(r"^\s*(from|import) moto\b", re.MULTILINE)
    users = {path.parent.name for path in sources if imports_moto.search(path.read_text("utf-8"))}
    assert users == {"emulator", "s3"}


def test_neither_a_listing_nor_a_replaced_object_stays_in_memory(paused):
    for _ in range(3):
        paused.s3.put_object(Bucket="results", Key="replaced", Body=SUSHI)
    paused.s3.list_object_versions(Bucket="results")
    gc.collect()
    alive = [each for each in gc.get_objects() if type(each) is FakeKey]
    assert [key.name for key in alive].count("replaced") == 1


def test_a_keys_last_delete_marker_can_be_deleted(paused):
    version = paused.upload("a", SUSHI)
    marker = paused.s3.delete_object(Bucket="puzzles", Key="a")["VersionId"]
    for version_id in (version, marker):
        reply = requests.delete(f"{paused.url}/puzzles/a?versionId={version_id}", timeout=30)
        assert reply.status_code == 204


def test_removing_a_delete_marker_is_announced(paused):
    paused.upload("a", SUSHI)
    marker = paused.s3.delete_object(Bucket="puzzles", Key="a")["VersionId"]
    paused.drain()
    paused.s3.delete_object(Bucket="puzzles", Key="a", VersionId=marker)
    paused.drain()
    assert paused.result("a")["answer"] == "sushi"


def test_keys_with_control_characters_work_in_every_command(paused, puzzledrop):
    keys = ["a\nb.in", "c\x01d.in", "e\rf\t.in", "g\n", "h +%41.in"]
    for key in keys:
        paused.upload(key, SUSHI)
    paused.drain()
    assert paused.result_keys() == [f"{key}.json" for key in keys]
    assert requests.get(f"{paused.url}/puzzles", timeout=30).text.count("<Key>") == len(keys)
    assert puzzledrop("report", "--endpoint-url", paused.url).stdout.endswith("5 solved\n")
    assert puzzledrop("backfill", "--endpoint-url", paused.url).stdout.startswith("Queued 0 of 5")
