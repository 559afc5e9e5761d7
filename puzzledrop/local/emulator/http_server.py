"""Serves a WSGI application with waitress. Each port has threads and limits of its own."""

import logging
import re
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from wsgiref.types import WSGIApplication

from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server

from puzzledrop.errors import CommandError

_MOST_CONNECTIONS = 400  # each may need a temporary file too. Further ones wait their turn
_IDLE_SECONDS = 15
_TOO_LARGE = 10**9  # moto holds a body in memory several times while it takes it
_METADATA_NAME = re.compile(rb"(?<=\r\n)x-amz-meta-[^:\r\n]*", re.IGNORECASE)
ESCAPED_UNDERSCORE = ".underscore."


class CasePreservingHeader(str):
    """waitress cannot capitalise this header name. boto3 tells metadata apart by case."""

    def split(self, *_: Any, **__: Any) -> list[str]:
        return [self]

    def capitalize(self) -> str:
        return self


class _Parser(HTTPRequestParser):
    def parse_header(self, header_plus: bytes) -> None:
        """waitress drops a header with `_` in its name, as WSGI cannot tell that from `-`."""
        super().parse_header(_METADATA_NAME.sub(_escape_underscores, header_plus))


def _escape_underscores(name: re.Match[bytes]) -> bytes:
    return name[0].replace(b"_", ESCAPED_UNDERSCORE.encode())


class _Channel(HTTPChannel):
    parser_class = _Parser

    def send_continue(self) -> None:
        """For an empty file, waitress would ask for the body, and then wait for it for ever."""
        if not (self.request and self.request.completed):
            super().send_continue()


def bind_port(host: str, port: int) -> socket.socket:
    """Opens the port. Clients can connect at once, and they wait for `serving_http`."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0]
        advice = "Choose another port or host."
        raise CommandError(f"Cannot listen on {host} port {port}: {reason}. {advice}") from error


@contextmanager
def serving_http(
    listener: socket.socket,
    application: WSGIApplication,
    threads: int,
    largest_body: int = _TOO_LARGE,
) -> Iterator[None]:
    logging.getLogger("waitress").setLevel(logging.ERROR)  # it warns whenever it is busy
    _allow_more_open_files()
    channels: dict[int, Any] = {}
    server: Any = create_server(
        application,
        channels,
        sockets=[listener],
        threads=threads,
        connection_limit=_MOST_CONNECTIONS,
        channel_timeout=_IDLE_SECONDS,
        cleanup_interval=1,
        max_request_header_size=32 << 10,
        max_request_body_size=largest_body,
        recv_bytes=256 << 10,  # the default costs a turn of the loop for each 8 KiB
        log_socket_errors=False,
    )
    server.channel_class = _Channel
    stopping = threading.Event()

    def run() -> None:  # waitress's own loop cannot be stopped from another thread
        while not stopping.is_set():
            wasyncore.loop(timeout=1, use_poll=True, map=channels, count=1)

    loop = threading.Thread(target=run, daemon=True)
    loop.start()
    try:
        yield
    finally:
        server.task_dispatcher.shutdown(timeout=0.5)
        stopping.set()
        server.pull_trigger()
        loop.join()
        wasyncore.close_all(channels)


def _allow_more_open_files() -> None:
    """macOS starts a process at 256 files, which is fewer than the connections need."""
    if sys.platform != "win32":
        import resource

        soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = min(4096, hard_limit)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft_limit, wanted), hard_limit))
