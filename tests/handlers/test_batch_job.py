"""S3 Batch Operations, with events in the shape that AWS documents."""

import json
import subprocess
from urllib.parse import quote_plus

import botocore.session
import pytest
from botocore.validate import validate_parameters

from handlers.app import handler
from tests.support import manual
from tests.support.puzzles.generators import zip_of
from tests.support.samples import CYCLE, SUSHI, TYPO
from tests.support.stack.driver import error_reply, watching_s3


def run_task(key, version="1.0", bucket="puzzles"):
    place = {"s3BucketArn": f"arn:aws:s3:::{bucket}"} if version == "1.0" else {"s3Bucket": bucket}
    task = {"taskId": "task", "s3Key": quote_plus(key), "s3VersionId": None} | place
    ids = {"invocationSchemaVersion": version, "invocationId": "run"}
    reply = handler(ids | {"job": {"id": "job"}, "tasks": [task]}, None)
    (result,) = json.loads(json.dumps(reply)).pop("results")
    assert reply == ids | {"treatMissingKeysAs": "PermanentFailure", "results": [result]}
    assert result["taskId"] == "task"
    return result["resultCode"], result["resultString"]


@pytest.mark.parametrize("version", ["1.0", "2.0"])
def test_each_key_gets_the_result_of_its_current_upload_once(paused, version):
    paused.solve("a b+c", SUSHI)
    for key, data in {"a b+c": CYCLE, "typo": TYPO, "z": zip_of({"a.in": SUSHI})}.items():
        paused.upload(key, data)
    replies = [run_task(key, version) for key in ("a b+c", "a b+c", "typo", "z", "deleted")]
    texts = ["solved: cykel", "unchanged", "rejected: malformed", "archive: 1 solved", "gone"]
    assert replies == [("Succeeded", text) for text in texts]
    assert paused.result("a b+c")["answer"] == "cykel"


@pytest.mark.parametrize(
    ("status", "error", "code"),
    [(503, "SlowDown", "TemporaryFailure"), (403, "AccessDenied", "PermanentFailure")],
)
def test_only_a_fault_that_may_pass_is_retried(paused, status, error, code):
    paused.upload("a", SUSHI)
    with watching_s3(lambda name, _: error_reply(status, error) if name == "PutObject" else None):
        found, text = run_task("a")
    assert (found, error in text) == (code, True)


def test_a_job_over_the_results_bucket_writes_nothing(paused):
    paused.solve("a", SUSHI)
    assert run_task("a.json", bucket="results")[0] == "PermanentFailure"
    assert paused.result_keys() == ["a.json"]


@pytest.mark.parametrize("prefix", ["", "inbox/"])
def test_the_manuals_job_fits_botocores_model(prefix):
    variables = f"""
        region=eu-north-1 partition=aws account=111122223333 prefix={prefix}
        function_arn=arn:aws:lambda:eu-north-1:111122223333:function:solver
        puzzle_bucket=puzzles report_bucket=reports
    """
    print_arguments = r"""aws() { printf '%s\0' "$@"; }"""
    script = "\n".join([variables, print_arguments, manual.block("existing-bucket", "create-job")])
    words = subprocess.check_output(["bash", "-euc", script], text=True).split("\0")[:-1]
    assert words[:4] == ["s3control", "create-job", "--region", "eu-north-1"]
    del words[:4]
    words.remove("--no-confirmation-required")
    call = {"ConfirmationRequired": False, "ClientRequestToken": "the CLI adds one"}
    for option, value in zip(words[::2], words[1::2], strict=True):
        is_json = value[0] == "{" or option == "--priority"
        call[option.title().replace("-", "")] = json.loads(value) if is_json else value
    model = botocore.session.get_session().get_service_model("s3control")
    validate_parameters(call, model.operation_model("CreateJob").input_shape)
