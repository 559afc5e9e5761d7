"""The files in a zip, tar or tar.gz, and in the archives inside it, in memory and in limits."""

from collections.abc import Iterator
from dataclasses import replace

from solver import PuzzleError
from solver.files import limits, symlinks, tars, zips
from solver.files.entries import (
    Entry,
    File,
    is_hidden,
    is_named_as_archive,
    refused_file,
    without_full_folders,
)
from solver.reading import ENOUGH_TO_TELL_A_FORMAT, GZIP, gunzip
from solver.results import Skipped

_TOO_DEEP = f"an archive nested more than {limits.MAX_NESTING} levels deep. Unpack it"


def is_archive(data: bytes) -> bool:
    """The start of a large file is enough to tell. A gzip counts only if it holds a tar."""
    return tars.is_tar(data) or zips.is_zip(data)


def unpack_archive(data: bytes, level: int = 0) -> list[Entry]:
    """Lists the entries in order of name, without hidden ones.

    Raises PuzzleError if the archive as a whole is damaged or over a limit.
    """
    entries = _unpack(data, "", level, limits.Budget())
    return sorted(entries, key=lambda entry: entry.name)


def unpack_in_folder(file: File) -> list[Entry]:
    """Gives what takes this file's place. A folder has no limits, so each archive has its own."""
    try:
        return _open_inner(file, 1, limits.Budget(), is_kept=True)
    except limits.OverLimit as error:
        return [refused_file(file.name, file.size, error)]


def may_be_packed(file: File) -> bool:
    """Looks only at the name and the first block, which spares most files a whole read."""
    if is_named_as_archive(file.name):
        return True
    try:
        start = file.load(tars.BLOCK)
    except PuzzleError:
        return False
    is_packed = start.startswith(GZIP) or is_archive(start)
    # A program's own archive holds files with no extension that are no puzzles.
    return is_packed and not file.name.lower().endswith((".jar", ".whl"))


def _unpack(data: bytes, prefix: str, level: int, budget: limits.Budget) -> Iterator[Entry]:
    is_tar = tars.is_tar(data)
    members = tars.members(data, budget) if is_tar else zips.members(data, budget)
    # Appending to a tar replaces a file. In a zip, one name may be two people's.
    entries = symlinks.resolve(members, budget, last_wins=is_tar)
    visible = [entry for entry in entries if entry.name != "/" and not is_hidden(entry.name)]
    for entry in without_full_folders(visible):
        if prefix:
            budget.spend(name=prefix)
            entry = replace(entry, name=prefix + entry.name)
        if isinstance(entry, File) and may_be_packed(entry):
            yield from _open_inner(entry, level + 1, budget, is_kept=is_tar)
        else:
            yield entry


def _open_inner(file: File, level: int, budget: limits.Budget, is_kept: bool) -> list[Entry]:
    """Gives an archive's entries under its name, or else the file itself.

    A bad archive is refused alone, unless it passes a limit of the whole upload. `is_kept` says
    that the file's own bytes need not be counted against the budget.
    """
    try:
        data = _read_if_archive(file)
        if is_archive(data):
            return _inner_entries(file, data, level, budget, is_kept)
        return [_single_file(file, data, budget)]
    except PuzzleError as error:
        if isinstance(error, limits.OverLimit) and error.is_of_all:
            raise
        if error.code == "not_text" and not is_named_as_archive(file.name):
            return [file]  # it is a document that is a zip inside, such as a .docx
        return [refused_file(file.name, file.size, error)]


def _read_if_archive(file: File) -> bytes:
    """Reads all of what may be an archive within the limit, and only the start of the rest."""
    start = file.load(ENOUGH_TO_TELL_A_FORMAT)
    if file.size > limits.MAX_PACKED_BYTES:
        return start
    if is_named_as_archive(file.name) or is_archive(start):
        return file.read()
    return start


def _inner_entries(
    file: File, data: bytes, level: int, budget: limits.Budget, is_kept: bool
) -> list[Entry]:
    if level > limits.MAX_NESTING:
        return [Skipped(file.name, _TOO_DEEP, unchecked=True)]
    if file.size > limits.MAX_PACKED_BYTES:
        raise limits.packed_too_large()
    budget.spend(kept=0 if is_kept else file.size)
    entries = list(_unpack(data, f"{file.name}/", level, limits.Budget(budget)))
    return entries or [Skipped(file.name, "an archive with no files in it")]


def _single_file(file: File, start: bytes, budget: limits.Budget) -> File:
    """Passes on a file that proved to be no archive of ours, such as a gzipped puzzle."""
    if start.startswith(GZIP) and file.size <= limits.largest_puzzle():
        unpacked = gunzip(file.read(), limits.largest_puzzle())
        budget.spend(kept=len(unpacked))
    # A `.rar` is judged, so that it is refused for what it is.
    return replace(file, always_judged=is_named_as_archive(file.name))
