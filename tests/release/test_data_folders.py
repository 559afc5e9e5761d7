"""The folders that each release's `serve` wrote still open whole.

`data/` is such a folder, less its lock and its reserve, and `data.json` says what went into it.
Release 0.3.0 (`dd9f43e`) wrote format 1, and release 0.4.0 (`6e29179`) format 2.
"""

import base64
import csv
import hashlib
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from puzzledrop.local import start_stack
from tests.release.test_results import released_fields
from tests.support.page.visitor import Visitor
from tests.support.samples import SUSHI
from tests.support.stack.driver import Driver

HERE = Path(__file__).parent
FORMAT_1 = "dd9f43e"
FORMAT_2 = "6e29179"
VERDICTS = {
    "Ann": ["correct", "wrong", ""],
    "Bob": ["correct"] * 3,  # in format 1, `serve` stopped before it had judged his try
    "Åsa": ["wrong", "correct", ""],  # in format 1, she never came back for her verdict
    "Eve": ["", "", ""],
}

only_format_2 = pytest.mark.parametrize("release", [FORMAT_2])


@pytest.fixture(params=[FORMAT_1, FORMAT_2])
def release(request):
    return request.param


@pytest.fixture
def data(release):
    return json.loads((HERE / release / "data.json").read_bytes())


@pytest.fixture
def reopened(release, tmp_path):
    """Today's stack on a copy of the released folder."""
    folder = shutil.copytree(HERE / release / "data", tmp_path / "data")
    if release == FORMAT_2:
        put_off_expiry(folder)
    with start_stack(data=folder) as local:
        yield Driver(local)


def put_off_expiry(folder):
    """A replaced version lasts 30 days. This makes them count from today, as after an upgrade."""
    with closing(sqlite3.connect(folder / "puzzledrop.sqlite")) as database, database:
        database.execute("INSERT INTO upgrade VALUES (datetime('now'))")


def test_the_folder_keeps_every_version_of_a_key(data, reopened, puzzledrop):
    listing = reopened.s3.list_object_versions(Bucket="puzzles", Prefix="week 1/")
    oldest_first = [version["VersionId"] for version in reversed(listing["Versions"])]
    assert oldest_first == [version["VersionId"] for version in data["versions"]]
    for version in data["versions"]:
        found = reopened.s3.get_object(
            Bucket="puzzles", Key="week 1/map.in", VersionId=version["VersionId"]
        )
        assert found["Body"].read().decode() == version["Body"]
        assert found["ContentType"] == "text/plain"
        assert found["Metadata"] == {"pupil": "ann"}
    assert puzzledrop("wait", "week 1/map.in", "--endpoint-url", reopened.url).stdout == "cykel\n"

    deleted = reopened.s3.list_object_versions(Bucket="puzzles", Prefix="deleted.in")
    assert [marker["IsLatest"] for marker in deleted["DeleteMarkers"]] == [True]
    assert reopened.result("deleted.in")["answer"] == "7"


def test_the_folders_link_keeps_its_visitors_result_and_its_quota(data, reopened):
    link = data["link"]
    visitor = Visitor(f"{reopened.page_url}#{link['token']}", link["visitor"])
    assert visitor.ask("result", id=link["drop"]).json()["parts"] == ["7", "7", "18"]

    visitor.drop({"second.in": SUSHI, "third.in": SUSHI})
    fourth = visitor.ask("sign", files=[{"name": "fourth.in", "size": 1}])
    assert fourth.status_code == 403


def test_the_folders_pupils_keep_their_inputs_and_tries(data, reopened):
    for name, fields in data["pupils"].items():
        pupil = Visitor(f"{reopened.page_url}#{fields['token']}")
        own_input = base64.b64decode(pupil.ask("input").json()["base64"])
        assert hashlib.sha256(own_input).hexdigest() == fields["input_sha256"]
        assert pupil.ask("link").json()["verdicts"] == VERDICTS[name]


def test_the_folders_exercise_is_on_the_board(reopened, puzzledrop):
    board = ("board", "week-1", "--endpoint-url", reopened.url)
    lines = puzzledrop(*board, "--json", "--csv", "grades.csv").stdout.splitlines()
    rows = {row["name"]: row for row in map(json.loads, lines)}
    assert {name: [part["verdict"] for part in rows[name]["parts"]] for name in rows} == VERDICTS
    assert rows["Ann"]["solved"] == [1]
    assert rows["Ann"]["tries"] == 1
    assert rows["Ann"]["parts"][1]["last_wrong"] == "0"

    with Path("grades.csv").open(encoding="utf-8-sig", newline="") as file:
        sheet = {row["name"]: row for row in csv.DictReader(file)}
    assert [sheet[name]["parts_solved"] for name in VERDICTS] == ["1", "3", "1", "0"]
    assert sheet["Åsa"]["tries"] == "1"
    assert sheet["Åsa"]["part1_verdict"] == "wrong"
    assert sheet["Åsa"]["part1_tries"] == "1"
    assert sheet["Åsa"]["part1_last_wrong"] == "1"
    assert sheet["Åsa"]["part1_time"]


@only_format_2
def test_the_folder_keeps_every_upload_byte_for_byte(data, reopened):
    for stored in data["uploads"]:
        found = reopened.s3.get_object(
            Bucket="puzzles", Key=stored["Key"], VersionId=stored["VersionId"]
        )
        assert found["ETag"] == stored["ETag"]
        assert hashlib.sha256(found["Body"].read()).hexdigest() == stored["sha256"]


@only_format_2
def test_the_folder_keeps_an_uploads_tags_storage_class_and_checksum(reopened):
    tagged = {"Bucket": "puzzles", "Key": "tagged.in"}
    head = reopened.s3.head_object(**tagged, ChecksumMode="ENABLED")
    assert head["StorageClass"] == "STANDARD_IA"
    assert base64.b64decode(head["ChecksumSHA256"]) == hashlib.sha256(SUSHI).digest()
    assert reopened.s3.get_object_tagging(**tagged)["TagSet"] == [{"Key": "class", "Value": "7b"}]


@only_format_2
def test_the_folders_board_has_the_same_ids_and_answers(data, reopened, puzzledrop):
    board = ("board", "week-1", "--endpoint-url", reopened.url)
    lines = puzzledrop(*board, "--json", "--show-answers").stdout.splitlines()
    rows = list(map(json.loads, lines))
    assert released_fields(rows, data["board"]) == data["board"]


@only_format_2
def test_the_folders_pupils_are_known_by_their_ids(reopened, puzzledrop):
    target = ("--endpoint-url", reopened.url)
    assert puzzledrop("exercise", "week-1", "--remove", "102", "--yes", *target).exit_code == 0

    sheet = puzzledrop("board", "week-1", "--csv", "-", *target).stdout.removeprefix("\ufeff")
    rows = {row["name"]: row for row in csv.DictReader(sheet.splitlines())}
    assert rows.keys() == {"Ann", "Åsa", "Eve"}
    assert rows["Åsa"]["id"] == "103"
    assert rows["Åsa"]["email"] == "asa@example.org"
