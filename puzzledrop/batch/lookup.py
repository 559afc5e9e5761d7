"""Finds the one file that a path names, even if the path leads into an archive."""

from dataclasses import replace
from pathlib import Path

from puzzledrop.batch import disk
from puzzledrop.batch.disk import Contents
from puzzledrop.errors import CommandError
from puzzledrop.text import printable
from solver.files import File, folders_around
from solver.puzzles import TypeChoice


def find_file(path: str) -> File:
    """Gives the file at this path, or the one that a report calls so, as in class.zip/ann/1.in."""
    if path != "-" and Path(path).is_dir():
        raise CommandError("`show` draws one puzzle. For a folder, use `solve --html FILE`.")
    if _exists(path):
        return _file_itself(path)
    file = _file_inside(_nearest_existing_parent(path), path)
    if file is None:
        raise CommandError(f"There is no file named {path}.")
    return file


def _exists(path: str) -> bool:
    return path == "-" or Path(path).exists()


def _nearest_existing_parent(path: str) -> str:
    for parent in Path(path).parents:
        if _exists(str(parent)):
            return str(parent)
    return "."


def _file_itself(path: str) -> File:
    contents = disk.contents(path)
    if contents.unreadable:
        failure = contents.unreadable[0]
        raise CommandError(f"{failure.name}: {failure.reason}")
    file = _file_called(contents, {contents.name})
    if file is None:
        raise CommandError(f"{path} is an archive. Name a file in it, as in {path}/NAME.in.")
    return file


def _file_inside(parent: str, path: str) -> File | None:
    # A name in a folder differs from its path only if the report had to escape it.
    if Path(parent).is_dir() and "\\" not in path:
        return None
    names = {disk.path_as_text(Path(path)), str(Path(path))}
    return _file_called(disk.contents(parent), names)


def _file_called(contents: Contents, names: set[str]) -> File | None:
    for entry in contents.entries:
        if isinstance(entry, File) and (entry.path in names or printable(entry.path) in names):
            folders = folders_around(contents.path_from_root(entry))
            return replace(entry, choice=TypeChoice(folders=folders))
    return None
