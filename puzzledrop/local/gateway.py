"""The WSGI application in front of moto. It serves S3 and SQS, and no control API."""

import gc
import io
import ipaddress
import json
import re
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Request, Response
from werkzeug.utils import redirect

from puzzledrop.local import moto_backend
from puzzledrop.local.server import AsItIs
from puzzledrop.stack.served import LOCAL_NAMES, LOCAL_PAGE
from solver.results.documents import ENOUGH_FOR_A_PREVIEW

# Each of moto's SQS calls walks the whole queue, so uploads wait while it is deeper than this.
SHALLOW = 50
_LONGEST_HOLD_SECONDS = 10
_PUZZLES = f"/{LOCAL_NAMES['PuzzleBucket']}"
_RESULTS = f"/{LOCAL_NAMES['ResultsBucket']}/"
_ANYONE = "AWS4-HMAC-SHA256 Credential=local/20260101/us-east-1/s3/aws4_request"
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
        save: Callable[[set[tuple[str, str]]], bool] | None,
    ) -> None:
        self.queued = threading.Event()
        self._host_names = {"localhost", "host.docker.internal", host.lower()}
        self._services = services
        self._on_result = on_result
        self._hold_uploads = hold_uploads
        self._save = save

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        request = Request(environ, populate_request=False)
        if request.path == "/" and request.headers.get("Sec-Fetch-Mode") == "navigate":
            return redirect(LOCAL_PAGE)(environ, start_response)
        if "Origin" in request.headers or "Sec-Fetch-Site" in request.headers:
            refusal = "Browsers are refused. Use an S3 client, or the drop page's link.\n"
            return Response(refusal, status=403)(environ, start_response)
        if not self._is_our_name(request.headers.get("Host", "")):
            refusal = "This host name is refused. Use an IP address, or localhost.\n"
            return Response(refusal, status=403)(environ, start_response)

        signed_for = re.search(r"/([\w-]+)/aws4_request", request.headers.get("Authorization", ""))
        action = request.headers.get("X-Amz-Target", "").removeprefix("AmazonSQS.")
        name = signed_for[1] if signed_for else "sqs" if action else "s3"
        if name not in self._services:
            return Response(_NO_SUCH_SERVICE, status=400)(environ, start_response)

        environ = environ | (_as_moto_needs(request) if name == "s3" else {})
        if action == "ReceiveMessage":
            # A long poll would keep everyone else waiting for their turn.
            body = json.dumps(json.loads(request.get_data()) | {"WaitTimeSeconds": 0}).encode()
            environ |= {"wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": str(len(body))}

        path, is_write = environ["PATH_INFO"], request.method in ("PUT", "POST", "DELETE")
        queues = action.startswith("Send") or (is_write and path.startswith(_PUZZLES))
        if queues and self._hold_uploads:
            _wait_until_shallow()
        response = self._in_turn(self._services[name], environ)
        if queues:
            self.queued.set()
        if request.method == "PUT" and path.startswith(_RESULTS) and response.status_code == 200:
            environ["wsgi.input"].seek(0)
            self._on_result(environ["wsgi.input"].read(ENOUGH_FOR_A_PREVIEW))
        start_response(response.status, [(AsItIs(name), text) for name, text in response.headers])
        return response.iter_encoded()

    def _in_turn(self, service: WSGIApplication, environ: WSGIEnvironment) -> Response:
        """No client sees a write, or hears that it succeeded, before it is on disk."""
        with moto_backend.TURN:
            moto_backend.changed.clear()
            response = Response.from_app(service, environ, buffered=True)
            if int(environ.get("CONTENT_LENGTH") or 0) > 4 << 20:
                gc.collect()  # moto leaves the body in a reference cycle
            if self._save and not self._save(moto_backend.changed):
                return Response(_NOT_STORED, 507, mimetype="application/xml")
        return response

    def _is_our_name(self, host: str) -> bool:
        """A web page could point its own name at this address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if name not in self._host_names and not name.endswith(".localhost"):
                ipaddress.ip_address(name)
        except ValueError:
            return False
        return True


def _as_moto_needs(request: Request) -> dict[str, str]:
    """Changes to an S3 request, without which moto would treat it otherwise than S3 does."""
    changes = {"HTTP_HOST": "localhost"}  # it takes any name with a dot in it for a bucket's
    if "Authorization" not in request.headers:
        changes["HTTP_AUTHORIZATION"] = _ANYONE  # it keeps stored objects from unsigned requests
    if request.method == "PUT" and "form" in request.mimetype:
        changes["CONTENT_TYPE"] = "binary/octet-stream"  # it would store nothing
    changes["RAW_URI"] = request.environ["REQUEST_URI"]
    bucket, is_subdomain, _ = request.headers.get("Host", "").lower().partition(".localhost")
    if is_subdomain and bucket != "s3":
        for field, path in (("PATH_INFO", "PATH_INFO"), ("RAW_URI", "REQUEST_URI")):
            changes[field] = f"/{bucket.removesuffix('.s3')}{request.environ[path]}"
    return changes


def _wait_until_shallow() -> None:
    give_up_at = time.monotonic() + _LONGEST_HOLD_SECONDS
    while moto_backend.queue_length(LOCAL_NAMES["UploadQueue"]) > SHALLOW:
        if time.monotonic() > give_up_at:
            return
        time.sleep(0.05)
