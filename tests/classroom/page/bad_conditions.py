"""What the page must work in spite of: a busy function, and an old browser."""

import threading
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

RETRYING = "The server is busy or out of reach. Trying again…"
LIKE_SAFARI_15 = """
for (const name of ["timeout", "any"]) delete AbortSignal[name];
for (const name of ["reason", "throwIfAborted"]) delete AbortSignal.prototype[name];
const typedArray = Object.getPrototypeOf(Uint8Array);
for (const { prototype } of [Array, String, typedArray]) {
  for (const name of ["at", "findLast", "findLastIndex", "toSorted", "toReversed", "toSpliced"]) {
    delete prototype[name];
  }
  delete prototype.with;
}
for (const name of ["CompressionStream", "DecompressionStream", "BroadcastChannel"]) {
  delete window[name];
}
delete window.requestIdleCallback;
delete Array.fromAsync;
delete Uint8Array.fromBase64;
delete Object.groupBy;
delete Promise.withResolvers;
delete Crypto.prototype.randomUUID;
delete HTMLFormElement.prototype.requestSubmit;
delete window.structuredClone;
delete Object.hasOwn;
"""
_THROTTLED = b'{"Message": "Rate Exceeded."}'


def refuse_once(page, path):
    """Gives the next such request a 429. The list gets what the page shows as it asks again."""
    messages = []
    requests = []

    def answer(route):
        requests.append(route.request)
        if len(requests) == 1:
            route.fulfill(status=429, body=_THROTTLED)
            return
        if page.locator("#retrying").is_visible():
            messages.append(page.locator("#retrying").text_content())
        route.continue_()

    page.route(f"**/{path}", answer, times=2)
    return messages


@contextmanager
def throttled(url, most_at_once, seconds_each):
    """Stands before `url` as Lambda's limit would. Yields its own address, and its statuses."""
    room = threading.Semaphore(most_at_once)
    statuses = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if not room.acquire(blocking=False):
                self.reply(429, [], _THROTTLED)
                return
            time.sleep(seconds_each)
            connection = HTTPConnection(urlsplit(url).netloc)
            connection.request(self.command, self.path, body, dict(self.headers))
            response = connection.getresponse()
            content = response.read()
            connection.close()
            room.release()
            self.reply(response.status, response.getheaders(), content)

        def do_POST(self):
            self.do_GET()

        def reply(self, status, headers, content):
            statuses.append(status)
            self.send_response(status)
            for name, value in headers:
                if name != "Transfer-Encoding":
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}", statuses
        finally:
            proxy.shutdown()
