"""Events as AWS shapes them, which is not quite as moto does."""

import json
from datetime import UTC, datetime
from urllib.parse import quote_plus

TEST_EVENT = {
    "Service": "Amazon S3",
    "Event": "s3:TestEvent",
    "Time": "2026-01-01T00:00:00.000Z",
    "Bucket": "puzzles",
    "RequestId": "0123456789ABCDEF",
    "HostId": "aG9zdA==",
}


def s3(key, name="ObjectCreated:Put", bucket="puzzles", size=1024, is_new=False):
    """Its size and ETag are made up, as in `sam local generate-event`."""
    subject = {"key": quote_plus(key, safe="/"), "sequencer": "0A1B2C3D4E5F678901"}
    if name.startswith("ObjectCreated"):
        subject |= {"size": size, "eTag": "0" * 32, "versionId": None}
    record = {
        "eventVersion": "2.6",
        "eventSource": "aws:s3",
        "awsRegion": "us-east-1",
        "eventTime": datetime.now(UTC).isoformat() if is_new else "2026-01-01T00:00:00.000Z",
        "eventName": name,
        "s3": {
            "s3SchemaVersion": "1.0",
            "bucket": {"name": bucket, "arn": f"arn:aws:s3:::{bucket}"},
            "object": subject,
        },
    }
    return {"Records": [record]}


def eventbridge(key, detail_type="Object Created"):
    return {
        "version": "0",
        "detail-type": detail_type,
        "source": "aws.s3",
        "resources": ["arn:aws:s3:::puzzles"],
        "detail": {
            "version": "0",
            "bucket": {"name": "puzzles"},
            "object": {"key": key, "size": 5, "etag": "0" * 32, "sequencer": "617f08299329d189"},
            "reason": "PutObject",
        },
    }


def sqs(*bodies, deliveries=1):
    """Each message's id is its index."""
    records = [
        {
            "messageId": str(index),
            "receiptHandle": f"handle-{index}",
            "body": body if isinstance(body, str) else json.dumps(body),
            "attributes": {"ApproximateReceiveCount": str(deliveries)},
            "eventSource": "aws:sqs",
            "eventSourceARN": "arn:aws:sqs:us-east-1:123456789012:uploads",
        }
        for index, body in enumerate(bodies)
    ]
    return {"Records": records}


def sns(event):
    """As a topic sends it to a queue, without raw delivery."""
    topic = "arn:aws:sns:us-east-1:123456789012:uploads"
    return {"Type": "Notification", "TopicArn": topic, "Message": json.dumps(event)}


def from_topic(event):
    """As a topic invokes a function."""
    return {"Records": [{"EventSource": "aws:sns", "EventVersion": "1.0", "Sns": sns(event)}]}
