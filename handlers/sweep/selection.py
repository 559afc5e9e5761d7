"""Which uploads a round queues. These rules bound its cost, and keep it from repeating itself.

    the stack began        since                until        now
    ------|------------------|--------------------|-----------|
    left to `backfill`     past                  due        early

An upload is due in one pass, and is then queued whatever else is remembered. So a result that its
owner removes later stays removed. `until` is half an hour back, because S3 dates an upload at its
start, and by another clock. A large upload may take longer, so it is looked for during a week.

An upload that could come up again is remembered, and gets two tries: the first message may have
found it deleted for the moment. A dead letter or a clash is then left alone.
"""

from dataclasses import dataclass, field
from enum import Enum, auto

from handlers.sweep.memory import Memory, Note, digest_of, fingerprint_of
from puzzledrop.store import Compared, DeletedKey, Freshness, ListedUpload, Pair, SweepState

SETTLING_SECONDS = 1800
GRACE_SECONDS = 30  # a newer upload's event is probably on its way
LONGEST_UPLOAD = 7 * 86400  # the stack's own bucket ends a multipart upload after this
MOST_LOOKS = 1000  # HEADs in a round, besides the spot checks
_LARGE_BYTES = 1024 * 1024


class _Age(Enum):
    PAST = auto()
    DUE = auto()
    EARLY = auto()


@dataclass(frozen=True)
class Sorted:
    """What to do with the pairs of one stretch. Those that are in no list need nothing."""

    to_look_at: list[Pair] = field(default_factory=list)
    unanswered: list[Pair] = field(default_factory=list)  # that is plain without a look
    to_spot_check: list[Pair] = field(default_factory=list)


class Selection:
    """One round's choices."""

    def __init__(self, state: SweepState, until: float, stack_began: float, now: float) -> None:
        self.memory = Memory(state.queued, state.unmet)
        self.put_off = 0
        self._state = state
        self._until = until
        self._stack_began = stack_began
        self._now = now
        self._looks_left = MOST_LOOKS

    def sort(self, pairs: list[Pair]) -> Sorted:
        piles = Sorted()
        for pair in pairs:
            pile = self._pile_for(pair, piles)
            if pile is not None:
                pile.append(pair)
        return piles

    def watch(self, deleted: DeletedKey) -> None:
        """If this key comes back with no result, its owner has not removed one."""
        digest = digest_of(deleted.key)
        if self.memory.written_at(Note.DELETED, digest):
            self.memory.keep(Note.DELETED, digest)
        elif deleted.deleted_at.timestamp() >= self._state.since_for(deleted.key):
            self.memory.note_deletion(digest, self._now)

    def is_owed(self, compared: Compared) -> bool:
        """Says whether what a HEAD showed is for the sweep to mend."""
        if compared.state is Freshness.MISSING:  # its owner has just removed it
            return False
        if compared.upload.uploaded_at.timestamp() < self._stack_began:
            return compared.state is Freshness.STALE
        return compared.is_unanswered

    def admit(self, pair: Pair) -> bool:
        """Says whether this unanswered upload may be queued, and notes the try."""
        fingerprint = fingerprint_of(pair)
        if self.memory.written_at(Note.TRIED_ONCE, fingerprint):
            self.memory.note_second_try(fingerprint, self._now)
            return True

        age = self._age_of(pair.upload)
        if age is _Age.DUE and not pair.result_written_at and not _may_be_slow(pair.upload):
            return True  # it cannot come up again, so a burst of these takes no room
        if self.memory.has_room(share=0.5 if age is _Age.EARLY else 1):
            self.memory.note_first_try(fingerprint, self._now)
            return True
        if age is _Age.PAST:
            self.put_off += 1
        return age is _Age.DUE

    def _pile_for(self, pair: Pair, piles: Sorted) -> list[Pair] | None:
        fingerprint = fingerprint_of(pair)
        first_try = self.memory.written_at(Note.TRIED_ONCE, fingerprint)
        if first_try:
            self.memory.keep(Note.TRIED_ONCE, fingerprint)
            return piles.unanswered if self._now - first_try >= SETTLING_SECONDS else None

        is_in_doubt = self._is_in_doubt(pair)
        if self.memory.written_at(Note.TRIED_TWICE, fingerprint):
            if is_in_doubt or pair.result_written_at:
                self.memory.keep(Note.TRIED_TWICE, fingerprint)
            return None

        is_back = not pair.result_written_at and self._was_deleted(pair.upload)
        if pair.upload.uploaded_at.timestamp() >= self._now - GRACE_SECONDS:
            return None
        if not pair.result_written_at:
            return piles.unanswered if is_in_doubt or is_back else None
        if not is_in_doubt:
            return piles.to_spot_check
        # Without a version id, a look cannot see that the same bytes came with new metadata.
        can_look = self._looks_left and pair.upload.source.version_id
        if pair.has_older_result and not can_look:
            return piles.unanswered
        if not self._looks_left:
            return piles.to_spot_check
        self._looks_left -= 1
        return piles.to_look_at

    def _is_in_doubt(self, pair: Pair) -> bool:
        upload = pair.upload
        uploaded_at = upload.uploaded_at.timestamp()
        if uploaded_at < self._stack_began or pair.looks_answered:
            return False
        if self._age_of(upload) is not _Age.PAST:
            return True
        began_lately = uploaded_at >= self._state.since_for(upload.key) - LONGEST_UPLOAD
        has_no_later_result = not pair.result_written_at or pair.has_older_result
        return _may_be_slow(upload) and began_lately and has_no_later_result

    def _was_deleted(self, upload: ListedUpload) -> bool:
        digest = digest_of(upload.key)
        self.memory.keep(Note.DELETED, digest)
        return bool(self.memory.written_at(Note.DELETED, digest))

    def _age_of(self, upload: ListedUpload) -> _Age:
        uploaded_at = upload.uploaded_at.timestamp()
        if uploaded_at < max(self._state.since_for(upload.key), self._stack_began):
            return _Age.PAST
        return _Age.DUE if uploaded_at < self._until else _Age.EARLY


def _may_be_slow(upload: ListedUpload) -> bool:
    return upload.is_multipart or (upload.source.size or 0) > _LARGE_BYTES
