"""A file from a folder, an archive or a bucket, and its name as text."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from posixpath import commonprefix

from solver import PuzzleError
from solver.files.limits import largest_file, largest_puzzle
from solver.puzzles import TypeChoice
from solver.reading import ENOUGH_TO_TELL_A_FORMAT, too_large
from solver.results import Error, Skipped

ARCHIVE_ENDING = r"\.(?:zip|tar|tgz|7z|rar|tbz2?|txz|tar\.(?:gz|bz2|xz|zst|lz|z))"
_ARCHIVE_ENDING = re.compile(f"(?i){ARCHIVE_ENDING}$")
_MARKER = re.compile(r"|_[^.]*|.*_\$folder\$", re.DOTALL)  # week1/, _SUCCESS, week1_$folder$
_LONGEST_STEM = 1021
_DETECTED = TypeChoice()


@dataclass(frozen=True)
class File:
    name: str
    size: int
    loader: Callable[[int], bytes] = bytes  # gives up to so many bytes from its start
    archive: str | None = None  # the name of the outermost archive that holds it
    always_judged: bool = False  # whatever its name
    error: Error | None = None  # why it cannot be read
    choice: TypeChoice = _DETECTED

    @property
    def path(self) -> str:
        return f"{self.archive}/{self.name}" if self.archive else self.name

    def load(self, most: int) -> bytes:
        if self.error:
            raise PuzzleError(self.error.code, self.error.message)
        return self.loader(most)

    def read(self) -> bytes:
        return self.load(self.size)

    def read_as_puzzle(self) -> bytes:
        """Reads the file. If it is over the limit, it is refused when only its start is read."""
        limit = largest_puzzle()
        if self.size > limit:
            raise too_large(limit, self.load(ENOUGH_TO_TELL_A_FORMAT))
        return self.read()


Entry = File | Skipped


def in_memory(data: bytes, most: int) -> bytes:
    """`partial(in_memory, data)` is a `File.loader`."""
    return data[:most]


def start_in_memory(start: bytes, size: int, most: int) -> bytes:
    """Serves a file of which only the start may be kept. That must not pass for all of it."""
    if size > largest_file() and min(most, size) > len(start):
        raise too_large(largest_file(), start)
    return start[:most]


def loaded_file(file: File) -> File:
    """Reads the file now, and gives a copy that can be sent to another process."""
    try:
        data = file.load(file.size if file.size <= largest_file() else ENOUGH_TO_TELL_A_FORMAT)
    except PuzzleError as error:
        return replace(file, loader=bytes, error=Error.of(error))
    return replace(file, loader=partial(start_in_memory, data, file.size))


def refused_file(name: str, size: int, error: PuzzleError) -> File:
    """Makes a file whose result is this error."""
    return File(name, size, always_judged=True, error=Error.of(error))


def name_as_text(name: bytes) -> str:
    """Bytes that are not UTF-8 become `\\xe5`. Different names stay different."""
    return re.sub(rb"\\(?=x[0-9a-f]{2})", rb"\\x5c", name).decode(errors="backslashreplace")


def tidy_name(name: str) -> str:
    """Removes `./` and doubled slashes, and puts a hash in place of a very long name's middle."""
    name = "/".join(part for part in name.split("/") if part not in ("", "."))
    ending = suffix(name)[:16]
    stem = name.removesuffix(ending)
    if len(stem) <= _LONGEST_STEM:
        return name
    digest = hashlib.sha256(stem.encode()).hexdigest()[:15]
    return f"{stem[:500]}...{digest}...{stem[-500:]}{ending}"


def suffix(name: str) -> str:
    _, dot, ending = name.rpartition(".")
    return dot + ending if dot and "/" not in ending else ""


def is_hidden(name: str) -> bool:
    return any(
        part == "__MACOSX" or (part.startswith(".") and part not in (".", ".."))
        for part in name.split("/")
    )


def common_folder(paths: list[str]) -> str:
    """Gives the folder that holds them all, with its slash, or an empty string."""
    folder = commonprefix(paths)
    return folder[: folder.rfind("/") + 1]


def folders_around(path: str) -> tuple[str, ...]:
    """Gives the names that may be a type's. An archive counts as a folder, without its ending."""
    return tuple(_ARCHIVE_ENDING.sub("", name) for name in path.split("/")[:-1])


def is_named_as_marker(path: str) -> bool:
    """Tools mark a folder, or the end of a job, with an empty file of such a name."""
    return _MARKER.fullmatch(path.rpartition("/")[2]) is not None


def is_named_as_archive(path: str) -> bool:
    return _ARCHIVE_ENDING.search(path[-12:]) is not None


def empty_folder(name: str) -> Skipped:
    return Skipped(f"{name}/", "an empty folder")


def without_full_folders(entries: list[Entry]) -> list[Entry]:
    """Sorts the entries by name, and leaves out each folder that has something in it."""
    kept: list[Entry] = []
    for entry in sorted(entries, key=lambda entry: entry.name):
        # In this order, what a folder holds comes right after it.
        if kept and kept[-1].name.endswith("/") and entry.name.startswith(kept[-1].name):
            kept.pop()
        kept.append(entry)
    return kept
