"""Keeps rosters, tries and links for the account that runs `serve`.

They are all in the bucket `links`, and S3 refuses each request that names it, on every port.
Only the owner's commands and the page's function know its alias. The solver's function does not,
since anyone can queue a message that tells it what to read.
"""

import os
import re
import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from urllib.parse import unquote, urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from botocore.exceptions import ClientError
from werkzeug import Response

from puzzledrop.stack import Stack, owners_secret
from puzzledrop.store import download
from puzzledrop.store.drop_keys import EXERCISES

_LINKS = owners_secret.LINK_BUCKET
_NAMES_THE_BUCKET = re.compile(rf"/*{_LINKS}(?:-[0-9a-f]{{40}})?(?![\w.-])")  # or a wrong alias
_PATHS = ("PATH_INFO", "RAW_URI", "REQUEST_URI")
_REFUSAL = (
    "<Error><Code>AccessDenied</Code><Message>Classes and links belong to the account that runs "
    f"`serve`. Run this from that account, or set {owners_secret.VARIABLE} to the secret in its "
    "file port-PORT.secret, which is beside the default data folder.</Message></Error>"
)


@contextmanager
def published_secret(port: int, warn: Callable[[str], None]) -> Iterator[str]:
    """Yields the bucket's alias. Meanwhile, the secret is in a file that only its owner can read.

    It is new at each start, so whoever takes the port afterwards learns nothing of use.
    """
    secret = owners_secret.from_environment() or secrets.token_hex(24)
    path = owners_secret.file_for(port)
    is_folder_new = not path.parent.exists()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(os.fsencode(f"{secret}\n"))
    except OSError as error:
        warn(
            f"Cannot write {path}: {error.strerror}. To use `exercise`, `board` and `invite`, "
            f"set {owners_secret.VARIABLE} to one long random text for them and for `serve`."
        )
    try:
        yield owners_secret.alias_for(secret)
    finally:
        with suppress(OSError):
            path.unlink()
            if is_folder_new:
                path.parent.rmdir()  # which fails if it holds anything else by now


def guarded(s3: WSGIApplication, alias: str) -> WSGIApplication:
    """Stands behind the gateway, which has moved a bucket from the host name into the path."""

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        paths = {name: environ[name] for name in _PATHS if name in environ}
        bucket = paths["PATH_INFO"].lstrip("/").partition("/")[0]
        if secrets.compare_digest(bucket.encode(), alias.encode()):
            real_paths = {name: path.replace(alias, _LINKS, 1) for name, path in paths.items()}
            return s3(environ | real_paths, start_response)

        copied = environ.get("HTTP_X_AMZ_COPY_SOURCE", "")
        if any(map(_may_name_the_bucket, [paths["PATH_INFO"], paths["RAW_URI"], copied])):
            return Response(_REFUSAL, 403, mimetype="application/xml")(environ, start_response)
        return s3(environ, start_response)

    return serve


def _may_name_the_bucket(target: str) -> bool:
    """moto reads a target as a path in some places and as a URL in others, so both count."""
    readings = [urlsplit(f"//host/{target}").path]
    with suppress(ValueError):
        readings.append(urlsplit(target).path)
    return any(_NAMES_THE_BUCKET.match(unquote(reading)) for reading in readings)


def move_old_tries(stack: Stack, warn: Callable[[str], None]) -> None:
    """Release 0.3.0 left copies of tries in the two open buckets. This puts them with the class."""
    listings = stack.s3.get_paginator("list_object_versions")
    try:
        for bucket in (stack.puzzle_bucket, stack.results_bucket):
            pages = listings.paginate(Bucket=bucket, Prefix=EXERCISES)
            versions = [version for page in pages for version in page.get("Versions", [])]
            for version in reversed(versions):  # the oldest first, so that the newest stays
                if stack.is_a_try(version["Key"]):
                    _move(stack, bucket, version["Key"], version["VersionId"])
    except ClientError as error:
        warn(f"Until the next start, anyone can read pupils' tries below {EXERCISES}. {error}")


def _move(stack: Stack, bucket: str, key: str, version_id: str) -> None:
    body = download(stack.s3, Bucket=bucket, Key=key, VersionId=version_id)
    stack.s3.put_object(Bucket=stack.link_bucket, Key=key, Body=body)
    stack.s3.delete_object(Bucket=bucket, Key=key, VersionId=version_id)
