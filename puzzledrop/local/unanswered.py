"""Makes the sweep's comparison on every upload. Through moto's API it would take minutes."""

from collections.abc import Iterator

from handlers.events import Upload
from handlers.freshness import Freshness, Stamp, source_of
from handlers.result_store import ResultHead, result_key
from handlers.sweep.comparison import Compared, Pair, compare
from handlers.sweep.listings import ListedUpload
from puzzledrop.local import moto_backend
from puzzledrop.local.moto_backend import MOTO_LOCK, Version
from puzzledrop.stack.served import LOCAL_NAMES
from solver.puzzles import registry


def uploads() -> list[Upload]:
    with MOTO_LOCK:
        comparisons = (compare(pair, _head_of_result) for pair in _pairs())
        return [compared.as_work() for compared in comparisons if _needs_work(compared)]


def _needs_work(compared: Compared) -> bool:
    return compared.is_unanswered or _had_other_types(compared)


def _had_other_types(compared: Compared) -> bool:
    """Says whether a puzzle type has been added, removed or upgraded since the result."""
    if compared.state is not Freshness.OTHER_SOLVER:
        return False
    if registry.failures():  # a package that is broken for now must not cost its results
        return False
    stamp = _head_of_result(compared.upload.key).stamp
    return stamp is not None and not registry.has_our_types(stamp.solver_version or "")


def _pairs() -> Iterator[Pair]:
    bucket = LOCAL_NAMES["PuzzleBucket"]
    for key in moto_backend.keys(bucket):
        upload = moto_backend.current(bucket, key)
        if upload:
            source = source_of(bucket, key, upload.id, upload.etag, upload.size)
            result = _result_of(key)
            written_at = result.modified if result else None
            yield Pair(ListedUpload(source, upload.modified), written_at)


def _head_of_result(upload_key: str) -> ResultHead:
    result = _result_of(upload_key)
    headers = result.headers if result else {}
    metadata = {name.removeprefix("x-amz-meta-"): value for name, value in headers.items()}
    return ResultHead(stamp=Stamp.of_metadata(metadata))


def _result_of(upload_key: str) -> Version | None:
    return moto_backend.current(LOCAL_NAMES["ResultsBucket"], result_key(upload_key))
