"""A function URL's requests and replies, and the headers that keep a browser strict."""

import base64
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

Fields = dict[str, Any]  # a JSON object
Reply = dict[str, Any]  # what the function returns to Lambda

LARGEST_REQUEST = 128 << 10  # enough to sign for 100 long names
_FORBIDDEN = (
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
)


class Refusal(Exception):
    """Ends a request. The page shows the message to the visitor."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class PageRequest:
    method: str
    path: str
    headers: dict[str, str]
    body: str
    is_base64: bool

    @classmethod
    def of(cls, event: dict[str, Any]) -> "PageRequest":
        headers = event.get("headers", {})
        return cls(
            method=event["requestContext"]["http"]["method"],
            path=event["rawPath"],
            headers={name.lower(): value for name, value in headers.items()},
            body=event.get("body") or "",
            is_base64=bool(event.get("isBase64Encoded")),
        )

    def fields(self) -> Fields:
        """Gives the JSON object in the body. Refuses a request that the page would not send."""
        if self._body_size() > LARGEST_REQUEST:
            raise Refusal(413, "The request is too large.")
        if self._is_from_another_site():
            raise Refusal(403, "Requests from other sites are refused.")
        try:
            body = base64.b64decode(self.body) if self.is_base64 else self.body
            fields = json.loads(body)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise Refusal(400, "The request must be a JSON object.")
        return fields

    def _body_size(self) -> float:
        if self.is_base64:
            return len(self.body) * 3 / 4
        return len(self.body)

    def _is_from_another_site(self) -> bool:
        if self.headers.get("sec-fetch-site", "same-origin") != "same-origin":
            return True
        origin = self.headers.get("origin")
        if origin is None:
            return False
        _scheme, _, host = origin.partition("://")
        return host != self.headers.get("host")


def json_reply(fields: Fields, status: int = 200) -> Reply:
    return reply(json.dumps(fields), "application/json", status)


def reply(body: str, content_type: str, status: int = 200, allowed: Sequence[str] = ()) -> Reply:
    """`allowed` has the only exceptions to a Content-Security-Policy that forbids everything."""
    policy = "; ".join([*allowed, *_FORBIDDEN])
    headers = {
        "Content-Type": f"{content_type}; charset=utf-8",
        "Content-Security-Policy": policy,
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-store",
    }
    return {"statusCode": status, "headers": headers, "body": body}
