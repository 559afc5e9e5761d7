"""Each diagnosis, caused on a stack that moto holds; and `attach`."""

import io
import json
import os
import threading
import zipfile
from datetime import UTC, datetime, timedelta
from functools import cache
from unittest.mock import patch

import boto3
import pytest
from botocore.client import BaseClient
from botocore.exceptions import ClientError
from moto import mock_aws

import solver
from handlers.app import handler
from handlers.sweep import app as sweep
from handlers.sweep import selection
from puzzledrop.local.runner import Poller, delivering
from puzzledrop.stack.access import connecting
from puzzledrop.store import Upload
from tests.support.tables import answers_in

ALARM = {
    "AlarmDescription": "Uploads have no result.",
    "Namespace": "n",
    "MetricName": "m",
    "Statistic": "Sum",
    "Period": 60,
    "EvaluationPeriods": 1,
    "Threshold": 0,
    "ComparisonOperator": "GreaterThanThreshold",
}
RESOURCES = [
    {
        "LogicalResourceId": "DeadLettersAlarm",
        "PhysicalResourceId": "dead-1",
        "ResourceType": "AWS::CloudWatch::Alarm",
    },
    {
        "LogicalResourceId": "UploadRule",
        "PhysicalResourceId": "uploads",
        "ResourceType": "AWS::Events::Rule",
    },
    {
        "LogicalResourceId": "SweepRule",
        "PhysicalResourceId": "sweep",
        "ResourceType": "AWS::Events::Rule",
    },
]
_shared_session = cache(boto3.Session)
_shared_clients = cache(connecting.clients_of)


class Account:
    """A stack on an existing bucket. moto cannot run its function, so the handler runs here."""

    def __init__(self, monkeypatch, puzzledrop):
        self._puzzledrop = puzzledrop
        self.client = _shared_clients(boto3.Session(), endpoint_url=None)
        self.s3 = self.client("s3")
        self.sqs = self.client("sqs")
        self.functions = self.client("lambda")

        for bucket in ("old", "results"):
            self.s3.create_bucket(Bucket=bucket)
        self.queue = self.sqs.create_queue(QueueName="q")["QueueUrl"]
        self.dead = self.sqs.create_queue(QueueName="d")["QueueUrl"]
        self.client("events").put_rule(Name="uploads", EventPattern='{"source": ["a"]}')
        self.client("events").put_rule(Name="sweep", ScheduleExpression="rate(1 hour)")
        self.topic = self.client("sns").create_topic(Name="alarms")["TopicArn"]
        self.client("cloudwatch").put_metric_alarm(AlarmName="dead-1", **ALARM)

        # A test changes these to cause a fault.
        self.denied = set()  # the operations that the caller may not use
        self.reply = None  # what the function replies, in place of the handler
        self.quota = 1000
        self.notifications = {}
        self.description = self._describe_stack()
        self._stand_in_for_aws(monkeypatch)

    def run(self, *arguments):
        return self._puzzledrop(*arguments, "--stack", "class")

    def add_trigger(self):
        role = self.client("iam").create_role(RoleName="r", AssumeRolePolicyDocument="{}")
        code = io.BytesIO()
        zipfile.ZipFile(code, "w").close()
        self.functions.create_function(
            FunctionName="f",
            Role=role["Role"]["Arn"],
            Runtime="python3.13",
            Handler="a.b",
            Code={"ZipFile": code.getvalue()},
        )
        arn = "arn:aws:sqs:us-east-1:123456789012:q"
        return self.functions.create_event_source_mapping(EventSourceArn=arn, FunctionName="f")

    def _describe_stack(self):
        return {
            "Outputs": [
                {"OutputKey": "PuzzleBucketName", "OutputValue": "old"},
                {"OutputKey": "ResultsBucketName", "OutputValue": "results"},
                {"OutputKey": "FunctionName", "OutputValue": "f"},
                {"OutputKey": "QueueUrl", "OutputValue": self.queue},
                {"OutputKey": "DeadLetterQueueUrl", "OutputValue": self.dead},
                {"OutputKey": "AlarmTopicArn", "OutputValue": self.topic},
            ],
            "CreationTime": datetime.now(UTC),
            "Parameters": [
                {"ParameterKey": "ExistingPuzzleBucket", "ParameterValue": "old"},
                {"ParameterKey": "PuzzlePrefix", "ParameterValue": "inbox/"},
                {"ParameterKey": "MaximumConcurrency", "ParameterValue": "10"},
                {"ParameterKey": "SweepSchedule", "ParameterValue": "rate(1 hour)"},
            ],
        }

    def _stand_in_for_aws(self, monkeypatch):
        call_moto = BaseClient._make_api_call

        def call(client, operation, parameters):
            if operation in self.denied:
                raise ClientError({"Error": {"Code": "AccessDenied"}}, operation)
            match operation:
                case "Invoke":
                    reply = self.reply or handler(json.loads(parameters["Payload"]), None)
                    return {"Payload": io.StringIO(json.dumps(reply))}
                case "DescribeStacks":
                    return {"Stacks": [self.description]}
                case "ListStackResources":
                    return {"StackResourceSummaries": RESOURCES}
                case "GetAccountSettings":
                    return {"AccountLimit": {"UnreservedConcurrentExecutions": self.quota}}
                case "GetBucketNotificationConfiguration":  # moto hides EventBridge's
                    return self.notifications | {"ResponseMetadata": {}}
                case "PutBucketNotificationConfiguration":
                    self.notifications = parameters["NotificationConfiguration"]
                case "ReceiveMessage":
                    parameters |= {"WaitTimeSeconds": 0}
            return call_moto(client, operation, parameters)

        monkeypatch.setattr(BaseClient, "_make_api_call", call)


