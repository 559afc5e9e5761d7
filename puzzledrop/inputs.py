"""Turns the paths on the command line into named files and folders."""

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from handlers import collection, judging
from handlers.collection import Case, File
from handlers.documents import Skipped, Source
from puzzledrop.errors import CommandError


@dataclass(frozen=True)
class NamedFile:
    """Judged by its content, whatever its name. `-` is standard input."""

    path: str
    answer: File | None = None

    @property
    def name(self) -> str:
        return _as_text(self.path)

    def read(self) -> tuple[Source, bytes]:
        if self.path == "-" or not Path(self.path).is_file():
            return Source(self.name), self._piped
        size = Path(self.path).stat().st_size
        with Path(self.path).open("rb") as stream:
            return Source(self.name, size=size), judging.read_within_limits(stream, size)

    @cached_property
    def _piped(self) -> bytes:
        """Kept, as a pipe can be read only once."""
        if self.path == "-":
            return judging.read_within_limits(sys.stdin.buffer, None)
        with Path(self.path).open("rb") as stream:
            return judging.read_within_limits(stream, None)


@dataclass(frozen=True)
class Folder:
    """The names of its files are relative to it, as in an archive."""

    path: str
    cases: list[Case]
    skipped: list[Skipped]
    unreadable: list[str]

    def full_name(self, name: str) -> str:
        return _as_text(str(Path(self.path, name)))


Input = NamedFile | Folder


def gather(paths: Sequence[str]) -> tuple[list[Input], list[Skipped]]:
    inputs: list[Input] = []
    for path in paths:
        if path != "-" and not Path(path).exists():
            raise CommandError(f"There is no file or folder named {path}.")
    # As in `solve *`. An answer file on its own is judged, to tell the user what it is.
    answers = {path for path in paths if collection.is_answer(path) and len(paths) > 1}
    for path in paths:
        if path != "-" and Path(path).is_dir():
            inputs.append(_folder(path))
        elif path not in answers:
            inputs.append(NamedFile(path, _answer_beside(path)))

    stems = {collection.stem(path) for path in paths if collection.is_puzzle(path)}
    orphans = [path for path in sorted(answers) if collection.stem(path) not in stems]
    return inputs, [Skipped(_as_text(path), collection.NO_INPUT) for path in orphans]


def _answer_beside(path: str) -> File | None:
    if path != "-" and collection.is_puzzle(path):
        for suffix in (".ans", ".ANS", ".Ans"):
            if (answer := Path(collection.stem(path) + suffix)).is_file():
                return _file(str(answer), answer)
    return None


def _folder(path: str) -> Folder:
    unreadable: list[str] = []
    cases, skipped = collection.sort_out(_walk(path, unreadable))
    return Folder(path, cases, skipped, unreadable)


def _walk(root: str, unreadable: list[str]) -> Iterator[File | Skipped]:
    def note(error: OSError) -> None:
        unreadable.append(f"{_as_text(error.filename)}: {error.strerror}")

    for parent, folders, files in os.walk(root, onerror=note):
        folders[:] = [name for name in folders if not collection.is_hidden(name)]
        prefix = "".join(f"{part}/" for part in Path(parent).relative_to(root).parts)
        for name in folders + files:
            path, relative = Path(parent, name), _as_text(prefix + name)
            if path.is_file():
                yield _file(relative, path)
            elif path.is_symlink():
                yield Skipped(relative, "a link that leads to no file")
            elif not path.is_dir():
                yield Skipped(relative, "not a regular file")


def _file(name: str, path: Path) -> File:
    return File(name, path.stat().st_size, path.read_bytes)


def _as_text(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")
