"""Takes one upload to a result that is never stale.

    1. HEAD the result   2. GET the upload   3. solve   4. PUT, if the result is as in 1

Whoever writes has read the upload after the last write, so an older upload cannot replace a
newer one's result. The first try skips step 1 and assumes no result, as is true of a new key.
"""

import threading
import time
import traceback
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from handlers import archives, judging
from handlers.deadline import Deadline
from handlers.documents import Document, Source
from handlers.events import Upload
from handlers.keys import result_key
from handlers.limits import MAX_PUZZLE_BYTES
from handlers.store import Store, StoredResult

_TRIES = 5
# Threads are for waiting on S3. Solving in turn is as fast, and holds one puzzle's tables.
_solving = threading.Lock()


class Heavy(Exception):
    """The upload is large or an archive, and must wait until it can run alone."""


@dataclass(frozen=True)
class Outcome:
    key: str
    name: str  # solved, rejected, archive, unchanged, gone, folder or failed
    seconds: float = 0
    puzzle: str | None = None
    solved: int = 0
    rejected: int = 0
    error: Exception | None = None

    def summary(self) -> dict[str, Any]:
        written = None if self.name in ("gone", "folder") else result_key(self.key)
        return {"key": self.key, "outcome": self.name, "result_key": written}


@dataclass
class Job:
    upload: Upload
    store: Store
    deadline: Deadline
    # Kept between a run that raised Heavy and the next, so that an archive is read once.
    _stored: StoredResult | None = None
    _fetched: tuple[Source, bytes] | None = field(default=None, repr=False)

    def run(self, alone: bool) -> Outcome:
        started = time.perf_counter()
        try:
            name, document = self._settle(alone)
        except Heavy:
            raise
        except Exception as error:
            # A traceback would keep an archive's bytes alive for the rest of the batch.
            traceback.clear_frames(error.__traceback__)
            return Outcome(self.upload.key, "failed", time.perf_counter() - started, error=error)
        counts = document.get("summary") or {name: 1}
        return Outcome(
            self.upload.key,
            name,
            time.perf_counter() - started,
            document.get("puzzle"),
            counts.get("solved", 0),
            counts.get("rejected", 0),
        )

    def _settle(self, alone: bool) -> tuple[str, Document]:
        document: Document = {}
        for _ in range(_TRIES):
            self.deadline.check()
            fetched = self._fetched or self._fetch(alone)
            self._fetched = None
            if isinstance(fetched, str):
                return fetched, {}
            source, data = fetched
            if not alone and archives.is_archive(data):
                self._fetched = fetched
                raise Heavy

            solved_version = document["source"]["version_id"] if document else None
            if solved_version is None or solved_version != source.version_id:
                with _solving:
                    document = judging.judge_file(source, data, self.deadline.check)
            if self.store.write(self.upload.key, document, replacing=self._stored):
                return document["status"], document
            self._stored = self.store.stored_result(self.upload.key)
        raise RuntimeError(f"Other writers changed the result on each of {_TRIES} tries.")

    def _fetch(self, alone: bool) -> tuple[Source, bytes] | str:
        """The upload, or the reason why there is nothing to do."""
        if self.upload.size_hint > MAX_PUZZLE_BYTES and not alone:
            raise Heavy
        opened = self.store.open(self.upload)
        if not opened:
            return "gone"
        source, body = opened
        with closing(body):
            if source.name.endswith("/") and not source.size:
                return "folder"
            if self._stored and self._stored.is_for(source.version_id):
                return "unchanged"
            if (source.size or 0) > MAX_PUZZLE_BYTES and not alone:
                raise Heavy
            return source, judging.read_within_limits(body, source.size)
