"""Reads a stack's buckets."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from botocore.exceptions import BotoCoreError, ClientError

from handlers.downloads import download
from handlers.freshness import Freshness
from handlers.sweep import listings
from handlers.sweep.comparison import Compared, Pair, compare
from handlers.sweep.listings import ListedUpload, ResultListing
from puzzledrop.stack.aws_clients import is_denied, is_one_keys_fault
from puzzledrop.stack.resources import Stack
from puzzledrop.stack.threads import in_order
from solver.results import Document, documents


def uploads(stack: Stack, prefix: str) -> Iterator[ListedUpload]:
    return listings.uploads(stack.s3, stack.puzzle_bucket, prefix)


def upload(stack: Stack, key: str) -> ListedUpload | None:
    return listings.upload_at(stack.s3, stack.puzzle_bucket, key)


def pairs(stack: Stack, prefix: str) -> Iterator[Pair]:
    """Lists each upload with its result's time, in the order of the keys and in constant memory."""
    results = ResultListing(stack.results, prefix)
    for upload in uploads(stack, prefix):
        yield Pair(upload, results.written_at(upload.key))


def compared(stack: Stack, prefix: str, solver_version: str | None = None) -> Iterator[Compared]:
    """Leaves out the uploads below `drops/` whose results a submitter may not look at."""

    def compare_one(pair: Pair) -> Compared | None:
        try:
            return compare(pair, stack.results.head, solver_version)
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


def objects(stack: Stack, bucket: str, prefix: str) -> Iterator[ListedObject]:
    for page in stack.s3.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix):
        for item in page.get("Contents", []):
            yield ListedObject(item["Key"], item["Size"], item["LastModified"])


def keys(stack: Stack, bucket: str, prefix: str) -> dict[str, int]:
    """Lists the keys below the prefix, with their sizes."""
    return {item.key: item.size for item in objects(stack, bucket, prefix)}


def content(stack: Stack, bucket: str, key: str) -> bytes | None:
    """Gives an object's bytes, or None if it is gone or archived."""
    try:
        return download(stack.s3, Bucket=bucket, Key=key)
    except (stack.s3.exceptions.NoSuchKey, stack.s3.exceptions.InvalidObjectState):
        return None


def result(stack: Stack, key: str) -> Document | None:
    """Gives the document at this key of the results bucket, or None if it holds anything else."""
    return documents.decode(content(stack, stack.results_bucket, key) or b"")


def is_restored(stack: Stack, key: str) -> bool:
    reply = stack.s3.head_object(Bucket=stack.puzzle_bucket, Key=key)
    return 'ongoing-request="false"' in reply.get("Restore", "")
