"""The files in a zip, tar or tar.gz, and in the archives inside it, in memory and in limits."""

from collections.abc import Iterator
from dataclasses import replace

from solver import PuzzleError
from solver.files import (
    Entry,
    File,
    is_hidden,
    is_named_as_archive,
    limits,
    refused,
    symlinks,
    tars,
    without_full_folders,
    zips,
)
from solver.reading import decoding
from solver.results import Skipped

_TOO_DEEP = f"an archive nested more than {limits.MAX_NESTING} levels deep. Unpack it"


def is_archive(data: bytes) -> bool:
    """Of a large file, the start is enough. A gzip counts only if it has a tar in it."""
    return tars.is_tar(data) or zips.is_zip(data)


def unpack(data: bytes, level: int = 0) -> list[Entry]:
    """The entries by name, without hidden ones.

    Raises PuzzleError if the archive as a whole is damaged or over a limit.
    """
    return sorted(_unpack(data, "", level, limits.Budget()), key=lambda entry: entry.name)


def unpack_in_folder(file: File) -> list[Entry]:
    """What takes this file's place. A folder has no limits, so each archive has its own."""
    try:
        return _open_inner(file, 1, limits.Budget(), is_kept=True)
    except limits.OverLimit as error:
        return [refused(file.name, file.size, error)]


def may_be_packed(file: File) -> bool:
    """A quick look, which spares most files a whole read."""
    if is_named_as_archive(file.name):
        return True
    try:
        start = file.load(tars.BLOCK)
    except PuzzleError:
        return False
    is_packed = start.startswith(decoding.GZIP) or is_archive(start)
    # A program's own archive holds files with no extension that are no puzzles.
    return is_packed and not file.name.lower().endswith((".jar", ".whl"))


def _unpack(data: bytes, prefix: str, level: int, budget: limits.Budget) -> Iterator[Entry]:
    is_tar = tars.is_tar(data)
    members = (tars.members if is_tar else zips.members)(data, budget)
    # Appending to a tar replaces a file. In a zip, one name may be two people's.
    found = symlinks.resolve(members, budget, last_wins=is_tar)
    for entry in without_full_folders(
        [e for e in found if e.name != "/" and not is_hidden(e.name)]
    ):
        if prefix:
            budget.spend(name=prefix)
            entry = replace(entry, name=prefix + entry.name)
        if isinstance(entry, File) and may_be_packed(entry):
            yield from _open_inner(entry, level + 1, budget, is_kept=is_tar)
        else:
            yield entry


def _open_inner(file: File, level: int, budget: limits.Budget, is_kept: bool) -> list[Entry]:
    """An archive's entries under its name, or else the file itself."""
    is_named_so = is_named_as_archive(file.name)
    try:
        data = file.load(decoding.ENOUGH_TO_TELL_A_FORMAT)
        if file.size <= limits.MAX_PACKED_BYTES and (is_named_so or is_archive(data)):
            data = file.read()
        if not is_archive(data):
            if data.startswith(decoding.GZIP) and file.size <= limits.MAX_PUZZLE_BYTES:
                budget.spend(kept=len(decoding.gunzip(file.read())))
            # A `.rar` is judged, so that it is refused for what it is.
            return [replace(file, always_judged=is_named_so)]
        if level > limits.MAX_NESTING:
            return [Skipped(file.name, _TOO_DEEP, unchecked=True)]
        if file.size > limits.MAX_PACKED_BYTES:
            return [refused(file.name, file.size, limits.packed_too_large())]
        budget.spend(kept=0 if is_kept else file.size)
        entries = list(_unpack(data, f"{file.name}/", level, limits.Budget(budget)))
    except PuzzleError as error:
        if isinstance(error, limits.OverLimit) and error.is_of_all:
            raise
        is_document = error.code == "not_text" and not is_named_so
        return [file if is_document else refused(file.name, file.size, error)]
    return entries or [Skipped(file.name, "an archive with no files in it")]
