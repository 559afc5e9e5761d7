"""Runs the template's functions on the local stack, with only the variables that it gives them."""

import json
import os
import time
from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

from botocore.client import BaseClient

from puzzledrop.classroom import invitations
from puzzledrop.local.runner import invoke_in_process
from tests.support.samples import CYCLE, SUSHI
from tests.support.stack import events


def invoke(local, function, event):
    lambda_sets = {name: value for name, value in os.environ.items() if name.startswith("AWS_")}
    variables = function["Environment"]["Variables"]
    assert not any(value for name, value in variables.items() if name.startswith("AWS_"))
    only_local = {"AWS_ENDPOINT_URL_S3": local.url, "no_proxy": "*"}
    with patch.dict(os.environ, variables | lambda_sets | only_local, clear=True):
        return invoke_in_process(function)(event)


def solver_calls(local, stack):
    """For a new upload, an overwrite, a missing key and a message that is given back."""
    puzzles, results = _create_buckets(local, stack)
    key, seen = stack.parameters["PuzzlePrefix"] + "a", []
    for data, answer in ((SUSHI, "sushi"), (CYCLE, "cykel")):
        local.stack.s3.put_object(Bucket=puzzles, Key=key, Body=data)
        with _recording() as calls:
            assert _deliver(local, stack, key) == []
        seen += calls
        stored = local.stack.s3.get_object(Bucket=results, Key=f"{key}.json")
        assert json.load(stored["Body"])["answer"] == answer
    with _recording() as calls:
        assert _deliver(local, stack, f"{key}-missing") != []
    return seen + calls


def sweep_calls(local, stack):
    """For two rounds, which find an upload with no result and one with a stale result."""
    puzzles, _ = _create_buckets(local, stack)
    s3, sqs = local.stack.s3, local.stack.sqs
    # The local queue has the deployed one's name, which is all that a policy sees of its URL.
    queue_url = sqs.create_queue(QueueName=stack.ref("UploadQueue").rpartition("/")[2])["QueueUrl"]
    function = stack["SweepFunction"]
    variables = function["Environment"]["Variables"]
    assert variables["QUEUE_URL"] == stack.ref("UploadQueue")
    variables["QUEUE_URL"] = queue_url

    prefix = stack.parameters["PuzzlePrefix"]
    s3.put_object(Bucket=puzzles, Key=f"{prefix}stale", Body=SUSHI)
    assert _deliver(local, stack, f"{prefix}stale") == []
    s3.put_object(Bucket=puzzles, Key=f"{prefix}stale", Body=CYCLE)
    s3.put_object(Bucket=puzzles, Key=f"{prefix}missing", Body=CYCLE)
    with _recording() as calls, patch("handlers.sweep.app.time") as clock:
        clock.time.return_value = time.time() + 3600
        found = invoke(local, function, {})
        invoke(local, function, {})
    assert found["missing"] == 1
    assert found["stale"] == 1
    return calls


def page_calls(local, stack):
    """For each of the page's requests, and for the upload that its form allows."""
    puzzles, results = _create_buckets(local, stack)
    owner = replace(local.stack, link_bucket=results, prefix=stack.parameters["PuzzlePrefix"])
    visit = {"link": invitations.create_invitation(owner, "class", days=1), "visitor": "0" * 32}

    def post(route, **fields):
        request = {"rawPath": f"/api/{route}", "body": json.dumps(visit | fields)}
        request["requestContext"] = {"http": {"method": "POST"}}
        reply = invoke(local, stack["DropFunction"], request)
        assert reply["statusCode"] == 200, reply["body"]
        return json.loads(reply["body"])

    with _recording() as before:
        post("link")
        (form,) = post("sign", files=[{"name": "a", "size": len(SUSHI)}])["uploads"]
        assert form["url"] == f"{local.url}/{puzzles}"
        # A form acts with its signer's rights.
        local.stack.s3.put_object(Bucket=puzzles, Key=form["fields"]["key"], Body=SUSHI)
    assert _deliver(local, stack, form["fields"]["key"]) == []
    with _recording() as after:
        assert post("result", id=form["id"])["status"] == "solved"
        assert "drawing" in post("drawing", id=form["id"])
        assert "sushi" in post("download", id=form["id"], offset=0)["text"]
    return before + after


def _create_buckets(local, stack):
    names = [stack.bucket("PuzzleBucket"), stack.bucket("ResultsBucket")]
    for name in names:
        local.stack.s3.create_bucket(Bucket=name)
    return names


def _deliver(local, stack, key):
    batch = events.sqs(events.s3(key, bucket=stack.bucket("PuzzleBucket"), is_new=True))
    batch["Records"][0]["eventSourceARN"] = stack.arn("UploadQueue")
    return invoke(local, stack["SolverFunction"], batch)["batchItemFailures"]


@contextmanager
def _recording():
    """Lists the calls of every client, so that one which is added later is seen too."""
    calls, call = [], BaseClient._make_api_call

    def record(client, operation, parameters):
        calls.append((operation, parameters))
        return call(client, operation, parameters)

    with patch.object(BaseClient, "_make_api_call", record):
        yield calls
