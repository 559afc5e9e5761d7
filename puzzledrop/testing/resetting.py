"""Puts a local stack's buckets and queues back as they were at its start."""

import time
from dataclasses import dataclass
from typing import Any

from botocore.exceptions import BotoCoreError, ClientError

from puzzledrop.stack import local_stack

# About two seconds, which a new stack costs too. They are counted, as a test may freeze the clock.
_POLLS = 200
_PAUSE_SECONDS = 0.005
_COUNTS = [f"ApproximateNumberOfMessages{kind}" for kind in ("", "NotVisible", "Delayed")]


@dataclass(frozen=True)
class _Settings:
    versioning: str | None
    notifications: list[Any]


class Resetter:
    def __init__(self, url: str) -> None:
        self._stack = local_stack.served_at(url, tries=1)
        self._s3: Any = self._stack.s3
        self._sqs: Any = self._stack.sqs
        self._buckets = {name: self._settings_of(name) for name in self._bucket_names()}

    def try_to_reset(self) -> bool:
        """Fails if the stack is still at work, or if a test has closed or damaged it."""
        try:
            # A file that is being solved would get its result among the next test's.
            if not self._becomes_idle() or self._has_messages(self._stack.dead_letter_url):
                return False
            self._delete_other_queues()
            self._make_the_buckets_anew()
        except (BotoCoreError, ClientError):
            return False
        return True

    def _becomes_idle(self) -> bool:
        for _ in range(_POLLS):
            if not self._has_messages(self._stack.queue_url):
                return True
            time.sleep(_PAUSE_SECONDS)
        return False

    def _has_messages(self, queue_url: str) -> bool:
        reply = self._sqs.get_queue_attributes(QueueUrl=queue_url, AttributeNames=_COUNTS)
        return any(int(count) for count in reply["Attributes"].values())

    def _delete_other_queues(self) -> None:
        for url in self._sqs.list_queues()["QueueUrls"]:
            if url not in (self._stack.queue_url, self._stack.dead_letter_url):
                self._sqs.delete_queue(QueueUrl=url)

    def _make_the_buckets_anew(self) -> None:
        """A new bucket also has none of the settings and unfinished uploads of the old one."""
        self._notify(self._stack.puzzle_bucket, [])  # or each delete would run the function
        for name in self._bucket_names():
            self._delete_bucket(name)
        for name, settings in self._buckets.items():
            self._create_bucket(name, settings)

    def _bucket_names(self) -> list[str]:
        return [bucket["Name"] for bucket in self._s3.list_buckets()["Buckets"]]

    def _settings_of(self, name: str) -> _Settings:
        versioning = self._s3.get_bucket_versioning(Bucket=name)
        notifications = self._s3.get_bucket_notification_configuration(Bucket=name)
        return _Settings(versioning.get("Status"), notifications.get("QueueConfigurations", []))

    def _delete_bucket(self, name: str) -> None:
        has_more = True
        while has_more:
            page = self._s3.list_object_versions(Bucket=name)
            versions = page.get("Versions", []) + page.get("DeleteMarkers", [])
            if versions:
                objects = [
                    {"Key": each["Key"], "VersionId": each["VersionId"]} for each in versions
                ]
                reply = self._s3.delete_objects(Bucket=name, Delete={"Objects": objects})
            has_more = page["IsTruncated"] and "Errors" not in reply
        self._s3.delete_bucket(Bucket=name)

    def _create_bucket(self, name: str, settings: _Settings) -> None:
        self._s3.create_bucket(Bucket=name)
        if settings.versioning:
            status = {"Status": settings.versioning}
            self._s3.put_bucket_versioning(Bucket=name, VersioningConfiguration=status)
        if settings.notifications:
            self._notify(name, settings.notifications)

    def _notify(self, name: str, queues: list[Any]) -> None:
        self._s3.put_bucket_notification_configuration(
            Bucket=name, NotificationConfiguration={"QueueConfigurations": queues}
        )
