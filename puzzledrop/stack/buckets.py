"""Reads a stack's buckets."""

from collections.abc import Iterator
from functools import partial

from handlers.sweep import listings
from handlers.sweep.comparison import Compared, Pair, compare
from handlers.sweep.listings import ListedUpload, ResultListing
from puzzledrop.stack.resources import Stack
from puzzledrop.stack.threads import in_order
from solver.results import Document, documents


def uploads(stack: Stack, prefix: str) -> Iterator[ListedUpload]:
    return listings.uploads(stack.s3, stack.puzzle_bucket, prefix)


def upload(stack: Stack, key: str) -> ListedUpload | None:
    return listings.upload_at(stack.s3, stack.puzzle_bucket, key)


def compared(stack: Stack, prefix: str, solver_version: str | None = None) -> Iterator[Compared]:
    """Compares each upload with its result, in the order of the keys and in constant memory."""
    results = ResultListing(stack.results, prefix)
    pairs = (Pair(upload, results.written_at(upload.key)) for upload in uploads(stack, prefix))
    return in_order(partial(compare, head=stack.results.head, solver_version=solver_version), pairs)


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
