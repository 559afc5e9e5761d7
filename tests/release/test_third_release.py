"""What release 0.3.0 added to the contract.

That release made all that is in `dd9f43e/`, which is named for its commit. Never regenerate it.
`data/` is a folder that its `serve --data` wrote, and `data.json` says what went into that.
"""

import base64
import csv
import hashlib
import json
import shutil
from pathlib import Path

import jsonschema
import pytest

from puzzledrop import Archive, Client, Rejected, Solved
from puzzledrop.local import start_stack
from tests.release.options import defaults_of
from tests.release.test_results import lasting, released_fields
from tests.support.driver import Driver
from tests.support.samples import SUSHI, TYPO
from tests.support.visitor import Visitor

HERE = Path(__file__).parent / "dd9f43e"
OBJECTS = json.loads((HERE / "objects.json").read_bytes())
OPTIONS = json.loads((HERE / "options.json").read_bytes())
SCHEMA = json.loads((HERE / "result.schema.json").read_bytes())
DATA = json.loads((HERE / "data.json").read_bytes())
PUPILS = DATA["pupils"]
VERDICTS = {
    "Ann": ["correct", "wrong", ""],  # her try was judged, and she saw that
    "Bob": ["correct"] * 3,  # `serve` stopped before it had judged his try
    "Åsa": ["wrong", "correct", ""],  # hers was judged, and she never came back
    "Eve": ["", "", ""],
}


def stored(name):
    return (HERE / f"results/{name}.json").read_bytes()


@pytest.fixture
def reopened(tmp_path):
    """Today's stack on a copy of the released folder."""
    folder = shutil.copytree(HERE / "data", tmp_path / "data")
    with start_stack(data=folder) as local:
        yield Driver(local)


@pytest.mark.parametrize("name", OPTIONS)
def test_options_and_their_defaults(name):
    assert OPTIONS[name].items() <= defaults_of(name).items()


def test_stored_results_open_whole_in_report(paused, puzzledrop):
    expected = {}
    for name, fields in OBJECTS.items():
        paused.s3.put_object(Bucket="results", Body=stored(name), **fields)
        document = json.loads(stored(name))
        del document["write_id"]
        expected |= {each["source"]["name"]: each for each in document.get("members", [document])}

    run = puzzledrop("report", "--json", "--endpoint-url", paused.url)
    printed = {each["source"]["name"]: each for each in map(json.loads, run.stdout.splitlines())}
    assert printed.keys() == expected.keys()
    assert released_fields(printed, expected) == expected
    assert "bob/solution.py" in run.stderr
    assert "bob/9.ans" in run.stderr
    assert run.exit_code == 1


@pytest.mark.parametrize("name", OBJECTS)
def test_the_same_upload_gets_the_same_key_and_fields_today(paused, name):
    released = json.loads(stored(name))
    if "etag" in released["source"]:
        suspended = {"Status": "Suspended"}
        paused.s3.put_bucket_versioning(Bucket="puzzles", VersioningConfiguration=suspended)
    paused.solve(released["source"]["key"], (HERE / "uploads" / name).read_bytes())

    found = paused.s3.get_object(Bucket="results", Key=OBJECTS[name]["Key"])
    document = json.load(found["Body"])
    jsonschema.validate(document, SCHEMA)
    expected = lasting(released) | {"write_id": document["write_id"]}
    assert released_fields(lasting(document), expected) == expected
    assert found["Metadata"].keys() >= OBJECTS[name]["Metadata"].keys()


def test_the_clients_methods_and_results(live):
    archive = (HERE / "uploads/archive.zip").read_bytes()
    live.upload("mine/a.in", SUSHI)
    with Client(endpoint_url=live.url) as client:
        assert client.solve(data=SUSHI.decode(), timeout=60).answer == "sushi"
        assert client.wait(key="mine/a.in", timeout=60).parts == ("sushi",)
        (listed,) = client.results(prefix="mine/", since=None)
        solved, rejected, packed = client.map(inputs=[SUSHI, TYPO, archive], timeout=60)

    assert listed.source.key == "mine/a.in"
    assert listed.source.uploaded_at
    assert isinstance(solved, Solved)
    assert isinstance(rejected, Rejected)
    assert rejected.error.line == 4
    assert isinstance(packed, Archive)
    assert packed.summary == json.loads(stored("archive.zip"))["summary"]
    assert len(packed.members) == 4
    assert len(packed.skipped) == 2


def test_the_folder_keeps_every_version_of_a_key(reopened, puzzledrop):
    listing = reopened.s3.list_object_versions(Bucket="puzzles", Prefix="week 1/")
    oldest_first = [version["VersionId"] for version in reversed(listing["Versions"])]
    assert oldest_first == [version["VersionId"] for version in DATA["versions"]]
    for version in DATA["versions"]:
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


def test_the_folders_link_keeps_its_visitors_result_and_its_quota(reopened):
    link = DATA["link"]
    visitor = Visitor(f"{reopened.page_url}#{link['token']}", link["visitor"])
    assert visitor.ask("result", id=link["drop"]).json()["parts"] == ["7", "7", "18"]

    visitor.drop({"second.in": SUSHI, "third.in": SUSHI})
    fourth = visitor.ask("sign", files=[{"name": "fourth.in", "size": 1}])
    assert fourth.status_code == 403


def test_the_folders_pupils_keep_their_inputs_and_tries(reopened):
    for name, fields in PUPILS.items():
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
