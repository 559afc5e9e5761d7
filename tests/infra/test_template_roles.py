"""Each role grants what its function really does, and no more."""

import json
from fnmatch import fnmatchcase
from itertools import product

import boto3
import pytest
from botocore.exceptions import ClientError
from moto import mock_aws
from moto.core import enable_iam_authentication

from handlers.app import handler
from puzzledrop.local import local_resources, start_stack
from puzzledrop.local.emulator import create_buckets_and_queues
from puzzledrop.store.drop_keys import DROPS, USAGE
from tests.support.samples import CYCLE, SUSHI
from tests.support.stack import events
from tests.support.template import deployed_functions
from tests.support.template.cloudformation import (
    ACCOUNT,
    REGION,
    Deployment,
    each_deployment,
    each_deployment_that_sweeps,
)
from tests.support.template.policies import effects, listed, statements

S3 = "arn:aws:s3:::"


def needs_of(operation, call):
    """The action, resource and context of each permission that AWS checks for this call."""
    match operation:
        case "GetObject" | "HeadObject" if "VersionId" not in call:
            return [("s3:GetObject", f"{S3}{call['Bucket']}/{call['Key']}", {})]
        case "PutObject":
            read = needs_of("GetObject", call) if "IfMatch" in call else []
            return [("s3:PutObject", f"{S3}{call['Bucket']}/{call['Key']}", {}), *read]
        case "ListObjectVersions":
            return [("s3:ListBucketVersions", S3 + call["Bucket"], {"s3:prefix": call["Prefix"]})]
        case "ListObjectsV2":
            return [("s3:ListBucket", S3 + call["Bucket"], {"s3:prefix": call["Prefix"]})]
        case "ChangeMessageVisibilityBatch" | "SendMessageBatch" | "GetQueueAttributes":
            queue = f"arn:aws:sqs:{REGION}:{ACCOUNT}:{call['QueueUrl'].rpartition('/')[2]}"
            return [(f"sqs:{operation.removesuffix('Batch')}", queue, {})]
    raise AssertionError(f"Say here which permissions {operation} needs.")


def assert_grants_exactly(stack, function, calls, also, folder):
    (role,) = (
        name
        for name in stack.resources
        if name.endswith("Role") and stack.arn(name) == function["Role"]
    )
    (trust,) = stack[role]["AssumeRolePolicyDocument"]["Statement"]
    assert (trust["Effect"], listed(trust["Action"])) == ("Allow", ["sts:AssumeRole"])
    assert trust["Principal"] == {"Service": "lambda.amazonaws.com"}
    assert "Condition" not in trust

    group = function["LoggingConfig"]["LogGroup"]
    stream = f"arn:aws:logs:{REGION}:{ACCOUNT}:log-group:{group}:log-stream:a"
    needs = [need for call in calls for need in needs_of(*call)] + also
    needs += [("logs:CreateLogStream", stream, {}), ("logs:PutLogEvents", stream, {})]
    if key := stack.parameters["KmsKeyArn"]:
        through_s3 = {"kms:ViaService": f"s3.{REGION}.amazonaws.com"}
        needs += [("kms:Decrypt", key, through_s3), ("kms:GenerateDataKey", key, through_s3)]
    granted = statements(stack[role]["Policies"])
    assert [need for need in needs if effects(granted, *need) != {"Allow"}] == []

    buckets = [S3 + stack.bucket(name) for name in ("PuzzleBucket", "ResultsBucket")]
    wildcards = {f"{bucket}/{folder}*" for bucket in buckets} | {
        stream.replace("log-stream:a", "*")
    }
    usage = f"{buckets[1]}/{stack.parameters['PuzzlePrefix']}{USAGE}"
    wildcards.add(f"{usage}*")
    sweep_record = f"{buckets[1]}/{folder}.puzzledrop/sweep"
    for item in granted:
        for action, resource in product(listed(item["Action"]), listed(item["Resource"])):
            assert "*" not in resource or resource in wildcards
            is_used = any(action == need[0] and fnmatchcase(need[1], resource) for need in needs)
            assert is_used, f"Nothing needs {action} on {resource}."
    # The recorded keys are a few examples, so the grant must cover the whole folder.
    for action, resource, context in needs:
        if "/" in resource and resource.startswith(S3):
            sibling = f"{resource.partition('/')[0]}/{folder}another/key"
            is_a_records_write = action == "s3:PutObject" and resource.startswith(
                (usage, sweep_record)
            )
            assert effects(granted, action, sibling, context) == {"Allow"} or is_a_records_write
    for action in ("s3:ListBucket", "s3:ListBucketVersions") if folder else ():
        assert not effects(granted, action, buckets[0], {"s3:prefix": "elsewhere/"})


