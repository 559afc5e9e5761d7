"""Each kind of trouble fires an alarm, a healthy stack fires none, and each alarm tells someone."""

import json
import operator
import os
from unittest.mock import patch

from handlers import telemetry
from handlers.outcome import Outcome, Status
from puzzledrop.store import Upload
from tests.support.samples import CYCLE
from tests.support.stack import events
from tests.support.template.cloudformation import (
    DEFAULTS,
    DEPLOYMENTS,
    each_deployment,
    each_deployment_that_sweeps,
)
from tests.support.template.deployed_functions import invoke

COMPARISONS = {"GreaterThanThreshold": operator.gt, "GreaterThanOrEqualToThreshold": operator.ge}
COMPARISONS["LessThanThreshold"] = operator.lt
STATISTICS = {"Sum": sum, "Maximum": max, "Minimum": min, "SampleCount": len}
STATISTICS["Average"] = lambda values: sum(values) / len(values)


def alarm_on(stack, namespace, metric, **dimensions):
    (alarm,) = (
        alarm
        for alarm in stack.all("CloudWatch::Alarm")
        if (alarm["Namespace"], alarm["MetricName"]) == (namespace, metric)
        and {item["Name"]: item["Value"] for item in alarm["Dimensions"]} == dimensions
    )
    return alarm


def assert_tells_apart(alarm, healthy, troubled):
    """Each is a list of the values that the metric takes within one period."""
    compare, statistic = COMPARISONS[alarm["ComparisonOperator"]], STATISTICS[alarm["Statistic"]]
    assert compare(statistic(troubled), alarm["Threshold"])
    assert not compare(statistic(healthy), alarm["Threshold"])
    assert alarm["Period"] in range(60, 901, 60)  # these metrics come once a minute at most
    assert alarm.get("DatapointsToAlarm", alarm["EvaluationPeriods"]) == 1
    assert alarm.get("TreatMissingData") != "breaching"  # an idle stack reports nothing


@each_deployment()
def test_one_dead_letter_fires_an_alarm_that_lasts_while_the_queue_is_idle(stack):
    name = stack.arn("DeadLetterQueue").rpartition(":")[2]
    alarm = alarm_on(stack, "AWS/SQS", "ApproximateNumberOfMessagesVisible", QueueName=name)
    assert_tells_apart(alarm, healthy=[0] * 5, troubled=[0, 1])
    assert alarm["TreatMissingData"] == "ignore"


@each_deployment()
def test_a_stalled_queue_fires_an_alarm_long_before_its_messages_expire(stack):
    name, queue = stack.arn("UploadQueue").rpartition(":")[2], stack["UploadQueue"]
    alarm = alarm_on(stack, "AWS/SQS", "ApproximateAgeOfOldestMessage", QueueName=name)
    # The metric leaves out a message after its third receive.
    stalled = min(2 * queue["VisibilityTimeout"], queue["MessageRetentionPeriod"] / 10)
    assert_tells_apart(alarm, healthy=[stack["SolverFunction"]["Timeout"]] * 15, troubled=[stalled])


@each_deployment()
def test_one_crash_fires_an_alarm(stack):
    alarm = alarm_on(stack, "AWS/Lambda", "Errors", FunctionName=stack.ref("SolverFunction"))
    assert_tells_apart(alarm, healthy=[0] * 9, troubled=[0] * 9 + [1])


@each_deployment_that_sweeps()
def test_the_alarms_look_back_as_far_as_the_start_of_an_invocation_that_timed_out(stack):
    for function in ("SolverFunction", "SweepFunction"):
        alarm = alarm_on(stack, "AWS/Lambda", "Errors", FunctionName=stack.ref(function))
        whole_periods = alarm["EvaluationPeriods"] - 1
        assert whole_periods * alarm["Period"] > stack[function]["Timeout"]


@each_deployment_that_sweeps()
def test_a_round_that_raises_for_its_alarm_is_not_run_again(stack):
    assert stack["SweepRetries"] == {
        "FunctionName": stack.ref("SweepFunction"),
        "Qualifier": "$LATEST",
        "MaximumRetryAttempts": 0,
    }


@each_deployment(having="ExistingPuzzleBucket")
def test_one_undelivered_event_fires_an_alarm(stack):
    alarm = alarm_on(stack, "AWS/Events", "FailedInvocations", RuleName=stack.ref("UploadRule"))
    assert_tells_apart(alarm, healthy=[0], troubled=[0, 1])


