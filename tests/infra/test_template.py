"""What moto neither applies nor enforces is asserted on the template itself."""

import json
import re

import boto3
import pytest
from botocore.exceptions import ClientError
from moto import mock_aws
from moto.core import enable_iam_authentication

from handlers.app import handler
from infra import lint_template
from puzzledrop.local import template
from tests.support import events
from tests.support.samples import CYCLE, SUSHI

TEMPLATE = template.load()
RESOURCES = TEMPLATE["Resources"]
PROPERTIES = {name: resource.get("Properties") for name, resource in RESOURCES.items()}
FUNCTION = PROPERTIES["SolverFunction"]
MAPPING = FUNCTION["Events"]["Uploads"]["Properties"]


def role_policy():
    """With `!GetAtt X.Arn` and `!Sub ${X.Arn}` replaced by local ARNs."""
    arns = {
        "PuzzleBucket": "arn:aws:s3:::puzzles",
        "ResultsBucket": "arn:aws:s3:::results",
        "UploadQueue": "arn:aws:sqs:us-east-1:123456789012:uploads",
        "SolverLogs": "arn:aws:logs:us-east-1:123456789012:log-group:solver:*",
    }

    def resolve(node):
        if "Fn::GetAtt" in node:
            return arns[node["Fn::GetAtt"][0]]
        if "Fn::Sub" in node:
            return re.sub(r"\$\{(\w+)\.Arn\}", lambda found: arns[found[1]], node["Fn::Sub"])
        return node

    (policy,) = PROPERTIES["SolverRole"]["Policies"]
    return json.loads(json.dumps(policy["PolicyDocument"]), object_hook=resolve)


def test_the_role_has_exactly_these_grants_on_s3():
    grants = {
        (action, resource.removeprefix("arn:aws:s3:::"))
        for statement in role_policy()["Statement"]
        for action in statement["Action"]
        for resource in statement["Resource"]
        if not action.startswith(("sqs:", "logs:"))
    }
    assert grants == {
        ("s3:GetObject", "puzzles/*"),
        ("s3:ListBucket", "puzzles"),
        ("s3:GetObject", "results/*"),
        ("s3:PutObject", "results/*"),
        ("s3:ListBucket", "results"),
    }
    assert FUNCTION["Role"] == {"Fn::GetAtt": ["SolverRole", "Arn"]}
    assert "ManagedPolicyArns" not in PROPERTIES["SolverRole"]


@mock_aws
def test_the_handler_works_under_that_role_and_cannot_write_puzzles():
    admin = boto3.Session()
    s3, iam = admin.client("s3"), admin.client("iam")
    template.create(template.local_resources(), s3, admin.client("sqs"))
    trust = json.dumps(PROPERTIES["SolverRole"]["AssumeRolePolicyDocument"])
    role = iam.create_role(RoleName="solver", AssumeRolePolicyDocument=trust)["Role"]
    iam.put_role_policy(RoleName="solver", PolicyName="p", PolicyDocument=json.dumps(role_policy()))
    keys = admin.client("sts").assume_role(RoleArn=role["Arn"], RoleSessionName="test")
    environment = {
        "AWS_ACCESS_KEY_ID": keys["Credentials"]["AccessKeyId"],
        "AWS_SECRET_ACCESS_KEY": keys["Credentials"]["SecretAccessKey"],
        "AWS_SESSION_TOKEN": keys["Credentials"]["SessionToken"],
        "RESULTS_BUCKET": "results",
    }

    with pytest.MonkeyPatch.context() as settings:
        for name, value in environment.items():
            settings.setenv(name, value)
        for data, answer in ((SUSHI, "sushi"), (CYCLE, "cykel")):
            s3.put_object(Bucket="puzzles", Key="a", Body=data)
            with enable_iam_authentication():
                batch = events.sqs(events.s3("a"), events.s3("gone"))
                assert handler(batch, None) == {"batchItemFailures": []}
            stored = s3.get_object(Bucket="results", Key="a.json")
            assert json.load(stored["Body"])["answer"] == answer

        settings.setenv("RESULTS_BUCKET", "puzzles")
        s3.put_object(Bucket="results", Key="b", Body=SUSHI)
        with (
            enable_iam_authentication(),
            pytest.raises(ClientError, match=r"AccessDenied.*PutObject"),
        ):
            handler(events.s3("b", bucket="results"), None)


