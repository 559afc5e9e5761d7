"""Reads the object at a listed key's result, and says whether it answers that key's upload."""

from dataclasses import dataclass
from enum import Enum, auto

from botocore.exceptions import BotoCoreError, ClientError

from puzzledrop.stack.access import Stack, is_denied, is_one_keys_fault
from puzzledrop.stack.stored import buckets
from puzzledrop.stack.stored.stored_keys import StoredKey
from puzzledrop.store import Freshness, Stamp, clash_advice, freshness_of, is_locked, result_key
from solver.results import Document


class Why(Enum):
    UNANSWERED = auto()  # the function has yet to write there
    FAULT = auto()  # S3 failed, and may not next time
    BLOCKED = auto()  # by a clash or a refusal, which no wait will end
    PRIVATE = auto()  # it lies below `drops/`, and is not the caller's business


@dataclass(frozen=True)
class Lack:
    why: Why
    reason: str

    @property
    def is_worth_a_wait(self) -> bool:
        return self.why in (Why.UNANSWERED, Why.FAULT)


_NONE_YET = Lack(Why.UNANSWERED, "none yet")
_STALE = Lack(Why.UNANSWERED, "its result is of an older upload")


class ResultReader:
    """What it keeps is not read again, until a listing shows another object at that key."""

    def __init__(self, stack: Stack) -> None:
        self._stack = stack
        self._kept: dict[str, tuple[StoredKey, Document | Lack]] = {}

    def known(self, key: StoredKey) -> Document | Lack | None:
        """Gives None if it would take a request to tell."""
        if not key.result:
            return _NONE_YET
        if key.name not in self._kept:
            return None
        then, found = self._kept[key.name]
        if isinstance(found, Lack):
            return found if then == key else None
        return _if_current(found, key) if then.result == key.result else None

    def read(self, key: StoredKey) -> Document | Lack:
        return self.known(key) or _if_current(self._fetch(key), key)

    def read_and_keep(self, key: StoredKey) -> Document | Lack:
        if known := self.known(key):
            return known
        found = self._fetch(key)
        if not isinstance(found, Lack) or found.why is not Why.FAULT:
            self._kept[key.name] = (key, found)
        return _if_current(found, key)

    def _fetch(self, key: StoredKey) -> Document | Lack:
        """One key's trouble does not end the listing."""
        try:
            return _stored_for(self._stack, key)
        except (BotoCoreError, ClientError) as error:
            if self._stack.is_private(key.name, error):
                return Lack(Why.PRIVATE, "only an operator may read its result")
            if is_one_keys_fault(error):
                return Lack(Why.FAULT, f"S3 kept failing to give it out: {error}")
            if isinstance(error, ClientError) and (is_denied(error) or is_locked(error)):
                return Lack(Why.BLOCKED, f"S3 will not give out {result_key(key.name)}: {error}")
            raise


def _stored_for(stack: Stack, key: StoredKey) -> Document | Lack:
    """Gives the result that was written for this key, though perhaps for an older upload."""
    place = result_key(key.name)
    found: Document | Lack | None = buckets.result(stack, place)
    if not found:
        found = Lack(Why.UNANSWERED, "not a result document")
    elif not isinstance(found, Lack) and result_key(found.source.key or "") != place:
        found = Lack(Why.UNANSWERED, "a copy of another key's result")

    may_be_a_clash = key.upload and isinstance(_if_current(found, key), Lack)
    if may_be_a_clash and buckets.result_head(stack, key.name).is_foreign:
        return Lack(Why.BLOCKED, clash_advice(key.name))
    return found


def _if_current(found: Document | Lack, key: StoredKey) -> Document | Lack:
    if isinstance(found, Lack) or not key.upload:
        return found
    state = freshness_of(Stamp.of_document(found), key.upload.source)
    return _STALE if state is Freshness.STALE else found
