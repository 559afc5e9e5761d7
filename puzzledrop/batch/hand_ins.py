"""Many people's answers against one set of puzzles: whose each file is."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from solver.files import Entry, File, common_folder, is_named_as_archive
from solver.judging import pairing, roles, verdicts
from solver.judging.pairing import Case
from solver.judging.roles import Role
from solver.results import Report, Result, Skipped, Solved

PATTERNS = {
    "canvas": r"(?<![^/])([^/]+?)_(?i:late_)?(?P<id>\d+)_(?:\d+_|(?=text|link))",
    "moodle": r"(?<![^/])([^/]+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?/?",
}
_ADVICE = "Name it like its input, or say whose it is with --hand-in"
_COPIED = "The only answer is an .ans file, which may be a copy of the key."
_WRONG_KEY = "this key is wrong, so it was not used. Correct it, or remove it"
_NOBODY = ""  # owns the files that belong to no person

_Owned = dict[str, dict[Entry, str]]  # each person's files, with the paths that they pair by


@dataclass(frozen=True)
class HandIn:
    name: str
    answers: Mapping[File, tuple[File, ...]]  # by puzzle
    skipped: tuple[Skipped, ...]


@dataclass(frozen=True)
class Reading:
    """How a folder or archive was divided into hand-ins."""

    hand_ins: tuple[HandIn, ...]
    skipped: tuple[Skipped, ...] = ()  # of all the hand-ins, and what belongs to none
    guess: str | None = None  # says how they were read, if that is in doubt


@dataclass(frozen=True)
class _Division:
    owned: _Owned
    is_guess: bool = False


def pair_hand_ins(
    root: str, entries: Sequence[Entry], files: Sequence[File], pattern: str | None
) -> Reading:
    """Divides the entries under `root` among people, and pairs them with the puzzles' `files`."""
    shared_folder = common_folder([file.path for file in files])
    puzzles = {file: file.path[len(shared_folder) :] for file in files}
    paths = {entry: entry.path.removeprefix(f"{root}/") for entry in entries}
    division = _by_pattern(paths, pattern, puzzles) if pattern else _by_folder(paths, puzzles)
    owned = division.owned
    hand_ins = [_pair(name, owned[name], puzzles) for name in sorted(owned) if name != _NOBODY]

    # Loose files are a hand-in under the root's name. With a pattern, they answer nothing.
    loose = _pair(root.rpartition("/")[2], owned.get(_NOBODY, {}), {} if pattern else puzzles)
    skipped = list(loose.skipped)
    for hand_in in hand_ins:
        skipped += hand_in.skipped
    if any(loose.answers.values()) or not hand_ins:
        hand_ins.insert(0, loose)

    guess = None
    if not pattern and _is_doubtful(hand_ins, division.is_guess):
        guess = _describe_guess(root, hand_ins)
    return Reading(tuple(hand_ins), tuple(skipped), guess)


def _is_doubtful(hand_ins: Sequence[HandIn], is_guess: bool) -> bool:
    # One person answers a puzzle once, so a second answer shows that these are different people.
    if is_guess and not _share_a_puzzle(hand_ins):
        return True
    return any(map(_may_be_several_people, hand_ins))


def _share_a_puzzle(hand_ins: Sequence[HandIn]) -> bool:
    answered = []
    for hand_in in hand_ins:
        answered += [puzzle for puzzle, files in hand_in.answers.items() if files]
    return len(set(answered)) < len(answered)


def _may_be_several_people(hand_in: HandIn) -> bool:
    """Tells whether its answers lie in folders that the cases' own do not explain."""
    unexplained = set()
    for puzzle, files in hand_in.answers.items():
        folders = {file.path.rpartition("/")[0] for file in files}
        if len(folders) > 1:
            return True
        explained = set(roles.case_name(puzzle.path))
        for file in files:
            unexplained.add(frozenset(roles.case_name(file.path)[:-1]) - explained)
    # One person's folders lie inside one another.
    outermost_first = sorted(unexplained, key=len)
    return not all(outer <= inner for outer, inner in pairwise(outermost_first))


def _describe_guess(root: str, hand_ins: Sequence[HandIn]) -> str:
    names = ", ".join(hand_in.name for hand_in in hand_ins[:3])
    if len(hand_ins) > 3:
        names += ", ..."
    return f"Read {root} as the work of {names}. If not, say whose each file is with --hand-in."


def _by_pattern(paths: Mapping[Entry, str], pattern: str, puzzles: Mapping[File, str]) -> _Division:
    """The pattern's first group is the person's name, and its group `id` tells namesakes apart."""
    regex = re.compile(PATTERNS.get(pattern, pattern))
    case_names = set(map(pairing.last_name, puzzles.values()))
    by_name_and_id: dict[str, _Owned] = defaultdict(lambda: defaultdict(dict))
    for entry, path in paths.items():
        name = _NOBODY
        person_id = ""
        match = regex.search(path)
        if match:
            name = match[1] or _NOBODY
            person_id = match.groupdict().get("id") or ""
            path = path[: match.start()] + path[match.end() :]
        if pattern == "canvas" and pairing.last_name(path) not in case_names:
            path = re.sub(r"-\d+(?=(?:\.\w+)?$)", "", path)  # as it marks a second upload
        by_name_and_id[name][person_id][entry] = path

    owned = {}
    for name, namesakes in by_name_and_id.items():
        for person_id, files in namesakes.items():
            label = f"{name} ({person_id})" if len(namesakes) > 1 else name
            owned[label] = files
    return _Division(owned)


