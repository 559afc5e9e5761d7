"""Reads a stack's buckets."""

import json

from handlers.documents import Document
from puzzledrop.stack import Stack


def sizes(stack: Stack, bucket: str, prefix: str) -> dict[str, int]:
    pages = stack.s3.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix)
    return {item["Key"]: item["Size"] for page in pages for item in page.get("Contents", [])}


def content(stack: Stack, bucket: str, key: str) -> bytes | None:
    try:
        return stack.s3.get_object(Bucket=bucket, Key=key)["Body"].read()
    except stack.s3.exceptions.NoSuchKey:
        return None


def result(stack: Stack, key: str) -> Document | None:
    return parse_result(content(stack, stack.results_bucket, key) or b"")


def parse_result(body: bytes) -> Document | None:
    """None for anything else that someone has put in the results bucket."""
    try:
        document = json.loads(body)
    except ValueError:
        return None
    is_result = isinstance(document, dict) and {"schema_version", "source"} <= document.keys()
    return document if is_result else None
