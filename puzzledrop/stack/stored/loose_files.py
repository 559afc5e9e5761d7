"""Pairs a bucket's loose answer files with their puzzles, as in a folder.

The pairing opens files one by one, which would take a request each. So it is first run with every
file closed, to learn which ones it opens. Those are fetched together, and it is run again.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from botocore.exceptions import BotoCoreError, ClientError

from puzzledrop.stack.access import Stack, in_order, is_denied, is_one_keys_fault
from puzzledrop.stack.stored import buckets
from puzzledrop.stack.stored.result_reader import Lack, ResultReader
from puzzledrop.stack.stored.stored_keys import StoredKey
from puzzledrop.store import MARKED_AS_A_FOLDER, UNREADABLE, is_marker
from solver import PuzzleError
from solver.files import File, is_hidden, is_named_as_archive, loaded_file
from solver.judging import (
    NOT_NAMED,
    Batch,
    Case,
    Role,
    may_be_stray_answer,
    pair_batch,
    role_by_name,
)
from solver.model import SOLVERS_FAULTS
from solver.puzzles import registry
from solver.results import Document, Rejected, Result, Skipped, Solved

# What a key's name makes of it: a puzzle with its answers, or a file to skip.
NamedAs = Case | Skipped


def sort_out(
    stack: Stack, prefix: str, keys: list[StoredKey], results: ResultReader
) -> Mapping[str, NamedAs]:
    """Leaves out deleted uploads, markers, and the answers that a puzzle uses."""
    found: dict[str, NamedAs] = {}
    loose = []
    for key in _without_markers([key for key in keys if key.upload], results):
        if _is_hidden(stack, prefix, key.name):
            found[key.name] = Skipped(key.name, "a hidden file that holds no puzzle")
        else:
            loose.append(key)

    pairing = _Pairing(stack, loose, results)
    batch = pairing.run()
    found |= {name: Skipped(name, NOT_NAMED) for name in pairing.unnamed_puzzles}
    found |= {case.puzzle.name: case for case in batch.cases}
    found |= {entry.name: entry for entry in batch.skipped}
    return found


def holds_a_puzzle(document: Document) -> bool:
    return not isinstance(document, Rejected) or document.error.is_about_a_puzzle


def may_be_a_types_mistake(result: Result) -> bool:
    """An added type may claim a file that reads as an answer, or fail on it."""
    if isinstance(result, Rejected):
        return result.error.code in SOLVERS_FAULTS
    return result.answer_form is not None


def is_of_a_marker(found: Document | Lack) -> bool:
    """Earlier releases stored a result even for the markers that are known by their names."""
    if not isinstance(found, Rejected):
        return False
    return found.error == MARKED_AS_A_FOLDER or is_marker(found.source.name, found.source.size)


def is_named_as_puzzle(stack: Stack, prefix: str, name: str) -> bool:
    if _is_hidden(stack, prefix, name):
        return False
    return _is_always_judged(stack, name) or role_by_name(name) in (Role.PUZZLE, Role.PLAIN)


class _Pairing:
    def __init__(self, stack: Stack, keys: list[StoredKey], results: ResultReader) -> None:
        self.unnamed_puzzles: list[str] = []  # they are reported, but take no answer
        self._stack = stack
        self._results = results
        self._keys = {key.name: key for key in keys}
        self._files = {key.name: self._as_file(key) for key in keys}
        self._fetched: set[str] = set()
        self._wanted: set[str] | None = set()  # None once the pairing is done

    def run(self) -> Batch:
        """The files of the batch that it gives are read on demand."""
        while True:
            batch = pair_batch({file: name for name, file in self._files.items()})
            if not self._wanted:
                self._wanted = None
                return batch
            names = sorted(self._wanted)
            self._wanted.clear()
            self._fetched.update(names)
            for name, file in zip(names, in_order(self._fetch, names), strict=True):
                if file:
                    self._files[name] = file
                else:
                    del self._files[name]
                    self.unnamed_puzzles.append(name)

    def _as_file(self, key: StoredKey) -> File:
        is_judged = _is_always_judged(self._stack, key.name)
        return File(key.name, key.size, partial(self._load, key), always_judged=is_judged)

    def _fetch(self, name: str) -> File | None:
        """A result is read anyway. If it is solved, that spares the read of its upload."""
        file = self._files[name]
        found = self._results.read_and_keep(self._keys[name])
        if isinstance(found, Lack) or not holds_a_puzzle(found):
            return loaded_file(file)
        if role_by_name(name) is Role.OTHER and not registry.owners_of(name):
            return None
        if not isinstance(found, Solved) or role_by_name(name) is Role.ANSWER:
            return loaded_file(file)
        if may_be_a_types_mistake(found) and may_be_stray_answer(file):
            return loaded_file(file)
        return replace(file, always_judged=True)

    def _load(self, key: StoredKey, most: int) -> bytes:
        if self._wanted is not None and key.name not in self._fetched:
            self._wanted.add(key.name)
            raise PuzzleError(UNREADABLE, "It is yet to be fetched.")
        if not key.size:
            return b""
        try:
            part = most if 0 < most < key.size else None
            data = buckets.content(self._stack, self._stack.puzzle_bucket, key.name, part)
        except (BotoCoreError, ClientError) as error:
            if isinstance(error, ClientError) and is_denied(error):
                cause = "You may not read uploads. Put it in one archive with its puzzle."
                raise PuzzleError(self._what_it_holds(key), cause) from error
            if is_one_keys_fault(error):
                raise PuzzleError(UNREADABLE, f"S3 kept failing: {error}") from error
            raise
        if data is None:
            raise PuzzleError(UNREADABLE, "It has been deleted or archived.")
        return data

    def _what_it_holds(self, key: StoredKey) -> str:
        """Gives an error code. The file's result tells the pairing whether it is a puzzle."""
        found = self._results.read_and_keep(key)
        if isinstance(found, Rejected) and not found.error.is_about_a_puzzle:
            return found.error.code
        return UNREADABLE


def _without_markers(keys: list[StoredKey], results: ResultReader) -> list[StoredKey]:
    empty = [key for key in keys if not key.size]
    found = zip(empty, in_order(results.read_and_keep, empty), strict=True)
    markers = {key.name for key, result in found if is_of_a_marker(result)}
    return [key for key in keys if key.name not in markers]


def _is_hidden(stack: Stack, prefix: str, key: str) -> bool:
    # As with a folder named to `solve`, the prefix itself may be a hidden one.
    folder = prefix[: prefix.rfind("/") + 1]
    return is_hidden(key.removeprefix(folder)) and not key.startswith(stack.drops)


def _is_always_judged(stack: Stack, key: str) -> bool:
    """What was dropped on the page, or is a refused archive, must not pass for clutter."""
    is_dropped = key.startswith(stack.drops) and role_by_name(key) is Role.OTHER
    # A result's key that was shortened says nothing of its upload's name.
    is_shortened = len(key.encode()) > 1000 and key[-65] == "~"
    return is_dropped or is_named_as_archive(key) or is_shortened