@pytest.mark.parametrize("name", ["PuzzleBucket", "ResultsBucket"])
def test_a_bucket_is_private_encrypted_tls_only_and_kept(name):
    bucket = PROPERTIES[name]
    assert list(bucket["PublicAccessBlockConfiguration"].values()) == [True] * 4
    assert "AES256" in str(bucket["BucketEncryption"])
    assert "AbortIncompleteMultipartUpload" in bucket["LifecycleConfiguration"]["Rules"][0]
    assert RESOURCES[name]["DeletionPolicy"] == "RetainExceptOnCreate"
    assert RESOURCES[name]["UpdateReplacePolicy"] == "Retain"
    (denial,) = PROPERTIES[f"{name}Policy"]["PolicyDocument"]["Statement"]
    assert (denial["Effect"], denial["Action"]) == ("Deny", "s3:*")
    assert denial["Condition"] == {"Bool": {"aws:SecureTransport": "false"}}


@pytest.mark.parametrize(
    ("name", "word"), [("PuzzleBucket", "puzzles"), ("ResultsBucket", "results")]
)
def test_a_buckets_name_never_changes(name, word):
    """A new name or logical id would give every deployed stack a new, empty bucket."""
    stack_id = {"Fn::Select": [2, {"Fn::Split": ["/", {"Ref": "AWS::StackId"}]}]}
    pattern = f"${{NamePrefix}}-{word}-${{Id}}"
    assert PROPERTIES[name]["BucketName"] == {"Fn::Sub": [pattern, {"Id": stack_id}]}
    prefix = TEMPLATE["Parameters"]["NamePrefix"]
    assert prefix["Default"] == "puzzledrop"
    assert not re.fullmatch(prefix["AllowedPattern"], "a" * (64 - len(f"-{word}-") - 36))


def test_every_new_object_is_announced_by_that_bucket_alone():
    bucket = PROPERTIES["PuzzleBucket"]
    (notification,) = bucket["NotificationConfiguration"]["QueueConfigurations"]
    assert notification["Event"] == "s3:ObjectCreated:*"
    assert "NotificationConfiguration" not in PROPERTIES["ResultsBucket"]
    assert RESOURCES["PuzzleBucket"]["DependsOn"] == "UploadQueuePolicy"

    (grant,) = PROPERTIES["UploadQueuePolicy"]["PolicyDocument"]["Statement"]
    name, variables = bucket["BucketName"]["Fn::Sub"]
    arn = {"Fn::Sub": [f"arn:${{AWS::Partition}}:s3:::{name}", variables]}
    assert grant["Condition"] == {
        "ArnEquals": {"aws:SourceArn": arn},
        "StringEquals": {"aws:SourceAccount": {"Ref": "AWS::AccountId"}},
    }


def test_a_failed_message_is_neither_dropped_nor_throttled_to_death():
    queue, dead_letters = PROPERTIES["UploadQueue"], PROPERTIES["DeadLetterQueue"]
    assert MAPPING["FunctionResponseTypes"] == ["ReportBatchItemFailures"]
    assert MAPPING["ScalingConfig"] == {"MaximumConcurrency": {"Ref": "MaximumConcurrency"}}
    assert "ReservedConcurrentExecutions" not in FUNCTION
    assert queue["VisibilityTimeout"] >= 6 * FUNCTION["Timeout"]
    assert queue["RedrivePolicy"]["maxReceiveCount"] >= max(5, MAPPING["BatchSize"])
    assert dead_letters["MessageRetentionPeriod"] > queue["MessageRetentionPeriod"]


def test_dead_letters_queue_age_and_errors_raise_alarms():
    alarms = [item["Properties"] for item in RESOURCES.values() if item["Type"].endswith("Alarm")]
    watched = {alarm["MetricName"]: str(alarm["Dimensions"]) for alarm in alarms}
    assert "DeadLetterQueue" in watched["ApproximateNumberOfMessagesVisible"]
    assert "UploadQueue" in watched["ApproximateAgeOfOldestMessage"]
    assert "SolverFunction" in watched["Errors"]
    assert all(alarm["AlarmActions"] == [{"Ref": "AlarmTopic"}] for alarm in alarms)


def test_the_lint_catches_what_only_shows_after_the_transform():
    broken = template.load()
    broken["Resources"]["UploadQueue"]["Properties"]["VisibilityTimeout"] = 30
    (grant,) = broken["Resources"]["UploadQueuePolicy"]["Properties"]["PolicyDocument"]["Statement"]
    grant["Condition"]["ArnEquals"]["aws:SourceArn"] = {"Fn::GetAtt": ["PuzzleBucket", "Arn"]}
    assert {"E3004", "E3505"} <= {finding[:5] for finding in lint_template.findings(broken)}
