"""Lists a bucket folder by folder, for a submitter, who may make no listing that holds `drops/`."""

from collections.abc import Iterator
from functools import partial
from typing import Any, Literal

from puzzledrop.stack import deadline
from puzzledrop.stack.aws_clients import unless_denied
from puzzledrop.stack.resources import Stack
from puzzledrop.stack.threads import in_order

Operation = Literal["list_object_versions", "list_objects_v2"]


def is_listing_refused(stack: Stack, prefix: str) -> bool:
    """Asks S3 for a plain listing of the prefix, if that could be refused at all."""
    if not stack.page_url or not stack.drops.startswith(prefix):
        return False
    first_key = partial(
        stack.s3.list_object_versions, Bucket=stack.puzzle_bucket, Prefix=prefix, MaxKeys=1
    )
    return unless_denied(first_key) is None


def pages(stack: Stack, operation: Operation, bucket: str, prefix: str) -> Iterator[Any]:
    """The pages cover each key outside `drops/` once, but not in the order of the keys."""
    paginator = stack.s3.get_paginator(operation)

    def pages_below(folder: str) -> list[Any]:
        return list(paginator.paginate(Bucket=bucket, Prefix=folder))

    for top_page in paginator.paginate(Bucket=bucket, Prefix=prefix, Delimiter="/"):
        yield top_page
        folders = [entry["Prefix"] for entry in top_page.get("CommonPrefixes", [])]
        open_folders = [folder for folder in folders if folder != stack.drops]
        for folder_pages in in_order(pages_below, open_folders, deadline=deadline.CURRENT.get()):
            yield from folder_pages
