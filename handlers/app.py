"""The Lambda's entry point: S3 events in, one result document for each upload out.

RESULTS_BUCKET       where results go
PUZZLE_PREFIX        the only keys that the stack serves; empty for all
AWS_ENDPOINT_URL_S3  a local S3 and SQS; empty on AWS
"""

import os
from collections.abc import Iterable
from typing import Any

from handlers import batch_job, clients, events, retries, scheduler, telemetry
from handlers.outcome import Outcome, Status
from handlers.time_left import Context, OutOfTime, TimeLeft
from puzzledrop.store import VERSION_REQUEST, ResultStore, remember_clashes
from solver.puzzles import registry


def handler(event: dict[str, Any], context: Context | None) -> dict[str, Any]:
    if event == VERSION_REQUEST:
        return _describe_solver()
    results = ResultStore(clients.s3(), os.environ["RESULTS_BUCKET"])
    is_job = batch_job.is_its_event(event)
    messages = batch_job.messages(event) if is_job else events.messages(event)
    # Answering the results bucket's own events would never end.
    uploads = events.uploads_in(messages, except_from=results.bucket)

    request_id = getattr(context, "aws_request_id", None)
    telemetry.log_start(uploads, request_id)
    outcomes = {}
    deliveries = retries.deliveries_of(uploads, messages)
    for outcome in scheduler.run(deliveries, results, TimeLeft.of(context)):
        telemetry.log(outcome, request_id)
        outcomes[outcome.upload] = outcome
    telemetry.log_end(messages, list(outcomes.values()), request_id)
    _remember_clashes(outcomes.values(), results)

    if is_job:
        return batch_job.reply(event, outcomes)
    errors = {upload: outcome.error for upload, outcome in outcomes.items() if outcome.error}
    if events.is_from_queue(event):
        failed = [item for item in messages if item.error or errors.keys() & item.uploads]
        crowded_out = {upload for upload in errors if isinstance(errors[upload], OutOfTime)}
        retries.retry_later(failed, crowded_out)
        return {"batchItemFailures": [{"itemIdentifier": item.id} for item in failed]}
    if errors:  # without a queue, only an exception brings a retry
        raise next(iter(errors.values()))
    return {"results": [outcomes[upload].reply() for upload in uploads]}


def _remember_clashes(outcomes: Iterable[Outcome], results: ResultStore) -> None:
    keys = [outcome.upload.key for outcome in outcomes if outcome.status is Status.CLASH]
    if not keys:
        return
    failure = remember_clashes(keys, results, os.environ.get("PUZZLE_PREFIX", ""))
    if failure:
        telemetry.warn_of_unlisted_clash(failure)


def _describe_solver() -> dict[str, Any]:
    reply: dict[str, Any] = {"solver_version": registry.version()}
    if registry.added():
        reply["added_types"] = registry.origins()
    if registry.failures():
        reply["left_out"] = [str(failure) for failure in registry.failures()]
    return reply
