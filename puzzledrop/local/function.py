"""The two ways to run a function: in this process, or in `sam local start-lambda`."""

import importlib
import json
import logging
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

from handlers import clients, telemetry
from puzzledrop.local import template
from puzzledrop.local.addresses import (
    LOCAL_LINK_BUCKET,
    dummy_environment,
    local_clients,
    local_session,
)

Invoke = Callable[[dict[str, Any]], Any]

UPLOAD_PATH = "upload"  # beside the page, so that a classroom needs no way to S3


@dataclass(frozen=True)
class LambdaContext:
    timeout_at: float

    def get_remaining_time_in_millis(self) -> int:
        return int((self.timeout_at - time.monotonic()) * 1000)


@contextmanager
def environment(functions: list[dict[str, Any]], endpoint_url: str) -> Iterator[None]:
    """The environment that the template gives these functions. Only their failures are logged."""
    variables = dummy_environment()
    for properties in functions:
        variables |= properties["Environment"]["Variables"]
    variables |= {
        "AWS_ENDPOINT_URL_S3": endpoint_url,
        "LINK_BUCKET": LOCAL_LINK_BUCKET,
        "UPLOAD_URL": UPLOAD_PATH,
        "no_proxy": "*",
        "POWERTOOLS_METRICS_DISABLED": "true",
    }
    log = telemetry.logger.registered_handler
    with (
        patch.dict(os.environ, variables, clear=True),
        patch("boto3.DEFAULT_SESSION", local_session()),
        patch.multiple(log, level=logging.ERROR, stream=sys.stderr),
    ):
        clients.s3(), clients.sqs(), clients.signing_s3()  # now, as threads must not make them
        yield


def in_process(properties: dict[str, Any]) -> Invoke:
    module, _, name = properties["Handler"].rpartition(".")

    def invoke(event: dict[str, Any]) -> Any:
        handler = getattr(importlib.import_module(module), name)
        return handler(event, LambdaContext(time.monotonic() + properties["Timeout"]))

    return invoke


def in_sam(properties: dict[str, Any], lambda_url: str) -> Invoke:
    # The first invocation may have an image to build.
    client = local_clients(lambda_url, read_timeout=2 * properties["Timeout"])("lambda")

    def invoke(event: dict[str, Any]) -> Any:
        response = client.invoke(FunctionName=template.FUNCTION, Payload=json.dumps(event))
        payload = response["Payload"].read().decode(errors="replace")
        # SAM does not always flag a crash or a timeout, so only a proper reply counts.
        if "FunctionError" in response or '"batchItemFailures"' not in payload:
            raise RuntimeError(payload or "it gave no reply")
        return json.loads(payload)

    return invoke
