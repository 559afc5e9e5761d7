"""Says why a stack may not be answering, in sentences that end with the next step."""

from collections.abc import Callable, Iterator
from functools import partial

from botocore.exceptions import BotoCoreError, ClientError

import solver
from puzzledrop.operate import notifications, queues, sweep_status
from puzzledrop.operate.findings import Check, Finding
from puzzledrop.operate.stack_resources import disabled_rule, resource_names
from puzzledrop.stack import Stack, ask_deployed_solver, buckets, in_order
from puzzledrop.store import ForeignRecord, Freshness, error_code, latest_clashes, result_key
from puzzledrop.text import some_of

_MOST_NAMED = 10
_BUCKETS = Check("buckets", "both buckets exist", "their listings")
_CLASHES = Check("clashes", "another object lies at a result's key", "the results")
_LISTENERS = Check("listeners", "anyone hears the alarms", "sns:ListSubscriptionsByTopic")
_TRIGGER = Check("trigger", "the trigger is on", "lambda:ListEventSourceMappings")
_EVENTS = Check("events", "the bucket sends events", "its notifications and their rule")
_ALARMS = Check("alarms", "an alarm is firing", "the stack's resources and alarms")
_VERSION = Check("version", "the deployed solver is this version", "lambda:InvokeFunction")
_QUOTA = Check("quota", "the quota is enough", "lambda:GetAccountSettings")


def examine_stack(stack: Stack) -> Iterator[Finding]:
    yield _run(_BUCKETS, _examine_buckets, stack)
    yield _run(_TRIGGER, _examine_trigger, stack)
    yield _run(_EVENTS, _examine_events, stack)
    yield _run(sweep_status.SWEEP, sweep_status.examine_sweep, stack)
    yield _run(_CLASHES, _examine_clashes, stack)
    yield _run(_ALARMS, _examine_alarms, stack)
    yield _run(_VERSION, _examine_version, stack)
    if stack.name:  # a local stack has no topic and no quota
        yield _run(_LISTENERS, _examine_listeners, stack)
        yield _run(_QUOTA, _examine_quota, stack)


def _run(check: Check, examine_one: Callable[[Stack], Finding], stack: Stack) -> Finding:
    try:
        return examine_one(stack)
    except ForeignRecord as error:
        return check.attention(str(error))
    except (BotoCoreError, ClientError, LookupError) as error:
        if _is_a_missing_bucket(error):
            return check.unknown(f"It is unknown whether {check.question}, as a bucket is gone.")
        return check.no_access()


def _is_a_missing_bucket(error: Exception) -> bool:
    return isinstance(error, ClientError) and error_code(error) == "NoSuchBucket"


def _examine_buckets(stack: Stack) -> Finding:
    listings: dict[str, Callable[..., object]] = {  # as a submitter may list them
        stack.puzzle_bucket: stack.s3.list_object_versions,
        stack.results_bucket: stack.s3.list_objects_v2,
    }
    gone = []
    for bucket, list_keys in listings.items():
        try:
            list_keys(Bucket=bucket, Prefix=stack.prefix, Delimiter="/", MaxKeys=1)
        except ClientError as error:
            if not _is_a_missing_bucket(error):
                raise
            gone.append(bucket)
    if gone:
        return _BUCKETS.attention(
            f"No upload can be answered, because a bucket is gone: {', '.join(gone)}. "
            "Deploy a new stack on any bucket that is left, and run `puzzledrop backfill`."
        )
    return _BUCKETS.ok("Both buckets exist.")


def _examine_clashes(stack: Stack) -> Finding:
    keys = latest_clashes(stack.results, stack.prefix)
    if keys is None:
        return _CLASHES.notice(
            "The list of clashes is damaged, and the next clash begins it afresh. "
            "Run `puzzledrop backfill`, which names any that there are."
        )
    states = dict(zip(keys, in_order(partial(_state_of, stack), keys), strict=True))
    clashing = [key for key in keys if states[key] is Freshness.CLASH]
    cleared = [key for key in keys if states[key] is Freshness.MISSING]
    if clashing:
        return _CLASHES.attention(
            f"These uploads have no result: {some_of(clashing, _MOST_NAMED)}. "
            f"Objects that the function did not write lie at their results' keys, such as "
            f"{result_key(clashing[0])}, and were left as they are. "
            "Rename the uploads, or move those objects and run `puzzledrop backfill`."
        )
    if cleared:
        return _CLASHES.attention(
            f"The results' keys of these uploads are free again: {some_of(cleared, _MOST_NAMED)}. "
            "Run `puzzledrop backfill`."
        )
    return _CLASHES.ok("No upload is known to clash with another object in the results bucket.")


def _state_of(stack: Stack, key: str) -> Freshness | None:
    """Gives None for an upload that has been deleted."""
    upload = buckets.upload(stack, key)
    return buckets.result_head(stack, key).compared_with(upload.source) if upload else None


def _examine_listeners(stack: Stack) -> Finding:
    if not stack.alarm_topic:
        return _LISTENERS.no_access()
    paginator = stack.client("sns").get_paginator("list_subscriptions_by_topic")
    pages = paginator.paginate(TopicArn=stack.alarm_topic)
    arns = [subscription["SubscriptionArn"] for subscription in pages.search("Subscriptions")]
    if any(arn.startswith("arn:") for arn in arns):  # an unconfirmed one has a word in its place
        return _LISTENERS.ok("Someone subscribes to the alarms.")
    if arns:
        advice = "Confirm the subscription by the link in AWS's e-mail."
    else:
        advice = f"Deploy with AlarmEmail, or subscribe to {stack.alarm_topic}."
    return _LISTENERS.notice(f"No one hears the alarms. {advice}")


def _examine_trigger(stack: Stack) -> Finding:
    ours = queues.triggers(stack)
    if any(map(queues.is_on, ours)):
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

    # The stack's own bucket notifies the queue directly.
    rule = None if stack.has_own_bucket else disabled_rule(stack, "UploadRule")
    if rule:
        return _EVENTS.attention(
            "The rule for the bucket's events is disabled. "
            f"Run `aws events enable-rule --name {rule}`, and then `backfill`."
        )
    return _EVENTS.ok("The bucket sends its events to the queue.")


def _examine_alarms(stack: Stack) -> Finding:
    if not stack.name:
        return _ALARMS.ok("A local stack has no alarms.")

    names = resource_names(stack, "AWS::CloudWatch::Alarm")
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
    """The types that are installed here do not matter, as the stack does all the solving."""
    deployed = ask_deployed_solver(stack)
    ours = solver.__version__
    if deployed is None:
        return _VERSION.no_access()
    if deployed.left_out:
        return _VERSION.attention(" ".join(deployed.left_out))
    if deployed.release != ours:
        return _VERSION.attention(
            f"The deployed solver is version {deployed.release}, and this command's is {ours}. "
            "Upgrade the older one, and then run `puzzledrop backfill`."
        )
    facts = f"The deployed solver is version {ours}, like this command's."
    if deployed.added_types:
        types = ", ".join(f"{name} ({origin})" for name, origin in deployed.added_types.items())
        facts += f" With {types}, its results say {deployed.version}."
    return _VERSION.ok(facts)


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
