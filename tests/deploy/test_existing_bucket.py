"""A bucket that was there first, with files and a notification of its own."""

import json
import re

import pytest
from botocore.exceptions import ClientError

from puzzledrop.store import Upload, message_for
from tests.deploy.account import Stack
from tests.support import manual
from tests.support.samples import CYCLE, SAMURAI, SNAKE, SUSHI
from tests.support.stack.driver import eventually

pytestmark = pytest.mark.deploy

BUCKET = "school-files"
OLD_FILES = {"inbox/old map+1.in": SUSHI, "inbox/old/snake.in": SNAKE, "private/map.in": CYCLE}


def test_it_is_attached_and_backfilled_and_otherwise_left_alone(admin):
    s3, sqs = admin.client("s3"), admin.client("sqs")
    their_queue = make_bucket(s3, sqs)
    before = settings(s3)

    output = admin.run(manual.block("existing-bucket", "PuzzlePrefix=", PUZZLE_BUCKET=BUCKET))
    assert "that it had, and keeps: 1." in output
    stack = Stack(admin)
    assert "Nothing was changed" in stack.operator.run("puzzledrop attach --stack puzzledrop")

    new_files = {"private/new.in": CYCLE, "photos/new.in": CYCLE, "inbox/new map+1.in": SAMURAI}
    stack.upload("inbox/new map+1.in", CYCLE)
    stack.await_answer("inbox/new map+1.in", "cykel")
    for key, data in new_files.items():
        s3.put_object(Bucket=BUCKET, Key=key, Body=data)
    with pytest.raises(ClientError, match="AccessDenied"):
        stack.upload("private/submitted.in", CYCLE)
    stack.await_answer("inbox/new map+1.in", "samuraj")
    eventually(lambda: "photos/new.in" in str(sqs.receive_message(QueueUrl=their_queue)))

    backfill = manual.block("existing-bucket", "puzzledrop backfill")
    assert "Queued 2 of 3 uploads." in stack.operator.run(backfill)
    stack.await_answer("inbox/old map+1.in", "sushi")
    stack.await_answer("inbox/old/snake.in", "7")
    assert "Queued 0 of 3 uploads." in stack.operator.run(backfill)
    report = stack.operator.run("puzzledrop report --stack puzzledrop --json").splitlines()
    assert [json.loads(line)["answer"] for line in report] == ["samuraj", "sushi", "7"]
    assert all(key.startswith("inbox/") for key in stack.keys(stack.results))
    assert stack.messages("QueueUrl") == stack.messages("DeadLetterQueueUrl") == 0
    assert "AccessDenied" in ask_the_function_for(stack, "private/map.in")

    admin.client("events").disable_rule(Name=stack.resources["UploadRule"])
    admin.run(re.search("`(aws .*?)`", stack.findings(status=1)["events"]["sentence"])[1])
    assert stack.findings().keys() == {"listeners"}

    admin.detach_policies()
    admin.run("sam delete --no-prompts")
    assert settings(s3) == before | {"EventBridgeConfiguration": {}}
    files = {
        key: s3.get_object(Bucket=BUCKET, Key=key)["Body"].read() for key in stack.keys(BUCKET)
    }
    assert files == OLD_FILES | new_files
    alarms = {name for name in stack.resources if name.endswith("Alarm")}
    assert alarms == {name for name in manual.row_names("runbook") if name.endswith("Alarm")}


def test_one_bucket_for_both_jobs_is_refused_with_the_reason(admin):
    both = "ExistingPuzzleBucket=shared ExistingResultsBucket=shared"
    output = admin.run(f"sam deploy --parameter-overrides {both}", status=1)
    assert "must be different buckets" in " ".join(output.split())


def make_bucket(s3, sqs):
    """Returns the URL of the queue that its owner has it notify."""
    s3.create_bucket(Bucket=BUCKET)
    for key, data in OLD_FILES.items():
        s3.put_object(Bucket=BUCKET, Key=key, Body=data)
    rule = {"ID": "a", "Status": "Enabled", "Filter": {"Prefix": "tmp/"}, "Expiration": {"Days": 9}}
    s3.put_bucket_lifecycle_configuration(Bucket=BUCKET, LifecycleConfiguration={"Rules": [rule]})
    deny = {"Effect": "Deny", "Principal": "*", "Action": "s3:DeleteObject"}
    s3.put_bucket_policy(Bucket=BUCKET, Policy=policy(deny, f"arn:aws:s3:::{BUCKET}/*"))

    url = sqs.create_queue(QueueName="thumbnails")["QueueUrl"]
    arn = sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]["QueueArn"]
    allow = {"Effect": "Allow", "Principal": {"Service": "s3.amazonaws.com"}, "Action": "sqs:*"}
    sqs.set_queue_attributes(QueueUrl=url, Attributes={"Policy": policy(allow, arn)})
    photos = {"Key": {"FilterRules": [{"Name": "prefix", "Value": "photos/"}]}}
    theirs = {"Id": "photos", "QueueArn": arn, "Events": ["s3:ObjectCreated:*"], "Filter": photos}
    s3.put_bucket_notification_configuration(
        Bucket=BUCKET, NotificationConfiguration={"QueueConfigurations": [theirs]}
    )
    return url


def policy(statement, resource):
    return json.dumps({"Version": "2012-10-17", "Statement": [statement | {"Resource": resource}]})


def settings(s3):
    found = (
        s3.get_bucket_notification_configuration(Bucket=BUCKET)
        | s3.get_bucket_lifecycle_configuration(Bucket=BUCKET)
        | s3.get_bucket_policy(Bucket=BUCKET)
        | s3.get_bucket_versioning(Bucket=BUCKET)
    )
    return found | {"ResponseMetadata": None}


def ask_the_function_for(stack, key):
    reply = stack.operator.client("lambda").invoke(
        FunctionName=stack.outputs["FunctionName"], Payload=message_for(Upload(BUCKET, key))
    )
    return reply["Payload"].read().decode()
