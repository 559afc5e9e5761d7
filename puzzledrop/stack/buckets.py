"""Reads a stack's buckets."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from handlers.freshness import source_of
from puzzledrop.stack.resources import Stack
from solver.results import Document, Source, documents


@dataclass(frozen=True)
class Listed:
    """A key's current upload."""

    source: Source
    is_archived: bool
    uploaded_at: datetime


def uploads(stack: Stack, prefix: str) -> Iterator[Listed]:
    """Lists the current uploads in the order of their keys, without folder markers."""
    paginator = stack.s3.get_paginator("list_object_versions")
    for page in paginator.paginate(Bucket=stack.puzzle_bucket, Prefix=prefix):
        yield from _current(stack, page)


def upload(stack: Stack, key: str) -> Listed | None:
    """Finds one key's upload by a listing, since a submitter may not read uploads."""
    page = stack.s3.list_object_versions(Bucket=stack.puzzle_bucket, Prefix=key, MaxKeys=1)
    return next((item for item in _current(stack, page) if item.source.key == key), None)


def _current(stack: Stack, page: Any) -> Iterator[Listed]:
    for item in page.get("Versions", []):
        key = item["Key"]
        size = item["Size"]
        is_folder = key.endswith("/") and not size
        if item["IsLatest"] and not is_folder:
            source = source_of(stack.puzzle_bucket, key, item["VersionId"], item["ETag"], size)
            is_archived = item.get("StorageClass") in ("GLACIER", "DEEP_ARCHIVE")
            yield Listed(source, is_archived, item["LastModified"])


def keys(stack: Stack, bucket: str, prefix: str) -> dict[str, int]:
    """Lists the keys below the prefix, with their sizes."""
    pages = stack.s3.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix)
    return {item["Key"]: item["Size"] for page in pages for item in page.get("Contents", [])}


def content(stack: Stack, bucket: str, key: str) -> bytes | None:
    """Gives an object's bytes, or None if it is gone or archived."""
    try:
        return stack.s3.get_object(Bucket=bucket, Key=key)["Body"].read()
    except (stack.s3.exceptions.NoSuchKey, stack.s3.exceptions.InvalidObjectState):
        return None


def result(stack: Stack, key: str) -> Document | None:
    """Gives the document at this key of the results bucket, or None if it holds anything else."""
    return documents.decode(content(stack, stack.results_bucket, key) or b"")


def is_restored(stack: Stack, key: str) -> bool:
    reply = stack.s3.head_object(Bucket=stack.puzzle_bucket, Key=key)
    return 'ongoing-request="false"' in reply.get("Restore", "")
