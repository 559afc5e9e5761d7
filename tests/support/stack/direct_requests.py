"""Hands boto3's requests straight to a local stack, as HTTP costs more than moto's own work."""

import io
import sys
from contextlib import contextmanager
from unittest.mock import patch
from urllib.parse import unquote, urlsplit

from botocore.awsrequest import AWSResponse
from botocore.httpsession import URLLib3Session
from botocore.signers import RequestSigner
from urllib3 import HTTPResponse
from werkzeug.http import http_date
from werkzeug.test import run_wsgi_app

from puzzledrop.local import embedded

_MOST_THREADS = 8  # as many as the page has, so that its tests can race


@contextmanager
def past_the_sockets():
    """The servers that start meanwhile still listen, for browsers and other processes."""
    serving = embedded.serving_http
    send_over_http = URLLib3Session.send
    sign = RequestSigner.sign
    applications = {}

    @contextmanager
    def serving_directly_too(listener, application, threads, *limits):
        host, port = listener.getsockname()
        with (
            serving(listener, application, min(threads, _MOST_THREADS), *limits),
            patch.dict(applications, {f"{host}:{port}": application}),
        ):
            yield

    def sign_if_checked(signer, operation, request, *more, **options):
        """The local S3 checks no signature, but the page checks those of its forms."""
        is_direct = signer.signing_name == "s3" and urlsplit(request.url).netloc in applications
        if not is_direct or "s3-presign-post-fields" in request.context:
            sign(signer, operation, request, *more, **options)

    def send(session, request):
        application = applications.get(urlsplit(request.url).netloc)
        if application is None:
            return send_over_http(session, request)
        return _call(application, request)

    with (
        patch.object(embedded, "serving_http", serving_directly_too),
        patch.object(RequestSigner, "sign", sign_if_checked),
        patch.object(URLLib3Session, "send", send),
    ):
        yield


def _call(application, request):
    chunks, status, headers = run_wsgi_app(application, _environ(request), buffered=True)
    headers["Date"] = http_date()
    body = HTTPResponse(io.BytesIO(b"".join(chunks)), preload_content=False)
    return AWSResponse(request.url, int(status.split()[0]), dict(headers), body)


def _environ(request):
    url = urlsplit(request.url)
    body = _body(request)
    headers = {
        name.upper().replace("-", "_"): value.decode() if isinstance(value, bytes) else value
        for name, value in request.headers.items()
    }
    return {
        **{f"HTTP_{name}": value for name, value in headers.items()},
        "HTTP_HOST": url.netloc,
        "CONTENT_TYPE": headers.get("CONTENT_TYPE", ""),
        "CONTENT_LENGTH": str(len(body)),
        "REQUEST_METHOD": request.method,
        "REQUEST_URI": request.url.partition(url.netloc)[2],
        "PATH_INFO": unquote(url.path, "latin-1"),
        "QUERY_STRING": url.query,
        "wsgi.url_scheme": url.scheme,
        "wsgi.input": io.BytesIO(body),
        "wsgi.errors": sys.stderr,
    }


def _body(request):
    body = request.body or b""
    if isinstance(body, str):
        return body.encode()
    return body if isinstance(body, bytes) else body.read()
