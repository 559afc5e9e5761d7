"""Which puzzle each answer file answers. Every file ends up in a case, or is accounted for.

An answer fits the puzzles of its own case name. Of several, it takes the one in the nearest
folder, then the one whose folders end most like its own, and then the one spelled as it is.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from solver.files import Entry, File
from solver.judging import roles
from solver.judging.answers import reads_as_answer
from solver.judging.roles import Role
from solver.results import Skipped

NOT_NAMED = "not named as a puzzle or an answer"
_DEEPEST = 16  # folders that are compared
_Group = tuple[list[str], list[str]]  # the paths of puzzles, and of the answers that fit them all


class Case(NamedTuple):
    puzzle: File
    answers: tuple[File, ...] = ()


class Batch(NamedTuple):
    cases: tuple[Case, ...]
    skipped: tuple[Skipped, ...]


def pair_files(entries: Sequence[Entry]) -> Batch:
    """For files that hold both the puzzles and their answers. The cases keep their order."""
    found = {entry: roles.role_of(entry) for entry in entries if isinstance(entry, File)}
    if Role.PLAIN in found.values():
        names = {f: roles.case_name(f.path) for f in found if found[f] in (Role.PUZZLE, Role.PLAIN)}
        counts = Counter(names.values())
        twins = [file for file in names if counts[names[file]] > 1]
        real = {file for file in twins if found[file] is Role.PUZZLE or roles.holds_a_puzzle(file)}
        answered = {names[file] for file in real}
        found |= {f: Role.ANSWER for f in twins if f not in real and names[f] in answered}
    # An answer may echo its input.
    echoes = {
        f for f in found if (found[f], roles.role(f.name)) == (Role.PUZZLE, Role.PUZZLE_OR_ANSWER)
    }
    if echoes:
        inputs = [f for f in found if found[f] in (Role.PUZZLE, Role.PLAIN) and f not in echoes]
        cases = {roles.case_name(file.path) for file in inputs}
        found |= {file: Role.ANSWER for file in echoes if roles.case_name(file.path) in cases}
    batch = pair(
        {file: file.path for file in found if found[file] in (Role.PUZZLE, Role.PLAIN)},
        {file: file.path for file in found if found[file] is Role.ANSWER},
        "Name it like its input",
    )
    others = [Skipped(file.path, NOT_NAMED) for file in found if found[file] is Role.OTHER]
    others += [entry for entry in entries if isinstance(entry, Skipped)]
    return Batch(batch.cases, tuple(sorted([*batch.skipped, *others])))


def pair(puzzles: Mapping[File, str], answers: Mapping[File, str], advice: str) -> Batch:
    """Each file comes with the path that it pairs by."""
    paths = list(dict.fromkeys(puzzles.values()))
    by_name = _grouped(paths if answers else [], last_name)
    said = _grouped(dict.fromkeys(answers.values()), last_name)
    groups = [(by_name[name], said[name]) for name in said if name in by_name]
    for steps in (_folders, _endings, _stem):
        groups = [smaller for group in groups for smaller in _narrowed(group, steps)]
    fits = {path: some for some, fitting in groups for path in fitting}

    strays = {file for file, path in answers.items() if path not in fits and counts_as_answer(file)}
    real = _grouped((p for file, p in answers.items() if p in fits or file in strays), _folder)
    in_folder = _grouped(paths, _folder)
    for path in map(answers.__getitem__, strays):
        is_nameless = not roles.case_name(path.rpartition("/")[2])
        near = paths if len(real) == 1 else []
        near = in_folder.get(_folder(path), near) if is_nameless else near
        if len(near) == len(real[_folder(path)]) == 1:  # a lone puzzle takes a lone answer
            fits[path] = near

    taken, skipped = defaultdict(list), []
    for file, path in answers.items():
        if len(some := fits.get(path, [])) == 1:
            taken[some[0]].append(file)
        elif file in strays or (some and counts_as_answer(file)):
            which = f"{len(some)} puzzles, such as {some[0]}" if some else "no puzzle"
            skipped.append(Skipped(file.path, f"it fits {which}. {advice}", unchecked=True))
        else:
            skipped.append(Skipped(file.path, "it fits no one puzzle, and reads as no answer"))
    cases = (Case(file, tuple(taken.get(path, ()))) for file, path in puzzles.items())
    return Batch(tuple(cases), tuple(skipped))


def counts_as_answer(file: File) -> bool:
    is_plain = roles.role(file.name) is Role.PLAIN
    return roles.is_ans(file.name) or reads_as_answer(file, strictly=is_plain)


def last_name(path: str) -> str:
    return "".join(roles.case_name(path)[-1:])


def _narrowed(group: _Group, steps: Callable[[str], list[str]]) -> Iterator[_Group]:
    """Each answer keeps the puzzles that share the most of its first steps."""
    puzzles, answers = group
    known = {path: steps(path)[:_DEEPEST] for path in puzzles + answers if len(puzzles) > 1}
    ahead = [(group, 0)]
    while ahead:
        (puzzles, answers), depth = ahead.pop()
        if len(puzzles) > 1:
            step = {path: "".join(known[path][depth : depth + 1]) for path in puzzles + answers}
            closer, said = _grouped(puzzles, step.__getitem__), _grouped(answers, step.__getitem__)
            ahead += [
                ((closer[s], said.pop(s)), depth + 1) for s in list(said) if s and s in closer
            ]
            answers = [path for rest in said.values() for path in rest]
        if answers:
            yield puzzles, answers


def _grouped(paths: Iterable[str], key: Callable[[str], str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for path in paths:
        groups.setdefault(key(path), []).append(path)
    return groups


def _folder(path: str) -> str:
    return path.rpartition("/")[0]


def _folders(path: str) -> list[str]:
    return [*path.split("/")[:-1], "/"]


def _endings(path: str) -> list[str]:
    return [*reversed(roles.case_name(path)), "/"]


def _stem(path: str) -> list[str]:
    return [roles.stem(path.rpartition("/")[2])]
