"""A link is the page's address, `#`, and a token: `NAME.SECRET`.

A browser never sends what follows the `#`, so the token is in no access log and no referrer.
The page puts it in its requests' bodies. What is stored is one small object, named for its hash.
"""

import hashlib
import json
from dataclasses import dataclass
from datetime import UTC, datetime

from handlers.keys import INVITATIONS, USAGE

NAME = r"[A-Za-z0-9_-]{1,64}"
SECRET_BYTES = 16
TOKEN = rf"{NAME}\.[0-9a-f]{{{2 * SECRET_BYTES}}}"
END_WITH_SERVE = "LINKS_END_WITH_SERVE"  # a variable that `serve` sets if it has no --data


@dataclass(frozen=True)
class Invitation:
    name: str
    expires: datetime
    quota: tuple[int, int] | None = None  # files and bytes. Links of release 0.2.0 have none

    def is_live(self) -> bool:
        return datetime.now(UTC) < self.expires

    def encode(self) -> bytes:
        return json.dumps(vars(self) | {"expires": self.expires.isoformat()}).encode()

    @classmethod
    def decode(cls, body: bytes) -> "Invitation | None":
        try:
            fields = json.loads(body)
            expires, quota = datetime.fromisoformat(fields["expires"]), fields.get("quota")
            return cls(str(fields["name"]), expires.astimezone(UTC), quota and tuple(quota))
        except (ValueError, LookupError, TypeError):
            return None


def folder(prefix: str, name: str | None) -> str:
    return prefix + INVITATIONS + (f"{name}/" if name else "")


def key_of(prefix: str, token: str) -> str:
    return folder(prefix, token.partition(".")[0]) + hashlib.sha256(token.encode()).hexdigest()


def usage_key(link_key: str) -> str:
    return USAGE.join(link_key.rsplit(INVITATIONS, 1))
