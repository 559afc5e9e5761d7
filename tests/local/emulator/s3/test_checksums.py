"""boto3 verifies a checksum as it downloads, so each download here is a check."""

import base64
import hashlib
import io
import os
import zipfile
import zlib

import pytest
import requests

from tests.support.samples import SUSHI
from tests.support.stack.s3_calls import refused, upload_parts, version_ids

A = {"Bucket": "puzzles", "Key": "a"}
B = {"Bucket": "puzzles", "Key": "b"}
DIGITS = b"123456789"
OF_DIGITS = {  # the CRCs are the check values of their specifications
    "CRC32": bytes.fromhex("cbf43926"),
    "CRC32C": bytes.fromhex("e3069283"),
    "CRC64NVME": bytes.fromhex("ae8b14860a799888"),
    "SHA1": hashlib.sha1(DIGITS).digest(),
    "SHA256": hashlib.sha256(DIGITS).digest(),
}


def in_base_64(digest):
    return base64.b64encode(digest).decode()


def downloaded(s3, place):
    return s3.get_object(**place, ChecksumMode="ENABLED")["Body"].read()


@pytest.mark.parametrize("algorithm", OF_DIGITS)
def test_a_body_is_stored_only_with_its_true_checksum(s3, algorithm):
    field = f"Checksum{algorithm}"
    checksum = {field: in_base_64(OF_DIGITS[algorithm])}
    with refused("BadDigest"):
        s3.put_object(**A, Body=b"other", **checksum)
    assert version_ids(s3, "puzzles") == []

    s3.put_object(**A, Body=DIGITS, **checksum)
    s3.put_object(**B, Body=DIGITS)
    s3.copy_object(**B, CopySource=B, ChecksumAlgorithm=algorithm, MetadataDirective="REPLACE")
    for place in (A, B):
        head = s3.head_object(**place, ChecksumMode="ENABLED")
        assert head[field] == checksum[field]
        assert head["ChecksumType"] == "FULL_OBJECT"


def test_a_body_or_a_part_that_fails_its_md5_is_neither_stored_nor_announced(paused, s3):
    md5 = in_base_64(hashlib.md5(DIGITS).digest())
    upload = A | {"UploadId": s3.create_multipart_upload(**A)["UploadId"]}
    with refused("BadDigest"):
        s3.put_object(**A, Body=SUSHI, ContentMD5=md5)
    with refused("InvalidDigest"):
        s3.put_object(**A, Body=SUSHI, ContentMD5="AAAA")
    with refused("BadDigest"):
        s3.upload_part(**upload, PartNumber=1, Body=SUSHI, ContentMD5=md5)
    assert "Parts" not in s3.list_parts(**upload)
    assert version_ids(s3, "puzzles") == []
    assert not paused.waiting()


@pytest.mark.parametrize(("body", "status"), [(DIGITS, 200), (b"987654321", 400)])
def test_a_checksum_behind_the_body_is_verified(paused, body, status):
    headers = {
        "x-amz-content-sha256": "STREAMING-UNSIGNED-PAYLOAD-TRAILER",
        "x-amz-trailer": "x-amz-checksum-crc32",
        "x-amz-decoded-content-length": "9",
    }
    chunks = b"9\r\n" + body + b"\r\n0\r\nx-amz-checksum-crc32:y/Q5Jg==\r\n\r\n"
    reply = requests.put(f"{paused.url}/puzzles/a", chunks, headers=headers, timeout=30)
    assert reply.status_code == status


def test_a_large_zip_that_is_renamed_is_answered(paused, s3):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packing:
        packing.writestr("map.in", SUSHI)
        packing.writestr("photo.jpg", os.urandom(9 << 20))
    s3.upload_fileobj(io.BytesIO(archive.getvalue()), "results", "first")
    s3.copy_object(Bucket="puzzles", Key="second.zip", CopySource="results/first")
    paused.drain()
    assert "sushi" in str(paused.result("second.zip"))
    assert downloaded(s3, {"Bucket": "puzzles", "Key": "second.zip"}) == archive.getvalue()


@pytest.mark.parametrize(
    ("options", "kind", "expected"),
    [
        (
            {"ChecksumAlgorithm": "CRC32"},
            "COMPOSITE",
            in_base_64(zlib.crc32(OF_DIGITS["CRC32"]).to_bytes(4)) + "-1",
        ),
        (
            {"ChecksumAlgorithm": "CRC32C", "ChecksumType": "FULL_OBJECT"},
            "FULL_OBJECT",
            in_base_64(OF_DIGITS["CRC32C"]),
        ),
        ({"ChecksumAlgorithm": "CRC64NVME"}, "FULL_OBJECT", in_base_64(OF_DIGITS["CRC64NVME"])),
    ],
)
def test_a_multipart_upload_has_its_checksum_and_type(s3, options, kind, expected):
    field = f"Checksum{options['ChecksumAlgorithm']}"
    completion = upload_parts(s3, A, DIGITS, **options)
    with refused("BadDigest"):
        s3.complete_multipart_upload(**completion, **{field: "AAAAAA=="})
    for reply in (
        s3.complete_multipart_upload(**completion, **{field: expected}),
        s3.complete_multipart_upload(**completion),  # a retry
        s3.head_object(**A, ChecksumMode="ENABLED"),
    ):
        assert reply[field] == expected
        assert reply["ChecksumType"] == kind
    attributes = s3.get_object_attributes(**A, ObjectAttributes=["Checksum", "ObjectParts"])
    assert [part["Size"] for part in attributes["ObjectParts"]["Parts"]] == [len(DIGITS)]
    assert attributes["Checksum"]["ChecksumType"] == kind
    assert downloaded(s3, A) == DIGITS


def test_a_part_that_is_listed_with_a_false_checksum_is_refused(s3):
    completion = upload_parts(s3, A, DIGITS, ChecksumAlgorithm="CRC32")
    completion["MultipartUpload"]["Parts"][0]["ChecksumCRC32"] = "AAAAAA=="
    with refused("InvalidPart"):
        s3.complete_multipart_upload(**completion)
