"""The paths on the command line as one batch, and its puzzles' results as reports."""

import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from puzzledrop.batch import disk, neighbours
from puzzledrop.batch.disk import Contents, FileId
from puzzledrop.errors import CommandError
from solver.files import Entry
from solver.judging import (
    Batch,
    Case,
    HandIn,
    as_chosen,
    compare_hand_ins,
    judge_case,
    packed_batch,
    pair_batch,
    pair_hand_ins,
)
from solver.results import NoResult, Report, Result


@dataclass(frozen=True)
class Inputs:
    batch: Batch
    remarks: Report  # what was skipped, or could not be read
    hand_ins: tuple[HandIn, ...] = ()

    def reports(self, results: Iterable[tuple[Case, Result | NoResult]]) -> Iterator[Report]:
        """Yields the remarks, and then each result with its verdict, or one for each hand-in."""
        yield self.remarks
        for case, result in results:
            yield self._report(case, result)

    def _report(self, case: Case, result: Result | NoResult) -> Report:
        if isinstance(result, NoResult):
            return Report(no_result=(result,))
        try:
            if self.hand_ins:
                return compare_hand_ins(result, case, self.hand_ins)
            return judge_case(result, case)
        except OSError as error:
            return Report(no_result=(disk.unreadable_file(case.puzzle.path, error),))


def gather_inputs(
    paths: Sequence[str],
    answers: str | None,
    layout: str | None,
    outputs: Collection[Path],
    part: int | None = None,
    puzzle: str | None = None,
) -> Inputs:
    """Finds the cases in the paths, and the hand-ins in `answers`. It reads none of `outputs`."""
    if layout and answers is None:
        raise CommandError("--hand-in needs --answers.")
    for path in paths:
        _require_existing(path)
    if answers is not None:
        _require_existing(answers)

    ignored = _written_files(outputs)
    if len(paths) > 1:
        paths = [path for path in paths if disk.id_of(path) not in ignored]
    named = [disk.contents(path, ignored) for path in paths]
    files = [path for path, item in zip(paths, named, strict=True) if item.plain_file]
    beside = neighbours.find([path for path in files if path != "-"], ignored)
    export = None if answers is None else disk.contents(answers, ignored)

    batch = _paired(named, beside, export)
    from_root = {entry.path: item.path_from_root(entry) for item in named for entry in item.entries}
    batch = batch.with_types(puzzle, lambda file: from_root.get(file.path, ""))
    if part:
        batch = replace(batch, cases=tuple(replace(case, required=(part,)) for case in batch.cases))
    unreadable = tuple(entry for item in named for entry in item.unreadable)
    remarks = Report(skipped=batch.skipped, no_result=unreadable)
    if export is None:
        return Inputs(batch, remarks)

    if export.refusal:
        raise CommandError(f"{answers} cannot be opened. {export.refusal}")
    entries = [export.plain_file] if export.plain_file else _without_inputs(export, named)
    reading = pair_hand_ins(export.name, entries, batch, layout)
    remarks += Report(skipped=reading.skipped, no_result=export.unreadable)
    return Inputs(batch, remarks, reading.hand_ins)


def _require_existing(path: str) -> None:
    if path != "-" and not Path(path).exists():
        raise CommandError(f"There is no file or folder named {path}.")


def _written_files(outputs: Collection[Path]) -> set[FileId]:
    """What a command writes is not its input, as in `solve a.in > a.ans`."""
    ids = [disk.id_of(path) for path in outputs]
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):  # it may be closed, or no real file
            ids.append(disk.id_of(stream.fileno()))
    return {file_id for file_id in ids if file_id is not None}


def _paired(
    named: Sequence[Contents], beside: Mapping[Entry, str], export: Contents | None
) -> Batch:
    """The files `beside` the named ones may answer them, but are not solved."""
    if len(named) == 1 and named[0].is_archive:
        packed = packed_batch(named[0].entries)
        if packed:
            return packed

    places = _named_entries(named)
    if export:
        # What lies there is hand-ins, and no answer key, unless the puzzles lie there too.
        places = _outside(export, places) or places
        beside = _outside(export, beside)
    taken = set(places.values())
    unnamed = {entry: place for entry, place in beside.items() if place not in taken}

    batch = pair_batch(places | unnamed)
    unnamed_paths = {entry.path for entry in unnamed}
    cases = [case for case in batch.cases if case.puzzle not in unnamed]
    skipped = [each for each in batch.skipped if each.unchecked or each.name not in unnamed_paths]
    return replace(batch, cases=tuple(cases), skipped=tuple(skipped))


def _named_entries(named: Sequence[Contents]) -> dict[Entry, str]:
    """Gives each entry's absolute path. A file that is named alone is judged, whatever it is."""
    places: dict[Entry, str] = {}
    for item in named:
        file = item.plain_file
        if file and len(named) > 1:
            places[as_chosen(file)] = item.place
        else:
            places |= {entry: item.place_of(entry) for entry in item.entries}
    return places


def _outside(export: Contents, places: Mapping[Entry, str]) -> dict[Entry, str]:
    return {entry: place for entry, place in places.items() if not export.holds(place)}


def _without_inputs(export: Contents, named: Sequence[Contents]) -> list[Entry]:
    """Leaves out the inputs that lie among the hand-ins, as in `solve given --answers .`."""
    inner = [item for item in named if item.place != export.place and export.holds(item.place)]
    given = {item.place_of(entry) for item in inner for entry in item.entries}
    return [entry for entry in export.entries if export.place_of(entry) not in given]
