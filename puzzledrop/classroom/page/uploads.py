"""Signs the forms with which a visitor uploads files to their own folder.

An upload's id is `DROP/FILE`, which is its key below that folder. DROP is new for each signing,
so nobody can be given a form for a key that exists.
"""

import os
import re
import secrets
import time
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import urlsplit

from botocore.config import Config

from handlers import clients
from puzzledrop.classroom import links
from puzzledrop.classroom.page import objects
from puzzledrop.classroom.page.visits import Visit
from puzzledrop.classroom.page.web import Fields, Refusal
from solver.files.limits import MAX_PACKED_BYTES

if TYPE_CHECKING:
    from types_boto3_s3 import S3Client

_FORM_SECONDS = 300
_MAX_FILES = 100
_MAX_NAME_BYTES = 400  # so that the whole key fits
_DROP = re.compile(r"\d{8}-\d{6}-[0-9a-f]{12}")
# S3 would fill in `${filename}`, and botocore would then sign for a prefix.
_NOT_IN_A_NAME = re.compile(r"[/\\\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]|\$\{|<[A-Za-z!].*>")


@dataclass(frozen=True)
class _File:
    """A file that the page asks to upload."""

    name: str
    size: int | None  # None if the request gives no whole number
    count: int  # how many files the page has packed into it

    @classmethod
    def of(cls, fields: Fields) -> "_File":
        size = fields.get("size")
        count = fields.get("count")
        return cls(
            name=str(fields.get("name", "")),
            size=size if isinstance(size, int) else None,
            count=max(count, 1) if isinstance(count, int) else 1,
        )


def sign(visit: Visit, fields: Fields) -> Fields:
    """Gives each file a form, or the reason why it gets none."""
    drop = _new_drop()
    forms: list[Fields] = []
    signed_files = 0
    signed_bytes = 0
    for file in _requested_files(fields):
        if not _is_valid_name(file.name):
            forms.append(
                {"refusal": "Give the file a plain, short name, with no slash or tag in it."}
            )
        elif file.size is None or not 0 <= file.size <= MAX_PACKED_BYTES:
            forms.append(
                {"refusal": f"The file is over the limit of {MAX_PACKED_BYTES >> 20} MiB."}
            )
        else:
            upload_id = f"{drop}/{file.name}"
            form = _presigned_form(visit.folder + upload_id, file.size)
            forms.append({"id": upload_id, **form})
            signed_files += file.count
            signed_bytes += file.size
    if signed_files:
        _spend_quota(visit, signed_files, signed_bytes)
    return {"uploads": forms}


def key_of(visit: Visit, fields: Fields) -> str:
    """Gives the key of the upload that the request names. It is always in the visitor's folder."""
    drop, _, name = str(fields.get("id")).partition("/")
    if not _DROP.fullmatch(drop) or not _is_valid_name(name):
        raise Refusal(400, "The request names no upload.")
    return f"{visit.folder}{drop}/{name}"


def origin() -> str:
    """Gives the site that forms go to, for the page's Content-Security-Policy.

    Under `serve` they go to the page's own site, and this is empty.
    """
    url = urlsplit(_presigned_form("any", 0)["url"])
    return f"{url.scheme}://{url.netloc}" if url.netloc else ""


def _new_drop() -> str:
    now = time.strftime("%Y%m%d-%H%M%S", time.gmtime())
    return f"{now}-{secrets.token_hex(6)}"


def _requested_files(fields: Fields) -> list[_File]:
    listed = fields.get("files")
    if not isinstance(listed, list) or not 0 < len(listed) <= _MAX_FILES:
        raise Refusal(400, f"Drop 1 to {_MAX_FILES} files at a time.")
    if not all(isinstance(each, dict) for each in listed):
        raise Refusal(400, "Each file needs a name and a size.")
    files = [_File.of(each) for each in listed]
    if len({file.name for file in files}) < len(files):
        raise Refusal(400, "Two of the files have the same name.")
    return files


def _is_valid_name(name: str) -> bool:
    # The length comes first, as the pattern's time is not linear.
    if len(name.encode(errors="replace")) > _MAX_NAME_BYTES:
        return False
    return bool(name.strip(". ")) and not _NOT_IN_A_NAME.search(name)


def _presigned_form(key: str, size: int) -> Fields:
    form = signing_s3().generate_presigned_post(
        os.environ["PUZZLE_BUCKET"],
        key,
        Conditions=[["content-length-range", 0, size]],
        ExpiresIn=_FORM_SECONDS,
    )
    return {"url": os.environ.get("UPLOAD_URL") or form["url"], "fields": form["fields"]}


def _spend_quota(visit: Visit, files: int, size: int) -> None:
    """A form counts whether or not it is used, since S3 tells the page nothing."""
    quota = visit.invitation.quota

    def add(used: Fields) -> Fields:
        total_files = used.get("files", 0) + files
        total_bytes = used.get("bytes", 0) + size
        if total_files > quota.files or total_bytes > quota.bytes:
            message = f"That is over this link's quota of {quota} in all. Ask for a new link."
            raise Refusal(403, message)
        return {"files": total_files, "bytes": total_bytes}

    objects.update(links.usage_key(visit.link_key), add)


def signing_s3() -> "S3Client":
    """Gives the client that signs the forms.

    By default botocore would sign with an old signature, and for the global address.
    """
    return _signing_s3(clients.local_endpoint())


@lru_cache(maxsize=1)
def _signing_s3(endpoint: str | None) -> "S3Client":
    # A certificate covers no bucket name with a dot in it.
    is_aws = not endpoint and not os.environ.get("AWS_ENDPOINT_URL")
    can_be_virtual = is_aws and "." not in os.environ["PUZZLE_BUCKET"]
    style: Any = {"addressing_style": "virtual" if can_be_virtual else "path"}
    config = Config(signature_version="s3v4", s3=style)
    return cast("S3Client", clients.create("s3", endpoint, config))
