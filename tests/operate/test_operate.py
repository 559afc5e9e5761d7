import itertools
import json

import click
import pytest
from botocore.client import BaseClient
from moto.s3.models import s3_backends

import solver
from handlers.result_store import result_key
from tests.support import events
from tests.support.driver import watching_s3
from tests.support.generators import zip_of
from tests.support.samples import CYCLE, SNAKE, SUSHI, TYPO, write


@pytest.fixture
def operate(paused, puzzledrop):
    return lambda *arguments: puzzledrop(*arguments, "--endpoint-url", paused.url)


@pytest.fixture
def dead_keys(paused):
    """Twelve uploads whose events are dead letters."""
    paused.mute()
    keys = [f"week 1/{number:02}+.in" for number in range(12)]
    for key in keys:
        paused.upload(key, SUSHI)
        body = json.dumps(events.s3(key))
        paused.stack.sqs.send_message(QueueUrl=paused.stack.dead_letter_url, MessageBody=body)
    return keys


def intercept(monkeypatch, name, stand_in):
    """`stand_in(send, parameters)` takes the place of each call of this operation."""

    def call(client, operation, parameters, real=BaseClient._make_api_call):
        if operation != name:
            return real(client, operation, parameters)
        return stand_in(lambda changed: real(client, operation, changed), parameters)

    monkeypatch.setattr(BaseClient, "_make_api_call", call)


def refusing(marker):
    """SQS answers 200 even if it refuses some of a batch."""

    def send_the_others(send, parameters):
        refused = [entry for entry in parameters["Entries"] if marker in entry["MessageBody"]]
        if others := [entry for entry in parameters["Entries"] if entry not in refused]:
            send(parameters | {"Entries": others})
        return {"Failed": [{"Id": entry["Id"], "Code": "InternalError"} for entry in refused]}

    return send_the_others


def test_status_counts_and_lists_without_consuming(paused, operate, dead_keys):
    for _ in range(3):
        paused.stack.sqs.send_message(QueueUrl=paused.stack.queue_url, MessageBody="{}")
    paused.stack.sqs.receive_message(QueueUrl=paused.stack.queue_url)

    listed = "".join(f"  {key}\n" for key in dead_keys)
    for _ in range(2):
        counts = operate("status").stdout.partition("\n\n")[0]
        assert f"{counts}\n" == f"waiting    2\nin flight  1\ndead       12\n{listed}"


def test_redrive_replays_every_dead_letter(paused, operate, dead_keys):
    assert operate("redrive").stdout == "Moved 12 dead letters back to the queue.\n"
    paused.drain()
    assert (paused.result_keys(), paused.dead()) == ([f"{key}.json" for key in dead_keys], 0)


@pytest.mark.parametrize("operation", ["SendMessageBatch", "DeleteMessageBatch"])
def test_an_interrupted_redrive_loses_none(paused, operate, dead_keys, monkeypatch, operation):
    def interrupt(send, parameters):
        raise KeyboardInterrupt

    with monkeypatch.context() as patches:
        intercept(patches, operation, interrupt)
        assert operate("redrive").exit_code == 2
    assert operate("redrive").exit_code == 0
    paused.drain()
    assert len(paused.result_keys()) == len(dead_keys)


def test_a_dead_letter_that_the_queue_refuses_stays(paused, operate, dead_keys, monkeypatch):
    intercept(monkeypatch, "SendMessageBatch", refusing("/03"))
    assert operate("redrive").exit_code == 2
    assert dead_keys[3] in operate("status").stdout
    assert paused.waiting() + paused.dead() == len(dead_keys)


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
    assert (run.stdout, run.exit_code, paused.waiting()) == ("Queued 1 of 2 uploads.\n", 2, 1)
    assert "Not queued: unlucky: InternalError" in run.stderr


def test_report_on_a_synced_folder_prints_what_solve_does(paused, operate, puzzledrop, tmp_path):
    files = {"a.in": SUSHI, "a.ans": b"sushi", "b/b.txt": SNAKE, "b/b.ans": b"7 7 19", "c.in": TYPO}
    files |= {"d.ans": b"7", "README.md": b"Hello", ".DS_Store": b"\0"}
    write(tmp_path / "week", files)
    for name, data in files.items():
        paused.upload(f"week/{name}", data)
    paused.upload("other/e.in", CYCLE)
    paused.drain()

    stored, local = operate("report", "--prefix=week/"), puzzledrop("solve", "week")
    assert (stored.stdout, stored.stderr, stored.exit_code) == (local.stdout, local.stderr, 1)
    assert (
        "3 puzzles: 2 solved, 1 rejected, 1 correct, 1 wrong, 1 unchecked, 1 skipped"
        in stored.stdout
    )


def test_report_flattens_archives_and_lists_uploads_with_no_result(paused, operate, tmp_path):
    paused.solve("z.zip", zip_of({"a.in": SUSHI, "b.in": CYCLE}))
    paused.upload("late.in", SUSHI)
    run = operate("report", "--json", "--csv=out.csv", "--html=out.html")
    assert [json.loads(line)["answer"] for line in run.stdout.splitlines()] == ["sushi", "cykel"]
    assert (run.stderr.startswith("No result for late.in"), run.exit_code) == (True, 2)
    assert "b.in" in (tmp_path / "out.csv").read_text("utf-8")
    assert "so it has no replays" in (tmp_path / "out.html").read_text("utf-8")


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
            headers = {f"x-amz-meta-{name}": value for name, value in metadata.items()}
            backend.put_object("results", result_key(key), body).set_metadata(headers)

    assert operate("backfill").stdout == "Queued 2 of 1010 uploads.\n"
    paused.drain()
    assert operate("report").stdout.endswith("1010 puzzles: 1010 solved\n")


