"""The handler under moto's `mock_aws`: one upload in, and one result out."""

import json

import boto3
from moto import mock_aws

from handlers.app import handler


@mock_aws
def test_an_upload_gets_its_result(monkeypatch):
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
    monkeypatch.setenv("RESULTS_BUCKET", "results")
    s3 = boto3.client("s3")
    s3.create_bucket(Bucket="puzzles")
    s3.create_bucket(Bucket="results")
    s3.put_object(Bucket="puzzles", Key="map.txt", Body="2\n3\n>>v\nB<A\n")
    record = {
        "eventSource": "aws:s3",
        "eventName": "ObjectCreated:Put",
        "s3": {"bucket": {"name": "puzzles"}, "object": {"key": "map.txt"}},
    }

    handler({"Records": [record]}, None)

    result = json.load(s3.get_object(Bucket="results", Key="map.txt.json")["Body"])
    assert result["answer"] == "sushi"
