"""Files, folders and archives on this machine, as entries to judge."""

import os
import stat
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path

from solver import PuzzleError
from solver.files import (
    Entry,
    File,
    empty_folder,
    in_memory,
    is_archive,
    is_hidden,
    loaded_file,
    may_be_packed,
    name_as_text,
    refused_file,
    unpack_archive,
    unpack_in_folder,
    without_full_folders,
)
from solver.files.limits import MAX_ANSWER_BYTES
from solver.judging import read_upload, refusal_by_size
from solver.results import NoResult, Skipped

FileId = tuple[int, int]  # the device and the inode


@dataclass(frozen=True)
class Contents:
    """What one path on the command line holds."""

    name: str
    place: str  # its absolute path, which is the same however the name is spelled
    entries: tuple[Entry, ...] = ()
    plain_file: File | None = None  # the file that the path names, unless that is an archive
    is_archive: bool = False
    unreadable: tuple[NoResult, ...] = ()
    refusal: str | None = None

    def place_of(self, entry: Entry) -> str:
        inside = f"/{entry.path}" if self.name == "." else entry.path.removeprefix(self.name)
        return self.place + inside

    def path_from_root(self, entry: Entry) -> str:
        """Starts with the name of the folder that was named, or of the one that holds the file."""
        if self.name == "-":
            return entry.path
        is_a_folder = not (self.plain_file or self.is_archive)
        root = self.place if is_a_folder else self.place.rpartition("/")[0]
        return self.place_of(entry)[root.rfind("/") + 1 :]

    def holds(self, place: str) -> bool:
        return f"{place}/".startswith(self.place.rstrip("/") + "/")


def contents(path: str, ignored: Collection[FileId] = ()) -> Contents:
    """Lists a folder, an archive, a file, or standard input if the path is `-`."""
    if path != "-" and Path(path).is_dir():
        return _folder_contents(path, ignored)
    try:
        return _file_contents(path)
    except OSError as error:
        name = path_as_text(path)
        return Contents(name, place_of_file(path), unreadable=(unreadable_file(name, error),))


def file_at(path: str, size: int) -> File:
    return File(path_as_text(path), size, partial(_load, path, size))


def path_as_text(path: str | Path) -> str:
    """Gives the path as text, with `/` between its folders on every system."""
    return name_as_text(os.fsencode(path).replace(os.sep.encode(), b"/"))


def place_of_file(path: str) -> str:
    """A symlink to a file counts where it lies, as it does in a folder."""
    return path_as_text(Path(path).parent.resolve() / Path(path).name)


def id_of(place: str | Path | int) -> FileId | None:
    """Tells a regular file from every other, whatever it is called. Anything else has no id."""
    try:
        status = os.stat(place)  # noqa: PTH116 (it may be a descriptor)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def unreadable_file(name: str, error: OSError) -> NoResult:
    """The file that the error names, if any, takes the place of `name`."""
    if error.filename:
        name = path_as_text(error.filename)
    return NoResult(name, error.strerror or "")


def _file_contents(path: str) -> Contents:
    name = path_as_text(path)
    place = place_of_file(path)
    is_regular = path != "-" and Path(path).is_file()
    size = Path(path).stat().st_size if is_regular else None
    data = _read_as_upload(path, size)
    refusal = refusal_by_size(size, data)
    if refusal:
        return _refused(path, size, refusal)

    # A pipe has no size, and can be read only once.
    file = file_at(path, size) if size else File(name, len(data), partial(in_memory, data))
    try:
        if is_archive(data):
            return Contents(name, place, tuple(_members(file, is_named=True)), is_archive=True)
    except PuzzleError as error:
        return _refused(path, size, error)
    return Contents(name, place, (replace(file, always_judged=True),), file)


def _read_as_upload(path: str, size: int | None) -> bytes:
    if path == "-":
        return read_upload(sys.stdin.buffer, None)
    with Path(path).open("rb") as stream:
        return read_upload(stream, size)


def _refused(path: str, size: int | None, error: PuzzleError) -> Contents:
    file = refused_file(path_as_text(path), size or 0, error)
    return Contents(file.name, place_of_file(path), (file,), refusal=str(error))


def _folder_contents(path: str, ignored: Collection[FileId]) -> Contents:
    found = sorted(_walk(path, ignored), key=lambda entry: entry.name)
    readable = [entry for entry in found if not isinstance(entry, NoResult)]
    unreadable = tuple(entry for entry in found if isinstance(entry, NoResult))
    entries = tuple(without_full_folders(readable))
    return Contents(
        path_as_text(Path(path)), path_as_text(Path(path).resolve()), entries, unreadable=unreadable
    )


def _walk(root: str, ignored: Collection[FileId]) -> Iterator[Entry | NoResult]:
    errors: list[OSError] = []
    for folder, subfolders, names in os.walk(Path(root), onerror=errors.append):
        subfolders[:] = [name for name in subfolders if not is_hidden(name)]
        if folder != str(Path(root)):
            yield empty_folder(path_as_text(Path(folder)))
        # The walk does not follow a symlink to a folder, so that is listed as skipped.
        symlinks = [name for name in subfolders if Path(folder, name).is_symlink()]
        for name in names + symlinks:
            if is_hidden(name):
                continue
            try:
                yield from _entries_at(Path(folder, name), ignored)
            except OSError as error:
                errors.append(error)
    for failure in errors:
        yield unreadable_file(root, failure)


def _entries_at(path: Path, ignored: Collection[FileId]) -> list[Entry]:
    """Gives a file that was found in a folder, or its members if it is an archive."""
    if not path.is_file():
        reason = "a symlink that leads to no file" if path.is_symlink() else "not a regular file"
        return [Skipped(path_as_text(path), reason)]
    status = path.stat()
    if (status.st_dev, status.st_ino) in ignored:
        return []
    file = file_at(str(path), status.st_size)
    if may_be_packed(file):
        return list(_members(file, is_named=False))
    return [file]


def _members(archive: File, is_named: bool) -> Iterator[Entry]:
    """Lists an archive that `is_named` on the command line, or else was found in a folder.

    The members do not keep the archive in memory, so a folder may hold any number of archives.
    """
    for index, entry in enumerate(_unpacked(archive, is_named)):
        if isinstance(entry, Skipped):
            yield replace(entry, name=f"{archive.name}/{entry.name}") if is_named else entry
            continue
        load = partial(_load_member, archive, is_named, index, entry.name)
        member = replace(entry, loader=load, archive=archive.name if is_named else None)
        # Answers are read in their puzzles' order, which may go from archive to archive.
        if member.size <= MAX_ANSWER_BYTES:
            member = loaded_file(member)
        yield member


@lru_cache(maxsize=1)
def _unpacked(archive: File, is_named: bool) -> list[Entry]:
    return unpack_archive(archive.read()) if is_named else unpack_in_folder(archive)


def _load_member(archive: File, is_named: bool, index: int, name: str, most: int) -> bytes:
    entries = _unpacked(archive, is_named)
    entry = entries[index] if index < len(entries) else None
    if isinstance(entry, File) and entry.name == name:
        return entry.load(most)
    raise PuzzleError("bad_archive", "The archive changed while it was being read.")


def _load(path: str, size: int, most: int) -> bytes:
    with open(path, "rb") as stream:  # noqa: PTH123 (a Path for each of 10,000 files is slow)
        return stream.read(most if most < size else -1)
