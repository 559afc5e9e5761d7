"""The S3 client that signs a browser's upload forms."""

import os
from functools import lru_cache
from typing import TYPE_CHECKING, Any, cast

from botocore.config import Config

from handlers import clients

if TYPE_CHECKING:
    from types_boto3_s3 import S3Client


def signing_s3() -> "S3Client":
    """By default botocore would sign with an old signature, and for the global address."""
    return _signing_s3(clients.local_endpoint())


@lru_cache(maxsize=1)
def _signing_s3(endpoint: str | None) -> "S3Client":
    # A certificate covers no bucket name with a dot in it.
    is_aws = not endpoint and not os.environ.get("AWS_ENDPOINT_URL")
    can_be_virtual = is_aws and "." not in os.environ["PUZZLE_BUCKET"]
    style: Any = {"addressing_style": "virtual" if can_be_virtual else "path"}
    config = Config(signature_version="s3v4", s3=style)
    return cast("S3Client", clients.create("s3", endpoint, config))