@each_deployment_that_sweeps()
def test_the_sweeps_role_grants_what_it_does_and_no_upload_or_result_is_at_risk(paused, stack):
    prefix = stack.parameters["PuzzlePrefix"]
    puzzles, results = (S3 + stack.bucket(name) for name in ("PuzzleBucket", "ResultsBucket"))
    calls = deployed_functions.sweep_calls(paused, stack)  # which needs empty buckets
    also = [("s3:ListBucket", results, {})]  # or S3 answers 403 for a key that is missing
    assert_grants_exactly(stack, stack["SweepFunction"], calls, also, prefix)
    granted = statements(stack["SweepRole"]["Policies"])
    assert not effects(granted, "s3:GetObject", f"{puzzles}/{prefix}a", {})
    assert not effects(granted, "s3:PutObject", f"{results}/{prefix}a.json", {})


class TestOnTheLocalStack:
    @pytest.fixture(scope="class")
    @staticmethod
    def local():
        with start_stack(trigger=False) as local:
            yield local

    @each_deployment()
    def test_the_solvers_role_grants_what_it_does_below_the_prefix(self, local, stack):
        prefix, queue = stack.parameters["PuzzlePrefix"], stack.arn("UploadQueue")
        polling = ("sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes")
        also = [(action, queue, {}) for action in polling] + [
            # Without these, S3 answers 403 for a key that is missing.
            ("s3:ListBucket", S3 + stack.bucket("PuzzleBucket"), {"s3:prefix": f"{prefix}a"}),
            ("s3:ListBucket", S3 + stack.bucket("ResultsBucket"), {}),
        ]
        calls = deployed_functions.solver_calls(local, stack)
        assert_grants_exactly(stack, stack["SolverFunction"], calls, also, prefix)

    @each_deployment(having="DropPage")
    def test_the_pages_role_grants_what_it_does_below_drops(self, local, stack):
        calls = deployed_functions.page_calls(local, stack)
        folder = stack.parameters["PuzzlePrefix"] + DROPS
        assert_grants_exactly(stack, stack["DropFunction"], calls, [], folder)


@mock_aws
def test_the_handler_works_under_its_role_on_moto_and_cannot_write_puzzles(monkeypatch):
    admin = boto3.Session()
    s3, iam = admin.client("s3"), admin.client("iam")
    create_buckets_and_queues(local_resources(), admin.client)
    stack = Deployment({"ExistingPuzzleBucket": "puzzles", "ExistingResultsBucket": "results"})
    trust = json.dumps(stack["SolverRole"]["AssumeRolePolicyDocument"])
    role = iam.create_role(RoleName="solver", AssumeRolePolicyDocument=trust)["Role"]
    for policy in stack["SolverRole"]["Policies"]:
        document = {"PolicyDocument": json.dumps(policy["PolicyDocument"])}
        iam.put_role_policy(RoleName="solver", **policy | document)
    keys = admin.client("sts").assume_role(RoleArn=role["Arn"], RoleSessionName="test")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", keys["Credentials"]["AccessKeyId"])
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", keys["Credentials"]["SecretAccessKey"])
    monkeypatch.setenv("AWS_SESSION_TOKEN", keys["Credentials"]["SessionToken"])

    monkeypatch.setenv("RESULTS_BUCKET", "results")
    for data, answer in ((SUSHI, "sushi"), (CYCLE, "cykel")):
        s3.put_object(Bucket="puzzles", Key="a", Body=data)
        with enable_iam_authentication():
            batch = events.sqs(events.s3("a"), events.s3("gone"))
            assert handler(batch, None) == {"batchItemFailures": []}
        stored = s3.get_object(Bucket="results", Key="a.json")
        assert json.load(stored["Body"])["answer"] == answer

    monkeypatch.setenv("RESULTS_BUCKET", "puzzles")
    s3.put_object(Bucket="results", Key="b", Body=SUSHI)
    with enable_iam_authentication(), pytest.raises(ClientError, match=r"AccessDenied.*PutObject"):
        handler(events.s3("b", bucket="results"), None)
    monkeypatch.undo()  # before moto puts back the variables that it found
