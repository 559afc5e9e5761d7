"""Reads the folder, archive or file of `--answers` as hand-ins."""

import os
from collections.abc import Sequence
from pathlib import Path

from puzzledrop.batch import hand_ins
from puzzledrop.batch.disk import Contents
from puzzledrop.batch.hand_ins import HandIn, Reading
from solver.files import Entry, File
from solver.judging.cases import Case


def read(
    answers: Contents, inputs: Sequence[Contents], puzzles: Sequence[File], layout: str | None
) -> Reading:
    file = answers.plain_file
    if file is None:
        return hand_ins.pair_hand_ins(answers.name, _without(inputs, answers), puzzles, layout)
    if len(puzzles) != 1:
        return hand_ins.pair_hand_ins(answers.name, [file], puzzles, layout)
    # One file is the answer to one puzzle, whatever it is called.
    name = answers.name.rpartition("/")[2]
    return Reading((HandIn(name, {puzzles[0]: Case(puzzles[0], (file,))}),))


def holds(path: str, entry: Entry) -> bool:
    return _absolute(entry.path).is_relative_to(_absolute(path))


def _without(inputs: Sequence[Contents], answers: Contents) -> Sequence[Entry]:
    """Leaves out the inputs that lie among the hand-ins, as in `solve given --answers .`."""
    root = _absolute(answers.name)
    places = {_absolute(item.name) for item in inputs}
    inside = {place for place in places if root in place.parents}
    if not inside:
        return answers.entries
    return [entry for entry in answers.entries if not _is_in_any(inside, entry)]


def _is_in_any(places: set[Path], entry: Entry) -> bool:
    path = _absolute(entry.path)
    return path in places or not places.isdisjoint(path.parents)


def _absolute(path: str) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (`resolve` would follow symlinks)
