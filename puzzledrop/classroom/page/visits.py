"""What a visitor with a live link may do, all of it inside a folder of their own.

    drops/NAME/VISITOR/DROP/FILE

VISITOR is a hash of a secret that only their browser has. DROP is new for each signing, so
nobody can be given a form for a key that exists.
"""

import hashlib
import os
import re
import threading
import time
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from handlers.result_store import result_key
from puzzledrop.classroom import links
from puzzledrop.classroom.links import Invitation
from puzzledrop.classroom.page import objects, views
from puzzledrop.classroom.page.signing import signing_s3
from puzzledrop.classroom.page.web import Refusal
from puzzledrop.stack.drop_keys import DROPS
from solver import PuzzleError
from solver.files import File
from solver.files.limits import MAX_PACKED_BYTES, MAX_PUZZLE_BYTES
from solver.judging import uploads
from solver.results import documents

_FORM_SECONDS = 300
_MOST_FILES = 100
_LONGEST_NAME = 400  # in bytes, so that the whole key fits
_PIECE = 1 << 20  # a reply may have 6 MB, and JSON inside JSON inside JSON grows
_UNPACKING = threading.Lock()  # `serve` runs visitors side by side, with room for one archive
_DROP = r"\d{8}-\d{6}-[0-9a-f]{12}"
# S3 would fill in `${filename}`, and botocore would then sign for a prefix.
_NOT_IN_A_NAME = re.compile(r"[/\\\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]|\$\{|<[A-Za-z!].*>")


@dataclass(frozen=True)
class Visit:
    invitation: Invitation
    folder: str
    link_key: str


def admit(fields: dict[str, Any]) -> Visit:
    token, secret = str(fields.get("link")), str(fields.get("visitor"))
    prefix = os.environ.get("PUZZLE_PREFIX", "")
    key = links.key_of(prefix, token) if re.fullmatch(links.TOKEN, token) else ""
    invitation = Invitation.decode(objects.read("LINK_BUCKET", key).body) if key else None
    if not invitation:
        raise Refusal(401, "This link is not valid, or has been revoked. Ask for a new one.")
    if not invitation.is_live():
        raise Refusal(401, "This link has expired. Ask for a new one.")
    if not re.fullmatch("[0-9a-f]{32}", secret):
        raise Refusal(400, "The request names no visitor.")
    visitor = hashlib.sha256(secret.encode()).hexdigest()[:20]
    return Visit(invitation, f"{prefix}{DROPS}{token.partition('.')[0]}/{visitor}/", key)


def describe_link(visit: Visit, fields: dict[str, Any]) -> dict[str, Any]:
    until = None if os.environ.get(links.END_WITH_SERVE) else visit.invitation.expires.isoformat()
    return {"name": visit.invitation.name, "expires": until}


def sign(visit: Visit, fields: dict[str, Any]) -> dict[str, Any]:
    files = fields.get("files")
    if not isinstance(files, list) or not 0 < len(files) <= _MOST_FILES:
        raise Refusal(400, f"Drop 1 to {_MOST_FILES} files at a time.")
    if not all(isinstance(file, dict) for file in files):
        raise Refusal(400, "Each file needs a name and a size.")
    names = [str(file.get("name", "")) for file in files]
    if len(set(names)) < len(names):
        raise Refusal(400, "Two of the files have the same name.")
    drop = f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{os.urandom(6).hex()}"
    sizes = [file.get("size") for file in files]
    forms = [_form(visit, drop, *file) for file in zip(names, sizes, strict=True)]
    if signed := [file for file, form in zip(files, forms, strict=True) if "id" in form]:
        counts = (file.get("count") for file in signed)  # of the files that the page has packed
        count = sum(max(each, 1) if isinstance(each, int) else 1 for each in counts)
        _spend(visit, count, sum(file["size"] for file in signed))
    return {"uploads": forms}


