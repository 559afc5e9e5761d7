"""The WSGI application in front of moto. It serves S3 and SQS, and no control API."""

import ctypes
import gc
import io
import ipaddress
import json
import re
import sys
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Request, Response
from werkzeug.utils import redirect

from puzzledrop.local.emulator.backends import MOTO_LOCK
from puzzledrop.local.emulator.changes import Changes, recording_changes
from puzzledrop.local.emulator.direct_queue import DirectQueue
from puzzledrop.local.emulator.http_server import CasePreservingHeader
from puzzledrop.stack import local_stack
from solver.results.documents import ENOUGH_FOR_A_PREVIEW

# Each of moto's SQS calls walks the whole queue, so uploads wait while it is deeper than this.
MAX_QUEUE_DEPTH = 50
_LONGEST_HOLD_SECONDS = 10
_BYTES_BETWEEN_COLLECTIONS = 8 << 20
_QUEUE = DirectQueue(local_stack.LOCAL_NAMES["UploadQueue"])
_PUZZLES = f"/{local_stack.LOCAL_NAMES['PuzzleBucket']}"
_RESULTS = f"/{local_stack.LOCAL_NAMES['ResultsBucket']}/"
_ANYONE = "AWS4-HMAC-SHA256 Credential=local/20260101/us-east-1/s3/aws4_request"
# To an address such as 0.0.0.0, a browser's GET looks like any client's. So the reply tells it to
# hand the object to no other page, and to run no script in it.
_NO_USE_TO_A_WEB_PAGE = {
    "Cross-Origin-Resource-Policy": "same-origin",
    "Content-Security-Policy": "sandbox",
}
_NO_SUCH_SERVICE = (
    "<ErrorResponse><Error><Code>InvalidAction</Code>"
    "<Message>puzzledrop serves only S3 and SQS.</Message></Error></ErrorResponse>"
)
_NOT_STORED = (
    "<Error><Code>InsufficientStorage</Code><Message>The server's disk is full.</Message></Error>"
)


class Gateway:
    def __init__(
        self,
        host: str,
        services: Mapping[str, WSGIApplication],
        on_result: Callable[[bytes], None],
        hold_uploads: bool,
        save: Callable[[Changes], bool] | None,
    ) -> None:
        self.queued = threading.Event()  # set when a request may have queued a message
        self._host_names = {"localhost", "host.docker.internal", host.lower()}
        self._services = services
        self._on_result = on_result
        self._hold_uploads = hold_uploads
        self._save = save
        self._uncollected_bytes = 0

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        request = Request(environ, populate_request=False)
        refusal = self._refusal(request)
        if refusal is not None:
            return refusal(environ, start_response)

        service = _service_of(request)
        environ = environ | _changes_for_moto(request, service)
        adds_to_queue = _adds_to_queue(request, environ["PATH_INFO"])
        if adds_to_queue and self._hold_uploads:
            _wait_for_room_in_queue()
        response = self._call_and_save(self._services[service], environ)
        if adds_to_queue:
            self.queued.set()
        if _stored_a_result(environ, response):
            self._announce_result(environ)
        return _send(response, start_response)

    def _refusal(self, request: Request) -> Response | None:
        """Gives the reply to a request that must not reach moto."""
        if request.path == "/" and request.headers.get("Sec-Fetch-Mode") == "navigate":
            return redirect(local_stack.LOCAL_PAGE)
        if "Origin" in request.headers or "Sec-Fetch-Site" in request.headers:
            advice = "Browsers are refused. Use an S3 client, or the drop page's link.\n"
            return Response(advice, status=403)
        if not self._is_our_name(request.headers.get("Host", "")):
            advice = "This host name is refused. Use an IP address, or localhost.\n"
            return Response(advice, status=403)
        if _service_of(request) not in self._services:
            return Response(_NO_SUCH_SERVICE, status=400)
        return None

    def _call_and_save(self, service: WSGIApplication, environ: WSGIEnvironment) -> Response:
        """No client sees a write, or hears that it succeeded, before it is on disk."""
        is_read = environ["REQUEST_METHOD"].upper() in ("GET", "HEAD")
        with MOTO_LOCK, recording_changes() as changes:
            try:
                response = Response.from_app(service, environ, buffered=True)
            finally:  # moto may fail after it has made a change
                is_saved = is_read or not self._save or self._save(changes)
            self._free_old_bodies(environ)
        if not is_saved:
            return Response(_NOT_STORED, 507, mimetype="application/xml")
        return response

    def _free_old_bodies(self, environ: WSGIEnvironment) -> None:
        self._uncollected_bytes += int(environ.get("CONTENT_LENGTH") or 0)
        if self._uncollected_bytes > _BYTES_BETWEEN_COLLECTIONS:
            self._uncollected_bytes = 0
            _give_memory_back()

    def _announce_result(self, environ: WSGIEnvironment) -> None:
        body = environ["wsgi.input"]
        body.seek(0)
        self._on_result(body.read(ENOUGH_FOR_A_PREVIEW))

    def _is_our_name(self, host: str) -> bool:
        """Accepts only addresses and local names, as a web page could point its own name here."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if name not in self._host_names and not name.endswith(".localhost"):
                ipaddress.ip_address(name)
        except ValueError:
            return False
        return True


def _give_memory_back() -> None:
    """moto leaves each body in a reference cycle, and glibc keeps what each thread has freed."""
    gc.collect()
    if sys.platform == "linux":
        trim = getattr(ctypes.CDLL(None), "malloc_trim", None)  # musl has none
        if trim:
            trim(0)


def _service_of(request: Request) -> str:
    """Names the service that the request is signed for. An unsigned one is for SQS or S3."""
    signed_for = re.search(r"/([\w-]+)/aws4_request", request.headers.get("Authorization", ""))
    if signed_for:
        return signed_for[1]
    return "sqs" if _sqs_action(request) else "s3"


def _sqs_action(request: Request) -> str:
    return request.headers.get("X-Amz-Target", "").removeprefix("AmazonSQS.")


def _changes_for_moto(request: Request, service: str) -> WSGIEnvironment:
    changes: WSGIEnvironment = {}
    if service == "s3":
        changes |= _changes_for_s3(request)
    if _sqs_action(request) == "ReceiveMessage":
        changes |= _without_long_poll(request)
    return changes


def _without_long_poll(request: Request) -> WSGIEnvironment:
    """A long poll would hold moto's lock, and keep everyone else waiting."""
    body = request.get_data()
    with suppress(ValueError, TypeError):  # moto refuses what cannot be read
        body = json.dumps(json.loads(body) | {"WaitTimeSeconds": 0}).encode()
    return {"wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": str(len(body))}


