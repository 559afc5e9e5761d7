"""The WSGI application in front of moto. It serves S3 and SQS, and no control API."""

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
from puzzledrop.local.addresses import LOCAL_NAMES, LOCAL_PAGE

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


class Gateway:
    def __init__(
        self,
        host: str,
        services: Mapping[str, WSGIApplication],
        on_result: Callable[[bytes], None],
        hold_uploads: bool,
    ) -> None:
        self.queued = threading.Event()
        self._host_names = {"localhost", "host.docker.internal", host.lower()}
        self._services = services
        self._on_result = on_result
        self._hold_uploads = hold_uploads
        # moto is not thread-safe: at once, requests lose messages and pass the same condition.
        self._turn = threading.Lock()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        request = Request(environ)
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

        body = request.get_data()
        if action == "ReceiveMessage":
            # A long poll would keep everyone else waiting for their turn.
            body = json.dumps(json.loads(body) | {"WaitTimeSeconds": 0}).encode()
        environ = environ | {"wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": str(len(body))}
        if name == "s3":
            environ |= _as_moto_needs(request)

        path, is_write = environ["PATH_INFO"], request.method in ("PUT", "POST", "DELETE")
        queues = action.startswith("Send") or (is_write and path.startswith(_PUZZLES))
        if queues and self._hold_uploads:
            _wait_until_shallow()
        with self._turn:
            response = Response.from_app(self._services[name], environ, buffered=True)
        if queues:
            self.queued.set()
        if request.method == "PUT" and path.startswith(_RESULTS) and response.status_code == 200:
            self._on_result(body)
        start_response(response.status, response.headers.to_wsgi_list())
        return response.iter_encoded()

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
    bucket, is_subdomain, _ = request.headers.get("Host", "").lower().partition(".localhost")
    if is_subdomain and bucket != "s3":
        for field in request.environ.keys() & {"PATH_INFO", "RAW_URI", "REQUEST_URI"}:
            changes[field] = f"/{bucket.removesuffix('.s3')}{request.environ[field]}"
    return changes


def _wait_until_shallow() -> None:
    give_up_at = time.monotonic() + _LONGEST_HOLD_SECONDS
    while moto_backend.queue_length(LOCAL_NAMES["UploadQueue"]) > SHALLOW:
        if time.monotonic() > give_up_at:
            return
        time.sleep(0.05)
