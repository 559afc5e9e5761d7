"""What one round of the sweep leaves for the next, and for `status`."""

from dataclasses import dataclass, field

from puzzledrop.store.records import PipelineRecord
from puzzledrop.store.result_store import ResultStore

_RECORD = "sweep"
_MOST_CROWDED_PASSES = 2  # a burst fills the memory in one, and is forgotten after the next
_LAST_TIME = 1e11  # about the year 5000


@dataclass(frozen=True)
class RoundFindings:
    finished_at: float
    checked: int  # uploads
    missing: int  # these three were queued
    stale: int
    clashes: int
    put_off: int  # these were not, since there was no room to remember them


@dataclass(frozen=True)
class PassProgress:
    """What the rounds of the pass that is under way add up to."""

    older: int = 0  # the versions that it has met from before its start
    newer: int = 0
    put_off: int = 0
    reach: int | None = None  # how far beyond `turn` all of its spot checks got


@dataclass(frozen=True)
class SweepState:
    """A pass covers the bucket once, in one round or in several. Times are Unix times."""

    owner: str  # the queue and the bucket, since kept buckets may get another stack
    since: float  # earlier passes have seen to the uploads before this time
    until: float | None = None  # where the pass that is under way will leave `since`
    cursor: str = ""  # the last key that it has covered
    progress: PassProgress = field(default_factory=PassProgress)
    passes: int = 0
    turn: int = 0  # where its spot checks start
    queued: dict[str, float] = field(default_factory=dict)  # when each note was written
    unmet: list[str] = field(default_factory=list)  # the notes that it has not needed so far
    crowded_passes: int = 0  # how many in a row have put something off
    unreached_after: str | None = None  # the key at which the last pass gave up
    unreached_since: float | None = None  # `since` for the keys after that
    follows_damage: bool = False  # the last round found the record damaged
    last_round: RoundFindings | None = None

    def __post_init__(self) -> None:
        times = [self.since, self.until or 0, self.unreached_since or 0, *self.queued.values()]
        if self.last_round:
            times.append(self.last_round.finished_at)
        if not all(0 <= time < _LAST_TIME for time in times):
            raise ValueError("A time is out of range.")

    def since_for(self, key: str) -> float:
        is_unreached = self.unreached_after is not None and key > self.unreached_after
        return (self.unreached_since or 0) if is_unreached else self.since

    @property
    def trouble(self) -> str | None:
        """Says why a lost event may go unhealed, and what to do. The alarm and `status` ask."""
        if self.unreached_after is not None:
            return (
                "The sweep has fallen behind, as it cannot get to the bucket's end. "
                "Run `puzzledrop backfill`, and deploy with a more frequent SweepSchedule."
            )
        if self.crowded_passes > _MOST_CROWDED_PASSES:
            return (
                "More uploads stay unanswered than the sweep can keep track of. "
                "Run `puzzledrop backfill`."
            )
        if self.follows_damage:
            return (
                "The sweep's record was damaged, so it has begun afresh, and looks back only "
                "a week. Run `puzzledrop backfill`."
            )
        return None


def read_sweep_record(results: ResultStore, prefix: str) -> PipelineRecord[SweepState]:
    return PipelineRecord.read(results, prefix, _RECORD, SweepState)
