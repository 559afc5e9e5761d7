"""A data folder keeps its buckets and their versioning, and mends what release 0.4.0 stored."""

import json
import sqlite3
from unittest.mock import patch

import pytest
import requests
from botocore.exceptions import FlexibleChecksumError

from puzzledrop.local.storage import sqlite_file
from tests.local.storage.data_folders import sql, stack_in
from tests.support.samples import CYCLE, SUSHI
from tests.support.stack.s3_calls import set_versioning, upload_parts, version_ids

MINE = {"Bucket": "mine", "Key": "a"}
A = {"Bucket": "puzzles", "Key": "a"}


def bucket_names(s3):
    return {bucket["Name"] for bucket in s3.list_buckets()["Buckets"]}


def test_an_empty_bucket_stays_and_a_deleted_one_stays_away(tmp_path):
    with stack_in(tmp_path) as first:
        first.s3.create_bucket(Bucket="mine")
        first.s3.create_bucket(Bucket="gone")
        first.s3.delete_bucket(Bucket="gone")
    with stack_in(tmp_path) as second:
        assert bucket_names(second.s3) & {"mine", "gone"} == {"mine"}


@pytest.mark.parametrize("is_released_folder", [False, True])
def test_a_buckets_versions_outlast_a_restart_and_later_writes(tmp_path, is_released_folder):
    with stack_in(tmp_path) as first:
        first.s3.create_bucket(Bucket="mine")
        first.s3.put_object(**MINE)
        set_versioning(first.s3, "mine", "Enabled")
        older = first.s3.put_object(**MINE)["VersionId"]
    if is_released_folder:
        sql(tmp_path, "DROP TABLE buckets")
    with stack_in(tmp_path) as second:
        newer = second.s3.put_object(**MINE)["VersionId"]
        second.s3.delete_object(**MINE)
        assert version_ids(second.s3, "mine") == [newer, older, "null"]


def test_while_versioning_is_suspended_only_the_null_version_is_replaced(tmp_path):
    with stack_in(tmp_path) as first:
        kept = first.upload("a", SUSHI)
        set_versioning(first.s3, "puzzles", "Suspended")
        first.s3.put_object(**A, Body=b"replaced")
    with stack_in(tmp_path) as second:
        assert second.s3.get_bucket_versioning(Bucket="puzzles")["Status"] == "Suspended"
        second.s3.put_object(**A, Body=CYCLE)
        assert version_ids(second.s3, "puzzles") == ["null", kept]
        second.drain()
        assert second.result("a")["answer"] == "cykel"

        assert second.s3.delete_object(**A)["VersionId"] == "null"
        assert version_ids(second.s3, "puzzles") == [kept]
        assert second.s3.head_object(**A, VersionId=kept)["ContentLength"] == len(SUSHI)
        second.s3.delete_object(**A, VersionId="null")
        assert second.s3.get_object(**A)["Body"].read() == SUSHI


def test_a_change_of_buckets_that_the_disk_refuses_is_taken_back(tmp_path):
    suspension = "<Status>Suspended</Status>"
    with stack_in(tmp_path) as running:
        with patch.object(sqlite_file, "keep_buckets", side_effect=sqlite3.OperationalError):
            for path, body in (("mine", ""), ("puzzles?versioning", suspension)):
                assert requests.put(f"{running.url}/{path}", body, timeout=30).status_code == 507
        assert "mine" not in bucket_names(running.s3)
        assert running.s3.get_bucket_versioning(Bucket="puzzles")["Status"] == "Enabled"


def store_unverified(folder, **changes):
    """Gives the one upload's record the form that release 0.4.0 wrote."""
    ((stored,),) = sql(folder, "SELECT properties FROM versions")
    properties = json.loads(stored) | changes
    del properties["checksum_verified"]
    sql(folder, "UPDATE versions SET properties = ?", json.dumps(properties))


@pytest.mark.parametrize("is_multipart", [False, True])
def test_a_false_checksum_of_the_last_release_keeps_no_upload_from_its_answer(
    tmp_path, is_multipart
):
    with stack_in(tmp_path) as first:
        if is_multipart:
            kind = {"ChecksumAlgorithm": "CRC32C", "ChecksumType": "FULL_OBJECT"}
            first.s3.complete_multipart_upload(**upload_parts(first.s3, A, SUSHI, **kind))
        else:
            first.upload("a", SUSHI)
    store_unverified(tmp_path, checksum="AAAAAA==")
    with stack_in(tmp_path) as second:
        second.notify("a")
        second.drain()
        assert second.result("a")["answer"] == "sushi"


def test_a_body_that_was_damaged_on_disk_still_fails_its_checksum(tmp_path):
    with stack_in(tmp_path) as first:
        first.upload("a", SUSHI)
    store_unverified(tmp_path)
    (body,) = (tmp_path / "puzzledrop-bodies").iterdir()
    body.write_bytes(SUSHI[::-1])
    with stack_in(tmp_path) as second, pytest.raises(FlexibleChecksumError):
        second.s3.get_object(**A, ChecksumMode="ENABLED")["Body"].read()
