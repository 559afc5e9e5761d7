"""What things are called in a local stack, and how a client reaches them."""

import os
from collections.abc import Callable
from functools import cache
from typing import Any

from puzzledrop.remote.stack import Stack, clients_of

LOCAL_REGION = "us-east-1"
LOCAL_SECRET = "local"
SIGNING_SECRET = os.urandom(24).hex()  # with a known one, anyone could sign the page's forms
# By the template's logical ids.
LOCAL_NAMES = {
    "PuzzleBucket": "puzzles",
    "ResultsBucket": "results",
    "UploadQueue": "uploads",
    "DeadLetterQueue": "dead-letters",
}
LOCAL_FUNCTION = "SolverFunction"
# On AWS, links are kept in the results bucket. `serve` makes one unasked, so it keeps them apart.
LOCAL_LINK_BUCKET = "links"
LOCAL_PAGE = "/_drop/"  # no bucket can have this name


def served_at(endpoint_url: str, session: Any = None) -> Stack:
    client = local_clients(endpoint_url, session=session)
    puzzles, results, *queues = LOCAL_NAMES.values()
    queue_url, dead_letter_url = (
        client("sqs").get_queue_url(QueueName=name)["QueueUrl"] for name in queues
    )
    buckets = puzzles, results, LOCAL_LINK_BUCKET
    return Stack(client, *buckets, queue_url, dead_letter_url, LOCAL_FUNCTION)


def local_clients(
    endpoint_url: str, read_timeout: int = 60, session: Any = None
) -> Callable[[str], Any]:
    """Clients with dummy keys, which no profile, proxy or setting can send elsewhere."""
    return clients_of(
        session or local_session(),
        endpoint_url,
        region_name=LOCAL_REGION,
        proxies={},
        use_fips_endpoint=False,
        use_dualstack_endpoint=False,
        read_timeout=read_timeout,
        retries={"mode": "standard", "total_max_attempts": 2},
    )


@cache
def local_session() -> Any:
    import boto3  # slow to import, and `solve` needs none of it
    import botocore.session

    fixed: Any = {
        "profile": (None, None, None, None),
        "config_file": (None, None, os.devnull, None),
        "credentials_file": (None, None, os.devnull, None),
        "defaults_mode": (None, None, "legacy", None),  # "auto" asks the EC2 metadata service
    }
    isolated = botocore.session.Session(fixed)
    return boto3.Session(LOCAL_SECRET, SIGNING_SECRET, botocore_session=isolated)


def dummy_environment() -> dict[str, str]:
    """This process's environment with nothing in it that leads to an AWS account."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")}
    return kept | {
        "AWS_ACCESS_KEY_ID": LOCAL_SECRET,
        "AWS_SECRET_ACCESS_KEY": LOCAL_SECRET,
        "AWS_DEFAULT_REGION": LOCAL_REGION,
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "AWS_EC2_METADATA_DISABLED": "true",
        "SAM_CLI_TELEMETRY": "0",
    }
