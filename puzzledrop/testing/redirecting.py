"""Leads a test's own AWS calls to the local stack.

The environment does that for subprocesses and new clients. A client from before the test has its
address and keys already, so each of its requests is changed just before it is signed.
"""

import ipaddress
import os
import re
from collections.abc import Collection
from typing import Any
from urllib.parse import urlsplit

from botocore.credentials import Credentials
from botocore.httpsession import ProxyConfiguration, URLLib3Session
from botocore.signers import RequestSigner
from pytest import MonkeyPatch  # noqa: PT013

from puzzledrop.errors import StackError
from puzzledrop.local import dummy_environment
from puzzledrop.stack import local_stack

_SERVED = ("s3", "sqs")
_DUMMY_KEYS = Credentials(local_stack.LOCAL_SECRET, local_stack.LOCAL_SECRET)
_BUCKET_IN_HOST = re.compile(r"(.+)\.s3[.-]")


def leave_the_account(patch: MonkeyPatch) -> None:
    """Replaces the user's keys, profile and endpoints, and keeps a proxy away from loopback."""
    wanted = dummy_environment()
    wanted["AWS_REGION"] = local_stack.LOCAL_REGION  # other languages' SDKs read only this one
    exempt = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    if exempt != "*":
        hosts = f"{exempt},127.0.0.1" if exempt else "127.0.0.1"
        wanted |= {"no_proxy": hosts, "NO_PROXY": hosts}

    for name in os.environ.keys() - wanted.keys():
        patch.delenv(name)
    for name, value in wanted.items() - os.environ.items():
        patch.setenv(name, value)
    patch.setattr("boto3.DEFAULT_SESSION", None)  # it remembers the keys that it has found


def redirect_to(stack_url: str, all_urls: Collection[str], patch: MonkeyPatch) -> None:
    """Sends S3 and SQS to the stack, and refuses any other request that would leave the machine."""
    patch.setenv("AWS_ENDPOINT_URL", stack_url)
    sign = RequestSigner.sign
    send = URLLib3Session.send
    proxy_for = ProxyConfiguration.proxy_url_for

    def sign_for_the_stack(
        signer: RequestSigner, operation_name: str, request: Any, *others: Any, **named: Any
    ) -> Any:
        if not _is_loopback(request.url) or _origin_of(request.url) in all_urls:
            signing = request.context.setdefault("signing", {})
            signing["request_credentials"] = _DUMMY_KEYS
            if signer.signing_name in _SERVED:
                signing["region"] = local_stack.LOCAL_REGION
                request.url = _moved_to(stack_url, request.url)
        return sign(signer, operation_name, request, *others, **named)

    def send_on_this_machine(session: URLLib3Session, request: Any) -> Any:
        if not _is_loopback(request.url):
            raise StackError(
                f"A test with `puzzle_stack` may not reach {urlsplit(request.url).hostname}. "
                "The local stack has only S3 and SQS, so mock or stub this call."
            )
        return send(session, request)

    def proxy_unless_for_the_stack(proxies: ProxyConfiguration, url: str) -> str | None:
        return None if _origin_of(url) == stack_url else proxy_for(proxies, url)

    patch.setattr(RequestSigner, "sign", sign_for_the_stack)
    patch.setattr(URLLib3Session, "send", send_on_this_machine)
    patch.setattr(ProxyConfiguration, "proxy_url_for", proxy_unless_for_the_stack)


def hand_over_to_mock_aws(all_urls: Collection[str], patch: MonkeyPatch) -> None:
    """A client that a test made has the stack's address. A later `mock_aws` must catch it too."""
    patch.setenv("MOTO_S3_CUSTOM_ENDPOINTS", ",".join(all_urls), prepend=",")


def _moved_to(stack_url: str, url: str) -> str:
    in_host = _BUCKET_IN_HOST.match(urlsplit(url).netloc)
    bucket = f"/{in_host[1]}" if in_host else ""
    return stack_url + bucket + url.removeprefix(_origin_of(url))


def _origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def _is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
