"""The Lambda's entry point: S3 events in, one result document for each upload out.

RESULTS_BUCKET       where results go
AWS_ENDPOINT_URL_S3  a local S3; empty on AWS
"""

import os
from typing import Any

from handlers import batch, events, s3, telemetry
from handlers.deadline import Context, Deadline
from handlers.store import Store


def handler(event: dict[str, Any], context: Context | None) -> dict[str, Any]:
    store = Store(s3.client(), os.environ["RESULTS_BUCKET"])
    messages = events.messages(event)
    # Answering the results bucket's own events would never end.
    uploads = {
        upload
        for message in messages
        for upload in message.uploads
        if upload.bucket != store.results_bucket
    }

    outcomes = batch.run(uploads, store, Deadline.of(context))
    telemetry.record(messages, outcomes)

    failed = {upload: outcome.error for upload, outcome in outcomes.items() if outcome.error}
    if not events.is_from_queue(event):
        if failed:  # without a queue, only an exception brings a retry
            raise next(iter(failed.values()))
        return {"results": [outcome.summary() for outcome in outcomes.values()]}
    return {
        "batchItemFailures": [
            {"itemIdentifier": message.id}
            for message in messages
            if message.error or any(upload in failed for upload in message.uploads)
        ]
    }
