"""Reads `template.yaml`, so that the local stack cannot drift from the deployed one."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from puzzledrop.local.moto_backend import ACCOUNT, DirectQueue
from puzzledrop.stack.served import LOCAL_FUNCTION, LOCAL_LINK_BUCKET, LOCAL_NAMES, LOCAL_REGION

FUNCTION = LOCAL_FUNCTION
PAGE_FUNCTION = "DropFunction"


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Expands CloudFormation's short forms, such as `!Ref`."""


def _long_form(loader: _Loader, tag: str, node: yaml.Node) -> dict[str, Any]:
    value: Any = node.value
    if isinstance(node, yaml.SequenceNode):
        value = loader.construct_sequence(node, deep=True)
    if tag == "Ref":
        return {"Ref": value}
    if tag == "GetAtt":
        value = value.split(".")
    return {f"Fn::{tag}": value}


_Loader.add_multi_constructor("!", _long_form)


def load() -> dict[str, Any]:
    package = Path(__file__).parents[1]
    path = package / "template.yaml"  # a wheel carries a copy inside the package
    if not path.exists():
        path = package.parent / "template.yaml"
    template: dict[str, Any] = yaml.load(path.read_text(encoding="utf-8"), _Loader)
    return template


@cache
def local_resources() -> dict[str, Any]:
    """Gives each resource's properties, with local names in place of references."""
    template = load()
    names = {name: parameter["Default"] for name, parameter in template["Parameters"].items()}
    names |= LOCAL_NAMES | {"AWS::StackName": "puzzledrop", "AWS::NoValue": None}

    def resolve(value: Any) -> Any:
        match value:
            case {"Ref": name} if name in names:
                return names[name]
            case {"Fn::GetAtt": [name, "Arn"]} if name.endswith("Queue"):
                return f"arn:aws:sqs:{LOCAL_REGION}:{ACCOUNT}:{names[name]}"
            case {"Fn::If": [condition, then, otherwise]}:
                holds = resolve(template["Conditions"][condition])
                return resolve(then if holds else otherwise)
            case {"Fn::Equals": [left, right]}:
                return resolve(left) == resolve(right)
            case {"Fn::Not": [condition]}:
                return not resolve(condition)
            case dict():
                return {key: resolve(item) for key, item in value.items()}
            case list():
                return [resolve(item) for item in value]
        return value

    resources = template["Resources"]
    return {name: resolve(resource.get("Properties", {})) for name, resource in resources.items()}


def create(resources: dict[str, Any], client: Callable[[str], Any]) -> None:
    """Makes the queues and buckets. moto's CloudFormation drops notifications and versioning."""
    s3 = client("s3")
    sqs = client("sqs")
    _create_queue(sqs, LOCAL_NAMES["DeadLetterQueue"], resources["DeadLetterQueue"])
    _create_queue(sqs, LOCAL_NAMES["UploadQueue"], resources["UploadQueue"])
    s3.create_bucket(Bucket=LOCAL_LINK_BUCKET)
    for bucket in ("ResultsBucket", "PuzzleBucket"):
        _create_bucket(s3, LOCAL_NAMES[bucket], resources[bucket])
    # S3's test event would die in the queue while `sam local start-lambda` is not yet up.
    # A purge would keep users from making their own for a minute.
    uploads = DirectQueue(LOCAL_NAMES["UploadQueue"])
    for test_event in uploads.receive(most=10):
        uploads.delete(test_event)


def _create_queue(sqs: Any, name: str, properties: dict[str, Any]) -> None:
    attributes = {attribute: json.dumps(value) for attribute, value in properties.items()}
    sqs.create_queue(QueueName=name, Attributes=attributes)


def _create_bucket(s3: Any, name: str, properties: dict[str, Any]) -> None:
    s3.create_bucket(Bucket=name)
    if versioning := properties.get("VersioningConfiguration"):
        s3.put_bucket_versioning(Bucket=name, VersioningConfiguration=versioning)
    if notification := properties.get("NotificationConfiguration"):
        rules = notification["QueueConfigurations"]
        queues = [{"QueueArn": rule["Queue"], "Events": [rule["Event"]]} for rule in rules]
        s3.put_bucket_notification_configuration(
            Bucket=name, NotificationConfiguration={"QueueConfigurations": queues}
        )
