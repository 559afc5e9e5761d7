"""A function URL's requests and replies, and the headers that keep a browser strict."""

import base64
import json
from dataclasses import dataclass
from typing import Any

Reply = dict[str, Any]

LARGEST_REQUEST = 128 << 10  # enough to sign for 100 long names


class Refusal(Exception):
    """Ends a request. The page shows the message to the visitor."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    headers: dict[str, str]
    body: str
    is_base64: bool

    @classmethod
    def of(cls, event: dict[str, Any]) -> "Request":
        headers = {name.lower(): value for name, value in event.get("headers", {}).items()}
        method, body = event["requestContext"]["http"]["method"], event.get("body") or ""
        return cls(method, event["rawPath"], headers, body, bool(event.get("isBase64Encoded")))

    def fields(self) -> dict[str, Any]:
        """The JSON in the body, if the page itself sent it."""
        if len(self.body) * (0.75 if self.is_base64 else 1) > LARGEST_REQUEST:
            raise Refusal(413, "The request is too large.")
        origin = self.headers.get("origin")
        is_foreign = origin is not None and origin.partition("://")[2] != self.headers.get("host")
        if is_foreign or self.headers.get("sec-fetch-site", "same-origin") != "same-origin":
            raise Refusal(403, "Requests from other sites are refused.")
        try:
            fields = json.loads(base64.b64decode(self.body) if self.is_base64 else self.body)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise Refusal(400, "The request must be a JSON object.")
        return fields


def as_json(fields: dict[str, Any], status: int = 200) -> Reply:
    return reply(json.dumps(fields), "application/json", status)


def reply(body: str, content_type: str, status: int = 200, upload_origin: str = "") -> Reply:
    destinations = f"'self' {upload_origin}".rstrip()
    policy = (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; "
        f"connect-src {destinations}; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
    headers = {
        "Content-Type": f"{content_type}; charset=utf-8",
        "Content-Security-Policy": policy,
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-store",
    }
    return {"statusCode": status, "headers": headers, "body": body}
