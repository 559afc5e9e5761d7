"""`--stack`, with moto's CloudFormation holding the template's outputs."""

import json

import pytest
from botocore.client import BaseClient
from botocore.exceptions import ClientError
from moto.server import ThreadedMotoServer

from puzzledrop import Client
from puzzledrop.local import load_template
from puzzledrop.stack.access.local_stack import local_clients
from tests.support.samples import SNAKE


@pytest.fixture(scope="module")
def cloudformation_url():
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    yield "http://{}:{}".format(*server.get_host_and_port())
    server.stop()


@pytest.fixture
def deployed(live, cloudformation_url, monkeypatch):
    values = {
        "PuzzleBucket": live.stack.puzzle_bucket,
        "ResultsBucket": live.stack.results_bucket,
        "UploadQueue": live.stack.queue_url,
        "DeadLetterQueue": live.stack.dead_letter_url,
    }
    outputs = {
        name: {"Value": next((values[key] for key in values if repr(key) in str(output)), "-")}
        for name, output in load_template()["Outputs"].items()
        if "Condition" not in output
    }
    cloudformation = local_clients(cloudformation_url)("cloudformation")
    stacks = {"Class": {"Resources": {}, "Outputs": outputs}, "other": {"Resources": {}}}
    for name, body in stacks.items():
        cloudformation.create_stack(StackName=name, TemplateBody=json.dumps(body))
    with monkeypatch.context() as settings:
        settings.setenv("AWS_ENDPOINT_URL", live.url)
        settings.setenv("AWS_ENDPOINT_URL_CLOUDFORMATION", cloudformation_url)
        yield settings
    for name in stacks:
        cloudformation.delete_stack(StackName=name)


def test_every_command_finds_the_stack_by_its_outputs(deployed, puzzledrop):
    assert puzzledrop("submit", "--stack", "Class", "-", input=SNAKE).stdout == "7\n"
    assert puzzledrop("report", "--stack", "Class").stdout.split()[7] == "7"
    assert puzzledrop("backfill", "--stack", "Class").stdout == "Queued 0 of 1 uploads.\n"
    assert puzzledrop("redrive", "--stack", "Class").stdout.startswith("Moved 0 ")
    assert json.loads(puzzledrop("status", "--json", "--stack", "Class").stdout)["dead"] == 0


def test_the_client_names_the_buckets_and_no_endpoint_of_its_own(deployed, live):
    client = Client(stack="Class")
    assert client.endpoint_url is None
    assert client.puzzle_bucket == live.stack.puzzle_bucket
    assert client.results_bucket == live.stack.results_bucket


def assert_one_line(run, cause):
    (line,) = run.stderr.splitlines()
    assert cause in line
    assert (run.stdout, run.exit_code) == ("", 2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--stack", "typo"], "There is no stack named typo in us-east-1."),
        (["--stack", "other"], "lacks PuzzleBucketName"),
        (["--stack", "Class", "--profile", "nobody"], "nobody"),
        (["--endpoint-url", "no url"], "It should look like"),
        ([], "name a deployed stack with --stack"),
    ],
)
def test_a_wrong_target_gives_one_line(deployed, puzzledrop, options, cause):
    assert_one_line(puzzledrop("status", *options), cause)


def test_a_serve_that_is_not_running_gives_one_line(puzzledrop):
    run = puzzledrop("report", "--endpoint-url", "http://127.0.0.1:9")
    assert_one_line(run, "is `puzzledrop serve` running?")


def test_missing_credentials_give_one_line(deployed, puzzledrop):
    deployed.delenv("AWS_ACCESS_KEY_ID")
    deployed.delenv("AWS_SECRET_ACCESS_KEY")
    assert_one_line(puzzledrop("backfill", "--stack", "Class"), "No AWS credentials")


def test_denied_access_gives_one_line(deployed, puzzledrop):
    def deny_uploads(client, operation, parameters, call=BaseClient._make_api_call):
        if operation == "PutObject":
            raise ClientError({"Error": {"Code": "AccessDenied", "Message": "No."}}, operation)
        return call(client, operation, parameters)

    deployed.setattr(BaseClient, "_make_api_call", deny_uploads)
    run = puzzledrop("submit", "--stack", "Class", "-", input=SNAKE)
    assert_one_line(run, "Access was denied in PutObject")


@pytest.mark.parametrize(
    ("options", "region"), [(["--region", "eu-west-2"], "eu-west-2"), ([], "eu-north-1")]
)
def test_the_region_comes_from_the_option_or_aws_region(deployed, puzzledrop, options, region):
    deployed.setenv("AWS_REGION", "eu-north-1")
    assert_one_line(puzzledrop("status", "--stack", "Class", *options), f"Class in {region}.")


def test_a_profile_from_aws_login_is_used(deployed, puzzledrop, tmp_path):
    """Its token cache is empty. Without `botocore[crt]`, the error would name that package."""
    session = "arn:aws:iam::123456789012:user/ann"
    (tmp_path / "config").write_text(f"[profile ann]\nlogin_session = {session}\n")
    deployed.setenv("AWS_CONFIG_FILE", str(tmp_path / "config"))
    deployed.setenv("AWS_LOGIN_CACHE_DIRECTORY", str(tmp_path))
    assert_one_line(puzzledrop("status", "--stack", "Class", "--profile", "ann"), "aws login")


def test_a_stack_without_the_page_gives_no_link(deployed, puzzledrop):
    assert_one_line(puzzledrop("invite", "ann", "--stack", "Class"), "DropPage=on")
