"""Says why a stack may not be answering, in sentences that end with the next step."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from botocore.exceptions import BotoCoreError, ClientError

import solver
from handlers.events import VERSION_REQUEST
from puzzledrop.operate import notifications
from puzzledrop.stack.resources import Stack


class State(StrEnum):
    OK = "ok"
    ATTENTION = "attention"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Finding:
    name: str
    state: State
    sentence: str


@dataclass(frozen=True)
class Check:
    """One question about a stack. Its methods give the findings that can answer it."""

    name: str
    question: str  # completes "It is unknown whether ..."
    needs: str  # completes "That takes access to ..."

    def ok(self, sentence: str) -> Finding:
        return Finding(self.name, State.OK, sentence)

    def attention(self, sentence: str) -> Finding:
        return Finding(self.name, State.ATTENTION, sentence)

    def unknown(self, sentence: str) -> Finding:
        return Finding(self.name, State.UNKNOWN, sentence)

    def no_access(self) -> Finding:
        return self.unknown(
            f"It is unknown whether {self.question}. That takes access to {self.needs}."
        )


_TRIGGER = Check("trigger", "the trigger is on", "lambda:ListEventSourceMappings")
_EVENTS = Check("events", "the bucket sends events", "its notifications and their rule")
_ALARMS = Check("alarms", "an alarm is firing", "the stack's resources and alarms")
_VERSION = Check("version", "the deployed solver is this version", "lambda:InvokeFunction")
_QUOTA = Check("quota", "the quota is enough", "lambda:GetAccountSettings")


def examine(stack: Stack) -> Iterator[Finding]:
    yield _run(_TRIGGER, _examine_trigger, stack)
    yield _run(_EVENTS, _examine_events, stack)
    yield _run(_ALARMS, _examine_alarms, stack)
    yield _run(_VERSION, _examine_version, stack)
    if stack.name:  # a local stack has no quota
        yield _run(_QUOTA, _examine_quota, stack)


def deployed_version(stack: Stack) -> str | None:
    """Asks the function itself for its solver's version, as nothing else is sure to know."""
    try:
        reply = stack.client("lambda").invoke(
            FunctionName=stack.function, Payload=json.dumps(VERSION_REQUEST)
        )
        answer = json.load(reply["Payload"])
    except (BotoCoreError, ClientError, ValueError):
        return None
    if not isinstance(answer, dict):
        return None
    return answer.get("solver_version")


def _run(check: Check, examine_one: Callable[[Stack], Finding], stack: Stack) -> Finding:
    try:
        return examine_one(stack)
    except (BotoCoreError, ClientError, LookupError):
        return check.no_access()


def _examine_trigger(stack: Stack) -> Finding:
    reply = stack.client("lambda").list_event_source_mappings(FunctionName=stack.function)
    mappings = reply["EventSourceMappings"]
    ours = [mapping for mapping in mappings if stack.is_its_queue(mapping["EventSourceArn"])]
    if any(mapping["State"] in ("Enabled", "Updating") for mapping in ours):
        return _TRIGGER.ok("The trigger is on.")

    if not stack.name:
        advice = "Start `puzzledrop serve` without --no-trigger."
    elif ours:
        advice = f"Run `aws lambda update-event-source-mapping --enabled --uuid {ours[0]['UUID']}`."
    else:
        advice = "It has been deleted: deploy a new stack on this one's buckets."
    return _TRIGGER.attention(f"The trigger is off, so uploads wait in the queue. {advice}")


def _examine_events(stack: Stack) -> Finding:
    problem = notifications.region_problem(stack)
    if problem:
        return _EVENTS.attention(problem)

    if not notifications.are_on(stack, notifications.read(stack)):
        return _EVENTS.attention(
            "The bucket sends no events to the queue, or not all, so new uploads get no result. "
            "Run `puzzledrop attach`, and then `backfill`."
        )

    rule = _disabled_rule(stack)
    if rule:
        return _EVENTS.attention(
            "The rule for the bucket's events is disabled. "
            f"Run `aws events enable-rule --name {rule}`, and then `backfill`."
        )
    return _EVENTS.ok("The bucket sends its events to the queue.")


def _disabled_rule(stack: Stack) -> str | None:
    if stack.has_own_bucket:  # which notifies the queue directly
        return None
    for rule in _resource_names(stack, "AWS::Events::Rule").values():
        if stack.client("events").describe_rule(Name=rule)["State"] == "DISABLED":
            return rule
    return None


def _examine_alarms(stack: Stack) -> Finding:
    if not stack.name:
        return _ALARMS.ok("A local stack has no alarms.")

    names = _resource_names(stack, "AWS::CloudWatch::Alarm")
    reply = stack.client("cloudwatch").describe_alarms(AlarmNames=list(names.values()))
    alarms = {alarm["AlarmName"]: alarm for alarm in reply["MetricAlarms"]}
    firing = []
    for logical_id, name in names.items():
        alarm = alarms.get(name)
        if alarm and alarm["StateValue"] == "ALARM":
            firing.append(f"{logical_id} is firing: {alarm.get('AlarmDescription', '')}")

    if firing:
        return _ALARMS.attention(f"{' '.join(firing)} The runbook says what to do.")
    return _ALARMS.ok("No alarm is firing.")


def _examine_version(stack: Stack) -> Finding:
    deployed = deployed_version(stack)
    ours = solver.__version__
    if deployed is None:
        return _VERSION.no_access()
    if deployed == ours:
        return _VERSION.ok(f"The deployed solver is version {ours}, like this command's.")
    return _VERSION.attention(
        f"The deployed solver is version {deployed}, and this command's is {ours}. "
        "Upgrade the older one, and then run `puzzledrop backfill`."
    )


def _examine_quota(stack: Stack) -> Finding:
    limits = stack.client("lambda").get_account_settings()["AccountLimit"]
    quota = limits["UnreservedConcurrentExecutions"]
    solvers = stack.most_solvers
    if stack.page_url:
        needed = solvers + 1
        harm = "leaves none for the page"
    else:
        needed = solvers
        harm = "throttles it and uses up retries"

    facts = f"The account runs {quota} functions at once, and the solver may take {solvers}"
    if needed <= quota:
        return _QUOTA.ok(f"{facts}.")
    return _QUOTA.attention(
        f"{facts}, which {harm}. "
        f"Deploy with MaximumConcurrency={max(quota // 2, 2)}, or ask AWS for a higher quota."
    )


def _resource_names(stack: Stack, resource_type: str) -> dict[str, str]:
    """Gives the names of the stack's resources of this type, by their logical ids."""
    reply = stack.client("cloudformation").list_stack_resources(StackName=stack.name)
    names = {}
    for resource in reply["StackResourceSummaries"]:
        if resource["ResourceType"] == resource_type:
            names[resource["LogicalResourceId"]] = resource["PhysicalResourceId"]
    return names
