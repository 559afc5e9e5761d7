"""Files, folders and archives on this machine, as entries to judge."""

import os
import stat
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path

from solver import PuzzleError, files
from solver.files import Entry, File, archives
from solver.files.limits import MAX_ANSWER_BYTES
from solver.judging import uploads
from solver.results import NoResult, Skipped

FileId = tuple[int, int]


@dataclass(frozen=True)
class Contents:
    """What one path on the command line holds."""

    name: str
    entries: tuple[Entry, ...]
    single_file: File | None = None  # unless it is a folder, or was refused
    unreadable: tuple[NoResult, ...] = ()
    refusal: str | None = None


def contents(path: str, ignored: Collection[FileId] = ()) -> Contents:
    if path != "-" and Path(path).is_dir():
        found = sorted(_walk(path, ignored), key=lambda entry: entry.name)
        entries = tuple(
            files.without_full_folders([e for e in found if not isinstance(e, NoResult)])
        )
        unreadable = tuple(entry for entry in found if isinstance(entry, NoResult))
        return Contents(name_of(Path(path)), entries, None, unreadable)
    try:
        return _named(path)
    except OSError as error:
        return Contents(name_of(path), (), None, (no_result(name_of(path), error),))


def file_at(path: str, size: int) -> File:
    return File(name_of(path), size, partial(_load, path, size))


def name_of(path: str | Path) -> str:
    """With `/` between its folders, on every system."""
    return files.as_text(os.fsencode(path).replace(os.sep.encode(), b"/"))


def id_of(place: str | Path | int) -> FileId | None:
    """What tells a regular file from every other, whatever it is called."""
    try:
        status = os.stat(place)  # noqa: PTH116 (it may be a descriptor)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def no_result(name: str, error: OSError) -> NoResult:
    return NoResult(name_of(error.filename) if error.filename else name, error.strerror or "")


def _named(path: str) -> Contents:
    name = name_of(path)
    size = Path(path).stat().st_size if path != "-" and Path(path).is_file() else None
    if path == "-":
        data = uploads.read(sys.stdin.buffer, None)
    else:
        with Path(path).open("rb") as stream:
            data = uploads.read(stream, size)
    try:
        if refusal := uploads.refusal_by_size(size, data):
            raise refusal
        # A pipe can be read only once.
        whole = (
            file_at(path, size) if size else File(name, len(data), partial(files.in_memory, data))
        )
        if not archives.is_archive(data):
            return Contents(name, (replace(whole, always_judged=True),), whole)
        return Contents(name, tuple(_members(whole, is_named=True)), whole)
    except PuzzleError as error:
        return Contents(name, (files.refused(name, size or 0, error),), refusal=str(error))


def _walk(root: str, ignored: Collection[FileId]) -> Iterator[Entry | NoResult]:
    errors: list[OSError] = []
    for folder, folders, names in os.walk(Path(root), onerror=errors.append):
        folders[:] = [name for name in folders if not files.is_hidden(name)]
        if folder != str(Path(root)):
            yield files.folder(name_of(Path(folder)))
        symlinks = [name for name in folders if Path(folder, name).is_symlink()]
        for name in names + symlinks:
            try:
                yield from () if files.is_hidden(name) else _in_folder(Path(folder, name), ignored)
            except OSError as error:
                errors.append(error)
    yield from (no_result(root, error) for error in errors)


def _in_folder(path: Path, ignored: Collection[FileId]) -> list[Entry]:
    if not path.is_file():
        reason = "a symlink that leads to no file" if path.is_symlink() else "not a regular file"
        return [Skipped(name_of(path), reason)]
    status = path.stat()
    if (status.st_dev, status.st_ino) in ignored:
        return []
    file = file_at(str(path), status.st_size)
    return list(_members(file, is_named=False)) if archives.may_be_packed(file) else [file]


def _members(archive: File, is_named: bool) -> Iterator[Entry]:
    """They do not keep the archive in memory, so a folder may hold any number of archives."""
    for index, entry in enumerate(_unpacked(archive, is_named)):
        if isinstance(entry, Skipped):
            yield replace(entry, name=f"{archive.name}/{entry.name}") if is_named else entry
            continue
        load = partial(_load_member, archive, is_named, index, entry.name)
        member = replace(entry, loader=load, archive=archive.name if is_named else None)
        # Answers are read in their puzzles' order, which may go from archive to archive.
        yield files.loaded(member) if member.size <= MAX_ANSWER_BYTES else member


@lru_cache(maxsize=1)
def _unpacked(archive: File, is_named: bool) -> list[Entry]:
    return archives.unpack(archive.read()) if is_named else archives.unpack_in_folder(archive)


def _load_member(archive: File, is_named: bool, index: int, name: str, most: int) -> bytes:
    for entry in _unpacked(archive, is_named)[index : index + 1]:
        if isinstance(entry, File) and entry.name == name:
            return entry.load(most)
    raise PuzzleError("bad_archive", "The archive changed while it was being read.")


def _load(path: str, size: int, most: int) -> bytes:
    with open(path, "rb") as stream:  # noqa: PTH123 (a Path for each of 10,000 files is slow)
        return stream.read(most if most < size else -1)
