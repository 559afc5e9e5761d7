"""The function's AWS clients."""

import os
import threading
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, cast

import boto3
import botocore.session
from botocore.config import Config

from puzzledrop.store import parse_times_quickly

if TYPE_CHECKING:
    from types_boto3_s3 import S3Client
    from types_boto3_sqs import SQSClient


def s3() -> "S3Client":
    return _s3(local_endpoint())


def sqs() -> "SQSClient":
    return _sqs(_sqs_endpoint())


def patient(service: str) -> Any:
    """Gives a client for the sweep, which has time to spare and no queue to retry it."""
    endpoint = _sqs_endpoint() if service == "sqs" else local_endpoint()
    return _patient(service, endpoint)


def local_endpoint() -> str | None:
    endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or None
    if os.environ.get("AWS_SAM_LOCAL") and not endpoint:
        raise RuntimeError(
            "AWS_ENDPOINT_URL_S3 is not set, so this local invocation would reach real AWS. "
            "Pass --env-vars infra/env.json, or use `make sam-invoke`."
        )
    return endpoint


def _sqs_endpoint() -> str | None:
    # A local S3 means a local queue, so that a local run can never reach AWS.
    return os.environ.get("AWS_ENDPOINT_URL_SQS") or local_endpoint()


@lru_cache(maxsize=2)
def _patient(service: Any, endpoint: str | None) -> object:
    config = Config(
        connect_timeout=3, read_timeout=10, retries={"mode": "standard", "total_max_attempts": 5}
    )
    session = botocore.session.get_session()
    parse_times_quickly(session)
    return boto3.Session(botocore_session=session).client(
        service, endpoint_url=endpoint, config=config
    )


@lru_cache(maxsize=1)
def _s3(endpoint: str | None) -> "S3Client":
    # Short timeouts and few tries: the queue does the patient retrying.
    config = Config(
        connect_timeout=3, read_timeout=10, retries={"mode": "standard", "total_max_attempts": 3}
    )
    return cast("S3Client", create("s3", endpoint, config))


@lru_cache(maxsize=1)
def _sqs(endpoint: str | None) -> "SQSClient":
    # Its one call must fit in the time that is kept for the reply.
    config = Config(connect_timeout=1, read_timeout=2, retries={"total_max_attempts": 1})
    return cast("SQSClient", create("sqs", endpoint, config))


def create(service: Any, endpoint: str | None, config: Config) -> object:
    client = boto3.client(service, endpoint_url=endpoint, config=config)
    _load_certificates_once(client)
    return client


def _load_certificates_once(client: Any) -> None:
    """For each new connection, urllib3 parses the same CA bundle into the same TLS context again.

    Only the repeats are left out, so certificates are checked as before. The way to the context
    is private to botocore. If that changes, the client is merely slower.
    """
    try:
        context = client._endpoint.http_session._manager.connection_pool_kw["ssl_context"]
        load = cache(context.load_verify_locations)
        lock = threading.Lock()

        def load_once(*places: Any, **named: Any) -> None:
            with lock:
                load(*places, **named)

        context.load_verify_locations = load_once
    except (AttributeError, LookupError, TypeError):
        pass
