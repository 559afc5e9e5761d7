"""Does for the drop page what S3 does: checks a signed form, and stores its file."""

import base64
import hashlib
import hmac
import json
import os
from datetime import UTC, datetime, timedelta
from typing import IO, Any

from botocore.exceptions import ClientError
from werkzeug import Request, Response
from werkzeug.exceptions import RequestEntityTooLarge

from puzzledrop.stack import local_stack
from puzzledrop.store import error_code
from solver.files.limits import MAX_PACKED_BYTES

LARGEST_FORM = MAX_PACKED_BYTES + (1 << 20)
_PUZZLES = local_stack.LOCAL_NAMES["PuzzleBucket"]
_TIME_TO_ARRIVE = timedelta(minutes=30)  # S3 checks a form as it starts, and we as it ends


def store(request: Request, s3: Any) -> Response:
    if (request.content_length or 0) > LARGEST_FORM:
        return _refusal(400, "EntityTooLarge", "The file is too large.")
    if _is_from_another_site(request):
        return _refusal(403, "AccessDenied", "The request comes from another site.")
    fields = _fields(request)
    if not _is_signed(fields) or "file" not in request.files:
        return _refusal(403, "SignatureDoesNotMatch", "The form is not signed.")

    body = request.files["file"].stream
    refusal = _refusal_by_policy(fields, _size_of(body))
    if refusal is not None:
        return refusal
    try:
        s3.put_object(Bucket=_PUZZLES, Key=fields["key"], Body=body, IfNoneMatch="*")
    except ClientError as error:
        if error_code(error) != "PreconditionFailed":  # a form that is sent again stores no more
            return _refusal(507, error_code(error), "The server could not store the file.")
    return Response(status=204)


def _is_from_another_site(request: Request) -> bool:
    origin = request.headers.get("Origin")
    if not origin:
        return False
    _, _, origin_host = origin.partition("://")
    return origin_host != request.headers.get("Host")


def _fields(request: Request) -> dict[str, str]:
    request.max_form_parts = 20
    try:
        return {name.lower(): value for name, value in request.form.items()}
    except RequestEntityTooLarge:
        return {}


def _is_signed(fields: dict[str, str]) -> bool:
    """In Signature Version 4, the secret signs the date, that signs the region, and so on."""
    _access_key, *scope = fields.get("x-amz-credential", "").split("/")
    if len(scope) != 4:
        return False
    signature = f"AWS4{local_stack.SIGNING_SECRET}".encode()
    for text in [*scope, fields.get("policy", "")]:
        signature = hmac.digest(signature, text.encode(), hashlib.sha256)
    given = fields.get("x-amz-signature", "")
    return hmac.compare_digest(signature.hex().encode(), given.encode())


def _size_of(body: IO[bytes]) -> int:
    size = body.seek(0, os.SEEK_END)
    body.seek(0)
    return size


def _refusal_by_policy(fields: dict[str, str], size: int) -> Response | None:
    policy = json.loads(base64.b64decode(fields["policy"]))
    if datetime.fromisoformat(policy["expiration"]) + _TIME_TO_ARRIVE < datetime.now(UTC):
        return _refusal(403, "AccessDenied", "The form has expired.")
    sent = fields | {"bucket": _PUZZLES}
    for condition in policy["conditions"]:
        if isinstance(condition, dict):
            if not condition.items() <= sent.items():
                return _refusal(403, "AccessDenied", "The form is not as it was signed.")
        else:
            kind, smallest, largest = condition
            if kind != "content-length-range" or not smallest <= size <= largest:
                message = "The file is not of the size that was signed."
                return _refusal(400, "EntityTooLarge", message)
    return None


def _refusal(status: int, code: str, message: str) -> Response:
    body = f"<Error><Code>{code}</Code><Message>{message}</Message></Error>"
    return Response(body, status, mimetype="application/xml")
