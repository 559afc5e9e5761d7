"""One log line for each upload, and three counts for each batch. Never a file's content."""

import json

from aws_lambda_powertools import Logger
from aws_lambda_powertools.metrics import EphemeralMetrics, MetricUnit

from handlers.events import Message, Upload
from handlers.job import Outcome

# Powertools' own serializer passes non-ASCII control codes from a key on to a terminal.
logger = Logger(service="puzzledrop", json_serializer=lambda line: json.dumps(line, default=str))


def record(messages: list[Message], outcomes: dict[Upload, Outcome]) -> None:
    unreadable = [message for message in messages if message.error]
    for message in unreadable:
        logger.error("message", message_id=message.id, outcome="failed", error=message.error)
    for outcome in outcomes.values():
        _log(outcome)

    counts = {
        "Solved": sum(outcome.solved for outcome in outcomes.values()),
        "Rejected": sum(outcome.rejected for outcome in outcomes.values()),
        "Failed": sum(outcome.error is not None for outcome in outcomes.values()) + len(unreadable),
    }
    metrics = EphemeralMetrics(namespace="puzzledrop")
    for name, count in counts.items():
        metrics.add_metric(name, MetricUnit.Count, count)
    metrics.flush_metrics()


def _log(outcome: Outcome) -> None:
    fields = {
        "key": outcome.key,
        "outcome": outcome.name,
        "puzzle": outcome.puzzle,
        "duration_ms": round(outcome.seconds * 1000, 1),
    }
    if outcome.error:
        logger.error("upload", extra=fields, exc_info=outcome.error)
    else:
        logger.info("upload", extra=fields)
