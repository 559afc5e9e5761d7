"""The results and the options of each release after 0.1.0.

Each release made all that is in the folder that is named for its commit. Never regenerate it.
"""

import json
from pathlib import Path

import jsonschema
import pytest

from tests.release.options import defaults_of
from tests.release.test_results import lasting, released_fields

HERE = Path(__file__).parent
# The releases, each with the files that its archive's result lists as skipped.
SKIPPED = {
    "a97c5c8": ["bob/solution.py"],
    "dd9f43e": ["bob/solution.py", "bob/9.ans"],
    "6e29179": ["bob/solution.py", "kim/9.ans"],
}


def frozen(release, name):
    return json.loads((HERE / release / f"{name}.json").read_bytes())


UPLOADS = [(release, name) for release in SKIPPED for name in frozen(release, "objects")]


@pytest.mark.parametrize("release", ["dd9f43e", "6e29179"])
def test_options_and_their_defaults(release):
    for command, options in frozen(release, "options").items():
        assert options.items() <= defaults_of(command).items(), command


@pytest.mark.parametrize("release", SKIPPED)
def test_stored_results_open_whole_in_report(paused, puzzledrop, release):
    expected = {}
    for name, fields in frozen(release, "objects").items():
        body = (HERE / release / f"results/{name}.json").read_bytes()
        paused.s3.put_object(Bucket="results", Body=body, **fields)
        document = json.loads(body)
        del document["write_id"]
        expected |= {each["source"]["name"]: each for each in document.get("members", [document])}
    for result in expected.values():
        if "unpaired" in result:  # `report` puts the archive's name first
            archive = result["source"]["archive"]
            result["unpaired"] = [f"{archive}/{name}" for name in result["unpaired"]]

    run = puzzledrop("report", "--deleted", "--json", "--endpoint-url", paused.url)
    printed = {each["source"]["name"]: each for each in map(json.loads, run.stdout.splitlines())}
    assert printed.keys() == expected.keys()
    assert released_fields(printed, expected) == expected
    for name in SKIPPED[release]:
        assert name in run.stderr
    assert run.exit_code == 1


@pytest.mark.parametrize(("release", "name"), UPLOADS)
def test_the_same_upload_gets_the_same_key_and_fields_today(paused, release, name):
    released = frozen(release, f"results/{name}")
    stored = frozen(release, "objects")[name]
    if "etag" in released["source"]:
        suspended = {"Status": "Suspended"}
        paused.s3.put_bucket_versioning(Bucket="puzzles", VersioningConfiguration=suspended)
    paused.solve(released["source"]["key"], (HERE / release / "uploads" / name).read_bytes())

    found = paused.s3.get_object(Bucket="results", Key=stored["Key"])
    document = json.load(found["Body"])
    jsonschema.validate(document, frozen(release, "result.schema"))
    expected = lasting(released) | {"write_id": document["write_id"]}
    assert released_fields(lasting(document), expected) == expected
    assert found["Metadata"].keys() >= stored["Metadata"].keys()
