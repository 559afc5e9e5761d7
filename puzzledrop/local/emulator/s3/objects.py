"""Stands around moto's answer to each request for an object."""

import mmap
import re
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest.mock import patch

from moto.s3.models import FakeBucket, FakeKey
from moto.s3.responses import S3Response

from puzzledrop.local.emulator.s3.checksums import true_checksum, verify_body
from puzzledrop.local.emulator.s3.conditions import check_target
from puzzledrop.local.emulator.s3.multipart import (
    begin_upload,
    complete_upload,
    described_parts,
    upload_of,
)
from puzzledrop.local.emulator.s3.refusals import check_is_plain, check_tags_and_grants
from puzzledrop.local.emulator.s3.replies import Reply, bad_request, xml_reply
from puzzledrop.local.emulator.versions import read_body

_LARGEST_IN_MEMORY = 16 << 20  # moto keeps a larger object in a temporary file

_motos_key_response = S3Response._key_response
_motos_bucket_response = S3Response._bucket_response
_motos_post = S3Response._key_response_post
_motos_put_object = S3Response.put_object
_motos_delete_object = S3Response.delete_object
_motos_delete_bucket = S3Response.delete_bucket
_motos_upload_part = S3Response.upload_part
_motos_get_object = S3Response.get_object
_motos_head_object = S3Response.head_object
_motos_put_acl = S3Response.put_object_acl


def key_response(response: S3Response, *more: Any) -> Any:
    if response.method in ("PUT", "POST"):
        verify_body(response)
    return _motos_key_response(response, *more)


def bucket_response(response: S3Response, *more: Any) -> Any:
    if response.method == "PUT" or "delete" in response.querystring:  # a form has no plain body
        verify_body(response)
    return _motos_bucket_response(response, *more)


def post_object(response: S3Response, *more: Any) -> Any:
    motos_reply: Any = partial(_motos_post, response, *more)
    if "uploads" in response.querystring:
        check_tags_and_grants(response)
        return begin_upload(response, motos_reply)
    if "uploadId" in response.querystring:
        return complete_upload(response, motos_reply)
    return motos_reply()


def put_object(response: S3Response) -> Reply:
    if "uploadId" in response.querystring or "partNumber" in response.querystring:
        raise bad_request("InvalidArgument", "A part needs both an uploadId and a partNumber.")
    check_is_plain(response)
    check_tags_and_grants(response)
    check_target(response)
    status, headers, body = _motos_put_object(response)
    return status, headers | _checksum_headers(response), body


def delete_object(response: S3Response) -> Reply:
    check_is_plain(response)
    return _motos_delete_object(response)


def delete_bucket(response: S3Response) -> Reply:
    check_is_plain(response)
    return _motos_delete_bucket(response)


def upload_part(response: S3Response) -> Any:
    upload_of(response)
    response.body = response.body or b""
    return _motos_upload_part(response)


def get_object(response: S3Response) -> Reply:
    """For a range, moto would read all of a large object from its file, and then cut it."""
    read: Callable[[], Reply] = partial(_motos_get_object, response)
    if re.fullmatch(r"bytes=\d+-\d+", response.headers.get("Range", "")):
        read = patch.object(FakeKey, "value", property(_map_body))(read)
    return _with_true_checksum(response, read)


def head_object(response: S3Response, *more: Any, **rest: Any) -> Reply:
    read: Callable[[], Reply] = partial(_motos_head_object, response, *more, **rest)
    if "versionId" in response.querystring:  # moto finds none while versioning is suspended
        read = patch.object(FakeBucket, "is_versioned", True)(read)
    return _with_true_checksum(response, read)


def get_object_attributes(response: S3Response) -> Reply:
    stored, is_unmodified = response._get_key(validate_storage_class=False)
    headers = {"Last-Modified": stored.last_modified_RFC1123}
    if stored.version_id != "null":
        headers["x-amz-version-id"] = stored.version_id
    if is_unmodified:
        return 304, headers, ""

    wanted = re.findall(r"\w+", response.headers.get("x-amz-object-attributes", ""))
    known: dict[str, Any] = {
        "ETag": stored.etag.strip('"'),
        "StorageClass": stored.storage_class,
        "ObjectSize": stored.size,
    }
    if checksum := true_checksum(stored):
        known["Checksum"] = checksum.as_bare_field() | {"ChecksumType": checksum.kind}
    if "ObjectParts" in wanted and "-" in stored.etag:
        known["ObjectParts"] = described_parts(response, stored)
    return xml_reply(
        "GetObjectAttributesResponse", {name: known.get(name) for name in wanted}, headers
    )


def put_object_acl(response: S3Response) -> Reply:
    """moto would change the newest version, whichever one is named."""
    stored, _ = response._get_key(validate_storage_class=False)
    if "versionId" not in response.querystring:
        return _motos_put_acl(response)
    stored.set_acl(response._acl_from_headers(response.headers) or response._acl_from_body())
    return 200, {"x-amz-version-id": stored.version_id}, ""


def _with_true_checksum(response: S3Response, read: Callable[[], Reply]) -> Reply:
    is_wanted = response.headers.get("x-amz-checksum-mode") == "ENABLED"
    checksum = _checksum_headers(response) if is_wanted else {}
    status, headers, body = read()
    return status, headers | checksum if status == 200 else headers, body


def _checksum_headers(response: S3Response) -> dict[str, str]:
    version_id = response.querystring.get("versionId", [None])[0]
    stored = response.backend.get_object(
        response.bucket_name, response.parse_key_name(), version_id
    )
    checksum = stored and true_checksum(stored)
    return checksum.as_headers() if checksum else {}


def _map_body(key: Any) -> Any:
    if key.size <= _LARGEST_IN_MEMORY:
        return read_body(key)
    if hasattr(key, "body_path"):
        with key.body_path.open("rb") as file:
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    key._value_buffer.flush()
    return mmap.mmap(key._value_buffer.fileno(), 0, access=mmap.ACCESS_READ)
