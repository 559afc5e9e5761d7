"""One stack with all defaults, used as the manual and the runbook say."""

import json
import re
import sys
from contextlib import contextmanager
from functools import partial

import pytest
from botocore.exceptions import ClientError

from tests.deploy.account import Stack
from tests.support import manual
from tests.support.samples import CYCLE, EXAMPLES, SAMURAI, SNAKE, SUSHI, TYPO
from tests.support.stack.driver import eventually

pytestmark = pytest.mark.deploy


@pytest.fixture(scope="module")
def stack(newcomer):
    assert "NO BYTECODE" not in newcomer.run(manual.block("deploy", "sam build && sam deploy"))
    return Stack(newcomer)


def test_an_upload_is_answered_and_a_bad_one_refused(stack):
    stack.upload("a folder/my snake+1 å.txt", SNAKE)
    stack.upload("typo.in", TYPO)
    stack.await_answer("a folder/my snake+1 å.txt", "7")
    assert eventually(lambda: stack.result("typo.in"))["error"]["line"] == 4


def test_rolling_back_a_version_brings_back_its_result(stack):
    first = stack.upload("rolled.in", SUSHI)
    stack.await_answer("rolled.in", "sushi")
    second = stack.upload("rolled.in", SAMURAI)
    stack.await_answer("rolled.in", "samuraj")

    stack.s3.delete_object(Bucket=stack.puzzles, Key="rolled.in", VersionId=second)
    stack.await_answer("rolled.in", "sushi")
    assert stack.result("rolled.in")["source"]["version_id"] == first


def test_a_submitter_can_submit(stack):
    output = stack.submitter.run(manual.block("deploy", "puzzledrop submit"))
    assert f"{len(list(EXAMPLES.glob('*.ans')))} correct" in output


def test_the_aws_cli_alone_gets_a_first_result(stack):
    output = stack.submitter.run(manual.block("deploy", "aws s3 cp"))
    assert json.loads(output[output.index("{") :])["answer"] == "cykel"


def test_a_submitter_can_wait_for_a_batch_as_the_guide_shows(stack):
    (sync, wait), table = manual.session("batch", "puzzledrop wait")
    stack.submitter.run("mkdir week-1 && cp examples/{map-loop,snake-sample}.in week-1")
    stack.submitter.run(sync.replace("s3://puzzles/", f"s3://{stack.puzzles}/"))
    assert stack.submitter.run(f"{wait} --stack puzzledrop") == table


def test_the_client_works_under_the_submitters_policy(stack):
    stack.upload("mine/a.in", SAMURAI)
    stack.upload("mine/a.in", CYCLE)
    program = f"""
from puzzledrop import Client
client = Client(stack="puzzledrop")
results = [client.solve({SNAKE}), *client.map([{SUSHI}] * 2), client.wait("mine/a.in")]
print(*(result.answer for result in [*results, *client.results("mine/")]))
"""
    assert stack.submitter.run(f"{sys.executable} -P -", program) == "7 sushi sushi cykel cykel\n"


def test_a_submitter_can_neither_forge_a_result_nor_read_an_upload(stack):
    s3 = stack.submitter.client("s3")
    stack.upload("private.in", CYCLE)
    with pytest.raises(ClientError, match="AccessDenied"):
        s3.put_object(Bucket=stack.results, Key="private.in.json", Body=b"{}")
    with pytest.raises(ClientError, match="AccessDenied"):
        s3.get_object(Bucket=stack.puzzles, Key="private.in")


def test_a_submitter_can_neither_read_nor_write_nor_list_below_drops(stack):
    key = "drops/class/visitor/a.in"
    stack.operator.client("s3").put_object(Bucket=stack.puzzles, Key=key, Body=CYCLE)
    eventually(lambda: f"{key}.json" in stack.keys(stack.results))
    roster = {"Bucket": stack.results, "Key": "drops/.exercises/w1/roster"}
    stack.operator.client("s3").put_object(**roster, Body=b"Ann")

    def requests(who):
        s3 = who.client("s3")
        return [
            partial(s3.get_object, **roster),
            partial(s3.get_object, Bucket=stack.results, Key=f"{key}.json"),
            partial(s3.put_object, Bucket=stack.puzzles, Key=key, Body=CYCLE),
            partial(s3.list_objects_v2, Bucket=stack.results, Prefix="drops/"),
            partial(s3.list_object_versions, Bucket=stack.puzzles, Prefix="drops/class/"),
        ]

    for request in requests(stack.submitter):
        with pytest.raises(ClientError, match="AccessDenied"):
            request()
    for request in requests(stack.operator):
        request()
    # With the page off, a submitter may list the whole bucket.
    whole = stack.submitter.client("s3").list_objects_v2(Bucket=stack.results)
    assert roster["Key"] in [each["Key"] for each in whole["Contents"]]


