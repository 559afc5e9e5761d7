"""A stack's stored results, with loose answer files paired as in a folder."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial

from handlers.keys import result_key
from puzzledrop.output.progress import with_progress
from puzzledrop.remote import buckets
from puzzledrop.remote.buckets import Listed
from puzzledrop.remote.diagnosis import unless_denied
from puzzledrop.remote.stack import Stack
from puzzledrop.remote.threads import in_order
from solver import PuzzleError, files
from solver.files import File, is_named_as_archive
from solver.files.limits import MAX_ANSWER_BYTES
from solver.judging import pairing, roles, verdicts
from solver.judging.pairing import Case
from solver.judging.roles import Role
from solver.results import Archive, NoResult, Report, Skipped

_NEXT_STEP = "See `puzzledrop status`, or run `backfill`."


@dataclass(frozen=True)
class _Key:
    """What the listings say of one key. Its upload or its result may be absent."""

    name: str
    upload: Listed | None
    stored_at: str | None
    role: Case | Skipped


def reports(stack: Stack, prefix: str, since: datetime | None) -> Iterator[Report]:
    """Only the keys are held. Each document is read as its turn comes."""
    # As with a folder named to `solve`, the prefix itself may be a hidden one.
    folder = prefix[: prefix.rfind("/") + 1]

    def is_shown(key: str) -> bool:
        if key.startswith(stack.drops):
            return not stack.is_record(key)
        return not files.is_hidden(key.removeprefix(folder)) and not key.endswith("/")

    listed = with_progress("Listing uploads", buckets.uploads(stack, prefix))
    uploads = {item.source.name: item for item in listed if is_shown(item.source.name)}
    owners = {result_key(key): key for key in uploads}
    stored, sizes = {}, buckets.keys(stack, stack.results_bucket, prefix)
    for key in filter(is_shown, sizes):
        if key.endswith(".json"):
            stored[owners.get(key) or key.removesuffix(".json")] = key
        elif not since:
            yield Report(skipped=(Skipped(key, "not a result document"),))

    names = sorted(uploads.keys() | stored.keys())
    cutoff = since and since.astimezone()
    recent = {n for n in names if not cutoff or (n in uploads and uploads[n].uploaded_at >= cutoff)}
    keys = [
        _Key(name, uploads.get(name), stored.get(name), role)
        for name, role in _roles(stack, names, uploads, recent).items()
        # A new answer to an old puzzle is news too.
        if name in recent or (isinstance(role, Case) and recent & {f.name for f in role.answers})
    ]
    read = in_order(partial(_report, stack), keys, lambda key: sizes.get(key.stored_at or "", 0))
    for item, report in zip(keys, with_progress("Reading results", read, len(keys)), strict=True):
        yield _with_time(report, item.upload) if item.upload else report


def _with_time(report: Report, upload: Listed) -> Report:
    when = f"{upload.uploaded_at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
    timed = (replace(r, source=replace(r.source, uploaded_at=when)) for r in report.results)
    return replace(report, results=tuple(timed))


def _roles(
    stack: Stack, keys: list[str], uploads: dict[str, Listed], recent: set[str]
) -> dict[str, Case | Skipped]:
    """Loose files are sorted out as in a folder. The answers that are used are left out."""

    def as_file(key: str) -> File:
        size = (uploads[key].source.size or 0) if key in uploads else 0
        # What was dropped on the page, or is a refused archive, must not pass for clutter.
        is_dropped = (
            key.startswith(stack.drops) and roles.role(key.rpartition("/")[2]) is Role.OTHER
        )
        return File(key, size, partial(_load, stack, key), None, is_dropped or _is_packed(key))

    loose = {k: as_file(k) for k in keys if k in uploads or roles.role(k) is not Role.ANSWER}
    doubtful = [
        file
        for key, file in loose.items()
        if roles.role(key) in (Role.PUZZLE_OR_ANSWER, key in recent and Role.ANSWER)
        and file.size <= MAX_ANSWER_BYTES
    ]
    loose |= {file.name: file for file in in_order(files.loaded, doubtful)}
    batch = pairing.pair_files(list(loose.values()))
    found: dict[str, Case | Skipped] = {
        puzzle.name: Case(puzzle, tuple(file for file in answers if file.name in uploads))
        for puzzle, answers in batch.cases
    }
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
    is_current = document and (not key.upload or key.upload.source.is_same_upload(document.source))
    if isinstance(document, Archive) and is_current:
        return Report.of(document)
    if isinstance(key.role, Skipped) and not isinstance(document, Archive):
        return remarks + Report(skipped=(key.role,))
    if document and is_current and not isinstance(document, Archive) and isinstance(key.role, Case):
        return verdicts.compare(document, key.role.answers)
    cause = "its result is of an older upload" if document else "none yet"
    return remarks + Report(no_result=(NoResult(key.name, f"{cause}. {_NEXT_STEP}"),))


def _load(stack: Stack, key: str, most: int) -> bytes:
    data = unless_denied(lambda: buckets.content(stack, stack.puzzle_bucket, key))
    if data is None:
        raise PuzzleError("gone", "It has been deleted or archived, or you may not read it.")
    return data
