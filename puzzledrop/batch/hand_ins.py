"""Many people's answers against one set of puzzles: whose each file is."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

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
_Owned = dict[str, dict[Entry, str]]  # each person's files, with the paths that they pair by


class HandIn(NamedTuple):
    name: str
    answers: Mapping[File, tuple[File, ...]]  # by puzzle
    skipped: tuple[Skipped, ...]


def pair_hand_ins(
    root: str, entries: Sequence[Entry], files: Sequence[File], pattern: str | None
) -> tuple[list[HandIn], list[Skipped], str | None]:
    """The hand-ins under `root`, what belongs to none, and how they were read if by a guess."""
    start = len(common_folder([file.path for file in files]))
    puzzles = {file: file.path[start:] for file in files}
    paths = {entry: entry.path.removeprefix(f"{root}/") for entry in entries}
    own_name = root.rpartition("/")[2]
    owned, is_guess = (
        (_by_pattern(paths, pattern, puzzles), False) if pattern else _by_folder(paths, puzzles)
    )
    found = [_pair(name, owned[name], puzzles) for name in sorted(owned) if name]
    rest = _pair(own_name, owned.get("", {}), {} if pattern else puzzles)
    if any(rest.answers.values()) or not found:
        found, rest = [rest, *found], rest._replace(skipped=())
    answered = [puzzle for each in found for puzzle, some in each.answers.items() if some]
    names = ", ".join(each.name for each in found[:3]) + ", ..." * (len(found) > 3)
    remark = f"Read {root} as the work of {names}. If not, say whose each file is with --hand-in."
    # One person answers a puzzle once, so that would show the folders to be different people's.
    is_guess = is_guess and len(set(answered)) == len(answered)
    is_doubtful = is_guess or (not pattern and any(map(_may_be_several_people, found)))
    return found, list(rest.skipped), remark if is_doubtful else None


def _may_be_several_people(hand_in: HandIn) -> bool:
    """Its answers lie in folders that the cases' own do not explain."""
    places = set()
    for puzzle, files in hand_in.answers.items():
        if len({file.path.rpartition("/")[0] for file in files}) > 1:
            return True
        own = set(roles.case_name(puzzle.path))
        places |= {frozenset(roles.case_name(file.path)[:-1]) - own for file in files}
    return any(not (a <= b or b <= a) for a, b in pairwise(sorted(places, key=len)))


def _by_pattern(paths: Mapping[Entry, str], pattern: str, puzzles: Mapping[File, str]) -> _Owned:
    search = re.compile(PATTERNS.get(pattern, pattern)).search
    known = set(map(pairing.last_name, puzzles.values()))
    people: dict[str, _Owned] = defaultdict(lambda: defaultdict(dict))
    for entry, path in paths.items():
        name = number = ""
        if found := search(path):
            name, number = found[1] or "", found.groupdict().get("id") or ""
            path = path[: found.start()] + path[found.end() :]
        if pattern == "canvas" and pairing.last_name(path) not in known:
            path = re.sub(r"-\d+(?=(?:\.\w+)?$)", "", path)  # as it marks a second upload
        people[name][number][entry] = path
    return {
        f"{name} ({number})" if len(namesakes) > 1 else name: files
        for name, namesakes in people.items()
        for number, files in namesakes.items()
    }


def _by_folder(paths: Mapping[Entry, str], puzzles: Mapping[File, str]) -> tuple[_Owned, bool]:
    """The first folders that lie side by side are people's, unless they are named like cases'."""
    of_cases = {part for path in puzzles.values() for part in roles.case_name(path)[:-1]}
    of_cases |= {pairing.last_name(path) for path in puzzles.values() if "/" in path}

    def are_people(owned: _Owned) -> bool:
        holders = [name for name, files in owned.items() if any(map(_is_answer, files))] or owned
        return not all(of_cases.issuperset(roles.case_name(f"{name}/")) for name in holders)

    wrapper, owned = "", (top := _split(paths, ""))
    while len(folders := owned.keys() - {""}) == 1:
        wrapper += f"{folders.pop()}/"
        owned = _split(paths, wrapper)
    if folders and are_people(owned):
        return owned, bool(wrapper)
    has_answers = all(any(map(_is_answer, owned[name])) for name in folders)
    return top if wrapper and are_people(top) else {"": dict(paths)}, not has_answers


def _split(paths: Mapping[Entry, str], wrapper: str) -> _Owned:
    owned: _Owned = defaultdict(dict)
    for entry, path in paths.items():
        top, slash, rest = path.removeprefix(wrapper).partition("/")
        is_inside = path.startswith(wrapper) and (slash or is_named_as_archive(top))
        owned[top if is_inside else ""][entry] = rest if is_inside else path
    return owned


def _is_answer(entry: Entry) -> bool:
    is_named = isinstance(entry, File) and roles.role(entry.name) is not Role.OTHER
    return isinstance(entry, File) and is_named and pairing.counts_as_answer(entry)


def _pair(name: str, paths: Mapping[Entry, str], puzzles: Mapping[File, str]) -> HandIn:
    answers, skipped = {}, []
    for entry, path in paths.items():
        if isinstance(entry, Skipped):
            skipped.append(entry)
        elif (entry.always_judged and is_named_as_archive(entry.name)) or entry.error:
            cause = entry.error or "Pack it as a zip, tar or tar.gz."
            skipped.append(Skipped(entry.path, f"it cannot be opened. {cause}", unchecked=True))
        elif (role := roles.role_of(entry)) is Role.OTHER:
            skipped.append(Skipped(entry.path, pairing.NOT_NAMED))
        elif (role is Role.PUZZLE and roles.role(entry.name) is not Role.PUZZLE_OR_ANSWER) or (
            role is Role.PLAIN and roles.holds_a_puzzle(entry)
        ):
            skipped.append(Skipped(entry.path, "a puzzle among the answers"))
        else:
            answers[entry] = path
    batch = pairing.pair(puzzles, answers, _ADVICE)
    return HandIn(name, dict(batch.cases), (*skipped, *batch.skipped))


def compare_hand_ins(result: Result, case: Case, hand_ins: Sequence[HandIn]) -> Report:
    """One result for each hand-in. The case's own answer files are the teacher's key."""
    key = verdicts.compare(result, case.answers)
    reason = "this key is wrong, so it was not used. Correct it, or remove it"
    wrong = [
        f for each in key.results if each.verdict for f in each.answer_files if f.verdict == "wrong"
    ]
    reports = [Report(skipped=(*key.skipped, *(Skipped(f.name, reason, True) for f in wrong)))]
    said = [hand_in.answers.get(case.puzzle, ()) for hand_in in hand_ins]
    has_key = case.answers or any(not roles.is_ans(file.name) for some in said for file in some)
    for hand_in, files in zip(hand_ins, said, strict=True):
        report = verdicts.compare(result, files)
        own = replace(report.results[0], hand_in=hand_in.name)
        if isinstance(own, Solved) and not own.verdict:
            own = replace(own, verdict="missing", expected=())
        elif own.verdict == "correct" and has_key and all(roles.is_ans(f.name) for f in files):
            own = replace(own, notes=(*own.notes, _COPIED))
        reports.append(Report((own,), report.skipped))
    return Report.join(reports)
