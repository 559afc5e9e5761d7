"""Serves the drop page, as its function's URL does on AWS."""

import base64
from collections.abc import Callable, Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Request, Response
from werkzeug.utils import redirect

from puzzledrop.classroom import LARGEST_REQUEST, PageRequest, Refusal, json_reply
from puzzledrop.local import signed_form
from puzzledrop.local.function import Invoke
from puzzledrop.local.log import warn
from puzzledrop.stack.served import LOCAL_PAGE

UPLOAD_PATH = "upload"  # beside the page, so that a classroom needs no way to S3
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
                response = signed_form.store(request, s3)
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
            return json_reply({"message": _OWNERS_ONLY}, 401)
        return invoke(event)

    return guarded


def _token_in(event: dict[str, Any]) -> str:
    """Reads the request just as the function does, so that no spelling of a token slips past."""
    try:
        return str(PageRequest.of(event).fields().get("link"))
    except Refusal:
        return ""


def _call_function(request: Request, invoke: Invoke) -> Response:
    event = {
        "version": "2.0",
        "rawPath": request.path.removeprefix(LOCAL_PAGE.rstrip("/")),
        "headers": {name.lower(): value for name, value in request.headers},
        "requestContext": {"http": {"method": request.method}},
        # That is enough for the function to refuse a longer one.
        "body": base64.b64encode(request.stream.read(LARGEST_REQUEST + 1)).decode(),
        "isBase64Encoded": True,
    }
    try:
        reply = invoke(event)
    except Exception as error:
        warn(f"The page's function failed: {error}")
        return Response("Internal Server Error", 502)
    return Response(reply["body"], reply["statusCode"], reply["headers"])