@pytest.fixture
def account(monkeypatch, puzzledrop):
    # Each run of `status` would otherwise spend most of its time on making seven clients.
    monkeypatch.setattr(boto3, "Session", _shared_session)
    monkeypatch.setattr(connecting, "clients_of", _shared_clients)
    with mock_aws(config={"lambda": {"use_docker": False}}):
        yield Account(monkeypatch, puzzledrop)


def troubles(account, state="attention"):
    run = account.run("status", "--json", "--check")
    checks = json.loads(run.stdout)["checks"]
    assert run.exit_code == any(check["state"] == "attention" for check in checks)
    return {check["name"]: check["sentence"] for check in checks if check["state"] == state}


def test_each_fault_is_named_with_its_next_step(account):
    def newly_wrong(name):
        found = troubles(account)
        assert found.keys() == known | {name}
        known.add(name)
        return found[name]

    known = set()
    mapping = account.add_trigger()
    assert "puzzledrop attach" in troubles(account)["events"]
    account.run("attach")
    assert troubles(account) == troubles(account, "unknown") == {}

    account.functions.update_event_source_mapping(UUID=mapping["UUID"], Enabled=False)
    assert f"--enabled --uuid {mapping['UUID']}" in newly_wrong("trigger")
    account.client("events").disable_rule(Name="uploads")
    assert "enable-rule --name uploads" in newly_wrong("events")
    cloudwatch = account.client("cloudwatch")
    cloudwatch.set_alarm_state(AlarmName="dead-1", StateValue="ALARM", StateReason="test")
    assert "DeadLettersAlarm is firing: Uploads have no result." in newly_wrong("alarms")
    account.reply = {"solver_version": "0.1.0"}
    assert f"0.1.0, and this command's is {solver.__version__}" in newly_wrong("version")
    account.sqs.send_message(QueueUrl=account.dead, MessageBody="x")
    assert "redrive" in newly_wrong("dead_letters")

    plain = account.run("status")
    assert plain.exit_code == 0
    assert plain.stdout.count("attention") == 5


@pytest.mark.parametrize("bucket", ["old", "results"])
def test_a_bucket_that_is_gone_needs_attention(account, bucket):
    account.s3.delete_bucket(Bucket=bucket)
    assert f"a bucket is gone: {bucket}." in troubles(account)["buckets"]


def test_alarms_that_no_one_hears_are_told_of_and_fail_no_check(account):
    account.add_trigger()
    account.run("attach")
    assert account.topic in troubles(account, "notice")["listeners"]
    assert account.run("status", "--check").exit_code == 0
    queue = "arn:aws:sqs:us-east-1:123456789012:d"
    account.client("sns").subscribe(TopicArn=account.topic, Protocol="sqs", Endpoint=queue)
    assert troubles(account, "notice") == {}


def test_it_says_what_the_sweep_last_found_or_why_it_does_not_run(account, monkeypatch):
    assert "not finished a round yet" in troubles(account, "ok")["sweep"]
    account.description["CreationTime"] -= timedelta(hours=3)
    assert "overdue" in troubles(account)["sweep"]

    account.s3.put_object(Bucket="old", Key="inbox/lost.in", Body=b"1")
    variables = {"PUZZLE_BUCKET": "old", "RESULTS_BUCKET": "results", "PUZZLE_PREFIX": "inbox/"}
    monkeypatch.setattr(selection, "GRACE_SECONDS", -5)
    with patch.dict(os.environ, variables, QUEUE_URL=account.queue):
        sweep.handler({}, None)
    sentence = troubles(account, "ok")["sweep"]
    assert "last finished at 2" in sentence
    assert "checked 1 uploads, and queued 1 with no result, 0 with a stale one" in sentence

    account.client("events").disable_rule(Name="sweep")
    assert "enable-rule --name sweep" in troubles(account)["sweep"]
    account.description["Parameters"][-1]["ParameterValue"] = ""
    assert "The sweep is off" in troubles(account, "notice")["sweep"]


