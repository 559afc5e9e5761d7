import hashlib
import json

import pytest
from moto.s3.models import s3_backends

import solver
from puzzledrop.store import result_key
from tests.support.samples import CYCLE, SUSHI
from tests.support.stack.driver import watching_s3
from tests.support.stack.intercepting import denying, intercept, record_keys, refusing


def test_backfill_queues_what_is_missing_or_outdated(paused, operate, monkeypatch):
    paused.mute()
    with monkeypatch.context() as patches:
        patches.setattr(solver, "__version__", "0.0.1")
        paused.solve("w/old solver", SUSHI)
    for key in ("w/current", "w/replaced", "w/deleted"):
        paused.solve(key, SUSHI)
    for key, data in {"w/replaced": CYCLE, "w/a+b c": CYCLE, "w/": b"", "elsewhere": SUSHI}.items():
        paused.upload(key, data)
    paused.s3.delete_object(Bucket="puzzles", Key="w/deleted")

    dry_run = operate("backfill", "--prefix=w/", "--dry-run")
    assert dry_run.stdout == "w/a+b c\nw/old solver\nw/replaced\nWould queue 3 of 4 uploads.\n"
    assert paused.waiting() == 0

    assert operate("backfill", "--prefix=w/").stdout == "Queued 3 of 4 uploads.\n"
    paused.drain()
    assert operate("backfill", "--dry-run").stdout == "elsewhere\nWould queue 1 of 5 uploads.\n"


def test_backfill_names_each_entry_that_the_queue_refuses(paused, operate, monkeypatch):
    paused.mute()
    for key in ("fine", "unlucky"):
        paused.upload(key, SUSHI)
    intercept(monkeypatch, "SendMessageBatch", refusing("unlucky"))
    run = operate("backfill")
    assert run.stdout == "Queued 1 of 2 uploads.\n"
    assert run.exit_code == 2
    assert paused.waiting() == 1
    assert "Not queued: unlucky: InternalError" in run.stderr


def test_backfill_goes_on_past_a_result_that_it_may_not_look_at(paused, operate, monkeypatch):
    paused.mute()
    paused.solve("denied", SUSHI)
    paused.solve("fine", SUSHI)
    paused.upload("new", SUSHI)
    intercept(monkeypatch, "HeadObject", denying("denied.json"))
    run = operate("backfill")
    assert run.stdout == "Queued 2 of 3 uploads.\n"
    assert "denied: Access to its result was denied" in run.stderr
    assert paused.waiting() == 2


def test_backfill_goes_on_past_an_archived_upload_that_is_denied(paused, operate, monkeypatch):
    paused.s3.put_object(Bucket="puzzles", Key="cold", Body=SUSHI, StorageClass="GLACIER")
    paused.drain()
    paused.mute()
    paused.upload("new", SUSHI)
    intercept(monkeypatch, "HeadObject", denying("cold"))
    run = operate("backfill", "--dry-run")
    assert run.stdout == "new\nWould queue 1 of 2 uploads.\n"
    assert "cold: Access to this archived upload was denied" in run.stderr


@pytest.mark.slow
def test_backfill_and_report_go_past_1000_keys(paused, operate):
    paused.mute()
    model = paused.solve("0000.in", SUSHI)
    stamp = paused.s3.head_object(Bucket="results", Key="0000.in.json")["Metadata"]
    # Straight into moto, which is far quicker than 2,000 requests.
    backend = s3_backends["123456789012"]["aws"]
    missing = ["0500.in", "1005.in"]
    for key in (f"{number:04}.in" for number in range(1, 1010)):
        version_id = backend.put_object("puzzles", key, SUSHI).version_id
        if key not in missing:
            source = model["source"] | {"name": key, "key": key, "version_id": version_id}
            body = json.dumps(model | {"source": source}).encode()
            metadata = stamp | {"source-version-id": version_id}
            metadata["source-key-sha256"] = hashlib.sha256(key.encode()).hexdigest()
            headers = {f"x-amz-meta-{name}": value for name, value in metadata.items()}
            backend.put_object("results", result_key(key), body).set_metadata(headers)

    assert operate("backfill").stdout == "Queued 2 of 1010 uploads.\n"
    paused.drain()
    assert operate("report").stdout.endswith("1010 puzzles: 1010 solved\n")


def test_backfill_pays_for_no_refused_write(paused, operate, monkeypatch):
    paused.mute()
    paused.solve("a", SUSHI)
    monkeypatch.setattr(solver, "__version__", "9.0.0")
    operate("backfill")
    with watching_s3() as calls:
        paused.drain()
    assert [name for name, _ in calls] == ["HeadObject", "GetObject", "PutObject"]


def test_backfill_waits_for_an_archived_file_to_be_restored(paused, operate):
    paused.s3.put_object(Bucket="puzzles", Key="a", Body=SUSHI, StorageClass="GLACIER")
    paused.drain()
    paused.mute()
    assert operate("backfill").stdout.startswith("Queued 0 ")
    paused.restore("a")
    assert operate("backfill").stdout.startswith("Queued 1 ")
    paused.drain()
    assert paused.result("a")["answer"] == "sushi"


def test_backfill_spends_no_request_on_a_key_with_no_result(paused, operate, monkeypatch):
    paused.solve("answered", SUSHI)
    paused.upload("new", SUSHI)
    asked = record_keys(monkeypatch, "HeadObject")
    assert operate("backfill").stdout == "Queued 1 of 2 uploads.\n"
    assert asked == ["answered.json"]
