"""Finds the puzzles that most people got wrong, and what they answered."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from puzzledrop.report.rows import row_of
from puzzledrop.store.drop_keys import DROPPED
from solver.results import Report, Solved

_MOST_MISTAKES = 3


@dataclass(frozen=True)
class Mistake:
    file_says: str
    people: int


@dataclass(frozen=True)
class HardCase:
    name: str
    answer: str
    people_wrong: int
    people_checked: int
    mistakes: tuple[Mistake, ...]


def hardest(report: Report, most: int) -> list[HardCase]:
    """Lists the hardest cases first. A person counts once, however often they tried."""
    cases = []
    for checked in _checked_by_puzzle(report):
        wrong = [result for result in checked if result.verdict == "wrong"]
        if wrong and _count_people(checked) > 1:
            cases.append(_hard_case(checked, wrong))
    cases.sort(key=lambda case: (-case.people_wrong, case.name))
    return cases[:most]


def _checked_by_puzzle(report: Report) -> list[list[Solved]]:
    """Groups the right and wrong answers. The same puzzle, wherever it lies, is one group."""
    groups: dict[str, list[Solved]] = defaultdict(list)
    for result in report.results:
        if isinstance(result, Solved) and result.verdict in ("correct", "wrong"):
            groups[result.source.sha256 or result.source.path].append(result)
    return list(groups.values())


def _hard_case(checked: list[Solved], wrong: list[Solved]) -> HardCase:
    # A row's answer has as many parts as its answer file, so the longest file shows them all.
    fullest = max(wrong, key=lambda result: len(result.expected or ()))
    name = fullest.source.name
    if not fullest.hand_in:  # its folder is one person's
        name = name.rpartition("/")[2]
    return HardCase(
        name=name,
        answer=row_of(fullest).answer,
        people_wrong=_count_people(wrong),
        people_checked=_count_people(checked),
        mistakes=_commonest_mistakes(wrong),
    )


def _commonest_mistakes(wrong: list[Solved]) -> tuple[Mistake, ...]:
    sayings = {(row_of(result).file_says, _person(result)) for result in wrong}
    # Sorted, so that a tie always comes out in the same order.
    counts = Counter(file_says for file_says, _ in sorted(sayings))
    commonest = counts.most_common(_MOST_MISTAKES)
    return tuple(Mistake(file_says, people) for file_says, people in commonest)


def _count_people(results: list[Solved]) -> int:
    return len({_person(result) for result in results})


def _person(result: Solved) -> str:
    """Says whose result it is: a visitor's of the drop page, a hand-in's, or else a folder's."""
    folder = result.source.path.rpartition("/")[0] + "/"
    dropped = DROPPED.match(folder)
    if dropped:
        # A visitor may drop an archive with a folder for each pupil of a class.
        inner_folder = result.source.name.removeprefix(folder).rpartition("/")[0]
        return dropped["visitor"] + inner_folder
    return result.hand_in or folder
