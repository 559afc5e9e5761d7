"""What things are called in a local stack, and how a client reaches them."""

import ipaddress
import os
from collections.abc import Callable
from functools import cache
from typing import Any

from puzzledrop.stack.access import owners_secret
from puzzledrop.stack.access.aws_clients import READ_SECONDS, TRIES, clients_of
from puzzledrop.stack.access.resources import Stack
from puzzledrop.store import parse_times_quickly

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 4566
LOCAL_ACCOUNT = "123456789012"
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
LOCAL_LINK_BUCKET = owners_secret.LINK_BUCKET
LOCAL_PAGE = "/_drop/"  # no bucket can have this name


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def served_at(
    endpoint_url: str, session: Any = None, is_patient: bool = False, tries: int = TRIES
) -> Stack:
    """Makes no request, since a local stack's names are always the same."""

    def url_of(queue: str) -> str:
        return f"{endpoint_url.rstrip('/')}/{LOCAL_ACCOUNT}/{LOCAL_NAMES[queue]}"

    return Stack(
        client=local_clients(endpoint_url, session=session, tries=tries, is_patient=is_patient),
        puzzle_bucket=LOCAL_NAMES["PuzzleBucket"],
        results_bucket=LOCAL_NAMES["ResultsBucket"],
        link_bucket=owners_secret.link_bucket_at(endpoint_url),
        queue_url=url_of("UploadQueue"),
        dead_letter_url=url_of("DeadLetterQueue"),
        function=LOCAL_FUNCTION,
    )


def local_clients(
    endpoint_url: str,
    read_timeout: int = READ_SECONDS,
    session: Any = None,
    tries: int = 2,
    is_patient: bool = False,
) -> Callable[[str], Any]:
    """Gives clients with dummy keys, which no profile, proxy or setting can send elsewhere."""
    return clients_of(
        session or local_session(),
        endpoint_url,
        region_name=LOCAL_REGION,
        proxies={},
        use_fips_endpoint=False,
        use_dualstack_endpoint=False,
        read_timeout=read_timeout,
        tries=tries,
        is_patient=is_patient,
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
    parse_times_quickly(isolated)
    return boto3.Session(LOCAL_SECRET, SIGNING_SECRET, botocore_session=isolated)
