"""A link is the page's address, `#`, and a token: `NAME.SECRET`, or `NAME.pupil.SECRET`.

A browser never sends what follows the `#`, so the token is in no access log and no referrer.
The page puts it in its requests' bodies. What is stored is one small object, named for its hash.
"""

import hashlib
import json
from dataclasses import dataclass
from datetime import UTC, datetime

from puzzledrop.stack.drop_keys import EXERCISES, INVITATIONS, USAGE

NAME = r"[A-Za-z0-9_-]{1,64}"
SECRET_BYTES = 16
PUPIL = "pupil."  # a page that is too old for exercises refuses this, and gives no answer away
TOKEN = rf"{NAME}\.(?:pupil\.)?[0-9a-f]{{{2 * SECRET_BYTES}}}"
END_WITH_SERVE = "LINKS_END_WITH_SERVE"  # a variable that `serve` sets if it has no --data


@dataclass(frozen=True)
class Invitation:
    name: str
    expires: datetime
    quota: tuple[int, int] | None = None  # files and bytes. Links of release 0.2.0 have none
    pupil: str | None = None  # an id, in the exercise `name`
    puzzle: str = ""  # that exercise's

    def is_live(self) -> bool:
        return datetime.now(UTC) < self.expires

    def encode(self) -> bytes:
        return json.dumps(vars(self) | {"expires": self.expires.isoformat()}).encode()

    @classmethod
    def decode(cls, body: bytes) -> "Invitation | None":
        try:
            fields = json.loads(body)
            expires, quota = datetime.fromisoformat(fields["expires"]), fields.get("quota")
            own = quota and tuple(quota), fields.get("pupil"), fields.get("puzzle", "")
            return cls(str(fields["name"]), expires.astimezone(UTC), *own)
        except (ValueError, LookupError, TypeError):
            return None


@dataclass(frozen=True)
class Exercise:
    """Where an exercise is stored. A pupil is a random id, and only the roster has their name."""

    prefix: str
    name: str

    @property
    def folder(self) -> str:
        return f"{self.prefix}{EXERCISES}{self.name}/"

    @property
    def links(self) -> str:
        return f"{self.folder}links/"

    @property
    def roster(self) -> str:
        return f"{self.folder}roster"

    def input(self, pupil: str) -> str:
        return f"{self.folder}inputs/{pupil}"

    def upload(self, pupil: str, number: int) -> str:
        return f"{self.folder}tries/{pupil}/{number}.zip"

    def progress(self, pupil: str = "") -> str:
        return f"{self.prefix}{USAGE}.exercises/{self.name}/{pupil}"


def folder(prefix: str, name: str | None) -> str:
    return prefix + INVITATIONS + (f"{name}/" if name else "")


def key_of(prefix: str, token: str) -> str:
    name, _, rest = token.partition(".")
    place = Exercise(prefix, name).links if rest.startswith(PUPIL) else folder(prefix, name)
    return place + hashlib.sha256(token.encode()).hexdigest()


def usage_key(link_key: str) -> str:
    return USAGE.join(link_key.rsplit(INVITATIONS, 1))
