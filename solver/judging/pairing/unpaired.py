"""What becomes of an answer that fits no one puzzle.

Its owner is the nearest folder that has puzzles. If the owner has nothing else, it is taken for the
answer. Otherwise it puts the owner's results in doubt, so that they are not all `correct`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from solver.files import File, common_folder
from solver.judging.pairing import roles
from solver.judging.pairing.cases import Case
from solver.judging.pairing.matching import DEEPEST, folder_of, grouped
from solver.results import Skipped

_MOST_NAMED = 10  # in one result, or the output would grow with puzzles times answers
_NUMBER = re.compile("[0-9]+")


@dataclass(frozen=True)
class Stray:
    entry: Skipped  # how it is reported, unless a puzzle takes it
    name: str
    file: File | None = None  # only if a lone puzzle may take it


def settle(
    cases: Mapping[Case, str], strays: Sequence[Stray], is_one_persons: bool
) -> tuple[list[Case], list[Skipped]]:
    """Takes the cases with their puzzles' names. Gives them back with the answers that are left."""
    names = {case.puzzle: name for case, name in cases.items()}
    case_of = {case.puzzle: case for case in cases}
    left = []
    for puzzles, own in _by_owner(names, strays, is_one_persons):
        lone = _lone_puzzle(puzzles, names, own)
        if lone and own[0].file and not case_of[lone].answers:
            is_guess = not roles.is_only_a_word_for_answer(own[0].name)
            case_of[lone] = replace(case_of[lone], answers=(own[0].file,), is_guess=is_guess)
            continue
        left += [stray.entry for stray in own]
        for case in _in_doubt([case_of[file] for file in puzzles], names, own):
            case_of[case.puzzle] = case
    return list(case_of.values()), left


def _by_owner(
    names: Mapping[File, str], strays: Sequence[Stray], is_one_persons: bool
) -> Iterator[tuple[list[File], list[Stray]]]:
    """If `bob/` has no puzzle, and lies beside people's folders, it says nothing about theirs."""
    if not strays:
        return
    root = common_folder(list(names.values()))
    puzzles_in = defaultdict(list, {root: list(names)})
    for file, name in names.items():
        for folder in _folders_around(name, root):
            puzzles_in[folder].append(file)
    beside_the_others = "\0"  # no folder has this name
    puzzles_in[beside_the_others] = [file for file in names if "/" not in names[file][len(root) :]]

    def owner_of(stray: Stray) -> str:
        folders = _folders_around(stray.name, root)
        for folder in reversed(folders):
            if folder in puzzles_in:
                return folder
        is_a_persons = folders and roles.case_name(folders[0][len(root) :])  # unlike `output/`
        return beside_the_others if is_a_persons and not is_one_persons else root

    for owner, own in grouped(strays, owner_of).items():
        yield puzzles_in[owner], own


def _folders_around(name: str, root: str) -> list[str]:
    """Lists the folders below the root that hold the file, with the outermost first."""
    steps = name[len(root) :].split("/")[:-1][:DEEPEST] if name.startswith(root) else []
    return [root + "/".join(steps[:depth]) + "/" for depth in range(1, len(steps) + 1)]


def _lone_puzzle(puzzles: list[File], names: Mapping[File, str], own: list[Stray]) -> File | None:
    """`map.txt` takes `mine.out`, but `case1.in` does not take `case2.out`."""
    if len(own) > 1:
        return None
    answer = own[0].name
    if roles.is_only_a_word_for_answer(answer):
        beside = [file for file in puzzles if folder_of(names[file]) == folder_of(answer)]
        puzzles = beside or puzzles
    if len(puzzles) == 1 and _series(names[puzzles[0]]) != _series(answer):
        return puzzles[0]
    return None


def _in_doubt(cases: list[Case], names: Mapping[File, str], own: list[Stray]) -> Iterator[Case]:
    """`my_output2.txt` goes to `2.in`, which has the same number.

    `mine.txt` goes to the puzzles that have no answer or, if each has one, to them all.
    """
    numbers = [_numbers_in(names[case.puzzle]) for case in cases]
    known = set(numbers) - {""}
    by_numbers = grouped(own, lambda stray: _numbers_in(stray.name))
    others = [stray for stray in own if _numbers_in(stray.name) not in known][:_MOST_NAMED]
    each_has_an_answer = all(case.answers for case in cases)
    for case, number in zip(cases, numbers, strict=True):
        doubts = by_numbers.get(number, [])[:_MOST_NAMED] if number else []
        if each_has_an_answer or not case.answers:
            doubts += others
        paths = (*case.unpaired, *(stray.entry.name for stray in doubts))
        yield replace(case, unpaired=paths[:_MOST_NAMED])


def _series(name: str) -> str:
    return _NUMBER.sub("#", roles.last_name(name))


def _numbers_in(name: str) -> str:
    """The 1 of `2 (1).out` only counts the copies."""
    return " ".join(_NUMBER.findall(roles.last_name(re.sub(r"\(\d+\)(?=[^/]*$)", "", name))))
