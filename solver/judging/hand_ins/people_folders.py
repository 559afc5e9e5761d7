"""Which folders of an export are people's, where nothing says so, and whether that is in doubt."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from solver.files import Entry, File, is_named_as_archive
from solver.judging.hand_ins.owners import NOBODY, Owned, is_answer
from solver.judging.pairing import Case, case_name, folder_of, is_ans, last_name


@dataclass(frozen=True)
class Division:
    owned: Owned
    puzzles: Mapping[File, str]
    depth: int  # of the people's folders, or 0 if all is one person's
    is_guess: bool


def divide(paths: Mapping[Entry, str], puzzles: Mapping[File, str]) -> Division:
    """The first folders that lie side by side are people's, unless they are named like cases'.

    So `week/ann/` and `week/bob/` are two people, and `ann/sample/` and `ann/secret/` are one.
    """
    case_folders = _case_folder_names(puzzles)
    top = _split(paths, "")

    # A folder that lies alone, such as `Week 3/`, may only wrap the people's.
    wrapper = ""
    owned = top
    while len(_folders(owned)) == 1:
        wrapper += f"{_folders(owned)[0]}/"
        owned = _split(paths, wrapper)

    if _folders(owned) and _are_people(owned, case_folders):
        return Division(owned, puzzles, wrapper.count("/") + 1, is_guess=bool(wrapper))
    is_guess = not all(_has_answers(owned[name]) for name in _folders(owned))
    if wrapper and _are_people(top, case_folders):
        return Division(top, puzzles, 1, is_guess)
    return Division({NOBODY: dict(paths)}, puzzles, 0, is_guess)


def is_doubtful(division: Division, cases_of_each: Sequence[Sequence[Case]]) -> bool:
    """It is if several hand-ins may be one person's, or one may be several people's."""
    # One person answers a puzzle once, so a second answer shows that these are different people.
    if division.is_guess and not _share_a_puzzle(cases_of_each):
        return True
    paths: dict[Entry, str] = dict(division.puzzles.items())
    for files in division.owned.values():
        paths |= files
    return any(_may_be_several_people(cases, paths) for cases in cases_of_each)


def _share_a_puzzle(cases_of_each: Iterable[Sequence[Case]]) -> bool:
    answered = []
    for cases in cases_of_each:
        answered += [case.puzzle for case in cases if case.answers]
    return len(set(answered)) < len(answered)


def _may_be_several_people(cases: Iterable[Case], paths: Mapping[Entry, str]) -> bool:
    """`7A/` may be, if it holds `ann/1.out` and `bob/2.out`: no case's folder explains those."""
    unexplained = set()
    for case in cases:
        explained = set(case_name(paths[case.puzzle]))
        folders = set()
        for file in case.answers:
            folder = folder_of(paths[file])
            own_names = frozenset(case_name(f"{folder}/")) - explained
            unexplained.add(own_names)
            if own_names or not is_ans(file.name):  # `tests/1.ans` is a copy of the key
                folders.add(folder)
        if len(folders) > 1:
            return True
    # One person's folders lie inside one another.
    outermost_first = sorted(unexplained, key=len)
    return not all(outer <= inner for outer, inner in pairwise(outermost_first))


def _case_folder_names(puzzles: Mapping[File, str]) -> set[str]:
    names: set[str] = set()
    for path in puzzles.values():
        names.update(case_name(path)[:-1])
        if "/" in path:
            names.add(last_name(path))
    return names


def _folders(owned: Owned) -> list[str]:
    return [name for name in owned if name != NOBODY]


def _are_people(owned: Owned, case_folders: set[str]) -> bool:
    """Only the folders that hold answers count, if any does."""
    names = [name for name, files in owned.items() if _has_answers(files)] or list(owned)
    return not all(case_folders.issuperset(case_name(f"{name}/")) for name in names)


def _split(paths: Mapping[Entry, str], wrapper: str) -> Owned:
    """Gives each entry to the folder or archive just inside the wrapper that holds it."""
    owned: Owned = defaultdict(dict)
    for entry, path in paths.items():
        top, slash, rest = path.removeprefix(wrapper).partition("/")
        if path.startswith(wrapper) and (slash or is_named_as_archive(top)):
            owned[top][entry] = rest
        else:
            owned[NOBODY][entry] = path
    return owned


def _has_answers(files: Mapping[Entry, str]) -> bool:
    return any(map(is_answer, files))
