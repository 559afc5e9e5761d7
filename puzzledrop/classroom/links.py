"""A link is the page's address, `#`, and a token: `NAME.SECRET`, or `NAME.pupil.SECRET`.

A browser never sends what follows the `#`, so the token is in no access log and no referrer.
The page puts it in its requests' bodies. What is stored is one small object, named for its hash.
"""

import hashlib
import json
import re
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from puzzledrop.classroom.exercise_keys import ExerciseKeys
from puzzledrop.classroom.stored_json import structure
from puzzledrop.store.drop_keys import INVITATIONS, USAGE

NAME = r"[A-Za-z0-9_-]{1,64}"
END_WITH_SERVE = "LINKS_END_WITH_SERVE"  # a variable that `serve` sets if it is temporary

_SECRET_BYTES = 16
_PUPIL = "pupil."
_TOKEN = re.compile(rf"{NAME}\.(?:{re.escape(_PUPIL)})?[0-9a-f]{{{2 * _SECRET_BYTES}}}")
_MIB = 1 << 20


class Quota(NamedTuple):
    """How much a link may upload in its life. It is stored as a pair."""

    files: int
    bytes: int

    @classmethod
    def in_mib(cls, files: int, mib: float) -> "Quota":
        return cls(files, int(mib * _MIB))

    def __str__(self) -> str:
        return f"{self.files:,} files and {self.bytes / _MIB:,g} MiB"


DEFAULT_FILES = 10_000
DEFAULT_MIB = 2048
DEFAULT_QUOTA = Quota.in_mib(DEFAULT_FILES, DEFAULT_MIB)


@dataclass(frozen=True)
class Invitation:
    """What is stored for a link."""

    name: str
    expires: datetime
    quota: Quota = DEFAULT_QUOTA
    pupil: str | None = None  # an id, in the exercise `name`
    puzzle: str = ""  # that exercise's
    page_url: str | None = None  # where it leads. For a pupil, the roster says that

    def is_live(self) -> bool:
        return datetime.now(UTC) < self.expires

    def encode(self) -> bytes:
        # A pupil's link can upload nothing.
        quota = None if self.pupil else self.quota
        fields = vars(self) | {"expires": self.expires.isoformat(), "quota": quota}
        return json.dumps(fields).encode()

    @classmethod
    def decode(cls, body: bytes) -> "Invitation | None":
        """Gives None for anything else. An invitation that names no quota has the default one."""
        try:
            fields = json.loads(body)
            given = {name: value for name, value in fields.items() if value is not None}
            return structure(given, cls)
        except (ValueError, LookupError, TypeError, AttributeError):
            return None


def expiry_after(days: float) -> datetime:
    return datetime.now(UTC) + timedelta(days=days)


def new_token(name: str) -> str:
    return f"{name}.{secrets.token_hex(_SECRET_BYTES)}"


def new_pupil_token(exercise: str) -> str:
    return f"{exercise}.{_PUPIL}{secrets.token_hex(_SECRET_BYTES)}"


def is_token(text: str) -> bool:
    return _TOKEN.fullmatch(text) is not None


def folder(prefix: str, name: str | None = None) -> str:
    """Gives the folder of the links with this name, or that of all links but pupils'."""
    if name:
        return f"{prefix}{INVITATIONS}{name}/"
    return prefix + INVITATIONS


def invitation_key(prefix: str, token: str) -> str:
    """Gives the key of the token's invitation."""
    name, _, rest = token.partition(".")
    digest = hashlib.sha256(token.encode()).hexdigest()
    if rest.startswith(_PUPIL):
        return ExerciseKeys(prefix, name).links_folder + digest
    return folder(prefix, name) + digest


def usage_key(link_key: str) -> str:
    """Gives the key of the record of how much of its quota a link has used."""
    return USAGE.join(link_key.rsplit(INVITATIONS, 1))
