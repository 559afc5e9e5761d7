"""The paths on the command line to cases, and the cases' results to reports."""

import os
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from puzzledrop.batch import disk, hand_ins
from puzzledrop.batch.disk import Contents, FileId
from puzzledrop.batch.hand_ins import HandIn
from puzzledrop.errors import CommandError
from puzzledrop.text import printable
from solver.files import Entry, File, is_hidden
from solver.judging import pairing, roles, verdicts
from solver.judging.pairing import Case
from solver.judging.roles import Role
from solver.results import NoResult, Report, Result


class Inputs(NamedTuple):
    paths: tuple[Contents, ...]
    cases: tuple[Case, ...]
    remarks: Report  # what was skipped, or could not be read
    hand_ins: tuple[HandIn, ...] = ()
    guess: str | None = None  # how the hand-ins were read, if that is in doubt

    def reports(self, results: Iterable[tuple[Case, Result | NoResult]]) -> Iterator[Report]:
        """Each result with its verdict, or with one for each hand-in."""
        yield self.remarks
        for case, result in results:
            try:
                if isinstance(result, NoResult):
                    yield Report(no_result=(result,))
                elif self.hand_ins:
                    yield hand_ins.compare_hand_ins(result, case, self.hand_ins)
                else:
                    yield verdicts.compare(result, case.answers)
            except OSError as error:
                yield Report(no_result=(disk.no_result(case.puzzle.path, error),))


def gather(
    paths: Sequence[str], answers: str | None, pattern: str | None, outputs: Collection[Path]
) -> Inputs:
    if pattern and answers is None:
        raise CommandError("--hand-in needs --answers.")
    for path in [*paths, *([answers] if answers is not None else [])]:
        if path != "-" and not Path(path).exists():
            raise CommandError(f"There is no file or folder named {path}.")
    # What this command writes is not its input: think of `solve a.in > a.ans`.
    written: list[Path | int] = [*outputs, *_descriptors()]
    ignored = set(filter(None, map(disk.id_of, written)))
    if len(paths) > 1:
        paths = [path for path in paths if disk.id_of(path) not in ignored]
    named = [disk.contents(path, ignored) for path in paths]
    if len(paths) > 1:  # as in `solve *`. An answer on its own is judged, to say what it is
        named = [_freed_if_an_answer(item) for item in named]

    entries = [entry for item in named for entry in item.entries]
    unreadable = tuple(entry for item in named for entry in item.unreadable)
    if answers is not None:
        entries = [entry for entry in entries if not _is_in(entry, answers)] or entries
    files = [
        path for path, item in zip(paths, named, strict=True) if item.single_file and path != "-"
    ]
    beside = _neighbours(files, ignored)
    for entry in entries:
        beside.pop(entry.name, None)
    if answers is not None:  # these are hand-ins, and no key
        beside = {name: file for name, file in beside.items() if not _is_in(file, answers)}
    batch = pairing.pair_files([*entries, *beside.values()])
    found = tuple(case for case in batch.cases if case.puzzle.path not in beside)
    skipped = tuple(entry for entry in batch.skipped if entry.unchecked or entry.name not in beside)
    inputs = Inputs(tuple(named), found, Report(skipped=skipped, no_result=unreadable))
    return inputs if answers is None else _with_hand_ins(inputs, answers, pattern, ignored)