def _changes_for_s3(request: Request) -> WSGIEnvironment:
    """Without these changes, moto would treat the request otherwise than S3 does."""
    changes = {"HTTP_HOST": "localhost"}  # it takes any name with a dot in it for a bucket's
    if "Authorization" not in request.headers:
        changes["HTTP_AUTHORIZATION"] = _ANYONE  # it keeps stored objects from unsigned requests
    if request.method == "PUT" and "form" in request.mimetype:
        changes["CONTENT_TYPE"] = "binary/octet-stream"  # it would store nothing
    changes["RAW_URI"] = request.environ["REQUEST_URI"]
    bucket = _bucket_in_host(request)
    if bucket is not None:
        changes["PATH_INFO"] = f"/{bucket}{request.environ['PATH_INFO']}"
        changes["RAW_URI"] = f"/{bucket}{request.environ['REQUEST_URI']}"
    return changes


def _bucket_in_host(request: Request) -> str | None:
    """Finds `puzzles` in the host `puzzles.localhost` or `puzzles.s3.localhost`."""
    subdomain, found, _ = request.headers.get("Host", "").lower().partition(".localhost")
    if not found or subdomain == "s3":
        return None
    return subdomain.removesuffix(".s3")


def _adds_to_queue(request: Request, path: str) -> bool:
    if _sqs_action(request).startswith("Send"):
        return True
    return request.method in ("PUT", "POST", "DELETE") and path.startswith(_PUZZLES)


def _wait_for_room_in_queue() -> None:
    give_up_at = time.monotonic() + _LONGEST_HOLD_SECONDS
    while _QUEUE.length() > MAX_QUEUE_DEPTH:
        if time.monotonic() > give_up_at:
            return
        time.sleep(0.05)


def _stored_a_result(environ: WSGIEnvironment, response: Response) -> bool:
    is_put = environ["REQUEST_METHOD"].upper() == "PUT"
    return is_put and environ["PATH_INFO"].startswith(_RESULTS) and response.status_code == 200


def _send(response: Response, start_response: StartResponse) -> Iterable[bytes]:
    response.headers.update(_NO_USE_TO_A_WEB_PAGE)
    start_response(
        response.status, [(CasePreservingHeader(name), value) for name, value in response.headers]
    )
    return response.iter_encoded()
