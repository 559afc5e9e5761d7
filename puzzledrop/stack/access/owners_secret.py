"""The secret with which the owner of a `serve` reaches its classes, and where commands find it.

The bucket `links` answers only to an alias that is made from the secret. So a request for any other
bucket never carries it, and no client needs more than a bucket's name to present it.
"""

import hashlib
import os
import socket
from pathlib import Path
from urllib.parse import urlsplit

LINK_BUCKET = "links"
VARIABLE = "PUZZLEDROP_SECRET"


def alias_for(secret: str) -> str:
    digest = hashlib.sha256(os.fsencode(secret)).hexdigest()
    return f"{LINK_BUCKET}-{digest[:40]}"


def file_for(port: int) -> Path:
    """Gives the file in which this account's `serve` on that port has its secret while it runs."""
    import platformdirs  # `solve` does not need it

    return platformdirs.user_data_path("puzzledrop", appauthor=False) / f"port-{port}.secret"


def from_environment() -> str:
    return os.environ.get(VARIABLE, "").strip()


def link_bucket_at(endpoint_url: str) -> str:
    """Gives the alias, or with no secret the plain name, for which `serve` explains its refusal."""
    secret = from_environment() or _from_file(endpoint_url)
    return alias_for(secret) if secret else LINK_BUCKET


def _from_file(endpoint_url: str) -> str:
    try:
        address = urlsplit(endpoint_url)
        secret = file_for(address.port or 80).read_text("utf-8").strip()
        _require_this_machine(address.hostname or "")
    except (OSError, ValueError):
        return ""
    return secret


def _require_this_machine(host: str) -> None:
    """Another machine's `serve` on the same port must not learn our secret."""
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
        probe.bind((host, 0))  # which works only for an address of our own
