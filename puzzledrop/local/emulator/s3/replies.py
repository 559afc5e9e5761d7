"""S3's replies and refusals, as XML."""

import re
from typing import Any
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from xml.sax.saxutils import escape

from flask import Flask
from moto.s3.exceptions import S3ClientError

Reply = tuple[int, dict[str, Any], Any]  # the status, the headers and the body

_NAMESPACE = ' xmlns="http://s3.amazonaws.com/doc/2006-03-01/"'
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# moto checks little of a request, and fails in these ways on what it did not expect.
_REFUSALS: dict[type[Exception], tuple[int, str]] = {
    ExpatError: (400, "MalformedXML"),
    ParseError: (400, "MalformedXML"),
    AssertionError: (400, "InvalidArgument"),
    ValueError: (400, "InvalidArgument"),
    OverflowError: (400, "InvalidArgument"),
    LookupError: (400, "InvalidRequest"),
    TypeError: (400, "InvalidRequest"),
    AttributeError: (400, "InvalidRequest"),
    NotImplementedError: (405, "MethodNotAllowed"),
}


def bad_request(code: str, message: str) -> S3ClientError:
    return S3ClientError(code, message)


def refuse_bad_requests(application: Flask) -> None:
    """Clients would retry a 500. That is left for the server's own faults, such as an OSError."""

    def refuse(error: Exception) -> tuple[str, int, dict[str, str]]:
        status, code = next(reply for kind, reply in _REFUSALS.items() if isinstance(error, kind))
        fields = {"Code": code, "Message": f"The request cannot be read: {error!r}"}
        return _element("Error", fields), status, {"Content-Type": "application/xml"}

    for kind in _REFUSALS:
        application.register_error_handler(kind, refuse)


def xml_reply(name: str, fields: dict[str, Any], headers: dict[str, Any] | None = None) -> Reply:
    """A list repeats its element, and None leaves it out."""
    root = f"<{name}{_NAMESPACE}>{_content(fields)}</{name}>"
    kept = {key: value for key, value in (headers or {}).items() if key.lower() != "content-length"}
    return 200, kept, f'<?xml version="1.0" encoding="UTF-8"?>\n{root}'


def _element(name: str, value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, list):
        return "".join(_element(name, each) for each in value)
    return f"<{name}>{_content(value)}</{name}>"


def _content(value: Any) -> str:
    if isinstance(value, dict):
        return "".join(_element(name, each) for name, each in value.items())
    if isinstance(value, bool):
        return str(value).lower()
    return escape(_NOT_IN_XML.sub("\ufffd", str(value)), {"\r": "&#13;"})