def test_every_method_of_the_client_works_for_a_submitter_beside_a_visitors_file(stack):
    visitors = "drops/class/visitor/c.in"
    stack.s3.put_object(Bucket=stack.puzzles, Key=visitors, Body=CYCLE)
    eventually(lambda: f"{visitors}.json" in stack.keys(stack.results))
    program = f"""
import datetime, json
from puzzledrop import Client
start = datetime.datetime.now()
with Client(stack="puzzledrop") as client:
    keys = [client.upload("job/1.in", {SUSHI}), client.upload("job/1.ans", "cykel")]
    waited = [client.wait(key).status for key in keys]
    solved = [client.solve({SNAKE}), *client.map([{SUSHI}, {CYCLE}])]
    results = client.results(since=start - datetime.timedelta(minutes=1))
    (own,) = [result for result in results if result.source.key == "job/1.in"]
    print(json.dumps({{
        "waited": waited,
        "solved": [result.answer for result in solved],
        "pending": list(client.pending()),
        "verdict": own.verdict,
        "reason": own.reason,
        "left_out": {{entry.name: entry.reason for entry in results.left_out}},
    }}))
"""
    found = json.loads(stack.submitter.run(f"{sys.executable} -P -", program))
    assert found["waited"] == ["solved", "rejected"]
    assert found["solved"] == ["7", "sushi", "cykel"]
    assert found["pending"] == []
    assert found["verdict"] == "unchecked"
    assert "You may not read uploads" in found["reason"]
    assert "only an operator" in found["left_out"][visitors]


def test_a_submitters_results_are_not_ended_by_a_visitors_file(stack):
    key = "drops/class/visitor/b.in"
    stack.s3.put_object(Bucket=stack.puzzles, Key=key, Body=CYCLE)
    eventually(lambda: f"{key}.json" in stack.keys(stack.results))
    stack.upload("own.in", SUSHI)
    stack.await_answer("own.in", "sushi")
    program = """
from puzzledrop import Client
print(*(result.answer for result in Client(stack="puzzledrop").results()))
"""
    assert "sushi" in stack.submitter.run(f"{sys.executable} -P -", program)


def test_a_policy_is_attached_and_detached_as_the_manual_says(stack):
    ann = stack.admin.as_new_user("ann").client("s3")
    upload = partial(ann.put_object, Bucket=stack.puzzles, Key="ann.in", Body=CYCLE)
    attach = manual.block("deploy", "attach-user-policy", USER_NAME="ann")
    stack.admin.run(attach)
    upload()
    stack.await_answer("ann.in", "cykel")

    detach = manual.block("deploy", "detach-user-policy", USER_NAME="ann")
    assert '"ann"' in stack.admin.run(attach + detach)
    with pytest.raises(ClientError, match="AccessDenied"):
        upload()


def test_the_manual_names_every_parameter_and_output(stack):
    listed = stack.submitter.run(manual.block("parameters", "[OutputKey, OutputValue]"))
    assert dict(line.split("\t") for line in listed.splitlines()) == stack.outputs
    assert {*stack.parameters, *stack.outputs} <= manual.row_names("parameters")


def test_status_finds_nothing_wrong_and_says_what_a_submitter_cannot_know(stack):
    assert stack.findings().keys() == {"listeners"}
    states = [finding["state"] for finding in stack.findings(stack.submitter).values()]
    assert states == ["unknown"] * 7


def test_status_notices_that_no_one_hears_the_alarms_until_someone_subscribes(stack):
    topic, sns = stack.outputs["AlarmTopicArn"], stack.admin.client("sns")
    finding = stack.findings()["listeners"]
    assert finding["state"] == "notice"
    assert topic in finding["sentence"]

    sqs = stack.admin.client("sqs")
    url = sqs.create_queue(QueueName="pager")["QueueUrl"]
    arn = sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]["QueueArn"]
    sns.subscribe(TopicArn=topic, Protocol="sqs", Endpoint=arn)
    assert stack.findings() == {}


