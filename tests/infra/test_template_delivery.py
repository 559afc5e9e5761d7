"""An upload's event reaches the function, and is tried until it succeeds or is a dead letter."""

import json
from fnmatch import fnmatchcase

from handlers.events import messages
from handlers.retries import LAST_DELIVERY, pause_after
from puzzledrop.store import parse_message
from tests.support.stack import events, queue_model
from tests.support.template.cloudformation import (
    ACCOUNT,
    DEFAULTS,
    DEPLOYMENTS,
    each_deployment,
    each_deployment_that_sweeps,
)
from tests.support.template.policies import effects, listed, matches, statements

HOUR, DAY = 3600, 86400
# All that S3 can say of an object, to a queue and to EventBridge.
S3_EVENTS = """ObjectCreated:Put ObjectCreated:Post ObjectCreated:Copy
    ObjectCreated:CompleteMultipartUpload ObjectRemoved:Delete ObjectRemoved:DeleteMarkerCreated
    ObjectRestore:Post ObjectRestore:Completed ObjectRestore:Delete ObjectTagging:Put
    ObjectTagging:Delete ObjectAcl:Put LifecycleExpiration:Delete LifecycleTransition"""
DETAIL_TYPES = """Created, Deleted, Restore Initiated, Restore Completed, Restore Expired,
    Tags Added, Tags Deleted, ACL Updated, Storage Class Changed, Access Tier Changed"""


def keys(stack):
    """Some keys, each with whether the stack serves it."""
    prefix = stack.parameters["PuzzlePrefix"]
    return {f"{prefix}a": True, f"{prefix}b/c.zip": True, "elsewhere/a": not prefix}.items()


def event_rules(stack):
    return [rule for rule in stack.all("Events::Rule") if "EventPattern" in rule]


def assert_admits_only(stack, queue, sender):
    (policy,) = (
        item for item in stack.all("SQS::QueuePolicy") if stack.ref(queue) in item["Queues"]
    )
    granted, request = statements([policy]), ("sqs:SendMessage", stack.arn(queue))
    assert effects(granted, *request, sender) == {"Allow"}
    for field in sender:
        assert "Allow" not in effects(granted, *request, sender | {field: f"{sender[field]}2"})
    for item in (item for item in granted if item["Effect"] == "Allow"):
        assert effects([item], *request, sender)
        assert listed(item["Action"]) == ["sqs:SendMessage"]
        assert listed(item["Principal"]["Service"]) == [sender["service"]]


@each_deployment()
def test_its_own_bucket_sends_the_queue_each_event_that_the_function_acts_on(stack):
    senders = [
        bucket
        for bucket in stack.all("S3::Bucket")
        if "QueueConfigurations" in bucket.get("NotificationConfiguration", {})
    ]
    if stack.parameters["ExistingPuzzleBucket"]:
        assert senders == []
        return
    assert senders == [stack["PuzzleBucket"]]
    assert event_rules(stack) == []
    for name in S3_EVENTS.split():
        for key, is_served in keys(stack):
            queues = [
                item["Queue"]
                for item in senders[0]["NotificationConfiguration"]["QueueConfigurations"]
                if fnmatchcase(f"s3:{name}", item["Event"])
                and all(
                    {"prefix": key.startswith, "suffix": key.endswith}[rule["Name"]](rule["Value"])
                    for rule in item.get("Filter", {}).get("S3Key", {}).get("Rules", [])
                )
            ]
            is_wanted = is_served and parse_message(json.dumps(events.s3(key, name)))
            assert queues == ([stack.arn("UploadQueue")] if is_wanted else []), (name, key)

    source = {"aws:SourceArn": stack.arn("PuzzleBucket"), "aws:SourceAccount": ACCOUNT}
    assert_admits_only(stack, "UploadQueue", {"service": "s3.amazonaws.com"} | source)
    # S3 tries the queue when the notification is set up.
    assert "UploadQueuePolicy" in listed(stack.resources["PuzzleBucket"]["DependsOn"])


@each_deployment(having="ExistingPuzzleBucket")
def test_the_rule_sends_the_queue_those_events_of_an_existing_bucket(stack):
    (rule,) = event_rules(stack)
    assert rule.get("State", "ENABLED") == "ENABLED"
    for kind in DETAIL_TYPES.split(","):
        for key, is_served in keys(stack):
            event = events.eventbridge(key, f"Object {kind.strip()}")
            if event["detail-type"] == "Object Deleted":
                del event["detail"]["object"]["size"]
            assert not matches(rule["EventPattern"], event)  # it is another bucket's
            event["detail"]["bucket"]["name"] = stack.bucket("PuzzleBucket")
            is_wanted = is_served and bool(parse_message(json.dumps(event)))
            assert matches(rule["EventPattern"], event) == is_wanted, (kind, key)
            assert not matches(rule["EventPattern"], event | {"source": "another"})

    (target,) = rule["Targets"]
    assert target.keys() <= {"Id", "Arn", "DeadLetterConfig"}  # the event goes as it is
    assert target["Arn"] == stack.arn("UploadQueue")
    assert target["DeadLetterConfig"] == {"Arn": stack.arn("DeadLetterQueue")}
    sender = {"service": "events.amazonaws.com", "aws:SourceArn": stack.arn("UploadRule")}
    for queue in ("UploadQueue", "DeadLetterQueue"):
        assert_admits_only(stack, queue, sender)


