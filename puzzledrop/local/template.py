"""Reads `template.yaml`, so that the local stack cannot drift from the deployed one."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

from puzzledrop.local.moto_backend import ACCOUNT
from puzzledrop.stack.served import LOCAL_FUNCTION, LOCAL_LINK_BUCKET, LOCAL_NAMES, LOCAL_REGION

FUNCTION = LOCAL_FUNCTION
PAGE_FUNCTION = "DropFunction"


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Expands CloudFormation's short forms, such as `!Ref`."""


def _long_form(loader: _Loader, tag: str, node: yaml.Node) -> dict[str, Any]:
    value: Any = node.value
    if isinstance(node, yaml.SequenceNode):
        value = loader.construct_sequence(node, deep=True)
    return {"Ref" if tag == "Ref" else f"Fn::{tag}": value.split(".") if tag == "GetAtt" else value}


_Loader.add_multi_constructor("!", _long_form)


def load() -> dict[str, Any]:
    package = Path(__file__).parents[1]
    # A wheel carries a copy inside the package.
    places = (package / "template.yaml", package.parent / "template.yaml")
    text = next(place for place in places if place.exists()).read_text(encoding="utf-8")
    template: dict[str, Any] = yaml.load(text, _Loader)
    return template


def local_resources() -> dict[str, Any]:
    """Each resource's properties, with local names in place of references."""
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
                return resolve(then if resolve(template["Conditions"][condition]) else otherwise)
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
    """moto's own CloudFormation would drop the notification and the versioning."""
    s3, sqs = client("s3"), client("sqs")
    for queue in ("DeadLetterQueue", "UploadQueue"):
        attributes = {name: json.dumps(value) for name, value in resources[queue].items()}
        url = sqs.create_queue(QueueName=LOCAL_NAMES[queue], Attributes=attributes)["QueueUrl"]

    s3.create_bucket(Bucket=LOCAL_LINK_BUCKET)
    for bucket in ("ResultsBucket", "PuzzleBucket"):
        name = LOCAL_NAMES[bucket]
        s3.create_bucket(Bucket=name)
        if versioning := resources[bucket].get("VersioningConfiguration"):
            s3.put_bucket_versioning(Bucket=name, VersioningConfiguration=versioning)
        if notification := resources[bucket].get("NotificationConfiguration"):
            s3.put_bucket_notification_configuration(
                Bucket=name,
                NotificationConfiguration={
                    "QueueConfigurations": [
                        {"QueueArn": rule["Queue"], "Events": [rule["Event"]]}
                        for rule in notification["QueueConfigurations"]
                    ]
                },
            )
    # S3's test event would die in the queue while `sam local start-lambda` is not yet up.
    sqs.purge_queue(QueueUrl=url)
