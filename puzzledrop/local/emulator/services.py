"""Starts moto's S3 and SQS, with our patches."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Literal
from unittest.mock import patch
from wsgiref.types import WSGIApplication

from moto.core.common_models import BaseModel
from moto.moto_server import werkzeug_app
from moto.s3 import notifications
from moto.sqs.models import Queue, SQSBackend

from puzzledrop.local.emulator.backends import MOTO_LOCK, sqs_backend
from puzzledrop.local.emulator.direct_bucket import forget_all_objects
from puzzledrop.local.emulator.direct_queue import count_waiting, is_retained, queue_notification
from puzzledrop.local.emulator.s3 import patched_s3, refuse_bad_requests


@contextmanager
def moto_services() -> Iterator[dict[str, WSGIApplication]]:
    """Yields the applications of S3 and SQS. Afterwards, all that was stored is forgotten."""
    with (
        patched_s3(),
        # moto would list each object and message that it ever made, and so free none.
        patch.object(BaseModel, "__new__", lambda kind, *_, **__: object.__new__(kind)),
        patch.object(notifications, "_send_sqs_message", queue_notification),
        patch.object(SQSBackend, "is_message_valid_based_on_retention_period", is_retained),
        patch.object(Queue, "approximate_number_of_messages", property(count_waiting)),
    ):
        try:
            yield {"s3": _application("s3"), "sqs": _application("sqs")}
        finally:
            with MOTO_LOCK:  # a request may still be under way
                forget_all_objects()
            sqs_backend().reset()


@cache
def _application(service: Literal["s3", "sqs"]) -> WSGIApplication:
    """It holds no data, so one serves each stack that this process starts."""
    with patch.object(werkzeug_app, "DISABLE_GLOBAL_CORS", True):  # browsers never get this far
        application = werkzeug_app.create_backend_app(service)
    application.debug = False  # in debug mode, Flask defines a new class for each request
    refuse_bad_requests(application)
    return application
