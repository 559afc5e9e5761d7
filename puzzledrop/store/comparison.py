"""Compares uploads with their results, for the sweep, `backfill` and the start of `serve`."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from puzzledrop.store.freshness import Freshness
from puzzledrop.store.listings import ListedResult, ListedUpload
from puzzledrop.store.messages import Cause, Upload
from puzzledrop.store.result_store import ResultHead


@dataclass(frozen=True)
class Pair:
    """What the two listings say of one key."""

    upload: ListedUpload
    result_written_at: datetime | None
    result_etag: str | None = None

    @classmethod
    def of(cls, upload: ListedUpload, result: ListedResult | None) -> "Pair":
        return cls(upload, result.written_at, result.etag) if result else cls(upload, None)

    @property
    def has_older_result(self) -> bool:
        return bool(self.result_written_at and self.result_written_at < self.upload.uploaded_at)

    @property
    def looks_answered(self) -> bool:
        """Says whether the listings leave no doubt, so that a HEAD can be saved.

        A later result proves nothing if the upload replaced another: times have whole seconds,
        and a slow worker may have written the older upload's result after the newer one came.
        """
        if not self.result_written_at or not self.upload.is_only_version:
            return False
        return self.result_written_at >= self.upload.uploaded_at


@dataclass(frozen=True)
class Compared:
    upload: ListedUpload
    state: Freshness

    @property
    def is_unanswered(self) -> bool:
        return not self.state.is_of_this_upload

    def as_work(self) -> Upload:
        """Gives what to queue. Told that there is a result, the function looks before it writes."""
        source = self.upload.source
        return Upload(
            bucket=source.bucket or "",
            key=self.upload.key,
            size_hint=source.size or 0,
            cause=Cause.CREATED if self.state is Freshness.MISSING else Cause.OUTDATED,
            version_hint=source.version_id,
        )


def compare_pair(
    pair: Pair, head: Callable[[str], ResultHead], solver_version: str | None = None
) -> Compared:
    """A key with no result costs no request, and any other one HEAD."""
    if not pair.result_written_at:
        return Compared(pair.upload, Freshness.MISSING)
    stored = head(pair.upload.key)
    return Compared(pair.upload, stored.compared_with(pair.upload.source, solver_version))
