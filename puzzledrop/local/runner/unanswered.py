"""Makes the sweep's comparison on every upload. Through moto's API it would take minutes."""

from typing import TYPE_CHECKING

from puzzledrop.local.emulator import MOTO_LOCK, DirectBucket, DirectQueue, Version
from puzzledrop.stack import local_stack
from puzzledrop.store import (
    Freshness,
    ResultHead,
    Stamp,
    Upload,
    is_marker,
    message_for,
    result_key,
    source_of,
)
from solver.puzzles import registry

if TYPE_CHECKING:
    from puzzledrop.store import Compared

_PUZZLES = DirectBucket(local_stack.LOCAL_NAMES["PuzzleBucket"])
_RESULTS = DirectBucket(local_stack.LOCAL_NAMES["ResultsBucket"])
_QUEUE = DirectQueue(local_stack.LOCAL_NAMES["UploadQueue"])
_DEAD_LETTERS = DirectQueue(local_stack.LOCAL_NAMES["DeadLetterQueue"])


def unanswered_uploads() -> list[Upload]:
    with MOTO_LOCK:
        uploads = [
            each for each in _PUZZLES.current_versions() if not is_marker(each.key, each.size)
        ]
        comparisons = map(_compare_with_result, uploads)
        return [compared.as_work() for compared in comparisons if _needs_work(compared)]


def requeue_unanswered() -> None:
    """Dead letters go back too, or `status` would go on reporting them."""
    for upload in unanswered_uploads():
        _QUEUE.send(message_for(upload))
    for letter in _DEAD_LETTERS.receive(_DEAD_LETTERS.length()):
        _QUEUE.send(letter.body)
        _DEAD_LETTERS.delete(letter)


def _compare_with_result(upload: Version) -> "Compared":
    from puzzledrop.store import (
        ListedUpload,
        Pair,
        compare_pair,  # see `bind_our_handlers`
    )

    source = source_of(upload.bucket, upload.key, upload.id, upload.etag, upload.size)
    result = _result_of(upload.key)
    written_at = result.modified if result else None
    pair = Pair(ListedUpload(source, upload.modified), written_at)
    return compare_pair(pair, _head_of_result)


def _needs_work(compared: "Compared") -> bool:
    return compared.is_unanswered or _had_other_types(compared)


def _had_other_types(compared: "Compared") -> bool:
    """Says whether a puzzle type has been added, removed or upgraded since the result."""
    if compared.state is not Freshness.OTHER_SOLVER:
        return False
    if registry.failures():  # a package that is broken for now must not cost its results
        return False
    stamp = _head_of_result(compared.upload.key).stamp
    return stamp is not None and not registry.has_our_types(stamp.solver_version or "")


def _head_of_result(upload_key: str) -> ResultHead:
    result = _result_of(upload_key)
    headers = result.headers if result else {}
    metadata = {name.removeprefix("x-amz-meta-"): value for name, value in headers.items()}
    return ResultHead(stamp=Stamp.of_metadata(metadata))


def _result_of(upload_key: str) -> Version | None:
    return _RESULTS.current(result_key(upload_key))
