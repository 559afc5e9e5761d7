"""Reads a stack's buckets."""

from collections.abc import Iterator
from dataclasses import dataclass

from handlers.keys import source_of
from puzzledrop.remote.stack import Stack
from solver.results import Document, Source, documents


@dataclass(frozen=True)
class Listed:
    """A key's current upload."""

    source: Source
    is_archived: bool


def uploads(stack: Stack, prefix: str) -> Iterator[Listed]:
    """In the order of their keys, without the console's folder markers."""
    paginator = stack.s3.get_paginator("list_object_versions")
    for page in paginator.paginate(Bucket=stack.puzzle_bucket, Prefix=prefix):
        for item in page.get("Versions", []):
            key, size = item["Key"], item["Size"]
            if item["IsLatest"] and (size or not key.endswith("/")):
                source = source_of(stack.puzzle_bucket, key, item["VersionId"], item["ETag"], size)
                yield Listed(source, str(item.get("StorageClass")) in ("GLACIER", "DEEP_ARCHIVE"))


def keys(stack: Stack, bucket: str, prefix: str) -> Iterator[str]:
    paginator = stack.s3.get_paginator("list_objects_v2")
    for page in paginator.paginate(Bucket=bucket, Prefix=prefix):
        yield from (item["Key"] for item in page.get("Contents", []))


def content(stack: Stack, bucket: str, key: str) -> bytes | None:
    """None if it is gone, or archived."""
    try:
        return stack.s3.get_object(Bucket=bucket, Key=key)["Body"].read()
    except (stack.s3.exceptions.NoSuchKey, stack.s3.exceptions.InvalidObjectState):
        return None


def result(stack: Stack, key: str) -> Document | None:
    """None for anything else that someone has put in the results bucket."""
    return documents.decode(content(stack, stack.results_bucket, key) or b"")


def is_restored(stack: Stack, key: str) -> bool:
    reply = stack.s3.head_object(Bucket=stack.puzzle_bucket, Key=key)
    return 'ongoing-request="false"' in reply.get("Restore", "")