@each_deployment()
def test_the_queue_triggers_the_solver_which_can_give_single_messages_back(stack):
    (mapping,) = stack.all("Lambda::EventSourceMapping")
    assert mapping["EventSourceArn"] == stack.arn("UploadQueue")
    assert mapping["FunctionName"] == stack.ref("SolverFunction")
    assert mapping.get("Enabled", True) is True
    assert mapping["FunctionResponseTypes"] == ["ReportBatchItemFailures"]
    assert 1 <= mapping["BatchSize"] <= 10  # more needs a batching window
    assert mapping["ScalingConfig"]["MaximumConcurrency"] == stack.parameters["MaximumConcurrency"]
    queue = stack["UploadQueue"]
    assert 6 * stack["SolverFunction"]["Timeout"] <= queue["VisibilityTimeout"] <= HOUR
    # Slow archives may finish one at each delivery.
    assert queue["RedrivePolicy"]["maxReceiveCount"] >= max(5, mapping["BatchSize"])
    assert all(queue["SqsManagedSseEnabled"] is True for queue in stack.all("SQS::Queue"))


@each_deployment()
def test_the_handler_and_the_model_of_the_queue_know_its_settings(stack):
    queue = stack["UploadQueue"]
    assert queue["RedrivePolicy"]["maxReceiveCount"] == LAST_DELIVERY
    assert queue["VisibilityTimeout"] == queue_model.VISIBILITY_TIMEOUT
    assert stack["SolverFunction"]["Timeout"] == queue_model.TIMEOUT


@each_deployment()
def test_the_tries_span_hours_and_end_as_a_dead_letter_before_the_message_expires(stack):
    queue, dead_letters = stack["UploadQueue"], stack["DeadLetterQueue"]
    assert queue["RedrivePolicy"]["deadLetterTargetArn"] == stack.arn("DeadLetterQueue")
    assert "RedrivePolicy" not in dead_letters
    deliveries = range(1, queue["RedrivePolicy"]["maxReceiveCount"] + 1)
    assert sum(map(pause_after, deliveries[:-1])) >= 2 * HOUR
    # After a crash, a message waits for the visibility timeout instead.
    longest = sum(max(pause_after(count), queue["VisibilityTimeout"]) for count in deliveries)
    assert longest <= DAY
    # Expiry raises no alarm, so a stopped trigger must be able to wait out a weekend.
    assert queue["MessageRetentionPeriod"] >= longest + 3 * DAY
    # A dead letter keeps its age.
    assert dead_letters["MessageRetentionPeriod"] >= queue["MessageRetentionPeriod"] + 3 * DAY

    def is_404_retried(count):
        (message,) = messages(events.sqs(events.s3("a", is_new=True), deliveries=count))
        return message.uploads[0].may_yet_appear

    retried = list(filter(is_404_retried, deliveries))
    assert sum(map(pause_after, retried)) > 15 * 60
    assert deliveries[-1] not in retried  # a deleted file is no dead letter


@each_deployment_that_sweeps()
def test_the_schedule_invokes_the_sweep_and_only_it_is_permitted_to(stack):
    rule = stack["SweepRule"]
    assert rule["ScheduleExpression"] == stack.parameters["SweepSchedule"]
    assert rule.get("State", "ENABLED") == "ENABLED"
    assert [target["Arn"] for target in rule["Targets"]] == [stack.arn("SweepFunction")]
    assert stack["SweepPermission"] == {
        "FunctionName": stack.ref("SweepFunction"),
        "Action": "lambda:InvokeFunction",
        "Principal": "events.amazonaws.com",
        "SourceArn": stack.arn("SweepRule"),
    }
    assert stack["SweepFunction"]["LoggingConfig"]["LogGroup"] == stack.outputs["LogGroupName"]


@each_deployment()
def test_each_function_knows_the_prefix_below_which_its_records_lie(stack):
    for function in stack.all("Lambda::Function"):
        variables = function["Environment"]["Variables"]
        assert variables["PUZZLE_PREFIX"] == stack.parameters["PuzzlePrefix"]


def test_the_sweep_is_on_by_default_and_an_empty_schedule_leaves_out_all_of_it():
    of_the_sweep = {name for name in DEFAULTS.resources if name.startswith("Sweep")}
    assert "SweepFunction" in of_the_sweep
    assert DEPLOYMENTS["no-sweep"].resources.keys() == DEFAULTS.resources.keys() - of_the_sweep
