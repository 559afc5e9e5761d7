"""What the sweep remembers of single keys. A note lasts only while each pass still needs it."""

import hashlib
from collections import deque
from enum import StrEnum

from puzzledrop.store import Pair

MOST_REMEMBERED = 2000


class Note(StrEnum):
    """Its value follows the fingerprint in the stored record."""

    TRIED_ONCE = "?"
    TRIED_TWICE = ""
    DELETED = "-"  # before it had a result


class Memory:
    def __init__(self, times: dict[str, float], unmet: list[str]) -> None:
        self.times = dict(times)
        self.unmet = set(unmet)  # the notes that this pass has not needed so far
        self._watched = deque(name for name in times if name.endswith(Note.DELETED))  # oldest first

    def written_at(self, note: Note, fingerprint: str) -> float | None:
        return self.times.get(fingerprint + note)

    def keep(self, note: Note, fingerprint: str) -> None:
        self.unmet.discard(fingerprint + note)

    def has_room(self, share: float = 1) -> bool:
        """Says whether the notes of tries take less than this share of their room."""
        return len(self.times) - len(self._watched) < share * MOST_REMEMBERED

    def note_first_try(self, fingerprint: str, now: float) -> None:
        self.times[fingerprint + Note.TRIED_ONCE] = now

    def note_second_try(self, fingerprint: str, now: float) -> None:
        del self.times[fingerprint + Note.TRIED_ONCE]
        self.times[fingerprint + Note.TRIED_TWICE] = now

    def note_deletion(self, fingerprint: str, now: float) -> None:
        """These have room of their own, so that they never keep an upload from the queue."""
        if len(self._watched) >= MOST_REMEMBERED:  # the oldest is the least likely to come back
            oldest = self._watched.popleft()
            del self.times[oldest]
            self.unmet.discard(oldest)
        self.times[fingerprint + Note.DELETED] = now
        self._watched.append(fingerprint + Note.DELETED)

    def end_pass(self) -> None:
        self.times = {name: time for name, time in self.times.items() if name not in self.unmet}
        self.unmet = set(self.times)


def fingerprint_of(pair: Pair) -> str:
    """It changes when the upload or the result does, so no note outlives what it is about."""
    upload = pair.upload
    identity = f"{upload.key} {upload.source.version_id} {upload.uploaded_at.timestamp()}"
    return digest_of(f"{identity} {pair.result_etag}" if pair.result_etag else identity)


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
