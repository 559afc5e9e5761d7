"""Begins and completes multipart uploads. A completion that is refused leaves the upload open."""

from collections.abc import Callable
from typing import Any
from xml.etree import ElementTree

from moto.s3.exceptions import InvalidPart, InvalidPartOrder, MalformedXML, NoSuchUpload
from moto.s3.responses import S3Response

from puzzledrop.local.emulator.s3.checksums import (
    COMPOSITE,
    FULL_OBJECT,
    Checksum,
    claimed_checksums,
    known_algorithm,
    parts_of,
    true_checksum,
)
from puzzledrop.local.emulator.s3.conditions import check_target
from puzzledrop.local.emulator.s3.replies import Reply, bad_request, xml_reply

_ALGORITHM = "x-amz-checksum-algorithm"
_KIND = "x-amz-checksum-type"


def upload_of(response: S3Response) -> Any:
    upload_id = response._get_param("uploadId")
    upload = response.backend.get_bucket(response.bucket_name).multiparts.get(upload_id)
    if not upload or upload.key_name != response.parse_key_name():
        raise NoSuchUpload(upload_id)
    return upload


def algorithm_of(upload: Any) -> str:
    return str(upload.metadata.get(_ALGORITHM, "")).upper()


def begin_upload(response: S3Response, motos_reply: Callable[[], Reply]) -> Reply:
    if _ALGORITHM not in response.headers:
        return motos_reply()
    algorithm = known_algorithm(response.headers[_ALGORITHM])
    kind = _kind_of(algorithm, response.headers.get(_KIND))
    status, headers, body = motos_reply()
    return status, headers | {_ALGORITHM: algorithm, _KIND: kind}, body


def complete_upload(response: S3Response, motos_reply: Callable[[], Reply]) -> Reply:
    key = response.parse_key_name()
    current = response.backend.get_object(response.bucket_name, key)
    is_retry = (
        current and current.multipart and current.multipart.id == response._get_param("uploadId")
    )
    checksum = None
    if not is_retry:
        upload = upload_of(response)
        parts = _listed_parts(response, upload)
        checksum = _verified_checksum(response, upload, parts)
        check_target(response)
        upload.completed_part_sizes = [part.size for part in parts]  # moto 5.2.0 keeps none
    _, headers, _ = motos_reply()

    stored: Any = response.backend.get_object(response.bucket_name, key)
    if checksum:
        checksum.store_with(stored)
    if stored.version_id == "null":
        headers.pop("x-amz-version-id", None)
    fields = {
        "Location": response.uri.partition("?")[0],
        "Bucket": response.bucket_name,
        "Key": key,
        "ETag": stored.etag,
    }
    if checksum := true_checksum(stored):
        fields |= checksum.as_fields()
    return xml_reply("CompleteMultipartUploadResult", fields, headers)


def described_parts(response: S3Response, stored: Any) -> dict[str, Any]:
    """Gives a page of a completed upload's parts, for `GetObjectAttributes`."""
    parts = parts_of(stored)
    after = int(response.headers.get("x-amz-part-number-marker", 0))
    most = int(response.headers.get("x-amz-max-parts", 1000))
    if min(after, most) < 0:
        raise bad_request("InvalidArgument", "A count of parts cannot be negative.")
    page = []
    for number, body in enumerate(parts[after : after + most], start=after + 1):
        fields: dict[str, Any] = {"PartNumber": number, "Size": len(body)}
        if stored.checksum_type == COMPOSITE:
            fields |= Checksum.of_body(stored.checksum_algorithm, body).as_bare_field()
        page.append(fields)
    return {
        "PartsCount": len(parts),
        "PartNumberMarker": after,
        "NextPartNumberMarker": after + len(page),
        "MaxParts": most,
        "IsTruncated": after + most < len(parts),
        "Part": page,
    }


def _kind_of(algorithm: str, wanted: str | None) -> str:
    """Only CRCs can be joined into that of the whole object."""
    kinds = [] if algorithm == "CRC64NVME" else [COMPOSITE]
    if algorithm.startswith("CRC"):
        kinds.append(FULL_OBJECT)
    if wanted and wanted not in kinds:
        raise bad_request("InvalidRequest", f"{algorithm} has no checksum of the type {wanted}.")
    return wanted or kinds[0]


def _listed_parts(response: S3Response, upload: Any) -> list[Any]:
    listed = list(map(_fields_in, ElementTree.fromstring(response.body).iterfind("{*}Part")))
    if not listed:
        raise MalformedXML
    numbers = [int(each["PartNumber"]) for each in listed]
    if numbers != sorted(set(numbers)):
        raise InvalidPartOrder
    parts = [upload.parts.get(number) for number in numbers]
    if not all(map(_is_as_listed, parts, listed)):
        raise InvalidPart
    return parts


def _fields_in(element: ElementTree.Element) -> dict[str, str]:
    return {child.tag.rpartition("}")[2]: child.text or "" for child in element}


def _is_as_listed(part: Any, listed: dict[str, str]) -> bool:
    return part is not None and all(
        Checksum.of_body(name.removeprefix("Checksum"), part.value).value == value
        for name, value in listed.items()
        if name.startswith("Checksum") and value
    )


def _verified_checksum(response: S3Response, upload: Any, parts: list[Any]) -> Checksum | None:
    size = sum(part.size for part in parts)
    if int(response.headers.get("x-amz-mp-object-size", size)) != size:
        raise bad_request("InvalidRequest", f"The parts have {size} bytes in all.")

    claimed = claimed_checksums(response)
    if algorithm := algorithm_of(upload):
        kind = _kind_of(algorithm, upload.metadata.get(_KIND))
    elif claimed:
        algorithm = next(iter(claimed))
        kind = COMPOSITE if "-" in claimed[algorithm] else FULL_OBJECT
    else:
        return None
    if claimed.keys() - {algorithm} or response.headers.get(_KIND, kind) != kind:
        raise bad_request("InvalidRequest", f"This upload's checksum is a {kind} {algorithm}.")

    bodies = (part.value for part in parts)
    if kind == COMPOSITE:
        checksum = Checksum.of_parts(algorithm, bodies)
    else:
        checksum = Checksum.of_body(algorithm, b"".join(bodies))
    if claimed:
        checksum.verify(claimed[algorithm])
    return checksum
