"""Whether a stack's puzzle bucket sends it the events that it needs."""

from typing import Any

from botocore.exceptions import ClientError

from handlers.events import NOTIFICATIONS
from puzzledrop.errors import StackError
from puzzledrop.stack.resources import Stack

Settings = dict[str, Any]


def read(stack: Stack) -> Settings:
    reply = stack.s3.get_bucket_notification_configuration(Bucket=stack.puzzle_bucket)
    return {name: value for name, value in reply.items() if name != "ResponseMetadata"}


def are_on(stack: Stack, settings: Settings) -> bool:
    if not stack.has_own_bucket:
        return "EventBridgeConfiguration" in settings
    return any(
        stack.is_its_queue(item["QueueArn"])
        and "s3:ObjectCreated:*" in item["Events"]
        and _admits_all(stack, item)
        for item in settings.get("QueueConfigurations", [])
    )


def wrong_region(stack: Stack) -> str | None:
    """A bucket's events stay in its own region, where this stack's rule cannot see them."""
    try:
        reply: Any = stack.s3.head_bucket(Bucket=stack.puzzle_bucket)
    except ClientError as refusal:  # which names the region too
        reply = refusal.response
    theirs = reply.get("ResponseMetadata", {}).get("HTTPHeaders", {}).get("x-amz-bucket-region")
    ours = stack.sqs.meta.region_name
    if theirs in (None, ours):
        return None
    return f"The bucket is in {theirs}, and the stack in {ours}. Deploy a stack in {theirs}."


def _admits_all(stack: Stack, item: Settings) -> bool:
    return all(
        not rule["Value"] or (rule["Name"].lower(), rule["Value"]) == ("prefix", stack.prefix)
        for rule in item.get("Filter", {}).get("Key", {}).get("FilterRules", [])
    )


def attach(stack: Stack) -> int | None:
    """Turns the events on, and counts the bucket's other notifications. None if they were on."""
    if not stack.has_own_bucket and (problem := wrong_region(stack)):
        raise StackError(problem)
    if are_on(stack, found := read(stack)):
        return None
    # S3 can only replace the whole configuration, so all that is there is written back.
    wanted: Any = found | _lacking(stack, found)
    # An old destination, such as a deleted stack's queue, would fail the validation.
    stack.s3.put_bucket_notification_configuration(
        Bucket=stack.puzzle_bucket, NotificationConfiguration=wanted, SkipDestinationValidation=True
    )
    kinds = ("QueueConfigurations", "TopicConfigurations", "LambdaFunctionConfigurations")
    return sum(len(wanted.get(kind, [])) for kind in kinds) - stack.has_own_bucket


def _lacking(stack: Stack, found: Settings) -> Settings:
    if not stack.has_own_bucket:
        return {"EventBridgeConfiguration": {}}
    # The stack's own bucket lacks them only if someone has changed its configuration.
    reply = stack.sqs.get_queue_attributes(QueueUrl=stack.queue_url, AttributeNames=["QueueArn"])
    ours: Settings = {"QueueArn": reply["Attributes"]["QueueArn"], "Events": list(NOTIFICATIONS)}
    if stack.prefix:
        ours["Filter"] = {"Key": {"FilterRules": [{"Name": "prefix", "Value": stack.prefix}]}}
    present = found.get("QueueConfigurations", [])
    others = [item for item in present if not stack.is_its_queue(item["QueueArn"])]
    return {"QueueConfigurations": [*others, ours]}