def test_the_metric_that_the_solver_prints_for_failed_uploads_fires_an_alarm(paused, capsys):
    for stack in DEPLOYMENTS.values():
        batch = events.sqs(events.s3("a", bucket="no-such-bucket"))
        assert invoke(paused, stack["SolverFunction"], batch)["batchItemFailures"]
        (line,) = (line for line in capsys.readouterr().out.splitlines() if '"_aws"' in line)
        printed = json.loads(line)
        (metrics,) = printed["_aws"]["CloudWatchMetrics"]
        (name,) = (item["Name"] for item in metrics["Metrics"] if printed[item["Name"]] == [1])
        dimensions = {field: printed[field] for field in metrics["Dimensions"][0]}
        assert stack.ref("SolverFunction").startswith(dimensions["service"])  # one for each stack
        alarm = alarm_on(stack, metrics["Namespace"], name, **dimensions)
        assert_tells_apart(alarm, healthy=[0] * 99, troubled=[0, 1] * 20)


def assert_one_fires_an_alarm(metric, log):
    (line,) = (line for line in log.splitlines() if '"_aws"' in line)
    printed = json.loads(line)
    (metrics,) = printed["_aws"]["CloudWatchMetrics"]
    assert {"Name": metric, "Unit": "Count"} in metrics["Metrics"]
    dimensions = {field: printed[field] for field in metrics["Dimensions"][0]}
    for stack in DEPLOYMENTS.values():
        alarm = alarm_on(stack, metrics["Namespace"], metric, **dimensions)
        assert_tells_apart(alarm, healthy=[0], troubled=printed[metric])


def test_one_clash_fires_an_alarm(paused, capsys):
    results = DEFAULTS.ref("ResultsBucket")
    paused.s3.create_bucket(Bucket=results)
    paused.s3.put_object(Bucket=results, Key="a.json", Body=b"the owner's")
    paused.upload("a", CYCLE)
    invoke(paused, DEFAULTS["SolverFunction"], events.sqs(events.s3("a")))
    assert_one_fires_an_alarm("Clashes", capsys.readouterr().out)


def test_one_internal_error_fires_an_alarm(capsys):
    outcome = Outcome(Upload("puzzles", "a"), Status.REJECTED, internal_errors=("a: IndexError",))
    with patch.dict(os.environ, DEFAULTS["SolverFunction"]["Environment"]["Variables"], clear=True):
        telemetry.log_end([], [outcome], request_id=None)
    assert_one_fires_an_alarm("InternalErrors", capsys.readouterr().out)


@each_deployment_that_sweeps()
def test_one_failed_round_of_the_sweep_fires_an_alarm(stack):
    alarm = alarm_on(stack, "AWS/Lambda", "Errors", FunctionName=stack.ref("SweepFunction"))
    assert_tells_apart(alarm, healthy=[0], troubled=[0, 1])


@each_deployment_that_sweeps()
def test_a_sweep_that_stops_tells_the_topic_and_one_that_is_yet_to_start_does_not(stack):
    alarm = alarm_on(stack, "AWS/Lambda", "Invocations", FunctionName=stack.ref("SweepFunction"))
    # Lambda reports nothing of a function that does not run. With `breaching`, that would fire
    # before the first round. An alarm starts with insufficient data, and takes no action for it.
    assert alarm["TreatMissingData"] == "missing"
    assert alarm["InsufficientDataActions"] == [stack.ref("AlarmTopic")]
    assert not COMPARISONS[alarm["ComparisonOperator"]](1, alarm["Threshold"])
    hours = 3 if stack.parameters["SweepSchedule"] == "rate(1 hour)" else 7 * 24
    assert alarm["Period"] == 3600
    assert alarm["EvaluationPeriods"] == hours


@each_deployment()
def test_each_alarm_tells_the_topic_and_the_topic_tells_the_operator(stack):
    topic, address = stack.ref("AlarmTopic"), stack.parameters["AlarmEmail"]
    for alarm in stack.all("CloudWatch::Alarm"):
        assert topic in alarm["AlarmActions"]
        assert alarm.get("ActionsEnabled", True) is True
    subscription = {"TopicArn": topic, "Protocol": "email", "Endpoint": address}
    assert stack.all("SNS::Subscription") == ([subscription] if address else [])
