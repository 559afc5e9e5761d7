"""Pairs a bucket's loose answer files with their puzzles, as in a folder."""

from collections.abc import Container
from dataclasses import replace
from functools import partial

from botocore.exceptions import BotoCoreError, ClientError

from handlers.freshness import UNREADABLE
from puzzledrop.stack import buckets
from puzzledrop.stack.aws_clients import is_denied, is_one_keys_fault
from puzzledrop.stack.resources import Stack
from puzzledrop.stack.stored_keys import StoredKey
from puzzledrop.stack.threads import in_order
from solver import PuzzleError, files
from solver.files import File, is_named_as_archive
from solver.files.limits import MAX_ANSWER_BYTES
from solver.judging import pairing, roles
from solver.judging.cases import Case
from solver.judging.roles import Role
from solver.results import Rejected, Skipped

# What a key's name makes of it: a puzzle with its answers, or a file to skip.
NamedAs = Case | Skipped
_ANSWER_ROLES = (Role.ANSWER, Role.PUZZLE_OR_ANSWER)


def sort_out(
    stack: Stack, prefix: str, keys: list[StoredKey], recent: Container[str] | None
) -> dict[str, NamedAs]:
    """Leaves out the answers that a puzzle uses. Those that are not recent are read on demand."""
    found: dict[str, NamedAs] = {}
    loose = {}
    to_read = []
    # Without answer files nothing is `correct`, and a read of every small object is spared.
    has_answers = any(roles.role(key.name) in _ANSWER_ROLES for key in keys)
    for key in keys:
        role = roles.role(key.name)
        if _is_hidden(stack, prefix, key.name):
            found[key.name] = Skipped(key.name, "a hidden file that holds no puzzle")
        elif key.upload or role is not Role.ANSWER:
            file = _as_file(stack, key, role)
            loose[key.name] = file
            is_recent_answer = role is Role.ANSWER and (recent is None or key.name in recent)
            is_needed = is_recent_answer or role is Role.PUZZLE_OR_ANSWER
            if role is Role.OTHER and has_answers and key.upload:
                is_needed = not roles.is_source_code(key.name)
            if is_needed and file.size <= MAX_ANSWER_BYTES:
                to_read.append(file)
    for file in in_order(files.loaded, to_read):
        loose[file.name] = file

    deleted = {key.name for key in keys if not key.upload}
    batch = pairing.pair_files(list(loose.values()), reads_any_file=has_answers)
    for case in batch.cases:
        answers = tuple(file for file in case.answers if file.name not in deleted)
        unpaired = tuple(name for name in case.unpaired if name not in deleted)
        found[case.puzzle.name] = replace(case, answers=answers, unpaired=unpaired)
    for entry in batch.skipped:
        found[entry.name] = entry
    return found


def _is_hidden(stack: Stack, prefix: str, key: str) -> bool:
    # As with a folder named to `solve`, the prefix itself may be a hidden one.
    folder = prefix[: prefix.rfind("/") + 1]
    return files.is_hidden(key.removeprefix(folder)) and not key.startswith(stack.drops)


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
