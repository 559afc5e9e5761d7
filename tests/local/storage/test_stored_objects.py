"""What a data folder keeps, what it gives back, and what it costs."""

import gc
import itertools
import os
import socket
import threading
import tracemalloc
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import pytest
import requests
from botocore.exceptions import ClientError

from puzzledrop.local import local_resources
from puzzledrop.local.emulator import apply_lifecycle_rules
from tests.local.storage.data_folders import all_bytes, delete_for_good, sql, stack_in
from tests.support.samples import CYCLE, SNAKE, SUSHI

A = {"Bucket": "puzzles", "Key": "a"}
PARTS = {"Bucket": "puzzles", "Key": "parts"}


def described(s3, place):
    replies = [
        s3.head_object(**place, ChecksumMode="ENABLED"),
        s3.get_object_tagging(**place),
        s3.get_object_acl(**place),
    ]
    return [reply | {"ResponseMetadata": None} for reply in replies]


def open_upload(s3):
    place = PARTS | {"UploadId": s3.create_multipart_upload(**PARTS, ACL="private")["UploadId"]}
    etag = s3.upload_part(**place, PartNumber=1, Body=SNAKE)["ETag"]
    return place, {"Parts": [{"ETag": etag, "PartNumber": 1}]}


def test_what_a_client_stored_with_an_object_comes_back(tmp_path):
    cold = {"Bucket": "puzzles", "Key": "cold"}
    with stack_in(tmp_path) as first:
        first.s3.put_object(
            **A,
            Body=SUSHI,
            ChecksumAlgorithm="SHA256",
            StorageClass="STANDARD_IA",
            Metadata={"class_id": "7b", "class-id": "other"},
            CacheControl="no-store",
            ServerSideEncryption="aws:kms",
            SSEKMSKeyId="mine",
            WebsiteRedirectLocation="/b",
            Tagging="old=1",
        )
        first.s3.put_object_tagging(**A, Tagging={"TagSet": [{"Key": "week", "Value": "1"}]})
        first.s3.put_object_acl(**A, ACL="public-read")
        first.s3.put_object(**cold, Body=b"", StorageClass="GLACIER")
        first.restore("cold")
        finished, parts = open_upload(first.s3)
        first.s3.complete_multipart_upload(**finished, MultipartUpload=parts)
        unfinished, _ = open_upload(first.s3)
        before = [described(first.s3, place) for place in (A, cold, PARTS)]

    with stack_in(tmp_path) as second:
        assert [described(second.s3, place) for place in (A, cold, PARTS)] == before
        head, tags, _ = described(second.s3, A)
        assert head["Metadata"] == {"class_id": "7b", "class-id": "other"}
        assert head["StorageClass"] == "STANDARD_IA"
        assert head["ChecksumSHA256"]
        assert tags["TagSet"] == [{"Key": "week", "Value": "1"}]
        assert second.s3.get_object(**cold)["Body"].read() == b""
        assert second.s3.get_object(**PARTS, PartNumber=1)["Body"].read() == SNAKE

        with pytest.raises(ClientError, match="NoSuchUpload"):
            second.s3.upload_part(**unfinished, PartNumber=2, Body=SNAKE)
        with pytest.raises(ClientError, match="NoSuchUpload"):
            second.s3.complete_multipart_upload(**unfinished, MultipartUpload=parts)


def test_deleting_gives_the_space_back_and_leaves_no_trace(tmp_path):
    with stack_in(tmp_path) as running:
        empty = len(all_bytes(tmp_path))
        for bucket in ("puzzles", "results"):
            running.s3.put_object(
                Bucket=bucket, Key="Ingrid", Body=b"Ingrid" * 50_000, Metadata={"by": "Ingrid"}
            )
        running.s3.put_object(Bucket="results", Key="Ingrid", Body=b"Ingrid again")
        running.s3.delete_object(Bucket="results", Key="Ingrid")
        running.s3.delete_object(Bucket="puzzles", Key="Ingrid")
        assert b"Ingrid" in all_bytes(tmp_path)
        delete_for_good(running.s3, "Ingrid")
    assert b"Ingrid" not in all_bytes(tmp_path)
    assert len(all_bytes(tmp_path)) <= empty


