"""Reads a stack's buckets.

A submitter may make no listing that holds `drops/`, so for them a bucket is listed by folders.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any, Literal

from botocore.exceptions import BotoCoreError, ClientError

from puzzledrop.stack.access import (
    CURRENT,
    Reply,
    Stack,
    in_order,
    is_denied,
    is_one_keys_fault,
    unless_denied,
)
from puzzledrop.store import (
    NO_RESULT,
    Compared,
    Freshness,
    ListedUpload,
    Pair,
    ResultHead,
    ResultListing,
    compare_pair,
    current_uploads,
    download,
    list_uploads,
    result_key,
    upload_at,
)
from solver.results import Document, documents

Operation = Literal["list_object_versions", "list_objects_v2"]


def uploads(stack: Stack, prefix: str) -> Iterator[ListedUpload]:
    """Lists the current uploads in the order of their keys."""
    bucket = stack.puzzle_bucket
    if not _is_listing_refused(stack, prefix):
        return list_uploads(stack.s3, bucket, prefix)
    found = []
    for page in _pages_around_drops(stack, "list_object_versions", bucket, prefix):
        found += current_uploads(bucket, page)
    return iter(sorted(found, key=lambda upload: upload.key))


def upload(stack: Stack, key: str) -> ListedUpload | None:
    bucket = stack.puzzle_bucket
    if not _is_listing_refused(stack, key):
        return upload_at(stack.s3, bucket, key)
    # The key is one such as `drop`, which `drops/` starts with.
    paginator = stack.s3.get_paginator("list_object_versions")
    pages = paginator.paginate(Bucket=bucket, Prefix=key, Delimiter="/")
    listed = (each for page in pages for each in current_uploads(bucket, page))
    return next((each for each in listed if each.key == key), None)


def pairs(stack: Stack, prefix: str) -> Iterator[Pair]:
    """Lists each upload with its result's time, in the order of the keys."""
    written_at = _times_of_results(stack, prefix)
    for upload in uploads(stack, prefix):
        yield Pair(upload, written_at(upload.key))


def _times_of_results(stack: Stack, prefix: str) -> Callable[[str], datetime | None]:
    """Where the caller may make a plain listing, this takes constant memory."""
    if not _is_listing_refused(stack, prefix):
        return ResultListing(stack.results, prefix).written_at
    times = {item.key: item.written_at for item in objects(stack, stack.results_bucket, prefix)}
    return lambda upload_key: times.get(result_key(upload_key))


def compared(stack: Stack, prefix: str, solver_version: str | None = None) -> Iterator[Compared]:
    """Leaves out the uploads below `drops/` whose results a submitter may not look at."""

    def compare_one(pair: Pair) -> Compared | None:
        try:
            return compare_pair(pair, partial(result_head, stack), solver_version)
        except (BotoCoreError, ClientError) as error:
            if is_one_keys_fault(error):
                return Compared(pair.upload, Freshness.UNPROVEN)
            if stack.is_private(pair.upload.key, error):
                return None
            if isinstance(error, ClientError) and is_denied(error):
                return Compared(pair.upload, Freshness.DENIED)
            raise

    return filter(None, in_order(compare_one, pairs(stack, prefix)))


@dataclass(frozen=True, slots=True)
class ListedObject:
    key: str
    size: int
    written_at: datetime
    etag: str


def objects(stack: Stack, bucket: str, prefix: str) -> Iterator[ListedObject]:
    pages: Iterable[Any]
    if _is_listing_refused(stack, prefix):
        pages = _pages_around_drops(stack, "list_objects_v2", bucket, prefix)
    else:
        pages = stack.s3.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix)
    for page in pages:
        for item in page.get("Contents", []):
            yield ListedObject(item["Key"], item["Size"], item["LastModified"], item["ETag"])


def keys(stack: Stack, bucket: str, prefix: str) -> dict[str, int]:
    """Lists the keys below the prefix, with their sizes."""
    return {item.key: item.size for item in objects(stack, bucket, prefix)}


def content(stack: Stack, bucket: str, key: str, most: int | None = None) -> bytes | None:
    """Gives an object's bytes, or None if it is gone or archived."""
    part = {"Range": f"bytes=0-{most - 1}"} if most else {}
    try:
        return download(stack.s3, Bucket=bucket, Key=key, **part)
    except (stack.s3.exceptions.NoSuchKey, stack.s3.exceptions.InvalidObjectState):
        return None


def result(stack: Stack, key: str) -> Document | None:
    """Gives the document at this key of the results bucket, or None if it holds anything else."""
    body = _unless_missing(stack, key, lambda: content(stack, stack.results_bucket, key))
    return documents.decode(body or b"")


def result_head(stack: Stack, upload_key: str) -> ResultHead:
    head = _unless_missing(stack, result_key(upload_key), lambda: stack.results.head(upload_key))
    return head or NO_RESULT


def _unless_missing(stack: Stack, key: str, read: Callable[[], Reply]) -> Reply | None:
    """To a caller who may not list the whole bucket, S3 may report a missing key as a refusal."""
    try:
        return read()
    except ClientError as error:
        if not is_denied(error):
            raise
    if key not in keys(stack, stack.results_bucket, prefix=key):
        return None
    return read()  # it has just come, or else the refusal is a real one


def is_restored(stack: Stack, key: str) -> bool:
    reply = stack.s3.head_object(Bucket=stack.puzzle_bucket, Key=key)
    return 'ongoing-request="false"' in reply.get("Restore", "")


def _is_listing_refused(stack: Stack, prefix: str) -> bool:
    """Asks S3 for a plain listing of the prefix, if that could be refused at all."""
    if not stack.page_url or not stack.drops.startswith(prefix):
        return False
    first_key = partial(
        stack.s3.list_object_versions, Bucket=stack.puzzle_bucket, Prefix=prefix, MaxKeys=1
    )
    return unless_denied(first_key) is None


def _pages_around_drops(
    stack: Stack, operation: Operation, bucket: str, prefix: str
) -> Iterator[Any]:
    """The pages cover each key outside `drops/` once, but not in the order of the keys."""
    paginator = stack.s3.get_paginator(operation)

    def pages_below(folder: str) -> list[Any]:
        return list(paginator.paginate(Bucket=bucket, Prefix=folder))

    for top_page in paginator.paginate(Bucket=bucket, Prefix=prefix, Delimiter="/"):
        yield top_page
        folders = [entry["Prefix"] for entry in top_page.get("CommonPrefixes", [])]
        open_folders = [folder for folder in folders if folder != stack.drops]
        for folder_pages in in_order(pages_below, open_folders, deadline=CURRENT.get()):
            yield from folder_pages
