"""Does for the drop page what AWS does: its function's URL, and S3's check of a signed form."""

import base64
import hashlib
import hmac
import json
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import reduce
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Request, Response
from werkzeug.utils import redirect

from puzzledrop.local.addresses import LOCAL_NAMES, LOCAL_PAGE, SIGNING_SECRET
from puzzledrop.local.function import UPLOAD_PATH, Invoke
from solver.files.limits import MAX_PACKED_BYTES

_PUZZLES = LOCAL_NAMES["PuzzleBucket"]
_LARGEST_REQUEST = 6 << 20  # as for a function URL
_LARGEST_FORM = MAX_PACKED_BYTES + (1 << 20)


def application(client: Callable[[str], Any], invoke: Invoke) -> WSGIApplication:
    """It serves nothing else, so it is safe to offer to a network."""

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        with Request(environ) as request:
            if request.path in ("/", LOCAL_PAGE.rstrip("/")) and request.method == "GET":
                response = redirect(LOCAL_PAGE)
            elif not request.path.startswith(LOCAL_PAGE):
                response = Response("Only the drop page is served here.\n", 404)
            elif request.path == LOCAL_PAGE + UPLOAD_PATH:
                response = _store(request, client("s3"))
            else:
                response = _call(request, invoke)
        return response(environ, start_response)

    return serve


def _call(request: Request, invoke: Invoke) -> Response:
    request.max_content_length = _LARGEST_REQUEST
    reply = invoke(
        {
            "version": "2.0",
            "rawPath": request.path.removeprefix(LOCAL_PAGE.rstrip("/")),
            "headers": {name.lower(): value for name, value in request.headers},
            "requestContext": {"http": {"method": request.method}},
            "body": base64.b64encode(request.get_data()).decode(),
            "isBase64Encoded": True,
        }
    )
    return Response(reply["body"], reply["statusCode"], reply["headers"])


def _store(request: Request, s3: Any) -> Response:
    request.max_content_length = _LARGEST_FORM
    started = datetime.now(UTC)  # a slow upload may end after its form has expired
    origin = request.headers.get("Origin")
    if origin and origin.partition("://")[2] != request.headers.get("Host"):
        return _refusal(403, "AccessDenied", "The request comes from another site.")
    fields = {name.lower(): value for name, value in request.form.items()}
    if "file" not in request.files or not _is_signed(fields):
        return _refusal(403, "SignatureDoesNotMatch", "The form is not signed.")

    policy = json.loads(base64.b64decode(fields["policy"]))
    if datetime.fromisoformat(policy["expiration"]) < started:
        return _refusal(403, "AccessDenied", "The form has expired.")
    data = request.files["file"].read()
    for condition in policy["conditions"]:
        if isinstance(condition, dict):
            if not condition.items() <= (fields | {"bucket": _PUZZLES}).items():
                return _refusal(403, "AccessDenied", "The form is not as it was signed.")
        elif (
            condition[0] != "content-length-range" or not condition[1] <= len(data) <= condition[2]
        ):
            return _refusal(400, "EntityTooLarge", "The file is not of the size that was signed.")
    s3.put_object(Bucket=_PUZZLES, Key=fields["key"], Body=data)
    return Response(status=204)


def _is_signed(fields: dict[str, str]) -> bool:
    """Signature Version 4: the secret signs the date, that signs the region, and so on."""
    steps = [*fields.get("x-amz-credential", "").split("/")[1:], fields.get("policy", "")]
    signature = reduce(
        lambda key, step: hmac.digest(key, step.encode(), hashlib.sha256),
        steps,
        f"AWS4{SIGNING_SECRET}".encode(),
    )
    given = fields.get("x-amz-signature", "").encode()
    return len(steps) == 5 and hmac.compare_digest(signature.hex().encode(), given)


def _refusal(status: int, code: str, message: str) -> Response:
    body = f"<Error><Code>{code}</Code><Message>{message}</Message></Error>"
    return Response(body, status, mimetype="application/xml")
