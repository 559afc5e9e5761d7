"""Many people's answers against one set of puzzles."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from solver import PuzzleError
from solver.files import Entry, File, is_named_as_archive
from solver.judging.hand_ins import owners, people_folders
from solver.judging.hand_ins.owners import NOBODY, Owned
from solver.judging.pairing import (
    NAMING_ADVICE,
    NOT_NAMED,
    Batch,
    Case,
    Role,
    below_root,
    fitting_puzzles,
    holds_a_puzzle,
    is_ans,
    is_stray_answer,
    last_name,
    left_over,
    pair_answers,
    role_by_name,
    role_of,
)
from solver.judging.verdicts import as_unchecked, compare_answers, judge_case, parts_in_key
from solver.results import Report, Result, Skipped, Solved

_OWN_PUZZLE = "a puzzle among the answers"
_RETURNED = "It equals the key and lies beside the input, so it may be the copy that was given out."


@dataclass(frozen=True)
class HandIn:
    name: str
    cases: Mapping[File, Case]  # by puzzle
    skipped: tuple[Skipped, ...] = ()
    beside_inputs: frozenset[File] = frozenset()  # the answers that lie beside a puzzle of its own


@dataclass(frozen=True)
class Export:
    """How a folder or archive was divided into hand-ins."""

    hand_ins: tuple[HandIn, ...]
    # The hand-ins' skipped files, and those of nobody. A doubtful export is itself unchecked.
    skipped: tuple[Skipped, ...] = ()


@dataclass(frozen=True)
class _Given:
    """The puzzles that everyone got."""

    names: Mapping[File, str]

    @cached_property
    def case_names(self) -> set[str]:
        return set(map(last_name, self.names.values()))

    def name_of_original(self, copy: File) -> str | None:
        return self._names_by_content.get(_content(copy))

    @cached_property
    def _names_by_content(self) -> dict[int | None, str]:
        return {content: name for file, name in self.names.items() if (content := _content(file))}


def pair_hand_ins(root: str, entries: Sequence[Entry], batch: Batch, layout: str | None) -> Export:
    """Divides the folder, archive or file called `root` among people, and pairs their files."""
    file = next((each for each in entries if isinstance(each, File) and each.path == root), None)
    if file and len(batch.cases) == 1:  # one file answers one puzzle, whatever it is called
        puzzle = batch.cases[0].puzzle
        return Export((HandIn(root.rpartition("/")[2], {puzzle: Case(puzzle, (file,))}),))

    puzzles = below_root({one.puzzle: batch.name_of(one.puzzle.path) for one in batch.cases})
    given = _Given(puzzles)
    paths = {entry: entry.path.removeprefix(f"{root}/") for entry in entries}
    if file:
        paths = {file: root.rpartition("/")[2]}
    layout = layout or owners.platform_of(paths, given.case_names)
    if layout:
        owned = owners.divide(paths, layout, given.case_names)
        return _pair_each(root, owned, given, loose_files_answer=layout == "depth=0")

    division = people_folders.divide(paths, puzzles)
    reading = _pair_each(root, division.owned, given, loose_files_answer=True)
    cases_of_each = [list(hand_in.cases.values()) for hand_in in reading.hand_ins]
    if not people_folders.is_doubtful(division, cases_of_each):
        return reading
    doubt = _describe_doubt(reading.hand_ins, division.depth, owners.may_be_teams(paths.values()))
    return replace(reading, skipped=(Skipped(root, doubt, unchecked=True), *reading.skipped))


def _pair_each(root: str, owned: Owned, given: _Given, loose_files_answer: bool) -> Export:
    """Loose files that may be answers are a hand-in under the root's name."""
    hand_ins = [_pair(name, owned[name], given) for name in sorted(owned) if name != NOBODY]
    root_name = root.rpartition("/")[2]
    loose = _pair(root_name, owned.get(NOBODY, {}), given if loose_files_answer else _Given({}))
    if not loose_files_answer:
        loose = _pair(root_name, {entry: entry.name for entry in loose.skipped}, given)
    has_answers = any(case.answers or case.unpaired for case in loose.cases.values())
    skipped = [entry for hand_in in (loose, *hand_ins) for entry in hand_in.skipped]
    if has_answers or not hand_ins:
        hand_ins.insert(0, loose)
    return Export(tuple(hand_ins), tuple(skipped))


def _describe_doubt(hand_ins: Sequence[HandIn], depth: int, may_be_teams: bool) -> str:
    names = ", ".join(hand_in.name for hand_in in hand_ins[:3])
    if len(hand_ins) > 3:
        names += ", ..."
    sentences = [f"it was read as the work of {names}, which is a guess"]
    if may_be_teams:
        sentences.append("For an export from Teams, pass --hand-in teams")
    sentences.append(f"If the guess is right, pass --hand-in depth={depth}")
    sentences.append(f"If each person's folder lies one deeper, pass --hand-in depth={depth + 1}")
    if depth:
        sentences.append("If all is one person's, pass --hand-in depth=0")
    return ". ".join(sentences)


