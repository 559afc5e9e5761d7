"""A part of a batch as a zip, with a manifest that says how its files are paired.

A file's verdict can depend on any other name in its batch. So a batch is paired once, as a whole,
and however it is then split, each part gets the verdicts that the whole would.
"""

import io
import json
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from solver import PuzzleError
from solver.files import Entry, File, limits, tidy_name
from solver.judging.answers import is_a_program, whole_answer
from solver.judging.pairing import Batch, Case
from solver.puzzles import TypeChoice
from solver.reading import ENOUGH_TO_TELL_A_FORMAT
from solver.results import Error, Skipped, documents

MANIFEST = "puzzledrop-manifest.json"
_MOST_MANIFEST_BYTES = 8 << 20
_BYTES_TO_LIST_A_FILE = 400  # beside its names. That leaves room for an error's message
_MADE_ON_UNIX = 3


@dataclass(frozen=True)
class _ListedFile:
    name: str
    member: str = ""  # its name in the zip, which is plain and unique
    size: int = 0
    error: Error | None = None  # why it is not in the zip


@dataclass(frozen=True)
class _ListedCase:
    puzzle: _ListedFile
    answers: tuple[_ListedFile, ...]
    unpaired: tuple[str, ...]
    is_guess: bool
    required: tuple[int, ...]
    choice: TypeChoice


@dataclass(frozen=True)
class _Manifest:
    cases: tuple[_ListedCase, ...]
    skipped: tuple[Skipped, ...]


def split_batch(batch: Batch, most_cases: int, most_bytes: int) -> list[Batch]:
    """Makes parts that each fit one zip, even if nothing shrinks. A larger case goes alone."""
    parts: list[list[Case | Skipped]] = []
    used = 0.0
    for group in _kept_together(batch):
        needed = sum(_share_of_a_zip(item, most_cases, most_bytes) for item in group)
        if not parts or used + needed > 1:
            parts.append([])
            used = 0
        parts[-1] += group
        used += needed
    return [_as_batch(items, batch) for items in parts]


def pack_batch(batch: Batch, compress: bool = True) -> bytes:
    packed = io.BytesIO()
    method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with zipfile.ZipFile(packed, "w", method) as archive:
        packer = _Packer(archive, batch)
        cases = tuple(map(packer.add_case, batch.cases))
        skipped = tuple(replace(entry, name=batch.name_of(entry.name)) for entry in batch.skipped)
        packer.write(MANIFEST, json.dumps(_Manifest(cases, skipped), default=vars).encode())
    return packed.getvalue()


def packed_batch(entries: Sequence[Entry]) -> Batch | None:
    """Gives None unless the entries are a manifest and exactly the files that it lists."""
    members = {entry.name: entry for entry in entries if isinstance(entry, File)}
    listing = members.pop(MANIFEST, None)
    if not listing or listing.size > _MOST_MANIFEST_BYTES or len(members) + 1 != len(entries):
        return None

    def path_of(name: str) -> str:
        return replace(listing, name=name).path

    def file_of(listed: _ListedFile) -> File:
        if listed.error:
            return File(listed.name, listed.size, archive=listing.archive, error=listed.error)
        return replace(members.pop(listed.member), name=listed.name)

    def case_of(listed: _ListedCase) -> Case:
        answers = tuple(map(file_of, listed.answers))
        unpaired = tuple(map(path_of, listed.unpaired))
        puzzle = replace(file_of(listed.puzzle), choice=listed.choice)
        return Case(puzzle, answers, unpaired, listed.is_guess, listed.required)

    try:
        manifest = documents.converter().structure(json.loads(listing.read()), _Manifest)
        cases = tuple(map(case_of, manifest.cases))
    except Exception:  # for a wrong value, some releases of cattrs raise Exception itself
        return None
    if members or not all(part > 0 for case in cases for part in case.required):
        return None
    return Batch(cases, tuple(replace(each, name=path_of(each.name)) for each in manifest.skipped))


