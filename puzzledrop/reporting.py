"""`report`: a stack's stored results, sorted out as `solve` sorts out a folder."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from handlers import collection, judging
from handlers.collection import Case, File
from handlers.documents import Document, Skipped
from puzzledrop import buckets
from puzzledrop.output.progress import progress
from puzzledrop.results import Results
from puzzledrop.stack import THREADS, Stack
from solver import PuzzleError

_ARCHIVE_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz")


def report(stack: Stack, prefix: str) -> Results:
    results = Results()
    uploads = buckets.sizes(stack, stack.puzzle_bucket, prefix)
    with ThreadPoolExecutor(THREADS) as pool:
        stored = _stored_results(stack, prefix, pool, results)
        # As with a folder named to `solve`, the prefix itself may be a hidden one.
        folder = prefix[: prefix.rfind("/") + 1]
        loose = []
        for key in sorted(uploads.keys() | stored.keys()):
            name = key.removeprefix(folder)
            if key.endswith("/") or collection.is_hidden(name):
                continue
            if _is_archive(key, stored.get(key)):
                _add(results, key, stored)
            else:
                loose.append(File(name, uploads.get(key, 0), partial(_upload, stack, key)))

        cases, skipped = collection.sort_out(loose)
        unusable: list[Skipped] = []

        def check(case: Case) -> None:
            if document := stored.get(folder + case.puzzle.name):
                judging.check_answer(document, case.answer, unusable)

        for case, _ in zip(cases, pool.map(check, cases), strict=True):
            _add(results, folder + case.puzzle.name, stored)
    for entry in sorted(skipped + unusable):
        results.skipped.append(Skipped(folder + entry.name, entry.reason))
    return results


def _stored_results(
    stack: Stack, prefix: str, pool: ThreadPoolExecutor, results: Results
) -> dict[str, Document]:
    """By the upload's key."""
    keys = list(buckets.sizes(stack, stack.results_bucket, prefix))
    stored = {}
    with progress("Reading results", len(keys)) as advance:
        for key, document in zip(keys, pool.map(partial(buckets.result, stack), keys), strict=True):
            if document:
                stored[document["source"]["key"]] = document
            else:
                results.skipped.append(Skipped(key, "not a result document"))
            advance(1)
    return stored


def _is_archive(key: str, document: Document | None) -> bool:
    if document and document["status"] == "archive":
        return True
    # One that was refused, or is still waiting, must not pass for a file that is no puzzle.
    return key.lower().endswith(_ARCHIVE_SUFFIXES)


def _add(results: Results, key: str, stored: dict[str, Document]) -> None:
    if key in stored:
        results.add(stored[key], key)
    else:
        results.missing.append(f"{key}: none yet. See `puzzledrop status`, or run `backfill`.")


def _upload(stack: Stack, key: str) -> bytes:
    data = buckets.content(stack, stack.puzzle_bucket, key)
    if data is None:
        raise PuzzleError("empty", "It has been deleted from the puzzle bucket.")
    return data
