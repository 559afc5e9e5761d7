"""The least S3 that a handler can be run against over HTTPS."""

import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address
from pathlib import Path
from typing import Any

import botocore
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


@dataclass(frozen=True)
class Server:
    url: str
    ca_bundle: Path  # botocore's own, with the server's certificate added


@contextmanager
def s3_stand_in(
    folder: Path, upload: bytes, delay: float = 0, certified_for: str = "127.0.0.1"
) -> Iterator[Server]:
    """Every key holds `upload`, and every write succeeds."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self) -> None:
            self._reply(upload)

        def do_PUT(self) -> None:
            while not self.headers["Content-Length"] and (size := int(self.rfile.readline(), 16)):
                self.rfile.read(size + 2)
            self.rfile.read(int(self.headers["Content-Length"] or 2))
            self._reply(b"")

        def _reply(self, body: bytes) -> None:
            time.sleep(delay)
            head = f'HTTP/1.1 200 OK\r\nETag: "0"\r\nContent-Length: {len(body)}\r\n\r\n'
            self.wfile.write(head.encode() + body)

        def handle(self) -> None:
            with suppress(OSError):
                super().handle()

        def log_message(self, *_: Any) -> None:
            pass

    certificate, key = _self_signed(certified_for)
    (folder / "server.pem").write_bytes(certificate + key)
    ca_bundle = folder / "trusted.pem"
    ca_bundle.write_bytes(
        Path(botocore.__file__).with_name("cacert.pem").read_bytes() + certificate
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "server.pem")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket.listen(64)
        server.socket = context.wrap_socket(server.socket, True, do_handshake_on_connect=False)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield Server(f"https://127.0.0.1:{server.server_port}", ca_bundle)
        finally:
            server.shutdown()


def _self_signed(address: str) -> tuple[bytes, bytes]:
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=stand-in")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(days=1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(address))]), False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem), secret
