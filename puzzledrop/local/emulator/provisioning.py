"""Makes the template's buckets and queues.

moto's own CloudFormation would drop their notifications and versioning.
"""

import json
from collections.abc import Callable
from typing import Any

from puzzledrop.local.emulator.direct_queue import DirectQueue
from puzzledrop.stack import local_stack


def create_buckets_and_queues(
    resources: dict[str, Any],
    client: Callable[[str], Any],
    links: str = local_stack.LOCAL_LINK_BUCKET,
) -> None:
    s3 = client("s3")
    _create_queue(local_stack.LOCAL_NAMES["DeadLetterQueue"], resources["DeadLetterQueue"])
    _create_queue(local_stack.LOCAL_NAMES["UploadQueue"], resources["UploadQueue"])
    s3.create_bucket(Bucket=links)
    for bucket in ("ResultsBucket", "PuzzleBucket"):
        _create_bucket(s3, local_stack.LOCAL_NAMES[bucket], resources[bucket])
    # S3's test event would die in the queue while `sam local start-lambda` is not yet up.
    # A purge would keep users from making their own for a minute.
    uploads = DirectQueue(local_stack.LOCAL_NAMES["UploadQueue"])
    for test_event in uploads.receive(most=10):
        uploads.delete(test_event)


def _create_queue(name: str, properties: dict[str, Any]) -> None:
    attributes = {attribute: json.dumps(value) for attribute, value in properties.items()}
    DirectQueue(name).create(attributes)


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
