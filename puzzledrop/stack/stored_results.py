"""A stack's stored results, with loose answer files paired as in a folder."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial

from handlers.freshness import Freshness, Stamp, freshness
from handlers.result_store import clash_advice, result_key
from handlers.sweep.listings import ListedUpload
from puzzledrop.console import Console
from puzzledrop.stack import buckets
from puzzledrop.stack.aws_clients import unless_denied
from puzzledrop.stack.resources import Stack
from puzzledrop.stack.threads import in_order
from solver import PuzzleError, files
from solver.files import File, is_named_as_archive
from solver.files.limits import MAX_ANSWER_BYTES
from solver.judging import pairing, roles, verdicts
from solver.judging.pairing import Case
from solver.judging.roles import Role
from solver.results import Archive, Document, NoResult, Report, Skipped

_NEXT_STEP = "See `puzzledrop status`, or run `backfill`."


@dataclass(frozen=True)
class _Key:
    """What the listings say of one key. Its upload or its result may be absent."""

    name: str
    upload: ListedUpload | None
    stored_at: str | None
    role: Case | Skipped


def reports(
    stack: Stack, prefix: str, since: datetime | None, console: Console
) -> Iterator[Report]:
    """Yields a report for each key. Only the keys are held, and each document is read in turn."""
    prefix = stack.below_prefix(prefix)
    is_shown = partial(_is_shown, stack, prefix)
    listed = console.progress("Listing uploads", buckets.uploads(stack, prefix))
    uploads = {item.source.name: item for item in listed if is_shown(item.source.name)}
    result_sizes = buckets.keys(stack, stack.results_bucket, prefix)

    owners = {result_key(key): key for key in uploads}
    stored_at = {}
    for key in filter(is_shown, result_sizes):
        if key.endswith(".json"):
            stored_at[owners.get(key) or key.removesuffix(".json")] = key
        elif not since:
            yield Report(skipped=(Skipped(key, "not a result document"),))

    names = sorted(uploads.keys() | stored_at.keys())
    recent = _uploaded_since(since, uploads) if since else set(names)
    keys = [
        _Key(name, uploads.get(name), stored_at.get(name), role)
        for name, role in _roles(stack, names, uploads, recent).items()
        if name in recent or _has_a_recent_answer(role, recent)
    ]

    def size_of(key: _Key) -> int:
        return result_sizes.get(key.stored_at or "", 0)

    read = in_order(partial(_report_unless_private, stack), keys, size_of)
    for item, report in zip(
        keys, console.progress("Reading results", read, len(keys)), strict=True
    ):
        yield _with_time(report, item.upload) if item.upload else report


def _is_shown(stack: Stack, prefix: str, key: str) -> bool:
    if stack.is_record(key):
        return False
    if key.startswith(stack.drops):
        return True
    # As with a folder named to `solve`, the prefix itself may be a hidden one.
    folder = prefix[: prefix.rfind("/") + 1]
    return not files.is_hidden(key.removeprefix(folder)) and not key.endswith("/")


def _uploaded_since(since: datetime, uploads: Mapping[str, ListedUpload]) -> set[str]:
    cutoff = since.astimezone()
    return {key for key, upload in uploads.items() if upload.uploaded_at >= cutoff}


def _has_a_recent_answer(role: Case | Skipped, recent: Container[str]) -> bool:
    """A new answer to an old puzzle is news too."""
    return isinstance(role, Case) and any(file.name in recent for file in role.answers)


def _with_time(report: Report, upload: ListedUpload) -> Report:
    when = f"{upload.uploaded_at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
    timed = []
    for result in report.results:
        timed.append(replace(result, source=replace(result.source, uploaded_at=when)))
    return replace(report, results=tuple(timed))


def _roles(
    stack: Stack, keys: list[str], uploads: Mapping[str, ListedUpload], recent: Container[str]
) -> dict[str, Case | Skipped]:
    """Sorts loose files out as in a folder. The answers that are used are left out."""
    loose = {}
    to_read = []
    for key in keys:
        role = roles.role(key)
        if role is Role.ANSWER and key not in uploads:
            continue
        loose[key] = file = _as_file(stack, key, uploads.get(key))
        is_needed = role is Role.PUZZLE_OR_ANSWER or (role is Role.ANSWER and key in recent)
        if is_needed and file.size <= MAX_ANSWER_BYTES:
            to_read.append(file)
    for file in in_order(files.loaded, to_read):
        loose[file.name] = file

    batch = pairing.pair_files(list(loose.values()))
    found: dict[str, Case | Skipped] = {}
    for case in batch.cases:
        answers = tuple(file for file in case.answers if file.name in uploads)
        found[case.puzzle.name] = Case(case.puzzle, answers)
    for entry in batch.skipped:
        found[entry.name] = entry
    return {key: found[key] for key in keys if key in found}


def _as_file(stack: Stack, key: str, upload: ListedUpload | None) -> File:
    size = upload.source.size if upload else None
    # What was dropped on the page, or is a refused archive, must not pass for clutter.
    is_dropped = key.startswith(stack.drops) and roles.role(key) is Role.OTHER
    always_judged = is_dropped or _is_packed(key)
    return File(key, size or 0, partial(_load, stack, key), always_judged=always_judged)


def _is_packed(key: str) -> bool:
    # A result's key that was shortened says nothing of its upload's name.
    return is_named_as_archive(key) or (len(key.encode()) > 1000 and key[-65] == "~")


def _load(stack: Stack, key: str, most: int) -> bytes:
    data = unless_denied(lambda: buckets.content(stack, stack.puzzle_bucket, key))
    if data is None:
        raise PuzzleError("gone", "It has been deleted or archived, or you may not read it.")
    return data


def _report_unless_private(stack: Stack, key: _Key) -> Report:
    """A submitter sees the names below `drops/` in a listing, but may not read the results."""
    if not key.name.startswith(stack.drops):
        return _report(stack, key)
    report = unless_denied(partial(_report, stack, key))
    if report is None:
        return Report(skipped=(Skipped(key.name, "only an operator may read its result"),))
    return report


def _report(stack: Stack, key: _Key) -> Report:
    if not key.stored_at:
        return _judged(key, None)
    document = buckets.result(stack, key.stored_at)
    is_its_own = document is not None and result_key(document.source.key or "") == key.stored_at
    if not key.upload:  # a deleted upload keeps its result
        if is_its_own:
            return _judged(key, document)
        reason = "a copy of another key's result" if document else "not a result document"
        return Report(skipped=(Skipped(key.stored_at, reason),))

    if document and is_its_own and not _is_stale(document, key.upload):
        return _judged(key, document)
    if stack.results.head(key.name).is_foreign:
        return Report(no_result=(NoResult(key.name, clash_advice(key.name)),))
    return _judged(key, document if is_its_own else None)


def _is_stale(document: Document, upload: ListedUpload | None) -> bool:
    if not upload:
        return False
    return freshness(Stamp.of_document(document), upload.source) is Freshness.STALE


def _judged(key: _Key, document: Document | None) -> Report:
    is_stale = document is not None and _is_stale(document, key.upload)
    if isinstance(document, Archive):
        if not is_stale:
            return Report.of(document)
    elif isinstance(key.role, Skipped):
        return Report(skipped=(key.role,))
    elif document and not is_stale:
        return verdicts.compare(document, key.role.answers)
    cause = "its result is of an older upload" if document else "none yet"
    return Report(no_result=(NoResult(key.name, f"{cause}. {_NEXT_STEP}"),))
