"""Applies the template's lifecycle rules, which moto would only store. Callers hold `MOTO_LOCK`."""

from datetime import datetime, time, timedelta
from itertools import pairwise
from typing import Any

from puzzledrop.local.emulator.direct_bucket import DirectBucket
from puzzledrop.local.emulator.versions import Version
from puzzledrop.stack import local_stack

Rule = dict[str, Any]


def apply_lifecycle_rules(resources: dict[str, Any], now: datetime, not_before: datetime) -> None:
    """Removes what has expired. No version's days are counted from earlier than `not_before`."""
    for logical_id in ("PuzzleBucket", "ResultsBucket"):
        bucket = DirectBucket(local_stack.LOCAL_NAMES[logical_id])
        for rule in resources[logical_id]["LifecycleConfiguration"]["Rules"]:
            if rule["Status"] == "Enabled":
                _expire_versions(bucket, rule, now, not_before)
                _abort_uploads(bucket, rule, now)


def _expire_versions(bucket: DirectBucket, rule: Rule, now: datetime, not_before: datetime) -> None:
    if "NoncurrentVersionExpiration" not in rule:
        return
    keys = bucket.keys()
    for key in keys:
        expired = _expired(bucket.versions(key), rule, now, not_before)
        if expired:
            bucket.expire(key, expired)


def _expired(
    versions: list[Version], rule: Rule, now: datetime, not_before: datetime
) -> list[Version]:
    """A version's days count from when the next one replaced it."""
    days = rule["NoncurrentVersionExpiration"]["NoncurrentDays"]
    expired = []
    for version, successor in pairwise(versions):
        if _due(max(successor.modified, not_before), days) <= now:
            expired.append(version)

    newest = versions[-1]
    is_lone_marker = newest.is_marker and len(expired) == len(versions) - 1
    is_due = _due(max(newest.modified, not_before), days=0) <= now
    if is_lone_marker and is_due and rule.get("ExpiredObjectDeleteMarker"):
        expired.append(newest)
    return expired


def _abort_uploads(bucket: DirectBucket, rule: Rule, now: datetime) -> None:
    if "AbortIncompleteMultipartUpload" not in rule:
        return
    days = rule["AbortIncompleteMultipartUpload"]["DaysAfterInitiation"]
    for upload_id, started in bucket.open_uploads().items():
        if _due(started, days) <= now:
            bucket.abort_upload(upload_id)


def _due(start: datetime, days: int) -> datetime:
    """S3 adds the days, and goes on to the next midnight in UTC."""
    return datetime.combine(start.date() + timedelta(days + 1), time.min)
