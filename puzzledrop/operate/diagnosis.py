"""Why a stack may not be answering, in sentences that end with the next step."""

import json
from collections.abc import Iterator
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


def examine(stack: Stack) -> Iterator[Finding]:
    checks = [
        ("trigger", _trigger, "the trigger is on", "lambda:ListEventSourceMappings"),
        ("events", _events, "the bucket sends events", "its notifications and their rule"),
        ("alarms", _alarms, "an alarm is firing", "the stack's resources and alarms"),
        ("version", _version, "the deployed solver is this version", "lambda:InvokeFunction"),
    ]
    if stack.name:
        checks.append(("quota", _quota, "the quota is enough", "lambda:GetAccountSettings"))
    for name, check, question, needed in checks:
        try:
            state, sentence = check(stack)
            yield Finding(name, state, sentence)
        except (BotoCoreError, ClientError, LookupError):
            yield unknown(name, question, needed)


def unknown(name: str, question: str, needed: str) -> Finding:
    sentence = f"It is unknown whether {question}. That takes access to {needed}."
    return Finding(name, State.UNKNOWN, sentence)


def deployed_version(stack: Stack) -> str | None:
    """The function itself is asked, as nothing else is sure to know."""
    try:
        reply = stack.client("lambda").invoke(
            FunctionName=stack.function, Payload=json.dumps(VERSION_REQUEST)
        )
        answer = json.load(reply["Payload"])
    except (BotoCoreError, ClientError, ValueError):
        return None
    return answer.get("solver_version") if isinstance(answer, dict) else None


def _trigger(stack: Stack) -> tuple[State, str]:
    reply = stack.client("lambda").list_event_source_mappings(FunctionName=stack.function)
    mappings = reply["EventSourceMappings"]
    ours = [item for item in mappings if stack.is_its_queue(item["EventSourceArn"])]
    if any(item["State"] in ("Enabled", "Updating") for item in ours):
        return State.OK, "The trigger is on."
    if not stack.name:
        advice = "Start `puzzledrop serve` without --no-trigger."
    elif ours:
        advice = f"Run `aws lambda update-event-source-mapping --enabled --uuid {ours[0]['UUID']}`."
    else:
        advice = "It has been deleted: deploy a new stack on this one's buckets."
    return State.ATTENTION, f"The trigger is off, so uploads wait in the queue. {advice}"


def _events(stack: Stack) -> tuple[State, str]:
    if not stack.has_own_bucket and (problem := notifications.wrong_region(stack)):
        return State.ATTENTION, problem
    if not notifications.are_on(stack, notifications.read(stack)):
        return State.ATTENTION, (
            "The bucket sends no events to the queue, or not all, so new uploads get no result. "
            "Run `puzzledrop attach`, and then `backfill`."
        )
    if not stack.has_own_bucket:
        for rule in _resources(stack, "AWS::Events::Rule").values():
            if stack.client("events").describe_rule(Name=rule)["State"] == "DISABLED":
                advice = f"Run `aws events enable-rule --name {rule}`, and then `backfill`."
                return State.ATTENTION, f"The rule for the bucket's events is disabled. {advice}"
    return State.OK, "The bucket sends its events to the queue."


def _alarms(stack: Stack) -> tuple[State, str]:
    if not stack.name:
        return State.OK, "A local stack has no alarms."
    names = _resources(stack, "AWS::CloudWatch::Alarm")
    reply = stack.client("cloudwatch").describe_alarms(AlarmNames=list(names.values()))
    states = {alarm["AlarmName"]: alarm for alarm in reply["MetricAlarms"]}
    firing = [
        f"{alarm} is firing: {states[name].get('AlarmDescription', '')}"
        for alarm, name in names.items()
        if name in states and states[name]["StateValue"] == "ALARM"
    ]
    if firing:
        return State.ATTENTION, f"{' '.join(firing)} The runbook says what to do."
    return State.OK, "No alarm is firing."


def _version(stack: Stack) -> tuple[State, str]:
    deployed, ours = deployed_version(stack), solver.__version__
    if deployed is None:
        raise LookupError
    if deployed == ours:
        return State.OK, f"The deployed solver is version {ours}, like this command's."
    return State.ATTENTION, (
        f"The deployed solver is version {deployed}, and this command's is {ours}. "
        "Upgrade the older one, and then run `puzzledrop backfill`."
    )


def _quota(stack: Stack) -> tuple[State, str]:
    limits = stack.client("lambda").get_account_settings()["AccountLimit"]
    quota, solvers = limits["UnreservedConcurrentExecutions"], stack.most_solvers
    facts = f"The account runs {quota} functions at once, and the solver may take {solvers}"
    if solvers + bool(stack.page_url) <= quota:
        return State.OK, f"{facts}."
    harm = "leaves none for the page" if stack.page_url else "throttles it and uses up retries"
    return State.ATTENTION, (
        f"{facts}, which {harm}. "
        f"Deploy with MaximumConcurrency={max(quota // 2, 2)}, or ask AWS for a higher quota."
    )


def _resources(stack: Stack, kind: str) -> dict[str, str]:
    """Their names, by their logical ids."""
    reply = stack.client("cloudformation").list_stack_resources(StackName=stack.name)
    return {
        item["LogicalResourceId"]: item["PhysicalResourceId"]
        for item in reply["StackResourceSummaries"]
        if item["ResourceType"] == kind
    }