def _kept_together(batch: Batch) -> Iterator[Sequence[Case | Skipped]]:
    """An unpaired answer goes with the first case that names it, so that it is counted once."""
    unchecked = {entry.name: entry for entry in batch.skipped if entry.unchecked}
    placed = set()
    for case in batch.cases:
        named = [unchecked.pop(path) for path in case.unpaired if path in unchecked]
        placed.update(named)
        yield [case, *named]
    yield from ([entry] for entry in batch.skipped if entry not in placed)


def _share_of_a_zip(item: Case | Skipped, most_cases: int, most_bytes: int) -> float:
    """Gives the largest share that it takes of any one limit."""
    if isinstance(item, Skipped):
        return _bytes_to_list(item.name, item.reason) / _MOST_MANIFEST_BYTES
    files = (item.puzzle, *item.answers)
    listing = sum(_bytes_to_list(file.path, file.path) for file in files)
    listing += sum(len(json.dumps(path)) for path in (*item.unpaired, *item.puzzle.choice.folders))
    size = _bytes_to_pack(item.puzzle, limits.largest_puzzle())
    size += sum(_bytes_to_pack(file, limits.MAX_WHOLE_ANSWER_BYTES) for file in item.answers)
    return max(
        1 / (most_cases + 0.5),  # the half keeps rounding from costing a case
        (len(files) + 0.5) / limits.MAX_ENTRIES,  # and this one makes room for the manifest
        listing / _MOST_MANIFEST_BYTES,
        min(item.puzzle.size, size) / most_bytes,
        (size + 2 * listing) / limits.MAX_PACKED_BYTES,
    )


def _bytes_to_list(*texts: str) -> int:
    return len(json.dumps(texts)) + _BYTES_TO_LIST_A_FILE


def _bytes_to_pack(file: File, limit: int) -> int:
    is_gzipped = file.name.lower().endswith(".gz")
    size = limits.largest_puzzle() if is_gzipped else min(file.size, limit)
    return size + size // 100


def _as_batch(items: Sequence[Case | Skipped], whole: Batch) -> Batch:
    cases = tuple(item for item in items if isinstance(item, Case))
    skipped = tuple(item for item in items if isinstance(item, Skipped))
    return replace(whole, cases=cases, skipped=skipped)


def _as_answer(file: File) -> bytes:
    """An answer goes whole or not at all. Of a program, the start is enough to tell it by."""
    if file.size > ENOUGH_TO_TELL_A_FORMAT and is_a_program(file):
        return file.load(ENOUGH_TO_TELL_A_FORMAT)
    return whole_answer(file)


class _Packer:
    def __init__(self, archive: zipfile.ZipFile, batch: Batch) -> None:
        self._archive = archive
        self._batch = batch
        self._taken = {MANIFEST}

    def add_case(self, case: Case) -> _ListedCase:
        puzzle = self._add(case.puzzle, is_answer=False)
        answers = tuple(self._add(file, is_answer=True) for file in case.answers)
        unpaired = tuple(map(self._batch.name_of, case.unpaired))
        return _ListedCase(
            puzzle, answers, unpaired, case.is_guess, case.required, case.puzzle.choice
        )

    def write(self, member: str, data: bytes) -> None:
        # With `./`, no name can make the zip pass for an Office document.
        info = zipfile.ZipInfo(f"./{member}")
        info.create_system = _MADE_ON_UNIX
        self._archive.writestr(info, data, self._archive.compression, compresslevel=1)

    def _add(self, file: File, is_answer: bool) -> _ListedFile:
        name = self._batch.name_of(file.path)
        try:
            data = _as_answer(file) if is_answer else file.read_as_puzzle()
        except PuzzleError as error:
            return _ListedFile(name, size=file.size, error=Error.of(error))
        except OSError as error:
            return _ListedFile(name, error=Error("unreadable", f"{error.strerror}."))
        member = self._free_member_for(name)
        self.write(member, data)
        return _ListedFile(name, member)

    def _free_member_for(self, name: str) -> str:
        """Whoever unpacks the zip would pass over a hidden name, and might alter an odd one."""
        plain = re.sub(r"(?<![^/])(?:\.|_(?=_MACOSX))|[\\\0]", "-", name)
        member = tidy_name(plain)
        number = len(self._taken)
        while member in self._taken:
            member = tidy_name(f"{number}/{plain}")
            number += 1
        self._taken.add(member)
        return member
