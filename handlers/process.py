"""Takes one upload to a result that is never stale.

    1. HEAD its result   2. read the upload   3. judge it   4. write, if the result is as in 1

Whoever writes has read the upload after the last write, so an older upload cannot replace a
newer one's result. For a new upload, the first try skips step 1 and assumes no result.
"""

from handlers.events import Cause, Upload
from handlers.keys import StoredResult, head_result
from handlers.outcome import Outcome, Status
from handlers.scheduler import Scheduler
from handlers.store import BROKEN_DOWNLOAD, Absent, S3Object, Store
from solver.judging import uploads

_TRIES = 5


def process(store: Store, upload: Upload, scheduler: Scheduler) -> Outcome:
    judged: uploads.Encoded | None = None

    for attempt in range(_TRIES):
        scheduler.deadline.check()
        is_new = attempt == 0 and upload.cause is Cause.CREATED
        stored = None if is_new else head_result(store.s3, store.results_bucket, upload.key)

        with store.open(upload) as current:
            if isinstance(current, Absent):
                return _outcome_without(upload, current)
            if status := _nothing_to_do(upload, current, stored):
                return Outcome(upload, status)
            try:
                # After a lost race, the same version of an archive is not solved twice.
                if not (judged and current.is_read_in(judged.document)):
                    judged = scheduler.judge(upload, current)
            except BROKEN_DOWNLOAD:
                if attempt == _TRIES - 1:
                    raise
                continue

        if store.write(upload.key, judged, replacing=stored):
            return Outcome.of_writing(upload, judged.document)
    raise RuntimeError(f"Other writers changed the result on each of {_TRIES} tries.")


def _outcome_without(upload: Upload, absent: Absent) -> Outcome:
    if upload.may_yet_appear and not absent.has_delete_marker:
        error = FileNotFoundError("S3 does not show this new upload yet, or it has been deleted.")
        return Outcome(upload, Status.NOT_FOUND_YET, error)
    return Outcome(upload, Status.GONE)


def _nothing_to_do(upload: Upload, current: S3Object, stored: StoredResult | None) -> Status | None:
    if upload.key.endswith("/") and not current.source.size:
        return Status.FOLDER
    if not stored or not stored.is_of(current.source):
        return None
    if current.error:  # a result from before it was archived is worth more than a refusal
        return Status.UNCHANGED
    # Without version ids, or after a delete, the same upload can come back while another
    # worker still holds the one between. Only a write makes that worker start again.
    may_have_come_back = not current.source.version_id or upload.cause is Cause.REMOVED
    return Status.UNCHANGED if stored.is_final() and not may_have_come_back else None
