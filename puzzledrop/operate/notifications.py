"""Checks that a stack's puzzle bucket sends the events that it needs, and turns them on.

A stack's own bucket notifies its queue directly. An existing bucket goes through EventBridge.
"""

from dataclasses import dataclass
from typing import Any

from botocore.exceptions import ClientError

from puzzledrop.errors import StackError
from puzzledrop.stack import Stack
from puzzledrop.store import NOTIFICATIONS

Settings = dict[str, Any]

_DESTINATIONS = ("QueueConfigurations", "TopicConfigurations", "LambdaFunctionConfigurations")


@dataclass(frozen=True)
class Attached:
    was_on: bool
    others_kept: int = 0  # the bucket's other notifications that were written back


def read(stack: Stack) -> Settings:
    reply = stack.s3.get_bucket_notification_configuration(Bucket=stack.puzzle_bucket)
    return {name: value for name, value in reply.items() if name != "ResponseMetadata"}


def are_on(stack: Stack, settings: Settings) -> bool:
    if not stack.has_own_bucket:
        return "EventBridgeConfiguration" in settings
    to_queues = settings.get("QueueConfigurations", [])
    return any(_sends_every_upload(stack, notification) for notification in to_queues)


def region_problem(stack: Stack) -> str | None:
    """Says so if the bucket is in another region, from which its events never reach the stack."""
    if stack.has_own_bucket:
        return None
    buckets_region = _region_of_bucket(stack)
    stacks_region = stack.sqs.meta.region_name
    if buckets_region in (None, stacks_region):
        return None
    return (
        f"The bucket is in {buckets_region}, and the stack in {stacks_region}. "
        f"Deploy a stack in {buckets_region}."
    )


def attach_notifications(stack: Stack) -> Attached:
    """Turns the bucket's events on, unless they are on already."""
    problem = region_problem(stack)
    if problem:
        raise StackError(problem)
    found = read(stack)
    if are_on(stack, found):
        return Attached(was_on=True)

    # S3 can only replace the whole configuration, so all that is there is written back.
    wanted: Any = found | _settings_to_add(stack, found)
    # An old destination, such as a deleted stack's queue, would fail the validation.
    stack.s3.put_bucket_notification_configuration(
        Bucket=stack.puzzle_bucket, NotificationConfiguration=wanted, SkipDestinationValidation=True
    )

    others = sum(len(wanted.get(kind, [])) for kind in _DESTINATIONS)
    if stack.has_own_bucket:
        others -= 1  # one of them is ours
    return Attached(was_on=False, others_kept=others)


def _sends_every_upload(stack: Stack, notification: Settings) -> bool:
    if not stack.is_its_queue(notification["QueueArn"]):
        return False
    if "s3:ObjectCreated:*" not in notification["Events"]:
        return False
    for rule in notification.get("Filter", {}).get("Key", {}).get("FilterRules", []):
        is_our_prefix = rule["Name"].lower() == "prefix" and rule["Value"] == stack.prefix
        if rule["Value"] and not is_our_prefix:
            return False
    return True


def _region_of_bucket(stack: Stack) -> str | None:
    try:
        reply: Any = stack.s3.head_bucket(Bucket=stack.puzzle_bucket)
    except ClientError as refusal:  # which names the region too
        reply = refusal.response
    headers: dict[str, str] = reply.get("ResponseMetadata", {}).get("HTTPHeaders", {})
    return headers.get("x-amz-bucket-region")


def _settings_to_add(stack: Stack, found: Settings) -> Settings:
    if not stack.has_own_bucket:
        return {"EventBridgeConfiguration": {}}

    # The stack's own bucket lacks its notification only if someone has changed its configuration.
    reply = stack.sqs.get_queue_attributes(QueueUrl=stack.queue_url, AttributeNames=["QueueArn"])
    ours: Settings = {"QueueArn": reply["Attributes"]["QueueArn"], "Events": list(NOTIFICATIONS)}
    if stack.prefix:
        ours["Filter"] = {"Key": {"FilterRules": [{"Name": "prefix", "Value": stack.prefix}]}}
    present = found.get("QueueConfigurations", [])
    others = [each for each in present if not stack.is_its_queue(each["QueueArn"])]
    return {"QueueConfigurations": [*others, ours]}
