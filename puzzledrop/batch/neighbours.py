"""Finds the answer files that belong to named puzzles, but were not named themselves."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from puzzledrop.batch import disk
from puzzledrop.batch.disk import FileId
from solver.files import Entry, is_hidden
from solver.judging import case_name, last_name


def find(paths: Iterable[str], ignored: Collection[FileId]) -> dict[Entry, str]:
    """Gives the files that may answer these, each with its absolute path.

    For `input/1.txt`, they are such files as `input/1.ans` and `output/1.txt`.
    """
    cases_by_folder: dict[str, set[str]] = defaultdict(set)
    for path in paths:
        name = Path(path).name
        cases_by_folder[path.removesuffix(name)].add(last_name(name))

    found = {}
    for folder, case_names in cases_by_folder.items():
        for twin in _with_twins(folder):
            for path in _files_named_like(case_names, twin, ignored):
                found[disk.place_of_file(path)] = disk.file_at(path, Path(path).stat().st_size)
    return {file: place for place, file in found.items()}


def _with_twins(folder: str) -> list[str]:
    """A folder that is named only for its role, as `input/` is, has twins such as `output/`."""
    name = Path(folder).resolve().name
    if not name or case_name(name):
        return [folder]
    is_spelled_out = Path(folder).name == name
    parent = folder.rstrip("/" + os.sep).removesuffix(name) if is_spelled_out else f"{folder}../"
    folders = [folder]
    for sibling in _visible_names(parent):
        if sibling != name and not case_name(sibling):
            folders.append(f"{parent}{sibling}/")
    return folders


def _files_named_like(names: set[str], folder: str, ignored: Collection[FileId]) -> Iterator[str]:
    for name in _visible_names(folder):
        file_id = disk.id_of(folder + name) if last_name(name) in names else None
        if file_id and file_id not in ignored:
            yield folder + name


def _visible_names(folder: str) -> list[str]:
    try:
        names = os.listdir(folder or ".")  # noqa: PTH208
    except OSError:
        return []
    return [name for name in names if not is_hidden(name)]
