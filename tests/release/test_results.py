"""Results that release 0.1.0 stored still open, and today's results still suit its readers.

That release's function made `results/` from `uploads/`, and `objects.json` holds each result's
key and metadata in S3. Never regenerate them. The tests in this folder use only the public
surface, so that they stay as they are when the code behind it moves.
"""

import csv
import html
import json
from pathlib import Path

import jsonschema
import pytest

import solver

HERE = Path(__file__).parent
OBJECTS = json.loads((HERE / "objects.json").read_bytes())
STORED = {name: json.loads((HERE / f"results/{name}.json").read_bytes()) for name in OBJECTS}
SCHEMA = jsonschema.Draft202012Validator(json.loads((HERE / "result.schema.json").read_bytes()))
PUZZLES = {
    puzzle["source"]["name"]: puzzle
    for document in STORED.values()
    for puzzle in document.get("members", [document])
}


def upload(driver, name):
    return driver.upload(STORED[name]["source"]["key"], (HERE / "uploads" / name).read_bytes())


def released_fields(found, released):
    """`found` without the fields that later releases added."""
    if isinstance(found, dict) and isinstance(released, dict):
        return {key: released_fields(found[key], released[key]) for key in released if key in found}
    if isinstance(found, list) and isinstance(released, list) and len(found) == len(released):
        return list(map(released_fields, found, released))
    return found


def lasting(value):
    """`value` without wording and versions, which may differ in a new result."""
    if isinstance(value, dict):
        passing = {"message", "reason", "version_id", "solver_version"}
        kept = {key: lasting(item) for key, item in value.items() if key not in passing}
        return kept | ({"notes": bool(kept["notes"])} if "notes" in kept else {})
    return list(map(lasting, value)) if isinstance(value, list) else value


@pytest.mark.parametrize("uploads", ["gone", "kept"])
def test_stored_results_open_whole_in_report(paused, puzzledrop, uploads):
    paused.mute()
    stored = {}
    for name, fields in OBJECTS.items():
        old = fields["Metadata"]["source-version-id"]
        new = upload(paused, name) if uploads == "kept" else old
        body = (HERE / f"results/{name}.json").read_bytes().replace(old.encode(), new.encode())
        metadata = fields["Metadata"] | {"source-version-id": new}
        paused.s3.put_object(Bucket="results", Body=body, **fields | {"Metadata": metadata})
        document = json.loads(body)
        stored |= {each["source"]["name"]: each for each in document.get("members", [document])}

    report = ["report", "--endpoint-url", paused.url]
    if uploads == "gone":
        report.append("--deleted")
    as_json = puzzledrop(*report, "--json")
    printed = [json.loads(line) for line in as_json.stdout.splitlines()]
    by_name = {document["source"]["name"]: document for document in printed}
    assert (as_json.exit_code, len(printed)) == (1, 8)
    assert released_fields(by_name, stored) == stored

    table = puzzledrop(*report, "--csv", "all.csv", "--html", "all.html")
    assert table.exit_code == 1
    with Path("all.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["name"]: row for row in csv.DictReader(file)}
    page = html.unescape(Path("all.html").read_text(encoding="utf-8"))
    assert rows.keys() == PUZZLES.keys()
    for name, puzzle in PUZZLES.items():
        fields = puzzle | puzzle.get("error", {})
        for column in ("status", "answer", "verdict", "code", "message", "line", "column"):
            assert rows[name][column] == str(fields.get(column, ""))
        assert all(note in rows[name]["notes"] for note in puzzle["notes"])
        assert name in page
        assert name in table.stdout or name.startswith("long/")  # a table may shorten that one
    for skipped in ("set/readme.md", "set/orphan.ans"):
        assert skipped in table.stderr
        assert skipped in page


def test_the_same_uploads_get_the_same_keys_and_fields_today(paused):
    versions = {name: upload(paused, name) for name in OBJECTS}
    paused.drain()
    for name, fields in OBJECTS.items():
        found = paused.s3.get_object(Bucket="results", Key=fields["Key"])
        document, released = json.load(found["Body"]), lasting(STORED[name])
        SCHEMA.validate(document)
        assert released_fields(lasting(document), released) == released
        assert document["source"]["version_id"] == versions[name]
        assert found["ContentType"] == fields["ContentType"]
        assert found["Metadata"]["source-version-id"] == versions[name]
        assert found["Metadata"]["solver-version"] == document["solver_version"]
        assert document["solver_version"] == solver.__version__
