"""Which uploads a round looks into. These rules bound its cost, and keep it from repeating itself.

    the stack began        since                until      now
    ------|------------------|--------------------|---------|
    left to `backfill`  seen to already       this pass   the event may be on its way

An upload belongs to one pass, so a dead letter, a clash or a result that its owner removed is
queued once. Two kinds of change leave no new time, and are looked for in every pass: a slow upload
has the time at which it began, and a rollback brings back an old one. What was queued is
remembered, so that those are queued only once too.
"""

import hashlib
import zlib
from dataclasses import dataclass

from puzzledrop.store import Compared, Freshness, ListedUpload, Pair
from solver.files.limits import MAX_PUZZLE_BYTES

LONGEST_UPLOAD = 7 * 86400  # the stack's own bucket ends a multipart upload after this
SPOT_CHECKS = 500  # in a round, for rollbacks
MOST_REMEMBERED = 2000


@dataclass(frozen=True)
class Window:
    stack_began: float
    since: float
    until: float
    pass_number: int
    results_in_a_round: int

    def is_new(self, upload: ListedUpload) -> bool:
        return self.since <= upload.uploaded_at.timestamp() < self.until

    def wants_a_look_at(self, pair: Pair) -> bool:
        uploaded_at = pair.upload.uploaded_at.timestamp()
        if not self.stack_began <= uploaded_at < self.until:
            return False
        if pair.result_written_at and self._is_spot_checked(pair.upload):
            return True
        if pair.looks_answered:
            return False
        return self.is_new(pair.upload) or self._may_have_ended_lately(pair.upload)

    def _may_have_ended_lately(self, upload: ListedUpload) -> bool:
        return (
            _may_be_slow(upload) and upload.uploaded_at.timestamp() >= self.since - LONGEST_UPLOAD
        )

    def _is_spot_checked(self, upload: ListedUpload) -> bool:
        """The results take turns. In a small bucket, each has its turn in every pass."""
        if not self.pass_number:
            return False  # they have not been counted yet
        turns = max(-(-self.results_in_a_round // SPOT_CHECKS), 1)
        return zlib.crc32(upload.key.encode()) % turns == self.pass_number % turns


class Queued:
    """The uploads that the sweep has queued lately, in a bounded space."""

    def __init__(self, times: dict[str, float], now: float) -> None:
        self.times = dict(times)
        self._now = now
        if self.is_full:  # by now, these are no longer taken for slow uploads
            old = now - 2 * LONGEST_UPLOAD
            self.times = {upload: time for upload, time in times.items() if time > old}

    def __contains__(self, upload: ListedUpload) -> bool:
        return _fingerprint(upload) in self.times

    @property
    def is_full(self) -> bool:
        return len(self.times) >= MOST_REMEMBERED

    def admit(self, compared: Compared, window: Window) -> bool:
        """Says whether the upload may be queued, and remembers it if it could come up again."""
        upload = compared.upload
        if compared.state is Freshness.MISSING and not _may_be_slow(upload):
            return True  # so a burst that is waiting in the queue takes no room
        if self.is_full:
            return window.is_new(upload)
        self.times[_fingerprint(upload)] = self._now
        return True


def _may_be_slow(upload: ListedUpload) -> bool:
    return upload.is_multipart or (upload.source.size or 0) > MAX_PUZZLE_BYTES


def _fingerprint(upload: ListedUpload) -> str:
    identity = f"{upload.key} {upload.source.version_id} {upload.uploaded_at.timestamp()}"
    return hashlib.sha256(identity.encode()).hexdigest()[:16]
