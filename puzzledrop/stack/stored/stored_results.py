"""A stack's stored results.

Every result that holds a puzzle is given, whatever its key is called. A name decides only which
answer goes with which puzzle, and whether a file that is no puzzle is rejected or skipped.
"""

from collections.abc import Container, Iterator
from dataclasses import replace
from datetime import UTC, datetime

from botocore.exceptions import BotoCoreError, ClientError

from puzzledrop.console import Console
from puzzledrop.stack.access import Stack, in_order, is_denied, is_one_keys_fault
from puzzledrop.stack.stored import buckets, loose_files, stored_keys
from puzzledrop.stack.stored.loose_files import LooseFiles, NamedAs
from puzzledrop.stack.stored.stored_keys import StoredKey
from puzzledrop.store import Freshness, Stamp, clash_advice, freshness_of, is_locked, result_key
from solver.judging import Case, judge_case
from solver.model import SOLVERS_FAULTS
from solver.results import Archive, Document, NoResult, Rejected, Report, Result, Skipped

_NEXT_STEP = "See `puzzledrop status`, or run `backfill`."


def stored_reports(
    stack: Stack, prefix: str, since: datetime | None, console: Console
) -> Iterator[Report]:
    """Yields a report for each key. Only the keys are held, and each document is read in turn."""
    prefix = stack.below_prefix(prefix)
    cutoff = stored_keys.cutoff_for(stack, prefix, since) if since else None
    listing = stored_keys.list_keys(stack, prefix, console)
    keys = listing.keys
    if cutoff:
        recent = {key.name for key in keys if key.has_changed_since(cutoff)}
        loose = loose_files.sort_out(stack, prefix, keys, recent)
        keys = [key for key in keys if _is_news(key.name, loose.named_as.get(key.name), recent)]
    else:
        loose = loose_files.sort_out(stack, prefix, keys, recent=None)
        for name in listing.other_objects:
            yield _skipping(name, "not a result document")

    def report_on(key: StoredKey) -> Report:
        return _with_time(_report_or_cause(stack, key, loose), key)

    read = in_order(report_on, keys, size=lambda key: key.result.size if key.result else 0)
    yield from console.progress("Reading results", read, len(keys))


def _is_news(name: str, named_as: NamedAs | None, recent: Container[str]) -> bool:
    """A new answer to an old puzzle is news too."""
    names = [name]
    if isinstance(named_as, Case):
        names += [file.name for file in named_as.answers]
        names += named_as.unpaired
    return any(each in recent for each in names)


def _with_time(report: Report, key: StoredKey) -> Report:
    if not key.upload:
        return report
    when = f"{key.upload.uploaded_at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
    timed = []
    for result in report.results:
        timed.append(replace(result, source=replace(result.source, uploaded_at=when)))
    return replace(report, results=tuple(timed))


def _report_or_cause(stack: Stack, key: StoredKey, loose: LooseFiles) -> Report:
    """One key's trouble does not end the listing."""
    try:
        return _report(stack, key, loose)
    except (BotoCoreError, ClientError) as error:
        if stack.is_private(key.name, error):
            return _skipping(key.name, "only an operator may read its result")
        if is_one_keys_fault(error):
            return _lacking(key, f"S3 kept failing to give it out: {error}")
        if isinstance(error, ClientError) and (is_denied(error) or is_locked(error)):
            return _lacking(key, f"S3 will not give out {result_key(key.name)}: {error}")
        raise


def _report(stack: Stack, key: StoredKey, loose: LooseFiles) -> Report:
    named_as = loose.named_as.get(key.name)
    if not key.result:
        return _waiting(key, named_as, "none yet")
    document = loose.documents.get(key.name) or buckets.result(stack, key.result.key)
    if document and result_key(document.source.key or "") != key.result.key:
        return _not_its_result(stack, key, named_as, "a copy of another key's result")
    if not document:
        return _not_its_result(stack, key, named_as, "not a result document")
    if (
        key.upload
        and freshness_of(Stamp.of_document(document), key.upload.source) is Freshness.STALE
    ):
        return _not_its_result(stack, key, named_as, "its result is of an older upload")
    return _judged(document, named_as)


def _not_its_result(stack: Stack, key: StoredKey, named_as: NamedAs | None, cause: str) -> Report:
    if not key.upload:
        return _skipping(result_key(key.name), cause)
    if buckets.result_head(stack, key.name).is_foreign:
        return _lacking(key, clash_advice(key.name))
    return _waiting(key, named_as, cause)


def _waiting(key: StoredKey, named_as: NamedAs | None, cause: str) -> Report:
    if named_as is None:  # it was read as an answer, so it needs no result of its own
        return Report()
    return _lacking(key, f"{cause}. {_NEXT_STEP}")


def _judged(document: Document, named_as: NamedAs | None) -> Report:
    if isinstance(document, Archive):
        return Report.of(document)
    if isinstance(named_as, Case):
        return judge_case(document, named_as)
    if named_as is None and _is_a_types_mistake(document):
        return Report()
    if loose_files.holds_a_puzzle(document):
        return Report((document,))
    return Report(skipped=(named_as,)) if named_as else Report()


def _is_a_types_mistake(result: Result) -> bool:
    """An added type may claim a file that was read as an answer, or fail on it."""
    if isinstance(result, Rejected):
        return result.error.code in SOLVERS_FAULTS
    return result.answer_form is not None


def _skipping(name: str, reason: str) -> Report:
    return Report(skipped=(Skipped(name, reason),))


def _lacking(key: StoredKey, reason: str) -> Report:
    return Report(no_result=(NoResult(key.name, reason),))