def _pair(name: str, paths: Mapping[Entry, str], given: _Given) -> HandIn:
    """An answer whose name matches no case may belong to a puzzle of the hand-in's own."""
    answers = {}
    own_puzzles = {}
    others: dict[Entry, str] = {}
    for entry, path in paths.items():
        found = entry if isinstance(entry, Skipped) else _as_answer(entry, path, given)
        if isinstance(found, File):
            answers[found] = path
            continue
        others[found] = path
        if isinstance(entry, File) and found.reason == _OWN_PUZZLE and holds_a_puzzle(entry):
            own_puzzles[path] = entry

    own_fits = fitting_puzzles(own_puzzles, answers.values()) if own_puzzles else {}
    for file, path in answers.items():
        if path not in own_fits or last_name(path) in given.case_names:
            others[file] = path
        elif original := given.name_of_original(own_puzzles[own_fits[path][0]]):
            others[file] = original
        else:
            others[Skipped(file.path, "the answer to a puzzle of the hand-in's own")] = path

    batch = pair_answers(given.names, others, is_one_persons=True)
    beside_inputs = frozenset(file for file, path in answers.items() if path in own_fits)
    return HandIn(name, {case.puzzle: case for case in batch.cases}, batch.skipped, beside_inputs)


def _as_answer(file: File, path: str, given: _Given) -> File | Skipped:
    if file.error or (file.always_judged and is_named_as_archive(file.name)):
        cause = file.error or "Pack it as a zip, tar or tar.gz."
        return Skipped(file.path, f"it cannot be opened. {cause}", unchecked=True)
    role = role_of(file)
    if role is Role.ANSWER or role_by_name(file.name) is Role.PUZZLE_OR_ANSWER:
        return file
    if role is Role.PUZZLE or (role is Role.PLAIN and holds_a_puzzle(file)):
        return left_over(file, _OWN_PUZZLE)
    matches_a_case = last_name(path) in given.case_names
    if role is Role.PLAIN and (matches_a_case or is_stray_answer(file)):
        return file
    return left_over(file, NOT_NAMED)


def _content(file: File) -> int | None:
    """Files that differ only in white space, as after a checkout on Windows, get the same hash."""
    with suppress(OSError, PuzzleError):
        return hash(tuple(file.read_as_puzzle().split()))
    return None


def compare_hand_ins(result: Result, key: Case, hand_ins: Sequence[HandIn]) -> Report:
    """Gives one result for each hand-in. The case's own answer files are the answer key.

    A hand-in must give the case's required parts or, if there are none, those that the key has.
    """
    reports = [_check_answer_key(result, key)]
    required = key.required or tuple(parts_in_key(result, key.puzzle, key.answers))
    key_contents = set(map(_content, key.answers))
    if isinstance(result, Solved):
        result = replace(result, verdict="missing", expected=())  # until a file says more
    for hand_in in hand_ins:
        case = replace(hand_in.cases[key.puzzle], required=required)
        report = judge_case(result, case)
        (own,) = report.results
        is_returned = (_is_returned(file, hand_in, key_contents) for file in case.answers)
        if isinstance(result, Solved) and own.verdict == "correct" and all(is_returned):
            own = as_unchecked(result, case.answers, _RETURNED)
        reports.append(Report((replace(own, hand_in=hand_in.name),), report.skipped))
    return Report.join(reports)


def _is_returned(file: File, hand_in: HandIn, key_contents: set[int | None]) -> bool:
    is_in_a_kit = file in hand_in.beside_inputs and is_ans(file.name)
    return is_in_a_kit and _content(file) in key_contents


def _check_answer_key(result: Result, key: Case) -> Report:
    """Reports the answer key's files that are wrong or cannot be read."""
    if not isinstance(result, Solved):
        return Report()
    asked_parts = [part for part in key.required if part <= len(result.parts)]
    skipped: list[Skipped] = []
    for file in key.answers:
        report = compare_answers(result, key.puzzle, [file], asked_parts)
        skipped += report.skipped
        (judged,) = report.results
        if judged.verdict == "wrong" and key.is_guess:
            reason = "it differs from the answer, so it was not used as a key. " + NAMING_ADVICE
            skipped.append(Skipped(file.path, reason, unchecked=True))
        elif judged.verdict == "wrong":
            reason = "this key is wrong, so it was not used. Correct it, or remove it"
            skipped.append(Skipped(file.path, reason, unchecked=True))
        elif judged.verdict == "unchecked":
            cause = (judged.reason or "").removeprefix(f"{file.path}: ")
            reason = f"this key is unclear, so it was not used. {cause}"
            skipped.append(Skipped(file.path, reason, unchecked=True))
    return Report(skipped=tuple(skipped))
