"""What release 0.4.0 added to the contract.

That release made all that is in `6e29179/`, which is named for its commit. Never regenerate it.
`sweep.json` is its sweep's record in the middle of a second pass, which has come as far as `c.in`.
"""

import dataclasses
import inspect
import json
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

from handlers.sweep.app import handler as sweep
from puzzledrop import Client
from solver import PuzzleType
from tests.support.samples import SUSHI

HERE = Path(__file__).parent / "6e29179"
LIBRARY = json.loads((HERE / "library.json").read_bytes())
SWEEP = json.loads((HERE / "sweep.json").read_bytes())


@pytest.mark.parametrize("package", LIBRARY["names"])
def test_a_package_keeps_its_names(package):
    module = import_module(package)
    assert [name for name in LIBRARY["names"][package] if not hasattr(module, name)] == []


def test_a_puzzle_type_keeps_its_fields_in_their_order():
    released = LIBRARY["puzzle_type"]
    today = [field.name for field in dataclasses.fields(PuzzleType)]
    assert today[: len(released)] == released


@pytest.mark.parametrize("method", LIBRARY["client"])
def test_the_client_keeps_its_parameters_in_their_order(method):
    released = LIBRARY["client"][method]
    _, *today = inspect.signature(getattr(Client, method)).parameters
    assert today[: len(released)] == released


def store_the_sweeps_record(driver):
    """Gives the record to this stack, since a sweep starts afresh on another stack's."""
    queue_url = driver.stack.queue_url
    queue = driver.stack.sqs.get_queue_attributes(QueueUrl=queue_url, AttributeNames=["All"])
    created = int(float(queue["Attributes"]["CreatedTimestamp"]))
    released_owner = json.loads(SWEEP["Body"])["owner"]
    body = SWEEP["Body"].replace(released_owner, f"{queue_url} {created} puzzles")
    driver.s3.put_object(Bucket="results", **SWEEP | {"Body": body})


def test_the_sweep_goes_on_where_its_record_says(paused, monkeypatch):
    paused.mute()
    store_the_sweeps_record(paused)
    for key in ("a.in", "c.in", "d.in"):
        paused.upload(key, SUSHI)
    before = json.loads(SWEEP["Body"])
    an_hour_later = before["until"] + 3600

    with monkeypatch.context() as variables:  # they must go before the stack's own do
        variables.setenv("QUEUE_URL", paused.stack.queue_url)
        variables.setattr("handlers.sweep.app.time", SimpleNamespace(time=lambda: an_hour_later))
        findings = sweep({}, None)

    after = json.load(paused.s3.get_object(Bucket="results", Key=SWEEP["Key"])["Body"])
    assert findings["checked"] == 1
    assert after["passes"] == before["passes"] + 1
    assert after["since"] == before["until"]
    assert after["queued"].items() >= before["queued"].items()


def test_report_passes_over_the_sweeps_record(paused, puzzledrop):
    store_the_sweeps_record(paused)
    paused.solve("a.in", SUSHI)
    run = puzzledrop("report", "--endpoint-url", paused.url)
    assert run.stderr == ""
    assert run.exit_code == 0
