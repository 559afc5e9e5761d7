"""Serves the drop page, as its function's URL does on AWS.

No other module of the local stack imports an add-on, and a stack without the page never loads this.
"""

import base64
import hmac
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Request, Response
from werkzeug.utils import redirect

from puzzledrop.classroom import (
    END_WITH_SERVE,
    LARGEST_REQUEST,
    Exercise,
    PageRequest,
    Refusal,
    create_invitation,
    exercise_names,
    invitation_key,
    json_reply,
    live_invitation,
    live_invitations,
    signing_s3,
    usage_key,
)
from puzzledrop.errors import CommandError
from puzzledrop.local import signed_form
from puzzledrop.local.runner import Invoke, invoke_in_process
from puzzledrop.stack import Stack, buckets, local_stack

_FUNCTION = "DropFunction"
_UPLOAD_PATH = "upload"  # beside the page, so that a classroom needs no way to S3
_OWNERS_ONLY = "This link works only at the address that `serve` printed with it."
_OWNERS_LINK_NAME = "local"
_OWNERS_LINK_DAYS = 365
_OWNERS_TOKEN_KEY = "own-token"


def function_variables(
    resources: dict[str, Any], link_bucket: str, is_temporary: bool
) -> dict[str, str]:
    return {
        **resources[_FUNCTION]["Environment"]["Variables"],
        "LINK_BUCKET": link_bucket,
        "UPLOAD_URL": _UPLOAD_PATH,
        END_WITH_SERVE: "true" if is_temporary else "",
    }


def beside_the_buckets(
    gateway: WSGIApplication, resources: dict[str, Any], stack: Stack, warn: Callable[[str], None]
) -> WSGIApplication:
    """Serves the page at its own path, and leaves all other paths to the gateway."""
    page = _application(stack.s3, _start_function(resources), warn)

    def route(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if f"{environ['PATH_INFO']}/".startswith(local_stack.LOCAL_PAGE):
            return page(environ, start_response)
        return gateway(environ, start_response)

    return route


def for_a_class(
    resources: dict[str, Any], stack: Stack, warn: Callable[[str], None]
) -> WSGIApplication:
    """Serves only the page, and refuses the owner's link, which solves any input."""
    invoke = _start_function(resources)

    def guarded(event: dict[str, Any]) -> Any:
        if _is_owners_token(stack, _token_in(event)):
            return json_reply({"message": _OWNERS_ONLY}, 401)
        return invoke(event)

    return _application(stack.s3, guarded, warn)


def prepare_owners_link(stack: Stack, page_url: str) -> str:
    """Gives the link that `serve` makes for its own user, with a fresh quota.

    It is the same after a restart, since a browser's history belongs to its link.
    """
    token = _stored_token(stack)
    key = invitation_key(stack.prefix, token)
    stack.s3.delete_object(Bucket=stack.link_bucket, Key=usage_key(key))
    if not live_invitation(stack, key):
        token = create_invitation(stack, _OWNERS_LINK_NAME, _OWNERS_LINK_DAYS)
        stack.s3.put_object(Bucket=stack.link_bucket, Key=_OWNERS_TOKEN_KEY, Body=token.encode())
    return f"{page_url}#{token}"


def count_exercises(stack: Stack) -> int:
    return len(exercise_names(stack))


def addresses_of_links(stack: Stack) -> dict[str, list[str]]:
    """Gives the names of the exercises and invitations, by the page that their links lead to."""
    pairs = []
    for name in exercise_names(stack):
        with suppress(CommandError, ValueError):  # a broken roster must not keep `serve` down
            pairs.append((name, Exercise(stack, name).roster().page_url))
    pairs += [(each.name, each.page_url) for each in live_invitations(stack)]
    names: dict[str, list[str]] = {}
    for name, url in dict.fromkeys(pairs):
        if url:
            names.setdefault(url, []).append(name)
    return names


def _is_owners_token(stack: Stack, token: str) -> bool:
    if not token.startswith(f"{_OWNERS_LINK_NAME}."):  # a pupil's request needs no further read
        return False
    return hmac.compare_digest(token.encode(errors="replace"), _stored_token(stack).encode())


def _stored_token(stack: Stack) -> str:
    stored = buckets.content(stack, stack.link_bucket, _OWNERS_TOKEN_KEY)
    return stored.decode() if stored else ""


def _start_function(resources: dict[str, Any]) -> Invoke:
    signing_s3()  # the client is made now, as threads must not make it
    return invoke_in_process(resources[_FUNCTION])


def _application(s3: Any, invoke: Invoke, warn: Callable[[str], None]) -> WSGIApplication:
    """Serves the page and nothing else, so it is safe to offer to a network."""

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        with Request(environ, populate_request=False) as request:
            if (
                request.path in ("/", local_stack.LOCAL_PAGE.rstrip("/"))
                and request.method == "GET"
            ):
                response = redirect(local_stack.LOCAL_PAGE)
            elif not request.path.startswith(local_stack.LOCAL_PAGE):
                response = Response("Only the drop page is served here.\n", 404)
            elif request.path == local_stack.LOCAL_PAGE + _UPLOAD_PATH:
                response = signed_form.store(request, s3)
            else:
                response = _call_function(request, invoke, warn)
        # With no length, the connection ends after this reply, and makes room for the next visitor.
        del response.headers["Content-Length"]
        response.automatically_set_content_length = False
        return response(environ, start_response)

    return serve


def _token_in(event: dict[str, Any]) -> str:
    """Reads the request just as the function does, so that no spelling of a token slips past."""
    try:
        return str(PageRequest.of(event).fields().get("link"))
    except Refusal:
        return ""


def _call_function(request: Request, invoke: Invoke, warn: Callable[[str], None]) -> Response:
    event = {
        "version": "2.0",
        "rawPath": request.path.removeprefix(local_stack.LOCAL_PAGE.rstrip("/")),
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