def test_the_quota_must_hold_the_solver_and_any_page(account):
    account.quota = 9
    assert "throttles" in troubles(account)["quota"]
    account.quota = 10
    assert "quota" not in troubles(account)
    account.description["Outputs"].append({"OutputKey": "DropPageUrl", "OutputValue": "https://a"})
    assert "MaximumConcurrency=5" in troubles(account)["quota"]
    account.quota = 11
    assert "quota" not in troubles(account)


def test_what_the_caller_may_not_read_is_unknown_and_no_failure(account):
    account.denied = {"ListEventSourceMappings", "GetBucketNotificationConfiguration"}
    account.denied |= {"DescribeAlarms", "Invoke", "GetQueueAttributes"}
    assert troubles(account) == {}
    assert len(troubles(account, "unknown")) == 5
    assert account.run("status").exit_code == 0


def test_a_local_stack_without_its_trigger_says_so(paused, puzzledrop):
    run = puzzledrop("status", "--check", "--endpoint-url", paused.url)
    assert run.exit_code == 1
    assert run.stdout.count("attention") == 1
    assert "without --no-trigger" in run.stdout


def test_a_stacks_own_bucket_that_lost_its_notification_gets_it_back(live, puzzledrop):
    def run(*arguments):
        return puzzledrop(*arguments, "--endpoint-url", live.url)

    pictures = {"Key": {"FilterRules": [{"Name": "suffix", "Value": ".jpg"}]}}
    found = live.s3.get_bucket_notification_configuration(Bucket="puzzles")["QueueConfigurations"]
    narrowed = {"QueueConfigurations": [item | {"Filter": pictures} for item in found]}
    live.s3.put_bucket_notification_configuration(
        Bucket="puzzles", NotificationConfiguration=narrowed
    )
    assert "sends no events" in run("status").stdout
    assert "are now on" in run("attach").stdout
    assert run("status", "--check").exit_code == 0


def test_attach_keeps_every_notification_and_is_safe_to_run_twice(account):
    theirs = {"Id": "x", "Events": ["s3:ObjectRemoved:*"], "QueueArn": "arn:aws:sqs:us-east-1:1:x"}
    before = {"QueueConfigurations": [theirs]}
    account.s3.put_bucket_notification_configuration(Bucket="old", NotificationConfiguration=before)
    first = account.run("attach").stdout
    account.denied = {"PutBucketNotificationConfiguration"}
    second = account.run("attach").stdout

    after = account.s3.get_bucket_notification_configuration(Bucket="old")
    assert after["QueueConfigurations"] == [theirs]
    assert after["EventBridgeConfiguration"] == {}
    assert "keeps: 1." in first
    assert "Nothing was changed" in second
    assert all(text.endswith("puzzledrop backfill --stack class\n") for text in (first, second))


def test_backfill_and_report_keep_to_the_prefix_of_an_unversioned_bucket(account, monkeypatch):
    def backfill():
        line = account.run("backfill").stdout
        messages = account.sqs.receive_message(QueueUrl=account.queue, MaxNumberOfMessages=10)
        for message in messages.get("Messages", []):
            handler(json.loads(message["Body"]), None)
        return line

    monkeypatch.setenv("RESULTS_BUCKET", "results")
    for key in ("inbox/week/a.in", "private/b.in"):
        account.s3.put_object(Bucket="old", Key=key, Body=b"1\n2\n>A\n")
    assert backfill() == "Queued 1 of 1 uploads.\n"
    assert backfill() == "Queued 0 of 1 uploads.\n"

    account.s3.put_object(Bucket="old", Key="inbox/week/a.in", Body=b"1\n2\n>B\n")
    assert account.run("report").exit_code == 2
    assert backfill() == "Queued 1 of 1 uploads.\n"
    for prefix in ("", "week/", "inbox/week/"):
        assert answers_in(account.run("report", f"--prefix={prefix}").stdout) == ["samuraj"]

    account.reply = {"solver_version": "9.0.0"}
    assert account.run("backfill", "--dry-run").stdout.endswith("Would queue 1 of 1 uploads.\n")


def test_a_bucket_in_another_region_is_named_as_the_cause(account):
    account.s3.delete_bucket(Bucket="old")
    place = {"LocationConstraint": "eu-north-1"}
    account.s3.create_bucket(Bucket="old", CreateBucketConfiguration=place)
    assert "Deploy a stack in eu-north-1" in troubles(account)["events"]
    assert account.run("attach").exit_code == 2
    assert account.notifications == {}


def test_it_counts_what_serve_has_yet_to_queue_after_a_start(paused, operate, monkeypatch):
    busy = threading.Event()
    monkeypatch.setattr(Poller, "receive", lambda _: busy.wait(30) and [])
    backlog = [Upload("puzzles", f"{number}.in") for number in range(2342)]
    with delivering(paused.poller, threading.Event(), backlog):
        waiting = json.loads(operate("status", "--json").stdout)["waiting"]
    busy.set()
    assert waiting == 2342
