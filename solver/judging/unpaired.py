"""Which puzzles an unpaired answer puts in doubt, so that its owner's results show it.

The choice only spares the owner's other puzzles. Whichever are chosen, they are not all `correct`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from solver.files import File, common_folder
from solver.judging import roles
from solver.judging.cases import Case
from solver.judging.matching import grouped

_MOST_NAMED = 10  # in one result, or the output would grow with puzzles times answers
_DEEPEST = 16


def among(cases: Sequence[Case], names: Sequence[str]) -> list[Case]:
    """Names one owner's unpaired answers in their cases.

    `my_output2.txt` goes to `2.in`, which has the same number. `mine.txt` goes to the puzzles that
    have no answer or, if each has one, to them all.
    """
    if not names:
        return list(cases)
    numbers = {case.puzzle: _numbers_in(case.puzzle.path) for case in cases}
    known = set(numbers.values()) - {""}
    by_numbers = grouped([name for name in names if _numbers_in(name) in known], _numbers_in)
    others = [name for name in names if _numbers_in(name) not in known][:_MOST_NAMED]
    each_has_an_answer = all(case.answers for case in cases)

    marked = []
    for case in cases:
        own = by_numbers.get(numbers[case.puzzle], [])[:_MOST_NAMED]
        if each_has_an_answer or not case.answers:
            own += others
        marked.append(replace(case, unpaired=(*case.unpaired, *own)[:_MOST_NAMED]))
    return marked


def by_folder(cases: Sequence[Case], names: Sequence[str]) -> list[Case]:
    """Does the same where the owners are folders: `ann/mine/x.out` goes to the puzzles in `ann/`.

    The owner is the nearest folder that has puzzles. If `bob/` has none, and lies beside other
    people's folders, its answers say nothing about theirs.
    """
    if not names:
        return list(cases)
    root = common_folder([case.puzzle.path for case in cases])
    puzzles_in: dict[str, list[File]] = {}
    for case in cases:
        for folder in _folders_around(case.puzzle.path, root):
            puzzles_in.setdefault(folder, []).append(case.puzzle)
    puzzles_in[root] = [case.puzzle for case in cases]
    loose = [file for file in puzzles_in[root] if "/" not in file.path.removeprefix(root)]
    beside_the_others = "\0"  # no folder has this name
    puzzles_in[beside_the_others] = loose

    def owner_of(name: str) -> str:
        folders = list(_folders_around(name, root))
        for folder in reversed(folders):
            if folder in puzzles_in:
                return folder
        if folders and roles.case_name(folders[0].removeprefix(root)):  # unlike `output/`
            return beside_the_others
        return root

    case_of = {case.puzzle: case for case in cases}
    for owner, owned in grouped(names, owner_of).items():
        for case in among([case_of[file] for file in puzzles_in[owner]], owned):
            case_of[case.puzzle] = case
    return list(case_of.values())


def _folders_around(path: str, root: str) -> Iterator[str]:
    """Yields the folders below the root that hold the path, with the outermost first."""
    if not path.startswith(root):
        return
    folder = root
    for name in path.removeprefix(root).split("/")[:-1][:_DEEPEST]:
        folder += f"{name}/"
        yield folder


def _numbers_in(path: str) -> str:
    return " ".join(re.findall("[0-9]+", roles.last_name(path)))
