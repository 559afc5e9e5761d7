"""A stack's stored results, with loose answer files paired as in a folder."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from handlers.keys import result_key
from puzzledrop.output.progress import with_progress
from puzzledrop.remote import buckets
from puzzledrop.remote.stack import Stack
from puzzledrop.remote.threads import in_order
from solver import PuzzleError, files
from solver.files import File, is_named_as_archive
from solver.files.limits import MAX_ANSWER_BYTES
from solver.judging import pairing, roles, verdicts
from solver.judging.pairing import Case
from solver.judging.roles import Role
from solver.results import Archive, NoResult, Report, Skipped, Source

_NEXT_STEP = "See `puzzledrop status`, or run `backfill`."


@dataclass(frozen=True)
class _Key:
    """What the listings say of one key. Its upload or its result may be absent."""

    name: str
    upload: Source | None
    stored_at: str | None
    role: Case | Skipped


def reports(stack: Stack, prefix: str) -> Iterator[Report]:
    """Only the keys are held. Each document is read as its turn comes."""
    # As with a folder named to `solve`, the prefix itself may be a hidden one.
    folder = prefix[: prefix.rfind("/") + 1]

    def is_shown(key: str) -> bool:
        if key.startswith(stack.drops):
            return not stack.is_invitation(key)
        return not files.is_hidden(key.removeprefix(folder)) and not key.endswith("/")

    listed = with_progress("Listing uploads", buckets.uploads(stack, prefix))
    uploads = {item.source.name: item.source for item in listed if is_shown(item.source.name)}
    owners = {result_key(key): key for key in uploads}
    stored = {}
    for key in filter(is_shown, buckets.keys(stack, stack.results_bucket, prefix)):
        if key.endswith(".json"):
            stored[owners.get(key) or key.removesuffix(".json")] = key
        else:
            yield Report(skipped=(Skipped(key, "not a result document"),))

    names = sorted(uploads.keys() | stored.keys())
    sort = _roles(stack, names, uploads)
    keys = [_Key(name, uploads.get(name), stored.get(name), sort[name]) for name in sort]
    yield from with_progress("Reading results", in_order(partial(_report, stack), keys), len(keys))


def _roles(stack: Stack, keys: list[str], uploads: dict[str, Source]) -> dict[str, Case | Skipped]:
    """Loose files are sorted out as in a folder. The answers that are used are left out."""

    def as_file(key: str) -> File:
        size = (uploads[key].size or 0) if key in uploads else 0
        # What was dropped on the page, or is a refused archive, must not pass for clutter.
        is_dropped = (
            key.startswith(stack.drops) and roles.role(key.rpartition("/")[2]) is Role.OTHER
        )
        return File(key, size, partial(_load, stack, key), None, is_dropped or _is_packed(key))

    loose = {key: as_file(key) for key in keys}
    doubtful = [
        file
        for key, file in loose.items()
        if roles.role(key) in (Role.ANSWER, Role.PUZZLE_OR_ANSWER) and file.size <= MAX_ANSWER_BYTES
    ]
    loose |= {file.name: file for file in in_order(files.loaded, doubtful)}
    batch = pairing.pair_files(list(loose.values()))
    found: dict[str, Case | Skipped] = {case.puzzle.name: case for case in batch.cases}
    found |= {entry.name: entry for entry in batch.skipped}
    return {key: found[key] for key in keys if key in found}


def _is_packed(key: str) -> bool:
    # A result's key that was shortened says nothing of its upload's name.
    return is_named_as_archive(key) or (len(key.encode()) > 1000 and key[-65] == "~")


def _report(stack: Stack, key: _Key) -> Report:
    document = buckets.result(stack, key.stored_at) if key.stored_at else None
    remarks = Report()
    if key.stored_at and not (document and result_key(document.source.key or "") == key.stored_at):
        reason = "a copy of another key's result" if document else "not a result document"
        document, remarks = None, Report(skipped=(Skipped(key.stored_at, reason),))
        if not key.upload:
            return remarks

    # A deleted upload keeps its result.
    is_current = document and (not key.upload or key.upload.is_same_upload(document.source))
    if isinstance(document, Archive) and is_current:
        prefix = f"{document.source.name}/"
        skipped = (replace(item, name=prefix + item.name) for item in document.report.skipped)
        return Report(document.report.results, tuple(skipped))
    if isinstance(key.role, Skipped) and not isinstance(document, Archive):
        return remarks + Report(skipped=(key.role,))
    if document and is_current and not isinstance(document, Archive) and isinstance(key.role, Case):
        return verdicts.compare(document, key.role.answers)
    cause = "its result is of an older upload" if document else "none yet"
    return remarks + Report(no_result=(NoResult(key.name, f"{cause}. {_NEXT_STEP}"),))


def _load(stack: Stack, key: str, most: int) -> bytes:
    data = buckets.content(stack, stack.puzzle_bucket, key)
    if data is None:
        raise PuzzleError("gone", "It has been deleted from the puzzle bucket, or archived.")
    return data