@pytest.mark.parametrize("count", ["0", "3", "500"])
def test_a_lagging_count_and_an_empty_poll_fool_neither_command(
    paused, operate, dead_keys, monkeypatch, count
):
    polls = itertools.count()

    def lagging(client, operation, parameters, real=BaseClient._make_api_call):
        if operation == "ReceiveMessage" and next(polls) % 2 == 0:
            return {}
        reply = real(client, operation, parameters)
        reply.get("Attributes", {})["ApproximateNumberOfMessages"] = count
        return reply

    monkeypatch.setattr(BaseClient, "_make_api_call", lagging)
    status = json.loads(operate("status", "--json").stdout)
    assert (status["dead"], status["dead_keys"]) == (12, dead_keys)
    assert operate("redrive").stdout.startswith("Moved 12 ")


def test_redrive_ends_although_its_messages_die_again(paused, operate, dead_keys, monkeypatch):
    def die_again(send, parameters):
        reply = send(parameters)
        paused.drain()
        return reply

    paused.poller.invoke = lambda event: {"batchItemFailures": [{"itemIdentifier": "all"}]}
    intercept(monkeypatch, "SendMessageBatch", die_again)
    assert operate("redrive").stdout.startswith("Moved 12 ")
    assert json.loads(operate("status", "--json").stdout)["dead_keys"] == dead_keys


def test_backfill_pays_for_no_refused_write(paused, operate, monkeypatch):
    paused.mute()
    paused.solve("a", SUSHI)
    monkeypatch.setattr(solver, "__version__", "9.0.0")
    operate("backfill")
    with watching_s3() as calls:
        paused.drain()
    assert [name for name, _ in calls] == ["HeadObject", "GetObject", "PutObject"]


@pytest.mark.parametrize("key", ["a.in", "a.zip", "archive.bin"])
def test_report_takes_no_result_of_an_older_upload(paused, operate, key):
    paused.solve(key, SUSHI if key == "a.in" else zip_of({"a.in": SUSHI}))
    paused.upload(key, CYCLE)
    run = operate("report")
    assert (run.stdout, run.exit_code) == ("", 2)
    assert run.stderr.startswith(f"No result for {key}: its result is of an older upload")


def test_report_lists_an_archive_that_is_still_waiting(paused, operate):
    paused.upload("late.tar.gz", b"")
    run = operate("report")
    assert (run.stderr.startswith("No result for late.tar.gz: none yet"), run.exit_code) == (
        True,
        2,
    )


def test_report_takes_a_document_only_from_its_own_key(paused, operate):
    paused.solve("x.in", SUSHI)
    for copy in ("x.in.json.bak", "y.in.json"):
        paused.s3.copy_object(Bucket="results", Key=copy, CopySource="results/x.in.json")
    paused.s3.put_object(Bucket="results", Key="z.json", Body=b'{"schema_version":1,"source":"x"}')
    paused.solve("x.in", CYCLE)
    run = operate("report")
    assert (run.stdout, run.exit_code) == ("cykel\n", 0)
    listed = [line.partition(": skipped")[0] for line in run.stderr.splitlines()]
    assert sorted(listed) == ["x.in.json.bak", "y.in.json", "z.json"]


def test_report_pairs_loose_answers_in_any_layout(paused, operate):
    for key, data in {"input/input1.txt": SUSHI, "output/output1.txt": b"cykel"}.items():
        paused.solve(key, data)
    run = operate("report")
    assert (run.stdout, run.exit_code, "the file says cykel" in run.stderr) == ("sushi\n", 1, True)


@pytest.mark.slow
def test_report_as_json_prints_each_document_before_it_has_read_them_all(
    paused, operate, monkeypatch
):
    for number in range(70):
        paused.upload(f"{number}.in", SUSHI)
    paused.drain()
    reads, reads_when_printed = [], []
    intercept(monkeypatch, "GetObject", lambda send, request: reads.append(1) or send(request))
    monkeypatch.setattr(click, "echo", lambda *_, **__: reads_when_printed.append(len(reads)))
    operate("report", "--json")
    assert max(count - line for line, count in enumerate(reads_when_printed)) <= 64


def test_backfill_waits_for_an_archived_file_to_be_restored(paused, operate):
    paused.s3.put_object(Bucket="puzzles", Key="a", Body=SUSHI, StorageClass="GLACIER")
    paused.drain()
    paused.mute()
    assert operate("backfill").stdout.startswith("Queued 0 ")
    paused.restore("a")
    assert operate("backfill").stdout.startswith("Queued 1 ")
    paused.drain()
    assert paused.result("a")["answer"] == "sushi"


def test_dead_letters_that_only_a_count_speaks_of_are_unknown(paused, operate, dead_keys):
    for _ in range(2):
        paused.stack.sqs.receive_message(
            QueueUrl=paused.stack.dead_letter_url, MaxNumberOfMessages=10
        )
    status = json.loads(operate("status", "--json").stdout)
    assert (status["dead"], status["checks"][0]["state"]) == (0, "unknown")


def test_backfill_spends_no_request_on_a_key_with_no_result(paused, operate, monkeypatch):
    paused.solve("answered", SUSHI)
    paused.upload("new", SUSHI)
    asked = []
    intercept(monkeypatch, "HeadObject", lambda send, call: asked.append(call["Key"]) or send(call))
    assert (operate("backfill").stdout, asked) == ("Queued 1 of 2 uploads.\n", ["answered.json"])
