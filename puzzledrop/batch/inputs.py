"""The paths on the command line to cases, and the cases' results to reports."""

import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from puzzledrop.batch import answers_path, disk, hand_ins, neighbours
from puzzledrop.batch.disk import Contents, FileId
from puzzledrop.batch.hand_ins import HandIn
from puzzledrop.errors import CommandError
from solver.files import Entry, File
from solver.judging import pairing, roles
from solver.judging.cases import Case, judge
from solver.judging.roles import Role
from solver.results import NoResult, Report, Result

SomeEntry = TypeVar("SomeEntry", bound=Entry)


@dataclass(frozen=True)
class Inputs:
    paths: tuple[Contents, ...]
    cases: tuple[Case, ...]
    remarks: Report  # what was skipped, or could not be read
    hand_ins: tuple[HandIn, ...] = ()
    asked_parts: tuple[int, ...] = ()  # every answer must give these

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
                return hand_ins.compare_hand_ins(result, case, self.hand_ins, self.asked_parts)
            return judge(result, case, self.asked_parts)
        except OSError as error:
            return Report(no_result=(disk.no_result(case.puzzle.path, error),))


def gather(
    paths: Sequence[str],
    answers: str | None,
    layout: str | None,
    outputs: Collection[Path],
    part: int | None = None,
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
    if len(paths) > 1:  # as in `solve *`. An answer on its own is judged, to say what it is
        named = [_not_judged_if_an_answer(item) for item in named]

    beside = neighbours.find(_paths_of_files(paths, named), ignored)
    inputs = _paired(named, beside, answers)
    if part:
        inputs = replace(inputs, asked_parts=(part,))
    if answers is None:
        return inputs
    return _with_hand_ins(inputs, answers, layout, ignored)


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


def _not_judged_if_an_answer(item: Contents) -> Contents:
    """A named file is always judged as a puzzle. This lets an answer file be paired instead."""
    file = item.plain_file
    if file is None or roles.role_of(file) not in (Role.ANSWER, Role.PLAIN):
        return item
    if roles.is_ans(file.name) or not roles.holds_a_puzzle(file):
        return replace(item, entries=(file,))
    return item


def _paths_of_files(paths: Sequence[str], named: Sequence[Contents]) -> Iterator[str]:
    for path, item in zip(paths, named, strict=True):
        if item.single_file and path != "-":
            yield path


def _paired(named: Sequence[Contents], beside: dict[str, File], answers: str | None) -> Inputs:
    """Pairs puzzles with answer files. The files `beside` them may answer, but are not solved."""
    entries = [entry for item in named for entry in item.entries]
    if answers is not None:
        # What lies there is hand-ins, and no answer key, unless the puzzles lie there too.
        entries = _outside(answers, entries) or entries
        beside = {file.name: file for file in _outside(answers, beside.values())}
    names = {entry.name for entry in entries}
    unnamed = {name: file for name, file in beside.items() if name not in names}

    batch = pairing.pair_files([*entries, *unnamed.values()])
    cases = tuple(case for case in batch.cases if case.puzzle.path not in unnamed)
    skipped = tuple(each for each in batch.skipped if each.unchecked or each.name not in unnamed)
    unreadable = tuple(entry for item in named for entry in item.unreadable)
    return Inputs(tuple(named), cases, Report(skipped=skipped, no_result=unreadable))


def _outside(path: str, entries: Iterable[SomeEntry]) -> list[SomeEntry]:
    return [entry for entry in entries if not answers_path.holds(path, entry)]


def _with_hand_ins(
    inputs: Inputs, path: str, layout: str | None, ignored: Collection[FileId]
) -> Inputs:
    answers = disk.contents(path, ignored)
    if answers.refusal:
        raise CommandError(f"{path} cannot be opened. {answers.refusal}")
    puzzles = [case.puzzle for case in inputs.cases]
    reading = answers_path.read(answers, inputs.paths, puzzles, layout)
    remarks = inputs.remarks + Report(skipped=reading.skipped, no_result=answers.unreadable)
    return replace(inputs, remarks=remarks, hand_ins=reading.hand_ins)
