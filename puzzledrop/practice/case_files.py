"""Writes generated cases to disk, and never over a file that is there."""

import os
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

from puzzledrop.console import Console
from puzzledrop.errors import CommandError
from puzzledrop.practice import generated
from puzzledrop.practice.generated import GeneratedCase


def generate(puzzle: str, folder: Path, seed: int, count: int | None, console: Console) -> int:
    """Writes `count` random cases, or else the hard ones, and returns how many it wrote."""
    cases: Iterable[GeneratedCase]
    if count:
        numbers = range(1, count + 1)
        names = [generated.random_name(puzzle, seed, number) for number in numbers]
        cases = (generated.random_case(puzzle, seed, number) for number in numbers)
    else:
        cases = generated.hard_cases(puzzle, seed)
        names = [case.name for case in cases]
    _require_free_names(folder, names)
    _write_all_or_none(folder, console.progress("Generating", cases, len(names)))
    return len(names)


def save_input(case: GeneratedCase) -> Path:
    """Saves the input in the current folder, as NAME.in, or NAME-2.in if that is taken."""
    path = Path(f"{case.name}.in")
    number = 1
    while os.path.lexists(path):
        if path.is_file() and path.read_bytes() == case.puzzle:
            return path
        number += 1
        path = Path(f"{case.name}-{number}.in")
    with path.open("xb") as file:
        file.write(case.puzzle)
    return path


def _require_free_names(folder: Path, names: Sequence[str]) -> None:
    for name in names:
        for path in (folder / f"{name}.in", folder / f"{name}.ans"):
            if os.path.lexists(path):
                raise CommandError(f"{path} exists, so nothing was written. Choose another folder.")


def _write_all_or_none(folder: Path, cases: Iterable[GeneratedCase]) -> None:
    """After a failure, any file that stayed would block the next run."""
    with ExitStack() as undo:
        for case in cases:
            folder.mkdir(parents=True, exist_ok=True)
            _create(folder / f"{case.name}.in", case.puzzle, undo)
            _create(folder / f"{case.name}.ans", case.answer(), undo)
        undo.pop_all()


def _create(path: Path, data: bytes, undo: ExitStack) -> None:
    with path.open("xb") as file:
        undo.callback(path.unlink)
        file.write(data)
