"""Puts a local stack's buckets and queues back as they were at its start."""

import time
from concurrent.futures import ThreadPoolExecutor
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
        ours = (self._stack.puzzle_bucket, self._stack.results_bucket)
        self._buckets = {name: self._settings_of(name) for name in ours}
        self._delete_other_buckets()  # without the drop page, its links need none

    def try_to_reset(self) -> bool:
        """Fails if the stack is still at work, or if a test has closed or damaged it."""
        try:
            # A file that is being solved would get its result among the next test's.
            if not self._becomes_idle() or self._has_messages(self._stack.dead_letter_url):
                return False
            # Side by side, this process writes one request while the stack answers another.
            with ThreadPoolExecutor() as pool:
                steps = [pool.submit(self._make_anew, name) for name in self._buckets]
                steps.append(pool.submit(self._delete_other_buckets))
                steps.append(pool.submit(self._delete_other_queues))
            for step in steps:
                step.result()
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

    def _delete_other_buckets(self) -> None:
        for bucket in self._s3.list_buckets()["Buckets"]:
            if bucket["Name"] not in self._buckets:
                self._delete_bucket(bucket["Name"])

    def _make_anew(self, name: str) -> None:
        """A new bucket also has none of the settings and unfinished uploads of the old one."""
        settings = self._buckets[name]
        if settings.notifications:
            self._notify(name, [])  # or each delete would run the function
        self._delete_bucket(name)
        self._create_bucket(name, settings)

    def _settings_of(self, name: str) -> _Settings:
        versioning = self._s3.get_bucket_versioning(Bucket=name)
        notifications = self._s3.get_bucket_notification_configuration(Bucket=name)
        return _Settings(versioning.get("Status"), notifications.get("QueueConfigurations", []))

    def _delete_bucket(self, name: str) -> None:
        for page in self._s3.get_paginator("list_object_versions").paginate(Bucket=name):
            found = page.get("Versions", []) + page.get("DeleteMarkers", [])
            objects = [{"Key": each["Key"], "VersionId": each["VersionId"]} for each in found]
            if objects:
                self._s3.delete_objects(Bucket=name, Delete={"Objects": objects})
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
