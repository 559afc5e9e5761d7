"""The sweep's function on the local stack."""

import pytest

from handlers.sweep import app, selection
from puzzledrop.store import ForeignRecord
from tests.support.samples import CYCLE, SUSHI
from tests.support.stack.intercepting import intercept, refusing

RECORD = {"Bucket": "results", "Key": ".puzzledrop/sweep"}


@pytest.fixture
def sweep(paused, monkeypatch):
    """Runs a round on a bucket whose events are lost."""
    paused.mute()
    monkeypatch.setattr(selection, "GRACE_SECONDS", -5)
    with monkeypatch.context() as variables:  # they must go before the stack's own do
        variables.setenv("QUEUE_URL", paused.stack.queue_url)
        yield lambda: app.handler({}, None)


def test_a_lost_upload_and_a_lost_overwrite_are_answered(paused, sweep, puzzledrop):
    paused.solve("fine", SUSHI)
    paused.solve("over written+", SUSHI)
    paused.upload("over written+", CYCLE)
    paused.upload("new", CYCLE)
    paused.upload("folder/", b"")

    found = sweep()
    assert [found[name] for name in ("checked", "missing", "stale")] == [3, 1, 1]
    sweep()
    assert paused.waiting() == 2
    paused.drain()
    assert paused.result("new")["answer"] == "cykel"
    assert paused.result("over written+")["answer"] == "cykel"

    report = puzzledrop("report", "--endpoint-url", paused.url)
    assert report.stderr == ""
    assert report.exit_code == 0


def test_a_round_that_fails_raises_and_is_made_again(paused, sweep, monkeypatch):
    paused.upload("unlucky", SUSHI)
    with monkeypatch.context() as patches:
        intercept(patches, "SendMessageBatch", refusing("unlucky"))
        with pytest.raises(RuntimeError, match="refused"):
            sweep()
    assert sweep()["missing"] == 1


def test_an_object_of_the_owners_at_the_records_key_is_not_replaced(paused, sweep):
    paused.s3.put_object(**RECORD, Body=b"{}")
    with pytest.raises(ForeignRecord, match="Move it"):
        sweep()
    assert paused.s3.get_object(**RECORD)["Body"].read() == b"{}"
