"""A round of the sweep, over buckets in which every upload has its result."""

import hashlib
import json
import multiprocessing
import os
import socket
import sys
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from unittest.mock import patch
from urllib.parse import parse_qs, urlsplit

from benchmarks.measuring import Process, Row, ms, process
from puzzledrop.local import dummy_environment

_ROUND = "import json; from handlers.sweep.app import handler; print(json.dumps(handler({}, None)))"
_UPLOADED_AT = datetime.fromtimestamp(time.time() - 600, UTC).strftime("%Y-%m-%dT%H:%M:%S.000Z")


def rows() -> Iterator[Row]:
    small = _sweep(10_000)
    large = _sweep(100_000)
    measured = f"{ms(small.seconds)} and {ms(large.seconds)}"
    ratio = large.seconds / small.seconds
    what = "a sweep of 10,000 and 100,000 keys"
    yield Row(what, measured, f"{ratio:.1f}x time", "12 or less", ratio <= 12)

    measured = f"{small.megabytes:.0f} MB and {large.megabytes:.0f} MB"
    ratio = large.megabytes / small.megabytes
    yield Row("its memory", measured, f"{ratio:.2f}x memory", "1.05 or less", ratio <= 1.05)


def _sweep(keys: int) -> Process:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = multiprocessing.Process(target=_serve, args=(listener, keys))
        server.start()
        variables = dummy_environment() | {
            "AWS_ENDPOINT_URL_S3": f"http://127.0.0.1:{listener.getsockname()[1]}",
            "PUZZLE_BUCKET": "puzzles",
            "RESULTS_BUCKET": "results",
            "QUEUE_URL": "uploads",
        }
        try:
            with patch.dict(os.environ, variables, clear=True):
                run = process(sys.executable, "-c", _ROUND)
        finally:
            server.kill()
    findings = json.loads(run.output.splitlines()[-1])
    assert findings["checked"] == keys
    assert findings["missing"] == 0
    return run


def _serve(listener: socket.socket, keys: int) -> None:
    """moto would be the limit, so this makes its replies up."""
    server = ThreadingHTTPServer(("", 0), partial(_Handler, keys), bind_and_activate=False)
    server.socket = listener
    server.serve_forever()


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, keys: int, *arguments: Any) -> None:
        self._keys = keys
        super().__init__(*arguments)

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        if url.query:
            self._reply(200, _listing(parse_qs(url.query, keep_blank_values=True), self._keys))
        else:
            self._reply(404, "<Error><Code>NoSuchKey</Code></Error>")

    def do_POST(self) -> None:
        self._reply(200, '{"Attributes": {"CreatedTimestamp": "0"}}')

    def do_PUT(self) -> None:
        self._reply(200, "")

    def do_HEAD(self) -> None:
        """The last key of each page is in doubt, as its older versions would be on the next."""
        key = self.path.removeprefix("/results/").removesuffix(".json")
        self.send_response(200)
        self.send_header("ETag", "0")
        self.send_header("x-amz-meta-source-version-id", "1")
        self.send_header("x-amz-meta-solver-version", "0")
        self.send_header("x-amz-meta-source-key-sha256", hashlib.sha256(key.encode()).hexdigest())
        self.end_headers()

    def log_message(self, *_: Any) -> None:
        pass

    def _reply(self, status: int, body: str) -> None:
        self.rfile.read(int(self.headers["Content-Length"] or 0))
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body.encode())


def _listing(query: dict[str, list[str]], keys: int) -> str:
    if "versions" in query:
        tag, ending = "Version", ".in"
        start = int(query.get("key-marker", ["-1"])[0].partition(".")[0]) + 1
    else:
        tag, ending = "Contents", ".in.json"
        start = int(query["start-after"][0].partition(".")[0])
    end = min(start + 1000, keys)
    items = "".join(
        f"<{tag}><Key>{number:06}{ending}</Key><Size>99</Size><ETag>0</ETag>"
        "<VersionId>1</VersionId><IsLatest>true</IsLatest><StorageClass>STANDARD</StorageClass>"
        f"<LastModified>{_UPLOADED_AT}</LastModified></{tag}>"
        for number in range(start, end)
    )
    more = f"<IsTruncated>true</IsTruncated><NextKeyMarker>{end - 1:06}.in</NextKeyMarker>"
    return f"<Listing>{items}{more if end < keys else ''}</Listing>"
