"""Which puzzles an answer's path fits. It looks only at names, and takes linear time.

The answers start in groups with the puzzles of their own case name. Each later step splits the
groups, so that an answer keeps only the puzzles that are closest to it.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from solver.judging.pairing import roles

DEEPEST = 16  # folders that are compared
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class _Group:
    """Each of these answers fits all of these puzzles equally well, so far."""

    puzzles: Sequence[str]
    answers: Sequence[str]


def fitting_puzzles(puzzles: Collection[str], answers: Collection[str]) -> dict[str, Sequence[str]]:
    """Gives the puzzles that each answer fits best. An answer that fits none is left out."""
    groups = _by_case_name(puzzles, answers)
    for steps_of in (_by_nearest_folder, _by_folder_endings, _by_spelling):
        groups = [smaller for group in groups for smaller in _split(group, steps_of)]
    return {answer: group.puzzles for group in groups for answer in group.answers}


def grouped(items: Iterable[_Item], key: Callable[[_Item], str]) -> dict[str, list[_Item]]:
    groups: dict[str, list[_Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def _by_case_name(puzzles: Collection[str], answers: Collection[str]) -> list[_Group]:
    """`Output1.txt` fits `01.in` and `b/input1.txt`, and not `2.in`."""
    if not answers:
        return []
    puzzles_named = grouped(sorted(puzzles), roles.last_name)
    groups = []
    for name, answers_named in grouped(answers, roles.last_name).items():
        if name in puzzles_named:
            groups.append(_Group(puzzles_named[name], answers_named))
    return groups


def _by_nearest_folder(path: str) -> list[str]:
    """`ann/mine/1.out` takes `ann/1.in` before `bob/mine/1.in`."""
    return [*path.split("/")[:-1], "/"]


def _by_folder_endings(path: str) -> list[str]:
    """`out/secret/1.txt` takes `in/secret/1.txt` before `in/sample/1.txt`."""
    return [*reversed(roles.case_name(path)), "/"]


def _by_spelling(path: str) -> list[str]:
    """`A.out` takes `A.in` before `a.in`."""
    return [roles.stem(path.rpartition("/")[2])]


def _split(group: _Group, steps_of: Callable[[str], list[str]]) -> Iterable[_Group]:
    """Each answer keeps the puzzles that share the most of its first steps."""
    if len(group.puzzles) == 1:
        return [group]
    steps = {path: steps_of(path)[:DEEPEST] for path in (*group.puzzles, *group.answers)}
    return _split_from(0, group, steps)


def _split_from(depth: int, group: _Group, steps: Mapping[str, list[str]]) -> Iterator[_Group]:
    def next_step(path: str) -> str:
        return steps[path][depth] if depth < len(steps[path]) else ""

    if len(group.puzzles) == 1:
        yield group
        return
    closer = grouped(group.puzzles, next_step)
    no_closer = []
    for step, answers in grouped(group.answers, next_step).items():
        if step and step in closer:
            yield from _split_from(depth + 1, _Group(closer[step], answers), steps)
        else:
            no_closer += answers
    if no_closer:
        yield _Group(group.puzzles, no_closer)
