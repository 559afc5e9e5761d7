"""The fixture, as one test after another meets it."""

import io
import os
import subprocess
import sys
from contextlib import closing

import boto3
import pytest
import requests
from botocore.config import Config
from botocore.stub import Stubber
from moto import mock_aws

from puzzledrop import StackError
from puzzledrop.testing import SharedStack
from tests.support import users_project
from tests.support.puzzles.packages import MAZE, MAZE_MODULE, changed
from tests.support.samples import CYCLE, SUSHI
from tests.support.stack.driver import eventually

SUBPROCESS = """
import os, sys, boto3
assert os.environ["AWS_ENDPOINT_URL"] == sys.argv[1]  # before any request
boto3.client("s3").put_object(Bucket="puzzles", Key="a", Body=sys.stdin.read())
print(boto3.Session().get_credentials().access_key)
"""


@pytest.fixture
def next_test(_shared_puzzle_stack):
    """Each `with next_test()` is what one test with the fixture gets."""
    return _shared_puzzle_stack.for_one_test


@pytest.fixture
def dead_proxy():
    with users_project.dead_proxy() as url:
        yield url


@pytest.fixture
def early_client(dead_proxy, monkeypatch):
    """Makes a client as a module does at import, on a machine that has no keys.

    Its proxy is the only place that it can connect to, even if the fixture fails to redirect it.
    """
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    proxies = {"http": dead_proxy, "https": dead_proxy}
    config = Config(proxies=proxies, retries={"total_max_attempts": 1})
    return lambda service, region="eu-north-1": boto3.client(service, region, config=config)


def versions_in(bucket):
    listing = boto3.client("s3").list_object_versions(Bucket=bucket)
    return listing.get("Versions", []) + listing.get("DeleteMarkers", [])


def test_a_new_client_reaches_both_buckets(puzzle_stack):
    s3 = boto3.client("s3")
    assert s3.meta.endpoint_url == puzzle_stack.endpoint_url
    s3.put_object(Bucket=puzzle_stack.puzzle_bucket, Key="a", Body=SUSHI)
    assert puzzle_stack.wait("a", timeout=60).answer == "sushi"
    assert (
        b"sushi" in s3.get_object(Bucket=puzzle_stack.results_bucket, Key="a.json")["Body"].read()
    )


@pytest.mark.parametrize("region", ["us-east-1", "eu-north-1", "cn-north-1"])
def test_a_client_from_before_the_test_is_redirected(next_test, early_client, region):
    s3 = early_client("s3", region)
    with next_test() as stack:
        s3.put_object(Bucket="puzzles", Key="a.s3.b/å +?", Body=SUSHI)
        assert stack.wait("a.s3.b/å +?", timeout=60).answer == "sushi"
        with pytest.raises(s3.exceptions.NoSuchKey):
            s3.get_object(Bucket="puzzles", Key="absent")


def test_its_presigned_urls_lead_to_the_stack(next_test, early_client):
    s3 = early_client("s3")
    with next_test() as stack:
        url = s3.generate_presigned_url("put_object", {"Bucket": "puzzles", "Key": "a"})
        assert url.startswith(f"{stack.endpoint_url}/puzzles/a?")
        requests.put(url, SUSHI, timeout=60)
        assert stack.wait("a", timeout=60).answer == "sushi"
        assert s3.generate_presigned_post("puzzles", "b")["url"].startswith(stack.endpoint_url)


@pytest.mark.slow
def test_it_uploads_in_parts_to_a_bucket_with_dots_in_its_name(next_test, early_client):
    s3 = early_client("s3")
    data = bytes(9 << 20)
    with next_test():
        in_its_region = {"LocationConstraint": "eu-north-1"}
        s3.create_bucket(Bucket="my.s3.files", CreateBucketConfiguration=in_its_region)
        s3.upload_fileobj(io.BytesIO(data), "my.s3.files", "a")
        assert boto3.client("s3").get_object(Bucket="my.s3.files", Key="a")["Body"].read() == data


def test_its_queues_are_the_stacks(next_test, early_client):
    sqs = early_client("sqs")
    with next_test() as stack:
        assert sqs.get_queue_url(QueueName="uploads")["QueueUrl"].startswith(stack.endpoint_url)


def test_another_service_is_refused_unless_it_is_stubbed(next_test, early_client):
    sns = early_client("sns")
    with next_test():
        with pytest.raises(StackError, match=r"may not reach sns\.eu-north-1"):
            sns.list_topics()
        with Stubber(sns) as stubber:
            stubber.add_response("list_topics", {"Topics": []})
            assert sns.list_topics() == {"Topics": []}


