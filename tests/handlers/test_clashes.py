"""An object that the function did not write is never replaced."""

import json

import pytest

from handlers.app import handler
from puzzledrop import Client, StackError
from puzzledrop.store import result_key
from tests.handlers.test_batch_job import run_task
from tests.support.samples import CYCLE, ROOT, SUSHI
from tests.support.stack import events
from tests.support.stack.driver import error_reply, watching_s3

INVOICE = {"Bucket": "results", "Key": "invoice-7.json"}
RELEASES = [ROOT / "tests/release" / name for name in (".", "a97c5c8", "dd9f43e", "6e29179")]


def owners_file(stack):
    stack.s3.put_object(**INVOICE, Body=b'{"total": 7}')


def empty_file(stack):
    stack.s3.put_object(**INVOICE, Body=b"")


def copy_of_a_result(stack):
    stack.solve("other", CYCLE)
    stack.s3.copy_object(**INVOICE, CopySource="results/other.json")


def copy_of_a_released_result(stack):
    fields = json.loads((RELEASES[2] / "objects.json").read_bytes())["map.in"]
    body = (RELEASES[2] / "results/map.in.json").read_bytes()
    stack.s3.put_object(**INVOICE, Body=body, Metadata=fields["Metadata"])


def edited_result(stack):
    document = stack.solve("invoice-7", CYCLE)
    stack.s3.put_object(**INVOICE, Body=json.dumps(document | {"remark": "mine"}))


def content(stack):
    return stack.s3.get_object(**INVOICE)["Body"].read()


@pytest.mark.parametrize(
    "put", [owners_file, empty_file, copy_of_a_result, copy_of_a_released_result, edited_result]
)
def test_it_stays_by_every_way_in_and_the_rest_of_the_batch_is_answered(paused, puzzledrop, put):
    paused.mute()
    put(paused)
    before = content(paused)
    paused.upload("invoice-7", SUSHI)
    paused.upload("neighbour", SUSHI)

    assert paused.notify("invoice-7", "neighbour") == []
    assert paused.result("neighbour")["answer"] == "sushi"
    for event in (events.eventbridge("invoice-7"), events.s3("invoice-7", "ObjectRemoved:Delete")):
        entry = {"key": "invoice-7", "outcome": "clash", "result_key": None}
        assert handler(event, None) == {"results": [entry]}
    assert run_task("invoice-7")[0] == "PermanentFailure"
    for command in ("backfill", "report"):
        stderr = puzzledrop(command, "--endpoint-url", paused.url).stderr
        assert "invoice-7.json in the results bucket is not this upload's result" in stderr
    paused.drain()
    assert content(paused) == before


def test_an_object_that_takes_a_results_place_just_before_the_write_stays(paused):
    paused.solve("invoice-7", CYCLE)
    paused.upload("invoice-7", SUSHI)

    def replace_it(operation, key):
        if [name for name, _ in calls].count("PutObject") == 2 and key == INVOICE["Key"]:
            owners_file(paused)

    with watching_s3(replace_it) as calls:
        assert paused.notify("invoice-7") == []
    assert content(paused) == b'{"total": 7}'


def test_an_object_under_its_owners_own_encryption_key_is_a_clash(paused):
    def refuse(operation, key):
        if key != INVOICE["Key"] or operation == "PutObject":
            return None
        response, parsed = error_reply(
            400, "400" if operation == "HeadObject" else "InvalidRequest"
        )
        parsed["Error"]["Message"] = "The object was stored using a form of Server Side Encryption."
        return response, parsed

    owners_file(paused)
    paused.upload("invoice-7", SUSHI)
    with watching_s3(refuse):
        assert handler(events.s3("invoice-7"), None)["results"][0]["outcome"] == "clash"


def test_an_upload_that_is_named_like_a_long_keys_result_does_not_replace_it(paused):
    long_key = "k" * 1020
    before = paused.solve(long_key, SUSHI)
    assert paused.solve(result_key(long_key).removesuffix(".json"), CYCLE) == before


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_the_results_of_every_release_are_ours_to_replace(paused, release):
    for name, fields in json.loads((release / "objects.json").read_bytes()).items():
        body = (release / f"results/{name}.json").read_bytes()
        paused.s3.put_object(Bucket="results", Body=body, **fields)
        version = paused.upload(key := json.loads(body)["source"]["key"], SUSHI)
        assert paused.notify(key) == []
        assert paused.result(key)["source"]["version_id"] == version


def test_status_names_it_until_the_upload_has_its_result(paused, puzzledrop):
    def run(*words):
        return puzzledrop(*words, "--endpoint-url", paused.url)

    def finding():
        checks = json.loads(run("status", "--json").stdout)["checks"]
        return next(check for check in checks if check["name"] == "clashes")

    owners_file(paused)
    paused.upload("invoice-7", SUSHI)
    paused.drain()
    assert finding()["state"] == "attention"
    assert "no result: invoice-7. " in finding()["sentence"]
    assert run("report").exit_code == 2
    with pytest.raises(StackError, match="Rename the upload"):
        Client(endpoint_url=paused.url).wait("invoice-7")

    paused.s3.delete_object(**INVOICE)
    assert "free again: invoice-7. Run `puzzledrop backfill`" in finding()["sentence"]
    run("backfill")
    paused.drain()
    assert finding()["state"] == "ok"
    assert run("report").stderr == ""


def test_a_damaged_list_of_clashes_is_reported_and_begun_afresh(paused, puzzledrop):
    record = {"Bucket": "results", "Key": ".puzzledrop/clashes"}
    paused.s3.put_object(**record, Body=b'{"keys": ["a', Metadata={"puzzledrop-record": "1"})
    assert "damaged" in puzzledrop("status", "--endpoint-url", paused.url).stdout

    owners_file(paused)
    paused.upload("invoice-7", CYCLE)
    paused.drain()
    assert json.load(paused.s3.get_object(**record)["Body"]) == {"keys": ["invoice-7"]}