def _with_hand_ins(
    inputs: Inputs, path: str, pattern: str | None, ignored: Collection[FileId]
) -> Inputs:
    answers = disk.contents(path, ignored)
    if answers.refusal:
        raise CommandError(f"{path} cannot be opened. {answers.refusal}")
    puzzles, root = [case.puzzle for case in inputs.cases], answers.name
    # The inputs may lie in the hand-ins' folder.
    ours = {_absolute(item.name) for item in inputs.paths} - {_absolute(path)}
    ours = {place for place in ours if place.is_relative_to(_absolute(path))}
    entries = [
        e
        for e in answers.entries
        if not ours or ours.isdisjoint([_absolute(e.path), *_absolute(e.path).parents])
    ]
    if answers.single_file and _is_one_file(answers):
        if len(puzzles) == 1:  # then it is that one's answer, whatever it is called
            only = HandIn(root.rpartition("/")[2], {puzzles[0]: (answers.single_file,)}, ())
            return inputs._replace(hand_ins=(only,))
        entries = [answers.single_file]
    found, skipped, remark = hand_ins.pair_hand_ins(root, entries, puzzles, pattern)
    skipped += [entry for each in found for entry in each.skipped]
    remarks = inputs.remarks + Report(skipped=tuple(skipped), no_result=answers.unreadable)
    return inputs._replace(remarks=remarks, hand_ins=tuple(found), guess=remark)


def _absolute(path: str) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (`resolve` would follow symlinks)


def _is_in(entry: Entry, place: str) -> bool:
    return _absolute(entry.path).is_relative_to(_absolute(place))


def _is_one_file(item: Contents) -> bool:
    return [entry.name for entry in item.entries] == [item.name] and not any(
        isinstance(entry, File) and entry.archive for entry in item.entries
    )


def _freed_if_an_answer(item: Contents) -> Contents:
    file = item.single_file
    if file and _is_one_file(item) and roles.role_of(file) in (Role.ANSWER, Role.PLAIN):
        is_answer = roles.is_ans(file.name) or not roles.holds_a_puzzle(file)
        return replace(item, entries=(file,)) if is_answer else item
    return item


def _neighbours(paths: list[str], ignored: Collection[FileId]) -> dict[str, File]:
    """The files that may answer these: beside them, or in `output/` for those in `input/`."""
    wanted: dict[str, set[str]] = {}
    for path in paths:
        name = Path(path).name
        wanted.setdefault(path.removesuffix(name), set()).add(pairing.last_name(name))
    found, unusable = {}, {None, *ignored}
    for folder, names in wanted.items():
        for place in _twin_folders(folder):
            for name in _listing(place):
                if pairing.last_name(name) in names and disk.id_of(place + name) not in unusable:
                    file = disk.file_at(place + name, Path(place + name).stat().st_size)
                    if file.size or roles.is_ans(name):  # think of `solve a.in | tee a.out`
                        found[file.name] = file
    return found


def _twin_folders(folder: str) -> list[str]:
    name = Path(folder).name
    if name in ("", "..") or roles.case_name(name):
        return [folder]
    parent = folder.rstrip("/" + os.sep).removesuffix(name)
    twins = [f"{parent}{twin}/" for twin in _listing(parent) if not roles.case_name(twin)]
    return [folder, *(twin for twin in twins if Path(twin) != Path(folder))]


def _listing(folder: str) -> list[str]:
    with suppress(OSError):
        return [name for name in os.listdir(folder or ".") if not is_hidden(name)]  # noqa: PTH208
    return []


def _descriptors() -> Iterator[int]:
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):
            yield stream.fileno()


def find(path: str) -> File:
    """The file at this path, or the one that a report calls so."""
    if path != "-" and Path(path).is_dir():
        raise CommandError("`show` draws one puzzle. For a folder, use `solve --html FILE`.")
    places = [path, *map(str, Path(path).parents)]
    outer = next((place for place in places if place == "-" or Path(place).exists()), ".")
    # A name in a folder differs from its path only if the report had to escape it.
    if outer != path and Path(outer).is_dir() and "\\" not in path:
        raise CommandError(f"There is no file named {path}.")
    contents = disk.contents(outer)
    for entry in contents.unreadable if outer == path else ():
        raise CommandError(f"{entry.name}: {entry.reason}")
    names = {contents.name} if outer == path else {disk.name_of(Path(path)), str(Path(path))}
    for file in contents.entries:
        if isinstance(file, File) and {file.path, printable(file.path)} & names:
            return file
    if outer == path:
        raise CommandError(f"{path} is an archive. Name a file in it, as in {path}/NAME.in.")
    raise CommandError(f"There is no file named {path}.")