def test_a_subprocess_reaches_the_stack_whatever_the_user_had_set(
    next_test, dead_proxy, monkeypatch
):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "the-users-own")
    monkeypatch.setenv("AWS_PROFILE", "production")
    monkeypatch.setenv("AWS_ENDPOINT_URL_S3", dead_proxy)
    for name in ("http_proxy", "https_proxy"):
        monkeypatch.setenv(name, dead_proxy)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    with next_test() as stack:
        command = [sys.executable, "-c", SUBPROCESS, stack.endpoint_url]
        assert subprocess.check_output(command, input=SUSHI).strip() == b"local"
        assert stack.wait("a", timeout=60).answer == "sushi"


def test_afterwards_the_users_settings_are_back(next_test, early_client, monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "the-users-own")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "secret")
    s3 = early_client("s3")
    with next_test() as stack:
        assert boto3.client("s3").list_buckets()["Buckets"]
    url = s3.generate_presigned_url("get_object", {"Bucket": "puzzles", "Key": "a"})
    assert not url.startswith(stack.endpoint_url)
    assert "the-users-own" in url
    assert "AWS_ENDPOINT_URL" not in os.environ
    assert os.environ["AWS_ACCESS_KEY_ID"] == "the-users-own"


def test_the_next_test_finds_nothing_of_the_last_ones(next_test):
    with next_test() as first:
        s3, sqs = boto3.client("s3"), boto3.client("sqs")
        s3.create_bucket(Bucket="mine")
        s3.put_object(Bucket="mine", Key="a")
        sqs.create_queue(QueueName="mine")
        s3.create_multipart_upload(Bucket="puzzles", Key="unfinished")
        first.solve(SUSHI)
        s3.delete_object(Bucket="puzzles", Key="gone")
        s3.put_bucket_versioning(Bucket="puzzles", VersioningConfiguration={"Status": "Suspended"})
        first.upload("not awaited", SUSHI)
    with next_test() as second:
        assert versions_in("puzzles") == []
        assert "Uploads" not in s3.list_multipart_uploads(Bucket="puzzles")
        assert {each["Name"] for each in s3.list_buckets()["Buckets"]} == {"puzzles", "results"}
        assert "QueueUrls" not in sqs.list_queues(QueueNamePrefix="mine")
        assert s3.get_bucket_versioning(Bucket="puzzles")["Status"] == "Enabled"
        second.upload("a", CYCLE)
        assert second.wait("a", timeout=60).answer == "cykel"
        assert [each["Key"] for each in versions_in("results")] == ["a.json"]


def test_a_later_mock_aws_catches_a_client_that_a_test_made(next_test):
    with next_test():
        kept = boto3.client("s3")
    with mock_aws():
        assert kept.list_buckets()["Buckets"] == []


def test_with_mock_aws_in_the_same_test_s3_is_the_stacks(next_test, early_client):
    s3, sns = early_client("s3"), early_client("sns")
    with next_test():
        pass
    with mock_aws(), next_test() as stack:
        s3.put_object(Bucket="puzzles", Key="a", Body=SUSHI)
        assert stack.wait("a", timeout=60).answer == "sushi"
        assert sns.list_topics()["Topics"] == []


@pytest.mark.slow
def test_after_a_test_that_closed_the_stack_a_kept_client_follows_to_a_new_one(next_test):
    with next_test() as first:
        kept = boto3.client("s3")
        first.close()
    with next_test() as second:
        kept.put_object(Bucket="puzzles", Key="a", Body=SUSHI)
        assert second.wait("a", timeout=60).answer == "sushi"


@pytest.mark.slow
def test_a_type_that_a_later_test_installs_is_known(next_test, request):
    with next_test():
        pass
    request.getfixturevalue("packages").install("maze", MAZE_MODULE)
    with next_test() as stack:
        assert stack.solve(MAZE).puzzle == "maze"


@pytest.mark.slow
def test_unfinished_work_leaves_no_result_in_the_next_test(packages, tmp_path):
    started, go_on = tmp_path / "started", tmp_path / "go on"
    waiting = f"""
import pathlib, time
def solve_when_told(text):
    pathlib.Path({str(started)!r}).touch()
    while not pathlib.Path({str(go_on)!r}).exists():
        time.sleep(0.01)
    return solve(text)
"""
    packages.install("maze", changed(MAZE_MODULE + waiting, "solve=solve_when_told"))
    with closing(SharedStack()) as shared:
        with shared.for_one_test() as first:
            first.upload("old", MAZE)
            eventually(started.exists)
        with shared.for_one_test() as second:
            go_on.touch()
            second.upload("new", MAZE)
            second.wait("new", timeout=60)
            assert [each["Key"] for each in versions_in("results")] == ["new.json"]
