"""Pairs a bucket's loose answer files with their puzzles, as in a folder."""

from collections.abc import Container, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from botocore.exceptions import BotoCoreError, ClientError

from puzzledrop.stack.access import Stack, in_order, is_denied, is_one_keys_fault
from puzzledrop.stack.stored import buckets
from puzzledrop.stack.stored.stored_keys import StoredKey
from puzzledrop.store import UNREADABLE
from solver import PuzzleError
from solver.files import File, is_hidden, is_named_as_archive, loaded_file
from solver.files.limits import MAX_ANSWER_BYTES
from solver.judging import NOT_NAMED, Case, Role, may_be_stray_answer, pair_batch, role_by_name
from solver.puzzles import registry
from solver.results import Document, Rejected, Skipped

# What a key's name makes of it: a puzzle with its answers, or a file to skip.
NamedAs = Case | Skipped
_FOR_THE_CONTENT_TO_SETTLE = (Role.PUZZLE_OR_ANSWER, Role.PUZZLE_OR_OTHER)


@dataclass(frozen=True)
class LooseFiles:
    named_as: Mapping[str, NamedAs]  # without the answers that a puzzle uses
    documents: Mapping[str, Document]  # the results that had to be read, by their uploads


def sort_out(
    stack: Stack, prefix: str, keys: list[StoredKey], recent: Container[str] | None
) -> LooseFiles:
    """Reads what the pairing will, many at once. Answers that are not recent are read on demand."""
    found: dict[str, NamedAs] = {}
    loose = {}
    to_read = []
    may_be_strays = []
    for key in keys:
        role = role_by_name(key.name)
        if _is_hidden(stack, prefix, key.name):
            found[key.name] = Skipped(key.name, "a hidden file that holds no puzzle")
        elif key.upload or role is not Role.ANSWER:
            file = _as_file(stack, key, role)
            loose[key.name] = file
            is_recent_answer = role is Role.ANSWER and (recent is None or key.name in recent)
            if role is Role.OTHER and not file.always_judged and may_be_stray_answer(file):
                may_be_strays.append(key)
            elif is_recent_answer or role in _FOR_THE_CONTENT_TO_SETTLE:
                to_read.append(file)

    # A result is read anyway. If it holds a puzzle, that spares the read of its upload.
    documents = {}
    results = in_order(partial(_result_if_readable, stack), may_be_strays)
    for key, document in zip(may_be_strays, results, strict=True):
        if document:
            documents[key.name] = document
        if not key.upload or (document and holds_a_puzzle(document)):
            found[key.name] = Skipped(key.name, NOT_NAMED)
            if not registry.owners_of(key.name):
                del loose[key.name]
        else:
            to_read.append(loose[key.name])
    for file in in_order(loaded_file, [file for file in to_read if file.size <= MAX_ANSWER_BYTES]):
        loose[file.name] = file

    deleted = {key.name for key in keys if not key.upload}
    batch = pair_batch({file: name for name, file in loose.items()})
    for case in batch.cases:
        answers = tuple(file for file in case.answers if file.name not in deleted)
        unpaired = tuple(name for name in case.unpaired if name not in deleted)
        found[case.puzzle.name] = replace(case, answers=answers, unpaired=unpaired)
    for entry in batch.skipped:
        found[entry.name] = entry
    return LooseFiles(found, documents)


def holds_a_puzzle(document: Document) -> bool:
    return not isinstance(document, Rejected) or document.error.is_about_a_puzzle


def _result_if_readable(stack: Stack, key: StoredKey) -> Document | None:
    """A fault is met again, and reported, when the key's turn comes."""
    with suppress(BotoCoreError, ClientError):
        return buckets.result(stack, key.result.key) if key.result else None
    return None


def _is_hidden(stack: Stack, prefix: str, key: str) -> bool:
    # As with a folder named to `solve`, the prefix itself may be a hidden one.
    folder = prefix[: prefix.rfind("/") + 1]
    return is_hidden(key.removeprefix(folder)) and not key.startswith(stack.drops)


def _as_file(stack: Stack, key: StoredKey, role: Role) -> File:
    size = key.upload.source.size if key.upload else None
    # What was dropped on the page, or is a refused archive, must not pass for clutter.
    is_dropped = key.name.startswith(stack.drops) and role is Role.OTHER
    always_judged = is_dropped or _may_be_an_archive(key.name)
    return File(key.name, size or 0, partial(_load, stack, key), always_judged=always_judged)


def _may_be_an_archive(key: str) -> bool:
    # A result's key that was shortened says nothing of its upload's name.
    return is_named_as_archive(key) or (len(key.encode()) > 1000 and key[-65] == "~")


def _load(stack: Stack, key: StoredKey, most: int) -> bytes:
    try:
        data = buckets.content(stack, stack.puzzle_bucket, key.name)
    except (BotoCoreError, ClientError) as error:
        if isinstance(error, ClientError) and is_denied(error):
            cause = "You may not read uploads. Put it in one archive with its puzzle."
            raise PuzzleError(_what_it_holds(stack, key), cause) from error
        if is_one_keys_fault(error):
            raise PuzzleError(UNREADABLE, f"S3 kept failing: {error}") from error
        raise
    if data is None:
        raise PuzzleError(UNREADABLE, "It has been deleted or archived.")
    return data


def _what_it_holds(stack: Stack, key: StoredKey) -> str:
    """Gives an error code. The file's result tells the pairing whether it is a puzzle."""
    if key.result and not key.name.startswith(stack.drops):
        document = buckets.result(stack, key.result.key)
        if isinstance(document, Rejected) and not document.error.is_about_a_puzzle:
            return document.error.code
    return UNREADABLE
