"""Does for the drop page what AWS does: its function's URL, and S3's check of a signed form."""

import base64
import hashlib
import hmac
import json
import os
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from typing import IO, Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from botocore.exceptions import ClientError
from werkzeug import Request, Response
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.utils import redirect

from handlers.s3 import error_code
from puzzledrop.classroom.page import web
from puzzledrop.local.function import Invoke
from puzzledrop.local.log import warn
from puzzledrop.stack.served import LOCAL_NAMES, LOCAL_PAGE, SIGNING_SECRET
from solver.files.limits import MAX_PACKED_BYTES

UPLOAD_PATH = "upload"  # beside the page, so that a classroom needs no way to S3
LARGEST_FORM = MAX_PACKED_BYTES + (1 << 20)
_PUZZLES = LOCAL_NAMES["PuzzleBucket"]
_TIME_TO_ARRIVE = timedelta(minutes=30)  # S3 checks a form as it starts, and we as it ends
_OWNERS_ONLY = "This link works only at the address that `serve` printed with it."


def application(s3: Any, invoke: Invoke) -> WSGIApplication:
    """Serves the page and nothing else, so it is safe to offer to a network."""

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        with Request(environ, populate_request=False) as request:
            if request.path in ("/", LOCAL_PAGE.rstrip("/")) and request.method == "GET":
                response = redirect(LOCAL_PAGE)
            elif not request.path.startswith(LOCAL_PAGE):
                response = Response("Only the drop page is served here.\n", 404)
            elif request.path == LOCAL_PAGE + UPLOAD_PATH:
                response = _store_form(request, s3)
            else:
                response = _call_function(request, invoke)
        # With no length, the connection ends after this reply, and makes room for the next visitor.
        del response.headers["Content-Length"]
        response.automatically_set_content_length = False
        return response(environ, start_response)

    return serve


def refusing(is_owners: Callable[[str], bool], invoke: Invoke) -> Invoke:
    """Keeps the owner's link, which solves any input, from the function."""

    def guarded(event: dict[str, Any]) -> Any:
        if is_owners(_token_in(event)):
            return web.as_json({"message": _OWNERS_ONLY}, 401)
        return invoke(event)

    return guarded


def _token_in(event: dict[str, Any]) -> str:
    """Reads the request just as the function does, so that no spelling of a token slips past."""
    try:
        return str(web.Request.of(event).fields().get("link"))
    except web.Refusal:
        return ""


def _call_function(request: Request, invoke: Invoke) -> Response:
    event = {
        "version": "2.0",
        "rawPath": request.path.removeprefix(LOCAL_PAGE.rstrip("/")),
        "headers": {name.lower(): value for name, value in request.headers},
        "requestContext": {"http": {"method": request.method}},
        # That is enough for the function to refuse a longer one.
        "body": base64.b64encode(request.stream.read(web.LARGEST_REQUEST + 1)).decode(),
        "isBase64Encoded": True,
    }
    try:
        reply = invoke(event)
    except Exception as error:
        warn(f"The page's function failed: {error}")
        return Response("Internal Server Error", 502)
    return Response(reply["body"], reply["statusCode"], reply["headers"])


def _store_form(request: Request, s3: Any) -> Response:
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
    signature = f"AWS4{SIGNING_SECRET}".encode()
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
