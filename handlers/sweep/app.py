"""The sweep's entry point, which a schedule invokes.

S3's events can be lost, so the sweep lists the buckets now and then. It only queues what it finds,
and so the solver's write protocol stays the one way to a result.

PUZZLE_BUCKET, RESULTS_BUCKET, PUZZLE_PREFIX  as in the stack
QUEUE_URL                                     where uploads are queued
AWS_ENDPOINT_URL_S3                           a local S3 and SQS; empty on AWS
"""

import os
import time
from dataclasses import asdict, replace
from typing import Any

from handlers import clients
from handlers.sweep.rounds import Pipeline, run_round
from handlers.telemetry import logger
from handlers.time_left import Context, TimeLeft
from puzzledrop.store import ResultStore, read_sweep_record


def handler(event: object, context: Context | None) -> dict[str, Any]:
    pipeline = Pipeline(
        results=ResultStore(clients.patient("s3"), os.environ["RESULTS_BUCKET"]),
        puzzle_bucket=os.environ["PUZZLE_BUCKET"],
        prefix=os.environ.get("PUZZLE_PREFIX", ""),
        sqs=clients.patient("sqs"),
        queue_url=os.environ["QUEUE_URL"],
    )
    record = read_sweep_record(pipeline.results, pipeline.prefix)
    state = run_round(pipeline, record.content, time.time(), TimeLeft.of(context))
    state = replace(state, follows_damage=record.is_damaged)
    if not record.replace_with(state):
        logger.warning("Another round ran at the same time, and its progress is the one kept.")

    findings = asdict(state.last_round) if state.last_round else {}
    logger.info("sweep", extra=findings)
    if state.trouble:  # the error is for the alarm, and the round's progress is kept
        raise RuntimeError(state.trouble)
    return findings
