"""Puts cases into parcels to upload: a file as it is, or many as zips that fit the limits."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from solver import PuzzleError
from solver.files import File, limits
from solver.judging import roles
from solver.judging.cases import Case
from solver.judging.roles import Role

_HEADER_BYTES = 256  # of one member, rounded up
_MADE_ON_UNIX = 3


@dataclass(frozen=True)
class Parcel:
    """One upload, and the cases whose results it brings."""

    name: str  # NUMBER/FILE. The number keeps files of the same name apart
    cases: tuple[Case, ...]
    single_file: File | None = None  # without one, the cases go as a zip
    folder: str = ""  # what the names in that zip leave out

    @property
    def is_archive(self) -> bool:
        return not self.single_file or self.cases[0].puzzle.archive is not None

    @property
    def is_worth_sending(self) -> bool:
        """Of any other, the function would only say what is known here, after a long upload."""
        if self.single_file:
            return True
        return any(_fits(case) and not case.puzzle.error for case in self.cases)

    @property
    def description(self) -> str:
        if self.single_file:
            return self.single_file.name
        first = self.cases[0].puzzle.path
        last = self.cases[-1].puzzle.path
        if first == last:
            return first
        return f"{len(self.cases):,} puzzles, {first} to {last}"

    @property
    def size(self) -> int:
        return sum(case.puzzle.size for case in self.cases)

    def content(self) -> bytes:
        if self.single_file:
            return self.single_file.read()
        return _zip(self.folder, self.cases)


def as_it_is(number: int, file: File, cases: Sequence[Case]) -> Parcel:
    own_name = "stdin" if file.name == "-" else file.name.rpartition("/")[2]
    return Parcel(f"{number}/{own_name}", tuple(cases), single_file=file)


def as_zips(number: int, cases: Sequence[Case], folder: str = "") -> list[Parcel]:
    return [
        Parcel(f"{number}/part-{part}.zip", tuple(group), folder=folder)
        for part, group in enumerate(_split(cases), 1)
    ]


def _split(cases: Sequence[Case]) -> list[list[Case]]:
    """Makes groups that each fit one zip, even if nothing shrinks."""
    groups: list[list[Case]] = []
    size = 0
    entries = 0
    for case in cases:
        files = [case.puzzle, *case.answers]
        needed = sum(map(_room_for, files))
        is_too_large = size + needed > limits.MAX_PACKED_BYTES
        is_too_many = entries + len(files) > limits.MAX_ENTRIES
        if not groups or is_too_large or is_too_many:
            groups.append([])
            size = 0
            entries = 0
        groups[-1].append(case)
        size += needed
        entries += len(files)
    return groups


def _room_for(file: File) -> int:
    size = min(file.size, limits.MAX_PUZZLE_BYTES)
    if file.name.lower().endswith(".gz"):
        size = limits.MAX_PUZZLE_BYTES
    # Counted so, the names stay within their own limit too.
    weight_of_names = max(2 * limits.MAX_PACKED_BYTES // limits.MAX_NAME_BYTES, 2)
    return size + size // 100 + weight_of_names * len(file.name.encode()) + _HEADER_BYTES


def _zip(folder: str, cases: tuple[Case, ...]) -> bytes:
    packed = io.BytesIO()
    taken: set[str] = set()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, file in _members(folder, cases):
            # With `./`, no name can make the zip pass for an Office document.
            place = str(len(taken)) if name in taken else "."
            info = zipfile.ZipInfo(f"{place}/{name}")
            info.create_system = _MADE_ON_UNIX
            # What cannot be read is reported when its result is looked for.
            with suppress(OSError, PuzzleError):
                archive.writestr(info, file.read(), zipfile.ZIP_DEFLATED, compresslevel=1)
                taken.add(name)
    return packed.getvalue()


def _members(folder: str, cases: tuple[Case, ...]) -> Iterator[tuple[str, File]]:
    """Each answer goes as NAME.ans, so that the stored result has the same verdicts."""
    answered: set[str] = set()
    for case in filter(_fits, cases):
        name = case.puzzle.name.removeprefix(f"{folder}/")
        if roles.role(name) is not Role.PUZZLE or name.lower().endswith(".gz"):
            name += ".in"
        yield name, case.puzzle

        stem = roles.stem(name)
        if stem in answered:
            continue
        answered.add(stem)
        for answer in case.answers:
            if answer.size <= limits.MAX_ANSWER_BYTES:
                yield f"{stem}.ans", answer
            stem += ".out"  # a name of its own for the next, which still pairs with the puzzle


def _fits(case: Case) -> bool:
    return case.puzzle.size <= limits.MAX_PUZZLE_BYTES