def test_status_says_how_to_turn_the_trigger_back_on(stack):
    aws_lambda = stack.admin.client("lambda")
    aws_lambda.update_event_source_mapping(
        UUID=stack.resources["SolverFunctionUploads"], Enabled=False
    )
    stack.upload("waited.in", CYCLE)
    sentence = stack.findings(status=1)["trigger"]["sentence"]
    assert "The trigger is off" in sentence
    assert not stack.result("waited.in")

    stack.admin.run(re.search("`(aws .*)`", sentence)[1])
    stack.await_answer("waited.in", "cykel")


def test_attach_and_backfill_mend_a_bucket_that_sends_no_events(stack):
    stack.s3.put_bucket_notification_configuration(
        Bucket=stack.puzzles, NotificationConfiguration={}
    )
    stack.upload("unnoticed.in", CYCLE)
    assert "puzzledrop attach" in stack.findings(status=1)["events"]["sentence"]

    stack.operator.run("puzzledrop attach --stack puzzledrop")
    output = stack.operator.run(manual.block("runbook", "--dry-run"))
    assert "unnoticed.in\nWould queue 1 of" in output
    stack.await_answer("unnoticed.in", "cykel")
    stack.upload("noticed.in", SUSHI)
    stack.await_answer("noticed.in", "sushi")


def test_a_failing_upload_dies_is_found_in_the_log_and_is_redriven(stack):
    with one_try(stack), results_refused(stack):
        stack.upload("homework/doomed.in", CYCLE)
        # It dies when it next comes up. Had the function not shortened the pause, that
        # would be in half an hour.
        eventually(lambda: stack.messages("DeadLetterQueueUrl"), 90)
    output = stack.operator.run(manual.block("runbook", "puzzledrop status"))
    assert "dead       1\n  homework/doomed.in\n" in output

    assert "Moved 1 dead" in stack.operator.run(manual.block("runbook", "puzzledrop redrive"))
    stack.await_answer("homework/doomed.in", "cykel")
    eventually(lambda: not stack.messages("QueueUrl"))
    assert not stack.messages("DeadLetterQueueUrl")

    log = stack.operator.run(manual.block("runbook", "filter-log-events", KEY="homework/doomed.in"))
    lines = [json.loads(line) for line in log.splitlines() if line]
    story = [line.get("outcome", line["message"]) for line in lines]
    assert story == ["started", "failed", "started", "solved"]
    assert "AccessDenied" in lines[1]["exception"]
    assert "homework/doomed.in" in stack.operator.run(manual.block("runbook", "sam logs"))


def test_the_operator_can_purge_a_dead_letter_with_no_key(stack):
    sqs = stack.admin.client("sqs")
    sqs.send_message(QueueUrl=stack.outputs["DeadLetterQueueUrl"], MessageBody="no event")
    stack.operator.run(manual.block("runbook", "purge-queue"))
    assert not stack.messages("DeadLetterQueueUrl")


def test_status_names_the_alarm_that_is_firing(stack):
    cloudwatch = stack.admin.client("cloudwatch")
    # MiniStack does not take metrics from a log, so this reports what the function would.
    service = [{"Name": "service", "Value": stack.name}]
    cloudwatch.put_metric_data(
        Namespace="puzzledrop",
        MetricData=[{"MetricName": "Failed", "Dimensions": service, "Value": 11}],
    )
    assert "FailedUploadsAlarm is firing" in stack.findings(status=1)["alarms"]["sentence"]


@contextmanager
def one_try(stack):
    """All ten would take four hours."""
    sqs, url = stack.admin.client("sqs"), stack.outputs["QueueUrl"]
    before = sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["RedrivePolicy"])["Attributes"]
    policy = json.loads(before["RedrivePolicy"]) | {"maxReceiveCount": 1}
    sqs.set_queue_attributes(QueueUrl=url, Attributes={"RedrivePolicy": json.dumps(policy)})
    try:
        yield
    finally:
        sqs.set_queue_attributes(QueueUrl=url, Attributes=before)


@contextmanager
def results_refused(stack):
    iam = stack.admin.client("iam")
    name = {"RoleName": stack.resources["SolverRole"], "PolicyName": "refuse"}
    deny = {"Effect": "Deny", "Action": "s3:PutObject", "Resource": "*"}
    iam.put_role_policy(
        **name, PolicyDocument=json.dumps({"Version": "2012-10-17", "Statement": [deny]})
    )
    try:
        yield
    finally:
        iam.delete_role_policy(**name)
