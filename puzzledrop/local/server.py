"""moto's S3 and SQS over HTTP, and nothing else of moto's: no other service, no control API."""

import io
import ipaddress
import json
import re
import socket
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIEnvironment

from moto.core.models import DEFAULT_ACCOUNT_ID
from moto.moto_server import werkzeug_app
from moto.s3.models import s3_backends
from moto.sqs.models import sqs_backends
from werkzeug import Request, Response
from werkzeug.serving import make_server

from puzzledrop.errors import CommandError
from puzzledrop.stack import LOCAL_NAMES, LOCAL_REGION

# Each of moto's SQS calls walks the whole queue, so uploads wait while it is deeper than this.
SHALLOW = 50
_LONGEST_HOLD_SECONDS = 10
_PUZZLES = f"/{LOCAL_NAMES['PuzzleBucket']}/"
_RESULTS = f"/{LOCAL_NAMES['ResultsBucket']}/"
_NO_SUCH_SERVICE = (
    "<ErrorResponse><Error><Code>InvalidAction</Code>"
    "<Message>puzzledrop serves only S3 and SQS.</Message></Error></ErrorResponse>"
)


class Gateway:
    """The WSGI application in front of moto."""

    def __init__(self, host: str) -> None:
        self.host_names = {"localhost", "host.docker.internal", host.lower()}
        self.hold_uploads = False
        self.on_result: Callable[[bytes], None] = lambda body: None
        self.queued = threading.Event()
        werkzeug_app.DISABLE_GLOBAL_CORS = True  # type: ignore[attr-defined]
        self._services = {name: werkzeug_app.create_backend_app(name) for name in ("s3", "sqs")}
        # moto is not thread-safe: at once, requests lose messages and pass the same condition.
        self._turn = threading.Lock()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        request = Request(environ)
        if self._is_from_a_web_page(request):
            refusal = "Use an S3 client, at an IP address or localhost. Browsers are refused.\n"
            return Response(refusal, status=403)(environ, start_response)

        body = request.get_data()
        signed_for = re.search(r"/([\w-]+)/aws4_request", request.headers.get("Authorization", ""))
        action = request.headers.get("X-Amz-Target", "").removeprefix("AmazonSQS.")
        service = self._services.get(signed_for[1] if signed_for else "sqs" if action else "s3")
        if not service:
            return Response(_NO_SUCH_SERVICE, status=400)(environ, start_response)

        if action == "ReceiveMessage":
            # A long poll would keep everyone else waiting for their turn.
            body = json.dumps(json.loads(body) | {"WaitTimeSeconds": 0}).encode()
            environ["CONTENT_LENGTH"] = str(len(body))
        environ["wsgi.input"] = io.BytesIO(body)

        is_write = request.method in ("PUT", "POST")
        queues = action.startswith("Send") or (is_write and request.path.startswith(_PUZZLES))
        if queues and self.hold_uploads:
            self._wait_until_shallow()
        with self._turn:
            response = Response.from_app(service, environ, buffered=True)
        if queues:
            self.queued.set()
        if is_write and request.path.startswith(_RESULTS) and response.status_code == 200:
            self.on_result(body)
        start_response(response.status, response.headers.to_wsgi_list())
        return response.iter_encoded()

    def _is_from_a_web_page(self, request: Request) -> bool:
        """Without CORS a page can still post a form, or point its own name at this address."""
        if "Origin" in request.headers or "Sec-Fetch-Site" in request.headers:
            return True
        try:
            name = urlsplit(f"//{request.headers.get('Host', '')}").hostname or ""
            if name not in self.host_names:
                ipaddress.ip_address(name)
        except ValueError:
            return True
        return False

    def _wait_until_shallow(self) -> None:
        queue = sqs_backends[DEFAULT_ACCOUNT_ID][LOCAL_REGION].queues[LOCAL_NAMES["UploadQueue"]]
        give_up_at = time.monotonic() + _LONGEST_HOLD_SECONDS
        while queue.approximate_number_of_messages > SHALLOW and time.monotonic() < give_up_at:
            time.sleep(0.05)


class _QuietHandler(werkzeug_app.MotoRequestHandler):
    def log_request(self, *_: Any) -> None:
        pass


@contextmanager
def listen(host: str, port: int) -> Iterator[tuple[Gateway, int]]:
    """Serves until the block ends, and then forgets all that was stored."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        # Bound here because werkzeug would print its own advice and exit.
        listener = socket.create_server((host, port), family=family, backlog=128)
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0]
        advice = "Choose another --port or --host."
        raise CommandError(f"Cannot listen on {host} port {port}: {reason}. {advice}") from error

    with listener:
        gateway = Gateway(host)
        server = make_server(
            host, port, gateway, threaded=True, request_handler=_QuietHandler, fd=listener.fileno()
        )
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield gateway, listener.getsockname()[1]
        finally:
            server.shutdown()
            server.server_close()
            s3_backends[DEFAULT_ACCOUNT_ID]["aws"].reset()
            sqs_backends[DEFAULT_ACCOUNT_ID][LOCAL_REGION].reset()