def _by_folder(paths: Mapping[Entry, str], puzzles: Mapping[File, str]) -> _Division:
    """The first folders that lie side by side are people's, unless they are named like cases'."""
    case_folders = _case_folder_names(puzzles)
    top = _split(paths, "")

    # A folder that lies alone, such as `Week 3/`, may only wrap the people's.
    wrapper = ""
    owned = top
    while len(_folders(owned)) == 1:
        wrapper += f"{_folders(owned)[0]}/"
        owned = _split(paths, wrapper)

    if _folders(owned) and _are_people(owned, case_folders):
        return _Division(owned, is_guess=bool(wrapper))
    is_guess = not all(_has_answers(owned[name]) for name in _folders(owned))
    if wrapper and _are_people(top, case_folders):
        return _Division(top, is_guess)
    return _Division({_NOBODY: dict(paths)}, is_guess)


def _case_folder_names(puzzles: Mapping[File, str]) -> set[str]:
    names: set[str] = set()
    for path in puzzles.values():
        names.update(roles.case_name(path)[:-1])
        if "/" in path:
            names.add(pairing.last_name(path))
    return names


def _folders(owned: _Owned) -> list[str]:
    return [name for name in owned if name != _NOBODY]


def _are_people(owned: _Owned, case_folders: set[str]) -> bool:
    """Only the folders that hold answers count, if any does."""
    names = [name for name, files in owned.items() if _has_answers(files)] or list(owned)
    return not all(case_folders.issuperset(roles.case_name(f"{name}/")) for name in names)


def _split(paths: Mapping[Entry, str], wrapper: str) -> _Owned:
    """Gives each entry to the folder or archive just inside the wrapper that holds it."""
    owned: _Owned = defaultdict(dict)
    for entry, path in paths.items():
        top, slash, rest = path.removeprefix(wrapper).partition("/")
        if path.startswith(wrapper) and (slash or is_named_as_archive(top)):
            owned[top][entry] = rest
        else:
            owned[_NOBODY][entry] = path
    return owned


def _has_answers(files: Mapping[Entry, str]) -> bool:
    return any(map(_is_answer, files))


def _is_answer(entry: Entry) -> bool:
    if not isinstance(entry, File) or roles.role(entry.name) is Role.OTHER:
        return False
    return pairing.counts_as_answer(entry)


def _pair(name: str, paths: Mapping[Entry, str], puzzles: Mapping[File, str]) -> HandIn:
    answers = {}
    skipped = []
    for entry, path in paths.items():
        if isinstance(entry, Skipped):
            skipped.append(entry)
            continue
        unusable = _why_no_answer(entry)
        if unusable:
            skipped.append(unusable)
        else:
            answers[entry] = path
    batch = pairing.pair(puzzles, answers, _ADVICE)
    return HandIn(name, dict(batch.cases), (*skipped, *batch.skipped))


def _why_no_answer(file: File) -> Skipped | None:
    if file.error or (file.always_judged and is_named_as_archive(file.name)):
        cause = file.error or "Pack it as a zip, tar or tar.gz."
        return Skipped(file.path, f"it cannot be opened. {cause}", unchecked=True)
    role = roles.role_of(file)
    if role is Role.OTHER:
        return Skipped(file.path, pairing.NOT_NAMED)
    is_named_as_puzzle = role is Role.PUZZLE and roles.role(file.name) is not Role.PUZZLE_OR_ANSWER
    if is_named_as_puzzle or (role is Role.PLAIN and roles.holds_a_puzzle(file)):
        return Skipped(file.path, "a puzzle among the answers")
    return None


def compare_hand_ins(result: Result, case: Case, hand_ins: Sequence[HandIn]) -> Report:
    """Gives one result for each hand-in. The case's own answer files are the answer key."""
    reports = [_check_answer_key(result, case.answers)]
    handed_in = [hand_in.answers.get(case.puzzle, ()) for hand_in in hand_ins]
    # If nobody has anything but .ans files, that is just how this class names its answers.
    may_have_key = bool(case.answers) or not all(map(_are_all_ans, handed_in))
    for hand_in, files in zip(hand_ins, handed_in, strict=True):
        report = verdicts.compare(result, files)
        own = replace(report.results[0], hand_in=hand_in.name)
        if isinstance(own, Solved) and not own.verdict:
            own = replace(own, verdict="missing", expected=())
        elif own.verdict == "correct" and may_have_key and _are_all_ans(files):
            own = replace(own, notes=(*own.notes, _COPIED))
        reports.append(Report((own,), report.skipped))
    return Report.join(reports)


def _check_answer_key(result: Result, key_files: Sequence[File]) -> Report:
    """Reports the answer key's files that are wrong or cannot be read."""
    report = verdicts.compare(result, key_files)
    skipped = list(report.skipped)
    judged = report.results[0]
    if judged.verdict:
        for file in judged.answer_files:
            if file.verdict == "wrong":
                skipped.append(Skipped(file.name, _WRONG_KEY, unchecked=True))
    return Report(skipped=tuple(skipped))


def _are_all_ans(files: Sequence[File]) -> bool:
    return all(roles.is_ans(file.name) for file in files)
