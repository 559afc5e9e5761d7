"""The conditions that a write may set: on the object that it replaces, and on a copy's source."""

from typing import Any

from moto.s3.exceptions import MissingKey, PreconditionFailed
from moto.s3.responses import S3Response
from werkzeug.datastructures import Headers
from werkzeug.http import parse_date


def check_target(response: S3Response) -> None:
    """Takes the conditions out of the request, as moto would check some of them otherwise."""
    if_match = response.headers.get("If-Match")
    if_none_match = response.headers.get("If-None-Match")
    if not if_match and not if_none_match:
        return
    key = response.parse_key_name()
    current = response.backend.get_object(response.bucket_name, key)
    if if_match and not current:
        raise MissingKey(key)
    if if_match and not _matches(if_match, current):
        raise PreconditionFailed("If-Match")
    if if_none_match and current and _matches(if_none_match, current):
        raise PreconditionFailed("If-None-Match")
    response.headers = Headers(list(response.headers.items()))
    response.headers.remove("If-Match")
    response.headers.remove("If-None-Match")


def check_source(response: S3Response, source: Any) -> None:
    """As in HTTP, a condition on the ETag overrules the one on the time."""

    def condition(name: str) -> Any:
        return response.headers.get(f"x-amz-copy-source-{name}")

    modified: Any = parse_date(source.last_modified_RFC1123)
    if etags := condition("if-match"):
        is_same = _matches(etags, source)
    else:
        is_same = modified <= (parse_date(condition("if-unmodified-since")) or modified)
    if etags := condition("if-none-match"):
        is_new = not _matches(etags, source)
    else:
        since = parse_date(condition("if-modified-since"))
        is_new = since is None or modified > since
    if not is_same:
        raise PreconditionFailed("x-amz-copy-source-If-Match")
    if not is_new:
        raise PreconditionFailed("x-amz-copy-source-If-None-Match")


def _matches(etags: str, stored: Any) -> bool:
    named = {etag.strip(' "') for etag in etags.split(",")}
    return "*" in named or stored.etag.strip('"') in named