def test_versions_expire_30_days_after_they_were_replaced(tmp_path):
    ages = {}
    with stack_in(tmp_path) as first:
        expired = first.upload("a", b"expired body")
        kept = [first.upload("a", SUSHI), first.upload("a", CYCLE), first.upload("old", SUSHI)]
        ages |= zip([expired, *kept], (400, 32, 29, 400), strict=True)
        ages[first.upload("gone", b"expired body")] = 400
        ages[first.s3.delete_object(Bucket="puzzles", Key="gone")["VersionId"]] = 32
    for version_id, days in ages.items():
        then = datetime.now(UTC).replace(tzinfo=None) - timedelta(days)
        update = "UPDATE versions SET modified = ? WHERE version_id = ?"
        sql(tmp_path, update, then.isoformat(), version_id)

    with stack_in(tmp_path) as second:
        listing = second.s3.list_object_versions(Bucket="puzzles")
        assert {version["VersionId"] for version in listing["Versions"]} == set(kept)
        assert "DeleteMarkers" not in listing
    assert b"expired body" not in all_bytes(tmp_path)


def test_an_open_multipart_upload_expires_after_a_week(paused):
    open_upload(paused.s3)
    resources = local_resources()
    for days, is_there in ((6, True), (8, False)):
        then = datetime.now(UTC).replace(tzinfo=None) + timedelta(days)
        apply_lifecycle_rules(resources, then, not_before=datetime.min)
        assert ("Uploads" in paused.s3.list_multipart_uploads(Bucket="puzzles")) == is_there


def test_a_body_of_a_gigabyte_is_refused_by_its_size(paused):
    with socket.create_connection(("127.0.0.1", urlsplit(paused.url).port), timeout=10) as link:
        head = f"PUT /puzzles/a HTTP/1.1\r\nHost: localhost\r\nContent-Length: {10**9}\r\n\r\n"
        link.sendall(head.encode())
        assert link.recv(12) == b"HTTP/1.1 413"


@pytest.mark.slow
def test_bodies_are_not_in_memory_after_an_upload_or_a_start(tmp_path):
    def held():
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    body = os.urandom(2 << 20)
    large = os.urandom(20 << 20)
    with stack_in(tmp_path) as first:
        first.upload("large", large)
        tracemalloc.start()
        for number in range(20):
            first.upload(str(number), body)
        assert held() < 15 << 20
    try:
        with stack_in(tmp_path) as second:
            assert held() < 15 << 20
            tracemalloc.reset_peak()
            piece = second.s3.get_object(Bucket="puzzles", Key="large", Range="bytes=5-9")
            assert piece["Body"].read() == large[5:10]
            assert tracemalloc.get_traced_memory()[1] - held() < 10 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.slow
def test_an_overwrite_does_not_slow_with_the_number_of_versions(tmp_path):
    """It counts the calls that the server's threads make, so a busy machine changes nothing."""
    calls = itertools.count()

    def calls_to(method, path):
        before = next(calls)
        requests.request(method, f"{second.url}/puzzles/{path}", timeout=60).raise_for_status()
        return next(calls) - before

    with stack_in(tmp_path) as first:
        first.upload("many", b"")
    copy = """
        WITH RECURSIVE copies (n) AS (SELECT 1 UNION SELECT n + 1 FROM copies WHERE n < 20000)
        INSERT INTO versions
        SELECT NULL, bucket, key, 'v' || n, modified, etag, headers, size, properties
        FROM versions, copies
    """
    sql(tmp_path, copy)
    threading.setprofile(lambda *_: next(calls))
    try:
        with stack_in(tmp_path) as second:
            many = min(calls_to("PUT", "many") for _ in range(3))
            few = min(calls_to("PUT", "few") for _ in range(3))
            deleting = calls_to("DELETE", "many?versionId=v1")
    finally:
        threading.setprofile(None)
    assert few > 100
    assert many < 2 * few
    assert deleting < 50 * 20_000
