"""What one round of the sweep leaves for the next, and for `status`."""

from dataclasses import asdict, dataclass, field
from typing import Any

from puzzledrop.store.records import PipelineRecord
from puzzledrop.store.result_store import ResultStore
from solver.results import documents

_RECORD = "sweep"


@dataclass(frozen=True)
class RoundFindings:
    finished_at: float
    checked: int  # uploads
    missing: int  # these three were queued
    stale: int
    clashes: int
    put_off: int  # these were not, since there was no room to remember them


@dataclass(frozen=True)
class SweepState:
    """A pass covers the bucket once, in one round or in several. Times are Unix times."""

    owner: str  # the queue and the bucket, since kept buckets may get another stack
    since: float  # earlier passes have seen to the uploads before this time
    until: float | None = None  # where the pass that is under way will leave `since`
    cursor: str = ""  # the last key that it has covered
    passes: int = 0
    results_in_a_round: int = 0  # how many the last pass met in its fullest round
    results_so_far: int = 0  # the same, for the pass that is under way
    queued: dict[str, float] = field(default_factory=dict)  # when, by the upload's fingerprint
    last_round: RoundFindings | None = None

    @classmethod
    def of(cls, record: PipelineRecord) -> "SweepState | None":
        if not record.fields:
            return None
        return documents.converter().structure(record.fields, cls)

    def as_fields(self) -> dict[str, Any]:
        return asdict(self)


def read_sweep_record(results: ResultStore, prefix: str) -> PipelineRecord:
    return PipelineRecord.read(results, prefix, _RECORD)
