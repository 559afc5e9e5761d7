"""Two short log lines for each upload, and a few counts for each batch. Never a file's content."""

import json
import traceback
from typing import Any

from aws_lambda_powertools import Logger
from aws_lambda_powertools.metrics import EphemeralMetrics, MetricUnit
from botocore.exceptions import BotoCoreError, ClientError

from handlers.events import Message
from handlers.outcome import Outcome, Status
from handlers.time_left import OutOfTime
from puzzledrop.store import Upload, clash_advice

_NOT_BUGS = (BotoCoreError, ClientError, OutOfTime, FileNotFoundError)


def _as_json(line: dict[str, Any]) -> str:
    # Powertools' own serializer passes non-ASCII control codes from a key on to a terminal.
    kept = {name: line[name] for name in line if name not in ("location", "service")}
    return json.dumps(kept, default=str)


logger = Logger(service="puzzledrop", json_serializer=_as_json)


def log_start(uploads: list[Upload], request_id: str | None) -> None:
    """After a crash or a timeout, these are the only lines that name the keys."""
    for upload in uploads:
        version_id = upload.version_hint or "null"
        logger.info("started", key=upload.key, version_id=version_id, request_id=request_id)


def log(outcome: Outcome, request_id: str | None) -> None:
    version_id = outcome.source.version_id if outcome.source else outcome.upload.version_hint
    trouble = _trouble(outcome)
    fields = {
        "key": outcome.upload.key,
        "version_id": version_id or "null",
        "request_id": request_id,
        "outcome": outcome.status,
        "puzzle": outcome.puzzle_type,
        "duration_ms": round(outcome.seconds * 1000, 1),
        "internal_errors": len(outcome.internal_errors) or None,
        "exception": trouble,
    }
    if trouble and outcome.status is not Status.NOT_FOUND_YET:
        logger.error("upload", extra=fields)
    else:
        logger.info("upload", extra=fields)


def log_end(messages: list[Message], outcomes: list[Outcome], request_id: str | None) -> None:
    unreadable = [message for message in messages if message.error]
    for message in unreadable:
        fields = {"message_id": message.id, "request_id": request_id, "exception": message.error}
        logger.error("message", outcome="failed", extra=fields)

    statuses = [outcome.status for outcome in outcomes]
    counts = {
        "Solved": sum(outcome.solved for outcome in outcomes),
        "Rejected": sum(outcome.rejected for outcome in outcomes),
        "Failed": statuses.count(Status.FAILED) + len(unreadable),
    }
    # A metric is billed only while it is reported, and these two are rare.
    if clashes := statuses.count(Status.CLASH):
        counts["Clashes"] = clashes
    if internal_errors := sum(len(outcome.internal_errors) for outcome in outcomes):
        counts["InternalErrors"] = internal_errors

    metrics = EphemeralMetrics(namespace="puzzledrop")
    for name, count in counts.items():
        metrics.add_metric(name, MetricUnit.Count, count)
    metrics.flush_metrics()


def warn_of_unlisted_clash(cause: str) -> None:
    logger.warning("`status` will not list this batch's clashes.", exception=cause)


def warn_of_late_retry(cause: str) -> None:
    logger.warning("The retry will wait for the whole visibility timeout.", exception=cause)


def _trouble(outcome: Outcome) -> str | None:
    if outcome.error:
        return _describe(outcome.error)
    if outcome.status is Status.CLASH:
        return clash_advice(outcome.upload.key)
    return outcome.internal_errors[0] if outcome.internal_errors else None


def _describe(error: Exception) -> str:
    """One line. For what may be our own bug, it says where that is."""
    text = f"{type(error).__name__}: {error}"
    frames = [] if isinstance(error, _NOT_BUGS) else traceback.extract_tb(error.__traceback__)
    places = [f"{frame.filename.rpartition('/')[2]}:{frame.lineno}" for frame in frames[-3:]]
    return f"{text} (at {' > '.join(places)})" if places else text
