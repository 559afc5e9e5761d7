"""A stack's stored results.

Every result that holds a puzzle is given, whatever its key is called. A name decides only which
answer goes with which puzzle, and whether a file that is no puzzle is rejected or skipped.
"""

from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from datetime import datetime

from puzzledrop.console import Console
from puzzledrop.stack.access import Stack, in_order
from puzzledrop.stack.stored import loose_files, stored_keys
from puzzledrop.stack.stored.loose_files import NamedAs
from puzzledrop.stack.stored.result_reader import Lack, ResultReader, Why
from puzzledrop.stack.stored.stored_keys import Listing, StoredKey
from puzzledrop.store import as_upload_time, result_key
from solver.files import loaded_file
from solver.judging import Case, is_clutter, judge_case
from solver.results import Archive, Document, NoResult, Report, Skipped

NEXT_STEP = "See `puzzledrop status`, or run `backfill`."


def stored_reports(
    stack: Stack, prefix: str, since: datetime | None, console: Console, deleted: bool = False
) -> Iterator[Report]:
    """Yields a report for each key. Only the keys are held, and each document is read in turn."""
    prefix = stack.below_prefix(prefix)
    cutoff = stored_keys.cutoff_for(stack, prefix, since) if since else None
    listing = stored_keys.list_keys(stack, prefix, console)
    yield from reports_on(stack, listing, ResultReader(stack), console, cutoff, deleted)


def reports_on(
    stack: Stack,
    listing: Listing,
    results: ResultReader,
    console: Console,
    cutoff: datetime | None = None,
    deleted: bool = False,
    missing: Mapping[str, str] | None = None,
) -> Iterator[Report]:
    """`missing` says why some keys have no result, where the caller knows better."""
    keys = listing.keys
    names = loose_files.sort_out(stack, listing.prefix, keys, results)
    if cutoff:
        recent = {key.name for key in keys if key.has_changed_since(cutoff)}
        keys = [key for key in keys if _is_news(key.name, names.get(key.name), recent)]
    else:
        for name in listing.other_objects:
            yield _skipping(name, "not a result document")

    def report_on(key: StoredKey) -> tuple[Report, bool]:
        """Also says whether that is the result of a deleted upload."""
        if missing and key.name in missing:
            return _lacking(key, missing[key.name]), False
        found = results.read(key)
        if loose_files.is_of_a_marker(found):
            return Report(), False
        if key.upload:
            report = _of_an_upload(key, found, names.get(key.name))
            return _with_time(report, key.upload.uploaded_at), False
        if isinstance(found, Lack):
            return _skipping(result_key(key.name), found.reason), False
        is_named = loose_files.is_named_as_puzzle(stack, listing.prefix, key.name)
        return _of_a_deleted_upload(key, found, is_named), True

    left_out = 0
    read = in_order(report_on, keys, size=lambda key: key.result_size)
    for report, is_deleted in console.progress("Reading results", read, len(keys)):
        if is_deleted and not deleted:
            left_out += 1
        else:
            yield report
    if left_out:
        what = "1 result" if left_out == 1 else f"{left_out:,} results"
        console.warn(f"Left out {what} whose upload is deleted. See `report --deleted`.")


def _is_news(name: str, named_as: NamedAs | None, recent: Container[str]) -> bool:
    """A new answer to an old puzzle is news too."""
    names = [name]
    if isinstance(named_as, Case):
        names += [file.name for file in named_as.answers]
        names += named_as.unpaired
    return any(each in recent for each in names)


def _with_time(report: Report, uploaded_at: datetime) -> Report:
    when = as_upload_time(uploaded_at)
    timed = []
    for result in report.results:
        timed.append(replace(result, source=replace(result.source, uploaded_at=when)))
    return replace(report, results=tuple(timed))


def _of_an_upload(key: StoredKey, found: Document | Lack, named_as: NamedAs | None) -> Report:
    if not isinstance(found, Lack):
        return _judged(found, named_as)
    if found.why is Why.PRIVATE:
        return _skipping(key.name, found.reason)
    if found.why is not Why.UNANSWERED:
        return _lacking(key, found.reason)
    if named_as is None:  # it was read as an answer, so it needs no result of its own
        return Report()
    return _lacking(key, f"{found.reason}. {NEXT_STEP}")


def _of_a_deleted_upload(key: StoredKey, document: Document, is_named_as_puzzle: bool) -> Report:
    if not is_named_as_puzzle and not loose_files.holds_a_puzzle(document):
        return _skipping(key.name, "a deleted file that held no puzzle")
    return Report.of(document)


def _judged(document: Document, named_as: NamedAs | None) -> Report:
    if isinstance(document, Archive):
        return Report.of(document)
    if isinstance(named_as, Case):
        answers = tuple(map(loaded_file, named_as.answers))  # so that each is read once
        return judge_case(document, replace(named_as, answers=answers))
    is_no_input = named_as is None or is_clutter(named_as.name)
    is_a_mistake = is_no_input and loose_files.may_be_a_types_mistake(document)
    if loose_files.holds_a_puzzle(document) and not is_a_mistake:
        return Report((document,))
    return Report(skipped=(named_as,)) if named_as else Report()


def _skipping(name: str, reason: str) -> Report:
    return Report(skipped=(Skipped(name, reason),))


def _lacking(key: StoredKey, reason: str) -> Report:
    return Report(no_result=(NoResult(key.name, reason),))
