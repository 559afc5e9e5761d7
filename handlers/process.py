"""Takes one upload to a result that is never stale.

    1. HEAD its result   2. read the upload   3. solve it   4. write, if the result is as in 1

Whoever writes has read the upload after the last write, so an older upload cannot replace a
newer one's result. For a new upload, the first try skips step 1 and assumes no result.
An archive is too costly to solve on that assumption, so it is checked first.
Whatever step 1 finds that is not our own result is a clash, and is never replaced.
"""

from handlers.outcome import Outcome, Status
from handlers.solving import Shared, is_heavy, read_if_small, solve
from handlers.upload_store import Absent, S3Object, open_upload
from puzzledrop.store import (
    NO_RESULT,
    UNREADABLE,
    Cause,
    Freshness,
    ResultStore,
    Stamp,
    Upload,
    errors_of_a_broken_download,
    freshness_of,
    is_marker,
)
from solver.judging import Encoded

_TRIES = 5


def process(upload: Upload, results: ResultStore, shared: Shared) -> Outcome:
    solved: Encoded | None = None

    for attempt in range(_TRIES):
        if not solved:  # a result that took all the time must still be written
            shared.time_left.check()
        is_new = attempt == 0 and upload.cause is Cause.CREATED and shared.deliveries[upload] == 1
        stored = NO_RESULT if is_new else results.head(upload.key)

        with open_upload(results.s3, upload) as current:
            if isinstance(current, Absent):
                return _outcome_without(upload, current)
            if is_marker(upload.key, current.source.size):
                return Outcome(upload, Status.FOLDER, source=current.source)
            state = stored.compared_with(current.source)
            if state is Freshness.CLASH:
                return Outcome(upload, Status.CLASH, source=current.source)
            if _needs_no_write(upload, current, state):
                return Outcome(upload, Status.UNCHANGED, source=current.source)
            try:
                # After a lost race, the same version of an archive is not solved twice.
                if not solved or not _is_source_of(current, solved):
                    small_data = read_if_small(current)
                    if is_new and is_heavy(small_data) and results.head(upload.key) != NO_RESULT:
                        continue
                    solved = solve(upload, current, small_data, shared)
            except errors_of_a_broken_download():
                if attempt == _TRIES - 1:
                    raise
                continue

        if results.write(upload.key, solved, replacing=stored):
            return Outcome.of_writing(upload, solved.document)
    raise RuntimeError(f"Other writers changed the result on each of {_TRIES} tries.")


def _outcome_without(upload: Upload, absent: Absent) -> Outcome:
    if upload.may_yet_appear and not absent.has_delete_marker:
        error = FileNotFoundError("S3 does not show this new upload yet, or it has been deleted.")
        return Outcome(upload, Status.NOT_FOUND_YET, error)
    return Outcome(upload, Status.GONE)


def _needs_no_write(upload: Upload, current: S3Object, state: Freshness) -> bool:
    is_forced = upload.cause is Cause.FORCED
    if current.error and current.error.code == UNREADABLE:
        # A result from before it was archived is worth more than a refusal.
        return state.is_of_this_upload and not (is_forced and state is Freshness.UNREADABLE)
    if is_forced:
        return False
    # Without version ids, or after a delete, the same upload can come back while another
    # worker still holds the one between. Only a write makes that worker start again.
    may_have_come_back = not current.source.version_id or upload.cause is Cause.REMOVED
    return state is Freshness.CURRENT and not may_have_come_back


def _is_source_of(current: S3Object, solved: Encoded) -> bool:
    """Says whether the result is surely made from this very content."""
    state = freshness_of(Stamp.of_document(solved.document), current.source)
    return state is Freshness.CURRENT and bool(current.source.version_id)
