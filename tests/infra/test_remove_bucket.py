"""The script that removes a bucket, on an S3 whose listings start with an empty page."""

import os
import re
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.support.samples import ROOT

TOOLS = ROOT / ".venv-sam/bin"
EMPTY_PAGE = "<IsTruncated>true</IsTruncated><NextKeyMarker>0</NextKeyMarker>"


class GappyS3(BaseHTTPRequestHandler):
    def do_GET(self):
        if "versions" not in self.path:
            self._reply(403)
        elif "key-marker" not in self.path:
            self._reply(200, f"<Page>{EMPTY_PAGE}</Page>")
        else:
            entry = "<Version><Key>{}</Key><VersionId>1</VersionId><Size>1</Size></Version>"
            self._reply(200, f"<Page>{''.join(map(entry.format, self.server.keys))}</Page>")

    def do_POST(self):
        request = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.keys -= set(re.findall("<Key>(.*?)</Key>", request))
        self._reply(200, "<DeleteResult/>")

    def do_HEAD(self):
        self._reply(200)

    def do_DELETE(self):
        self._reply(409 if self.server.keys else 204)

    def _reply(self, status, body=""):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body.encode())


@pytest.mark.slow
def test_it_follows_the_token_past_an_empty_page():
    with HTTPServer(("127.0.0.1", 0), GappyS3) as server:
        server.keys = {"a.in"}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        variables = os.environ | {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.server_port}",
            "AWS_ENDPOINT_URL_S3": f"http://127.0.0.1:{server.server_port}",
            "PATH": f"{TOOLS}{os.pathsep}{os.environ['PATH']}",
        }
        command = [ROOT / "infra/remove-bucket.sh", "--yes", "gappy"]
        run = subprocess.run(command, env=variables, capture_output=True, text=True, check=False)
        server.shutdown()
    assert run.returncode == 0, run.stderr
    assert 'keys:\n  "a.in"\n' in run.stdout
    assert server.keys == set()