def result(visit: Visit, fields: dict[str, Any]) -> dict[str, Any]:
    key = _own_key(visit, fields)
    start = objects.read("RESULTS_BUCKET", result_key(key), range(documents.ENOUGH_FOR_A_PREVIEW))
    if not (preview := documents.preview(start.body)):
        return {"status": "waiting"}
    return views.of_preview(preview)


def drawing(visit: Visit, fields: dict[str, Any]) -> dict[str, Any]:
    """Of the upload itself, or of one `member` of it."""
    key, member = _own_key(visit, fields), fields.get("member")
    if member is None:
        return views.of_puzzle(objects.read("PUZZLE_BUCKET", key, range(MAX_PUZZLE_BYTES + 1)).body)
    if not _UNPACKING.acquire(timeout=0.3):
        raise Refusal(429, "Another archive is being opened. Try again in a moment.")
    try:
        data = objects.read("PUZZLE_BUCKET", key, range(MAX_PACKED_BYTES)).body
        files = {e.name: e for e in uploads.entries_of(key, data) if isinstance(e, File)}
        puzzle = files[str(member)].read_as_puzzle()
    except (PuzzleError, KeyError):
        return {}
    finally:
        _UNPACKING.release()
    return views.of_puzzle(puzzle)


def download(visit: Visit, fields: dict[str, Any]) -> dict[str, Any]:
    """One piece of the result's JSON, which is ASCII. After the last, the text is empty."""
    start = fields.get("offset")
    if not isinstance(start, int) or start < 0:
        raise Refusal(400, "The request names no offset.")
    key = result_key(_own_key(visit, fields))
    piece = objects.read("RESULTS_BUCKET", key, range(start, start + _PIECE)).body
    return {"text": piece.decode("ascii", errors="replace")}


def upload_origin() -> str:
    """Where forms go, for the page's Content-Security-Policy. Locally, that is its own site."""
    url = urlsplit(_presigned("any", 0)["url"])
    return f"{url.scheme}://{url.netloc}" if url.netloc else ""


def _spend(visit: Visit, files: int, size: int) -> None:
    """A form counts whether or not it is used, since S3 tells the page nothing."""
    if not (quota := visit.invitation.quota):
        return

    def add(used: dict[str, int]) -> dict[str, int]:
        total = {"files": used.get("files", 0) + files, "bytes": used.get("bytes", 0) + size}
        if total["files"] > quota[0] or total["bytes"] > quota[1]:
            allowed = f"{quota[0]:,} files and {quota[1] / (1 << 20):,g} MiB in all"
            raise Refusal(403, f"That is over this link's quota of {allowed}. Ask for a new link.")
        return total

    objects.update(links.usage_key(visit.link_key), add)


def _is_a_name(name: str) -> bool:
    """The length comes first, as the pattern's time is not linear."""
    is_short = len(name.encode(errors="replace")) <= _LONGEST_NAME
    return is_short and bool(name.strip(". ")) and not _NOT_IN_A_NAME.search(name)


def _form(visit: Visit, drop: str, name: str, size: object) -> dict[str, Any]:
    if not _is_a_name(name):
        return {"refusal": "Give the file a plain, short name, with no slash or tag in it."}
    if not isinstance(size, int) or not 0 <= size <= MAX_PACKED_BYTES:
        return {"refusal": f"The file is over the limit of {MAX_PACKED_BYTES >> 20} MiB."}
    return {"id": f"{drop}/{name}", **_presigned(f"{visit.folder}{drop}/{name}", size)}


def _presigned(key: str, size: int) -> dict[str, Any]:
    form = signing_s3().generate_presigned_post(
        os.environ["PUZZLE_BUCKET"],
        key,
        Conditions=[["content-length-range", 0, size]],
        ExpiresIn=_FORM_SECONDS,
    )
    return {"url": os.environ.get("UPLOAD_URL") or form["url"], "fields": form["fields"]}


def _own_key(visit: Visit, fields: dict[str, Any]) -> str:
    drop, _, name = str(fields.get("id")).partition("/")
    if not re.fullmatch(_DROP, drop) or not _is_a_name(name):
        raise Refusal(400, "The request names no upload.")
    return f"{visit.folder}{drop}/{name}"
