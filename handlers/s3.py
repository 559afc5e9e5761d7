"""The function's S3 client. It is botocore's: boto3 would add to every cold start."""

import os
from functools import lru_cache
from typing import TYPE_CHECKING, cast

import botocore.session
from botocore.config import Config

if TYPE_CHECKING:
    from types_boto3_s3 import S3Client

CONNECTIONS = 10


def client() -> "S3Client":
    endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or None
    if os.environ.get("AWS_SAM_LOCAL") and not endpoint:
        raise RuntimeError(
            "AWS_ENDPOINT_URL_S3 is not set, so this local invocation would reach real AWS. "
            "Pass --env-vars infra/env.json, or use `make sam-invoke`."
        )
    return _client(endpoint)


@lru_cache(maxsize=1)
def _client(endpoint: str | None) -> "S3Client":
    # Short timeouts and few tries: the queue does the patient retrying.
    config = Config(
        connect_timeout=3,
        read_timeout=10,
        retries={"mode": "standard", "total_max_attempts": 3},
        max_pool_connections=CONNECTIONS,
    )
    session = botocore.session.get_session()
    return cast("S3Client", session.create_client("s3", endpoint_url=endpoint, config=config))
