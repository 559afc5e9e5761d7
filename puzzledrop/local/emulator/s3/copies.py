"""Copies an object, or a range of it as a part. The copy gets a checksum of its own."""

import re
from typing import Any
from urllib.parse import parse_qs, unquote, urlparse

from moto.s3.exceptions import MissingKey, MissingVersion
from moto.s3.responses import S3Response

from puzzledrop.local.emulator.s3.checksums import Checksum, known_algorithm
from puzzledrop.local.emulator.s3.conditions import check_source, check_target
from puzzledrop.local.emulator.s3.multipart import algorithm_of, upload_of
from puzzledrop.local.emulator.s3.refusals import check_tags_and_grants
from puzzledrop.local.emulator.s3.replies import Reply, bad_request, xml_reply

_motos_copy_object = S3Response.copy_object
_motos_upload_part_copy = S3Response.upload_part_copy


def copy_object(response: S3Response) -> Reply:
    source = _source_of(response)
    check_target(response)
    check_tags_and_grants(response)
    tagger = response.backend.tagger
    tags = tagger.get_tag_dict_for_resource(source.arn)  # the copy may replace its source
    algorithm = response.headers.get("x-amz-checksum-algorithm") or source.checksum_algorithm
    algorithm = algorithm and known_algorithm(algorithm)
    _, headers, _ = _motos_copy_object(response)
    headers.pop("Checksum", None)

    copy: Any = response.backend.get_object(response.bucket_name, response.parse_key_name())
    copy.multipart = None  # it is one piece, however its source came
    if response.headers.get("x-amz-tagging-directive") != "REPLACE":
        tagger.tag_resource(copy.arn, tagger.convert_dict_to_tags_input(tags))
    fields = _fields_of(copy)
    if algorithm:
        checksum = Checksum.of_body(algorithm, copy.value)
        checksum.store_with(copy)
        fields |= checksum.as_fields()
    return xml_reply("CopyObjectResult", fields, headers)


def upload_part_copy(response: S3Response) -> Reply:
    upload = upload_of(response)
    source = _source_of(response)
    _check_range(response.headers.get("x-amz-copy-source-range"), source.size)
    _, headers, _ = _motos_upload_part_copy(response)
    if source.version_id != "null":
        headers["x-amz-copy-source-version-id"] = source.version_id

    part = upload.parts[response._get_int_param("partNumber")]
    fields = _fields_of(part)
    if algorithm := algorithm_of(upload):
        fields |= Checksum.of_body(algorithm, part.value).as_bare_field()
    return xml_reply("CopyPartResult", fields, headers)


def _source_of(response: S3Response) -> Any:
    """Finds the version to copy, and checks the request's conditions on it."""
    named = urlparse(response.headers["x-amz-copy-source"])
    bucket, _, key = unquote(named.path).lstrip("/").partition("/")
    if not key:
        raise bad_request("InvalidArgument", "A copy's source must name a bucket and a key.")
    version_id = parse_qs(named.query).get("versionId", [None])[0]
    source = response.backend.get_object(bucket, key, version_id)
    if not source:
        raise MissingVersion() if version_id else MissingKey(key)
    check_source(response, source)
    return source


def _check_range(wanted: str | None, size: int) -> None:
    if wanted is None:
        return
    found = re.fullmatch(r"bytes=(\d+)-(\d+)", wanted)
    if not found or int(found[1]) > int(found[2]):
        raise bad_request("InvalidArgument", "A copy's range must read bytes=first-last.")
    if int(found[2]) >= size:
        raise bad_request("InvalidRange", f"The source has only {size} bytes.")


def _fields_of(stored: Any) -> dict[str, str]:
    return {"ETag": stored.etag, "LastModified": stored.last_modified_ISO8601}
